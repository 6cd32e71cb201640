"""How much a fit would move on another sample of the same size."""

from dataclasses import replace

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.model import Model
from scheffe_cli.fitting.coordinates import free_slots
from scheffe_cli.fitting.fitter import Solution
from scheffe_cli.fitting.likelihood import Estimate
from scheffe_cli.progress import advance

_ITERATIONS, _TOLERANCE = 12, 1e-3
_BLOCK = 100


def resampled_rows(
    solution: Solution, n: int, resamples: int, random: np.random.Generator
) -> Floats:
    """Counts in the likelihood's intervals from n draws, scaled to the data's total."""
    bins = solution.likelihood.bins
    return random.multinomial(n, bins.rows / bins.rows.sum(), resamples) * (bins.n / n)


def refitted(solution: Solution, rows: Floats, *, reflect: bool = False) -> Estimate:
    """The fit made again on each row of counts, all at once."""
    start = solution.estimate.take(np.zeros(len(rows), dtype=np.int64))
    return solution.likelihood.solve(start, _ITERATIONS, _TOLERANCE, rows, reflect=reflect)


def resampled_fits(solution: Solution, rows: Floats, random: np.random.Generator) -> Model:
    """A batch of models, one for each row of counts.

    Each is reflected about the estimate (the basic bootstrap), which undoes the fit's bias where
    percentiles would double it.
    """
    blocks = []
    for done in range(0, len(rows), _BLOCK):
        advance("Resampling", done, len(rows))
        block = rows[done : done + _BLOCK]
        estimate = _with_loose_ends(solution, refitted(solution, block, reflect=True), random)
        blocks.append(solution.model(estimate, block))
    return Model.joined(blocks)


def _with_loose_ends(solution: Solution, found: Estimate, random: np.random.Generator) -> Estimate:
    """No resample reaches past the data. The true end does, by an exponential gap."""
    likelihood, model, models = solution.likelihood, solution.estimate.parts, found.parts
    for slot in free_slots(likelihood.template):
        if not slot.is_end or found.k > 1 or np.ptp(models.values[slot.key]) > 0:
            continue
        outermost = np.full(1, likelihood.outermost(slot)[1])
        density = np.exp(model.distribution().logpdf(outermost + model.values.get("shift", 0)))
        gaps = random.exponential(size=len(found.shares)) / (likelihood.bulk.sum() * density)
        gaps = np.floor(gaps) if slot.domain.whole else gaps
        if slot.domain.open_below:
            gaps = -outermost * np.expm1(-gaps / outermost)
        outward = -1 if slot.domain.motion == "lower" else 1
        models = models.with_values(**{slot.key: outermost + outward * gaps})
    return replace(found, parts=models)


def resampled_quantiles(
    sample: Sample, levels: Floats, resamples: int, random: np.random.Generator, *, spread: bool
) -> Floats:
    """The data's own quantiles in each resample, shaped (levels, resamples).

    With `spread`, the draws that were rounded to one value lie evenly across its cell.
    """
    ranks = np.clip(np.ceil(levels * sample.n), 1, sample.n)[:, None]
    shares = random.beta(ranks, sample.n + 1 - ranks, (len(levels), resamples))
    values = sample.quantile(shares)
    if not spread or sample.lattice is None:
        return values
    across = (shares - sample.below(values)) / sample.mass_at(values)
    return values + (across - 0.5) * sample.lattice.step
