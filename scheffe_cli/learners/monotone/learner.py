"""The monotone learner's two candidates, steps and a smooth curve, judged on the same bins."""

from collections.abc import Iterator
from math import log, sqrt

import numpy as np
from scipy import special

from scheffe_cli.data.sample import Sample
from scheffe_cli.fitting.likelihood import FLOOR
from scheffe_cli.fitting.outliers import Stray
from scheffe_cli.fitting.solution import Fit
from scheffe_cli.learners.candidate_set import CandidateSet
from scheffe_cli.learners.monotone.basis import basis_for
from scheffe_cli.learners.monotone.curves import search_curves
from scheffe_cli.learners.monotone.extras import extras_for
from scheffe_cli.learners.monotone.staircase import NARROWEST, Staircase
from scheffe_cli.learners.monotone.steps import LEAST_FIRST_DRAWS, fit_steps
from scheffe_cli.learners.monotone.support import Support, find_support
from scheffe_cli.learners.monotone.witness import witness_for

_BINS_BY_COUNT, _BINS_BY_WIDTH = 700, 64
_MOST_PIECES = 500
# Drawing a curve as a histogram may cost this many times 1/sqrt(n), far less than sampling does.
_DRAWING_ERROR = 0.12
# Averaging pays even when one curve is clearly likelier, so the odds are flattened by this power.
_TEMPERATURE = 4.0
# Ties at the start get this share of the gap after them, so as not to pass for a density over it.
_TIED_WIDTH = 2.0**-10


def learn_monotone(
    sample: Sample,
    *,
    increasing: bool = False,
    low: float | None = None,
    high: float | None = None,
    extras: bool = False,
) -> CandidateSet:
    support = find_support(sample, increasing=increasing, low=low, high=high, extras=extras)
    kept, bins = support.sample, _bins(support)
    steps = fit_steps(kept, bins)
    bins = Staircase.of(kept, bins.edges[0], np.r_[bins.edges, steps.edges], bins.edges[-1])
    # Where the cells are few, as in a histogram, the curve goes on falling inside each.
    wide = not (support.whole or kept.cells.exact)
    grid = bins.divided(max(_BINS_BY_COUNT // 2 // len(bins.masses), 1) if wide else 1)
    curves = search_curves(bins.masses, grid, basis_for(grid, steps.edges[1:-1]))
    scores = np.array([curve.score for curve in curves])
    average = special.softmax(scores / _TEMPERATURE) @ [curve.expected for curve in curves]

    jumps = len(steps.masses) - 1
    # A little below what a curve pays for the same jumps. A flat line goes to the steps.
    price = jumps * (1.7 + 0.4 * log(kept.n)) + (0.8 if jumps else -0.01)
    made = {
        "steps": (steps, steps.on(bins.edges), price, jumps),
        # The average is safer than its best member, so it stands on that member's evidence.
        "smooth curve": (
            Staircase(grid.edges, average),
            curves[0].expected,
            curves[0].price,
            len(curves[0].chosen),
        ),
    }
    share = sum(group.n for group in support.outliers) / sample.n
    stray = Stray(share, tuple((float(g.values[0]), float(g.values[-1])) for g in support.outliers))
    added = [e for g in support.outliers if extras for e in extras_for(g, whole=support.whole)]
    shapes, fits = [], {}
    for name, (shape, expected, price, parameters) in made.items():
        shapes.append(_coarsened(_with_open_ends(shape.falling(), support)))
        model = shapes[-1].model(whole=support.whole, mirrored=increasing)
        for count, extra in added:
            model = model.with_extra(count / sample.n, extra)
        expected = expected.reshape(len(bins.masses), -1).sum(axis=1)
        score = float(bins.masses @ np.log(np.maximum(expected, FLOOR))) - price
        fits[name] = Fit(model, score, parameters, stray)
    return CandidateSet.of_fits(
        fits, lambda at: witness_for(shapes[at], support, share * extras), [*_doubts(support, bins)]
    )


def _bins(support: Support) -> Staircase:
    """Bins by count, split where they are wide, so that a curve is nearly flat on each."""
    sample, start, end = support.sample, support.start, support.end
    # Chebyshev's spacing is the one on which a histogram follows a power law best.
    half = np.sin(np.linspace(0, np.pi / 4, _BINS_BY_COUNT // 2)) ** 2
    half = np.r_[half, np.geomspace(1 / sample.n, half[8], 32)]
    levels = np.maximum(np.r_[half, 1 - half], LEAST_FIRST_DRAWS / sample.n)
    places = sample.position(levels)
    lower, upper = sample.cells.edges(sample.values[places])
    tied = sample.cumulative[places + 1] - sample.cumulative[places] > 1
    nearest = max(_TIED_WIDTH * np.ptp(sample.values[:2]), 2 * NARROWEST)
    first = max(upper.min(), start + nearest)
    # At least one edge for each doubling of the distance from the start.
    count = int(np.clip(np.log2(end - start) - np.log2(first - start), _BINS_BY_WIDTH, 1000))
    geometric = start + np.geomspace(first - start, end - start, count)[1:-1]
    spread = sample.cells.edges(np.r_[geometric, np.linspace(start, end, _BINS_BY_WIDTH)[1:-1]])[0]
    edges = np.r_[upper, lower[tied], spread]
    return Staircase.of(sample, start, np.r_[first, edges[edges > first]], end)


def _with_open_ends(shape: Staircase, support: Support) -> Staircase:
    """Nothing shows how the draws in an open range lie, so the density goes on level through it.

    It stops short at a given end, or rather than cross zero.
    """
    (before, after), edges, masses = support.open_draws, shape.edges, shape.masses
    if before:
        least = max(support.limits[0], 0 if edges[0] > 0 else -np.inf)
        edges = np.r_[max(edges[0] - before / shape.heights[0], least), edges]
        masses = np.r_[before, masses]
    if after:
        edges = np.r_[edges, min(edges[-1] + after / shape.heights[-1], support.limits[1])]
        masses = np.r_[masses, after]
    return Staircase(edges, masses).falling()


def _coarsened(shape: Staircase) -> Staircase:
    """With no more pieces than accuracy needs."""
    allowed = _DRAWING_ERROR / sqrt(shape.cumulative[-1])
    for kept, distance in shape.refinements():
        if distance <= allowed or len(kept) > _MOST_PIECES:
            break
    return shape.keeping(np.array(kept))


def _doubts(support: Support, bins: Staircase) -> Iterator[str]:
    n, mirrored = bins.cumulative[-1], support.mirrored
    near_half = np.interp(bins.edges[0] / 2 + bins.edges[-1] / 2, bins.edges, bins.cumulative)
    if near_half < 0.3 * n - sqrt(n):
        remedy = "Leave out" if mirrored else "Try"
        yield f"The data mostly {'fall' if mirrored else 'rise'}. {remedy} --increasing."
    elif support.climbs:
        yield (
            "The data have a peak inside their range, and a monotone distribution has it at one "
            "end. `scheffe fit` and `scheffe learn-mixture` try other shapes."
        )
