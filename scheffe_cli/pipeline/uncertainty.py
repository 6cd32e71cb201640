"""Quantiles of the winner, and bootstrap intervals for them and for its fitted parameters."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.model import Mixture, Model
from scheffe_cli.fitting.bootstrap import resampled_fits, resampled_quantiles, resampled_rows
from scheffe_cli.fitting.coordinates import free_slots
from scheffe_cli.fitting.fitter import Fit, Solution
from scheffe_cli.pipeline.play import Selection
from scheffe_cli.result import Quantile
from scheffe_cli.settings import Settings
from scheffe_cli.winner import Winner


@dataclass(frozen=True)
class Uncertainty:
    quantiles: tuple[Quantile, ...] = ()
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def uncertainty(selection: Selection, winner: Winner | None, settings: Settings) -> Uncertainty:
    if winner is None or not (len(settings.quantiles) or settings.bootstrap):
        return Uncertainty()
    sample, levels = selection.tournament.sample, floats(*settings.quantiles)
    values = winner.ppf(levels) if len(levels) else levels
    fit = selection.candidate_set.fits.get(selection.leader)
    random, resamples = np.random.default_rng(settings.seed), settings.bootstrap
    ends = _percentiles(sample.n, settings.delta)
    spans: list[tuple[float, float] | tuple[None, None]] = [(None, None)] * len(levels)
    intervals, notes = {}, []
    if resamples and fit is not None and fit.solution is not None:
        rows = resampled_rows(fit.solution, selection.allowances.n, resamples, random)
        models = resampled_fits(fit.solution, rows, random)
        intervals = {key: _span(draws, ends) for key, draws in _fitted(fit.solution, models)}
        if len(levels):
            spans = [_span(draws, ends) for draws in models.distribution().ppf(levels[:, None])]
    elif resamples and fit is not None:
        spread = winner.model.family.kind == "continuous"
        draws = resampled_quantiles(sample, levels, resamples, random, spread=spread)
        spans = [_span(row, ends, value) for row, value in zip(draws, values, strict=True)]
        if winner.model.family.name == "categorical":
            shares = winner.model.values["probs"][0]
            drawn = (random.binomial(sample.n, share, resamples) / sample.n for share in shares)
            intervals = {f"probs.{at}": _span(row, ends) for at, row in enumerate(drawn, start=1)}
        elif not len(levels):
            notes.append(
                "This winner is a table, so --bootstrap gives intervals for --quantiles only."
            )
    elif resamples:
        notes.append("The winner's parameters were not fitted, so --bootstrap has nothing to vary.")
    own = _own_quantiles(sample, selection.fits[0] if selection.fits else fit, levels, values)
    found = zip(levels.tolist(), values.tolist(), spans, own, strict=True)
    quantiles = tuple(Quantile(p, value, low, high, data) for p, value, (low, high), data in found)
    return Uncertainty(quantiles, intervals, tuple(notes))


def _percentiles(n: int, delta: float) -> Floats:
    """A little wider than δ/2, as Student's t is, since a resample varies less than a sample."""
    n = max(n, 2)
    tail = float(special.ndtr(special.stdtrit(n - 1, delta / 2) * np.sqrt(n / (n - 1))))
    return floats(tail, 1 - tail)


def _span(draws: Floats, ends: Floats, *also: float) -> tuple[float, float]:
    low, high = np.nanquantile(draws, ends, method="inverted_cdf")
    return float(min([low, *also])), float(max([high, *also]))


def _fitted(solution: Solution, models: Model) -> Iterator[tuple[str, Floats]]:
    """Each fitted parameter's draws, named as in a grid: "sd", "2.mean", "weights.1"."""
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
            yield from ((f"{name}.{at}", column) for at, column in enumerate(draws.T, start=1))
        else:
            yield name, draws


def _paths(model: Model, path: str) -> Iterator[str]:
    yield path
    for at, component in enumerate(model.components, start=1):
        yield from _paths(component, f"{path}{at}.")
    for at, extra in enumerate(model.extras, start=1):
        yield from _paths(extra, f"{path}extras.{at}.")


def _own_quantiles(
    sample: Sample, fit: Fit | None, levels: Floats, values: Floats
) -> list[float | None]:
    """The data's own quantile wherever the winner's would mislead: among the strays, or where the
    share of the data beyond it is clearly not the share asked for."""
    own, half = sample.quantile(levels), 0.0 if sample.lattice is None else sample.lattice.step / 2
    off = np.maximum(sample.below(values - half) - levels, levels - sample.cdf(values + half))
    tail = np.minimum(levels, 1 - levels)
    misleads = off > np.maximum(tail / 5, 3 * np.sqrt(tail / sample.n) + 1 / sample.n)
    for low, high in () if fit is None or fit.model.extras else fit.stray.ranges:
        misleads |= ((low <= own) & (own <= high)) | ((low <= values) & (values <= high))
    return [value if shown else None for value, shown in zip(own.tolist(), misleads, strict=True)]
