"""A falling histogram with few pieces."""

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.fitting.score import parameter_price
from scheffe_cli.learners.monotone.staircase import NARROWEST, Staircase, flat_likelihood

# A value has next to no width, so a first bin with fewer draws could be of any height.
LEAST_FIRST_DRAWS = 3
# With more steps than this, the data are smooth, and placing each exactly would be wasted.
_MOST_PLACED = 40
_PROBES = 512
# A jump costs BIC's price for its height, and this for its place, which chases noise.
_PLACE_PRICE = 3.0


def fit_steps(sample: Sample, bins: Staircase) -> Staircase:
    """Those of Grenander's jumps that repay their price, each moved to its likeliest draw."""
    price = parameter_price(sample.n) + _PLACE_PRICE
    steps = bins.falling().segmented(price)
    if len(steps.masses) > _MOST_PLACED:
        return steps
    edges = steps.edges.copy()
    for at in range(1, len(edges) - 1):
        edges[at] = likeliest_jump(sample, edges[at - 1 : at + 2], rising=False)
    return Staircase.of(sample, edges[0], edges[1:-1], edges[-1]).falling().segmented(price)


def likeliest_jump(sample: Sample, around: Floats, *, rising: bool) -> float:
    """Where the middle one of three edges is best put: just outside a draw on its higher side."""
    left, jump, right = around
    first, last = sample.values.searchsorted([left, right]).tolist()
    before, through = sample.cumulative[[first, last]]
    low, high = first + (not rising), last - 1
    while low <= high:
        cuts = np.arange(low, high + 1, stride := (high - low) // _PROBES + 1)
        edges = sample.cells.edges(sample.values[cuts - (not rising)])[not rising]
        counts = np.array([sample.cumulative[cuts] - before, through - sample.cumulative[cuts]])
        widths = np.array([edges - left, right - edges])
        usable = (counts[0] / widths[0] < counts[1] / widths[1]) == rising
        usable &= (counts[int(rising)] >= LEAST_FIRST_DRAWS) & (widths > NARROWEST).all(axis=0)
        if not usable.any():
            break
        best = np.where(usable, flat_likelihood(counts, widths).sum(axis=0), -np.inf).argmax()
        jump = edges[best]
        if stride == 1:
            break
        low, high = max(low, cuts[best] - 8 * stride), min(high, cuts[best] + 8 * stride)
    return float(jump)
