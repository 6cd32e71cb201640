"""A CSV or Parquet file as SQL: the rows to scan, and the chosen columns among them."""

import io
import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import duckdb

from scheffe_cli.errors import InputError
from scheffe_cli.io.cells import Kind, is_number, quoted
from scheffe_cli.io.table import source
from scheffe_cli.io.table.columns import Columns, choose_columns
from scheffe_cli.io.table.database import Database, duckdb_can_name, file_literal, literal
from scheffe_cli.io.table.layout import find_layout
from scheffe_cli.io.table.options import TableOptions

_PLAIN_NUMBER_TYPES = re.compile(r"U?(TINY|SMALL|BIG)INT|U?INTEGER|FLOAT|DOUBLE|BOOLEAN")


@dataclass(frozen=True)
class Scan:
    rows: str
    """SQL for the rows, whose columns are c0, c1, ..."""
    columns: Columns
    name: str | None
    decimal_comma: bool
    numeric: frozenset[int] = frozenset()
    """The columns that are stored as numbers, and need no parsing."""
    is_plain: bool = False
    """Whether duckdb's parsing of numbers needs no guards, which double its time."""

    def places(self, rows: Iterable[int]) -> dict[int, str]:
        """Where the user finds each of these rows."""
        return {row: f"row {row + 1}" for row in rows}

    def ends_in_total(self) -> bool:
        """Whether the last row calls itself a total, as those of spreadsheets and `wc` do."""
        return False

    def explain(self, failure: str) -> InputError:
        """duckdb's failure to scan the rows, in our words."""
        return _damaged_parquet()


@dataclass(frozen=True, kw_only=True)
class TextScan(Scan):
    file: Path
    delimiter: str
    width: int
    lines_above: int

    def places(self, rows: Iterable[int]) -> dict[int, str]:
        lines = source.lines_of(rows, self.file, self.delimiter)
        return {row: f"line {self.lines_above + line}" for row, line in lines.items()}

    def ends_in_total(self) -> bool:
        with self.file.open("rb") as text:
            text.seek(max(self.file.stat().st_size - 4096, 0))
            last_line = text.read().rstrip().rpartition(b"\n")[2]
        return re.search(rb"(?i)\b(totals?|sum)\b", last_line) is not None

    def explain(self, failure: str) -> InputError:
        if "Expected Number of Columns" in failure and (ragged := self._ragged_row()):
            return ragged
        place = re.search(r"Line: (\d+)\nOriginal Line: (.*)", failure)
        where = f"line {self.lines_above + int(place[1])}: {quoted(place[2])}" if place else "A row"
        if "line size" in failure.lower():
            return InputError(f"{where} is too long, or opens a quote that is never closed.")
        return InputError(
            f'{where} has a stray quote. Close it, or write a quote inside a quoted cell as "".'
        )

    def _ragged_row(self) -> InputError | None:
        # duckdb names whichever ragged row a thread meets, and miscounts quoted line breaks.
        with self.file.open(encoding="utf-8") as text:
            for line, row in source.records(text, self.delimiter):
                if len(row) < self.width or any(row[self.width :]):
                    return InputError(self._ragged_message(self.lines_above + line, row))
        return None

    def _ragged_message(self, line: int, row: list[str]) -> str:
        text = self.delimiter.join(row)
        remedy = "Mend the row, or set --delimiter. To pass a title, use --skip N or --column NAME."
        if self.delimiter == "," and len(row) > self.width:
            commas = "For decimal commas use --decimal-comma; remove any thousands separators."
            if self.width == 1 and is_number(text.replace(",", "")):
                remedy = commas
            elif self.width > 1:
                remedy = f"Quote cells that hold commas. {remedy}"
        cells = "1 cell" if len(row) == 1 else f"{len(row)} cells"
        return (
            f"line {line}: {quoted(text)} has {cells}, but the first row has {self.width}. {remedy}"
        )


def scan_of(
    database: Database, path: Path | None, scratch: Path, options: TableOptions, kind: Kind
) -> Scan:
    with source.unpacking_explained(), source.opened(path) as stream:
        size = path.stat().st_size if path is not None and path.is_file() else None
        if not source.is_parquet(stream):
            return _text_scan(stream, size, scratch / "rows.csv", options, kind)
        # Parquet is read from its end, which pipes and gzip lack.
        is_seekable = size is not None and isinstance(stream.raw, io.BufferedReader)
        if path is None or not is_seekable or not duckdb_can_name(path):
            path = scratch / "rows.parquet"
            with path.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
    return _parquet_scan(database, path, options)


def _text_scan(
    stream: io.BufferedReader, size: int | None, file: Path, options: TableOptions, kind: Kind
) -> Scan:
    blocks = source.text_blocks(stream, options)
    try:
        head = io.StringIO("".join(islice(blocks, 2)))
        lines = list(islice(head, 2000))
        layout = find_layout(lines, options, kind)
        body = "".join(lines[layout.lines_above :]) + head.read()
        is_plain = source.write_rows(chain([body], blocks), layout.delimiter, file, size)
    finally:
        blocks.close()
    columns = ", ".join(f"c{i}: 'VARCHAR'" for i in range(layout.width))
    rows = f"""read_csv(
        {file_literal(file)}, columns = {{{columns}}}, delim = {literal(layout.delimiter)},
        auto_detect = false, header = false, comment = '', quote = '"', escape = '"',
        new_line = '\\n', strict_mode = true, allow_quoted_nulls = false, hive_partitioning = false,
        max_line_size = {source.LONGEST_LINE}, buffer_size = {4 * source.LONGEST_LINE})"""
    if layout.width == 1:
        rows = f"(FROM {rows} WHERE c0 IS NOT NULL)"  # An empty line is no row.
    return TextScan(
        rows,
        layout.columns,
        layout.name,
        layout.decimal_comma,
        is_plain=is_plain,
        file=file,
        delimiter=layout.delimiter,
        width=layout.width,
        lines_above=(options.skip or 0) + layout.lines_above,
    )


def _parquet_scan(database: Database, path: Path, options: TableOptions) -> Scan:
    table = f"read_parquet({file_literal(path)}, hive_partitioning = false)"
    try:
        described = database.execute(f"DESCRIBE FROM {table}").fetchall()
    except duckdb.Error:
        raise _damaged_parquet() from None
    names = [name for name, *_ in described]
    columns = choose_columns(names, options)
    numeric = frozenset(
        i for i, row in enumerate(described) if _PLAIN_NUMBER_TYPES.fullmatch(row[1])
    )
    aliases = ", ".join(f"c{i}" for i in range(len(names)))
    rows = f"{table} AS source({aliases})"
    return Scan(rows, columns, names[columns.values], options.decimal_comma, numeric)


def _damaged_parquet() -> InputError:
    return InputError("The Parquet data are damaged or cut short. Make the file again.")
