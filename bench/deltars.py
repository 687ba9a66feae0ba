"""Serves the requests of peer.go with delta-rs. In place of SQL, each has a JSON list: a function's name and its arguments."""
import json
import sys
import time

import deltalake
import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, QueryBuilder

Rows = list[list[str]]


def version() -> Rows:
    return [[deltalake.__version__]]


def files(table: str) -> Rows:
    return [[file] for file in DeltaTable(table).file_uris()]


def query(table: str, name: str, sql: str) -> Rows:
    rows = pa.table(QueryBuilder().register(name, DeltaTable(table)).execute(sql).read_all())
    return [[str(value) for value in row.values()] for row in rows.to_pylist()]


def merge(table: str, source: str, condition: str) -> Rows:
    # Unless it streams the source, delta-rs skips files by the source's least and greatest keys.
    merger = DeltaTable(table).merge(pq.read_table(source), condition, source_alias="s", target_alias="t", streamed_exec=False)
    merger.when_matched_update_all().when_not_matched_insert_all().execute()
    return []


for line in sys.stdin:
    function, *arguments = json.loads(json.loads(line)["sql"])
    try:
        start = time.perf_counter()
        found = globals()[function](*arguments)
        reply = {"seconds": time.perf_counter() - start, "rows": found}
    except Exception as error:
        reply = {"error": str(error)}
    print(json.dumps(reply), flush=True)
