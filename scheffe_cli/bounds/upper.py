"""Upper bounds on the distance from the truth of one candidate, however it was picked."""

from itertools import islice

import numpy as np

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.bounds.allowances import CDF_ERROR, Allowances
from scheffe_cli.bounds.deviations import fixed_sets_allowance
from scheffe_cli.bounds.discrepancy import Discrepancy


def range_upper(found: Discrepancy, allowances: Allowances) -> float:
    """|h(I) - p(I)| <= ‖h - μ‖_1 + Kuiper's allowance, for every interval I."""
    # Between two points both CDFs rise, so μ - h is at most μ at the second less h at the first.
    highest = np.max(found.observed[1::2] - found.expected[0, ::2])
    lowest = np.min(found.observed[::2] - found.expected[0, 1::2])
    return min(1.0, float(highest - lowest) + allowances.margin)


def discrete_upper(overlaps: Floats, allowances: Allowances) -> float:
    """TV(p, h) <= TV(μ, h) + Hoeffding's allowance for {p > h}, for a fixed h.

    `overlaps` is min(μ, h) on each value in the sample.
    """
    chance = allowances.chance("excess sets")
    allowance = fixed_sets_allowance(allowances.n, allowances.size, chance) + CDF_ERROR
    return min(1.0, float(1 - overlaps.sum()) + allowance)


def fitted_discrete_upper(overlaps: Floats, cells: Floats | None, allowances: Allowances) -> float:
    """TV(p, h) <= 1 - Σ min(μ, h) + ε_K, with the sum over any K values, for any h.

    `cells` numbers the values, if all of p lies on a lattice. Any choice among a row of cells is
    then at most half as many intervals.
    """
    order = np.argsort(-overlaps, kind="stable")
    pieces = np.arange(1.0, len(order) + 1)
    if cells is not None:
        span = np.maximum.accumulate(cells[order]) - np.minimum.accumulate(cells[order]) + 1
        pieces = np.minimum(pieces, np.ceil(span / 2))
    return min(1.0, float(np.min(1 - np.cumsum(overlaps[order]) + allowances.intervals(pieces))))


def row_certificate(overclaims: Floats, pieces: Floats, allowances: Allowances) -> float:
    """TV(p, h) <= 2 OPT + the largest overclaim of h's whole row, each with its allowance."""
    return float(np.max(np.maximum(overclaims, 0) + allowances.played_row(pieces)))


def family_certificate(found: Discrepancy, pieces: int, allowances: Allowances) -> float:
    """TV(p, h) <= 2 OPT + ‖h - μ‖_K + ε_K, over a family that h exceeds on at most K intervals."""
    norm, runs = found.full_norm()
    if pieces < runs[0]:
        norm = next(islice(found.norms(), pieces - 1, None))
    return float((norm + 2 * pieces * found.hidden() + allowances.intervals(floats(pieces)))[0])
