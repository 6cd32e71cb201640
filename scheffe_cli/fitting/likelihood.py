"""The binned likelihood of a model with free parameters, set up for the optimiser."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.distributions.domains import COUNT
from scheffe_cli.distributions.model import Model
from scheffe_cli.fitting.bins import Bins
from scheffe_cli.fitting.coordinates import Coordinates, Slot, free_slots, with_changes
from scheffe_cli.fitting.scoring import Problem, maximise

_FAR = 4.0
"""Interquartile ranges past the quartiles that a background reaches."""
_CROWDED_CELL = 8


@dataclass(frozen=True, eq=False)
class Estimate:
    """A model fitted without the bins set aside, and perhaps over a flat background of strays."""

    model: Model
    aside: Bools
    background: float = 0.0


class Likelihood:
    def __init__(self, template: Model, bins: Bins) -> None:
        self.template, self.bins = template, bins
        data = bins.sketch(bins.counts > 0)
        self.unit = data.iqr
        low, high = data.quantile(0.25) - _FAR * self.unit, data.quantile(0.75) + _FAR * self.unit
        near = np.where((bins.edges[:-1] >= low) & (bins.edges[1:] <= high), bins.widths, 0)
        self.flat: Floats = near / (near.sum() or 1)

    def masses(self, models: Model) -> Floats:
        """Shaped (bins, members); NaN for a member whose parameters break its family's rules."""
        masses = models.distribution().between(self.bins.edges[:, None])
        for node in models.walk():
            for holds, _ in node.rules():
                masses = masses if holds.all() else np.where(holds, masses, np.nan)
        return masses

    def explained(self, estimate: Estimate) -> Floats:
        own = self.masses(estimate.model)[:, 0]
        return (1 - estimate.background) * own + estimate.background * self.flat

    def improve(self, start: Estimate, iterations: int) -> Estimate:
        """The best fit found from a start, or from the best of a batch of them."""
        counts = np.repeat(self.bins.counts[:, None], len(start.model), axis=1)
        models, backgrounds, values = self.solve(start, counts, iterations)
        best = np.argmax(values, keepdims=True)
        found = Estimate(models.take(best), start.aside, float(backgrounds[best[0]]))
        return self._with_whole_counts(found, iterations)

    def solve(
        self, start: Estimate, counts: Floats, iterations: int, *, reflect: bool = False
    ) -> tuple[Model, Floats, Floats]:
        """For each column of counts: the model, its background and its log-likelihood.

        With `reflect`, each model lies as far on the other side of the start.
        """
        space = self._space(start)
        extra = int(start.background > 0)

        def background(points: Floats) -> Floats:
            return np.asarray(
                special.expit(special.logit(start.background) + points[space.size :].sum(axis=0))
            )

        def probabilities(points: Floats, whose: Ints) -> Floats:
            masses = self.masses(space.model(points, whose))
            return masses + background(points) * (self.flat[:, None] - masses) if extra else masses

        least, most = np.r_[space.least, [-20.0] * extra], np.r_[space.most, [5.0] * extra]
        steps = np.r_[space.steps, [1e-6] * extra]
        problem = Problem(probabilities, counts, ~start.aside, self.bins.focus, steps, least, most)
        points, values = maximise(problem, iterations)
        if reflect:
            points = np.clip(-points, least[:, None], most[:, None])
        return space.model(points, np.arange(counts.shape[1])), background(points), values

    def _space(self, start: Estimate) -> Coordinates:
        """The likelihood has a cliff at an end of the support, so an end keeps to the last bin."""
        ends = {slot: self._end(slot, start.aside) for slot in self.end_slots()}
        placed = {slot.key: np.full(1, value) for slot, (value, _) in ends.items()}
        pinned = {slot.key: placed[slot.key] for slot, (_, room) in ends.items() if not room}
        space = Coordinates(
            self.template.with_values(**pinned), start.model.with_values(**placed), self.unit
        )
        for slot in space.slots:
            if slot in ends:
                space.confine(slot, -ends[slot][1] / self.unit, 0.99 * ends[slot][1] / self.unit)
        return space

    def end_slots(self) -> list[Slot]:
        slots = free_slots(self.template)
        return [
            slot for slot in slots if not slot.node and slot.domain.motion in ("lower", "upper")
        ]

    def _end(self, slot: Slot, aside: Bools) -> tuple[float, float]:
        """Where to put an end of the support, and how far it may move either way."""
        bins, lower = self.bins, slot.domain.motion == "lower"
        shift = float(self.template.values.get("shift", np.zeros(1))[0])
        kept = (bins.counts > 0) & ~aside & (bins.last - shift >= slot.domain.least)
        at = int(np.flatnonzero(kept)[0 if lower else -1]) if kept.any() else 1
        value = float((bins.first if lower else bins.last)[at]) - shift
        if slot.domain.whole:
            return float(round(value)), 0.0
        low, high = bins.edges[at : at + 2] - shift
        low = max(low, min(value, high) / 2) if slot.domain.open_below else low
        if bins.rounded and bins.counts[at] >= _CROWDED_CELL and bins.first[at] == bins.last[at]:
            return (low + high) / 2, (high - low) / 2
        return low if lower else high, 0.0

    def _with_whole_counts(self, found: Estimate, iterations: int) -> Estimate:
        """A number of trials moves freely at first; then it is rounded, and the rest refitted."""
        slots = [slot for slot in free_slots(self.template) if slot.domain is COUNT]
        if not slots:
            return found
        nodes = list(found.model.walk())
        best = []
        for rounding in (np.floor, np.ceil):
            changes: list[dict[str, Floats]] = [{} for _ in nodes]
            for slot in slots:
                changes[slot.node][slot.key] = np.maximum(
                    rounding(nodes[slot.node].values[slot.key]), 1
                )
            held = Likelihood(with_changes(self.template, iter(changes)), self.bins)
            start = replace(found, model=with_changes(found.model, iter(changes)))
            best.append(held.solve(start, self.bins.counts[:, None], iterations))
        model, background, _ = max(best, key=lambda solved: float(solved[2][0]))
        return Estimate(model, found.aside, float(background[0]))
