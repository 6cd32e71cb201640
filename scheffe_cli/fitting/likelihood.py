"""The one likelihood: of counts in intervals, under k copies of a template, outliers and spikes.

Counts are taken as Poisson, so the copies' shares need no constraint: at the best fit they sum to
what the outliers and the spikes leave. A spike's weight is whatever its bin holds beyond the rest
of the model, so it needs no coordinate.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy import special

from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.distributions.domains import COUNT
from scheffe_cli.distributions.model import Model
from scheffe_cli.fitting.bins import Bins
from scheffe_cli.fitting.coordinates import Coordinates, Slot, free_slots
from scheffe_cli.fitting.optimiser import maximise
from scheffe_cli.fitting.outliers import Outliers

# The least count that a bin expects, so that an impossible value costs much, but not everything.
FLOOR = 1e-300
# With this many draws in a bin, the outermost one's count says where in it the support ends.
_CROWDED_BIN = 8
# The prior leaves a component alone while its quartiles are this many times the data's apart.
_WIDE = 4.0
_QUARTILES = np.array([[0.25], [0.75]])


@dataclass(frozen=True, eq=False)
class Estimate:
    """A batch of m fits, each of k copies of the template."""

    parts: Model
    """In m * k rows."""
    shares: Floats
    """Of all the draws, shaped (m, k)."""
    spikes: Bools
    """The bins in which each may put a point mass, shaped (m, bins)."""
    values: Floats
    """The log-likelihood less that of the data's own fit, and with the log prior if k > 1."""

    @property
    def k(self) -> int:
        return int(self.shares.shape[1])

    def take(self, rows: Ints) -> "Estimate":
        parts = self.parts.take((rows[:, None] * self.k + np.arange(self.k)).ravel())
        return Estimate(parts, self.shares[rows], self.spikes[rows], self.values[rows])

    def best(self) -> "Estimate":
        return self.take(self.values.argmax(axis=0, keepdims=True))


