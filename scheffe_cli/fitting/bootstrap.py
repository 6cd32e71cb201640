"""How much a fit would move on another sample of the same size."""

from dataclasses import replace

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats
from scheffe_cli.distributions.model import Model
from scheffe_cli.fitting.coordinates import free_slots
from scheffe_cli.fitting.likelihood import Estimate
from scheffe_cli.fitting.solution import Solution
from scheffe_cli.progress import advance

_ITERATIONS, _TOLERANCE = 12, 1e-3
_BLOCK = 100
# The share of resamples below the estimate measures its bias only up to this many sds.
_MOST_BIAS = 0.6


def resampled_fits(solution: Solution, n: int, count: int, random: np.random.Generator) -> Model:
    """A batch of models, each fitted to n draws from the likelihood's intervals."""
    likelihood, bins, blocks = solution.likelihood, solution.likelihood.bins, []
    for done in range(0, count, _BLOCK):
        advance("Resampling", done, count)
        size = min(_BLOCK, count - done)
        drawn = random.multinomial(n, bins.rows / bins.rows.sum(), size)
        rows = drawn.astype(np.float64) * (bins.n / n)
        start = solution.estimate.take(np.zeros(size, dtype=np.int64))
        found = likelihood.solve(start, _ITERATIONS, _TOLERANCE, rows)
        blocks.append(solution.model(_with_loose_ends(solution, found, random), rows))
    return Model.joined(blocks)


def corrected(draws: Floats, estimate: float, n: int, levels: Floats) -> Floats:
    """Percentiles of the resampled values, with Efron's correction for bias.

    They reach a little farther, as Student's t does, since a resample varies less than a sample.
    Each lies between resampled values, and so is one that the quantity can take.
    """
    draws = tamed(draws)
    below = (np.mean(draws < estimate) + np.mean(draws <= estimate)) / 2
    bias = np.clip(special.ndtri(below), -_MOST_BIAS, _MOST_BIAS) if 0 < below < 1 else 0.0
    n = max(n, 2)
    shares = special.ndtr(2 * bias + special.stdtrit(n - 1, levels) * np.sqrt(n / (n - 1)))
    return np.asarray(np.quantile(draws, shares, method="inverted_cdf"))


def tamed(draws: Floats) -> Floats:
    """The finite draws in order, with neither outermost one far beyond the next."""
    draws = np.sort(draws[np.isfinite(draws)])
    if len(draws) < 3:
        return draws if len(draws) else np.full(1, np.nan)
    inner = draws[[1, -2]]
    return np.asarray(draws.clip(*(inner + (inner - np.median(draws)) / 2)))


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
