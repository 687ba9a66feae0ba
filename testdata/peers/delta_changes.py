"""Changes and reads Delta tables with delta-rs. Each line of input is a request in JSON, and gets one line in reply."""

import json
import sys
from typing import Literal, TypedDict

import pyarrow as pa
from deltalake import DeltaTable, write_deltalake

SCHEMA = pa.schema([("id", pa.int64()), ("p", pa.string()), ("v", pa.int64()), ("s", pa.string())])


class Clause(TypedDict):
    Kind: Literal["MATCHED", "NOT MATCHED", "NOT MATCHED BY SOURCE"]
    Condition: str
    Verb: Literal["UPDATE", "DELETE", "INSERT"]
    Set: dict[str, str] | None


class Request(TypedDict):
    Kind: str
    Path: str
    Condition: str
    Rows: list[dict[str, int | str | None]] | None
    Set: dict[str, str] | None
    Clauses: list[Clause] | None
    PartitionBy: list[str] | None


def merge(request: Request, source: pa.Table) -> None:
    merger = DeltaTable(request["Path"]).merge(source, request["Condition"], source_alias="n", target_alias="o")
    for clause in request["Clauses"] or []:
        condition, values = clause["Condition"] or None, clause["Set"]
        match clause["Kind"], clause["Verb"]:
            case "MATCHED", "DELETE":
                merger.when_matched_delete(condition)
            case "MATCHED", _ if values:
                merger.when_matched_update(values, condition)
            case "MATCHED", _:
                merger.when_matched_update_all(condition)
            case "NOT MATCHED", _ if values:
                merger.when_not_matched_insert(values, condition)
            case "NOT MATCHED", _:
                merger.when_not_matched_insert_all(condition)
            case _, "DELETE":
                merger.when_not_matched_by_source_delete(condition)
            case _:
                merger.when_not_matched_by_source_update(values or {}, condition)
    merger.execute()


def answer(request: Request) -> list[str]:
    path, condition = request["Path"], request["Condition"] or None
    rows = pa.Table.from_pylist(request["Rows"] or [], SCHEMA)
    match request["Kind"]:
        case "create":
            DeltaTable.create(path, SCHEMA, partition_by=request["PartitionBy"])
        case "insert":
            write_deltalake(path, rows, mode="append")
        case "overwrite" | "replace":
            write_deltalake(path, rows, mode="overwrite", predicate=condition)
        case "delete":
            DeltaTable(path).delete(condition)
        case "update":
            DeltaTable(path).update(updates=request["Set"], predicate=condition)
        case "merge":
            merge(request, rows)
        case "read":
            found = DeltaTable(path).to_pyarrow_table().select(SCHEMA.names).to_pylist()
            return ["\t".join("NULL" if value is None else str(value) for value in row.values()) for row in found]
        case other:
            raise ValueError(f"no such request: {other}")
    return []


for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), flush=True)
