"""What `fit` tries when no single family will do: mixtures, a spliced tail, and a table."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from math import inf, log, nan

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.bounded import Uniform
from scheffe_cli.distributions.counts import DiscreteUniform, NegativeBinomial
from scheffe_cli.distributions.half_line import GeneralisedPareto, Lognormal
from scheffe_cli.distributions.model import Mixture, Model
from scheffe_cli.distributions.real_line import Normal
from scheffe_cli.distributions.sketch import Sketch
from scheffe_cli.distributions.tabular import Categorical
from scheffe_cli.fitting.coordinates import free_parameters
from scheffe_cli.fitting.fitter import FitError, Fitter, counted, free_template
from scheffe_cli.fitting.likelihood import Estimate, Likelihood
from scheffe_cli.fitting.mixtures import Search
from scheffe_cli.fitting.score import measured, shape_parameter_price, shape_price
from scheffe_cli.fitting.solution import Fit
from scheffe_cli.fitting.starts import guessed
from scheffe_cli.fitting.tables import judge
from scheffe_cli.learners.names import main_name

_DENSITIES, _COUNTS = ("normal", "lognormal"), ("poisson", "negative-binomial")
_FEW_COMPONENTS, _MOST_COMPONENTS, _PATIENCE = 3, 12, 2
# The share of the prior that a mixture must repay, which keeps narrow components off chance ties.
_STRICTNESS = 0.25
_LOWEST_THRESHOLD, _SHORTEST_TAIL = 0.55, 15
_THRESHOLDS, _SPLICE_ITERATIONS = 5, 12
# A table is for few values, of which under this share of the draws are new.
_MOST_LISTED, _MOST_UNSEEN = 250, 0.1
# In log-likelihood for each draw.
_CLEAR_LEAD = 0.1


def other_shapes(fitter: Fitter, singles: Mapping[str, Fit], best: Fit | None) -> dict[str, Fit]:
    """The best of each kind, by name, if the best family is refuted.

    Values may be few and yet lie as a smooth curve would have them, so a table can refute it too.
    """
    shapes = list(_table(fitter))
    if best and fitter.misfit(best).refutes:
        shapes += _mixtures(fitter, singles, max((fit.score for fit in shapes), default=-inf))
        with suppress(FitError):
            shapes += _spliced(fitter, max(fit.score for fit in [*shapes, *singles.values()]))
    elif best:
        shapes = [fit for fit in shapes if fit.score > best.score + _CLEAR_LEAD * fitter.bins.n]
    return {main_name(fit.model): fit for fit in shapes}


def _mixtures(fitter: Fitter, singles: Mapping[str, Fit], to_beat: float) -> Iterator[Fit]:
    """Each family gets a few components, and the most promising gets as many as it repays."""
    n, searches = fitter.bins.n, []
    for name in _DENSITIES + _COUNTS * (not measured(fitter.bulk.median)):
        if name not in singles:
            continue
        template = free_template(singles[name].model.family)
        with suppress(FitError):
            likelihood, one = fitter.solve(template)
            one = replace(one, spikes=fitter.outliers.spikes[None])
            price = (free_parameters(template) + 1) * shape_parameter_price(n)
            searches.append(Search(likelihood, {1: one}, price, _STRICTNESS))
    most = int(np.count_nonzero(fitter.bins.counts * fitter.outliers.ordinary)) // 3
    for search in searches:
        search.grow(2, min(most, _FEW_COMPONENTS, _most_components(search)), _PATIENCE)
    # No smooth fit scores much above 0, so a table that does is out of reach.
    if searches and to_beat < 0:
        growing = [search for search in searches if _most_components(search) > 2] or searches
        search = max(growing, key=lambda search: search.score(search.leader))
        search.grow(2, min(most, _most_components(search)), _PATIENCE)
        search.shrink(search.leader)
    for search in searches:
        if k := max(search.best.keys() - {1}, key=search.score, default=0):
            size = free_parameters(search.likelihood.template) + 1
            price = shape_price(size * k - 1, n) + search.cost(k) - search.price * k
            with suppress(FitError):
                yield fitter.finish(search.likelihood, search.best[k], price, range(k))


def _most_components(search: Search) -> int:
    """A negative binomial's CDF is slow, and more Poissons do the same work."""
    return 2 if search.likelihood.template.family is NegativeBinomial else _MOST_COMPONENTS


