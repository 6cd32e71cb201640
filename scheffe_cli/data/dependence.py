"""How many independent draws the rows are worth, when each resembles its neighbours.

This is an estimate. The bounds are about the shares of half-lines and intervals, so it looks at
the series "at or below a quantile" and "between two quantiles", and takes the worst.
"""

import numpy as np
from scipy import special

from scheffe_cli.arrays import Bools, Floats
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
    below = _indicators(series)
    if not len(below):
        return 1.0
    pairs = len(below) // 2
    inside = np.vstack([below, below[::-1][:pairs] ^ below[:pairs]])
    centred = inside - inside.mean(axis=1, keepdims=True)
    time = 1.0
    # The sum over the quantiles is a coarse rank, which shows dependence in the fewest rows.
    if _neighbours_agree(np.vstack([centred, centred[: len(below)].sum(axis=0)])):
        time = max(time, *map(_geyer_time, centred))
    return max(time, _drift_time(inside, time))


def _monotone(series: Floats) -> bool:
    return bool((series[1:] >= series[:-1]).all() or (series[1:] <= series[:-1]).all())


def _grouped(codes: Floats) -> bool:
    """Whether each label fills one run, as it does after sorting by any collation."""
    runs = codes[np.r_[True, codes[1:] != codes[:-1]]]
    return len(np.unique(runs)) == len(runs)


def _indicators(series: Floats) -> Bools:
    """One row for each distinct way in which the quantiles split the values in two."""
    ordered = np.sort(series)
    if not (under_top := ordered.searchsorted(ordered[-1])):
        return np.empty((0, len(series)), dtype=bool)
    places = np.minimum((_LEVELS * len(series)).astype(np.int64), under_top - 1)
    return np.asarray(series <= np.unique(ordered[places])[:, None])


def _neighbours_agree(centred: Floats) -> bool:
    """Whether a lag-one correlation is too high for chance.

    Its tail is normal for a symmetric series, and Poisson for a rare event. Bennett's exponent,
    with the skewness of the products for its scale, passes from one to the other.
    """
    n, squares = centred.shape[1], centred * centred
    variance = squares.mean(axis=1)
    correlation = np.einsum("ij,ij->i", centred[:, 1:], centred[:, :-1]) / (n * variance)
    skewness = (np.einsum("ij,ij->i", squares, centred) / n) ** 2 / variance**3 + 1e-3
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


def _drift_time(inside: Bools, explained: float) -> float:
    """The variance among stretches over that of independent rows, if `explained` is too little.

    Drift that is weak from row to row, and series that are interleaved, show only here.
    """
    length = inside.shape[1] // _STRETCHES
    counts = inside[:, : length * _STRETCHES].reshape(len(inside), _STRETCHES, length).sum(axis=2)
    mean = counts.mean(axis=1, keepdims=True)
    deviance = special.rel_entr(counts, mean) + special.rel_entr(length - counts, length - mean)
    worst = 2 * float(deviance.sum(axis=1).max())
    shown = special.chdtrc(_STRETCHES - 1, worst / explained) < _FALSE_ALARM
    return worst / (_STRETCHES - 1) if shown else 1.0
