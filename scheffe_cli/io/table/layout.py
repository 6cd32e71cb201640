"""Where a text table starts, how its rows are split, and which columns are meant.

duckdb's own guesses drop rows and split decimal commas without a word, so it is told everything.
A wrong answer here shows up as a ragged row or a bad cell; where it would not, we ask.
"""

import csv
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import is_number, quoted
from scheffe_cli.io.table.columns import Columns, choose_columns, is_position, named
from scheffe_cli.io.table.header import Rows, heads_numbers, is_header, units_in
from scheffe_cli.io.table.lines import records
from scheffe_cli.io.table.options import UNSPLIT, Request, TableOptions
from scheffe_cli.io.table.scan import HEAD_ROWS

# In order of preference: commas are often found inside cells, and tabs hardly ever.
DELIMITERS = "\t;,|"
_QUOTED = re.compile(r'"[^"]*"')
_TITLE_LINES = 1000
_UNNAMED_TITLE_LINES = 20
_LINE_LOOKED_AT = 20_000
_PAIR_OR_THOUSANDS = re.compile(r"\d{1,3} \d{3}(\.\d+)?")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    lines_above: int
    """How many lines, after --skip, come before the first row of data."""
    names: list[str | None]
    columns: Columns
    rows: Rows
    """The first rows of data."""
    has_units_row: bool
    units: dict[int, str]


def find_layout(lines: list[str], request: Request) -> Layout:
    options = request.options
    start, delimiter = _named_header(lines, request) or _first_row(lines, request)
    if options.separator is None and _is_lone_column(lines[start:], delimiter):
        delimiter = UNSPLIT
    first, *below = _rows(lines[start:], delimiter, HEAD_ROWS)
    below = [row for row in below if len(row) >= len(first)]
    unused = [i for i, cell in enumerate(first) if not cell and not any(row[i] for row in below)]
    columns = choose_columns(first, request, unused, _hint(lines[start].strip(), first))
    header = options.header
    if header is None:
        by_name = any(not is_position(choice, len(first)) for choice in request.choices)
        header = by_name or is_header(first, below, columns, request.kind)
    if delimiter == UNSPLIT and options.decimal_comma is None:
        _check_not_pairs([row[0] for row in below])
    if not header:
        return Layout(delimiter, start, [None] * len(first), columns, [first, *below], False, {})
    units = units_in(below[0][: len(first)], below[1:]) if below else None
    filled = (line for line, row in records(lines[start:], delimiter) if any(map(str.strip, row)))
    start += next(islice(filled, units is not None, None), 1)
    names = [name or None for name in first]
    rows = below[units is not None :]
    return Layout(delimiter, start, names, columns, rows, units is not None, units or {})


def _is_lone_column(lines: list[str], delimiter: str) -> bool:
    """Whether the delimiter is only a character in some cells, as in `a;` or `403,96`."""
    first, *below = (row for _, row in islice(records(lines, delimiter), HEAD_ROWS))
    if any(map(str.strip, first[1:])) or (below and all(row[1:] == [""] for row in below)):
        return False
    split = [delimiter.join(row).strip() for row in below if any(row[1:])]
    return 2 * len(split) <= len(below) or all(map(is_number, split))


def _check_not_pairs(cells: list[str]) -> None:
    if cells and all(map(_PAIR_OR_THOUSANDS.fullmatch, cells)):
        raise InputError(
            f"{quoted(cells[0])} may be one number or two. Say which with --decimal-point or "
            "--delimiter whitespace."
        )


def _rows(lines: list[str], delimiter: str, count: int) -> Rows:
    rows = ([cell.strip() for cell in row] for _, row in records(lines, delimiter))
    return list(islice((row for row in rows if len(row) == 1 or any(row)), count)) or [[""]]


def _delimiter(lines: list[str], options: TableOptions) -> str:
    """By Python's sniffer, which can be told to prefer semicolons to commas; duckdb's cannot."""
    if options.separator is not None:
        return options.separator
    is_lone_number = "," not in lines[0] or is_number(lines[0].strip())
    is_told = options.decimal_comma is not None
    marks = DELIMITERS.replace(",", "") if is_told and is_lone_number else DELIMITERS
    sniffer = csv.Sniffer()
    sniffer.preferred = list(marks)
    # Marks inside quotes split nothing.
    rows = [row[:_LINE_LOOKED_AT] for row in _QUOTED.sub("x", "".join(lines[:20])).splitlines()]
    rows = [row.replace("'", "") for row in rows if row.strip()]
    present = [mark for mark in marks if mark in "".join(rows[:5])]
    for count in (5, 1) if present else ():
        with suppress(csv.Error):
            return sniffer.sniff("\n".join(rows[:count]), marks).delimiter
    return present[0] if present else "," if "," in marks else ";"


