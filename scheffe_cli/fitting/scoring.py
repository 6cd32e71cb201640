"""Maximum likelihood on bins, by Fisher scoring with Levenberg and Marquardt's damping.

Many problems are solved side by side: several starts, or many resamples.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints

# The least probability a bin is given, so that an impossible value costs much, but not everything.
FLOOR = 1e-300
_LONGEST_STEP = 2.0


@dataclass(frozen=True, eq=False)
class Problem:
    probabilities: Callable[[Floats, Ints], Floats]
    """From points (coordinates, m), and whose each is, to bin masses (bins, m); NaN if invalid."""
    counts: Floats
    """Shaped (bins, problems). The likelihood is conditional on falling in a kept bin."""
    kept: Bools
    focus: Floats
    steps: Floats
    least: Floats
    most: Floats


def maximise(problem: Problem, iterations: int) -> tuple[Floats, Floats]:
    """The best points found from 0, shaped (coordinates, problems), and their log-likelihoods."""
    counts = problem.counts[problem.kept]
    total = counts.sum(axis=0)
    saturated = (
        counts * np.log(np.maximum(counts, 1) / total * problem.focus[problem.kept, None])
    ).sum(axis=0)

    def enough(value: Floats) -> Floats:
        """A model that is far from the data needs no polish."""
        gain: Floats = 1e-4 + 1e-13 * total + 1e-4 * np.clip(saturated - value, 0, total)
        return gain

    start = np.zeros((problem.counts.shape[1], len(problem.steps)))
    points, value = climb(
        partial(_evaluate, problem), start, problem.least, problem.most, enough, iterations
    )
    return points.T, value


def climb(
    evaluate: Callable[[Floats, Ints], tuple[Floats, Floats, Floats]],
    start: Floats,
    least: Floats,
    most: Floats,
    enough: Callable[[Floats], Floats],
    iterations: int,
) -> tuple[Floats, Floats]:
    """Ascend from points shaped (problems, coordinates) while a step promises `enough` gain.

    `evaluate` gives the value, gradient and information at some points, told whose each is.
    """
    points, active = start.copy(), np.arange(len(start))
    least, most = np.broadcast_to(least, start.shape), np.broadcast_to(most, start.shape)
    value, gradient, information = evaluate(points, active)
    damping = np.full(len(start), 1e-5)
    for _ in range(iterations if points.size else 0):
        pinned = ((points <= least) & (gradient < 0)) | ((points >= most) & (gradient > 0))
        step = _step(pinned[active], gradient[active], information[active], damping[active])
        promising = (step * gradient[active]).sum(axis=1) > enough(value)[active]
        active, step = active[promising], step[promising]
        if not len(active):
            break
        trial = np.clip(points[active] + step, least[active], most[active])
        trial_value, trial_gradient, trial_information = evaluate(trial, active)
        gain = trial_value - value[active]
        better = gain > 0
        as_foreseen = gain > 0.15 * (step * gradient[active]).sum(axis=1)
        damping[active] = np.where(
            as_foreseen, damping[active] / 8, np.maximum(damping[active] * 6, 1e-3)
        )
        moved = active[better]
        points[moved], value[moved] = trial[better], trial_value[better]
        gradient[moved], information[moved] = trial_gradient[better], trial_information[better]
    return points, value


def _evaluate(problem: Problem, points: Floats, whose: Ints) -> tuple[Floats, Floats, Floats]:
    """The log-likelihood, its gradient and the information, all from one batch of models."""
    count, size = points.shape
    probes = points[:, None] + np.r_[np.zeros((1, size)), np.diag(problem.steps)]
    masses = problem.probabilities(
        probes.reshape(count * (size + 1), size).T, whose.repeat(size + 1)
    )
    masses = np.broadcast_to(masses, (len(masses), count * (size + 1)))[problem.kept]
    masses = np.maximum(masses / masses.sum(axis=0), FLOOR).reshape(-1, count, size + 1)
    logs, counts = np.log(masses), problem.counts[:, whose][problem.kept]
    slopes = np.nan_to_num((logs[..., 1:] - logs[..., :1]) / problem.steps)
    expected = masses[..., 0] * counts.sum(axis=0)
    # Draws where the model expects none would otherwise pull hard and be given no weight.
    surprising = expected < 0.05 * counts * problem.focus[problem.kept, None]
    by_problem = slopes.transpose(1, 2, 0)
    weighted = by_problem * (expected + counts * surprising).T[:, None]
    return (
        np.nan_to_num((counts * logs[..., 0]).sum(axis=0), nan=-np.inf, neginf=-np.inf),
        np.einsum("bps,bp->ps", slopes, counts),
        weighted @ by_problem.transpose(0, 2, 1),
    )


def _step(pinned: Bools, gradient: Floats, information: Floats, damping: Floats) -> Floats:
    diagonal = np.einsum("pii->pi", information)
    scale = ~pinned / np.sqrt(diagonal + 1e-9)
    system = information * scale[:, None] * scale[:, :, None]
    system += np.eye(gradient.shape[1]) * (damping + 1e-12)[:, None, None]
    step: Floats = np.linalg.solve(system, (gradient * scale)[..., None])[..., 0] * scale
    # A parameter with nothing to hold it, as a t's df on normal data, must not stall the rest.
    loose = (np.abs(step) > _LONGEST_STEP) & (diagonal < 1)
    longest = np.abs(step * ~loose).max(axis=1, keepdims=True)
    return np.asarray(
        np.clip(step / np.maximum(longest / _LONGEST_STEP, 1), -_LONGEST_STEP, _LONGEST_STEP)
    )
