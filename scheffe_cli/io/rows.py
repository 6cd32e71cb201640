"""Rows as arrays: the one form in which files and memory hand over their cells."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scheffe_cli import limits
from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import quoted
from scheffe_cli.io.notation import Meaning
from scheffe_cli.io.texts import NO_TEXTS, Meanings, Texts


class RowError(InputError):
    """A fault in one cell. Whoever supplied the rows knows how to name its place."""

    def __init__(self, row: int, part: str, fault: str) -> None:
        super().__init__(fault)
        self.row, self.part = row, part


@dataclass(frozen=True, eq=False)
class Entries:
    """A stretch of a column. A cell is a plain number, a code for a text, or else missing."""

    plain: Floats
    """Finite, or NaN."""
    codes: NDArray[np.int32] | None = None
    """Places in `texts`, or -1. None if all would be -1."""
    texts: Texts = NO_TEXTS

    def __getitem__(self, part: slice) -> Self:
        codes = None if self.codes is None else self.codes[part]
        return type(self)(self.plain[part], codes, self.texts)

    @cached_property
    def numbers(self) -> Floats:
        """NaN where a cell holds none."""
        if self.codes is None:
            return self.plain
        return np.where(self.codes < 0, self.plain, self.texts.readings.numbers[self.codes])

    @cached_property
    def meanings(self) -> Meanings:
        gaps = np.isnan(self.plain).view(np.uint8)
        gaps *= np.uint8(Meaning.MISSING)
        if self.codes is None:
            return gaps
        return np.where(self.codes < 0, gaps, self.texts.readings.meanings[self.codes])

    def text(self, index: int) -> str:
        if self.codes is not None and self.codes[index] >= 0:
            return self.texts.texts[int(self.codes[index])]
        return "" if np.isnan(self.plain[index]) else f"{self.plain[index]:.15g}"

    def fault(self, index: int) -> str:
        """Why this cell, which has a text, is no number."""
        assert self.codes is not None
        return self.texts.fault(int(self.codes[index]))


@dataclass(frozen=True, eq=False)
class Rows:
    """Consecutive rows of one group. The parts are named as the options that choose them."""

    parts: dict[str, Entries]
    """`data`, and any of `counts`, `censored`, `event` and `upper`."""
    start: int = 0
    """The number of the first row, for a RowError."""

    @property
    def data(self) -> Entries:
        return self.parts["data"]

    def __len__(self) -> int:
        return len(self.data.plain)

    def between(self, start: int, stop: int) -> "Rows":
        part = slice(start - self.start, stop - self.start)
        return Rows({name: entries[part] for name, entries in self.parts.items()}, start)

    def error(self, index: int, part: str, fault: str) -> RowError:
        return RowError(self.start + index, part, fault)

    @cached_property
    def counts(self) -> Ints | None:
        """How many draws each row stands for; None if one."""
        if (entries := self.parts.get("counts")) is None:
            return None
        counts = entries.numbers
        is_count = (counts >= 0) & (counts <= limits.TOTAL_COUNT) & (counts == np.floor(counts))
        if (index := first(~is_count | (entries.meanings != Meaning.NUMBER))) is not None:
            if entries.texts.is_ambiguous and entries.meanings[index] == Meaning.MALFORMED:
                raise self.error(index, "counts", entries.fault(index))
            raise self.error(
                index,
                "counts",
                f"the count {quoted(entries.text(index))} is not a whole number from 0 to "
                f"{limits.TOTAL_COUNT:,}. --counts takes how many samples each row stands for.",
            )
        return counts.astype(np.int64)

    def draws(self, chosen: Bools) -> int:
        """How many draws the chosen rows stand for; exact up to the limit, and never wrapped."""
        if self.counts is None:
            return int(np.count_nonzero(chosen))
        return int(self.counts.sum(dtype=np.float64, where=chosen))

    @cached_property
    def is_missing(self) -> Bools:
        """Whether a row has no number, not even an upper end."""
        ends = [self.parts[part].meanings for part in ("data", "upper") if part in self.parts]
        missing: Bools = ends[0] == np.uint8(Meaning.MISSING)
        return missing & (ends[1] == Meaning.MISSING) if len(ends) > 1 else missing


def first(marked: Bools) -> int | None:
    return int(marked.argmax()) if marked.any() else None
