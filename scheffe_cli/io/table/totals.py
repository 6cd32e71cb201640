"""The row of totals that spreadsheets and `wc` put below a table."""

import re
from itertools import islice
from pathlib import Path

import numpy as np

from scheffe_cli.io.cell_text import is_number
from scheffe_cli.io.table.header import Rows
from scheffe_cli.io.table.lines import file_records, records
from scheffe_cli.io.texts import Texts

_TOTAL = re.compile(r"\b(totals?|sum)\b", re.IGNORECASE)
_TAIL_BYTES, _LOT = 2**14, 2**16
_ROUNDING = 1e-4


def total_line(file: Path, delimiter: str, skip: int, head: Rows) -> int | None:
    """The last line, if it calls itself a total and a cell of it is the sum of its column."""
    with file.open("rb") as text:
        text.seek(max(file.stat().st_size - _TAIL_BYTES, 0))
        tail = text.read().rstrip().rpartition(b"\n")[2].decode(errors="replace")
    last = [cell.strip() for _, row in records([tail], delimiter) for cell in row]
    usual = {cell for row in head[:-1] for cell in row}
    if len(head) < 3 or not any(_TOTAL.search(cell) and cell not in usual for cell in last):
        return None
    columns = [i for i, cell in enumerate(last) if is_number(cell)]
    sums, totals, line = np.zeros(len(columns)), np.zeros(len(columns)), 0
    found = file_records(file, delimiter, skip)
    with np.errstate(all="ignore"):
        while columns and (lot := list(islice(found, _LOT))):
            line = lot[-1][0]
            for at, i in enumerate(columns):
                cells = [row[i] for _, row in lot if i < len(row)]
                *numbers, totals[at], _ = Texts([*cells, last[i]]).readings.numbers
                sums[at] += np.nansum(numbers)
        return line if (abs(2 * totals / sums - 1) < _ROUNDING).any() else None
