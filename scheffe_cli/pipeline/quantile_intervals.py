"""Intervals for the truth's quantiles, shaped (levels, 2). An infinite end is out of reach."""

from dataclasses import replace

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.bounds.quantiles import quantile_intervals
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.model import Model
from scheffe_cli.fitting.bootstrap import corrected, resampled_fits, tamed
from scheffe_cli.fitting.free_quantiles import free_quantiles
from scheffe_cli.fitting.solution import Fit
from scheffe_cli.pipeline.play import Selection
from scheffe_cli.settings import Settings

# The score picks one plain answer, and so is surer of it than the data are. Its odds are flattened.
_TEMPERATURE = 3.0
_MOST_RIVALS, _LEAST_WEIGHT, _LEAST_RESAMPLES = 6, 0.02, 40
# The weight of "none of these families", wherever one was chosen from several.
_FREE_WEIGHT = 0.4
_POINTS = 4000


def by_ranks(selection: Selection, levels: Floats, delta: float) -> Floats:
    """From order statistics. Censored rows count at their lower limits, and then their upper."""
    sample, n = selection.tournament.sample, selection.allowances.n
    if (rows := sample.censoring) is not None:
        exact = rows.exact
        values, counts = (
            (rows.lows[:0], rows.counts[:0]) if exact is None else (exact.values, exact.counts)
        )
        cells, cumulative = (
            sample.cells if exact is None else exact.cells,
            np.r_[0, counts, rows.counts].cumsum(),
        )
        ends = []
        for side, limits in enumerate((rows.lows, rows.highs)):
            placed = np.r_[values if cells.exact else cells.edges(values)[side], limits]
            extreme = replace(sample, cumulative=cumulative).with_values(placed)
            ends.append(quantile_intervals(extreme, levels, delta, n)[side])
        return np.column_stack(ends)
    lows, highs = quantile_intervals(sample, levels, delta, n)
    if not sample.cells.exact and (sample.moved or _is_density(selection)):
        lows, highs = sample.cells.edges(lows)[0], sample.cells.edges(highs)[1]
    return np.column_stack([lows, highs])


def by_resampling(
    selection: Selection,
    models: Model | None,
    levels: Floats,
    values: Floats,
    settings: Settings,
    random: np.random.Generator,
) -> Floats:
    """Pool what each plausible fit says, by its weight. `models` are the winner's resamples."""
    sample, n = selection.tournament.sample, selection.allowances.n
    winner = selection.candidate_set.fits[selection.leader]
    fits, weights = _plausible(winner, selection.fits)
    pools: list[list[Floats]] = [[] for _ in levels]
    for fit, weight in zip(fits, weights, strict=True):
        assert fit.solution is not None
        count = max(round(weight * settings.bootstrap), min(settings.bootstrap, _LEAST_RESAMPLES))
        batch = (
            models if fit is winner and models else resampled_fits(fit.solution, n, count, random)
        )
        drawn, own = (each.distribution().ppf(levels[:, None]) for each in (batch, fit.model))
        size = round(weight * _POINTS)
        for pool, draws, estimate in zip(pools, drawn, own[:, 0], strict=True):
            pool.append(corrected(draws, estimate, n, (np.arange(size) + 0.5) / size))
    chosen = len({fit.model.family for fit in selection.fits}) > 1 or bool(winner.model.parts)
    spans, count = (
        by_ranks(selection, levels, settings.delta),
        round(_POINTS * _FREE_WEIGHT / (1 - _FREE_WEIGHT)),
    )
    for span, pool, level in zip(spans, pools, levels.tolist(), strict=True):
        free = free_quantiles(sample, level, n, count, random) if chosen or not fits else None
        # Within a censored range, only the families have anything to say.
        if free is not None and not (fits and _mostly_censored(sample, free)):
            pool.append(_possible(selection, free))
        if pool:
            ends = floats(settings.delta / 2, 1 - settings.delta / 2)
            span[:] = np.quantile(tamed(np.concatenate(pool)), ends, method="inverted_cdf")
    return np.column_stack([np.fmin(spans[:, 0], values), np.fmax(spans[:, 1], values)])


def _plausible(winner: Fit, table: list[Fit]) -> tuple[list[Fit], Floats]:
    rivals = [fit for fit in table[:_MOST_RIVALS] if fit is not winner]
    fits = [fit for fit in (winner, *rivals) if fit.solution is not None]
    if winner.solution is None:
        return [], floats()
    weights = special.softmax(floats(*(fit.score for fit in fits)) / _TEMPERATURE)
    kept = np.flatnonzero(weights >= min(_LEAST_WEIGHT, weights[0]))
    return [fits[at] for at in kept], weights[kept] / weights[kept].sum()


def _mostly_censored(sample: Sample, draws: Floats) -> bool:
    if (rows := sample.censoring) is None:
        return False
    low, high = sample.observed_range()
    return rows.exact is None or not bool(np.mean((low < draws) & (draws < high)) > 0.99)


def _possible(selection: Selection, draws: Floats) -> Floats:
    """Data that keep to one side of 0, or of 1 as shares do, are taken to have to."""
    sample = selection.tournament.sample
    least, most = sample.values[[0, -1]]
    draws = draws.clip(
        0 if least >= 0 else None, 0 if most <= 0 else 1 if least >= 0 and most <= 1 else np.inf
    )
    return draws if _is_density(selection) else sample.cells.round(draws)


def _is_density(selection: Selection) -> bool:
    return selection.tournament.hypotheses.distribution(selection.leader).has("continuous")
