"""A file of any format as SQL: the rows to scan, and the chosen columns among them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import duckdb

from scheffe_cli.errors import InputError
from scheffe_cli.io.table.columns import Columns
from scheffe_cli.io.table.database import Database

HEAD_ROWS = 300


@dataclass(frozen=True)
class Field:
    """One column of one file."""

    position: int
    name: str | None
    sql: str
    head: tuple[str, ...] = ()
    """The texts of its first cells."""
    is_numeric: bool = False
    """Whether it is stored as numbers, and needs no parsing."""
    storage: str | None = None
    unit: str | None = None


@dataclass(frozen=True)
class Scan:
    rows: str
    """SQL for the rows, in which each field's SQL finds its cell."""
    values: list[Field]
    companions: dict[str, Field]
    explain: Callable[[str], InputError]
    """duckdb's failure to scan the rows, in our words."""
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    """Where the user finds the row of this number, counted from 0."""
    notes: tuple[str, ...] = ()
    has_semicolons: bool = False
    is_plain: bool = False
    """Whether duckdb's parsing of numbers needs no guards."""


def chosen(fields: list[Field], columns: Columns) -> tuple[list[Field], dict[str, Field]]:
    companions = {option: fields[i] for option, i in columns.companions.items()}
    return [fields[i] for i in columns.values], companions


def with_heads(database: Database, scan: Scan) -> Scan:
    cells = ", ".join(f"coalesce(({field.sql})::VARCHAR, '')" for field in scan.values)
    rows = database.execute(f"SELECT {cells} FROM {scan.rows} LIMIT {HEAD_ROWS}").fetchall()
    heads = [tuple(row[i].strip() for row in rows) for i in range(len(scan.values))]
    values = [replace(field, head=head) for field, head in zip(scan.values, heads, strict=True)]
    return replace(scan, values=values)


def _is_about_the_file(error: duckdb.Error) -> bool:
    """Whether the data are at fault, and not the machine."""
    is_spill = isinstance(error, duckdb.IOException) and "spill" in str(error)
    return not (
        is_spill or isinstance(error, duckdb.OutOfMemoryException | duckdb.InterruptException)
    )


@contextmanager
def explained(explain: Callable[[str], InputError]) -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        if _is_about_the_file(error):
            raise explain(str(error)) from None
        raise
