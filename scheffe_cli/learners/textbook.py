"""The textbook learners: list a cover, and let minimum distance pick from it."""

from collections.abc import Callable
from functools import partial
from math import ceil, log

import numpy as np

from scheffe_cli import limits
from scheffe_cli.arrays import Floats, Ints, floats, tidy
from scheffe_cli.covers.cover import Cover, as_typed, finest_radius
from scheffe_cli.covers.gaussians import Parameters, gaussians_of
from scheffe_cli.covers.mixtures import mixture_count, mixtures_of
from scheffe_cli.covers.monotone import monotone_cover
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.tabular import Buckets, Histogram
from scheffe_cli.errors import InputError
from scheffe_cli.learners.candidate_set import CandidateSet
from scheffe_cli.learners.mixture import require_distinct
from scheffe_cli.learners.monotone import monotone_range
from scheffe_cli.settings import fraction

# Without --epsilon, covers are held to what the search gets through in two or three seconds.
# The last two count members times components or buckets, which is what their matches cost.
_GAUSSIAN_BUDGET, _MIXTURE_BUDGET, _MONOTONE_BUDGET = 1_000_000, 100_000, 1_200_000
# A match of mixtures is a hundred times as slow as one of normals, so far fewer can be played.
_MIXTURE_CEILING = 10 * _MIXTURE_BUDGET
# The least chance, for each unit of radius, that a draw serves as the mean or as the sd.
_HIT_RATE = 0.38
# Past this many points the gaps are not listed, as the cover would be too large in any case.
_MOST_POINTS = 2300
_MOST_DRAWS = 10**6
_COARSEST = 0.99
_COARSE = "Such a cover is coarse: the default method is more accurate."


def gaussian_by_cover(
    sample: Sample, *, epsilon: float | None, delta: float, seed: int
) -> CandidateSet:
    """Every drawn point as a mean, with every gap between two of them as an sd."""
    return _one_normal(sample, epsilon, delta, seed, gaussians_of)


def _one_normal(
    sample: Sample,
    epsilon: float | None,
    delta: float,
    seed: int,
    cover_of: Callable[[int, Parameters], Cover],
) -> CandidateSet:
    require_distinct(sample, 2, "a normal distribution")

    draws_at_one = (log(2) - log(delta)) / _HIT_RATE

    def draws_for(radius: float) -> int:
        return min(ceil(as_typed(draws_at_one) / as_typed(radius)), sample.n)

    def cover_at(radius: float) -> Cover:
        return cover_of(*_drawn_normals(sample, draws_for(radius), seed))

    radius = _radius(epsilon, lambda e: _most_normals(draws_for(e)) <= _GAUSSIAN_BUDGET)
    cover, draws = _playable(cover_at, radius), draws_for(radius)
    if draws < sample.n:
        source = f"{draws:,} draws, {_setting(radius, epsilon)}"
    else:
        source, radius = f"all {draws:,} values", max(draws_at_one / draws, radius)
    notes = [f"The cover has {cover.size} normals, made from {source}."]
    if sample.lattice is None and radius < 1:
        notes.append(
            f"If the data are normal, one of them is within {ceil(radius * 1000) / 1000:g} of the "
            f"truth, with probability {1 - delta:g}."
        )
    return CandidateSet(cover.members(), notes=notes)


