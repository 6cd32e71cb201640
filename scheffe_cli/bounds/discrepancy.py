"""How far candidates are from the sample on unions of intervals. This needs no rival."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, reduce

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.data.cells import Cells
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.scheffe_sets.layer import Subset


@dataclass(frozen=True, eq=False)
class Discrepancy:
    """The CDFs of the sample and of m candidates, at cuts around some of the sample's values.

    Cut 0 is -∞, cut 2i + 1 is just below point i, cut 2i + 2 just above it, and the last is +∞.
    """

    points: Floats
    observed: Floats
    """Shaped (cuts,)."""
    expected: Floats
    """Shaped (m, cuts)."""

    @classmethod
    def at(cls, subset: Subset, sample: Sample, places: Ints) -> "Discrepancy":
        """Around the sample's values at these places, which must rise."""
        points = sample.values[places]
        ranks = sample.cumulative[places[:, None] + np.arange(2)].ravel()
        expected = np.zeros((len(subset.row_of), len(ranks) + 2))
        edges = cache(lambda cells: np.stack(_both_sides(cells, points), axis=1).reshape(-1, 1))

        def cdf(members: Distribution, _: Floats) -> Floats:
            return reduce(np.add, (term.before(edges(term.rounding)) for term in members.terms))

        expected[:, 1:-1] = subset.evaluate(cdf, ranks[:, None] / sample.n).T
        expected[:, -1] = 1
        return cls(points, np.concatenate([[0], ranks / sample.n, [1]]), expected)

    @classmethod
    def of(cls, subset: Subset, sample: Sample, size: int) -> "Discrepancy":
        """Around at most this many order statistics, evenly spaced."""
        if len(sample.values) <= size:
            return cls.at(subset, sample, np.arange(len(sample.values)))
        return cls.at(subset, sample, np.unique(sample.position(np.linspace(0, 1, size))))

    def thinned(self, size: int) -> "Discrepancy":
        """The same on at most this many of the points."""
        if len(self.points) <= size:
            return self
        kept = np.arange(size) * (len(self.points) - 1) // (size - 1)
        cuts = np.concatenate([[0], (2 * kept[:, None] + np.arange(1, 3)).ravel(), [-1]])
        return Discrepancy(self.points[kept], self.observed[cuts], self.expected[:, cuts])

    def take(self, members: Ints | Bools) -> "Discrepancy":
        return Discrepancy(self.points, self.observed, self.expected[members])

    @cached_property
    def path(self) -> Floats:
        """μ - h up to each cut."""
        return self.observed - self.expected

    def cuts_around(self, values: Floats) -> tuple[Ints, Ints]:
        """The cuts just below and just above each value, which is a point or infinite."""
        below = 2 * self.points.searchsorted(values) + 1 - (values == -np.inf)
        return below, below + np.isfinite(values)

    def ends(self, start: Ints, stop: Ints) -> tuple[Floats, Floats]:
        """The least and the greatest float between two cuts."""
        values = np.concatenate([[-np.inf], self.points, [np.inf]])
        low, high = values[(start + 1) // 2], values[(stop + 1) // 2]
        return (
            np.where((start % 2 == 0) & (start > 0), np.nextafter(low, np.inf), low),
            np.where((stop % 2 == 1) & (high < np.inf), np.nextafter(high, -np.inf), high),
        )

    def norms(self) -> Iterator[Floats]:
        """‖h - μ‖_K on these cuts, for K = 1, 2, ..., by dynamic programming."""
        path = np.stack([self.path, -self.path])
        closed = np.zeros_like(path)
        while True:
            opened = np.maximum.accumulate(closed - path, axis=2)
            closed = np.maximum.accumulate(opened + path, axis=2)
            yield closed[:, :, -1].max(axis=0)

    def full_norm(self) -> tuple[Floats, Floats]:
        """The norm with no limit on K, and a K that reaches it."""
        steps = np.diff(self.path)
        rising = steps > 0
        runs = rising[:, 0] + (rising[:, 1:] & ~rising[:, :-1]).sum(axis=1)
        return (steps * rising).sum(axis=1), runs.astype(np.float64)

    def hidden(self) -> Floats:
        """The most that one end of an interval could gain by lying between two of the points."""
        between = np.minimum(np.diff(self.observed), np.diff(self.expected))[:, ::2]
        return np.asarray(between.max(axis=1))


def _both_sides(cells: Cells, points: Floats) -> tuple[Floats, Floats]:
    return cells.edge_after(points, strict=True), cells.edge_after(points, strict=False)
