"""Lower bounds on TV(p, h) from intervals. They hold for any h, fitted or not."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.bounds.allowances import CDF_ERROR, Allowances
from scheffe_cli.bounds.discrepancy import Discrepancy
from scheffe_cli.bounds.rank_pairs import mass_limits, rank_pairs

# The searches stop at unions of this many intervals, and at sums of this many rank pairs.
_MOST_PIECES = 64
_MOST_PAIRS = 8


@dataclass(frozen=True, eq=False)
class Evidence:
    """For each of m candidates: TV(p, h) >= distance, and the range that shows most of that."""

    distance: Floats
    low: Floats
    high: Floats
    expected: Floats
    observed: Floats

    @classmethod
    def between(cls, found: Discrepancy, start: Ints, stop: Ints, distance: Floats) -> "Evidence":
        members = np.arange(len(start))
        expected = found.expected[members, stop] - found.expected[members, start]
        observed = found.observed[stop] - found.observed[start]
        return cls(distance, *found.ends(start, stop), expected, observed)

    def take(self, members: Ints) -> "Evidence":
        return Evidence(*(field[members] for field in vars(self).values()))

    def or_stronger(self, other: "Evidence", members: Ints | None = None) -> "Evidence":
        """With the other's wherever it shows more. That may be about some members only."""
        members = np.arange(len(other.distance)) if members is None else members
        stronger = other.distance > np.maximum(self.distance[members], 0)
        if not stronger.any():
            return self
        merged = np.array(list(vars(self).values()))
        merged[:, members[stronger]] = np.array(list(vars(other).values()))[:, stronger]
        return Evidence(*merged)


def on_half_lines(found: Discrepancy, allowances: Allowances) -> Evidence:
    """TV(p, h) >= |μ - h|(A) - Massart's allowance, for any half-line A."""
    cut = np.abs(found.path).argmax(axis=1)
    gap = np.abs(found.path[np.arange(len(cut)), cut])
    # A half-line and its complement show the same, so name the one with fewer draws.
    left = found.observed[cut] <= 0.5
    start, stop = np.where(left, 0, cut), np.where(left, cut, len(found.observed) - 1)
    return Evidence.between(found, start, stop, gap - allowances.half_lines)


def on_intervals(found: Discrepancy, allowances: Allowances) -> Evidence:
    """TV(p, h) >= ‖h - μ‖_1 - Kuiper's allowance."""
    highest = len(found.observed) - 1 - found.path[:, ::-1].argmax(axis=1)
    start, stop = np.sort([found.path.argmin(axis=1), highest], axis=0)
    return Evidence.between(found, start, stop, np.ptp(found.path, axis=1) - allowances.margin)


def on_unions(found: Discrepancy, allowances: Allowances) -> Floats:
    """TV(p, h) >= ‖h - μ‖_K - ε_K, for every K."""
    ceiling, runs = found.full_norm()
    epsilons = allowances.intervals(np.arange(1.0, _MOST_PIECES + 2))
    lower, previous = ceiling - allowances.intervals(runs), np.zeros(len(ceiling))
    searching = np.ones(len(ceiling), dtype=bool)
    for done, norm in enumerate(islice(found.norms(), _MOST_PIECES), start=1):
        lower = np.where(searching, np.maximum(lower, norm - epsilons[done - 1]), lower)
        # No further interval gains more than the last. Stop when even a run of them cannot pay.
        more = min(3 * done, _MOST_PIECES + 1 - done)
        hoped = np.minimum(norm + more * (norm - previous), ceiling)
        searching &= hoped - epsilons[done + more - 1] > np.maximum(lower, 0)
        if not searching.any():
            break
        previous = norm
    return np.asarray(lower)


def on_rank_pairs(
    found: Discrepancy, least: Floats, most: Floats, allowances: Allowances
) -> Evidence:
    """TV(p, h) >= Σ L - h([X_i, X_j]), and >= Σ h((X_i, X_j)) - U, over pairs that do not overlap.

    At each rank of the system, least <= X <= most. They differ only after thinning.
    """
    pairs = rank_pairs(allowances.n)
    lower_limits, upper_limits = mass_limits(allowances.n, allowances.chance("rank pairs"))
    before, after = found.cuts_around(least)[0], found.cuts_around(most)[1]
    closed = before[pairs.first], after[pairs.last]
    opened = after[pairs.first], before[pairs.last]

    def summed(cuts: tuple[Ints, Ints], sign: int, limits: Floats) -> Evidence:
        masses = found.expected.take(cuts[1], axis=1) - found.expected.take(cuts[0], axis=1)
        terms = sign * (limits - masses)
        best = terms.argmax(axis=1)
        totals = np.array([_disjoint_sum(row, pairs.first, pairs.last) for row in terms])
        return Evidence.between(found, *_worse_tail(found, cuts[0][best], cuts[1][best]), totals)

    excess = summed(closed, +1, lower_limits - allowances.excess_error)
    return excess.or_stronger(summed(opened, -1, upper_limits + CDF_ERROR))


def _disjoint_sum(terms: Floats, first: Ints, last: Ints) -> float:
    """Take the largest term, drop those that overlap it, and repeat."""
    left, total = np.flatnonzero(terms > 0), 0.0
    for _ in range(_MOST_PAIRS):
        if not len(left):
            break
        best = left[terms[left].argmax()]
        total += float(terms[best])
        left = left[(last[left] <= first[best]) | (first[left] >= last[best])]
    return total


def _worse_tail(found: Discrepancy, start: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """An interval that holds most of the draws is evidence about the two tails beside it."""
    members, end = np.arange(len(start)), len(found.observed) - 1
    wide = found.observed[stop] - found.observed[start] > 0.5
    left = np.abs(found.path[members, start]) > np.abs(found.path[members, stop])
    return (
        np.where(wide, np.where(left, 0, stop), start),
        np.where(wide, np.where(left, start, end), stop),
    )
