"""A smooth falling density: a level, less a few slopes with positive weights, in the logarithm.

The slopes are chosen by local search on the penalised likelihood of the bins. A quadratic model
of the likelihood ranks every addition, removal and exchange at once, and the best few are tried.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scheffe_cli.arrays import Bools, Floats
from scheffe_cli.learning.monotone.slopes import Slopes
from scheffe_cli.learning.monotone.staircase import Staircase

ORDER = 1
_MOVES = 40
_TRIES = 6
_NEWTON_STEPS = 25
_MOST_SLOPES = 24

Choice = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Curve:
    chosen: Choice
    weights: Floats
    expected: Floats
    """The draws in each bin."""
    likelihood: float
    price: float

    @property
    def merit(self) -> float:
        return self.likelihood - self.price


def search_curves(bins: Staircase, slopes: Slopes) -> list[Curve]:
    """Every curve that the search fitted, best first."""
    pilot = np.maximum(bins.falling().on(bins.edges), 1e-9)
    best = _fitted(bins, slopes, (), np.zeros(0))
    tried, squares = {best.chosen: best}, slopes.values**2
    for move in range(_MOVES):
        # The flat curve is too far from the data to approximate the likelihood about it.
        around = best.expected if move else pilot
        leader = best
        for chosen, weights in _promising(bins, slopes, squares, best, around):
            if chosen not in tried:
                tried[chosen] = curve = _fitted(bins, slopes, chosen, weights)
                if curve.merit > best.merit + 1e-6:
                    best = curve
                    break
        if best is leader and move:
            break
    distinct = {curve.chosen: curve for curve in tried.values()}
    return sorted(distinct.values(), key=lambda curve: -curve.merit)


def _promising(
    bins: Staircase, slopes: Slopes, squares: Floats, curve: Curve, around: Floats
) -> Iterator[tuple[Choice, Floats]]:
    """The neighbouring choices that should gain most, each with weights to start from."""
    chosen, count = list(curve.chosen), len(curve.chosen)
    design = np.vstack([np.ones(len(around)), slopes.values[chosen]])
    weighted = design * around
    inverse = _inverse(weighted @ design.T)
    logs = np.log(np.maximum(around, 1e-300) / bins.widths)
    working = bins.masses - around if count else around * (logs - logs @ around / around.sum())
    products = slopes.values @ np.vstack([weighted, -working]).T
    overlaps, scores = products[:, :-1], products[:, -1]
    regression = overlaps @ inverse
    sizes = squares @ around
    fresh = np.maximum(sizes - (regression * overlaps).sum(axis=1), 1e-10 * sizes)

    # Row 0 keeps every slope, and row i drops the i-th; the last column adds none.
    variances, shared = np.diag(inverse)[1:, None], regression.T[1:]
    scores = np.vstack([scores, scores + shared * curve.weights[:, None] / variances])
    fresh = np.vstack([fresh, fresh + shared**2 / variances])
    gains = np.c_[
        np.where(scores > 0, scores**2 / fresh / 2, -np.inf) - slopes.prices, np.zeros(count + 1)
    ]
    gains[1:] += slopes.prices[chosen, None] - curve.weights[:, None] ** 2 / variances / 2
    gains[:, chosen] = gains[0, -1] = -np.inf
    if count >= _MOST_SLOPES:
        gains[0] = -np.inf
    gains = np.nan_to_num(gains, nan=-np.inf, neginf=-np.inf).ravel()
    top = np.argpartition(-gains, min(_TRIES, len(gains) - 1))[:_TRIES]
    for place in top[np.argsort(-gains[top], kind="stable")].tolist():
        row, added = divmod(place, len(slopes.prices) + 1)
        if gains[place] == -np.inf:
            return
        start = dict(zip(chosen, curve.weights.tolist(), strict=True))
        if row:
            del start[chosen[row - 1]]
        if added < len(slopes.prices):
            start[added] = 0.0
        yield tuple(sorted(start)), np.array([start[slope] for slope in sorted(start)])


def _fitted(bins: Staircase, slopes: Slopes, chosen: Choice, weights: Floats) -> Curve:
    """Newton's method on a concave likelihood. A slope whose weight reaches 0 is let go."""
    design, counts, n = slopes.values[list(chosen)], bins.masses, bins.cumulative[-1]

    def evaluated(trial: Floats) -> tuple[float, Floats]:
        logs = -trial @ design
        logs -= logs.max()
        masses = np.exp(logs) * bins.widths
        total = masses.sum()
        return float(counts @ logs - n * np.log(total)), masses * (n / total)

    likelihood, expected = evaluated(weights)
    for _ in range(_NEWTON_STEPS if chosen else 0):
        gradient = design @ (expected - counts)
        free = (weights > 0) | (gradient > 0)
        centred = design - (design @ expected / n)[:, None]
        step = _step((centred * expected) @ centred.T, gradient, weights, free)
        if not step @ gradient > 1e-4:
            break
        for _ in range(30):
            trial = np.maximum(weights + step, 0)
            trial_likelihood, trial_expected = evaluated(trial)
            if trial_likelihood > likelihood:
                weights, likelihood, expected = trial, trial_likelihood, trial_expected
                break
            step = step / 4
        else:
            break
    kept = np.array(chosen, dtype=np.int64)[weights > 0]
    price = float(slopes.prices[kept].sum())
    return Curve(tuple(kept.tolist()), weights[weights > 0], expected, likelihood, price)


def _step(information: Floats, gradient: Floats, weights: Floats, free: Bools) -> Floats:
    """Newton's step, with the weights that it would make negative sent to 0 instead."""
    step = -weights
    for _ in weights:
        if not free.any():
            break
        pull = gradient[free] - information[free][:, ~free] @ step[~free]
        step[free] = _inverse(information[free][:, free]) @ pull
        if not (crossing := free & (weights + step < 0)).any():
            break
        first = np.where(crossing, weights / -step, np.inf).argmin()
        free[first], step[first] = False, -weights[first]
    return step


def _inverse(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.inv(matrix + np.diag(1e-11 * matrix.diagonal() + 1e-100)))
