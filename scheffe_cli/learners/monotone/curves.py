"""A smooth falling density: a level, less a few terms with positive weights, in the logarithm.

The terms are chosen by local search on the penalised likelihood of the bins. A quadratic model
of the likelihood ranks every addition, removal and exchange at once, and the best few are tried.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import starmap

import numpy as np
from scipy import special

from scheffe_cli.arrays import Bools, Floats
from scheffe_cli.fitting.likelihood import FLOOR
from scheffe_cli.learners.monotone.basis import Basis
from scheffe_cli.learners.monotone.staircase import Staircase

_MOVES = 40
_TRIES = 10
_NEWTON_STEPS = 25
_MOST_TERMS = 24
_LOW_PRICE = 0.3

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
    def score(self) -> float:
        return self.likelihood - self.price


def search_curves(counts: Floats, bins: Staircase, basis: Basis) -> list[Curve]:
    """Every curve that the search fitted, best first. Each count is of equally many bins."""
    search = _Search(counts, bins, basis, basis.values**2)
    flat = search.fitted((), np.zeros(0))
    direct = search.improve(flat, basis.prices)
    # A poor first term gets patched, never replaced. So also overfit cheaply, and then prune.
    if len(direct.chosen) > 1:
        rich = search.improve(flat, np.where(basis.broad, _LOW_PRICE, 1e18))
        search.improve(rich, basis.prices)
    distinct = {curve.chosen: curve for curve in search.tried.values()}
    return sorted(distinct.values(), key=lambda curve: -curve.score)


@dataclass(frozen=True, eq=False)
class _Search:
    counts: Floats
    bins: Staircase
    basis: Basis
    squares: Floats
    tried: dict[Choice, Curve] = field(default_factory=dict)

    def fitted(self, chosen: Choice, weights: Floats) -> Curve:
        if chosen not in self.tried:
            self.tried[chosen] = _maximised(self.counts, self.bins, self.basis, chosen, weights)
        return self.tried[chosen]

    def improve(self, curve: Curve, prices: Floats) -> Curve:
        """Add, remove or exchange one term at a time, while that pays at these prices."""

        def score(rival: Curve) -> float:
            return float(rival.likelihood - prices[list(rival.chosen)].sum())

        for _ in range(_MOVES):
            rivals = starmap(self.fitted, self._promising(curve, prices))
            better = next((rival for rival in rivals if score(rival) > score(curve) + 0.01), None)
            if better is None:
                break
            curve = better
        return curve

    def _promising(self, curve: Curve, prices: Floats) -> Iterator[tuple[Choice, Floats]]:
        """The neighbouring choices that should gain most, each with weights to start from."""
        chosen = list(curve.chosen)
        gains = self._predicted_gains(curve) - np.append(prices, 0)
        gains[1:] += prices[chosen, None]
        gains[:, chosen] = gains[0, -1] = -np.inf
        if len(chosen) >= _MOST_TERMS:
            gains[0] = -np.inf
        gains = np.where(np.isnan(gains), -np.inf, gains).ravel()
        top = np.argpartition(-gains, min(_TRIES, len(gains) - 1))[:_TRIES]
        top = top[gains[top] > -np.inf]
        for place in top[np.argsort(-gains[top], kind="stable")].tolist():
            row, added = divmod(place, len(prices) + 1)
            start = dict(zip(chosen, curve.weights.tolist(), strict=True))
            if row:
                del start[chosen[row - 1]]
            if added < len(prices):
                start[added] = 0.0
            yield tuple(sorted(start)), np.array([start[term] for term in sorted(start)])

    def _predicted_gains(self, curve: Curve) -> Floats:
        """Row i drops the i-th term and row 0 none; column j adds term j and the last none."""
        values, around = self.basis.values, curve.expected
        residuals = _spread(self.counts, around) - around
        design = np.vstack([np.ones(len(around)), values[list(curve.chosen)]])
        inverse = _inverse((design * around) @ design.T)
        products = values @ np.vstack([design * around, -residuals]).T
        overlaps, scores = products[:, :-1], products[:, -1]
        regression, sizes = overlaps @ inverse, self.squares @ around
        unexplained = np.maximum(sizes - (regression * overlaps).sum(axis=1), 1e-10 * sizes)

        variances, shared = np.diag(inverse)[1:, None], regression.T[1:]
        scores = np.vstack([scores, scores + shared * curve.weights[:, None] / variances])
        unexplained = np.vstack([unexplained, unexplained + shared**2 / variances])
        gains = np.where(scores > 0, scores**2 / unexplained / 2, -np.inf)
        gains = np.column_stack([gains, np.zeros(len(gains))])
        gains[1:] -= curve.weights[:, None] ** 2 / variances / 2
        return gains


def _spread(counts: Floats, expected: Floats) -> Floats:
    """Each count shared among its bins as a curve expects."""
    parts = np.maximum(expected, FLOOR).reshape(len(counts), -1)
    return np.asarray((parts / parts.sum(axis=1, keepdims=True) * counts[:, None]).ravel())


def _maximised(
    counts: Floats, bins: Staircase, basis: Basis, chosen: Choice, weights: Floats
) -> Curve:
    """Newton's method on the likelihood. A term whose weight reaches 0 is let go."""
    design, n = basis.values[list(chosen)], bins.cumulative[-1]
    log_widths = np.log(bins.widths)

    def evaluated(trial: Floats) -> tuple[float, Floats]:
        masses = n * special.softmax(log_widths - trial @ design)
        totals = masses.reshape(len(counts), -1).sum(axis=1)
        return float(counts @ np.log(np.maximum(totals, FLOOR))), masses

    likelihood, expected = evaluated(weights)
    for _ in range(_NEWTON_STEPS if chosen else 0):
        gradient = design @ (expected - _spread(counts, expected))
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
    price = float(basis.prices[kept].sum())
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