@dataclass(frozen=True, eq=False)
class Likelihood:
    template: Model
    bins: Bins
    outliers: Outliers
    prior_draws: float = 1.5
    """What the prior on a mixture is worth for each component. It keeps a component from
    vanishing, and from narrowing onto a few values that happen to be close."""

    def masses(self, models: Model) -> Floats:
        """Shaped (members, bins); NaN for a member whose parameters break its family's rules."""
        masses = models.distribution().between(self.bins.edges[:, None])
        for node in models.walk():
            for holds, _ in node.rules():
                masses = masses if holds.all() else np.where(holds, masses, np.nan)
        return masses.T

    def expected(self, estimate: Estimate) -> Floats:
        """The share of the draws that each copy puts in each bin, shaped (m, k, bins)."""
        shape = (estimate.shares.size, len(self.bins.counts))
        masses = np.broadcast_to(self.masses(estimate.parts), shape)
        return masses.reshape(*estimate.shares.shape, -1) * estimate.shares[..., None]

    def excess(self, estimate: Estimate, rows: Floats) -> Floats:
        """The share of the draws in each bin beyond what the copies and the outliers explain."""
        expected = self.expected(estimate).sum(axis=1) + self.outliers.expected(rows)
        return np.asarray(np.maximum(rows / self.bins.n - expected, 0))

    def solve(
        self,
        start: Estimate,
        iterations: int,
        tolerance: float = 1e-4,
        rows: Floats | None = None,
        *,
        hold_counts: bool = False,
    ) -> Estimate:
        """The best fit that each start leads to, on its own `rows` of counts or on the data's."""
        count, k = start.shares.shape
        space = self._space(start, hold_counts=hold_counts)
        rows = self.bins.rows[None] if rows is None else rows
        least, most = (
            np.tile(np.r_[share, ends], (count, k))
            for share, ends in ((-40, space.least), (40, space.most))
        )
        evaluate = partial(self._evaluate, space, start, rows)
        tolerance += 1e-13 * self.bins.n
        points, values = maximise(evaluate, least, most, tolerance, iterations)
        points = points.reshape(count * k, -1)
        parts = space.model(points[:, 1:].T, np.arange(count * k))
        shares = start.shares * np.exp(points[:, 0].reshape(count, k))
        return replace(start, parts=parts, shares=shares, values=values)

    def _evaluate(
        self, space: Coordinates, start: Estimate, rows: Floats, points: Floats, whose: Ints
    ) -> tuple[Floats, Floats, Floats]:
        """The values, their gradients and the information, all from one batch of models.

        Each copy has a log share and then its parameters, and is probed once for each of those.
        """
        bins, count, k, size = self.bins, len(whose), start.k, space.size + 1
        points, steps = points.reshape(count, k, size), np.r_[1, space.steps]
        probes = (points[:, :, None] + np.diag(steps)).reshape(-1, size)[:, 1:]
        models = space.model(probes.T, (whose[:, None] * k + np.arange(k)).repeat(size))
        shares = start.shares[whose] * np.exp(points[..., 0])
        masses = np.broadcast_to(self.masses(models), (len(probes), len(bins.counts)))
        slopes = masses.reshape(count, k, size, -1) * (bins.n * shares)[..., None, None]
        slopes[:, :, 1:] -= slopes[:, :, :1]
        slopes[:, :, 1:] /= space.steps[:, None]
        counts = rows[whose % len(rows)]
        expected = slopes[:, :, 0].sum(axis=1) + bins.n * self.outliers.expected(counts)
        slopes = slopes.reshape(count, k * size, -1)
        slopes[~np.isfinite(slopes)] = 0
        if (spikes := start.spikes[whose]).any():
            filled = spikes & (counts > expected)
            expected, slopes = np.where(filled, counts, expected), slopes * ~filled[:, None]

        level = np.maximum(bins.on_rows(expected), FLOOR)
        scores = bins.on_rows(slopes) / level[:, None]
        values = (counts * np.log(level / self._own_fit)).sum(axis=1)
        values += bins.n - expected.sum(axis=1)
        gradient = (scores @ counts[..., None])[..., 0] - slopes.sum(axis=2)
        # Draws where the model expects none would otherwise pull hard and be given no weight.
        weights = counts if bins.ranges else level + counts * (level < self._own_fit / 20)
        information = (scores * weights[:, None]) @ scores.transpose(0, 2, 1)
        if k > 1:
            prior, pull, stiffness = self._prior(models, shares, space.steps)
            values, gradient = values + prior, gradient + pull.reshape(count, -1)
            np.einsum("pii->pi", information)[:] += stiffness.reshape(count, -1)
        return np.fmax(values, -np.inf), gradient, information

    def log_prior(self, estimate: Estimate) -> Floats:
        if estimate.k == 1:
            return np.zeros(len(estimate.shares))
        return self._prior(estimate.parts, estimate.shares, np.zeros(0))[0]

    def _prior(self, models: Model, shares: Floats, steps: Floats) -> tuple[Floats, Floats, Floats]:
        """Its log, near 0 for equal shares and wide components; its slope; its curvature."""
        count, k = shares.shape
        pull, stiffness = np.zeros((2, count, k, len(steps) + 1))
        relative = shares * (k * self.bins.n / self.bulk.sum())
        value = np.log(relative) + 1 - relative
        pull[..., 0], stiffness[..., 0] = 1 - relative, 1
        if self.template.family.kind == "continuous":
            quartiles = models.distribution().terms[0].ppf(_QUARTILES, rough=True)
            widths = np.log(self._width(quartiles) / self._wide) + np.zeros(pull.size)
            widths = widths.reshape(pull.shape)
            slopes = np.nan_to_num((widths[..., 1:] - widths[..., :1]) / steps)
            narrow = special.expit(-2 * widths[..., :1])
            value += special.log_expit(2 * widths[..., 0]) / 2
            pull[..., 1:], stiffness[..., 1:] = narrow * slopes, narrow * slopes**2
        draws = self.prior_draws
        return draws * value.sum(axis=1), draws * pull, draws * stiffness

    def _width(self, quartiles: Floats) -> Floats:
        """On the log scale for a family of positive values, whose components differ by ratios."""
        low, high = np.log(quartiles) if self._positive else quartiles
        return np.asarray(high - low)

    @cached_property
    def _positive(self) -> bool:
        return bool(np.all(self.template.family(self.template.values).support()[0] == 0))

    @cached_property
    def _wide(self) -> Floats:
        data = self.bins.sketch(self.bulk, spread=True)
        data = data.positive() if self._positive else data
        return _WIDE * self._width(np.array([data.quantile(0.25), data.quantile(0.75)]))

    @cached_property
    def _own_fit(self) -> Floats:
        own = self.bins.on_rows(self.bins.counts).copy()
        own[: len(self.bins.counts)] = self.bins.own_fit
        return np.where(own > 0, own, 1)

    @cached_property
    def bulk(self) -> Floats:
        """The counts without the outliers and the spikes."""
        return self.bins.counts * self.outliers.ordinary

    @cached_property
    def held(self) -> Bools:
        """The bins that a support must hold: the bulk, and any spike that touches it."""
        touches = np.convolve(self.bulk, [1, 1, 1])[1:-1] > 0
        return touches & (self.bins.counts > 0) & ~self.outliers.outlying

    @cached_property
    def unit(self) -> float:
        return self.bins.sketch(self.bulk).iqr

    def _space(self, start: Estimate, *, hold_counts: bool) -> Coordinates:
        """The likelihood has a cliff at an end of the support, so an end keeps to the last bin."""
        slots = list(free_slots(self.template))
        ends = {slot: self._end(slot) for slot in slots if slot.is_end and start.k == 1}
        placed = {slot.key: np.full(1, value) for slot, (value, _) in ends.items()}
        first = float(self.bins.cells.edges(self.bins.first[self.held][:1])[1][0])
        space = Coordinates(self.template, start.parts.with_values(**placed), self.unit, first)
        for slot in slots:
            if slot in ends or (hold_counts and slot.domain is COUNT):
                space.confine(slot, ends[slot][1] if slot in ends else 0)
        return space

    def outermost(self, slot: Slot) -> tuple[int, float]:
        """The last bin that an end of the support must hold, and its last value, less any shift."""
        bins, lower = self.bins, slot.domain.motion == "lower"
        shift = float(np.nan_to_num(self.template.values.get("shift", np.zeros(1))[0]))
        kept = self.held & (bins.last - shift >= slot.domain.least)
        at = int(np.flatnonzero(kept)[0 if lower else -1]) if kept.any() else 1
        return at, float((bins.first if lower else bins.last)[at]) - shift

    def _end(self, slot: Slot) -> tuple[float, float]:
        """Where to put an end of the support, and how far it may move either way."""
        bins, lower = self.bins, slot.domain.motion == "lower"
        at, value = self.outermost(slot)
        if slot.domain.whole:
            return float(round(value)), 0.0
        outermost = (bins.first if lower else bins.last)[at : at + 1]
        inner = bins.cells.edges(outermost)[lower][0]
        low, high = np.sort([bins.edges[at + (not lower)], inner]) + (value - outermost[0])
        if np.isinf(high - low):
            return value + (-self.unit if lower else self.unit), np.inf
        low = max(low, min(value, high) / 2) if slot.domain.open_below else low
        if bins.counts[at - 1 : at + 2].max() >= _CROWDED_BIN:
            return (low + high) / 2, 0.4995 * (high - low)
        return low if lower else high, 0.0
