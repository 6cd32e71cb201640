"""The sample turned so that it falls, and read only at a fixed number of order statistics."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.tabular import Buckets, Histogram
from scheffe_cli.learners.monotone.staircase import Staircase

LEAST_DISTINCT = 2
_PROBES = 512
# Past this, floats cannot hold the halves that separate whole numbers.
_LARGEST_WHOLE = 2.0**51


@dataclass(frozen=True, eq=False)
class Draws:
    """A stretch of the distinct values. Cut k separates the first k of them from the others."""

    values: Floats
    cumulative: Ints
    """The draws before each cut, counted from the start of the whole sample."""
    lattice: Lattice | None
    whole: bool
    mirrored: bool

    @classmethod
    def of(cls, sample: Sample, *, increasing: bool) -> "Draws":
        values, cumulative, lattice = sample.values, sample.cumulative, sample.lattice
        whole = _all_whole(sample)
        lattice = Lattice(1.0) if whole else lattice
        if increasing:
            values, cumulative = 0.0 - values[::-1], sample.n - cumulative[::-1]
            lattice = lattice and replace(lattice, offset=-lattice.offset)
        return cls(values, cumulative, lattice, whole, increasing)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def n(self) -> int:
        return int(self.cumulative[-1] - self.cumulative[0])

    def between(self, first: int, last: int) -> "Draws":
        values, cumulative = self.values[first:last], self.cumulative[first : last + 1]
        return replace(self, values=values, cumulative=cumulative)

    def before(self, cuts: Ints) -> Floats:
        return np.asarray(self.cumulative[cuts] - self.cumulative[0], dtype=np.float64)

    def count_before(self, cut: int) -> int:
        return int(self.cumulative[cut] - self.cumulative[0])

    def cut_at(self, ranks: Floats) -> Ints:
        """The first cuts with at least so many draws before them."""
        wanted = np.ceil(np.clip(ranks, 0, self.n)).astype(np.int64) + self.cumulative[0]
        return np.asarray(self.cumulative.searchsorted(wanted))

    def cell_start(self, x: Floats) -> Floats:
        return x if self.lattice is None else self.lattice.lower_edge(self.lattice.cell(x))

    def cell_end(self, x: Floats) -> Floats:
        return x if self.lattice is None else self.lattice.lower_edge(self.lattice.cell(x) + 1)

    def edge(self, cuts: Ints) -> Floats:
        """Where a falling density drops at each cut: just after the last value before it."""
        return self.cell_end(self.values[cuts - 1])

    def quantile_edges(self, size: int) -> Floats:
        """The edges of about `size` bins, whose counts dwindle to a single draw at both ends."""
        # Chebyshev's spacing is the one on which a histogram follows a power law best.
        half = self.n * np.sin(np.linspace(0, np.pi / 4, size // 2 + 1)) ** 2
        half = np.r_[half, np.geomspace(1, max(half[8], 1), 32)].round()
        ranks = np.r_[half, self.n - half]
        cuts = self.cut_at(ranks)
        tied = cuts[self.before(cuts) - self.before(np.maximum(cuts - 1, 0)) > 1]
        cuts = np.union1d(cuts, tied - 1)
        # Exact values have no width, so a bin must span several or its height would be infinite.
        return self.edge(cuts[cuts >= (1 if self.lattice else 3)])

    def binned(self, start: float, inner: Floats, end: float) -> Staircase:
        """The draws between the edges, each bin closed on the right."""
        inner = np.unique(inner[(inner > start) & (inner < end)])
        cuts = np.r_[0, self.values.searchsorted(inner, "right"), len(self)]
        return Staircase(np.r_[start, inner, end], np.diff(self.before(cuts)))

    def grenander(self, start: float) -> Staircase:
        """Grenander's estimator, on a few hundred order statistics."""
        end = float(self.cell_end(self.values[-1]))
        edges = self.quantile_edges(200)
        if self.lattice is None and self.count_before(1) > 1:
            # Ties at the start must not pass for a density over the gap that follows them.
            edges = np.append(edges, start + (self.values[1] - start) / 1024)
        return self.binned(start, edges, end).falling()

    def model(self, staircase: Staircase) -> Model:
        """The staircase as a distribution, turned back the way the data were."""
        edges, probs = staircase.edges, staircase.masses / staircase.masses.sum()
        if self.mirrored:
            edges, probs = 0.0 - edges[::-1], probs[::-1]
        if self.whole:
            return Model.single(Buckets, edges=edges + 0.5, probs=probs)
        return Model.single(Histogram, edges=edges, probs=probs)


def best_cut(worth: Callable[[Ints], Floats], first: int, last: int) -> int:
    """The cut from first to last that is worth most, found by closing in on it."""
    while True:
        cuts = np.arange(first, last + 1, stride := (last - first) // _PROBES + 1)
        best = int(cuts[worth(cuts).argmax()])
        if stride == 1:
            return best
        first, last = max(first, best - 8 * stride), min(last, best + 8 * stride)


def _all_whole(sample: Sample) -> bool:
    values, lattice = sample.values, sample.lattice
    if max(-values[0], values[-1]) >= _LARGEST_WHOLE:
        return False
    if lattice is not None:
        return lattice.step == 1 and lattice.offset % 1 == 0
    return all(bool((part == np.rint(part)).all()) for part in (values[:_PROBES], values))
