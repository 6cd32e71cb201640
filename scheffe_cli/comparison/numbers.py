"""The distance between two columns of numbers, from ranges that the pooled rows pick."""

import numpy as np

from scheffe_cli.arrays import Floats, Ints, floats
from scheffe_cli.bounds.two_sample import Tables, log_levels_by_weight
from scheffe_cli.comparison.evidence import NUMBERS, Evidence
from scheffe_cli.comparison.labels import label_shares
from scheffe_cli.comparison.place import described
from scheffe_cli.comparison.pooled import Grid, Pooled
from scheffe_cli.comparison.ranges import rank_ranges
from scheffe_cli.comparison.result import Bounds, Distance, LabelShare
from scheffe_cli.data.precision import DOUBLES
from scheffe_cli.words import number

# The missing rows, if enough to show anything, take this part of the share for listed ranges.
_MISSING = 0.125
# Unions are made of about this many stretches. Each one more raises the bar for all of them.
_STRETCHES = 32
# Past this many distinct values, the work for an upper bound on the distance is rarely repaid.
_MOST_DISTINCT = 2**16
# So few numbers, each as often on average, may be codes: they are listed as labels are.
_MOST_CODES = 11


def number_distance(evidence: Evidence, pooled: Pooled, *, rounded_alike: bool) -> Distance:
    grid, starts, ends, weights = _listed_ranges(evidence, pooled)
    tables = _both_ways(evidence, grid, starts, ends)
    sides, delta = (evidence.before, evidence.after), evidence.delta
    missing = evidence.tables(*(floats(side.missing, side.n) for side in sides))
    chance = NUMBERS["listed ranges"] * delta
    levels = log_levels_by_weight(missing, np.ones(2), _MISSING * chance)
    by_missing, chance = evidence.lower(missing, levels)[0], chance - np.exp(levels).sum()
    by_range, place = evidence.lower(
        tables, log_levels_by_weight(tables, np.tile(weights, 2), chance)
    )

    gaps = grid.before.least / pooled.before.n - grid.after.least / pooled.after.n
    widest = np.sort([gaps.argmin(), gaps.argmax()])
    each_range = np.full(2, np.log(NUMBERS["any range"] * delta / len(grid.cuts) ** 2))
    by_widest = evidence.lower(_both_ways(evidence, grid, widest[:1], widest[1:]), each_range)[0]
    by_unions = _lower_by_unions(evidence, grid)

    found = [(by_missing, evidence.missing())] * bool(by_missing)
    if by_range or by_widest or (by_unions and not by_missing):
        start, end = widest if place is None else np.c_[starts, ends][place % len(starts)]
        found.append((max(by_range, by_widest), described(evidence, pooled, grid, start, end)))
    misses = tuple(miss for _, miss in sorted(found, key=lambda pair: -pair[0]))
    alike = rounded_alike and not grid.unlike.any()
    tv_upper, shares = _by_value(evidence, pooled) if alike else (None, ())
    range_upper = min(_largest_gap(evidence, grid) + evidence.margin, tv_upper or 1.0)
    lower = max(by_missing, by_range, by_widest, by_unions)
    bounds = Bounds(1 - delta, lower, tv_upper, range_upper, evidence.margin + grid.doubt)
    return Distance(bounds, misses, shares, grid.doubt)


def _listed_ranges(evidence: Evidence, pooled: Pooled) -> tuple[Grid, Ints, Ints, Floats]:
    """Each range's two places among the cuts, and its weight. Ties merge ranges and weights."""
    rows = evidence.before.rows, evidence.after.rows
    ranges = rank_ranges(pooled.n, min(rows) / sum(rows))
    grid = pooled.grid(ranges.ranks)
    size, starts, ends = len(grid.cuts), grid.starts[ranges.first], grid.ends[ranges.last]
    # An upper tail is the rest of a lower one, and cuts with no rows between them are one cut.
    starts, ends = np.where((ends == size - 1) & (starts > 0), (0 * starts, starts), (starts, ends))
    below_cut = grid.before.least + grid.before.most + grid.after.least + grid.after.most
    first_alike = below_cut.searchsorted(below_cut)
    keys, places = np.unique(first_alike[starts] * size + first_alike[ends], return_inverse=True)
    weights = np.bincount(places, ranges.weights).astype(np.float64)
    return grid, keys // size, keys % size, weights


def _both_ways(evidence: Evidence, grid: Grid, starts: Ints, ends: Ints) -> Tables:
    """The ranges, and then the rest of the line for each. Rows in doubt count against a change."""
    before, after = grid.before, grid.after
    return evidence.tables(
        np.r_[before.surely(starts, ends), evidence.before.n - before.possibly(starts, ends)],
        np.r_[after.possibly(starts, ends), evidence.after.n - after.surely(starts, ends)],
        of_values=True,
    )


def _lower_by_unions(evidence: Evidence, grid: Grid) -> float:
    """A change in several places is larger than that on any one range."""
    below = grid.before.least + grid.after.least
    reached = below * _STRETCHES / below[-1]
    ends_one, precedes_heavy = np.diff(np.floor(reached)) > 0, np.diff(reached) >= 0.25
    cuts = np.flatnonzero(np.r_[True, ends_one | precedes_heavy] | np.r_[precedes_heavy, True])
    before = np.r_[grid.before.surely(cuts[:-1], cuts[1:]), evidence.before.missing]
    after = np.r_[grid.after.possibly(cuts[:-1], cuts[1:]), evidence.after.missing]
    return evidence.lower_by_unions(before, after, NUMBERS["unions"])


def _largest_gap(evidence: Evidence, grid: Grid) -> float:
    """At least the largest gap between the samples on a range, wherever its ends lie."""
    before, after = np.array(grid.before), np.array(grid.after)
    (least, most), (other_least, other_most) = (
        before / evidence.before.rows,
        after / evidence.after.rows,
    )
    wide = ~grid.one_cell
    lead = np.r_[most - other_least, (most[1:] - other_least[:-1])[wide]]
    lag = np.r_[other_most - least, (other_most[1:] - least[:-1])[wide]]
    return float(lead.max() + lag.max())


def _by_value(evidence: Evidence, pooled: Pooled) -> tuple[float | None, tuple[LabelShare, ...]]:
    """Where values repeat: an upper bound on the distance and, if they are few, their shares."""
    samples = pooled.before, pooled.after
    if any(len(s.values) > min(_MOST_DISTINCT, s.n - 1) or s.rank_error for s in samples):
        return None, ()
    values = [s.values if s.cells != DOUBLES else DOUBLES.round(s.values) for s in samples]
    every = np.union1d(*values)
    before, after = (
        np.r_[np.bincount(every.searchsorted(x), s.counts, len(every)), side.missing]
        for x, s, side in zip(values, samples, (evidence.before, evidence.after), strict=True)
    )
    are_codes = len(every) <= min(_MOST_CODES, pooled.n / _MOST_CODES)
    are_codes &= not any(sample.censoring for sample in samples)
    names = [number(value, 15) for value in every.tolist()] if are_codes else []
    return evidence.upper(before, after), label_shares(evidence, names, before, after)
