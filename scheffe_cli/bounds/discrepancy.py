"""How far candidates are from the sample on unions of intervals. This needs no rival."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.scheffe_sets.layer import Subset


@dataclass(frozen=True, eq=False)
class Discrepancy:
    """The two CDFs just below and at each of a fixed number of order statistics."""

    points: Floats
    observed: Floats
    """Shaped (2 points + 2, 1), from 0 to 1."""
    expected: Floats
    """Shaped (2 points + 2, m)."""

    @classmethod
    def of(cls, subset: Subset, sample: Sample, size: int) -> "Discrepancy":
        place = np.arange(len(sample.values))
        if len(place) > size:
            place = np.unique(sample.position(np.linspace(0, 1, size)))
        ranks = sample.cumulative[place[:, None] + np.arange(2)].ravel()
        points = sample.values[place]
        both = subset.evaluate(_both_sides, np.repeat(points, 2)[:, None])
        expected = np.zeros((len(both) + 2, len(subset.row_of)))
        expected[1:-1], expected[-1] = both, 1
        return cls(points, np.r_[0, ranks / sample.n, 1][:, None], expected)

    def thinned(self, size: int) -> "Discrepancy":
        """The same on about this many of the points."""
        kept = np.unique(np.linspace(0, len(self.points) - 1, size).astype(np.int64))
        rows = np.r_[0, (2 * kept[:, None] + np.arange(1, 3)).ravel(), -1]
        return Discrepancy(self.points[kept], self.observed[rows], self.expected[rows])

    def without(self, ranges: Iterable[tuple[float, float]]) -> "Discrepancy":
        """The same for the draws outside these ranges, and the candidates given that."""
        points = self.points.repeat(2)
        starts, stops = np.r_[points[0], points], np.r_[points, points[-1]]
        kept = np.ones((len(starts), 1), dtype=bool)
        for low, high in ranges:
            kept[(starts >= low) & (stops <= high)] = False

        def rest(cdf: Floats) -> Floats:
            summed = np.r_[cdf[:1], np.cumsum(np.diff(cdf, axis=0) * kept, axis=0)]
            return np.asarray(summed / np.maximum(summed[-1], 1e-300))

        return Discrepancy(self.points, rest(self.observed), rest(self.expected))

    def columns(self, chosen: Ints) -> "Discrepancy":
        return Discrepancy(self.points, self.observed, self.expected[:, chosen])

    @cached_property
    def path(self) -> Floats:
        return self.observed - self.expected

    def norms(self) -> Iterator[Floats]:
        """‖h - μ‖_K on these points, for K = 1, 2, ..., by dynamic programming."""
        path = np.ascontiguousarray(self.path.T)
        path = np.stack([path, -path])
        closed = np.zeros_like(path)
        while True:
            opened = np.maximum.accumulate(closed - path, axis=2)
            closed = np.maximum.accumulate(opened + path, axis=2)
            yield closed[:, :, -1].max(axis=0)

    def full_norm(self) -> tuple[Floats, Floats]:
        """The norm with no limit on K, and a K that reaches it."""
        steps = np.diff(self.path, axis=0)
        rising = steps > 0
        runs = rising[0] + (rising[1:] & ~rising[:-1]).sum(axis=0)
        return (steps * rising).sum(axis=0), runs.astype(np.float64)

    def hidden(self) -> Floats:
        """The most that one end of an interval could gain by lying between two of the points."""
        between = np.minimum(np.diff(self.observed, axis=0), np.diff(self.expected, axis=0))[::2]
        return np.asarray(between.max(axis=0))


def _both_sides(members: Distribution, doubled: Floats) -> Floats:
    points = doubled[::2]
    return np.stack([members.below(points), members.cdf(points)], axis=1).reshape(len(doubled), -1)
