"""Data that pile up on round numbers, as people's own estimates do."""

import numpy as np

from scheffe_cli.arrays import floats
from scheffe_cli.data.sample import Sample

_MOST_DISTINCT = 100_000


def heaping_step(sample: Sample) -> float | None:
    """The coarsest round step whose multiples hold far more than their share, on several values."""
    low, high = sample.quantile(floats(0.1, 0.9))
    if sample.labels or high == low or len(sample.values) > min(sample.n / 2, _MOST_DISTINCT):
        return None
    own_step = 0.0 if sample.lattice is None else sample.lattice.step
    for step in 10 ** np.floor(np.log10(high - low)) * floats(1, 0.5, 0.1, 0.05, 0.01):
        heaps = sample.counts[np.abs(sample.values / step - np.rint(sample.values / step)) < 1e-6]
        # One tall value alone is a spike, not heaping.
        share = (heaps.sum() - heaps.max(initial=0)) / sample.n
        if share > max(0.3, 2 * own_step / step) and len(heaps) >= 4 and step < (high - low) / 3:
            return float(f"{step:.1g}")
    return None
