"""How many independent draws the rows are worth, when each resembles its neighbours.

This is an estimate. The bounds are about the shares of half-lines and intervals, so it looks at
the series "at or below a quantile" and "between two quantiles", and takes the worst.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.data.sample import Sample

_LEVELS = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
# Each check takes independent rows for dependent ones with about this chance, so that shuffling
# them all but never changes a result.
_FALSE_ALARM = 3e-6
_LEAST_SURPRISE = special.ndtri(_FALSE_ALARM) ** 2 / 2
# Slow drift shows as differences among this many stretches of the file.
_STRETCHES = 16
_MOST_BLOCKS = 8192


def effective_n(sample: Sample) -> int:
    """n, unless dependence is clearly shown. Sorted columns and tables of counts have no order."""
    if (order := sample.order) is None:
        return sample.n
    is_sorted = _grouped if sample.labels is not None else _monotone
    if is_sorted(order.head) and is_sorted(order.spread):
        return sample.n
    if sample.n > len(order.head) and (time := correlation_time(order.spread)) > 1:
        # Where even every k-th row depends on the last, the rows between them add little.
        return max(int(len(order.spread) / time), 1)
    return max(int(sample.n / correlation_time(order.head)), 1)


def correlation_time(series: Floats) -> float:
    """How many rows are worth one independent draw: exactly 1 unless more is clearly shown."""
    rank, top = _coarse_ranks(series)
    if not top:
        return 1.0
    # Each series is a function of the coarse rank, so small tables of that give all their sums.
    below = np.arange(top + 1) <= np.arange(top)[:, None]
    inside = np.vstack([below, below[::-1][: top // 2] ^ below[: top // 2]])
    steps = np.bincount(rank[:-1] * np.uint8(top + 1) + rank[1:], minlength=(top + 1) ** 2)
    steps = steps.reshape(top + 1, top + 1)
    counts = steps.sum(axis=1) + (np.arange(top + 1) == rank[-1])
    centred = inside - (inside @ counts / len(rank))[:, None]
    time = 1.0
    # The rank itself, their sum, shows dependence in the fewest rows.
    if _neighbours_agree(np.vstack([centred, centred[:top].sum(axis=0)]), counts, steps):
        time = max(time, *(_geyer_time(row[rank]) for row in centred))
    length = len(rank) // _STRETCHES
    stretches = rank[: length * _STRETCHES].reshape(_STRETCHES, length)
    tallies = np.array([np.bincount(stretch, minlength=top + 1) for stretch in stretches])
    return max(time, _drift_time(inside @ tallies.T, length, time))


def _monotone(series: Floats) -> bool:
    return bool((series[1:] >= series[:-1]).all() or (series[1:] <= series[:-1]).all())


def _grouped(codes: Floats) -> bool:
    """Whether each label fills one run, as it does after sorting by any collation."""
    runs = codes[np.r_[True, codes[1:] != codes[:-1]]]
    return len(np.unique(runs)) == len(runs)


def _coarse_ranks(series: Floats) -> tuple[NDArray[np.uint8], int]:
    """How many of the quantiles each value passes, and how many split the values differently."""
    ordered = np.sort(series)
    if not (under_top := ordered.searchsorted(ordered[-1])):
        return np.zeros(len(series), dtype=np.uint8), 0
    places = np.minimum((_LEVELS * len(series)).astype(np.int64), under_top - 1)
    cuts = np.unique(ordered[places])
    return (series > cuts[:, None]).view(np.uint8).sum(axis=0, dtype=np.uint8), len(cuts)


def _neighbours_agree(centred: Floats, counts: Ints, steps: Ints) -> bool:
    """Whether a lag-one correlation is too high for chance.

    Its tail is normal for a symmetric series, and Poisson for a rare event. Bennett's exponent,
    with the skewness of the products for its scale, passes from one to the other.
    """
    n = counts.sum()
    variance = centred**2 @ counts / n
    correlation = (centred @ steps * centred).sum(axis=1) / (n * variance)
    skewness = (centred**3 @ counts / n) ** 2 / variance**3 + 1e-3
    # A correlation near 1 is rarer than its square suggests, which matters in a short series.
    excess = np.sqrt(-np.log1p(-(np.clip(correlation, 0, 0.999) ** 2))) * skewness
    surprise = n * special.kl_div(1 + excess, 1) / skewness**2
    return bool((surprise > _LEAST_SURPRISE).any())


def _geyer_time(centred: Floats) -> float:
    """1 + 2 Σ autocorrelations, summed in pairs while those stay positive (Geyer 1992)."""
    # Adding up neighbours keeps the variance of the whole sum, and shortens the transform.
    block = -(-len(centred) // _MOST_BLOCKS)
    n = len(centred) // block
    rows = centred[: n * block]
    spectrum = np.fft.rfft(rows.reshape(n, block).sum(axis=1), 2 << (n - 1).bit_length())
    covariances = np.fft.irfft(np.abs(spectrum) ** 2)[: n - n % 2]
    pairs = covariances.reshape(-1, 2).sum(axis=1)
    summed = pairs[np.logical_and.accumulate(pairs > 0)]
    # Taking off the series' own mean lowers each of the 4 len(summed) terms by the sum over n.
    unbiased = (2 * summed.sum() - covariances[0]) / max(1 - 4 * len(summed) / n, 1 / n)
    return float(unbiased / np.square(rows).sum())


def _drift_time(counts: Ints, length: int, explained: float) -> float:
    """The variance among stretches over that of independent rows, if `explained` is too little.

    Drift that is weak from row to row, and series that are interleaved, show only here.
    """
    mean = counts.mean(axis=1, keepdims=True)
    deviance = special.rel_entr(counts, mean) + special.rel_entr(length - counts, length - mean)
    worst = 2 * float(deviance.sum(axis=1).max())
    shown = special.chdtrc(_STRETCHES - 1, worst / explained) < _FALSE_ALARM
    return worst / (_STRETCHES - 1) if shown else 1.0
