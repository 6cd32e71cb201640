"""Text tables: CSV and its relatives."""

import io
import re
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from scheffe_cli import limits
from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import is_number, quoted
from scheffe_cli.io.table import lines
from scheffe_cli.io.table.database import file_literal, literal
from scheffe_cli.io.table.layout import Layout, find_layout
from scheffe_cli.io.table.options import ALIGNED, Request
from scheffe_cli.io.table.scan import Field, Scan, chosen
from scheffe_cli.io.table.source import is_file_itself
from scheffe_cli.io.table.totals import total_line

_HEAD_LINES = 2000


def text_scan(
    stream: io.BufferedReader,
    path: Path | None,
    copy: Path,
    request: Request,
    line_name: str = "line",
) -> Scan:
    options = request.options
    blocks = lines.text_blocks(stream, options)
    try:
        head = io.StringIO("".join(islice(blocks, 2)))
        first_lines = list(islice(head, _HEAD_LINES))
        layout = find_layout(first_lines, request)
        above = (options.skip or 0) + layout.lines_above
        file = _File(copy, 0, above, layout.delimiter, len(layout.names))
        if path is not None and _is_read_in_place(stream, path, request, layout, above):
            file, is_plain = replace(file, path=path, skip=above), True
        else:
            body = "".join(first_lines[layout.lines_above :]) + head.read()
            size = path.stat().st_size if path is not None and path.is_file() else None
            is_plain = lines.write_rows(chain([body], blocks), layout.delimiter, copy, size)
    finally:
        blocks.close()
    if line := total_line(file.path, file.delimiter, file.skip, layout.rows):
        raise InputError(
            f"{line_name} {above + line}: this is the total of the rows above, not a sample. "
            "Remove it."
        )
    fields = [
        Field(i, name, f"c{i}", tuple(row[i] for row in layout.rows), unit=layout.units.get(i))
        for i, name in enumerate(layout.names)
    ]
    finder = lines.LineFinder(lines.file_records(file.path, file.delimiter, file.skip))
    skipped = f"{line_name.title()} {above} holds units or formats, not samples, and was skipped."
    return Scan(
        file.rows(),
        *chosen(fields, layout.columns),
        file.explain,
        lambda row: f"{line_name} {above + finder.line(row)}",
        notes=(skipped,) * layout.has_units_row,
        has_semicolons=layout.delimiter == ";",
        is_plain=is_plain,
    )


def _is_read_in_place(
    stream: io.BufferedReader, path: Path, request: Request, layout: Layout, above: int
) -> bool:
    """A lone line above the rows must hold no quote or comment that duckdb would follow."""
    if above > 1 or request.options.skip or request.options.encoding or layout.delimiter == ALIGNED:
        return False
    has_header = any(layout.names)
    if above != has_header or not is_file_itself(stream, path):
        return False
    if any('"' in name for name in layout.names if name):
        return False
    return lines.needs_no_copy(path, layout.delimiter, has_header)


@dataclass(frozen=True)
class _File:
    path: Path
    skip: int
    """How many of its lines come before the rows."""
    lines_above: int
    """How many did in the user's file."""
    delimiter: str
    width: int

    def rows(self) -> str:
        columns = ", ".join(f"c{i}: 'VARCHAR'" for i in range(self.width))
        rows = f"""read_csv(
            {file_literal(self.path)}, columns = {{{columns}}}, delim = {literal(self.delimiter)},
            auto_detect = false, header = false, skip = {self.skip}, comment = '', quote = '"',
            escape = '"', new_line = '\\n', strict_mode = true, allow_quoted_nulls = false,
            hive_partitioning = false, compression = 'none',
            max_line_size = {limits.LINE}, buffer_size = {4 * limits.LINE})"""
        # An empty line is no row.
        return f"(FROM {rows} WHERE c0 IS NOT NULL)" if self.width == 1 else rows

    def explain(self, failure: str) -> InputError:
        if "Expected Number of Columns" in failure and (ragged := self._ragged_row()):
            return ragged
        where = "A row"
        if place := re.search(r"Line: (\d+)\nOriginal Line: (.*)", failure):
            where = f"line {self.lines_above - self.skip + int(place[1])}: {quoted(place[2])}"
        if "line size" in failure.lower():
            return InputError(f"{where} is too long, or opens a quote that is never closed.")
        return InputError(
            f'{where} has a stray quote. Close it, or write a quote inside a quoted cell as "".'
        )

    def _ragged_row(self) -> InputError | None:
        # duckdb names whichever ragged row a thread meets, and miscounts quoted line breaks.
        for line, row in lines.file_records(self.path, self.delimiter, self.skip):
            if len(row) < self.width or any(row[self.width :]):
                return InputError(self._ragged_message(self.lines_above + line, row))
        return None

    def _ragged_message(self, line: int, row: list[str]) -> str:
        text = self.delimiter.join(row)
        remedy = "Mend the row, or set --delimiter. To pass a title, use --skip N or --column NAME."
        if self.delimiter == "," and len(row) > self.width:
            if self.width == 1 and is_number(text):
                remedy = "If it is one number, use --decimal-comma or --decimal-point."
            elif self.width > 1:
                remedy = f"Quote cells that hold commas. {remedy}"
        cells = "1 cell" if len(row) == 1 else f"{len(row)} cells"
        return (
            f"line {line}: {quoted(text)} has {cells}, but the first row has {self.width}. {remedy}"
        )
