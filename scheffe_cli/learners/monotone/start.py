"""Where a falling distribution starts. The least value will not do: one outlier moves it anywhere.

A fit that starts too early must be flat up to the true start, and so puts mass where there are few
draws. The first draws are dropped when that misplaced mass outweighs them.
"""

from math import log, sqrt

import numpy as np

from scheffe_cli.arrays import Floats, Ints, floats
from scheffe_cli.fitting.score import group_price as run_price
from scheffe_cli.learners.monotone.draws import LEAST_DISTINCT, Draws, best_cut

_ROUNDS = 24
# The mass that a draw must misplace to be dropped, as a multiple of its own: as a rule, just
# before a clear jump, and where the data have no start to find.
_USUAL_ODDS, _LEDGE_ODDS, _ISOLATED_ODDS = 1.0, 0.15, 100.0
# A larger share that rises smoothly into the rest is the data's own flank, not outliers.
_MOST_FLANK = 0.035
# A larger share that lies thick against the rest is part of the data too.
_MOST_LEDGE = 0.125


def first_kept(draws: Draws, allowed: float) -> tuple[int, bool]:
    """The cut before which draws are outliers, and whether the data climb gradually past it."""
    limit = min(int(draws.cut_at(floats(allowed + 1e-6))[0]) - 1, len(draws) - LEAST_DISTINCT)
    cut = _past_costly_draws(draws, limit, _USUAL_ODDS)
    climbs = _climbs_through(draws, cut)
    ledge = _past_ledge(draws.between(cut, len(draws)), limit - cut, 0.6 if climbs else 0.9)
    if ledge and draws.count_before(cut + ledge) <= _MOST_LEDGE * draws.n:
        return cut + ledge, False
    if not climbs:
        return cut, False
    if draws.count_before(cut) > _MOST_FLANK * draws.n:
        cut = _past_costly_draws(draws, limit, _ISOLATED_ODDS)
    return cut, True


def _past_costly_draws(draws: Draws, limit: int, odds: float) -> int:
    first = 0
    for _ in range(_ROUNDS):
        cut, saving = _best_drop(draws.between(first, len(draws)), limit - first, odds)
        if saving < min(run_price(draws.n), draws.n / 3):
            break
        first += cut
    return first


def _best_drop(draws: Draws, limit: int, odds: float) -> tuple[int, float]:
    """The cut with most misplaced mass before it, less `odds` for each draw; and that saving."""
    if limit < 1:
        return 0, 0.0
    fit = draws.grenander(float(draws.cell_start(draws.values[0])))

    def saving(cuts: Ints) -> Floats:
        return fit.below(draws.cell_start(draws.values[cuts])) - (1 + odds) * draws.before(cuts)

    cut = best_cut(saving, 1, limit)
    return cut, float(saving(np.array([cut]))[0])


def _past_ledge(draws: Draws, limit: int, highest: float) -> int:
    """Either the draws that lie thick before a jump are outliers, or those that tower over them.

    Choose so that being wrong costs the smaller multiple of the outliers' own mass. A ledge
    is at most `highest` times as dense as what follows it.
    """
    cut, saving = _best_drop(draws, limit, _LEDGE_ODDS)
    dropped = draws.count_before(cut)
    if saving < run_price(draws.n) + 3 * sqrt(dropped):
        return 0
    start = float(draws.cell_start(draws.values[cut]))
    brink = draws.cell_start(start - (start - draws.values[:1]) / 4)
    drawn = dropped - draws.count_before(int(draws.values.searchsorted(brink[0])))
    ledge = (drawn + 3 * sqrt(drawn)) / (start - brink[0])
    fit = draws.between(cut, len(draws)).grenander(start)
    towering = np.maximum(fit.masses - ledge * fit.widths, 0).sum()
    jumps = ledge < highest * _heights_near(draws, cut, 0.7, 1.3)[1]
    return cut if jumps and dropped / towering < 1 + _LEDGE_ODDS + saving / dropped else 0


def _climbs_through(draws: Draws, cut: int) -> bool:
    """Whether the density makes no great jump at the cut, and goes on rising after it."""
    if draws.count_before(cut) < 20:
        return False
    before, after = _heights_near(draws, cut, 0.7, 1.3)
    _, next_, later = _heights_near(draws, cut, 0.7, 2, 3)
    return bool(before > after / 4 and later > 1.1 * next_)


def _heights_near(draws: Draws, cut: int, earlier: float, *later: float) -> Floats:
    """The densities between the cut and ranks that are these multiples of its own."""
    first, *rest = draws.cut_at(draws.count_before(cut) * floats(earlier, *later))
    onward = np.maximum(rest, cut + 1 + np.arange(len(rest)))
    cuts = np.minimum(np.r_[min(first, cut - 1), cut, onward], len(draws) - 1)
    return np.diff(draws.before(cuts)) / np.diff(draws.values[cuts])


def opened(draws: Draws, cut: int) -> tuple[Draws, float]:
    """The draws from the cut on, and their start, which for rounded data may be inside a cell."""
    lattice = draws.lattice
    if lattice is None or draws.whole:
        return draws.between(cut, len(draws)), float(draws.cell_start(draws.values[cut]))

    def counts(first: int, cells: Floats) -> Floats:
        edges = lattice.lower_edge(lattice.cell(draws.values[first]) + cells)
        return np.diff(draws.before(draws.values.searchsorted(edges)))

    background, partial = counts(cut, floats(-2, -1, 0))
    if partial > 2 * background + 3 * sqrt(background):
        cut -= 1
    first, second, third = np.maximum(counts(cut, floats(0, 1, 2, 3)), 1)
    # What the first cell would hold if it were full, and the share of it that is covered.
    full = second * np.clip(second / third, 1, 2) ** 0.5
    covered = first / full
    noise = 3 * sqrt(1 / first + 2 / second)
    point = float(draws.values[cut])
    if covered >= 0.75 or log(covered) > -noise / 2:
        start = float(draws.cell_start(draws.values[cut]))
    elif abs(log(2 * covered)) < noise + log(full / second):
        start = point
    else:
        start = point + lattice.step * (0.5 - float(covered))
    return draws.between(cut, len(draws)), start
