"""Makes the Delta tables of the suites with delta-rs. The first argument names a function, and the rest are its own."""
import json
import sys
import time
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from deltalake import DeltaTable, convert_to_deltalake, write_deltalake

# Delta writes a checkpoint at every tenth version, so at most nine commits follow one.
COMMITS_AFTER_CHECKPOINT = 9


def describe(data: str, tables: str) -> None:
    """Makes a table of a link to each Parquet file."""
    for file in Path(data).glob("*.parquet"):
        table = Path(tables, file.stem)
        table.mkdir(parents=True)
        (table / file.name).symlink_to(file)
        convert_to_deltalake(table)


def append(file: str, key: str, table: str, count: str) -> None:
    """Appends a file's rows in count commits."""
    for rows in slices(file, key, int(count)):
        write_deltalake(table, rows, mode="append")


def long_log(file: str, key: str, table: str, count: str) -> None:
    """As append, but spells the commits itself, which is far quicker, and has delta-rs write one checkpoint."""
    DeltaTable.create(table, pq.read_schema(file))
    for version, rows in enumerate(slices(file, key, int(count)), start=1):
        commit(Path(table), version, rows)
        if version == int(count) - COMMITS_AFTER_CHECKPOINT:
            DeltaTable(table).create_checkpoint()


def slices(file: str, key: str, count: int) -> list[pa.Table]:
    """Cuts a file's rows into equal parts, in the order of a column."""
    rows = pq.read_table(file).sort_by(key)
    return [rows[len(rows) * i // count : len(rows) * (i + 1) // count] for i in range(count)]


def commit(table: Path, version: int, rows: pa.Table) -> None:
    file = table / f"part-{version}.parquet"
    pq.write_table(rows, file)
    bounds = {name: pc.min_max(rows[name]).as_py() for name in rows.column_names}
    statistics = {
        "numRecords": len(rows),
        "minValues": {name: bound["min"] for name, bound in bounds.items()},
        "maxValues": {name: bound["max"] for name, bound in bounds.items()},
        "nullCount": {name: rows[name].null_count for name in rows.column_names},
    }
    now = time.time_ns() // 1_000_000
    info = {"timestamp": now, "operation": "WRITE", "operationParameters": {"mode": "Append"}}
    add = {
        "path": file.name,
        "partitionValues": {},
        "size": file.stat().st_size,
        "modificationTime": now,
        "dataChange": True,
        "stats": json.dumps(statistics, default=json_value, separators=(",", ":")),
    }
    lines = [json.dumps(action) + "\n" for action in ({"commitInfo": info}, {"add": add})]
    (table / "_delta_log" / f"{version:020}.json").write_text("".join(lines))


def json_value(value: date | Decimal) -> str | float:
    return value.isoformat() if isinstance(value, date) else float(value)


globals()[sys.argv[1]](*sys.argv[2:])
