"""Fisher scoring with Levenberg and Marquardt's damping.

Many problems are solved side by side: several starts, or many resamples.
"""

from collections.abc import Callable

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints

_LONGEST_STEP = 2.0
# A model that falls far short of the data's own log-likelihood is polished to this share of that.
_RELATIVE_TOLERANCE = 1e-4


def maximise(
    evaluate: Callable[[Floats, Ints], tuple[Floats, Floats, Floats]],
    least: Floats,
    most: Floats,
    tolerance: float,
    iterations: int,
) -> tuple[Floats, Floats]:
    """Ascend from 0, between bounds shaped (problems, coordinates), to the best points and values.

    `evaluate` gives the value, gradient and information at some points, told whose each is. A
    perfect fit has a value of about 0.
    """
    points, active = np.zeros(least.shape), np.arange(len(least))
    value, gradient, information = evaluate(points, active)
    damping = np.full(len(points), 1e-5)
    for _ in range(iterations):
        pinned = ((points <= least) & (gradient <= 0)) | ((points >= most) & (gradient >= 0))
        step = _step(pinned[active], gradient[active], information[active], damping[active])
        foreseen = (step * gradient[active]).sum(axis=1)
        promising = foreseen > tolerance - _RELATIVE_TOLERANCE * value[active].clip(-1e4, 0)
        active, step, foreseen = active[promising], step[promising], foreseen[promising]
        if not len(active):
            break
        trial = np.clip(points[active] + step, least[active], most[active])
        trial_value, trial_gradient, trial_information = evaluate(trial, active)
        gain, last = trial_value - value[active], damping[active]
        damping[active] = np.where(gain > 0.15 * foreseen, last / 8, np.maximum(last * 6, 1e-3))
        moved = active[better := gain > 0]
        points[moved], value[moved] = trial[better], trial_value[better]
        gradient[moved], information[moved] = trial_gradient[better], trial_information[better]
    return points, value


def _step(pinned: Bools, gradient: Floats, information: Floats, damping: Floats) -> Floats:
    diagonal = information.diagonal(axis1=1, axis2=2)
    scale = ~pinned / np.sqrt(diagonal + 1e-9)
    system = information * scale[:, None] * scale[:, :, None]
    system += np.eye(gradient.shape[1]) * (damping + 1e-10)[:, None, None]
    step: Floats = np.linalg.solve(system, (gradient * scale)[..., None])[..., 0] * scale
    # A parameter with nothing to hold it, as a t's df on normal data, must not stall the rest.
    loose = (np.abs(step) > _LONGEST_STEP) & (diagonal < 1)
    longest = np.abs(step * ~loose).max(axis=1, keepdims=True)
    step /= np.maximum(longest / _LONGEST_STEP, 1)
    return step.clip(-_LONGEST_STEP, _LONGEST_STEP)
