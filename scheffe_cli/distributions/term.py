"""One family's share of a distribution: weighted, shifted, truncated and perhaps rounded."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Self

import numpy as np

from scheffe_cli.arrays import Floats, Ints, sliver, take_rows, tidy
from scheffe_cli.data.cells import Cells, EveryDouble
from scheffe_cli.distributions.family import Family, Kind
from scheffe_cli.distributions.inversion import invert
from scheffe_cli.distributions.tabular import Categorical

# Past this CDF, 1 minus it has too few digits to stand for the upper tail.
_FAR = 0.99


@dataclass(frozen=True, eq=False)
class Term:
    """A batch of measures, weight * (family + shift) cut to the window.

    None stands for no weight, shift or window, so that a plain family pays nothing for them.
    """

    family: Family
    weight: Floats | None = None
    shift: Floats | None = None
    window: Floats | None = None
    """Both ends, included, shaped (m, 2)."""
    rounding: Cells | None = None

    @property
    def kind(self) -> Kind:
        return self.family.kind

    def take(self, rows: Ints) -> "Term":
        weight, shift, window = (
            None if array is None else take_rows(array, rows)
            for array in (self.weight, self.shift, self.window)
        )
        return Term(self.family.take(rows), weight, shift, window, self.rounding)

    def scaled(self, factor: Floats) -> Self:
        return replace(self, weight=factor if self.weight is None else self.weight * factor)

    def shifted(self, shift: Floats) -> Self:
        window = None if self.window is None else tidy(self.window + shift[:, None])
        if isinstance(self.family, Categorical):
            return replace(
                self, family=self.family.relocated(lambda x: tidy(x + shift)), window=window
            )
        return replace(
            self, shift=shift if self.shift is None else self.shift + shift, window=window
        )

    def cut(self, window: Floats) -> Self:
        if self.window is not None:
            low = np.maximum(window[:, 0], self.window[:, 0])
            window = np.stack([low, np.minimum(window[:, 1], self.window[:, 1])], axis=1)
        return replace(self, window=window)

    @cached_property
    def ends(self) -> tuple[Floats, Floats]:
        """The least and the greatest value before rounding."""
        low, high = (self._from_family(np.atleast_1d(end)) for end in self.family.support())
        if self.window is None:
            return low, high
        return np.maximum(low, self.window[:, 0]), np.minimum(high, self.window[:, 1])

    @cached_property
    def total(self) -> Floats:
        kept = np.ones(1) if self.window is None else self._kept(np.full(1, inf), strict=False)
        return self._weighted(kept)

    def cdf(self, x: Floats, *, strict: bool = False) -> Floats:
        """The mass that counts as at most x; when strict, as less."""
        if self.rounding is not None:
            return self.before(self.rounding.edge_after(x, strict=strict))
        return self._up_to(x, strict=strict)

    def before(self, edge: Floats) -> Floats:
        """The mass in the cells before an edge; with no rounding, below it."""
        return self._up_to(edge, strict=True)

    def _up_to(self, x: Floats, *, strict: bool) -> Floats:
        if self.window is None:
            return self._weighted(self._tail(x, strict=strict, upper=False))
        return self._weighted(self._kept(x, strict=strict))

    def between(self, edges: Floats) -> Floats:
        """The mass of each [edge, next edge) along axis 0, accurate in both tails."""
        below = self._tail(edges, strict=True, upper=False)
        above = 1 - below
        if (far := (below > _FAR).any(axis=-1 if below.ndim > 1 else ())).any():
            above[far] = self._tail(edges[far], strict=True, upper=True)
        return self._across(below, above)

    def mass_at(self, x: Floats) -> Floats:
        if self.rounding is not None:
            edges = [self.rounding.edge_after(x, strict=strict) for strict in (True, False)]
            return np.asarray(self.between(np.stack(edges))[0])
        below, above = (
            np.stack([self._tail(x, strict=strict, upper=upper) for strict in (True, False)])
            for upper in (False, True)
        )
        return np.asarray(self._across(below, above)[0])

    def _across(self, below: Floats, above: Floats) -> Floats:
        """The mass from each cut to the next, given the family's mass on either side of each."""
        if self.window is not None:
            (below_low, above_low), (below_high, above_high) = self._window_tails
            below = np.clip(below, below_low, np.maximum(below_low, below_high))
            above = np.clip(above, np.minimum(above_high, above_low), above_low)
        mass = np.where(below[:-1] < 0.5, below[1:] - below[:-1], above[:-1] - above[1:])
        return self._weighted(np.maximum(mass, 0))

    def logpdf(self, x: Floats) -> Floats:
        """The log density before rounding; for a whole family, the log mass at a value it takes."""
        low, high = self.family.support()
        own = self._to_family(x)
        own = np.rint(own) if self.kind == "whole" else own
        inside = (own >= low) & (own <= high)
        if self.window is not None:
            inside = inside & (x >= self.window[:, 0]) & (x <= self.window[:, 1])
        logs = np.fmax(self.family.logpdf(np.clip(own, low, high)), -inf)
        logs = logs if inside.all() else np.where(inside, logs, -inf)
        return logs if self.weight is None else np.fmax(logs + np.log(self.weight), -inf)

    def log_height(self, x: Floats) -> Floats:
        """`logpdf`, but at an end of the support, where it may be infinite, as it is just inside.

        Draws that near an end are stored as the end itself, and belong with their neighbours.
        """
        for end, inward in zip(self.ends, (1, -1), strict=True):
            if (at_end := x == end).any():
                x = np.where(at_end, end + inward * sliver(end), x)
        return self.logpdf(x)

    def log_mass(self, points: Floats) -> Floats:
        """The log mass at points of the lattice that this term lives on."""
        if self.rounding is None:
            return self.logpdf(points)
        return np.asarray(np.log(self.between(np.stack(self.rounding.edges(points)))[0]))

    def ppf(self, q: Floats, *, rough: bool = False) -> Floats:
        """Quantiles before rounding, of this term alone."""
        quantile = self.family.rough_ppf if rough else self.family.ppf
        if self.window is None:
            return self._from_family(quantile(q))
        (start, _), (end, _) = self._window_tails
        if np.any(end - start < 1e-6):
            unrounded = replace(self, rounding=None)
            return np.clip(invert(unrounded.cdf, q * self.total), *self.ends)
        return np.clip(self._from_family(quantile(start + q * (end - start))), *self.ends)

    def corners(self) -> list[Floats]:
        """Where the density may jump or bend: arrays shaped (points, m)."""
        inner = self.family.corners()
        ends = [end[None] for end in self.ends if np.isfinite(end).any()]
        return ends if inner is None else [*ends, self._from_family(inner)]

    def _weighted(self, mass: Floats) -> Floats:
        return mass if self.weight is None else mass * self.weight

    def _to_family(self, x: Floats) -> Floats:
        return x if self.shift is None else x - self.shift

    def _from_family(self, x: Floats) -> Floats:
        return x if self.shift is None else x + self.shift

    def _tail(self, x: Floats, *, strict: bool, upper: bool) -> Floats:
        """The family's mass up to x, or all the rest, with no window and no weight."""
        own = self._to_family(x)
        if self.kind == "whole":
            own = self._last_whole(x, strict=strict)
        elif self.kind == "atoms":
            own = np.nextafter(own, -inf) if strict else own
        elif isinstance(self.rounding, EveryDouble):
            # The edge is half a float below x. Where no double lies there, take both sides' mean.
            half = np.nan_to_num(x - np.nextafter(x, -inf), posinf=0) / 2
            edge = own - half
            other = edge + 2 * np.nan_to_num(own - edge - half)
            return (self._own_tail(edge, upper=upper) + self._own_tail(other, upper=upper)) / 2
        return self._own_tail(own, upper=upper)

    def _last_whole(self, x: Floats, *, strict: bool) -> Floats:
        """The greatest whole number that, once shifted, is at most x; when strict, below it."""
        x = np.where(x < inf, np.nextafter(x, -inf), x) if strict else x
        if self.shift is None:
            return np.floor(x)
        # A shifted value is the sum as a float gives it, or the decimal that it is meant as.
        nearest = np.rint(x - self.shift)
        return nearest - (tidy(nearest + self.shift) > x)

    def _own_tail(self, x: Floats, *, upper: bool) -> Floats:
        low, high = self.family.support()
        before, after = x <= low if self.kind == "continuous" else x < low, x >= high
        formula = self.family.sf if upper else self.family.cdf
        if not (before.any() or after.any()):
            return formula(x)
        inner = formula(np.clip(x, low, high))
        return np.where(before, float(upper), np.where(after, float(not upper), inner))

    @cached_property
    def _window_tails(self) -> list[tuple[Floats, Floats]]:
        """The family's mass below and above the window's start, and then its end."""
        assert self.window is not None
        return [
            (
                self._tail(end, strict=strict, upper=False),
                self._tail(end, strict=strict, upper=True),
            )
            for end, strict in zip(self.window.T, (True, False), strict=True)
        ]

    def _kept(self, x: Floats, *, strict: bool) -> Floats:
        """The family's mass inside the window and up to x."""
        (below_low, above_low), (below_high, above_high) = self._window_tails
        mass = np.minimum(self._tail(x, strict=strict, upper=False), below_high) - below_low
        if np.any(far := below_low > 0.5):
            above = np.maximum(self._tail(x, strict=strict, upper=True), above_high)
            mass = np.where(far, above_low - above, mass)
        return np.maximum(mass, 0)
