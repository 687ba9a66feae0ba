"""Has delta-rs write tables into a folder. Beside each table NAME, NAME.VERSION.parquet holds the rows that delta-rs reads."""

import os
import random
import sys
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, write_deltalake

MOMENT = datetime(2024, 2, 29, 23, 59, 59, 999999)
COLUMNS: dict[str, pa.Array] = {
    "flag": pa.array([True, False, None]),
    "tiny": pa.array([-128, 127, None], pa.int8()),
    "small": pa.array([-3, 300, None], pa.int16()),
    "whole": pa.array([0, -(2**31), None], pa.int32()),
    "big": pa.array([2**63 - 1, 2**53 + 1, None], pa.int64()),
    "single": pa.array([0.1, -2.5, None], pa.float32()),
    "real": pa.array([0.1, 1e-7, None], pa.float64()),
    "price": pa.array([Decimal("12.34"), Decimal("0.05"), None], pa.decimal128(6, 2)),
    "text": pa.array(["a/b=c %20+é:#?", "z" * 100, None]),
    "day": pa.array([date(2024, 2, 29), date(1960, 1, 1), None]),
    "moment": pa.array([MOMENT.replace(tzinfo=timezone.utc), datetime(1960, 1, 1, 1, 1, 1, 5, timezone.utc), None], pa.timestamp("us", "UTC")),
    "clock": pa.array([MOMENT, MOMENT - timedelta(days=30000), None], pa.timestamp("us")),
}


def record(path: Path) -> None:
    table = DeltaTable(path)
    pq.write_table(table.to_pyarrow_table(), f"{path}.{table.version()}.parquet")


def partitions(path: Path) -> None:
    write_deltalake(path, pa.table({**COLUMNS, "k": [1, 2, 3]}), partition_by=list(COLUMNS))
    record(path)
    DeltaTable(path).create_checkpoint()
    DeltaTable(path).delete("k = 2")
    record(path)


def statistics(path: Path, properties: dict[str, str]) -> None:
    wide = pa.array([Decimal("12345678901234567890.123456789"), Decimal("-0.000000001"), None], pa.decimal128(38, 9))
    rows = pa.table({**COLUMNS, "wide": wide, "odd": [float("nan"), float("inf"), 1.0], "list": [[None], [1], None], "inner": [{"a": 1}, {"a": None}, None]})
    for some in (rows.slice(0, 1), rows.slice(1, 1), rows.slice(2, 1), rows):
        write_deltalake(path, some, mode="append", configuration=properties)
    DeltaTable(path).create_checkpoint()
    record(path)


def changes(path: Path) -> None:
    dice = random.Random(7)

    def batch() -> pa.Table:
        keys = dice.sample(range(60), 12)
        return pa.table({"k": keys, "part": [f"p{k % 3}" for k in keys], "v": [dice.randrange(100) for _ in keys]})

    write_deltalake(path, batch(), partition_by=["part"], configuration={"delta.checkpointInterval": "4"})
    record(path)
    for _ in range(3):
        DeltaTable(path).merge(batch(), "t.k = s.k", source_alias="s", target_alias="t").when_matched_update_all().when_not_matched_insert_all().execute()
        record(path)
        DeltaTable(path).delete(f"v < {dice.randrange(10, 30)}")
        record(path)
        DeltaTable(path).update({"v": "v + 1"}, predicate=f"k > {dice.randrange(50)}")
        record(path)
    write_deltalake(path, batch().append_column("added", [[{"a": "x"}] * 12]), mode="append", schema_mode="merge")
    record(path)
    DeltaTable(path).optimize.compact()
    record(path)
    DeltaTable(path).compact_logs(1, 3)
    write_deltalake(path, pa.table({"part": ["p0"], "k": ["now text"]}), mode="overwrite", schema_mode="overwrite", partition_by=["part"])
    record(path)
    DeltaTable(path).restore(5)
    record(path)


def main(folder: Path) -> None:
    partitions(folder / "partitions")
    statistics(folder / "statistics", {})
    statistics(folder / "parsed", {"delta.checkpoint.writeStatsAsStruct": "true", "delta.checkpoint.writeStatsAsJson": "false"})
    changes(folder / "changes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
    os._exit(0)  # the threads of delta-rs and pyarrow can abort an interpreter that is shutting down
