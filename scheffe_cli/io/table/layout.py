"""Where a text table starts and whether it has a header, and which columns are meant.

duckdb's own guesses drop rows and split decimal commas without a word, so it is told everything.
A wrong answer here shows up as a ragged row or a bad cell; where it would not, we ask.
"""

import csv
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from scheffe_cli.errors import InputError
from scheffe_cli.io.cells import (
    Kind,
    holds_labels,
    is_meant_as_number,
    is_missing_number,
    is_number,
    quoted,
)
from scheffe_cli.io.table.columns import Columns, choose_columns, is_position, named
from scheffe_cli.io.table.options import TableOptions
from scheffe_cli.io.table.source import records

# In order of preference: commas are often found inside cells, and tabs hardly ever.
DELIMITERS = "\t;,|"
_QUOTED = re.compile(r'"[^"]*"')
_TITLE_LINES = 1000
_ROWS_LOOKED_AT = 300
_LINE_LOOKED_AT = 20_000
_GROUPED_DIGITS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")

Rows = list[list[str]]


@dataclass(frozen=True)
class Layout:
    delimiter: str
    width: int
    lines_above: int
    """How many lines, after --skip, come before the first row of data."""
    columns: Columns
    name: str | None
    decimal_comma: bool


def find_layout(lines: list[str], options: TableOptions, kind: Kind) -> Layout:
    start, delimiter = _named_header(lines, options) or _first_row(lines, options, kind)
    first, *below = _rows(lines[start:], delimiter, _ROWS_LOOKED_AT)
    below = [row for row in below if len(row) >= len(first)]
    unused = [i for i, cell in enumerate(first) if not cell and not any(row[i] for row in below)]
    columns = choose_columns(first, options, unused, _hint(lines[start].strip(), first))
    header = options.header
    if header is None:
        by_name = any(not is_position(choice, len(first)) for choice in _choices(options))
        header = by_name or _is_header(first, below, columns, kind)
    if header:
        start += next(records(lines[start:], delimiter))[0]
    cells = [row[columns.values] for row in (below if header else [first, *below])]
    decimal_comma = options.decimal_comma or (
        delimiter == ";" and not isinstance(kind, frozenset) and _has_decimal_commas(cells, options)
    )
    name = (first[columns.values] or None) if header else None
    return Layout(delimiter, len(first), start, columns, name, decimal_comma)


def _choices(options: TableOptions) -> list[str]:
    return [each for each in (options.column, options.counts, options.by) if each is not None]


def _rows(lines: list[str], delimiter: str, count: int) -> Rows:
    rows = ([cell.strip() for cell in row] for _, row in records(lines, delimiter))
    return list(islice((row for row in rows if len(row) == 1 or any(row)), count)) or [[""]]


def _delimiter(lines: list[str], options: TableOptions) -> str:
    """By Python's sniffer, which can be told to prefer semicolons to commas; duckdb's cannot."""
    if options.separator is not None:
        return options.separator
    is_lone_number = "," not in lines[0] or is_number(lines[0].strip())
    marks = DELIMITERS.replace(",", "") if options.decimal_comma and is_lone_number else DELIMITERS
    sniffer = csv.Sniffer()
    sniffer.preferred = list(marks)
    # Marks inside quotes split nothing.
    rows = [row[:_LINE_LOOKED_AT] for row in _QUOTED.sub("x", "".join(lines[:20])).splitlines()]
    rows = [row.replace("'", "") for row in rows if row.strip()]
    for count in (5, 1):
        with suppress(csv.Error):
            return sniffer.sniff("\n".join(rows[:count]), marks).delimiter
    return next((mark for mark in marks if mark in "".join(rows[:5])), "," if "," in marks else ";")


def _first_row(lines: list[str], options: TableOptions, kind: Kind) -> tuple[int, str]:
    """The first line that is neither blank nor a comment. A bare # may start an id or a label."""
    for start, line in enumerate(lines):
        text = line.strip()
        is_comment = re.match(r"#+(\s|$)", text) and not options.header
        is_label = isinstance(kind, frozenset) and text in kind
        if is_label or (text.strip(DELIMITERS + " ") and not is_comment):
            return start, _delimiter(lines[start:], options)
    raise InputError("There are no samples: the input is empty, or starts with only comments.")


def _named_header(lines: list[str], options: TableOptions) -> tuple[int, str] | None:
    """The line that holds a column named in the options, below any titles and comments."""
    names = [choice for choice in _choices(options) if not choice.isdecimal()]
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


def _is_header(first: list[str], below: Rows, columns: Columns, kind: Kind) -> bool:
    cell, cells = first[columns.values], [row[columns.values] for row in below]
    if isinstance(kind, frozenset) and cell in kind:
        return False
    if columns.counts is not None and is_number(first[columns.counts]):
        return False
    heads_numbers = any(
        _is_word(top) and _are_numbers([row[i] for row in below]) for i, top in enumerate(first)
    )
    if not _is_word(cell):
        # pandas heads an index and unnamed columns with ",0,1".
        from_pandas = len(first) > 1 and first == ["", *map(str, range(len(first) - 1))]
        if cell and (heads_numbers or from_pandas):
            raise _header_in_doubt(cell)
        return heads_numbers
    if heads_numbers or not holds_labels(kind, 0, Counter(cells)):
        return True
    if cell in cells:
        return False
    # A word that is seen once is a header, unless the labels below are often seen once too.
    seen_once = sum(n == 1 and _is_word(text) for text, n in Counter(cells).items())
    if kind == "either" and seen_once > len(cells) / 100:
        raise _header_in_doubt(cell)
    return True


def _header_in_doubt(cell: str) -> InputError:
    return InputError(
        f"{quoted(cell)} in the first row may be a column's name or a sample. "
        "Say which with --header or --no-header."
    )


def _is_word(cell: str) -> bool:
    is_value = is_meant_as_number(cell) or is_missing_number(cell)
    return not is_value and any(map(str.isalpha, cell))


def _are_numbers(cells: list[str]) -> bool:
    return any(map(is_number, cells)) and all(is_number(c) or is_missing_number(c) for c in cells)


def _has_decimal_commas(cells: list[str], options: TableOptions) -> bool:
    """For a table split by semicolons, where either mark is common."""
    numbers = [cell for cell in cells if is_number(cell)]
    marked = [cell for cell in numbers if "," in cell or "." in cell]
    commas = any("," in cell for cell in marked)
    may_be_thousands = 0 < len(marked) < len(numbers) and all(
        map(_GROUPED_DIGITS.fullmatch, marked)
    )
    if may_be_thousands and (commas or options.delimiter is None):
        remedy = "--decimal-comma" if commas else "--delimiter ';'"
        raise InputError(
            f"{quoted(marked[0])} may have a thousands separator. If so, save the numbers "
            f"without them; if it is a decimal mark, use {remedy}."
        )
    return commas


def _hint(line: str, first: list[str]) -> str:
    """Another reading of the first line, for when its columns are not the ones expected."""
    if len(first) > 1 and is_number(line):
        return f" If {quoted(line)} is one number, use --decimal-comma, or remove separators."
    if len(first) == 1 and len(line.split()) > 1:
        return " For aligned columns use --delimiter whitespace; to pass a title, --skip N."
    return ""
