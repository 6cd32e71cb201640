"""A plain mixture of one family, which outliers do not disturb."""

from collections.abc import Iterator
from dataclasses import replace
from math import sqrt

import numpy as np

from scheffe_cli import limits
from scheffe_cli.arrays import floats
from scheffe_cli.data.heaping import heaping_step
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.prepare import on_cells
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.family import Family
from scheffe_cli.distributions.model import Mixture
from scheffe_cli.distributions.real_line import Normal
from scheffe_cli.distributions.tabular import Categorical, Histogram
from scheffe_cli.errors import InputError
from scheffe_cli.fitting.coordinates import free_parameters
from scheffe_cli.fitting.fitter import FitError, Fitter, free_template
from scheffe_cli.fitting.mixtures import Search
from scheffe_cli.fitting.score import DRAW_PRICE, parameter_price
from scheffe_cli.fitting.solution import Fit
from scheffe_cli.learners.candidate_set import CandidateSet, Witness
from scheffe_cli.words import percent

_FEWEST_BINS, _MOST_BINS = 120, 300
_PATIENCE = 2
# Given k, up to this many more components, with up to this share of the draws, may be outliers.
_SPARE, _MOST_DROPPED = 3, 0.25
# Each must gain this, and as they overlap the bulk, half of the usual price for each draw.
_SPARE_PRICE = 7.0
# The usual prior would swell such a component with draws from the bulk.
_SPARE_PRIOR, _ITERATIONS = 0.3, 30
# Given k, an outlier pays this share of the usual price, lest a true component go free as one.
_LEFT_OUT_PRICE = 0.15
_SIZES_SHOWN = 5
# In choosing k. BIC already overcharges a light component, so only half of the prior counts on top.
_STRICTNESS = 0.5
# A far group is this many of its own interquartile ranges from the bulk; less is mere scatter.
_APART = 3.0


def learn_mixture(
    sample: Sample, k: int | None = None, family: type[Family] = Normal, *, extras: bool = False
) -> CandidateSet:
    """The best fit with k components; without k, the best fit of each likely number."""
    if issubclass(family, Mixture | Categorical | Histogram):
        raise InputError(f"--family cannot take {family.name}. Name one such as gamma or poisson.")
    size = free_parameters(free_template(family))
    require_distinct(
        sample, max(size, 2) * (k or 1), f"a mixture of {_plural(k or 1, family.name)}"
    )
    ranked = robust_mixtures(learner_fitter(sample, extras=extras), family, k)
    best: dict[int, Fit] = {}
    for fit in ranked:
        best.setdefault(len(fit.model.components), fit)
    sizes = sorted(list(best)[:_SIZES_SHOWN])

    def witness(index: int) -> Witness:
        count = sizes[index]
        words = f"a mixture of at most {count} normals" if count > 1 else "a normal distribution"
        return normal_witness(best[count], 2 * count - 1, words)

    fits = {_plural(count, "component"): best[count] for count in sizes}
    notes = list(_notes(ranked[0]))
    return CandidateSet.of_fits(fits, witness if family is Normal else None, notes)


def normal_witness(fit: Fit, pieces: int, family: str) -> Witness:
    extra = sum(float(extra.values["weight"][0]) for extra in fit.model.extras)
    return Witness(fit.model.main, pieces, family, extra)


def require_distinct(sample: Sample, least: int, what: str) -> None:
    if (distinct := len(sample.values)) < least:
        found = (
            f"every value is {sample.values[0]:g}" if distinct == 1 else f"the data have {distinct}"
        )
        raise InputError(
            f"{what} needs at least {least} distinct values, but {found}. "
            "Use `scheffe fit`, which also tries discrete families."
        )


def learner_fitter(sample: Sample, *, extras: bool) -> Fitter:
    """Heaped values are rounded to their heaps, so that no component describes a single heap."""
    size = int(np.clip(2 * sqrt(sample.n), _FEWEST_BINS, _MOST_BINS))
    if sample.censoring is not None or not (step := heaping_step(sample)):
        return Fitter.of(sample, extras=extras, size=size)
    fitter = Fitter.of(on_cells(sample, Lattice(step, stated=True)), extras=extras, size=size)
    return replace(fitter, outliers=replace(fitter.outliers, spikes=fitter.outliers.spikes & False))


