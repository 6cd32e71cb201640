"""The bins in which pictures compare the data with a candidate."""

from dataclasses import dataclass, replace

import numpy as np

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.ranges import Ranges
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.distribution import Distribution

# The bulk ends this many times the width of the middle 80% beyond it.
_FENCE = 1.5
# The range grows by up to this share to take in the very last value; for a cluster, it may double.
_STRETCH, _CLUSTER = 0.35, 0.02
# A log axis needs this much skew, and a tail this many times the least value and the median.
_SKEW, _OVER_LEAST, _OVER_MEDIAN = 6.0, 100.0, 20.0
# A peak counts if it holds a tenth of the draws, and at least this many.
_PEAK_DRAWS = 40
# Up to this many cells each get their own bin, however few the draws.
_FEW_CELLS = 20
# Beyond this, the width of a range may overflow.
LARGEST = 1e300


@dataclass(frozen=True, eq=False)
class Histogram:
    """Bins over the bulk of the data, so that a few far values do not squash the picture."""

    edges: Floats
    observed: Floats
    logarithmic: bool
    """If so, and the data hold zeros, the first bin is theirs."""

    @property
    def left_out(self) -> float:
        return float(1 - self.observed.sum())

    def in_columns(self, count: int) -> "Histogram":
        """In bins of one width on the axis, each old bin's share spread evenly over it."""
        edges, observed = self.edges, self.observed
        if self.logarithmic and edges[0] <= 0:
            edges, observed = edges[1:], observed[1:]
        places = np.log(edges) if self.logarithmic else edges
        even = np.linspace(places[0], places[-1], count + 1)
        shares = np.diff(np.interp(even, places, np.r_[0, observed.cumsum()]))
        return Histogram(np.exp(even) if self.logarithmic else even, shares, self.logarithmic)

    def expected(self, distribution: Distribution) -> Floats:
        with np.errstate(all="ignore"):
            return np.diff(distribution.before(self.edges))


@np.errstate(all="ignore")
def histogram(sample: Sample, most_bins: int) -> Histogram:
    """Fewer bins for fewer draws, and on rounded data each bin holds whole cells."""
    if sample.censoring is not None:
        return _of_censored(sample, most_bins)
    count = int(min(most_bins, max(6, 1.7 * sample.n**0.45)))
    edges = _log_edges(sample, count)
    logarithmic = edges is not None
    if edges is None:
        edges = _even_edges(sample, count, most_bins)
    elif sample.lattice is not None:
        edges = on_cell_edges(edges, sample.lattice)
    return Histogram(edges, np.diff(sample.before(edges)), logarithmic)


def _of_censored(sample: Sample, most_bins: int) -> Histogram:
    """Over what was seen, or in the data's own ranges. An open range is off the scale."""
    seen, cells = sample.were_seen(), sample.cells
    if isinstance(cells, Ranges):
        closed = np.isfinite(cells.highs - cells.lows)
        ends = np.unique(np.r_[cells.lows[closed], cells.highs[closed]])
        if closed.any() and not seen.any():
            positive = ends[ends > 0]
            widen = len(positive) > 2 and np.ptp(np.log(np.diff(ends))) > np.log(_OVER_MEDIAN)
            return Histogram(ends, np.diff(sample.before(ends)), bool(ends[0] >= 0 and widen))
        seen, cells = seen | np.isin(sample.values, cells.points[closed]), cells.base
    seen |= not seen.any()
    part = Sample(sample.values[seen], np.r_[0, sample.counts[seen].cumsum()], cells)
    bins = histogram(part, most_bins)
    # A bin must not reach past a limit, where the data would seem to thin out.
    low, high = sample.observed_range()
    edges = bins.edges.clip(cells.edges(floats(low))[0], cells.edges(floats(high))[1])
    edges = edges if (np.diff(edges) > 0).all() else bins.edges
    return replace(bins, edges=edges, observed=bins.observed * (part.n / sample.n))


def on_cell_edges(edges: Floats, lattice: Lattice) -> Floats:
    """The same range, cut only between cells."""
    return lattice.lower_edge(
        np.unique(np.r_[lattice.cell(edges[:-1]), lattice.cell(edges[-1:]) + 1])
    )


def _log_edges(sample: Sample, count: int) -> Floats | None:
    """None unless the positive values are heavily skewed, and next to none are negative."""
    zeros = float(sample.cdf(floats(0))[0])
    if sample.quantile(floats(0.001))[0] < 0 or zeros > 0.99:
        return None
    levels = zeros + (1 - zeros) * floats(0.001, 0.1, 0.5, 0.9, 0.999)
    least, tenth, median, ninetieth, most = sample.quantile(levels)
    is_skewed = ninetieth - median > _SKEW * (median - tenth)
    if not is_skewed or most <= max(_OVER_LEAST * least, _OVER_MEDIAN * median):
        return None
    if np.log(sample.values[-1] / most) <= _STRETCH * np.log(most / least):
        most = sample.values[-1]
    has_zeros = zeros >= 0.001
    edges = np.geomspace(least, most * (1 + 1e-9), count + 1 - has_zeros)
    return np.r_[0.0, edges] if has_zeros else edges


def _even_edges(sample: Sample, count: int, most_bins: int) -> Floats:
    low, high = np.clip(_bulk(sample), -LARGEST, LARGEST)
    share = float(np.clip(_PEAK_DRAWS / sample.n, 0.1, 1))
    starts = np.linspace(0, 1 - share, 50)
    # Bins wider than the sharpest peak would flatten it.
    if (peak := (sample.quantile(starts + share) - sample.quantile(starts)).min()) > 0:
        count = int(np.clip((high - low) / peak, count, min(2 * count, most_bins)))
    if (lattice := sample.lattice) is not None:
        first, last = lattice.cell(floats(low, high))
        cells = last - first + 1
        stride = 1 if cells <= _FEW_CELLS else max(round(cells / count), np.ceil(cells / most_bins))
        return lattice.lower_edge(first + stride * np.arange(np.ceil(cells / stride) + 1))
    if low == high:
        reach = max(abs(low) * 1e-3, 0.5)
        # An odd number of bins puts the one value in the middle of a bin.
        return np.linspace(low - reach, high + reach, (count - 1) // 2 * 2 + 2)
    return np.unique(np.linspace(low, np.nextafter(high, np.inf), count + 1))


def _bulk(sample: Sample) -> tuple[float, float]:
    """The least and the greatest value to show."""
    values = sample.values
    least, tenth, ninetieth, most = sample.quantile(floats(0.001, 0.1, 0.9, 0.999))
    reach = _FENCE * (ninetieth - tenth) or np.inf
    low = values[values.searchsorted(max(least, tenth - reach))]
    high = values[values.searchsorted(min(most, ninetieth + reach), "right") - 1]
    beyond = floats(sample.below(floats(low))[0], 1 - sample.cdf(floats(high))[0])
    before, after = np.where(beyond < _CLUSTER, _STRETCH, 1) * (high - low)
    return (
        values[0] if low - values[0] <= before else low,
        values[-1] if values[-1] - high <= after else high,
    )
