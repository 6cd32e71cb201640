"""The bins in which pictures compare the data with a candidate."""

from dataclasses import dataclass

import numpy as np

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.samples.sample import Sample

_FENCE = 3.0
_HEAVY = 12.0


@dataclass(frozen=True, eq=False)
class Histogram:
    """Bins over the bulk of the data, so that a few far values do not squash the picture."""

    edges: Floats
    observed: Floats
    logarithmic: bool

    @property
    def left_out(self) -> float:
        return float(1 - self.observed.sum())

    def expected(self, distribution: Distribution) -> Floats:
        with np.errstate(all="ignore"):
            return np.diff(distribution.below(self.edges))


def histogram(sample: Sample, most_bins: int) -> Histogram:
    """Fewer bins for fewer draws, and on rounded data each bin holds whole cells."""
    count = int(min(most_bins, max(6, 1.7 * sample.n**0.45)))
    least, tenth, median, ninetieth, most = sample.quantile(floats(0.001, 0.1, 0.5, 0.9, 0.999))
    reach = _FENCE / 2 * (ninetieth - tenth) or np.inf
    inside = sample.values[
        sample.values.searchsorted(max(least, tenth - reach)) : sample.values.searchsorted(
            min(most, ninetieth + reach), "right"
        )
    ]
    low, high = inside[0], inside[-1]
    logarithmic = bool(
        least > 0
        and ninetieth - median > _HEAVY / 2 * (median - tenth)
        and most > _HEAVY**2 * least
    )
    if logarithmic:
        edges = np.geomspace(least, most * (1 + 1e-9), count + 1)
    else:
        pad = (high - low) * 1e-6 or max(abs(low) * 1e-3, 0.5)
        edges = np.linspace(low - pad, np.nextafter(high + pad, np.inf), count + 1)
    if (lattice := sample.lattice) is not None:
        if logarithmic:
            cells = np.unique(np.r_[lattice.cell(edges[:-1]), lattice.cell(edges[-1:]) + 1])
        else:
            first, last = lattice.cell(floats(low, high))
            stride = np.ceil(
                (last - first + 1) / (count if last - first >= most_bins / 2 else most_bins)
            )
            cells = np.arange(first, last + stride + 1, stride)
        edges = lattice.lower_edge(cells)
    return Histogram(edges, np.diff(sample.below(edges)), logarithmic)
