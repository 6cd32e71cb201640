"""Whether a table's first row names its columns, and whether its second gives their units."""

import re
from collections import Counter

from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import Kind, is_missing_number, is_number, is_word, quoted
from scheffe_cli.io.notation import CURRENCY
from scheffe_cli.io.table.columns import Columns
from scheffe_cli.io.texts import Texts

Rows = list[list[str]]

# The formats of the USGS's tables: a width, and a letter for text, number or date.
_FORMAT = re.compile(r"\d{1,3}[sndSND]")
_UNIT = re.compile(
    rf"""[(\[].+[)\]] | .*[%‰°µμΩ²³^].* | \w+(/\w+)+ | {CURRENCY}
    | [pnumcdhkKMGT]?(m|g|s|[lL]|Hz|Pa|W|Wh|V|A|J|N|mol|bar|i?B|bit|bps|cal)
    | (?i:(milli|micro|nano|centi|kilo)?(sec|second|met(er|re)|gram|lit(er|re)|byte)s?
        | (min|minute|hr|hour|day|week|month|yr|year|mile|lb|deg|degree|count|dollar|euro)s?
        | h|d|t|K|C|F|ft|in|oz|mph|cfs|psi|ppm|ppb|rpm|bpm|dB|mmHg|deg[CF]|pcs|percent)""",
    re.VERBOSE,
)


def is_header(first: list[str], below: Rows, columns: Columns, kind: Kind) -> bool:
    if "counts" in columns.companions and is_number(first[columns.companions["counts"]]):
        return False
    above_numbers = heads_numbers(first, below)
    if above_numbers and len(columns.values) > 1:
        return True
    answers = {
        _is_name(first, [row[i] for row in below], i, kind, above_numbers) for i in columns.values
    } - {None}
    if len(answers) != 1:
        raise InputError(
            f"{quoted(first[columns.values[0]])} in the first row may be a column's name or a "
            "sample. Say which with --header or --no-header."
        )
    return bool(answers.pop())


def heads_numbers(first: list[str], below: Rows) -> bool:
    """Whether a word stands above a column of numbers, or above their unit."""
    return any(
        is_word(top) and _are_numbers([row[i] for row in below[len(below) > 2 :]])
        for i, top in enumerate(first)
    )


def _is_name(
    first: list[str], cells: list[str], column: int, kind: Kind, above_numbers: bool
) -> bool | None:
    """Whether the first cell of a column is its name. None if that is in doubt."""
    cell = first[column]
    if isinstance(kind, frozenset) and cell in kind:
        return False
    if not is_word(cell):
        # pandas heads an index and unnamed columns with ",0,1".
        from_pandas = len(first) > 1 and first == ["", *map(str, range(len(first) - 1))]
        return None if cell and (above_numbers or from_pandas) else above_numbers
    if above_numbers or not Texts(cells).holds_labels(kind):
        return True
    if cell in cells:
        return False
    # A word that is seen once is a header, unless the labels below are often seen once too.
    seen_once = sum(n == 1 and is_word(text) for text, n in Counter(cells).items())
    return None if kind == "either" and seen_once > len(cells) / 100 else True


def _are_numbers(cells: list[str]) -> bool:
    def is_value(cell: str) -> bool:
        return is_number(cell) or is_missing_number(cell) or cell.lower().lstrip("+-") == "inf"

    return all(map(is_value, cells)) and any(map(is_number, cells))


def units_in(row: list[str], below: Rows) -> dict[int, str] | None:
    """The unit of each column of numbers, if this row under the header holds units or formats.

    A mistyped first sample must not pass for one, so a unit has to be one that we know.
    """
    if not below:
        return None
    if all(map(_FORMAT.fullmatch, row)):
        is_usual = all(map(str.endswith, below[0], (cell[-1] for cell in row)))
        return None if is_usual else {}
    if any(map(is_number, row)):
        return None
    tops = {
        i: cell
        for i, cell in enumerate(row)
        if not is_missing_number(cell) and _are_numbers([each[i] for each in below])
    }
    if not any(map(_UNIT.fullmatch, tops.values())):
        return None
    return {i: cell[1:-1] if cell[0] in "([" else cell for i, cell in tops.items()}
