"""Where one density overtakes another, for many pairs at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints, sliver

# lead(x, pairs) is log(first / second) at x, for those pairs or, given None, for all of them.
Lead = Callable[[Floats, Ints | None], Floats]
# at_stake(ends, pairs) is the larger of those pairs' masses from ends[0] to ends[1].
AtStake = Callable[[Floats, Ints], Floats]

_MOST_STEPS = 70
# Smooth crossings are found by then. Most others are where a density underflows, far from any mass.
_USUAL_STEPS = 6
_NOTHING_AT_STAKE = 1e-10
# For this few, a step costs its calls and not its points, so each step tries many.
_FEW_BRACKETS = 300
_SECTIONS = np.linspace(0, 1, 33)[1:-1, None]
_ZOOM = np.linspace(0, 1, 11)[:, None]


@dataclass(frozen=True, eq=False)
class Intervals:
    """For each of m pairs, a union of intervals: membership flips at each cut."""

    starts_inside: Bools
    cuts: Floats
    """Shaped (an even number, m), in order, padded with infinity. A cut is on its right side."""

    def mass(self, cdf_at_cuts: Floats, total: Floats | float) -> Floats:
        between = (cdf_at_cuts[1::2] - cdf_at_cuts[::2]).sum(axis=0)
        return np.asarray(np.where(self.starts_inside, total - between, between))

    def contains(self, x: Floats) -> Bools:
        inside = np.broadcast_to(self.starts_inside, (len(x), len(self.starts_inside)))
        for cut in self.cuts:
            inside = inside ^ (x >= cut)
        return inside

    def pieces(self) -> Floats:
        """How many intervals make up the set or its complement, whichever has fewer."""
        return np.asarray(np.ceil(np.isfinite(self.cuts).sum(axis=0) / 2))


def gaussian_crossings(mean: Floats, sd: Floats, rival_mean: Floats, rival_sd: Floats) -> Intervals:
    """The roots of (1 - r²) z² - 2 d z + d² + 2 r² ln r, in the first normal's standard units."""
    d, r = (rival_mean - mean) / sd, rival_sd / sd
    curvature, log_r = (1 - r) * (1 + r), np.log(r)
    half_sum = d + np.copysign(r * np.sqrt(d * d - 2 * curvature * log_r), d)
    far, near = half_sum / curvature, (d * d + 2 * r * r * log_r) / half_sum
    cuts = mean + sd * np.stack([np.minimum(far, near), np.maximum(far, near)])
    identical = half_sum == 0
    cuts[:, identical] = np.inf
    return Intervals((curvature >= 0) & ~identical, cuts)


def find_crossings(
    lead: Lead, at_stake: AtStake, marks: Floats, pairs: int, *, whole: bool
) -> Intervals:
    """The sets {lead > 0}, from landmarks in order, padded with NaN. `whole` keeps to integers."""
    marks = np.where(np.isnan(marks), np.nan_to_num(np.fmax.reduce(marks, axis=0)), marks)
    shape = (len(marks), pairs)
    leads, marks = np.broadcast_to(lead(marks, None), shape), np.broadcast_to(marks, shape)
    ahead = leads > 0
    at, pair = np.nonzero(ahead[1:] != ahead[:-1])
    seen = np.stack([marks[at, pair], marks[at + 1, pair], leads[at, pair], leads[at + 1, pair]])
    hidden_pair, hidden = _hidden_brackets(lead, marks, leads, whole=whole)
    pair, brackets = np.r_[pair, hidden_pair], np.c_[seen, hidden]
    cuts = _narrow(lead, at_stake, pair, brackets, whole=whole)
    return Intervals(ahead[0], _by_pair(pair, pairs, cuts))