def _first_row(lines: list[str], request: Request) -> tuple[int, str]:
    """The first line that is neither blank nor a comment. A bare # may start an id or a label."""
    options, kind = request.options, request.kind
    for start, line in enumerate(lines):
        text = line.strip()
        is_remark = re.match(r"#+(\s|$)", text) and not options.header
        is_comment = is_remark or re.fullmatch(r"sep=.?", text)  # The second is a hint for Excel.
        is_label = isinstance(kind, frozenset) and text in kind
        if is_label or (text.strip(DELIMITERS + " ") and not is_comment):
            titled = None if options.header is False else _below_titles(lines, start, options)
            return titled or (start, _delimiter(lines[start:], options))
    raise InputError("There are no samples: the input is empty, or starts with only comments.")


def _below_titles(lines: list[str], top: int, options: TableOptions) -> tuple[int, str] | None:
    """A row of names above numbers that is fuller than any line before it, or set off from it."""
    for start in range(top, min(top + _UNNAMED_TITLE_LINES, len(lines))):
        if not lines[start].strip(DELIMITERS + " \n"):
            continue
        delimiter = _delimiter(lines[start:], options)
        header, *below = _rows(lines[start:], delimiter, 20)
        if not below or any(len(row) != len(header) for row in below):
            continue
        if any(map(is_number, header)):
            return None
        filled = [sum(map(bool, row)) for row in (header, *below)]
        # An index may lack a name.
        is_full = filled[0] + (not header[0]) >= max(filled)
        if is_full and heads_numbers(header, below):
            titles = _rows(lines[top:start], delimiter, _UNNAMED_TITLE_LINES)
            if len(header) > 1:
                is_fuller = all(sum(map(bool, row)) < filled[0] for row in titles)
                return (start, delimiter) if is_fuller else None
            if start > top and not lines[start - 1].strip():
                return None if any(is_number(row[0]) for row in titles) else (start, delimiter)
    return None


def _named_header(lines: list[str], request: Request) -> tuple[int, str] | None:
    """The line that holds a column named in the options, below any titles and comments."""
    options = request.options
    names = [choice for choice in request.choices if not choice.isdecimal()]
    if not names or options.header is False:
        return None
    word = max(re.findall(r"\w+", names[0].casefold()), key=len, default="")
    mentions = [i for i, line in enumerate(lines[:_TITLE_LINES]) if word in line.casefold()]
    found = []
    for start in mentions[:200]:
        delimiter = _delimiter(lines[start:], options)
        header, *below = _rows(lines[start:], delimiter, 20)
        matches = named(names[0], header)
        if matches and not _is_data(lines[:start], delimiter, header, below, matches[0]):
            is_ragged = bool(below) and len(below[0]) != len(header)
            is_title = sum(map(bool, header)) < sum(map(bool, below[0] if below else header))
            found.append((is_ragged, lines[start].startswith("#"), is_title, start, delimiter))
            if not any(found[-1][:3]):
                break
    return min(found)[3:] if found else None


def _is_data(titles: list[str], delimiter: str, row: list[str], below: Rows, column: int) -> bool:
    """Whether a row that holds the name is in mid-table, so that data would pass for titles."""
    above = _rows([line for line in titles if not line.startswith("#")], delimiter, _TITLE_LINES)
    above = [each for each in above if any(each)]
    cells = [each[column] for each in below if len(each) == len(row)]
    if not above or not all(len(each) == len(row) and each[column] for each in above):
        return False
    if any(map(is_number, cells)):
        return is_number(above[-1][column])
    return len(row) > 1 or row[column] in cells or above[-1][column] in cells


def _hint(line: str, first: list[str]) -> str:
    """Another reading of the first line, for when its columns are not the ones expected."""
    if len(first) > 1 and is_number(line):
        return f" If {quoted(line)} is one number, use --decimal-comma or --decimal-point."
    if len(first) == 1 and len(line.split()) > 1:
        return " For aligned columns use --delimiter whitespace; to pass a title, --skip N."
    return ""
