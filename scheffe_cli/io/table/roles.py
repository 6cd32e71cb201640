"""Columns that hold no measurement, and so differ between any two exports."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Literal

from scheffe_cli.io.cell_text import is_missing_number, is_number, number

Role = Literal["timestamp", "identifier", "free text"]

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = re.compile(
    rf"""([a-z]{{3,9}},?\s)?\[?(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?\b
    |\d\d?[-/\s]{_MONTH}[-/\s,]+\d\d|{_MONTH}\s+\d\d?,?\s\d\d|\d{{8}}T\d|\d\d?:\d\d
    |\d{{4}}-(0\d|1[012])$)""",
    re.IGNORECASE | re.VERBOSE,
)
_TIME_WORDS = {"time", "timestamp", "ts", "date", "datetime", "epoch", "at", "created", "updated"}
_ID_WORDS = {"id", "uuid", "guid", "index", "idx", "key", "rownames", "row", "serial", "unnamed"}
# Seconds since 1970, from 2001 to 2049, and the same in finer units; and dates as 20240131.
_TIME_RANGES = [(1e9 * per, 2.5e9 * per) for per in (1, 1e3, 1e6, 1e9)] + [(19000101, 21000101)]
# Below this many cells, labels and counts are often all different by chance.
_FEWEST = 20


def role_of(name: str, head: list[str], share_distinct: Callable[[], float]) -> Role | None:
    """Judged by a column's name, its first cells and, for labels, how many of its cells differ."""
    if name.startswith("__index_level_"):  # What pandas calls an index in Parquet.
        return "identifier"
    cells = [cell for cell in head if not is_missing_number(cell)]
    if 2 * sum(_TIME.match(cell) is not None for cell in cells) > len(cells):
        return "timestamp"
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    numbers = [value for cell in cells if (value := number(cell)) is not None]
    varies = len(cells) >= _FEWEST and 2 * len(set(cells)) > len(cells)
    is_named_id = bool(words) and words[-1] in _ID_WORDS
    if cells and len(numbers) == len(cells):
        return _role_of_numbers(numbers, bool(_TIME_WORDS & set(words)), is_named_id and varies)
    if not varies or 2 * sum(map(is_number, cells)) > len(cells):
        return None
    if not is_named_id and share_distinct() <= 0.5:
        return None
    return "free text" if 2 * sum(" " in cell for cell in cells) > len(cells) else "identifier"


def _role_of_numbers(numbers: list[float], is_named_time: bool, is_named_id: bool) -> Role | None:
    steps = [after - before for before, after in pairwise(numbers)]
    is_sorted = len(numbers) >= _FEWEST and (min(steps) >= 0 or max(steps) <= 0) and any(steps)
    is_timelike = any(low <= min(numbers) and max(numbers) < high for low, high in _TIME_RANGES)
    if is_timelike and (is_sorted or is_named_time):
        return "timestamp"
    is_counter = is_sorted and set(steps) in ({1}, {-1})
    is_whole = all(value.is_integer() for value in numbers)
    return "identifier" if is_whole and (is_counter or is_named_id) else None
