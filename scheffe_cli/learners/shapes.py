"""What `fit` tries when no single family will do: mixtures, a spliced tail, and a table."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from math import inf, log, nan

import numpy as np
from scipy import special

from scheffe_cli.arrays import floats
from scheffe_cli.distributions.half_line import GeneralisedPareto
from scheffe_cli.distributions.model import Mixture, Model
from scheffe_cli.distributions.sketch import Sketch
from scheffe_cli.distributions.tabular import Categorical
from scheffe_cli.fitting.coordinates import free_parameters
from scheffe_cli.fitting.fitter import Fit, FitError, Fitter, free_template
from scheffe_cli.fitting.mixtures import search
from scheffe_cli.fitting.score import SHAPE_PRICE, shape_price
from scheffe_cli.fitting.starts import guessed
from scheffe_cli.fitting.tables import fit_table, judge
from scheffe_cli.learners.names import main_name

_MIXED = ("normal", "lognormal", "poisson", "negative-binomial")
_MOST_COMPONENTS, _PATIENCE = 7, 1
_TAIL_SHARES = (0.4, 0.25, 0.12, 0.05)
_SHORTEST_TAIL = 15
# A table gives no chance to a new value. Good and Turing put that chance at the share of the draws
# whose value occurs once, which must be below this.
_UNSEEN = 0.02
_MOST_LISTED = 100


def other_shapes(fitter: Fitter, singles: Mapping[str, Fit], best: Fit | None) -> dict[str, Fit]:
    """The best of each kind, by name. While the best family stands, only a table is tried: values
    may be few, and yet lie as a smooth curve would have them."""
    shapes = list(_table(fitter))
    if best is None or fitter.is_refuted(best):
        for name in _MIXED:
            with suppress(FitError):
                shapes += _mixture(fitter, singles[name]) if name in singles else ()
        with suppress(FitError):
            shapes += _spliced(fitter, singles)
    else:
        shapes = [table for table in shapes if table.score > best.score + log(fitter.bins.n)]
    return {main_name(fit.model): fit for fit in shapes}


def _mixture(fitter: Fitter, single: Fit) -> Iterator[Fit]:
    assert single.solution is not None
    likelihood, one = single.solution.likelihood, single.solution.estimate
    if np.isnan(likelihood.template.values.get("shift", 0)):
        likelihood, one = fitter.solve(free_template(likelihood.template.family))
    size = free_parameters(likelihood.template) + 1
    most = min(_MOST_COMPONENTS, np.count_nonzero(likelihood.bulk) // size)
    one = replace(one, spikes=fitter.outliers.spikes[None])
    found = search(likelihood, one, size * SHAPE_PRICE, 2, most, _PATIENCE)
    prices = {k: shape_price(size * k - 1, fitter.bins.n) for k in found if k > 1}
    if prices:
        k = max(prices, key=lambda k: found[k].values[0] - prices[k])
        yield fitter.finish(likelihood, found[k], prices[k], range(k))


def _spliced(fitter: Fitter, singles: Mapping[str, Fit]) -> Iterator[Fit]:
    """A body up to the best of a few thresholds, and a generalised Pareto tail beyond."""
    bins, data = fitter.bins, fitter.bulk
    shares = [share for share in _TAIL_SHARES if share * bins.n >= _SHORTEST_TAIL]
    thresholds = bins.edges[bins.edges.searchsorted([data.quantile(1 - s) for s in shares])]
    thresholds = np.unique(thresholds[thresholds < data.quantile(0.98)])
    if not len(thresholds) or data.skew <= 0:
        return
    family = singles["lognormal" if data.quantile(0) > 0 else "normal"].model.family
    starts = []
    for threshold in thresholds:
        body = free_template(family).with_values(truncate=floats(-inf, threshold)[None])
        tail = free_template(GeneralisedPareto).with_values(shift=floats(threshold))
        beyond = data.values[data.values > threshold]
        parts = guessed(body, data), guessed(tail, Sketch(beyond))
        share = len(beyond) / len(data.values)
        starts.append(Model.single(Mixture, *parts, weights=[1 - share, share]))
    template = Model.single(Mixture, body, tail, weights=[nan, nan])
    price = shape_price(free_parameters(template) + 1, bins.n) + SHAPE_PRICE
    fit = fitter.finish(*fitter.solve(template, Model.joined(starts)), price)
    # With a negative shape the tail would have a hard end.
    if fit.model.components[1].values["xi"][0] >= 0:
        yield replace(fit, parameters=fit.parameters + 1)


def _table(fitter: Fitter) -> Iterator[Fit]:
    sample, size = fitter.sample, len(fitter.sample.values)
    if size > _MOST_LISTED or sample.censoring or (sample.counts == 1).sum() > _UNSEEN * sample.n:
        return
    fit = fit_table(free_template(Categorical), fitter)
    # The values must be named too, out of all the cells in their range.
    cells = np.ptp(sample.values) / np.median(sample.cells.width(sample.values)) + 1
    naming = -special.betaln(size + 1, max(cells - size, 0) + 1) - log(cells + 1)
    price = shape_price(size - 1, sample.n) + max(naming, 0)
    yield replace(fit, score=judge(fit.model, fitter).score - price)
