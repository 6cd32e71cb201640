"""Cells for censored and binned data whose limits are the same for all rows."""

from dataclasses import dataclass, replace

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.data.cells import Cells


@dataclass(frozen=True, eq=False)
class Ranges(Cells):
    """Disjoint ranges [low, high) in order, each one cell. Between them lie the cells of `base`."""

    base: Cells
    lows: Floats
    highs: Floats

    def __post_init__(self) -> None:
        object.__setattr__(self, "stated", self.base.stated or self.base.exact)

    @property
    def name(self) -> str:
        return "the ranges in the data" + ("" if self.base.exact else f" and {self.base.name}")

    @property
    def discrete(self) -> Cells:
        return self if self.base.discrete is self.base else replace(self, base=self.base.discrete)

    @property
    def whole(self) -> bool:
        return self.base.whole

    @property
    def points(self) -> Floats:
        """The middle of each range, or next to the limit of an open one."""
        last = np.nextafter(self.highs, -np.inf)
        with np.errstate(invalid="ignore"):
            middles = np.minimum(self.lows / 2 + self.highs / 2, last)
        return np.select([np.isinf(self.lows), np.isinf(self.highs)], [last, self.lows], middles)

    def _find(self, x: Floats) -> tuple[Ints, Bools]:
        """How many ranges start at or before x, and whether the last of them holds it."""
        started = self.lows.searchsorted(x, "right")
        return started, x < np.r_[-np.inf, self.highs][started]

    def holds(self, x: Floats) -> Bools:
        return self._find(x)[1]

    def _between(self, edge: Floats, started: Ints) -> Floats:
        return np.clip(edge, np.r_[-np.inf, self.highs][started], np.r_[self.lows, np.inf][started])

    def edges(self, x: Floats) -> tuple[Floats, Floats]:
        started, inside = self._find(x)
        lower, upper = (self._between(edge, started) for edge in self.base.edges(x))
        return (
            np.where(inside, self.lows[started - 1], lower),
            np.where(inside, self.highs[started - 1], upper),
        )

    def edge_after(self, x: Floats, *, strict: bool) -> Floats:
        started, inside = self._find(x)
        own = (self.lows if strict else self.highs)[started - 1]
        return np.where(inside, own, self._between(self.base.edge_after(x, strict=strict), started))

    def absorbed(self, x: Floats) -> Floats:
        """The values, with each that lies in a range at that range's point."""
        started, inside = self._find(x)
        return np.where(inside, self.points[started - 1], x)

    def round(self, x: Floats) -> Floats:
        rounded = self.base.round(x)
        return np.where(self._find(x)[1] | self._find(rounded)[1], self.absorbed(x), rounded)
