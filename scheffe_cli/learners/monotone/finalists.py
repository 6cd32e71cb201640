"""The monotone learner's finalists, all judged on the same bins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import log, sqrt

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.errors import InputError
from scheffe_cli.fitting.solution import Fit
from scheffe_cli.learners.candidate_set import CandidateSet
from scheffe_cli.learners.monotone.curves import search_curves
from scheffe_cli.learners.monotone.slopes import slopes_for
from scheffe_cli.learners.monotone.splines import fit_spline
from scheffe_cli.learners.monotone.staircase import Staircase
from scheffe_cli.learners.monotone.steps import birge_histogram, merged_steps, steps_price
from scheffe_cli.learners.monotone.support import Support, find_support
from scheffe_cli.learners.monotone.witness import witness_for

_BINS = 700
_MOST_PIECES = 500
# Drawing a curve as a histogram may cost this many times 1/sqrt(n), far less than sampling does.
_DRAWING_ERROR = 0.12
# Averaging pays even when one fit is clearly likelier, so the odds are flattened by this power.
_TEMPERATURE = 4.0
# In log-likelihood. A dead heat goes to the steps, which are plainest, and then to the average.
_DEAD_HEAT = 0.01


@dataclass(frozen=True, eq=False)
class _Finalist:
    shape: Staircase
    price: float
    parameters: float

    def merit(self, bins: Staircase) -> float:
        expected = np.maximum(self.shape.on(bins.edges), 1e-300)
        return float(special.xlogy(bins.masses, expected).sum() - self.price)


def learn_monotone(
    sample: Sample,
    *,
    increasing: bool = False,
    low: float | None = None,
    high: float | None = None,
    extras: bool = False,
) -> CandidateSet:
    """Fits from a staircase to a smooth curve, since nobody knows which the truth is."""
    if extras:
        raise InputError("learn-monotone cannot add extras. Drop --extras.")
    support = find_support(sample, increasing=increasing, low=low, high=high)
    draws, steps, birge = support.draws, merged_steps(support), birge_histogram(support)
    bins = _fine_bins(support, np.r_[steps.edges, birge.edges])
    jumps, heights = len(steps.masses) - 1, len(birge.masses)
    finalists = {
        "merged steps": _Finalist(steps, steps_price(draws.n, jumps) - 2 * _DEAD_HEAT, jumps),
        **_smooth_finalists(bins, steps.edges[1:-1]),
        "Birgé histogram": _Finalist(birge, heights * (1 + log(draws.n) / 2), heights - 1),
    }
    shapes = [_drawn(finalist.shape) for finalist in finalists.values()]
    fits = {
        name: Fit(draws.model(shape), made.merit(bins), round(made.parameters), support.stray)
        for (name, made), shape in zip(finalists.items(), shapes, strict=True)
    }
    notes = list(_doubts(support))
    return CandidateSet.of_fits(fits, lambda index: witness_for(shapes[index], draws), notes)


def _doubts(support: Support) -> Iterator[str]:
    draws = support.draws
    near_half = support.binned(floats(support.start / 2 + support.end / 2)).masses[0]
    if near_half < 0.3 * draws.n - sqrt(draws.n):
        remedy = "Leave out" if draws.mirrored else "Try"
        yield f"The data mostly {'fall' if draws.mirrored else 'rise'}. {remedy} --increasing."
    elif support.gradual:
        yield (
            "The data have a peak inside their range, and a monotone distribution has it at one "
            "end. `scheffe fit` and `scheffe learn-mixture` try other shapes."
        )


def _fine_bins(support: Support, required: Floats) -> Staircase:
    """Bins by count, split where they are wide, so that a curve is nearly flat on each."""
    by_count = support.draws.quantile_edges(_BINS)
    even = support.draws.cell_start(np.linspace(support.start, support.end, 64)[1:-1])
    geometric = support.geometric_edges(by_count.min(initial=even[0]), 64)[1:]
    return support.binned(np.r_[by_count, required, even, geometric])


def _smooth_finalists(bins: Staircase, jumps: Floats) -> dict[str, _Finalist]:
    found = search_curves(bins, slopes_for(bins, jumps))
    curves = [_Finalist(Staircase(bins.edges, c.expected), c.price, len(c.chosen)) for c in found]
    splines = []
    for simple in dict.fromkeys(next(c for c in found if len(c.chosen) <= most) for most in (1, 2)):
        fitted = fit_spline(bins, simple.expected, found[0].expected)
        shape = Staircase(bins.edges, fitted.expected)
        splines.append(_Finalist(shape, simple.price + fitted.price, fitted.parameters))
    spline = max(splines, key=lambda spline: spline.merit(bins))
    average = _average([_average(curves, bins), _average(splines, bins)], bins)
    # The average is safer than its best member, so it stands on that member's evidence.
    behind = max(curves[0].merit(bins), spline.merit(bins)) - average.merit(bins)
    return {
        "log-density curve": curves[0],
        "log-density spline": spline,
        "averaged curves": replace(average, price=average.price - max(behind + _DEAD_HEAT, 0)),
    }


def _average(members: Sequence[_Finalist], bins: Staircase) -> _Finalist:
    weights = special.softmax(np.array([member.merit(bins) for member in members]) / _TEMPERATURE)
    return _Finalist(
        Staircase(bins.edges, weights @ [member.shape.masses for member in members]),
        float(weights @ [member.price for member in members]),
        float(weights @ [member.parameters for member in members]),
    )


def _drawn(shape: Staircase) -> Staircase:
    """With no more pieces than accuracy needs."""
    shape = shape.falling()
    allowed = _DRAWING_ERROR / sqrt(shape.cumulative[-1])
    sizes = np.unique(np.geomspace(1, _MOST_PIECES, 40).round().astype(np.int64)).tolist()
    for coarse in map(shape.coarsened, sizes):
        if shape.distance(coarse) <= allowed:
            break
    return coarse
