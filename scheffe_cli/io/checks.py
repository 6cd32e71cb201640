"""What keeps a column from being read as numbers: a bad cell, two units, or lost digits."""

import numpy as np

from scheffe_cli.io.cell_text import EXACT_INTEGERS, quoted
from scheffe_cli.io.notation import Meaning
from scheffe_cli.io.rows import Rows, first
from scheffe_cli.io.tally import counted, in_order

# Merging fewer draws than this into one float moves no share by enough to be printed.
_NEGLIGIBLE_SHARE = 0.001


class Checks:
    """Checks the rows of one group, a lot at a time."""

    def __init__(self, open_ends: bool) -> None:
        self._first_fault = Meaning.MALFORMED if open_ends else Meaning.INFINITE
        self._example: tuple[str, str] | None = None
        """The first cell that settles the unit, and that unit."""

    @property
    def unit(self) -> str | None:
        return (self._example and self._example[1]) or None

    def check(self, rows: Rows) -> None:
        for part in ("data", "upper"):
            entries = rows.parts.get(part)
            if entries is None or entries.codes is None:
                continue
            if (index := first(entries.meanings >= self._first_fault)) is not None:
                raise rows.error(index, part, entries.fault(index))
            self._check_unit(rows, part)
        _check_digits(rows)

    def _check_unit(self, rows: Rows, part: str) -> None:
        entries = rows.parts[part]
        _, _, units, names = entries.texts.readings
        if len(names) == 1:
            return
        units = units[entries.codes]
        # Zero is the same in most units, and is often written bare.
        judged = np.isfinite(entries.numbers) & ((entries.numbers != 0) | (units > 0))
        if (index := first(judged)) is None:
            return
        text, unit = self._example = self._example or (entries.text(index), names[units[index]])
        differs = units != (names.index(unit) if unit in names else -1)
        if (index := first(judged & differs)) is not None:
            raise rows.error(
                index,
                part,
                f"{quoted(entries.text(index))} has {_named(names[units[index]])}, but "
                f"{quoted(text)} has {_named(unit)}. Give every cell in the same unit.",
            )


def _named(unit: str) -> str:
    return f"the unit {quoted(unit)}" if unit else "no unit"


def _check_digits(rows: Rows) -> None:
    """Whole numbers too long for a float come as texts, so those that would merge can be seen."""
    data = rows.data
    if data.codes is None:
        return
    is_long = (np.abs(data.numbers) >= EXACT_INTEGERS) & (data.meanings == Meaning.NUMBER)
    if not (is_long := is_long & (data.codes >= 0)).any():
        return
    weights = None if rows.counts is None else rows.counts[is_long]
    codes, cumulative = counted(*in_order(data.codes[is_long].astype(float), weights))
    values, counts = data.texts.readings.numbers[codes.astype(int)], np.diff(cumulative)
    floats, which = np.unique(values, return_inverse=True)
    commonest = np.zeros(len(floats), np.int64)
    np.maximum.at(commonest, which, counts)
    merged = np.bincount(which, counts) - commonest
    if merged.max() > max(1, _NEGLIGIBLE_SHARE * rows.draws(~rows.is_missing)):
        value = floats[merged.argmax()]
        index = int(np.argmax(data.numbers == value))
        raise rows.error(
            index,
            "data",
            f"{quoted(data.text(index))} is too large to keep apart from its neighbours: floats "
            f"of that size are {abs(np.spacing(value)):,.0f} apart. Subtract a constant, such as "
            "the smallest value, first.",
        )