def _spliced(fitter: Fitter, to_beat: float) -> Iterator[Fit]:
    """A body up to a threshold, and a generalised Pareto tail beyond. The threshold is the best of
    a few quantiles, and then of closer ones around it, while it could still win."""
    data, n = fitter.bulk, fitter.bins.n
    if data.skew <= 0 or n < 4 * _SHORTEST_TAIL:
        return
    levels = np.linspace(_LOWEST_THRESHOLD, min(1 - _SHORTEST_TAIL / n, 0.97), _THRESHOLDS)
    while True:
        thresholds = np.interp(levels, np.linspace(0, 1, len(data.values)), data.values)
        likelihood, estimate = _best_splice(fitter, thresholds)
        price = shape_price(free_parameters(likelihood.template) + 2, n)
        fit, gap = fitter.finish(likelihood, estimate, price), levels[1] - levels[0]
        if gap * n < _SHORTEST_TAIL or fit.score + gap * n / 2 < to_beat:
            break
        best = levels[np.abs(thresholds - fit.model.components[1].values["shift"]).argmin()]
        levels = best + gap * np.linspace(-2, 2, _THRESHOLDS) / 3
    # With a negative shape the tail would have a hard end.
    if fit.model.components[1].values["xi"][0] >= 0:
        yield replace(fit, parameters=fit.parameters + 1)


def _best_splice(fitter: Fitter, thresholds: Floats) -> tuple[Likelihood, Estimate]:
    data, starts = fitter.bulk, []
    family = Lognormal if data.quantile(0) > 0 else Normal
    for threshold in thresholds:
        body = free_template(family).with_values(truncate=floats(-inf, threshold)[None])
        tail = free_template(GeneralisedPareto).with_values(shift=floats(threshold))
        beyond = data.values[min(data.values.searchsorted(threshold), len(data.values) - 2) :]
        parts = guessed(body, data), guessed(tail, Sketch(beyond))
        share = len(beyond) / len(data.values)
        starts.append(Model.single(Mixture, *parts, weights=[1 - share, share]))
    template = Model.single(Mixture, body, tail, weights=[nan, nan])
    return fitter.solve(template, Model.joined(starts), _SPLICE_ITERATIONS)


def _table(fitter: Fitter) -> Iterator[Fit]:
    """The values and their shares. Good and Turing put the chance of a new value at the share of
    the draws whose value occurs once, so that much more is spread out."""
    sample, size = fitter.sample, len(fitter.sample.values)
    unseen = (sample.counts == 1).sum() / sample.n
    if size > _MOST_LISTED or sample.censoring or unseen > _MOST_UNSEEN:
        return
    model = Model.single(Categorical, values=sample.values, probs=sample.counts / sample.n)
    # The values must be named too, out of all the cells in their range.
    cells = np.ptp(sample.values) / np.median(sample.cells.width(sample.values)) + 1
    naming = -special.betaln(size + 1, max(cells - size, 0) + 1) - log(cells + 1)
    score = judge(model, fitter).score - shape_price(size - 1, sample.n) - max(naming, 0)
    if unseen and fitter.extras:
        model = model.with_extra(unseen / (1 + unseen), _spread_over(sample))
    yield Fit(model, float(score), size - 1)


def _spread_over(sample: Sample) -> Model:
    """Flat over the data's range and a little beyond, but not below 0 unless the data are."""
    low, high = sample.values[[0, -1]] + np.ptp(sample.values) * floats(-0.1, 0.1)
    low = low if sample.values[0] < 0 else max(low, 0)
    if counted(sample):
        return Model.single(DiscreteUniform, low=np.floor(low), high=np.ceil(high))
    return Model.single(Uniform, low=low, high=high)
