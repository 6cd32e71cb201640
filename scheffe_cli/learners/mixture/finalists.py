"""The mixtures that reach the final, polished and named."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from scheffe_cli import limits
from scheffe_cli.data.sample import Sample
from scheffe_cli.fitting.fitter import Fit, judge
from scheffe_cli.fitting.likelihood import Estimate
from scheffe_cli.fitting.stray import worth_setting_aside
from scheffe_cli.learners.candidate_set import CandidateSet, Witness
from scheffe_cli.learners.gaussian import require_distinct
from scheffe_cli.learners.mixture.frame import Frame
from scheffe_cli.learners.mixture.likelihood import MixtureLikelihood
from scheffe_cli.learners.mixture.search import SAME_MERIT, Found, search

_SIZES_SHOWN, _RIVALS_SHOWN = 5, 3
_ITERATIONS = 60


def learn_mixture(sample: Sample, k: int | None = None) -> CandidateSet:
    """The best fits with k components; without k, the best fit of each likely number."""
    require_distinct(sample, 2 * (k or 1), f"a mixture of {_plural(k or 1, 'normal')}")
    frame = Frame.of(sample)
    ranked = search(frame, k)
    finalists = _distinct(ranked) if k else _best_of_each_size(ranked, len(sample.values) // 2)
    fits = {name: _finish(frame, found) for name, found in finalists.items()}
    witnesses = [_witness(fit) for fit in fits.values()]
    return CandidateSet.of_fits(fits, witnesses.__getitem__, list(_notes(frame, ranked[0])))


def _best_of_each_size(ranked: list[Found], most: int) -> dict[str, Found]:
    best: dict[int, Found] = {}
    for found in ranked:
        if found.k <= min(most, limits.LEARNED_COMPONENTS):
            best.setdefault(found.k, found)
    return {_plural(k, "component"): best[k] for k in sorted(list(best)[:_SIZES_SHOWN])}


def _distinct(ranked: list[Found]) -> dict[str, Found]:
    chosen: dict[str, Found] = {}
    for found in ranked:
        name = _plural(found.k, "component")
        if found.dropped:
            how = "reduced" if found.dropped > 0 else "split"
            name += f", {how} from {found.k + found.dropped}"
        elif name in chosen:
            name += ", another optimum"
        if all(found.merit < other.merit - SAME_MERIT for other in chosen.values()):
            chosen.setdefault(name, found)
    return dict(list(chosen.items())[:_RIVALS_SHOWN])


def _finish(frame: Frame, found: Found) -> Fit:
    """Polish the real components, without far strays and over what the other components explain."""
    background = frame.objective().masses(found.mixture[None])[0, found.stray].sum(axis=0)
    likelihood = MixtureLikelihood(frame, found.k, background)
    level = float(background.sum() / np.exp(found.mixture[0]).sum())
    suspect = frame.ties.spikes | ~frame.near
    start = Estimate(frame.model(found.mixture[None, :, ~found.stray]), suspect, level)
    aside = suspect & worth_setting_aside(frame.bins, likelihood.explained(start), suspect)
    estimate = likelihood.improve(replace(start, aside=aside | frame.ties.spikes), _ITERATIONS)
    mixtures = frame.mixtures(estimate.model)
    model = frame.model(mixtures[..., np.argsort(mixtures[0, 1], kind="stable")])
    # The fitter's merit charges for each stray draw, which would buy far outliers a component.
    return replace(judge(likelihood, replace(estimate, model=model)), merit=found.merit)


def _witness(fit: Fit) -> Witness:
    k = len(fit.model.components)
    family = f"a mixture of at most {k} normals" if k > 1 else "a normal distribution"
    return Witness(fit.model, 2 * k - 1, family)


def _notes(frame: Frame, best: Found) -> Iterator[str]:
    if (spikes := frame.ties.spikes).any():
        commonest = int((frame.bins.counts * spikes).argmax())
        if (share := frame.bins.counts[commonest] / frame.bins.n) >= frame.few:
            yield (
                f"{share:.0%} of the values are exactly {frame.bins.first[commonest]:g}. "
                "No normal describes a single value, so they count as stray."
            )
    if frame.ties.copies >= 2:
        yield (
            "Values repeat more than rounding explains, so about "
            f"{frame.ties.copies:.0f} of them were given the weight of one."
        )
    if best.dropped < 0:
        yield f"Fewer than {best.k} components describe these data as well. Drop -k to see them."


def _plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