def _hidden_brackets(
    lead: Lead, marks: Floats, leads: Floats, *, whole: bool
) -> tuple[Ints, Floats]:
    """Two crossings can lie between neighbouring landmarks, where the lead dips toward 0."""
    size = np.abs(leads)
    at, pair = np.nonzero((size[1:-1] < size[:-2]) & (size[1:-1] <= size[2:]))
    trio = at + np.arange(3)[:, None]
    x, y = marks[trio, pair], leads[trio, pair]
    widths, rises = np.diff(x, axis=0), np.abs(np.diff(y, axis=0))
    # A convex dip falls on one side no faster than it does on the other.
    deepest = np.fmax.reduce(rises / widths * widths[::-1], axis=0)
    same_side = ((y > 0) == (y[1] > 0)).all(axis=0)
    suspect = same_side & np.isfinite(y).all(axis=0) & (np.abs(y[1]) < 3 * deepest)
    pair, x, y = pair[suspect], x[:, suspect], y[:, suspect]
    if not len(pair):
        return pair, np.empty((4, 0))
    left, right, each = x[0], x[2], np.arange(len(pair))
    for _ in range(4):
        trial = left + _ZOOM * (right - left)
        trial = np.rint(trial) if whole else trial
        found = np.broadcast_to(lead(trial, pair), trial.shape)
        best = np.argmin(found * np.sign(y[1]), axis=0)
        left, right = (trial[np.clip(best + step, 0, len(_ZOOM) - 1), each] for step in (-1, 1))
    bottom, depth = trial[best, each], found[best, each]
    crossed = (depth > 0) != (y[1] > 0)
    down, up = np.stack([x[0], bottom, y[0], depth]), np.stack([bottom, x[2], depth, y[2]])
    return np.tile(pair[crossed], 2), np.c_[down[:, crossed], up[:, crossed]]


def _narrow(lead: Lead, at_stake: AtStake, pair: Ints, brackets: Floats, *, whole: bool) -> Floats:
    """Anderson and Björck's false position; each bracket stops by itself, whatever the others do.

    On whole numbers the answer is the last one before the crossing.
    """
    old, new, old_lead, new_lead = brackets
    close_enough = 1e-9 * np.minimum(1, np.abs(old_lead) + np.abs(new_lead))
    cuts, active = np.empty(len(pair)), np.arange(len(pair))
    for step in range(_MOST_STEPS + 1):
        low, high = np.minimum(old, new), np.maximum(old, new)
        middle = low / 2 + high / 2
        done = (high - low <= np.maximum(2.5 * sliver(middle), whole)) | (step == _MOST_STEPS)
        hit = (np.abs(new_lead) < close_enough[active]) & (not whole)
        cuts[active] = low if whole else np.where(hit, new, middle)
        going = np.flatnonzero(~(done | hit))
        if len(going) and step and step % _USUAL_STEPS == 0:
            ends = np.stack([low[going], high[going]])
            going = going[~(at_stake(ends, pair[active[going]]) < _NOTHING_AT_STAKE)]
        if not len(going):
            break
        active, old, new, old_lead, new_lead, low, high, middle = (
            array[going] for array in (active, old, new, old_lead, new_lead, low, high, middle)
        )
        if whole and len(going) <= _FEW_BRACKETS:
            ahead = np.where(old < new, old_lead, new_lead) > 0
            ends = np.stack([low, high])
            old, new, old_lead, new_lead = _sectioned(lead, pair[active], ends, ahead)
            continue
        trial = new - new_lead * (new - old) / (new_lead - old_lead)
        halve = ~((trial > low) & (trial < high)) | (step > 8 and step % 2 == 1)
        trial = np.where(halve, middle, trial)
        trial = np.where((low > 0) & (high > 16 * low), np.sqrt(low) * np.sqrt(high), trial)
        trial = np.clip(np.rint(trial), low + 1, high - 1) if whole else trial
        trial_lead = lead(trial, pair[active])
        flipped = (trial_lead > 0) != (new_lead > 0)
        shrink = 1 - trial_lead / new_lead
        old_lead = np.where(flipped, new_lead, old_lead * np.where(shrink > 0, shrink, 0.5))
        old, new, new_lead = np.where(flipped, new, old), trial, trial_lead
    return cuts


def _sectioned(lead: Lead, pair: Ints, bracket: Floats, ahead: Bools) -> Floats:
    """Narrower brackets of whole numbers, from many trials each. Only their leads' signs count."""
    low, high = bracket
    trials = np.clip(np.rint(low + _SECTIONS * (high - low)), low + 1, high - 1)
    crossed = (lead(trials, pair) > 0) != ahead
    ends, each = np.r_[low[None], trials, high[None]], np.arange(len(pair))
    at = np.r_[crossed, np.ones((1, len(pair)), bool)].argmax(axis=0)
    sign = np.where(ahead, 1.0, -1.0)
    return np.stack([ends[at, each], ends[at + 1, each], sign, -sign])


def _by_pair(pair: Ints, pairs: int, cuts: Floats) -> Floats:
    """From one flat list of cuts to a column for each pair."""
    order = np.argsort(pair, kind="stable")
    counts = np.bincount(pair, minlength=pairs)
    rank = np.arange(len(pair)) - (np.cumsum(counts) - counts)[pair[order]]
    table = np.full(((counts.max() + 1) // 2 * 2, pairs), np.inf)
    table[rank, pair[order]] = cuts[order]
    table.sort(axis=0)
    return table
