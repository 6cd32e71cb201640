"""Which bins hold draws that the model should not have to explain.

A stray bin is fitted by its own count, so it pulls on no parameter. That freedom has a price in
log-likelihood, and the bins set aside are those that repay it.
"""

from dataclasses import dataclass
from math import log

import numpy as np
from scipy import special

from scheffe_cli.arrays import Bools, Floats
from scheffe_cli.fitting.bins import Bins
from scheffe_cli.fitting.scoring import FLOOR

# More than this share is no longer a few outliers: the model is wrong.
MOST_STRAY = 0.25

BIN_PRICE = 0.5
# With this price a bin pays only if it holds about twice what the model expects, which is when
# its draws are more likely outliers than not.
DRAW_PRICE = 0.35
# Draws in the model's own bulk pull on it only gently, and real data are lumpy there. To be called
# stray they must be about ten times as many as expected.
_BULK_PRICE = 1.5
_BULK_TAIL = 0.06


def run_price(n: float) -> float:
    """The price of each stretch of stray bins, for saying where it starts and ends."""
    return 2 + log(n) / 2


@dataclass(frozen=True)
class Stray:
    share: float = 0.0
    ranges: tuple[tuple[float, float], ...] = ()
    """The least and the greatest value of each stretch that was set aside."""


def expected_counts(bins: Bins, masses: Floats, aside: Bools) -> Floats:
    """What the model expects in each bin, scaled to account for the kept draws alone."""
    scale = bins.counts[~aside].sum() / max(masses[~aside].sum(), FLOOR)
    return np.asarray(np.maximum(masses * scale, FLOOR))


def priced_likelihood(bins: Bins, masses: Floats, aside: Bools) -> float:
    """The log-likelihood of all the bins, less the price of those set aside."""
    expected = expected_counts(bins, masses, aside)
    explained = np.where(aside, bins.counts * bins.focus, expected)
    excess = (np.maximum(bins.counts - expected, 0) * _draw_prices(masses))[aside].sum()
    price = BIN_PRICE * aside.sum() + excess + run_price(bins.n) * len(_runs(bins, aside))
    return float(special.xlogy(bins.counts, explained / bins.n).sum() - price)


def lack_of_fit(bins: Bins, masses: Floats, aside: Bools) -> float:
    """The Kullback-Leibler divergence of the kept bins from the model, less what chance gives."""
    counts, expected = (
        (bins.counts * bins.focus)[~aside],
        expected_counts(bins, masses, aside)[~aside],
    )
    surprise = special.xlogy(bins.counts[~aside], counts / expected).sum()
    return float(surprise - np.count_nonzero(counts)) / bins.n


def worth_setting_aside(bins: Bins, masses: Floats, aside: Bools) -> Bools:
    """The stretches of bins that repay their price, given the model fitted without `aside`."""
    used = np.flatnonzero(bins.counts)
    counts, expected = bins.counts[used], expected_counts(bins, masses, aside)[used]
    excess = np.maximum(counts - expected, 0)
    gain = counts * (np.log(counts * bins.focus[used]) - np.log(expected)) - excess * (
        1 + _draw_prices(masses)[used]
    )
    # Where the model misses everywhere, as on heaped data, an excess must stand out from that.
    misfit = (counts - expected / bins.focus[used]) ** 2 / counts
    typical = misfit[~aside[used] & (counts >= 5)]
    dispersion = max(1.0, float(np.median(typical)) / 0.7) if len(typical) >= 8 else 1.0
    gain = np.where(excess > 0, np.minimum(gain, gain / dispersion), 0) - BIN_PRICE
    if bins.heaped:
        # Every heap is an excess, so only values far out can be told from one.
        gain = np.where(_tails(masses)[used] < 0.01 / bins.n, gain, -BIN_PRICE)
    gain = np.where(expected <= FLOOR, np.inf, gain)
    chosen = np.zeros(len(bins.counts), dtype=bool)
    chosen[used] = _best_stretches(np.minimum(gain, 1e18).tolist(), run_price(bins.n))
    return chosen


def _tails(masses: Floats) -> Floats:
    """The model's mass in each bin and beyond it, on the side where that is less."""
    return np.minimum(np.cumsum(masses), np.cumsum(masses[::-1])[::-1])


def _draw_prices(masses: Floats) -> Floats:
    return np.where(_tails(masses) > _BULK_TAIL, _BULK_PRICE, DRAW_PRICE)


def _best_stretches(gains: list[float], price: float) -> list[bool]:
    """Viterbi's recursion. `lead` is the best total inside a stretch, less the best outside."""
    leads, lead = [], -price
    for gain in gains:
        lead = min(max(lead, -price), 0.0) + gain
        leads.append(lead)
    inside, marks = False, []
    for lead in reversed(leads):
        inside = lead > (-price if inside else 0.0)
        marks.append(inside)
    return marks[::-1]


def outside_core(bins: Bins) -> Bools:
    """A first guess that needs no model: what lies past the point where the data thin out."""
    ranks = np.cumsum(bins.counts) / bins.n
    aside = np.zeros(len(ranks), dtype=bool)
    used = bins.counts > 0
    density = bins.counts * bins.focus / bins.widths
    for side, rank in (
        (slice(None), ranks - bins.counts / bins.n),
        (slice(None, None, -1), 1 - ranks),
    ):
        flank = used & (rank <= 0.4) & (rank + bins.counts / bins.n >= 0.15)
        outer = int(np.count_nonzero(rank + bins.counts / bins.n < MOST_STRAY))
        surplus = (bins.counts - np.median(density[flank]) / 8 * bins.widths)[side][1:outer]
        if len(surplus):
            aside[side][: 1 + int(np.r_[np.cumsum(surplus[::-1])[::-1], 0].argmax())] = True
    aside &= used
    return aside if bins.counts[aside].sum() <= MOST_STRAY * bins.n else np.zeros_like(aside)


def describe(bins: Bins, expected: Floats, aside: Bools) -> Stray:
    excess = np.where(bins.counts > 2 * expected, bins.counts - np.floor(expected), 0)
    ranges = tuple((float(bins.first[a]), float(bins.last[b])) for a, b in _runs(bins, aside))
    share = np.maximum(excess, bins.counts - expected)[aside].sum() / bins.n
    return Stray(float(share), ranges)


def _runs(bins: Bins, aside: Bools) -> list[tuple[int, int]]:
    """The first and last bin of each stretch. Empty bins do not interrupt one."""
    used = np.flatnonzero(bins.counts)
    changes = np.flatnonzero(np.diff(aside[used], prepend=False, append=False))
    return list(zip(used[changes[::2]].tolist(), used[changes[1::2] - 1].tolist(), strict=True))
