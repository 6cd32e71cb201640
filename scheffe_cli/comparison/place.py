"""Where two columns of numbers differ, as a range that a person would name.

No bound rests on this. The shares are counted afresh on the range as it is printed.
"""

from dataclasses import dataclass, replace

import numpy as np

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.comparison.cells import censored_range
from scheffe_cli.comparison.evidence import Evidence
from scheffe_cli.comparison.pooled import Grid, Pooled
from scheffe_cli.comparison.result import Miss

# A range's score is its gap less this many standard errors, so a rare change gets a tight range.
_ERRORS = 3.0
# An open end, a rounder end or a lone value is plainer, and may cost this share of the gap, or
# so many standard errors.
_FOR_PLAINNESS, _TO_OPEN, _TO_ROUND = 0.05, 1.2, 0.5
# A range with no gap has no error either. It must keep this share of the gap that was shown.
_KEPT = 0.7
# Of the two sides of a cut, the one that gained is named unless it holds more than this.
_MOST_NAMED = 0.7
# A value that repeats in this share of the rows is named as it is.
_COMMON = 0.01


@dataclass(frozen=True)
class _Score:
    """Of ranges, from their shares before and after in two rows."""

    sizes: Floats
    sign: float
    """1 for a range that has gained, and -1 for one that has lost."""

    def gap(self, shares: Floats) -> Floats:
        return np.asarray(self.sign * (shares[1] - shares[0]))

    def error(self, shares: Floats) -> Floats:
        pooled = self.sizes @ shares / self.sizes.sum()
        return np.asarray(np.sqrt(np.abs(pooled * (1 - pooled)) * (1 / self.sizes).sum()))

    def __call__(self, shares: Floats) -> Floats:
        return self.gap(shares) - _ERRORS * self.error(shares)

    def nearly(self, plainer: Floats, found: Floats, errors: float) -> bool:
        loss = max(self.gap(found) - self.gap(plainer), self(found) - self(plainer))
        return bool(loss <= max(_FOR_PLAINNESS * self.gap(found), errors * self.error(found)))


def described(evidence: Evidence, pooled: Pooled, grid: Grid, start: int, end: int) -> Miss:
    """The change that showed between two of the grid's cuts."""
    cdfs, last = _below(pooled, grid.cuts), len(grid.cuts) - 1
    sizes = floats(evidence.before.effective_n, evidence.after.effective_n)
    score = _Score(sizes, np.sign(np.diff(cdfs[:, end] - cdfs[:, start])[0]))
    start, end = _tightened(score, cdfs, start, end)
    found = cdfs[:, end] - cdfs[:, start]
    gained = found.mean() if score.sign > 0 else 1 - found.mean()
    if (start == 0) != (end == last) and (score.sign > 0) != (gained <= _MOST_NAMED):
        start, end = (end, last) if start == 0 else (0, start)
        score, found = replace(score, sign=-score.sign), 1 - found

    if (lone := _lone_value(score, grid, cdfs, found)) is not None:
        start, end = lone, lone + 1
    ranks = np.rint(floats(pooled.before.n, pooled.after.n) @ cdfs[:, [start, end]])
    ends = pooled.values_at((ranks + floats(1, 0)).astype(np.int64).clip(1, pooled.n))
    if lone is None:
        ends = np.where((start == 0, end == last), (-np.inf, np.inf), ends)
    return _miss(pooled, _rounded(score, pooled, ends))


def _below(pooled: Pooled, edges: Floats) -> Floats:
    return np.array([pooled.before.before(edges), pooled.after.before(edges)])


def _shares(pooled: Pooled, ends: Floats) -> Floats:
    """Of the whole cells from one end to the other."""
    lower, upper = pooled.edges(np.where(np.isinf(ends), 0, ends))
    edges = np.where(np.isinf(ends), ends, (lower[0], upper[1]))
    samples = pooled.before, pooled.after
    return floats(*(np.diff(s.cumulative[s.values.searchsorted(edges)])[0] / s.n for s in samples))


def _tightened(score: _Score, cdfs: Floats, start: int, end: int) -> tuple[int, int]:
    """Each end moved in turn to its best cut, and then opened if that costs little."""
    last, least_gap = cdfs.shape[1] - 1, _KEPT * score.gap(cdfs[:, end] - cdfs[:, start])

    def best(shares: Floats) -> int:
        return int(np.where(score.gap(shares) >= least_gap, score(shares), -np.inf).argmax())

    for _ in range(3):
        start = best(cdfs[:, [end]] - cdfs[:, :end])
        end = start + 1 + best(cdfs[:, start + 1 :] - cdfs[:, [start]])
    found = cdfs[:, end] - cdfs[:, start]
    if start == 0 or end == last:
        return start, end
    if score.nearly(1 - cdfs[:, start], found, _TO_OPEN):
        return start, last
    return (0, end) if score.nearly(cdfs[:, end], found, _TO_OPEN) else (start, end)


def _lone_value(score: _Score, grid: Grid, cdfs: Floats, found: Floats) -> int | None:
    """The cell that says about as much as the range that was found, if one does."""
    steps = np.diff(cdfs)
    scores = np.where(grid.one_cell, replace(score, sign=1)(steps), -np.inf)
    for each in (scores, np.where(grid.one_cell, score(steps), -np.inf)):
        if each.max() >= max(score(found) - _FOR_PLAINNESS * score.gap(found), 0):
            return int(each.argmax())
    return None


def _rounded(score: _Score, pooled: Pooled, ends: Floats) -> Floats:
    found, exact = _shares(pooled, ends), ends.copy()
    for at in np.flatnonzero(np.isfinite(ends)):
        lower, upper = pooled.edges(exact[[at]])
        rows = _shares(pooled, exact[[at, at]]) @ floats(pooled.before.n, pooled.after.n)
        movable = exact[0] < exact[1] and rows < 1.5 + _COMMON * pooled.n
        movable = movable and _bucket(pooled, exact[at]) is None
        for digits in range(16):
            tried = ends.copy()
            tried[at] = float(f"{exact[at]:.{digits}e}")
            shares = _shares(pooled, tried)
            # An end in an empty stretch could go anywhere, but should stay near the values.
            is_near = movable and digits and score.nearly(shares, found, _TO_ROUND)
            if is_near or lower[0] <= tried[at] < upper[0]:
                ends, found = tried, shares
                break
    return ends


def _bucket(pooled: Pooled, x: float) -> tuple[float, float] | None:
    ranges = filter(None, (censored_range(sample, x) for sample in (pooled.before, pooled.after)))
    return max(ranges, key=lambda ends: ends[1] - ends[0], default=None)


def _miss(pooled: Pooled, ends: Floats) -> Miss:
    before, after = _shares(pooled, ends).tolist()
    for at in np.flatnonzero(np.isfinite(ends)):
        if (bucket := _bucket(pooled, ends[at])) is not None:
            ends[at] = bucket[at]
    at_ends = any(
        (sample.values.searchsorted(ends, "right") > sample.values.searchsorted(ends)).any()
        for sample in (pooled.before, pooled.after)
    )
    low, high = (end if np.isfinite(end) else None for end in ends.tolist())
    return Miss(before, after, low, high, at_ends=at_ends)
