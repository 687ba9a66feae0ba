"""Makes Iceberg tables with PyIceberg in a folder, and prints queries beside the files of rows that PyIceberg gives for them."""

import json
import sys
import time
import uuid
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyiceberg import transforms
from pyiceberg import types as t
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.expressions.parser import parse
from pyiceberg.expressions.visitors import bind
from pyiceberg.io.pyarrow import expression_to_pyarrow
from pyiceberg.manifest import (
    DataFile,
    DataFileContent,
    FileFormat,
    ManifestContent,
    ManifestEntry,
    ManifestEntryStatus,
    ManifestFile,
    ManifestWriterV2,
)
from pyiceberg.schema import Schema
from pyiceberg.table import Table
from pyiceberg.table.snapshots import Operation
from pyiceberg.table.update.snapshot import _FastAppendFiles

ROOT = Path(sys.argv[1])
CATALOG = SqlCatalog("peer", uri="sqlite:///:memory:", warehouse=f"file://{ROOT}")
CASES: list[dict[str, str | bool]] = []


def by_value(self: transforms.Transform, source: t.IcebergType) -> Callable[[pa.Array], pa.Array]:
    """Applies PyIceberg's own transform to each value, since the one for whole arrays needs a further package."""
    result = self.result_type(source)
    apply = self.transform(source)
    return lambda values: pa.array(
        [apply(v) for v in values.to_pylist()], values.type if isinstance(self, transforms.TruncateTransform) and result == source else pa.int32()
    )


for kind in ("Bucket", "Truncate", "Year", "Month", "Day", "Hour"):
    getattr(transforms, kind + "Transform").pyarrow_transform = by_value


def expect(table: Table, where: str = "true", as_of: str = "", snapshot: int | None = None, skips: bool = False) -> None:
    # The filter comes after the scan, since PyIceberg cannot read the bounds that were written before a promotion.
    scan = table.scan(snapshot_id=snapshot)
    rows = scan.to_arrow().filter(expression_to_pyarrow(bind(scan.projection(), parse(where), case_sensitive=True)))
    if "token" in rows.column_names:
        spelled = pa.array([v and str(v if isinstance(v, uuid.UUID) else uuid.UUID(bytes=v)) for v in rows["token"].to_pylist()], pa.string())
        rows = rows.set_column(rows.column_names.index("token"), "token", spelled)
    path = ROOT / f"rows-{len(CASES)}.parquet"
    pq.write_table(rows, path)
    # A table without a snapshot is yet to change, so it is named by its metadata file.
    name = table.location() if table.snapshots() else table.metadata_location
    CASES.append({"query": f"SELECT * FROM iceberg.`{name}` {as_of} WHERE {where}", "rows": str(path), "skips": skips})


def expect_each_snapshot(table: Table) -> None:
    expect(table)
    for snapshot in table.snapshots():
        expect(table, as_of=f"VERSION AS OF {snapshot.snapshot_id}", snapshot=snapshot.snapshot_id)


def append(table: Table, rows: list[dict[str, object]]) -> None:
    table.append(pa.Table.from_pylist(rows, table.schema().as_arrow()))


def create(name: str, columns: dict[str, t.IcebergType], properties: dict[str, str]) -> Table:
    schema = Schema(*(t.NestedField(i + 1, column, of, required=False) for i, (column, of) in enumerate(columns.items())))
    return CATALOG.create_table(("db", name), schema, properties=properties)


def evolving(version: str, codec: str) -> None:
    point = t.StructType(t.NestedField(101, "x", t.IntegerType()), t.NestedField(102, "y", t.StringType()))
    table = create(
        f"evolving{version}",
        {"id": t.IntegerType(), "name": t.StringType(), "ratio": t.FloatType(), "price": t.DecimalType(7, 2), "note": t.StringType(),
         "seen": t.TimestamptzType(), "points": t.ListType(100, point, element_required=False)},
        {"format-version": version, "write.avro.compression-codec": codec},
    )  # fmt: skip
    expect(table)

    def rows(ids: range, name: str, x: str) -> list[dict[str, object]]:
        return [
            {"id": i, name: ["a b", "é/=%20", None][i % 3], "ratio": i / 4, "price": Decimal(i - 9) / 4, "note": f"note {i}",
             "seen": datetime(1969, 12, 29, tzinfo=UTC) + timedelta(hours=7 * i), "points": [{x: i, "y": "y", "z": i}, None]}
            for i in ids
        ]  # fmt: skip

    append(table, rows(range(10), "name", "x"))
    first = table.current_snapshot().snapshot_id
    table.manage_snapshots().create_tag(first, "first").commit()
    time.sleep(0.005)
    between = datetime.now(UTC)
    time.sleep(0.005)
    table.update_spec().add_identity("name").add_field("seen", transforms.DayTransform()).commit()
    append(table, rows(range(10, 20), "name", "x"))
    table.delete("id = 3 OR id = 14")
    with table.update_schema() as schema:
        schema.rename_column("name", "label").rename_column("points.element.x", "across").delete_column("note").move_first("price")
        schema.update_column("id", t.LongType()).update_column("ratio", t.DoubleType()).add_column(("points", "z"), t.LongType())
    table.update_schema().add_column("note", t.StringType()).update_column("price", t.DecimalType(24, 2)).commit()
    table.update_spec().remove_field("seen_day").add_field("id", transforms.BucketTransform(4)).commit()
    append(table, rows(range(20, 30), "label", "across"))
    expect_each_snapshot(table)
    expect(table, as_of="VERSION AS OF 'first'", snapshot=first)
    expect(table, as_of=f"TIMESTAMP AS OF '{between}'", snapshot=first)
    for where in ("id = 25", "id < 5", "label = 'é/=%20'", "price > 3.00", "ratio < 1.5", "seen >= '1970-01-05T00:00:00+00:00'"):
        expect(table, where, skips=True)


