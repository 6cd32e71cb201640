"""The best mixtures of each size, found by growing one component at a time and then shrinking."""

from dataclasses import dataclass
from math import inf, log

import numpy as np

from scheffe_cli import limits
from scheffe_cli.arrays import Bools, Floats
from scheffe_cli.fitting.stray import DRAW_PRICE
from scheffe_cli.learners.mixture import moves
from scheffe_cli.learners.mixture.frame import Frame
from scheffe_cli.learners.mixture.objective import penalty

# Every start gets a glance of a few iterations, and the survivors get a polish.
_GLANCE, _SURVIVORS, _POLISH = 6, 2, 30
_ENOUGH = 0.02
SAME_MERIT = 0.5
_PATIENCE = 2
"""Without k, how many sizes past the best are tried."""
_SPARE = 4
"""The most components that may go to outliers."""
_MOST_DROPPED = 0.12
_CHANCE_GAIN = 3.0
"""What a component must add to the log-likelihood to beat a copy of another: AIC's price."""


@dataclass(frozen=True, eq=False)
class Found:
    """A mixture shaped (3, components), some of whose components may describe only outliers."""

    mixture: Floats
    stray: Bools
    merit: float
    dropped: int = 0
    """How many components were called stray only to bring their number down; negative if added."""

    @property
    def k(self) -> int:
        return int(np.count_nonzero(~self.stray))


def search(frame: Frame, k: int | None) -> list[Found]:
    """Local optima, best first. With k, each is brought to that many components."""
    path = _Path(frame)
    # Grow past k while that pays, since a larger mixture often shows the way to a smaller.
    most = k or min(limits.LEARNED_COMPONENTS, int(np.count_nonzero(frame.bins.counts)) // 2)
    for size in range(1, most + _SPARE):
        last, past_best = path.best[size], size - path.leader()
        if k is None and past_best >= _PATIENCE:
            break
        if k is not None and last.k > k and (past_best or _resized(last, k, frame.n) is None):
            break
        path.climb_from(moves.larger(path.objective, last.mixture, frame.near))
    for size in range(len(path.best) - 1, 1, -1):
        improved = path.climb_from(moves.smaller(path.best[size + 1].mixture))
        if not improved and size <= (k or path.leader()):
            break
    # Components that the bulk has no use for may go to far groups.
    for _ in range(k or 0):
        leader, anywhere = path.best[path.leader()], np.ones_like(frame.near)
        if leader.k >= (k or 0) or not frame.bins.counts[~frame.near].any():
            break
        if not path.climb_from(moves.larger(path.objective, leader.mixture, anywhere)):
            break
    sized = [found if k is None else _resized(found, k, frame.n) for found in path.found if found.k]
    return sorted(filter(None, sized), key=lambda found: -found.merit)


class _Path:
    def __init__(self, frame: Frame) -> None:
        self.frame, self.objective = frame, frame.objective()
        self.found: list[Found] = []
        self.best: dict[int, Found] = {}
        """By the number of components, stray or not."""
        self.climb_from(np.array([[[0.0], [0.0], [log(0.3)]]]))

    def leader(self) -> int:
        return max(self.best, key=lambda size: self.best[size].merit)

    def climb_from(self, starts: Floats) -> bool:
        """Add what these starts of one size lead to, and say whether it is a clear record."""
        size = starts.shape[2]
        starts, values = self.objective.improve(starts, _GLANCE, _ENOUGH)
        ranked = np.argsort(-values, kind="stable")
        distinct = ranked[np.r_[True, np.diff(values[ranked]) < -_ENOUGH]][:_SURVIVORS]
        mixtures, values = self.objective.improve(starts[distinct], _POLISH, _ENOUGH)
        # BIC already overcharges a light component, so only half of the penalty counts on top.
        merits = values - penalty(mixtures) / 2 - (3 * size - 1) * log(self.frame.n) / 2
        new = [
            Found(mixture, self.frame.far_components(mixture), float(merit))
            for mixture, merit in zip(mixtures, merits, strict=True)
        ]
        self.found += new
        best = max(new, key=lambda found: found.merit)
        if size in self.best and best.merit < self.best[size].merit + SAME_MERIT:
            return False
        self.best[size] = best
        return True


def _resized(found: Found, k: int, n: float) -> Found | None:
    """Call surplus components stray if they are light; or admit compact far ones, or split."""
    mixture, stray = found.mixture, found.stray.copy()
    if len(stray) <= k and (mixture[2, stray] < 0).all():
        stray[:] = False
    surplus = int(np.count_nonzero(~stray)) - k
    if surplus >= 0:
        weights = np.where(stray, inf, np.exp(mixture[0]))
        lightest = np.argsort(weights, kind="stable")[:surplus]
        stray[lightest], share = True, float(weights[lightest].sum())
        merit = found.merit - DRAW_PRICE * share * n
        return Found(mixture, stray, merit, surplus) if share <= _MOST_DROPPED else None
    for _ in range(-surplus):
        heaviest = int(np.where(stray, -inf, mixture[0]).argmax())
        mixture = moves.side_by_side(mixture, heaviest, apart=0.2)
        stray = np.r_[np.delete(stray, heaviest), False, False]
    return Found(mixture, stray, found.merit + surplus * (1.5 * log(n) - _CHANCE_GAIN), surplus)
