"""Serves the requests of peer.go with delta-rs. In place of SQL, each has a JSON list: a function's name and its arguments."""
import inspect
import json
import sys
import time

import deltalake
import pyarrow.parquet as pq
from deltalake import DeltaTable

Rows = list[list[str]]

# A merge that streams its source, as later versions do by default, cannot skip files by the source's least and greatest keys.
WHOLE_SOURCE = {"streamed_exec": False} if "streamed_exec" in inspect.signature(DeltaTable.merge).parameters else {}


def version() -> Rows:
    return [[deltalake.__version__]]


def files(table: str) -> Rows:
    return [[file] for file in DeltaTable(table).file_uris()]


def order(table: str, key: str) -> Rows:
    rows = DeltaTable(table).to_pyarrow_table(filters=[("o_orderkey", "=", int(key))])
    return [[str(value) for value in row.values()] for row in rows.to_pylist()]


def merge(table: str, source: str, condition: str) -> Rows:
    merger = DeltaTable(table).merge(pq.read_table(source), condition, source_alias="s", target_alias="t", **WHOLE_SOURCE)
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