def robust_mixtures(fitter: Fitter, family: type[Family], k: int | None) -> list[Fit]:
    """Best first: with the outliers left out, and with components free to take them."""
    fitters = [fitter, fitter.without_outliers()][: 1 + bool(fitter.outliers.models)]
    fits: list[Fit] = []
    reason = "no valid parameters were found"
    for own in fitters:
        try:
            fits += _mixtures(own, family, k)
        except FitError as error:
            reason = str(error)
    if not fits:
        raise InputError(f"{family.name} cannot be fitted to these data: {reason}.")
    return sorted(fits, key=lambda fit: -fit.score)


def _mixtures(fitter: Fitter, family: type[Family], k: int | None) -> Iterator[Fit]:
    likelihood, one = fitter.solve(free_template(family))
    size, n = free_parameters(likelihood.template) + 1, fitter.bins.n
    copies = _copies(fitter)
    price = size * parameter_price(n) * copies
    most = min(limits.LEARNED_COMPONENTS, int(np.count_nonzero(likelihood.bulk)) // (size - 1))
    least, most, patience = (1, most, _PATIENCE) if k is None else (k, k + _SPARE, 1)
    left_out = float(fitter.outliers.weights(fitter.bins.rows[None]).sum())
    slighted = _LEFT_OUT_PRICE * left_out if k else _in_far_groups(fitter)
    search = Search(likelihood, {1: one}, price, 0 if k else _STRICTNESS)
    search.grow(least, most, patience)
    search.shrink(k or search.leader)
    for count, found in search.best.items():
        own, spare = likelihood, count - (k or count)
        if spare > 0:
            own = replace(likelihood, prior_draws=_SPARE_PRIOR)
            found = own.solve(found, _ITERATIONS, 0.01)
        heaviest = np.argsort(-found.shares[0], kind="stable")
        dropped = float(found.shares[0, heaviest[count - spare :]].sum())
        if spare >= 0 and dropped <= _MOST_DROPPED:
            cost = search.cost(count) - spare * price + DRAW_PRICE * slighted * n
            cost += max(spare * _SPARE_PRICE * copies, DRAW_PRICE * dropped * n / 2)
            yield fitter.finish(own, found, cost, heaviest[: count - spare].tolist())


def _copies(fitter: Fitter) -> float:
    """How many draws carry the information of one, where values repeat more than their cells
    explain, as in resampled data. It comes from the number of pairs that tie."""
    sample, bins = fitter.sample, fitter.bins
    if len(sample.values) == sample.n or sample.censoring is not None:
        return 1.0
    used, counts = np.flatnonzero(bins.counts), sample.counts.astype(np.float64)
    pairs = np.add.reduceat(counts * (counts - 1), sample.values.searchsorted(bins.first[used]))
    cells = np.diff(bins.edges)[used] / sample.cells.width(bins.first[used])
    excess = (pairs - bins.counts[used] * (bins.counts[used] - 1) / cells) / bins.counts[used]
    return max(1.0, 1 + float(np.median(excess)))


def _in_far_groups(fitter: Fitter) -> float:
    """The share of the draws in outliers that hold together, and so deserve a component."""
    weights, share = fitter.outliers.weights(fitter.bins.rows[None])[0], 0.0
    for weight, group in zip(weights.tolist(), fitter.outliers.models, strict=True):
        low, median, high = group.distribution().ppf(floats(0.25, 0.5, 0.75))
        share += weight * bool(0 < _APART * (high - low) < abs(median - fitter.bulk.median))
    return share


def _notes(best: Fit) -> Iterator[str]:
    assert best.solution is not None
    bins, spikes = best.solution.likelihood.bins, best.solution.estimate.spikes[0]
    if spikes.any() and not best.model.extras:
        tallest = int((bins.counts * spikes).argmax())
        yield (
            f"{percent(bins.counts[tallest] / bins.n)} of the values are exactly "
            f"{bins.first[tallest]:g}, and the winner leaves them out. --extras puts them in."
        )


def _plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
