"""Has delta-rs read the tables that tables.sql and the test's edits have made in a folder."""

import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.dataset as ds
from deltalake import DeltaTable, QueryBuilder, write_deltalake

ROOT = Path(sys.argv[1])


def query(table: DeltaTable, sql: str) -> pa.Table:
    return pa.table(QueryBuilder().register("t", table).execute(sql).read_all())


def expect_rows(name: str, got: pa.Table, rows: str) -> None:
    want = ds.dataset(ROOT / rows).to_table().sort_by("k")
    got = got.cast(want.schema).sort_by("k")
    assert repr(got.to_pylist()) == repr(want.to_pylist()), f"{name}: got {got.to_pylist()}, want {want.to_pylist()}"


def check_skipping() -> None:
    """Each file has one row. A search for a value must find it, and open few files."""
    table = DeltaTable(ROOT / "types")
    files, rows = table.to_pyarrow_dataset(), ds.dataset(ROOT / "types_rows").to_table()
    for column in ["k", "tiny", "small", "big", "single", "dbl", "narrow", "wide", "txt", "day", "instant", "wall"]:
        for value in rows[column].drop_null():
            if value.as_py() == value.as_py():
                wanted = ds.field(column) == value
                assert files.count_rows(filter=wanted) == 1, f"{column} = {value} is not found"
                assert len(list(files.get_fragments(filter=wanted))) < 4, f"{column} = {value} skips no file"
    for condition in [
        "txt > repeat('z', 40)", "instant > TIMESTAMP '2024-11-03T06:30:00.0001Z'", "single > 2", "dbl > 1e308", "nested.b.c = 'y'",
    ]:
        assert query(table, f"SELECT k FROM t WHERE {condition}")["k"].to_pylist() == [3], condition


def check_feed() -> None:
    changes = pa.table(DeltaTable(ROOT / "feed").load_cdf(starting_version=1).read_all()).to_pylist()
    got = sorted((row["_commit_version"], row["_change_type"], row["k"], row["p"]) for row in changes)
    assert got == [(1, "delete", 2, 2), (2, "update_postimage", 4, 7), (2, "update_preimage", 4, 1)], got


for name in ["types", "partitions"]:
    expect_rows(name, query(DeltaTable(ROOT / name), "SELECT * FROM t"), name + "_rows")
check_skipping()
check_feed()
for name in ["by_name", "by_id", "classic", "v2", "structs"]:
    for version in range(2):
        (ROOT / name / "_delta_log" / f"{version:020}.json").unlink()
    table = DeltaTable(ROOT / name)
    expect_rows(name, query(table, "SELECT * FROM t"), "edited_rows")
    assert sum(pa.table(table.get_add_actions())["num_records"].to_pylist()) == 11, name
write_deltalake(ROOT / "classic", ds.dataset(ROOT / "edited_rows").to_table(), mode="append")
assert query(DeltaTable(ROOT / "classic"), "SELECT k FROM t").num_rows == 22
print("checked")
