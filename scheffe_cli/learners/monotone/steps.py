"""Falling histograms with few pieces: Grenander's steps merged, and Birgé's fixed bins."""

from math import log

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats, Ints, floats
from scheffe_cli.learners.monotone.draws import best_cut
from scheffe_cli.learners.monotone.staircase import Staircase
from scheffe_cli.learners.monotone.support import Support

_BINS = 1500
_MOST_MOVED = 40


def steps_price(n: float, jumps: int) -> float:
    """In log-likelihood, against the curves. It is a little below what a curve pays for jumps."""
    return jumps * (1.7 + 0.4 * log(n)) + 0.8 * min(jumps, 1)


def merged_steps(support: Support) -> Staircase:
    """Those of Grenander's jumps that repay their price, each moved to its likeliest draw."""
    # For one more height, and for saying where it begins.
    price = max(0.65 * log(support.draws.n) - 0.5, 2.0)
    steps = _merged(support.binned(support.draws.quantile_edges(_BINS)).falling(), price)
    if len(steps.masses) > _MOST_MOVED:
        return steps
    edges = steps.edges.copy()
    for jump in range(1, len(edges) - 1):
        edges[jump] = _likeliest_jump(support, edges[jump - 1 : jump + 2])
    return _merged(support.binned(edges).falling(), price)


def birge_histogram(support: Support) -> Staircase:
    """Bins that widen geometrically from the start, pooled where they fail to fall."""
    draws = support.draws
    count = int(2 * draws.n ** (1 / 3)) + 1
    cut = max(int(draws.cut_at(floats(draws.n / count))[0]), 1 if draws.lattice else 3)
    first = float(draws.edge(np.array(min(cut, len(draws)))))
    return support.binned(support.geometric_edges(first, min(count, 200))).falling()


def _flat_likelihood(counts: Floats, widths: Floats) -> Floats:
    return np.asarray(special.xlogy(counts, counts) - counts * np.log(widths))


def _merged(steps: Staircase, price: float) -> Staircase:
    """The best penalised likelihood over all subsets of the edges, by dynamic programming."""
    edges, below = steps.edges, steps.cumulative
    best, previous = np.zeros(len(edges)), np.zeros(len(edges), dtype=np.int64)
    for end in range(1, len(edges)):
        totals = best[:end] + _flat_likelihood(below[end] - below[:end], edges[end] - edges[:end])
        previous[end] = totals.argmax()
        best[end] = totals[previous[end]] - price
    kept = [len(edges) - 1]
    while kept[-1]:
        kept.append(int(previous[kept[-1]]))
    return steps.keeping(np.array(kept[::-1]))


def _likeliest_jump(support: Support, around: Floats) -> float:
    """Where the middle one of three edges is best put."""
    draws, (left, jump, right) = support.draws, around
    first, last = draws.values.searchsorted([left, right], "right").tolist()
    first = 0 if left == support.start else first
    least = max(first + 1, 1 if draws.lattice else 3)
    if least >= last:
        return float(jump)
    before, through = draws.before(np.array([first, last]))

    def likelihood(cuts: Ints) -> Floats:
        edges, below = draws.edge(cuts), draws.before(cuts)
        counts, widths = (
            np.array([below - before, through - below]),
            np.array([edges - left, right - edges]),
        )
        falls = counts[0] / widths[0] > counts[1] / widths[1]
        return np.where(falls, _flat_likelihood(counts, widths).sum(axis=0), -np.inf)

    cut = np.array([best_cut(likelihood, least, last - 1)])
    return float(draws.edge(cut)[0] if np.isfinite(likelihood(cut)[0]) else jump)
