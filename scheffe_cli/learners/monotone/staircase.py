"""Histograms as plain arrays: pooling them until they fall, and coarsening them."""

import heapq
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scheffe_cli.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Staircase:
    edges: Floats
    masses: Floats
    """In draws, observed or expected."""

    @cached_property
    def widths(self) -> Floats:
        return np.diff(self.edges)

    @cached_property
    def heights(self) -> Floats:
        return self.masses / self.widths

    @cached_property
    def cumulative(self) -> Floats:
        return np.append(0.0, np.cumsum(self.masses))

    def below(self, x: Floats) -> Floats:
        return np.interp(x, self.edges, self.cumulative)

    def on(self, edges: Floats) -> Floats:
        """The masses between finer edges, which include all of these."""
        return self.heights[self.edges.searchsorted(edges[:-1], "right") - 1] * np.diff(edges)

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

    def distance(self, coarse: "Staircase") -> float:
        """The exact TV to a staircase of the same total whose edges are among these."""
        return float(np.abs(self.masses - coarse.on(self.edges)).sum() / self.masses.sum() / 2)

    def coarsened(self, pieces: int) -> "Staircase":
        return self.keeping(np.sort(self._edges_by_worth[: pieces + 1]))

    @cached_property
    def _edges_by_worth(self) -> Ints:
        """Remove the edge that moves the least mass, again and again. The last to go is first."""
        edges, below, last = self.edges.tolist(), self.cumulative.tolist(), len(self.masses)
        before, after = list(range(-1, last)), list(range(1, last + 2))

        def moved(edge: int) -> float:
            left, right = before[edge], after[edge]
            share = (edges[edge] - edges[left]) / (edges[right] - edges[left])
            return float(abs(below[edge] - below[left] - share * (below[right] - below[left])))

        costs = {edge: moved(edge) for edge in range(1, last)}
        queue = sorted((cost, edge) for edge, cost in costs.items())
        removed = []
        while queue:
            cost, edge = heapq.heappop(queue)
            if costs.get(edge) != cost:
                continue
            del costs[edge]
            removed.append(edge)
            after[before[edge]], before[after[edge]] = after[edge], before[edge]
            for neighbour in (before[edge], after[edge]):
                if neighbour in costs:
                    costs[neighbour] = moved(neighbour)
                    heapq.heappush(queue, (costs[neighbour], neighbour))
        return np.array([0, last, *reversed(removed)])
