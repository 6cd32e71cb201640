"""Families given by a table: listed values, or flat bins."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from typing import Self

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints, take_rows
from scheffe_cli.distributions.domains import EDGES, SHARES, VALUE, VALUES, WHOLE_EDGES
from scheffe_cli.distributions.family import Family, Guess, Number, Rule
from scheffe_cli.distributions.sketch import Sketch


class _Tabular(Family):
    """Tables have one row a member. They can be long, so taking members copies only row numbers."""

    def __init__(self, knots: Floats, probs: Floats) -> None:
        self.knots, self.probs = knots[:1] if (knots == knots[0]).all() else knots, probs
        self.cumulative = np.c_[np.zeros(len(probs)), np.cumsum(probs, axis=1)]
        self.rows = np.arange(max(len(knots), len(probs)))

    def take(self, rows: Ints) -> Self:
        taken = copy(self)
        taken.rows = take_rows(self.rows, rows)
        return taken

    def corners(self) -> Floats:
        return take_rows(self.knots, self.rows).T

    def _at(self, table: Floats, column: Ints | int) -> Floats:
        return np.asarray(table[self.rows if len(table) > 1 else 0, column])

    def _count(self, table: Floats, x: Floats, *, strict: bool = False) -> Ints:
        """How many entries of each member's sorted row are at most x, or below it."""
        if len(table) == 1:
            return np.searchsorted(table[0], x, "left" if strict else "right")
        width = table.shape[1]
        count = np.zeros(np.broadcast_shapes(x.shape, self.rows.shape), dtype=np.int64)
        for bit in reversed(range(width.bit_length())):
            trial = np.minimum(count + (1 << bit), width)
            entry = self._at(table, trial - 1)
            count = np.where(entry < x if strict else entry <= x, trial, count)
        return count

    def _rising(self) -> Bools:
        return np.asarray((np.diff(self.knots) > 0).all(axis=1))

    def _piece_reaching(self, q: Floats) -> Ints:
        return np.clip(self._count(self.cumulative, q, strict=True), 1, self.probs.shape[1]) - 1

    def _weighted_moments(self, centres: Floats, spreads: Number) -> tuple[Number, Number]:
        mean = (self.probs * centres).sum(axis=1)
        variance = (self.probs * ((centres - mean[:, None]) ** 2 + spreads)).sum(axis=1)
        return take_rows(mean, self.rows), take_rows(variance, self.rows)


class Categorical(_Tabular):
    name = "categorical"
    parameters = {"values": VALUES, "probs": SHARES}
    kind = "atoms"

    def __init__(self, values: Mapping[str, Floats]) -> None:
        points, probs = values["values"], values["probs"]
        order = np.argsort(points, axis=1, kind="stable")
        super().__init__(np.take_along_axis(points, order, 1), np.take_along_axis(probs, order, 1))

    def rules(self) -> Iterator[Rule]:
        yield self._rising(), "values must not repeat"

    def support(self) -> tuple[Number, Number]:
        return self._at(self.knots, 0), self._at(self.knots, -1)

    def cdf(self, x: Floats) -> Floats:
        return self._at(self.cumulative, self._count(self.knots, x))

    def ppf(self, q: Floats) -> Floats:
        return self._at(self.knots, self._piece_reaching(q))

    def moments(self) -> tuple[Number, Number]:
        return self._weighted_moments(self.knots, 0.0)

    def relocated(self, move: Callable[[Floats], Floats]) -> "Categorical":
        """The same masses at other values, which may coincide."""
        moved = move(self.corners())
        return Categorical({"values": moved.T, "probs": take_rows(self.probs, self.rows)})


class Point(Categorical):
    name = "point"
    parameters = {"value": VALUE}

    def __init__(self, values: Mapping[str, Floats]) -> None:
        super().__init__({"values": values["value"][:, None], "probs": np.ones((1, 1))})

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"value": data.mode}


class Histogram(_Tabular):
    name = "histogram"
    parameters = {"edges": EDGES, "probs": SHARES}

    def __init__(self, values: Mapping[str, Floats]) -> None:
        super().__init__(values["edges"], values["probs"])

    def rules(self) -> Iterator[Rule]:
        yield self._rising(), "edges must rise"

    def support(self) -> tuple[Number, Number]:
        return self._at(self.knots, 0), self._at(self.knots, -1)

    def _piece_holding(self, x: Floats) -> Ints:
        return np.clip(self._count(self.knots, x), 1, self.probs.shape[1]) - 1

    def _width(self, piece: Ints) -> Floats:
        return self._at(self.knots, piece + 1) - self._at(self.knots, piece)

    def logpdf(self, x: Floats) -> Floats:
        piece = self._piece_holding(x)
        return np.asarray(np.log(self._at(self.probs, piece)) - np.log(self._width(piece)))

    def cdf(self, x: Floats) -> Floats:
        piece = self._piece_holding(x)
        within = (x - self._at(self.knots, piece)) / self._width(piece)
        return self._at(self.cumulative, piece) + within * self._at(self.probs, piece)

    def ppf(self, q: Floats) -> Floats:
        piece = self._piece_reaching(q)
        within = (q - self._at(self.cumulative, piece)) / self._at(self.probs, piece)
        return self._at(self.knots, piece) + np.nan_to_num(within, posinf=0) * self._width(piece)

    def rough_ppf(self, q: Floats) -> Floats:
        # The density is flat, so all that matters is how a rival slopes just inside each edge.
        edges = self.corners()
        inset = np.maximum(1e-4 * np.diff(edges, axis=0), 2 * (self.kind == "whole"))
        return np.concatenate([edges[:-1] + inset, edges[1:] - inset])

    def moments(self) -> tuple[Number, Number]:
        widths = np.diff(self.knots)
        return self._weighted_moments(self.knots[:, :-1] + widths / 2, widths**2 / 12)


class Buckets(Histogram):
    """A histogram whose draws are rounded down."""

    name = "buckets"
    parameters = {"edges": WHOLE_EDGES, "probs": SHARES}
    kind = "whole"

    def support(self) -> tuple[Number, Number]:
        return self._at(self.knots, 0), self._at(self.knots, -1) - 1

    def cdf(self, x: Floats) -> Floats:
        return super().cdf(x + 1)

    def ppf(self, q: Floats) -> Floats:
        low, high = self.support()
        return np.asarray(np.clip(np.ceil(super().ppf(q) - 1e-9) - 1, low, high))

    def moments(self) -> tuple[Number, Number]:
        mean, variance = super().moments()
        return mean - 0.5, variance - 1 / 12
