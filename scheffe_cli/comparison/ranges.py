"""Which ranges of pooled ranks are tested, and with what weight. They depend on sizes alone.

One sample's rank pairs serve worse: there a lone value can be evidence, and here it takes a dozen.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scheffe_cli.arrays import Floats, Ints

# The evenly spaced ranks number at most this, so that the cost does not grow with the rows.
_GRID = 2048
# Two samples of a size can differ significantly on no fewer rows than about this, or in a window,
# where there are many to choose from, twice as many. Uneven samples need fewer.
_LEAST_TAIL = 12
# A window's start moves by a third of its length.
_STEPS = 3
# The weight of single values, beside 1 for each other kind. Where none repeats, none is spent.
_REPEATED = 0.5


class RankRanges(NamedTuple):
    """Each runs from one pooled order statistic to another, both included."""

    ranks: Ints
    first: Ints
    """Places in `ranks`."""
    last: Ints
    weights: Floats


@lru_cache(maxsize=16)
def rank_ranges(total: int, smaller: float) -> RankRanges:
    """Equal weights for a shift, one tail, the spread and a window; less for a repeated value.

    `smaller` is the smaller sample's share of the rows.
    """
    least = max(_LEAST_TAIL / -np.log2(smaller), 1)
    spacing = -(-total // _GRID)
    eighths = total * np.arange(1, 8) / 8
    tails = _falling(total / 16, least, 2**0.5)
    trimmed = _falling(total / 4, least / 2, 2)
    lengths = _falling(total / 4, max(2 * least, 2 * _STEPS * spacing), 2**0.5)
    kinds = [
        _from_either_end(eighths, total),
        _from_either_end(tails, total),
        np.array([trimmed + 1, total - trimmed, np.ones(len(trimmed))]),
        np.hstack([np.empty((3, 0)), *(_windows(length, total, spacing) for length in lengths)]),
    ]
    evenly = np.arange(1, total + 1, spacing)
    lone = evenly, evenly, np.full(len(evenly), _REPEATED / len(evenly))
    first, last, weights = np.hstack([*((a, b, w / w.sum()) for a, b, w in kinds), lone])
    first, last = (np.floor(end).astype(np.int64).clip(1, total) for end in (first, last))
    ranks = np.unique(np.r_[first, last, total])
    places = ranks.searchsorted(np.array([first, last]))
    return RankRanges(ranks, places[0], places[1], weights)


def _falling(most: float, least: float, factor: float) -> Floats:
    return np.asarray(most / factor ** np.arange(np.log(most / least) / np.log(factor)))


def _from_either_end(lengths: Floats, total: int) -> Floats:
    """Rows of first ranks, last ranks and weights."""
    lengths, ones = np.maximum(np.rint(lengths), 1), np.ones(len(lengths))
    return np.hstack([(ones, lengths, ones), (total + 1 - lengths, total * ones, ones)])


def _windows(length: float, total: int, spacing: int) -> Floats:
    """Wide ones get less weight, since the other kinds find much of what they would."""
    starts = np.arange(0, total - length + 1, length / _STEPS)
    first, last = np.rint(np.array([starts, starts + length]) / spacing) * spacing + 1
    return np.array([first, last, np.full(len(starts), 1 / len(starts) / np.sqrt(length))])
