"""How far apart two distributions are, from a sample of each.

Write p = (1-λ)c + λp' and q = (1-λ)c + λq', with λ their TV distance. The rows that came from c
are dealt to the two samples at random, so Fisher's exact test applies to them, on any sets that
the pooled rows pick. The other rows are binomial in number. docs/compare-methods.md has the proofs.
"""

from bisect import bisect_left
from math import expm1, log, log1p, sqrt
from typing import NamedTuple

import numpy as np
from scipy import special

from scheffe_cli.arrays import Bools, Floats, Ints

# The search for the lower bound stops when its two ends are within this factor.
_PRECISION = 1.001
# More boxes for the unshared rows would cost time, and add next to nothing.
_BOXES = 4
# Near any level in use, the log of a p-value is less than this below minus the deviance.
_BEYOND_DEVIANCE = 4.0


class Tables(NamedTuple):
    """For each set, the rows of two samples in it and out of it. The first sample may lead."""

    first_in: Floats
    first_out: Floats
    second_in: Floats
    second_out: Floats

    def take(self, which: Ints) -> "Tables":
        return Tables(*(cell[which] for cell in self))


@np.errstate(divide="ignore", invalid="ignore")
def log_fisher_tail(tables: Tables) -> Floats:
    """The log of Fisher's one-sided p-value, or a little more.

    The hypergeometric tail falls at least as fast as a geometric series. Stirling's formula keeps
    its first term accurate at counts where differences of log factorials would not be.
    """
    a, b, c, d = cells = np.array(tables)
    rows, columns, total = np.array([a + b, c + d]), np.array([a + c, b + d]), cells.sum(0)
    expected = (rows[:, None] * columns).reshape(cells.shape) / total
    excess = np.multiply.outer([1, -1, -1, 1], (a * d - b * c) / total)
    deviance = (special.xlog1py(cells, np.maximum(excess / expected, -1)) - excess).sum(0)
    first = _stirling(np.r_[rows, columns], 0) - _stirling(np.r_[cells, [total]], 1) - deviance
    ratio = b * c / ((a + 1) * (d + 1))
    return np.where(a * d > b * c, np.minimum(first - np.log1p(-ratio), 0), 0.0)


def _stirling(counts: Floats, shift: int) -> Floats:
    """Σ log k! - (k log k - k): from above at shift 0, from below at 1 (Robbins 1955)."""
    terms = np.log(2 * np.pi * counts) / 2 + 1 / (12 * counts + shift)
    return np.asarray(np.where(counts > 0, terms, 0).sum(0))


@np.errstate(divide="ignore", invalid="ignore")
def log_levels_by_weight(tables: Tables, weights: Floats, chance: float) -> Floats:
    """Bonferroni's levels, with none spent on a set too small ever to reach its own.

    Only the margins of the tables are used, and those belong to the pooled rows.
    """
    a, b, c, d = tables
    rows, own = np.where(a + c <= a + b, (a + c, a + b), (b + d, c + d))
    least = special.betaln(a + b + c + d - rows + 1, rows) - special.betaln(own - rows + 1, rows)
    needed = np.where(rows > 0, least - np.log(weights), np.inf)
    order = np.argsort(needed)
    reached = needed[order] <= log(chance) - np.log(weights[order].cumsum())
    kept = needed < needed[order[~reached]].min(initial=np.inf)
    return np.where(kept, log(chance) + np.log(weights / weights[kept].sum()), -np.inf)


def log_levels_of_unions(pooled: Floats, chance: float) -> Floats:
    """Levels for the first 1, 2, ... k-1 of k cells, that add up to the chance over every union.

    Half is spread evenly. The rest favours few cells, or all but a few, and well-filled ones.
    """
    k = len(pooled)
    log_draws, sizes = np.log((1 / k + pooled / pooled.sum()) / 2), np.arange(1, k)
    by_size = special.gammaln(sizes) - np.log(sizes + 1)
    few, all_but_few = (by_size + draws.cumsum()[:-1] for draws in (log_draws, log_draws[::-1]))
    favoured = np.logaddexp(few, all_but_few[::-1]) - log(4)
    return np.asarray(log(chance) + np.logaddexp(favoured, -(k + 1) * log(2)))


def box_chances(chance: float, boxes: int) -> Floats:
    """Chances a_1 > ... > a_J, so that for some j one limit holds at a_j and another at a_(J+1-j).

    The two limits are from independent samples. This is Fisher's product of p-values, in steps:
    with a_j = c^(j/J), all the boxes fail together with chance at most c (1 + J (1 - c^(1/J))).
    """
    too_small = chance / (1 + boxes)
    least = chance / (1 + boxes * (1 - too_small ** (1 / boxes)))
    return np.asarray(least ** (np.arange(1, boxes + 1) / boxes))


def unshared_rows(n: int, distance: float, chance: float) -> int:
    """The most rows of n that are not from c, but for the chance: a binomial quantile."""

    def enough(rows: int) -> bool:
        return bool(special.betainc(rows + 1, n - rows, distance) <= chance)

    # Bernstein's inequality only shortens the search.
    most = n * distance + sqrt(-2 * n * distance * log(chance)) - log(chance)
    return bisect_left(range(min(n, int(most) + 1)), True, key=enough)


def still_shown(tables: Tables, log_levels: Floats, first_rows: int, second_rows: int) -> Bools:
    """Whether each lead stays significant when so many rows are taken where it hurts most."""
    reduced = tables._replace(
        first_in=np.maximum(tables.first_in - first_rows, 0),
        second_out=np.maximum(tables.second_out - second_rows, 0),
    )
    return log_fisher_tail(reduced) <= log_levels


def distance_lower(
    tables: Tables, log_levels: Floats, n: int, m: int, chance: float
) -> tuple[float, int | None]:
    """A lower bound on TV(p, q), and the set that shows it; or 0 and None.

    It fails with at most the sum of the levels plus the chance. n and m count all the rows. The
    split into shared and unshared rows is that of Michel, Näf and Meinshausen (2020).
    """
    sets = _promising(tables, log_levels)
    if len(sets):
        sets = sets[still_shown(tables.take(sets), log_levels[sets], 0, 0)]
    if not len(sets):
        return 0.0, None
    chances = box_chances(chance, _BOXES).tolist()
    # Up to this distance, no row at all need be taken.
    low, high = -expm1(log1p(-chances[-1]) / max(n, m)), 1.0
    while high > low * _PRECISION:
        middle, kept = sqrt(low) * sqrt(high), sets
        for first, second in zip(chances, reversed(chances), strict=True):
            taken = unshared_rows(n, middle, first), unshared_rows(m, middle, second)
            if not len(kept := kept[still_shown(tables.take(kept), log_levels[kept], *taken)]):
                high = middle
                break
        else:
            low, sets = middle, kept
    return low, int(sets[(log_fisher_tail(tables.take(sets)) - log_levels[sets]).argmin()])


@np.errstate(divide="ignore", invalid="ignore")
def _promising(tables: Tables, log_levels: Floats) -> Ints:
    """The few sets worth testing. Pearson's statistic is at least the deviance, and cheaper."""
    a, b, c, d = tables
    lead = a * d - b * c
    pearson = lead**2 * (a + b + c + d) / ((a + b) * (c + d) * (a + c) * (b + d))
    return np.flatnonzero((lead > 0) & (pearson + _BEYOND_DEVIANCE >= -log_levels))


def gap_allowance(n: int, m: int, chance: float) -> float:
    """How far μ - ν can fall short of p - q on the one set where that is largest (Hoeffding)."""
    return sqrt(-log(chance) / 2 * (1 / n + 1 / m))
