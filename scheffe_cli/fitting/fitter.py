"""The one fitter: maximum likelihood on bins, beside the outliers and spikes that the data have."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from math import log, nan

import numpy as np
from scipy import special

from scheffe_cli.arrays import Bools, Floats
from scheffe_cli.data.heaping import heaping_step
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.domains import COUNT
from scheffe_cli.distributions.family import Family
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.sketch import Sketch
from scheffe_cli.errors import InputError
from scheffe_cli.fitting.bins import Bins, bin_sample
from scheffe_cli.fitting.coordinates import free_parameters, free_slots, with_changes
from scheffe_cli.fitting.likelihood import FLOOR, Estimate, Likelihood
from scheffe_cli.fitting.outliers import Outliers, Stray, find_outliers
from scheffe_cli.fitting.score import (
    DRAW_PRICE,
    Misfit,
    group_price,
    hard_end_price,
    has_hard_end,
    misfit,
    named_price,
)
from scheffe_cli.fitting.solution import Fit, Solution
from scheffe_cli.fitting.spikes import find_spikes
from scheffe_cli.fitting.starts import starts_for

# A family under which more than this share of the values is impossible is not fitted.
_MOST_IMPOSSIBLE = 0.05
_LARGEST = 1e300
_ITERATIONS, _ITERATIONS_WITH_PARTS = 40, 200


class FitError(Exception):
    """This family cannot be fitted to these data; the message says why."""


def free_template(family: type[Family]) -> Model:
    held = {k: v for k, v in family.defaults.items() if family.parameters[k].motion == "held"}
    free = {key: [nan] if domain.listed else nan for key, domain in family.parameters.items()}
    return Model.single(family, **(free | held))


@dataclass(frozen=True, eq=False)
class Fitter:
    """What all the fits to one sample share."""

    sample: Sample
    bins: Bins
    outliers: Outliers
    extras: bool

    @classmethod
    def of(cls, sample: Sample, *, extras: bool, size: int = 80, heaps: bool = False) -> "Fitter":
        """Heaps on round numbers are a kind of rounding, and are spikes only with `heaps`."""
        if not (largest := max(-sample.values[0], sample.values[-1])) < _LARGEST:
            raise InputError(
                f"a value of size {largest:.3g} is too large for a fit, whose limit is "
                f"{_LARGEST:g}. Rescale the column; if it marks a missing value, empty the cell."
            )
        spikes = find_spikes(sample)
        if not heaps and len(spikes) > 1 and (step := heaping_step(sample)):
            at_end = (spikes == 0) | (spikes == len(sample.values) - 1)
            spikes = spikes[at_end | ~Lattice(step).holds(sample.values[spikes])]
        bins = bin_sample(sample, size, spikes)
        if sample.censoring is not None or sample.labels is not None:
            return cls(sample, bins, Outliers.none(bins.spikes), extras)
        return cls(sample, bins, find_outliers(bins, whole=counted(sample)), extras)

    def without_outliers(self, *, spikes: bool = True) -> "Fitter":
        """For models that must explain the far values, and perhaps the spikes, by themselves."""
        return replace(self, outliers=Outliers.none(self.outliers.spikes & spikes))

    @cached_property
    def bulk(self) -> Sketch:
        return self.bins.sketch(self.bins.counts * self.outliers.ordinary)

    def fit(self, template: Model) -> Fit:
        """Fit the parameters that the template leaves out."""
        price = named_price(template, self.bins.n, self.bulk.median)
        iterations = _ITERATIONS_WITH_PARTS if template.parts else _ITERATIONS
        fit = self.finish(*self.solve(template, iterations=iterations), price)
        if has_hard_end(template):
            fit = fit.charged(hard_end_price(self.bins, self.misfit(fit)))
        fits = [self._answering_for_strays(fit)]
        if template.parts and (self.outliers.models or self.outliers.spikes.any()):
            # Its own parts may be meant for just those values.
            with suppress(FitError):
                fits.append(self.without_outliers(spikes=False).fit(template))
        return max(fits, key=lambda fit: fit.score)

    def judge(self, model: Model) -> Fit:
        """Score a model as it stands. It can have no extras added, but may be let off outliers."""
        fitter = self.without_outliers(spikes=False) if self.extras else self
        likelihood = Likelihood(model, self.bins, fitter.outliers)
        start = Estimate(model, np.ones((1, 1)), fitter.outliers.spikes[None], np.zeros(1))
        try:
            fit = fitter.finish(likelihood, likelihood.solve(start, _ITERATIONS), 0)
        except FitError:
            return Fit(model, -np.inf, 0)
        return replace(self._answering_for_strays(fit), model=model, solution=None)

    def _answering_for_strays(self, fit: Fit) -> Fit:
        """Of two that fit alike, the one that leaves out fewer draws is better."""
        return fit.charged(0 if self.extras else DRAW_PRICE * fit.stray.share * self.bins.n)

    def solve(
        self, template: Model, starts: Model | None = None, iterations: int = _ITERATIONS
    ) -> tuple[Likelihood, Estimate]:
        """The best estimate of one copy, with the spikes or without those that it may not need."""
        bins, likelihood = self.bins, Likelihood(template, self.bins, self.outliers)
        starts = starts or starts_for(template, self.bulk)
        if not template.parts:
            self._require_possible(likelihood, starts)
        options = [self.outliers.spikes]
        # A spike that touches the bulk may be no more than the steep end of a curve.
        if (doubtful := options[0] & likelihood.held).any():
            options.append(options[0] & ~doubtful)
        rows = np.tile(np.arange(len(starts)), len(options))
        shares = np.full((len(rows), 1), likelihood.bulk.sum() / bins.n)
        spikes = np.repeat(options, len(starts), axis=0)
        start = Estimate(starts.take(rows), shares, spikes, np.zeros(len(rows)))
        found = likelihood.solve(start, iterations)
        if len(rows) > 1:
            scores = found.values - self._spike_gains(likelihood, found).clip(
                max=self._spike_price
            ).sum(axis=1)
            found = found.take(scores.argmax(keepdims=True))
        return likelihood, found

    def finish(
        self,
        likelihood: Likelihood,
        estimate: Estimate,
        price: float,
        components: Collection[int] = (),
    ) -> Fit:
        """Drop the spikes that do not repay their price, round any number of trials, and score."""
        bins, template = self.bins, likelihood.template
        repaid = self._spike_gains(likelihood, estimate) > self._spike_price
        if (repaid != estimate.spikes).any():
            estimate = likelihood.solve(replace(estimate, spikes=repaid), _ITERATIONS)
        estimate = _with_whole_trials(likelihood, estimate)
        _require_valid(estimate)
        if components:
            medians = estimate.parts.distribution().ppf(np.full(estimate.k, 0.5))
            components = sorted(components, key=medians.__getitem__)
        solution = Solution(
            likelihood, estimate, tuple(components or [0]), bool(components), self.extras
        )
        groups = len(self.outliers.models)
        price += self._spike_price * repaid.sum() + groups * (group_price(bins.n) + log(bins.n))
        model = solution.fitted
        price -= log(FLOOR) * self._rules_out_a_value(likelihood, estimate)
        parameters = (free_parameters(template) + 1) * max(len(components), 1) - 1
        if self.extras:
            parameters += (free_parameters(template) + 1) * (estimate.k - len(solution.components))
            parameters += 2 * int(repaid.sum())
            parameters += sum(1 + len(group.values) for group in self.outliers.models)
        score = float(estimate.values[0] - likelihood.log_prior(estimate)[0] - price)
        return Fit(model, score, parameters, self._stray(solution), solution)

    def _rules_out_a_value(self, likelihood: Likelihood, estimate: Estimate) -> bool:
        """By an end inside the outermost bin, which the likelihood of bins does not show."""
        bins = self.bins
        owed = (bins.counts > 0) & ~self.outliers.outlying & ~estimate.spikes[0]
        owed &= ~self.outliers.masses.any(axis=0)
        lows, highs = estimate.parts.distribution().ends()
        before = bins.cells.edges(bins.first[owed][:1])[1] < lows.min()
        return bool(np.r_[before, bins.cells.edges(bins.last[owed][-1:])[0] > highs.max()].any())

    def misfit(self, fit: Fit) -> Misfit:
        assert fit.solution is not None
        likelihood, whole = fit.solution.likelihood, replace(fit.solution, extras=True).fitted
        expected = (likelihood.masses(whole)[0] * self.bins.n).clip(FLOOR)
        # How well the outliers are described is the same for every family.
        held = np.flatnonzero(self.bins.counts * ~self.outliers.outlying)
        bulk = slice(held[0], held[-1] + 1) if self.outliers.models else slice(None)
        return misfit(self.bins.counts[bulk], expected[bulk], free_parameters(likelihood.template))

    @cached_property
    def _spike_price(self) -> float:
        """Any of the values might have been the one."""
        return 2 + min(log(len(self.sample.values)), log(self.bins.n) / 2 + 1)

    def _spike_gains(self, likelihood: Likelihood, estimate: Estimate) -> Floats:
        if not estimate.spikes.any():
            return np.zeros(estimate.spikes.shape)
        counts = self.bins.counts
        rest = counts - self.bins.n * likelihood.excess(estimate, counts[None])
        return np.asarray(np.nan_to_num(special.kl_div(counts, rest.clip(FLOOR))) * estimate.spikes)

    def _stray(self, solution: Solution) -> Stray:
        """The outliers, any copies that are not components, and spikes that are far or left out."""
        bins, likelihood, estimate = self.bins, solution.likelihood, solution.estimate
        share, outlying = self.outliers.weights(bins.rows[None]).sum(), self.outliers.outlying
        if dropped := sorted({*range(estimate.k)} - {*solution.components}):
            expected = likelihood.expected(estimate)[0]
            theirs = np.nan_to_num(expected[dropped].sum(axis=0) / expected.sum(axis=0))
            share, outlying = share + theirs @ likelihood.bulk / bins.n, outlying | (theirs > 0.5)
        spikes: Bools = estimate.spikes[0]
        if self.extras:
            low, high = bins.first[likelihood.bulk > 0][0], bins.last[likelihood.bulk > 0][-1]
            spikes = spikes & (np.abs(bins.first - (low / 2 + high / 2)) > high - low)
        if spikes.any():
            share += likelihood.excess(estimate, bins.rows[None])[0, spikes].sum()
        return Stray.of(bins, float(share), outlying | spikes)

    def _require_possible(self, likelihood: Likelihood, start: Model) -> None:
        """A start's support already spans the data, if any member's can."""
        bins = self.bins
        low, high = start.distribution().ends()
        impossible = (bins.edges[1:] <= low) | (bins.edges[:-1] > high)
        if start.family.kind == "whole":
            shift = start.values.get("shift", 0)
            impossible |= np.ceil(bins.edges[:-1] - shift) >= bins.edges[1:] - shift
        if (share := likelihood.bulk[impossible].sum() / bins.n) > _MOST_IMPOSSIBLE:
            raise FitError(f"{share:.0%} of the values are impossible under it")


def counted(sample: Sample) -> bool:
    """Whether the values could be counts."""
    lattice = sample.lattice
    step_suits = lattice is None or lattice.step == 1 or (lattice.stated and lattice.step % 1 == 0)
    return step_suits and sample.is_whole


def _with_whole_trials(likelihood: Likelihood, estimate: Estimate) -> Estimate:
    """A number of trials moves freely at first; then it is rounded, and the rest refitted."""
    slots = [slot for slot in free_slots(likelihood.template) if slot.domain is COUNT]
    if not slots:
        return estimate
    both = estimate.take(np.zeros(2, dtype=np.int64))
    nodes, up = list(both.parts.walk()), np.repeat([0, 1], estimate.k)
    changes: list[dict[str, Floats]] = [{} for _ in nodes]
    for slot in slots:
        changes[slot.node][slot.key] = (np.floor(nodes[slot.node].values[slot.key]) + up).clip(1)
    start = replace(both, parts=with_changes(both.parts, iter(changes)))
    return likelihood.solve(start, _ITERATIONS, hold_counts=True).best()


def _require_valid(estimate: Estimate) -> None:
    valid = all(
        domain.allows(node.values[key]).all()
        for node in estimate.parts.walk()
        for key, domain in node.parameters.items()
    )
    if not (valid and np.isfinite(estimate.values[0])):
        raise FitError("no valid parameters were found")
