"""The data, in the one form that everything after reading works on."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.data.cells import Cells
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.order import RowOrder
from scheffe_cli.data.precision import DOUBLES
from scheffe_cli.data.ranges import Ranges

_BLOCK = 2**16


@dataclass(frozen=True, eq=False)
class Sample:
    """Sorted distinct values with cumulative counts, so an interval's mass is two searches."""

    values: Floats
    cumulative: Ints
    """cumulative[i] draws lie below values[i]; the last entry is n."""
    cells: Cells = DOUBLES
    """What each value stands for. No two values share a cell."""
    labels: tuple[str, ...] | None = None
    """For labelled data: the value k stands for labels[k]."""
    column: str | None = None
    missing: int = 0
    moved: int = 0
    """How many draws lay off the lattice and were moved to their nearest cell."""
    rank_error: float = 0.0
    """After thinning, the most that this sample's CDF differs from that of all the rows."""
    unit: str | None = None
    """The unit or currency sign that was dropped from every cell."""
    notes: tuple[str, ...] = ()
    """Sentences from the reader, such as that a row of units was skipped."""
    order: RowOrder | None = None
    """None where the rows had no order, as in a table of counts."""
    censoring: "Censoring | None" = None

    @property
    def lattice(self) -> Lattice | None:
        return self.cells if isinstance(self.cells, Lattice) else None

    @property
    def n(self) -> int:
        return int(self.cumulative[-1])

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.cumulative)

    @cached_property
    def is_whole(self) -> bool:
        """Whether every value is a whole number that floats hold exactly."""
        values = self.values
        small = max(-values[0], values[-1]) < 2**53
        return bool(small and (values[:99] % 1 == 0).all() and (values == np.rint(values)).all())

    def before(self, edge: Floats) -> Floats:
        """The share of draws in the cells before an edge."""
        return self.cumulative[self.values.searchsorted(edge, "left")] / self.n

    def cdf(self, x: Floats) -> Floats:
        """The share of draws that count as at most x."""
        return self.before(self.cells.edge_after(x, strict=False))

    def below(self, x: Floats) -> Floats:
        return self.before(self.cells.edge_after(x, strict=True))

    def mass_at(self, x: Floats) -> Floats:
        return self.cdf(x) - self.below(x)

    def position(self, share: Floats) -> Ints:
        """The index of the least value whose CDF reaches the share."""
        rank = np.clip(np.ceil(share * self.n * (1 - 1e-15)), 1, self.n).astype(np.int64)
        return self.cumulative.searchsorted(rank, "left") - 1

    def quantile(self, share: Floats) -> Floats:
        return self.values[self.position(share)]

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The mean and the sd, taken about the median so that an offset costs no digits."""
        middle = float(self.quantile(np.array(0.5)))
        unit = max(self.values[-1] / 2 - middle / 2, middle / 2 - self.values[0] / 2) or 1.0
        first = second = 0.0
        for start in range(0, len(self.values), _BLOCK):
            x = (self.values[start : start + _BLOCK] - middle) / unit
            weighted = x * np.diff(self.cumulative[start : start + _BLOCK + 1]) / self.n
            first, second = first + weighted.sum(), second + (weighted * x).sum()
        variance = max(second - first**2, 0) * self.n / max(self.n - 1, 1)
        return float(middle + unit * first), float(unit * np.sqrt(variance))

    def observed_range(self) -> tuple[float, float]:
        """Beyond these the data place nothing: the outermost exact values and finite limits."""
        if (rows := self.censoring) is None:
            return float(self.values[0]), float(self.values[-1])
        known = np.r_[rows.lows, rows.highs, [] if rows.exact is None else rows.exact.values]
        known = known[np.isfinite(known)]
        return float(known.min(initial=np.inf)), float(known.max(initial=-np.inf))

    def were_seen(self) -> Bools:
        """For each value, whether it is one that was seen, and not a stand-in for a range.

        Where limits differ by row, the estimate's values count as seen, but for what it puts at
        its outermost limits.
        """
        if (rows := self.censoring) is None:
            return np.ones(len(self.values), dtype=bool)
        if isinstance(self.cells, Ranges):
            return ~np.isin(self.values, self.cells.points)
        last, first = (
            ends[np.isinf(other)]
            for ends, other in [(rows.lows, rows.highs), (rows.highs, rows.lows)]
        )
        low, high = self.observed_range()
        lumped_above = (self.values >= high) & (last.max(initial=-np.inf) >= high)
        return np.asarray(
            ~(lumped_above | ((self.values <= low) & (first.min(initial=np.inf) <= low)))
        )

    def with_values(self, values: Floats) -> Self:
        """The same draws with each distinct value replaced, sorted and merged again."""
        order = np.argsort(values, kind="stable")
        ordered = values[order]
        starts = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1], True])
        cumulative = np.r_[0, np.cumsum(self.counts[order])]
        return replace(self, values=ordered[starts[:-1]], cumulative=cumulative[starts])


@dataclass(frozen=True, eq=False)
class Censoring:
    """The rows as they were given, when some are known only to lie in a range [low, high)."""

    exact: Sample | None
    lows: Floats
    highs: Floats
    counts: Ints
    common: bool
    """Whether no ranges overlap or hold an exact value, so that they are cells of the sample.

    If not, the sample's values are Kaplan and Meier's or Turnbull's estimate, and prove nothing.
    """

    @property
    def n(self) -> int:
        """How many draws are censored."""
        return int(self.counts.sum())

    @property
    def one_sided(self) -> bool:
        """Whether every range is open on the same side."""
        return bool(np.isinf(self.lows).all() or np.isinf(self.highs).all())
