"""Histograms as plain arrays: pooling them until they fall, segmenting and coarsening them."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.tabular import Buckets, Histogram

# A narrower bin's height could overflow.
NARROWEST = 1e-290


def flat_likelihood(counts: Floats, widths: Floats) -> Floats:
    return np.asarray(special.xlogy(counts, counts) - counts * np.log(widths))


@dataclass(frozen=True, eq=False)
class Staircase:
    edges: Floats
    masses: Floats
    """In draws, observed or expected."""

    @classmethod
    def of(cls, sample: Sample, start: float, inner: Floats, end: float) -> Self:
        """All the draws, in bins from the start to the end."""
        inner = np.unique(inner[(inner > start) & (inner < end)])
        inner = inner[np.diff(inner, prepend=start) > NARROWEST]
        below = np.r_[0, sample.cumulative[sample.values.searchsorted(inner)], sample.n]
        return cls(np.r_[start, inner, end], np.diff(below).astype(np.float64))

    @cached_property
    def widths(self) -> Floats:
        return np.diff(self.edges)

    @cached_property
    def heights(self) -> Floats:
        return self.masses / self.widths

    @cached_property
    def cumulative(self) -> Floats:
        return np.append(0.0, np.cumsum(self.masses))

    def on(self, edges: Floats) -> Floats:
        """The masses between finer edges, which include all of these."""
        return self.heights[self.edges.searchsorted(edges[:-1], "right") - 1] * np.diff(edges)

    def divided(self, parts: int) -> "Staircase":
        """The same density, with each bin cut into so many, if the floats are fine enough."""
        floats_across = self.widths / np.spacing(np.abs(self.edges[1:]) + self.widths)
        parts = int(np.clip(floats_across.min() / 4, 1, parts))
        edges = self.edges[:-1, None] + self.widths[:, None] * np.arange(parts) / parts
        return Staircase(np.append(edges, self.edges[-1]), (self.masses / parts).repeat(parts))

    def keeping(self, kept: Ints) -> "Staircase":
        """Flattened between the edges with these indices, which include the first and the last."""
        return Staircase(self.edges[kept], np.add.reduceat(self.masses, kept[:-1]))

    def falling(self) -> "Staircase":
        """Grenander's estimator on these bins: pool neighbours until they fall."""
        pools: list[tuple[int, float, float]] = []
        bins = zip(self.masses.tolist(), self.widths.tolist(), strict=True)
        for index, (mass, width) in enumerate(bins):
            first, pooled, span = index, mass, width
            while pools and pools[-1][1] / pools[-1][2] <= pooled / span * (1 + 1e-9):
                first, earlier, earlier_span = pools.pop()
                pooled, span = pooled + earlier, span + earlier_span
            pools.append((first, pooled, span))
        return self.keeping(np.array([*(pool[0] for pool in pools), len(self.masses)]))

    def segmented(self, price: float) -> "Staircase":
        """The subset of the edges with the best likelihood less this price for each."""
        edges, below = self.edges, self.cumulative
        best, previous = np.zeros(len(edges)), np.zeros(len(edges), dtype=np.int64)
        for end in range(1, len(edges)):
            totals = best[:end] + flat_likelihood(
                below[end] - below[:end], edges[end] - edges[:end]
            )
            previous[end] = totals.argmax()
            best[end] = totals[previous[end]] - price
        kept = [len(edges) - 1]
        while kept[-1]:
            kept.append(int(previous[kept[-1]]))
        return self.keeping(np.array(kept[::-1]))

    def distance(self, coarse: "Staircase") -> float:
        """The exact TV to a staircase of the same total whose edges are among these."""
        return float(np.abs(self.masses - coarse.on(self.edges)).sum() / self.masses.sum() / 2)

    def refinements(self) -> Iterator[tuple[list[int], float]]:
        """Ever more of a falling staircase's edges, each time with the TV of keeping only them.

        Flattening a stretch moves just the greatest gap between the CDF and its chord, so the
        stretch with the greatest gap is split there.
        """

        def stretch(first: int, last: int) -> tuple[float, int, int, int]:
            x, y = (
                array[first : last + 1] - array[first] for array in (self.edges, self.cumulative)
            )
            gaps = y - x / x[-1] * y[-1]
            return -gaps.max() / self.cumulative[-1], first, first + int(gaps.argmax()), last

        kept, queue = [0, len(self.masses)], [stretch(0, len(self.masses))]
        distance = -queue[0][0]
        yield kept, distance
        while queue[0][0] < 0:
            moved, first, middle, last = heapq.heappop(queue)
            for half in (stretch(first, middle), stretch(middle, last)):
                heapq.heappush(queue, half)
                distance -= half[0]
            kept, distance = sorted([*kept, middle]), distance + moved
            yield kept, distance

    def model(self, *, whole: bool, mirrored: bool = False) -> Model:
        edges, probs = self.edges, self.masses / self.masses.sum()
        if mirrored:
            edges, probs = 0.0 - edges[::-1], probs[::-1]
        if whole:
            return Model.single(Buckets, edges=edges + 0.5, probs=probs)
        return Model.single(Histogram, edges=edges, probs=probs)
