"""Parquet files. The fields of a struct are columns, named a.b."""

import base64
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scheffe_cli.errors import InputError
from scheffe_cli.io.table.columns import choose_columns
from scheffe_cli.io.table.database import Database, file_literal, literal
from scheffe_cli.io.table.options import Request
from scheffe_cli.io.table.scan import Field, Scan, chosen, explained, with_heads

_NUMBERS = {"float", "double", "boolean"} | {
    sign + size for sign in ("", "u") for size in ("tinyint", "smallint", "integer", "bigint")
}
_PER_SECOND = {"s": "1e0", "ms": "1e3", "us": "1e6", "ns": "1e9"}


def parquet_scan(database: Database, path: Path, request: Request) -> Scan:
    with explained(_damaged):
        table = f"read_parquet({file_literal(path)}, hive_partitioning = false)"
        relation = database.sql(f"FROM {table}")
        aliases = [f"c{i}" for i in range(len(relation.columns))]
        leaves = [
            leaf
            for column in zip(relation.columns, aliases, relation.types, strict=True)
            for leaf in _leaves(*column)
        ]
        arrow = _arrow_types(database, path)
        fields = [_field(i, *leaf, arrow.get(leaf[0])) for i, leaf in enumerate(leaves)]
        columns = choose_columns([name for name, *_ in leaves], request)
        rows = f"{table} AS source({', '.join(aliases)})"
        return with_heads(database, Scan(rows, *chosen(fields, columns), _damaged))


def _leaves(name: str, sql: str, kind: Any) -> Iterator[tuple[str, str, str]]:
    if kind.id != "struct":
        yield name, sql, kind.id
        return
    for key, child in kind.children:
        yield from _leaves(f"{name}.{key}", f"struct_extract({sql}, {literal(key)})", child)


def _field(position: int, name: str, sql: str, kind: str, arrow: str | None) -> Field:
    """Durations are read in seconds, whatever unit the writer happened to store."""
    if kind == "interval":
        return Field(position, name, f"epoch({sql})", is_numeric=True, unit="s")
    if kind == "bigint" and arrow in _PER_SECOND:
        return Field(position, name, f"{sql} / {_PER_SECOND[arrow]}", is_numeric=True, unit="s")
    storage = (arrow or "float32") if kind == "float" else None
    return Field(position, name, sql, is_numeric=kind in _NUMBERS, storage=storage)


def _arrow_types(database: Database, path: Path) -> dict[str, str]:
    """The unit of each duration, or float16. Parquet leaves the first to Arrow's own schema."""
    stored = database.execute(f"""
        SELECT value FROM parquet_kv_metadata({file_literal(path)})
        WHERE key = 'ARROW:schema'""").fetchall()
    if not stored:
        return {}
    import nanoarrow

    def types(fields: Any, prefix: str) -> Iterator[tuple[str, str]]:
        for field in fields:
            if field.type == nanoarrow.Type.STRUCT:
                yield from types(field.fields, f"{prefix}{field.name}.")
            elif field.type == nanoarrow.Type.DURATION:
                yield prefix + field.name, list(_PER_SECOND)[field.unit.value]
            elif field.type == nanoarrow.Type.HALF_FLOAT:
                yield prefix + field.name, "float16"

    try:
        with nanoarrow.ArrayStream.from_readable(io.BytesIO(base64.b64decode(stored[0][0]))) as ipc:
            return dict(types(ipc.schema.fields, ""))
    except (RuntimeError, ValueError):
        # A type that nanoarrow lacks must not cost the user the other columns.
        return {}


def _damaged(failure: str) -> InputError:
    return InputError("The Parquet data are damaged or cut short. Make the file again.")