def mixture_by_cover(
    sample: Sample, k: int | None, *, epsilon: float | None, delta: float, seed: int
) -> CandidateSet:
    """Up to k of the Gaussian learner's candidates, with weights in steps of epsilon / k.

    The draws are as many as the budget allows. Those that δ would ask for are never affordable.
    """
    notes = [] if k is not None else ["Without -k, --method cover takes 2 components."]
    most = 2 if k is None else k
    if most == 1:
        return _one_normal(sample, epsilon, delta, seed, partial(mixtures_of, k=1, m=1))
    require_distinct(sample, 2 * most, f"a mixture of {most} normals")

    def steps(radius: float) -> int:
        return ceil(most / as_typed(radius))

    def affordable(draws: int, radius: float) -> bool:
        size = mixture_count(_most_normals(draws), most, steps(radius))
        return size.at_most(_MIXTURE_BUDGET // most)

    def draws_for(radius: float) -> int:
        draws = 3
        while draws < sample.n and (_most_normals(draws) < most or affordable(draws + 1, radius)):
            draws += 1
        return draws

    def cover_at(radius: float) -> Cover:
        return mixtures_of(*_drawn_normals(sample, draws_for(radius), seed), most, steps(radius))

    # Fine weights are no use on coarse components, so by default there is a draw for each step.
    radius = _radius(epsilon, lambda e: affordable(steps(e), e))
    cover = _playable(cover_at, radius, _MIXTURE_CEILING // most, "a smaller -k, or ")
    notes += [
        f"The cover has {cover.size} mixtures of {cover.construction}, made from "
        f"{draws_for(radius)} draws, {_setting(radius, epsilon)}.",
        f"So few draws promise no radius, and a finer --epsilon leaves fewer. {_COARSE}",
    ]
    return CandidateSet(cover.members(), notes=notes)


def monotone_by_cover(
    sample: Sample,
    *,
    increasing: bool,
    low: float | None,
    high: float | None,
    epsilon: float | None,
    delta: float,
) -> CandidateSet:
    """The monotone cover of the values in range. Nothing is drawn, so δ plays no part."""
    lattice = _steps_of(sample)
    ends = monotone_range(sample, increasing=increasing, low=low, high=high)
    first, last = lattice.cell(floats(*ends)).tolist()
    if not max(-first, last) < 2**51:
        raise InputError(
            "the values span too many steps for a cover. Give a larger --resolution, or use the "
            "default method."
        )
    size = int(last - first) + 1

    def place(edges: Ints, probs: Floats) -> Model:
        if increasing:
            edges, probs = size - edges[::-1], probs[:, ::-1]
        cells = first + edges[None].astype(np.float64)
        if lattice.step == 1 and lattice.offset == 0:
            return Model(Buckets, {"edges": cells, "probs": probs})
        return Model(Histogram, {"edges": lattice.lower_edge(cells), "probs": probs})

    def cover_at(radius: float) -> Cover:
        return monotone_cover(size, as_typed(radius), place)

    def affordable(radius: float) -> bool:
        cover = cover_at(radius)
        return cover.size.at_most(2 * _MONOTONE_BUDGET // cover.numbers)

    radius = _radius(epsilon, affordable)
    cover = _playable(cover_at, radius)
    start, stop = lattice.point(floats(first, last))
    notes = [
        f"The cover has {cover.size} {cover.construction}, {_setting(radius, epsilon)}.",
        f"Every {'rising' if increasing else 'falling'} distribution from {start:.15g} to "
        f"{stop:.15g} is within {radius:g} of one of them. {_COARSE}",
    ]
    return CandidateSet(cover.members(), notes=notes)


def _radius(epsilon: float | None, affordable: Callable[[float], bool]) -> float:
    if epsilon is None:
        return finest_radius(affordable) or _COARSEST
    return fraction("--epsilon", epsilon)


def _setting(radius: float, epsilon: float | None) -> str:
    if epsilon is not None:
        return f"at --epsilon {radius:g}"
    why = "the coarsest" if radius == _COARSEST else "the finest that plays in a few seconds"
    return f"at --epsilon {radius:g} ({why})"


def _playable(
    cover_at: Callable[[float], Cover],
    radius: float,
    ceiling: int = limits.CANDIDATES,
    otherwise: str = "",
) -> Cover:
    def fits(cover: Cover) -> bool:
        return cover.can_be_played() and cover.size.at_most(ceiling)

    if fits(cover := cover_at(radius)):
        return cover
    fitting = finest_radius(lambda coarser: fits(cover_at(coarser)))
    instead = otherwise if fitting is None else f"--epsilon {fitting:g} or more, or "
    raise InputError(
        f"at --epsilon {radius:g} the cover has {cover.size} members, too many to play (the limit "
        f"for these is {min(cover.most_played, ceiling):,}). Use {instead}the default method."
    )


def _most_normals(points: int) -> int:
    return points * points * (points - 1) // 2


def _drawn_normals(sample: Sample, draws: int, seed: int) -> tuple[int, Parameters]:
    """How many normals these draws make, and a way to list their means and sds."""
    points = _drawn_points(sample, draws, seed)
    if len(points) > _MOST_POINTS:
        return _most_normals(len(points)), lambda: (floats(), floats())
    gaps = _gaps(points, sample.lattice)
    return len(points) * len(gaps), lambda: (points.repeat(len(gaps)), np.tile(gaps, len(points)))


def _drawn_points(sample: Sample, draws: int, seed: int) -> Floats:
    """The distinct values at random ranks. Ranks, unlike rows, are the same in any file order."""
    if draws >= min(sample.n, _MOST_DRAWS):
        return sample.values
    ranks = np.random.default_rng(seed).choice(sample.n, draws, replace=False)
    places = np.unique(sample.cumulative.searchsorted(ranks, "right") - 1)
    if len(places) == 1:
        # All the draws tied, and an sd needs a gap.
        places = np.arange(2) + min(places[0], len(sample.values) - 2)
    return sample.values[places]


def _gaps(points: Floats, lattice: Lattice | None) -> Floats:
    lower, upper = np.triu_indices(len(points), 1)
    with np.errstate(over="ignore"):
        gaps = np.minimum(points[upper] - points[lower], np.finfo(np.float64).max)
        if lattice is not None:
            # Gaps of the same number of steps differ by float noise.
            gaps = tidy(np.maximum(np.rint(gaps / lattice.step), 1) * lattice.step)
    return np.unique(gaps)


def _steps_of(sample: Sample) -> Lattice:
    if sample.lattice is not None:
        return sample.lattice
    if (sample.values == np.rint(sample.values)).all():
        return Lattice(1.0)
    raise InputError(
        "--method cover needs whole numbers or rounded values, and these are neither. "
        "Give --resolution STEP to round them, or use the default method."
    )
