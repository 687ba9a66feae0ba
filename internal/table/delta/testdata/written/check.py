"""Has delta-rs read the tables that tables.sql and the test's edits have made in a folder."""

import json
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from deltalake import DeltaTable, QueryBuilder, write_deltalake

ROOT = Path(sys.argv[1])


def query(table: DeltaTable, sql: str) -> pa.Table:
    return pa.table(QueryBuilder().register("t", table).execute(sql).read_all())


def expect_rows(name: str, got: pa.Table, rows: str) -> None:
    want = ds.dataset(ROOT / rows).to_table().sort_by("k")
    ordered = sorted(got.cast(want.schema).to_pylist(), key=lambda row: row["k"])
    assert repr(ordered) == repr(want.to_pylist()), f"{name}: got {ordered}, want {want.to_pylist()}"


def check_skipping(name: str) -> None:
    """A search for a value must find it, and open fewer files than there are rows."""
    table = DeltaTable(ROOT / name)
    files, rows = table.to_pyarrow_dataset(), ds.dataset(ROOT / "types_rows").to_table()
    for column in ["k", "tiny", "small", "big", "single", "dbl", "narrow", "wide", "txt", "day", "instant", "wall"]:
        for value in rows[column].drop_null():
            if value.as_py() == value.as_py():
                wanted = ds.field(column) == value
                assert files.count_rows(filter=wanted) == 1, f"{column} = {value} is not found"
                assert len(list(files.get_fragments(filter=wanted))) < 4, f"{column} = {value} skips no file"
    for condition in [
        "txt > repeat('z', 40)", "instant > TIMESTAMP '2024-11-03T06:30:00.0001Z'", "single > 2", "dbl = 1e-7", "nested.b.c = 'y'",
    ]:
        assert query(table, f"SELECT k FROM t WHERE {condition}")["k"].to_pylist() == [3], condition


def check_feed() -> None:
    changes = pa.table(DeltaTable(ROOT / "feed").load_cdf(starting_version=1).read_all()).to_pylist()
    got = sorted((row["_commit_version"], row["_change_type"], row["k"], row["p"]) for row in changes)
    assert got == [(1, "delete", 2, 2), (2, "update_postimage", 4, 7), (2, "update_preimage", 4, 1)], got


def check_field_ids() -> None:
    """delta-rs 1.5 cannot scan a table that is mapped by ID, not even Spark's, so pyarrow looks at the files."""
    table = DeltaTable(ROOT / "by_id")
    k, _, s = json.loads(table.schema().to_json())["fields"]
    a, b = s["type"]["fields"]
    marks = [field["metadata"] for field in [k, s, a, b, b["type"]["elementType"]["fields"][0]]]
    want = [(mark["delta.columnMapping.physicalName"], mark["delta.columnMapping.id"]) for mark in marks]
    assert table.file_uris()
    for path in table.file_uris():
        k, s = pq.read_schema(path)
        a, b = s.type
        got = [(field.name, int(field.metadata[b"PARQUET:field_id"])) for field in [k, s, a, b, b.type.value_type[0]]]
        assert got == want, got


for name in ["types", "partitions"]:
    expect_rows(name, query(DeltaTable(ROOT / name), "SELECT * FROM t"), name + "_rows")
check_skipping("types")
check_skipping("one_file")
check_feed()
check_field_ids()
for name in ["by_name", "classic", "v2", "structs"]:
    for version in range(2):
        (ROOT / name / "_delta_log" / f"{version:020}.json").unlink()
    table = DeltaTable(ROOT / name)
    expect_rows(name, query(table, "SELECT * FROM t"), "edited_rows")
    assert name == "structs" or sum(pa.table(table.get_add_actions())["num_records"].to_pylist()) == 11, name
# delta-rs 1.5 passes over statistics that are only in a struct.
adds = pq.read_table(ROOT / "structs" / "_delta_log" / f"{2:020}.checkpoint.parquet")["add"].drop_null().to_pylist()
assert (7, 4, "4") in [(a["partitionValues_parsed"]["p"], a["stats_parsed"]["minValues"]["k"], a["stats_parsed"]["maxValues"]["s"]["a"]) for a in adds]
write_deltalake(ROOT / "classic", ds.dataset(ROOT / "edited_rows").to_table(), mode="append")
assert query(DeltaTable(ROOT / "classic"), "SELECT k FROM t").num_rows == 22
print("checked")
