"""How many independent draws the rows are worth, when each resembles its neighbours.

This is an estimate. It looks at the series "at or below a quantile" for five quantiles, since
the bounds are about such shares, and takes the worst.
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


def effective_n(sample: Sample) -> int:
    """n, unless dependence is clearly shown. Sorted columns and tables of counts have no order."""
    if (order := sample.order) is None:
        return sample.n
    is_sorted = _grouped if sample.labels is not None else _monotone
    if is_sorted(order.head) and is_sorted(order.spread):
        return sample.n
    rows_per_draw = correlation_time(order.head)
    if sample.n > len(order.head) and (slow := correlation_time(order.spread)) > 1:
        # Every k-th row shows what lasts too long for the first rows to show.
        rows_per_draw = max(rows_per_draw, slow * sample.n / len(order.spread))
    return sample.n if rows_per_draw == 1 else max(int(sample.n / rows_per_draw), 1)


def correlation_time(series: Floats) -> float:
    """How many rows are worth one independent draw: exactly 1 unless more is clearly shown."""
    below = _indicators(series)
    if not len(below):
        return 1.0
    centred = below - below.mean(axis=1, keepdims=True)
    time = 1.0
    # Their sum is a coarse rank, which shows dependence in the fewest rows.
    if _neighbours_agree(np.vstack([centred, centred.sum(axis=0)])):
        time = max(time, *map(_geyer_time, centred))
    return max(time, _drift_time(below, time))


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
    excess = np.maximum(correlation, 0) * skewness
    return bool((n * special.kl_div(1 + excess, 1) / skewness**2 > _LEAST_SURPRISE).any())


def _geyer_time(centred: Floats) -> float:
    """1 + 2 Σ autocorrelations, summed in pairs while those stay positive (Geyer 1992)."""
    n = len(centred)
    size = 2 << (n - 1).bit_length()
    covariances = np.fft.irfft(np.abs(np.fft.rfft(centred, size)) ** 2)[: n - n % 2]
    pairs = covariances.reshape(-1, 2).sum(axis=1) / covariances[0]
    return float(2 * pairs[np.logical_and.accumulate(pairs > 0)].sum() - 1)


def _drift_time(below: Bools, explained: float) -> float:
    """The variance among stretches over that of independent rows, if `explained` is too little.

    Drift that is weak from row to row, and series that are interleaved, show only here.
    """
    length = below.shape[1] // _STRETCHES
    counts = below[:, : length * _STRETCHES].reshape(len(below), _STRETCHES, length).sum(axis=2)
    mean = counts.mean(axis=1, keepdims=True)
    deviance = special.rel_entr(counts, mean) + special.rel_entr(length - counts, length - mean)
    worst = 2 * float(deviance.sum(axis=1).max())
    shown = special.chdtrc(_STRETCHES - 1, worst / explained) < _FALSE_ALARM
    return worst / (_STRETCHES - 1) if shown else 1.0
