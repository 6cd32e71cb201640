"""Chosen columns, parsed once by duckdb and held in a table with one row for each of the input's.

duckdb reads only plain numbers. Any other cell is kept as text, to be judged in Python.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import EXACT_INTEGERS, Kind, is_number, number
from scheffe_cli.io.table.database import Database, literal, run
from scheffe_cli.io.table.scan import Field, Scan, explained
from scheffe_cli.io.table.sources import Sources
from scheffe_cli.io.texts import Texts

SPACES = literal(" \t\n\xa0")
_COMMON_GAPS = ("", "NA", "N/A", "null", "NULL", "NaN", "nan")

Keep = Literal["numbers", "both", "texts"]


@dataclass(frozen=True)
class Stored:
    """A column of all the files. Its numbers are `key`, and its texts `key_text`."""

    key: str
    fields: list[Field]
    mark: str | None
    """The decimal mark, if the options or the first rows show it."""
    keep: Keep

    @cached_property
    def head(self) -> list[str]:
        return [cell for field in self.fields for cell in field.head]


def stored(key: str, fields: list[Field], mark: str | None, semicolons: bool, kind: Kind) -> Stored:
    """The first rows suggest what to keep. A wrong guess costs a second pass, never a value."""
    cells = [cell for field in fields for cell in field.head]
    head = Texts(cells, "." if all(field.is_numeric for field in fields) else mark, semicolons)
    if head.holds_labels(kind) or head.is_ambiguous:
        return Stored(key, fields, mark, "texts")
    has_texts = any(cell not in _COMMON_GAPS and not _is_plain(cell, head.mark) for cell in cells)
    return Stored(key, fields, head.mark, "both" if has_texts else "numbers")


def with_shared_mark(columns: list[Stored], semicolons: bool) -> list[Stored]:
    """Where one column holds 1,234.5, the 4,103 of another is in no doubt."""
    marks = {
        column.mark
        for column in columns
        if column.keep == "both"
        and column.mark
        and any("," in cell and "." in cell and is_number(cell) for cell in column.head)
    }
    if len(marks) != 1:
        return columns
    return [
        replace(column, mark=next(iter(marks)))
        if column.keep == "texts" and Texts(column.head, column.mark, semicolons).is_ambiguous
        else column
        for column in columns
    ]


def _is_plain(cell: str, mark: str | None) -> bool:
    if mark == ",":
        cell = "" if "." in cell else cell.replace(",", ".")
    value = number(cell)
    return value is not None and abs(value) < EXACT_INTEGERS


def parse(database: Database, sources: Sources, table: str, columns: list[Stored]) -> list[Stored]:
    """Make the table, and return the columns as they were kept."""
    _fill(database, sources, table, columns)
    bare = [column for column in columns if column.keep == "numbers"]
    if not bare:
        return columns
    tests = ", ".join(
        f"count(*) - count(*) FILTER (isnan({each.key}) OR abs({each.key}) < {EXACT_INTEGERS})"
        for each in bare
    )
    [others] = database.execute(f"SELECT {tests} FROM {table}").fetchall()
    if not any(others):
        return columns
    late = {column.key for column, count in zip(bare, others, strict=True) if count}
    columns = [replace(each, keep="both") if each.key in late else each for each in columns]
    _fill(database, sources, table, columns)
    return columns


def _fill(database: Database, sources: Sources, table: str, columns: list[Stored]) -> None:
    database.execute(f"DROP TABLE IF EXISTS {table}")
    sources.ends.clear()
    for index, scan in enumerate(sources.scans):
        into = f"INSERT INTO {table}" if index else f"CREATE TABLE {table} AS"
        try:
            with explained(scan.explain):
                run(database, "Parsing", f"{into} {_query(scan, index, columns)}")
        except InputError as error:
            raise sources.placed(error, index) from None
        sources.ends.append(database.execute(f"SELECT count(*) FROM {table}").fetchall()[0][0])


def _query(scan: Scan, index: int, columns: list[Stored]) -> str:
    read, kept = [], []
    for column in columns:
        field, key = column.fields[index], column.key
        text = f"({field.sql})::VARCHAR"
        if column.keep == "texts":
            read.append(f"coalesce({text}, '') AS {key}_text")
            kept.append(f"{key}_text")
            continue
        read.append(f"{_number(field, text, column.mark, scan.is_plain)} AS {key}")
        if column.keep == "numbers":
            kept.append(key)
            continue
        read.append(f"{field.sql} AS {key}_cell")
        is_read = f"""(abs({key}) < {EXACT_INTEGERS} OR isnan({key})
            OR (isfinite({key}) AND regexp_matches({key}_cell::VARCHAR, '[.,eE]')))"""
        kept.append(f"if({is_read}, {key}, NULL) AS {key}")
        kept.append(f"if({is_read}, NULL, {key}_cell::VARCHAR) AS {key}_text")
    return f"SELECT {', '.join(kept)} FROM (SELECT {', '.join(read)} FROM {scan.rows})"


def _number(field: Field, text: str, mark: str | None, is_plain: bool) -> str:
    """The cell's number; NaN if it is missing, and NULL if it needs a closer look."""
    if field.is_numeric:
        return f"coalesce(({field.sql})::DOUBLE, 'nan'::DOUBLE)"
    gaps = ", ".join(map(literal, _COMMON_GAPS))
    gap = f"if({text} IS NULL OR {text} IN ({gaps}), 'nan'::DOUBLE, NULL)"
    if is_plain and mark != ",":
        return f"coalesce(try_cast({text} AS DOUBLE), {gap})"
    # duckdb would take 2024_01 for 202401, and +-1 for -1.
    refused = f"contains({text}, '_') OR contains({text}, '+-')"
    if mark == ",":
        refused += f" OR contains({text}, '.')"
        text = f"replace({text}, ',', '.')"
    tidied = f"replace(trim({text}, {SPACES}), '−', '-')"
    read = f"coalesce(try_cast({text} AS DOUBLE), {gap}, try_cast({tidied} AS DOUBLE))"
    return f"if({refused}, NULL, {read})"
