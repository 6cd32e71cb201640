"""How much a fit would move on another sample of the same size."""

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.model import Model
from scheffe_cli.fitting.likelihood import Estimate, Likelihood
from scheffe_cli.progress import advance

_ITERATIONS = 12
_BLOCK = 100


def resampled_fits(
    likelihood: Likelihood, estimate: Estimate, resamples: int, random: np.random.Generator
) -> Model:
    """A batch of fits, one for each resample of the bins.

    Each is reflected about the estimate (the basic bootstrap), which undoes the fit's bias where
    percentiles would double it.
    """
    bins = likelihood.bins
    blocks = []
    for done in range(0, resamples, _BLOCK):
        advance("Resampling", done, resamples)
        size = min(_BLOCK, resamples - done)
        counts = random.multinomial(int(bins.n), bins.counts / bins.n, size).T.astype(np.float64)
        models, _, _ = likelihood.solve(estimate, counts, _ITERATIONS, reflect=True)
        blocks.append(_with_loose_ends(likelihood, estimate, models, size, random))
    return Model.joined(blocks)


def _with_loose_ends(
    likelihood: Likelihood,
    estimate: Estimate,
    models: Model,
    size: int,
    random: np.random.Generator,
) -> Model:
    """No resample reaches past the data. The true end does, by an exponential gap."""
    bins = likelihood.bins
    used = np.flatnonzero((bins.counts > 0) & ~estimate.aside)
    shift = estimate.model.values.get("shift", np.zeros(1))
    for slot in likelihood.end_slots():
        lower = slot.domain.motion == "lower"
        if np.ptp(models.values[slot.key]) > 0:
            continue
        outermost = (bins.first[used[:1]] if lower else bins.last[used[-1:]]) - shift
        density = np.exp(estimate.model.distribution().logpdf(outermost + shift))
        gaps = random.exponential(size=size) / (bins.n * density)
        gaps = np.floor(gaps) if slot.domain.whole else gaps
        if slot.domain.open_below:
            gaps = -outermost * np.expm1(-gaps / outermost)
        models = models.with_values(**{slot.key: outermost + (-gaps if lower else gaps)})
    return models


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
