"""Where a monotone distribution starts and ends, and which draws lie outside."""

from dataclasses import dataclass
from math import ceil, floor, inf, isfinite, isnan, ulp

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.errors import InputError
from scheffe_cli.fitting.outliers import Stray
from scheffe_cli.learners.mixture import require_distinct
from scheffe_cli.learners.monotone.draws import LEAST_DISTINCT, Draws
from scheffe_cli.learners.monotone.outliers import last_kept, without_spikes
from scheffe_cli.learners.monotone.staircase import Staircase
from scheffe_cli.learners.monotone.start import first_kept, opened

MOST_STRAY = 0.25


@dataclass(frozen=True, eq=False)
class Support:
    """The draws to fit, and the outer edges of the fit."""

    draws: Draws
    start: float
    end: float
    stray: Stray
    gradual: bool
    """Whether the data climb to their peak, where a monotone distribution would jump to it."""

    def binned(self, inner: Floats) -> Staircase:
        return self.draws.binned(self.start, inner, self.end)

    def geometric_edges(self, first: float, count: int) -> Floats:
        """Inner edges, from `first` on, whose distances from the start grow by one factor."""
        nearest = max(first - self.start, ulp(self.start))
        widths = np.geomspace(nearest, self.end - self.start, count)[:-1]
        return self.draws.cell_start(self.start + widths)


def monotone_range(
    sample: Sample, *, increasing: bool = False, low: float | None = None, high: float | None = None
) -> tuple[float, float]:
    """The first and the last value of the support, as given or else as estimated."""
    draws = find_support(sample, increasing=increasing, low=low, high=high).draws
    first, last = _as_given(draws, draws.values)
    if low is not None and isfinite(low):
        first = float(ceil(low) if draws.whole else low)
    if high is not None and isfinite(high):
        last = float(floor(high) if draws.whole else high)
    return first, last


def find_support(
    sample: Sample, *, increasing: bool, low: float | None, high: float | None
) -> Support:
    require_distinct(sample, LEAST_DISTINCT, "a monotone distribution")
    everything = Draws.of(sample, increasing=increasing)
    start, end = _limits(everything, low, high)
    draws = _within(everything, start, end)

    def allowed() -> float:
        return MOST_STRAY * sample.n - (sample.n - draws.n)

    gradual = False
    if start == -inf:
        cut, gradual = first_kept(draws, allowed())
        draws, start = opened(draws, cut)
    if end == inf:
        draws = draws.between(0, last_kept(draws, start, allowed()))
    first, last = everything.values.searchsorted(draws.values[[0, -1]])
    aside = [everything.values[:first], everything.values[last + 1 :]]
    draws, spikes = without_spikes(draws, start, allowed())
    ranges = sorted(_as_given(draws, values) for values in aside + spikes if len(values))
    stray = Stray((sample.n - draws.n) / sample.n, tuple(ranges))
    return Support(draws, start, _far_edge(draws, end), stray, gradual)


def _far_edge(draws: Draws, given: float) -> float:
    """The given end if the draws all but reach it, and otherwise a little past the last of them."""
    gaps = np.diff(draws.values[-8:])
    if given <= draws.values[-1] + 5 * np.median(gaps):
        return given
    crowded = draws.lattice is not None and gaps.min() < 2.5 * draws.lattice.step
    return float(draws.cell_end(draws.values[-1] + (0 if crowded else gaps.min() / 2)))


def _limits(draws: Draws, low: float | None, high: float | None) -> tuple[float, float]:
    """The given ends as edges, in the direction of the fall; infinite where none is given."""
    low, high = -inf if low is None else float(low), inf if high is None else float(high)
    if isnan(low) or isnan(high):
        raise InputError("--low and --high must be numbers, not nan.")
    if low >= high:
        raise InputError(f"--low must be below --high, but they are {low:g} and {high:g}.")
    if draws.whole:
        low, high = float(np.ceil(low)) - 0.5, float(np.floor(high)) + 0.5
    return (-high, -low) if draws.mirrored else (low, high)


def _within(everything: Draws, start: float, end: float) -> Draws:
    """The draws that can have come from the range: a rounded one, if its cell reaches into it."""
    reach = 0.0 if everything.lattice is None else everything.lattice.step * (0.5 - 1e-6)
    first = int(everything.values.searchsorted(start - reach, "left"))
    last = int(everything.values.searchsorted(end + reach, "right"))
    if last - first < LEAST_DISTINCT:
        least, greatest = _as_given(everything, everything.values)
        raise InputError(
            f"{'only one distinct value lies' if last > first else 'no values lie'} within "
            f"--low and --high; the data run from {least:g} to {greatest:g}. Widen the range."
        )
    return everything.between(first, last)


def _as_given(draws: Draws, values: Floats) -> tuple[float, float]:
    """The least and the greatest of a stretch of the draws' values, as they are in the data."""
    near, far = float(values[0]), float(values[-1])
    return (0.0 - far, 0.0 - near) if draws.mirrored else (near, far)
