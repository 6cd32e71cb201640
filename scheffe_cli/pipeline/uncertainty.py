"""The quantiles that were asked for, and intervals for them and for the fitted parameters."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from scheffe_cli.arrays import Bools, Floats, floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.model import Mixture, Model
from scheffe_cli.distributions.tabular import Categorical
from scheffe_cli.fitting.bootstrap import corrected, resampled_fits
from scheffe_cli.fitting.coordinates import free_slots
from scheffe_cli.fitting.solution import Fit, Solution
from scheffe_cli.pipeline.play import Selection
from scheffe_cli.pipeline.quantile_intervals import by_ranks, by_resampling
from scheffe_cli.result import Quantile
from scheffe_cli.settings import Settings
from scheffe_cli.winner import Winner


@dataclass(frozen=True)
class Uncertainty:
    quantiles: tuple[Quantile, ...] = ()
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    resamples: int = 0
    notes: tuple[str, ...] = ()


def uncertainty(selection: Selection, winner: Winner | None, settings: Settings) -> Uncertainty:
    if winner is None or not (settings.quantiles or settings.bootstrap):
        return Uncertainty()
    sample, n, levels = (
        selection.tournament.sample,
        selection.allowances.n,
        floats(*settings.quantiles),
    )
    fit = selection.candidate_set.fits.get(selection.leader)
    resamples, random = settings.bootstrap if fit else 0, np.random.default_rng(settings.seed)
    ends = floats(settings.delta / 2, 1 - settings.delta / 2)
    models, intervals, notes = None, {}, []
    if resamples and fit is not None and fit.solution is not None:
        models = resampled_fits(fit.solution, n, resamples, random)
        pairs = zip(_fitted(fit.solution, models), _fitted(fit.solution, fit.model), strict=True)
        for (key, draws, is_end), (_, found, _) in pairs:
            # The draws of an end are where the true one may lie, and so have no bias to correct.
            intervals[key] = _span(draws, found[0], n, ends, biased=not is_end)
    elif resamples and winner.model.family is Categorical:
        for at, share in enumerate(winner.model.values["probs"][0].tolist(), start=1):
            draws = random.binomial(n, min(share, 1), resamples) / n
            intervals[f"probs.{at}"] = _span(draws, share, n, ends)
    elif resamples and not len(levels):
        notes.append("This winner is a table, so --bootstrap gives intervals for --quantiles only.")
    elif settings.bootstrap and not resamples:
        notes.append("The winner's parameters were not fitted, so --bootstrap has nothing to vary.")
    if not len(levels):
        return Uncertainty((), intervals, resamples, tuple(notes))

    values = winner.ppf(levels)
    if resamples:
        spans = by_resampling(selection, models, levels, values, settings, random)
    else:
        spans = by_ranks(selection, levels, settings.delta)
    own = _own_quantiles(sample, selection.leader_fit, levels, values)
    beyond = _extrapolated(sample, levels, values).tolist()
    ranged = np.where(np.isfinite(spans), spans, np.array(None)).tolist()
    rows = zip(levels.tolist(), values.tolist(), ranged, own, beyond, strict=True)
    quantiles = tuple(
        Quantile(p, value, low, high, data, winner.tail_mean(p), far)
        for p, value, (low, high), data, far in rows
    )
    return Uncertainty(quantiles, intervals, resamples, tuple(notes))


def _span(
    draws: Floats, estimate: float, n: int, ends: Floats, *, biased: bool = True
) -> tuple[float, float]:
    low, high = corrected(draws, estimate if biased else float(np.median(draws)), n, ends).tolist()
    return min(low, float(estimate)), max(high, float(estimate))


def _fitted(solution: Solution, models: Model) -> Iterator[tuple[str, Floats, bool]]:
    """Each fitted parameter's name, as in a grid ("sd", "2.mean", "weights.1"), its draws, and
    whether it is an end of the support."""
    template = solution.likelihood.template
    if solution.mixed:
        k = len(solution.components)
        template = Model.single(Mixture, *[template] * k, weights=np.full(k, np.nan))
    added = models.extras[len(template.extras) :]
    for extra in added:
        template = template.with_extra(np.nan, extra)
    paths, nodes = list(_paths(template, "")), list(models.walk())
    for slot in free_slots(template):
        name, draws = paths[slot.node] + slot.key, nodes[slot.node].values[slot.key]
        if slot.domain.listed:
            yield from (
                (f"{name}.{at}", column, False) for at, column in enumerate(draws.T, start=1)
            )
        else:
            yield name, draws, slot.is_end


def _paths(model: Model, path: str) -> Iterator[str]:
    yield path
    for at, component in enumerate(model.components, start=1):
        yield from _paths(component, f"{path}{at}.")
    for at, extra in enumerate(model.extras, start=1):
        yield from _paths(extra, f"{path}extras.{at}.")


def _extrapolated(sample: Sample, levels: Floats, values: Floats) -> Bools:
    """Whether each quantile lies past the last rank, or past all that the data place."""
    low, high = sample.observed_range()
    few = np.minimum(levels, 1 - levels) * sample.n < 1 - 1e-9
    lower, upper = sample.cells.edges(values)
    outside = (
        (values < low) | (values > high) if sample.censoring else (upper <= low) | (lower > high)
    )
    return np.asarray(few | outside)


def _own_quantiles(
    sample: Sample, fit: Fit | None, levels: Floats, values: Floats
) -> list[float | None]:
    """The data's own quantile wherever the winner's would mislead: among outliers that it leaves
    out, or where the share of the data beyond it is clearly not the share asked for."""
    own, (lower, upper) = sample.quantile(levels), sample.cells.edges(values)
    off = np.maximum(sample.before(lower) - levels, levels - sample.before(upper))
    tail = np.minimum(levels, 1 - levels)
    misleads = off > np.maximum(tail / 5, 3 * np.sqrt(tail / sample.n) + 1 / sample.n)
    for low, high in () if fit is None or fit.model.extras else fit.stray.ranges:
        misleads |= ((low <= own) & (own <= high)) | ((low <= values) & (values <= high))
    if sample.censoring is not None:
        low, high = sample.observed_range()
        misleads &= (low < own) & (own < high)
    return [value if shown else None for value, shown in zip(own.tolist(), misleads, strict=True)]
