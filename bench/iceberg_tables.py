"""Makes the Iceberg tables of the suites with PyIceberg. The first argument names a function, and the rest are its own."""
import sys
from pathlib import Path

import pyarrow.parquet as pq
from pyiceberg.catalog.memory import InMemoryCatalog


def describe(data: str, tables: str) -> None:
    """Makes a table of each Parquet file, which stays where it is."""
    catalog = InMemoryCatalog("bench", warehouse=tables)
    catalog.create_namespace("bench")
    for file in Path(data).glob("*.parquet"):
        table = catalog.create_table(("bench", file.stem), pq.read_schema(file), location=str(Path(tables, file.stem)))
        table.add_files([str(file)])


globals()[sys.argv[1]](*sys.argv[2:])