def typed() -> None:
    columns = {
        "flag": t.BooleanType(), "n": t.LongType(), "amount": t.DecimalType(20, 3), "born": t.DateType(), "wall": t.TimestampType(),
        "word": t.StringType(), "raw": t.BinaryType(), "code": t.FixedType(2), "token": t.UUIDType(),
        "counts": t.MapType(100, t.StringType(), 101, t.IntegerType(), value_required=False),
    }  # fmt: skip
    rows: list[dict[str, object]] = [
        {"flag": i > 0, "n": 7 * i, "amount": Decimal(129 * i) / 1000, "born": date(1970, 1, 1) + timedelta(days=200 * i),
         "wall": datetime(1970, 1, 1) + timedelta(minutes=50 * i), "word": "ßü€"[i % 3] * (i + 4) * 4, "raw": bytes([255, i + 3]),
         "code": bytes([i + 3, 0]), "token": uuid.UUID(int=(i + 3) * (2**125 + 12345)).bytes, "counts": {"k": i}}
        for i in range(-3, 4)
    ] + [{}]  # fmt: skip
    same, bucket, truncate = transforms.IdentityTransform(), transforms.BucketTransform(5), transforms.TruncateTransform(3)
    specs: dict[str, dict[str, transforms.Transform]] = {
        "plain": {},
        "identity": dict.fromkeys(("flag", "n", "amount", "born", "wall", "word"), same),
        "bucket": dict.fromkeys(("n", "amount", "born", "word"), bucket),
        "truncate": dict.fromkeys(("n", "amount", "word"), truncate),
        "year": {"born": transforms.YearTransform(), "wall": transforms.HourTransform(), "n": bucket, "word": bucket},
    }
    for name, fields in specs.items():
        # Without metrics, only partition values can skip files.
        table = create(name, columns, {"write.metadata.metrics.default": "none"} if fields else {})
        with table.update_spec() as spec:
            for column, transform in fields.items():
                spec.add_field(column, transform)
        append(table, rows)
        expect(table)
        for column, value in (("n", "-14"), ("amount", "-0.129"), ("born", "'1969-06-15'"), ("word", "'ßßßßßßßßßßßßßßßß'")):
            expect(table, f"{column} = {value}", skips=column in fields)


def imported() -> None:
    table = create("imported", {"id": t.LongType(), "pair": t.StructType(t.NestedField(100, "a", t.StringType()))}, {})
    pq.write_table(pa.table({"pair": [{"a": "x"}, None], "id": [1, 2]}), ROOT / "outside.parquet")
    table.add_files([f"file://{ROOT}/outside.parquet"])
    table.update_schema().rename_column("id", "key").rename_column("pair.a", "b").commit()
    append(table, [{"key": 3, "pair": {"b": "y"}}])
    expect(table)


class DeleteManifestWriter(ManifestWriterV2):
    def content(self) -> ManifestContent:
        return ManifestContent.DELETES

    @property
    def _meta(self) -> dict[str, str]:
        return {**super()._meta, "content": "deletes"}


class AddDeletes(_FastAppendFiles):
    """Commits delete files, which PyIceberg reads but does not write."""

    def _manifests(self) -> list[ManifestFile]:
        metadata = self._transaction.table_metadata
        with DeleteManifestWriter(metadata.spec(), metadata.schema(), self.new_manifest_output(), self._snapshot_id, "deflate") as writer:
            for file in self._added_data_files:
                writer.add(ManifestEntry.from_args(status=ManifestEntryStatus.ADDED, snapshot_id=self._snapshot_id, data_file=file))
        return [writer.to_manifest_file(), *self._existing_manifests()]


def delete_positions(table: Table, positions: range) -> None:
    """Writes one delete file for each partition, with the same positions for each of its data files."""
    schema = Schema(t.NestedField(2147483546, "file_path", t.StringType(), True), t.NestedField(2147483545, "pos", t.LongType(), True))
    files = [task.file for task in table.scan().plan_files()]
    with table.transaction() as transaction, AddDeletes(Operation.DELETE, transaction, table.io) as commit:
        for partition in {file.partition for file in files}:
            paths = sorted(file.file_path for file in files if file.partition == partition)
            rows = [{"file_path": path, "pos": position} for path in paths for position in positions]
            path = Path(table.location().removeprefix("file://"), "data", f"{uuid.uuid4()}-deletes.parquet")
            pq.write_table(pa.Table.from_pylist(rows, schema.as_arrow()), path)
            file = DataFile.from_args(
                content=DataFileContent.POSITION_DELETES, file_path=f"file://{path}", file_format=FileFormat.PARQUET,
                partition=partition, record_count=len(rows), file_size_in_bytes=path.stat().st_size,
            )  # fmt: skip
            file.spec_id = table.spec().spec_id
            commit.append_data_file(file)


def with_position_deletes() -> None:
    table = create("positions", {"id": t.LongType(), "part": t.IntegerType()}, {})
    table.update_spec().add_identity("part").commit()
    for first, positions in ((0, range(0, 2000, 7)), (6000, range(5, 900)), (12000, range(1999, 2000))):
        append(table, [{"id": i, "part": i % 3} for i in range(first, first + 6000)])
        delete_positions(table, positions)
    assert table.scan().to_arrow().num_rows < 13000
    expect_each_snapshot(table)
    expect(table, "id > 12100 AND part = 1", skips=True)


CATALOG.create_namespace("db")
evolving("1", "gzip")
evolving("2", "null")
typed()
imported()
with_position_deletes()
json.dump(CASES, sys.stdout)
