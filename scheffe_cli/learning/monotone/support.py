"""Where a monotone distribution starts and ends, and which draws lie outside."""

from dataclasses import dataclass
from math import inf, isnan, sqrt

import numpy as np

from scheffe_cli.arrays import Floats, Ints, floats
from scheffe_cli.errors import InputError
from scheffe_cli.learning.gaussian import require_distinct
from scheffe_cli.learning.monotone.draws import Draws, best_cut
from scheffe_cli.learning.monotone.staircase import Staircase
from scheffe_cli.learning.stray import MOST_STRAY, Stray, run_price
from scheffe_cli.samples.sample import Sample

_LEAST_DISTINCT = 2
_ROUNDS = 24
_BINS = 200
# A larger share that rises smoothly into the rest is the data's own flank, not outliers.
_MOST_FLANK = 0.07
# Where there is no start to find, a draw goes only if it would misplace this many others.
_ISOLATED = 100.0
_MOST_LONE = 8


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


def monotone_range(
    sample: Sample, *, increasing: bool = False, low: float | None = None, high: float | None = None
) -> tuple[float, float]:
    """The first and the last value of the support, as given or else as estimated."""
    draws = find_support(sample, increasing=increasing, low=low, high=high).draws
    first, last = _as_given(draws, 0, len(draws))
    if draws.whole:
        low, high = low and float(np.ceil(low)), high and float(np.floor(high))
    return first if low in (None, -inf) else low, last if high in (None, inf) else high


def find_support(
    sample: Sample, *, increasing: bool, low: float | None, high: float | None
) -> Support:
    require_distinct(sample, _LEAST_DISTINCT, "a monotone distribution")
    everything = Draws.of(sample, increasing=increasing)
    start, end = _limits(everything, low, high)
    draws = _within(everything, start, end)
    allowed = MOST_STRAY * sample.n - (sample.n - draws.n)
    gradual = False
    if start == -inf:
        cut = _first_kept(draws, allowed, 1.0)
        gradual = _rises_smoothly(draws, cut)
        if gradual and draws.before(np.array(cut)) > _MOST_FLANK * draws.n:
            cut = _first_kept(draws, allowed, _ISOLATED)
        draws, start = _opened(draws, cut)
    if end == inf:
        allowed = MOST_STRAY * sample.n - (sample.n - draws.n)
        draws = draws.between(0, _last_kept(draws, start, allowed))
    last = draws.values[-4:]
    reach = float(draws.cell_end(last[-1:] + np.diff(last).min() / 2 * (len(draws) > 4))[0])
    if draws.lattice is not None and np.diff(last).min() < 2.5 * draws.lattice.step:
        reach = float(draws.cell_end(last[-1:])[0])
    return Support(draws, start, min(end, reach), _outside(everything, draws), gradual)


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
    if last - first < _LEAST_DISTINCT:
        least, greatest = _as_given(everything, 0, len(everything))
        raise InputError(
            f"{'only one distinct value lies' if last > first else 'no values lie'} within "
            f"--low and --high; the data run from {least:g} to {greatest:g}. Widen the range."
        )
    return everything.between(first, last)


def _pooled(draws: Draws, start: float) -> Staircase:
    end = float(draws.cell_end(draws.values[-1]))
    return draws.binned(start, draws.quantile_edges(_BINS), end).falling()


def _first_kept(draws: Draws, allowed: float, odds: float) -> int:
    """Drop the first draws while keeping them would misplace `odds` times their own mass."""
    limit = min(int(draws.cut_at(floats(allowed + 1e-9))[0]) - 1, len(draws) - _LEAST_DISTINCT)
    first = 0
    for _ in range(_ROUNDS):
        if first >= limit or not (
            cut := _costly_head(draws.between(first, len(draws)), limit - first, odds)
        ):
            break
        first += cut
    return first


def _costly_head(draws: Draws, limit: int, odds: float) -> int:
    fit = _pooled(draws, float(draws.cell_start(draws.values[0])))

    def saving(cuts: Ints) -> Floats:
        return fit.below(draws.cell_start(draws.values[cuts])) - (1 + odds) * draws.before(cuts)

    cut = best_cut(saving, 1, limit)
    return cut if saving(np.array([cut]))[0] > min(run_price(draws.n), draws.n / 3) else 0


def _rises_smoothly(draws: Draws, cut: int) -> bool:
    """Whether the draws just before the cut lie nearly as thick as those just after it."""
    dropped = float(draws.before(np.array(cut)))
    if dropped < 20:
        return False
    earlier, later = draws.cut_at(floats(0.7 * dropped, 1.3 * dropped))
    cuts = np.array([min(earlier, cut - 1), cut, min(later, len(draws) - 1)])
    heights = np.diff(draws.before(cuts)) / np.diff(draws.values[cuts])
    return bool(heights[0] > heights[1] / 2)


def _opened(draws: Draws, cut: int) -> tuple[Draws, float]:
    """The draws from the cut on, and their start, which for rounded data may be inside a cell."""
    lattice = draws.lattice
    if lattice is None or draws.whole:
        return draws.between(cut, len(draws)), float(draws.cell_start(draws.values[cut]))

    def counts(first: int, cells: Floats) -> Floats:
        edges = lattice.lower_edge(lattice.cell(draws.values[first]) + cells)
        return np.diff(draws.before(draws.values.searchsorted(edges)))

    background, partial = counts(cut, floats(-2, -1, 0))
    if partial > 2 * background + 3 * sqrt(background):
        cut -= 1
    first, second, third = counts(cut, floats(0, 1, 2, 3))
    # What the first cell would hold if it were full, and the share of it that is covered.
    full = second * np.clip(second / max(third, 1), 1, 2) ** 0.5
    covered = first / max(full, 1)
    noise = 3 * sqrt(1 / first + 2 / max(second, 1))
    point = float(draws.values[cut])
    if covered >= 0.75 or np.log(covered) > -noise / 2:
        start = float(draws.cell_start(draws.values[cut]))
    elif abs(np.log(2 * covered)) < noise + np.log(full / second):
        start = point
    else:
        start = point + lattice.step * (0.5 - float(covered))
    return draws.between(cut, len(draws)), start


def _last_kept(draws: Draws, start: float, allowed: float) -> int:
    """Drop far clusters and lone far values. A thin tail that keeps falling is no outlier."""
    kept = draws
    for _ in range(_ROUNDS):
        cut = min(_before_cluster(kept, start), _before_lone(kept, start))
        dropped = draws.n - draws.before(np.array(cut))
        if not _LEAST_DISTINCT <= cut < len(kept) or dropped > allowed:
            break
        kept = draws.between(0, cut)
    return len(kept)


def _before_cluster(draws: Draws, start: float) -> int:
    """The widest gap in the last step whose draws mostly lie in its far half."""
    fit = _pooled(draws, start)
    middles = draws.values.searchsorted(fit.edges[:-1] + fit.widths / 2)
    far = fit.cumulative[1:] - draws.before(middles)
    near, later = fit.masses - far, draws.n - fit.cumulative[1:]
    lopsided = (far - 2 * near > 4 * np.sqrt(fit.masses)) & (later < fit.masses / 2)
    if draws.lattice is not None:
        lopsided &= fit.widths > 2.5 * draws.lattice.step
    if not lopsided.any():
        return len(draws)
    step = int(np.flatnonzero(lopsided)[-1])
    first, last = draws.values.searchsorted(fit.edges[step : step + 2], "right").tolist()
    first, last = max(first - 1, 0), last - 1
    while last - first > 1:
        middle = (first + last) // 2
        left, right = np.diff(draws.values[[first, middle, last]])
        first, last = (first, middle) if left >= right else (middle, last)
    return int(last)


def _before_lone(draws: Draws, start: float) -> int:
    """A gap among the last few values that even a power law like the tail before it cannot span."""
    logs = np.log(draws.values[-3 * _MOST_LONE :][::-1] - start)
    logs = logs[np.isfinite(logs)]
    beyond = draws.n - draws.before(len(draws) - np.arange(1, len(logs)))
    # Rényi: under a power law these are independent and exponential, with one mean.
    spacings = -np.diff(logs) * beyond
    for count in range(min(_MOST_LONE, len(spacings) // 3), 0, -1):
        inner = spacings[count:]
        surprise = len(inner) * np.log1p(spacings[count - 1] / inner.sum())
        if beyond[count - 1] <= _MOST_LONE and surprise > run_price(draws.n) + 2:
            return len(draws) - count
    return len(draws)


def _outside(everything: Draws, kept: Draws) -> Stray:
    first = int(everything.values.searchsorted(kept.values[0]))
    stretches = [(0, first), (first + len(kept), len(everything))]
    ranges = sorted(_as_given(everything, *ends) for ends in stretches if ends[0] < ends[1])
    return Stray((everything.n - kept.n) / everything.n, tuple(ranges))


def _as_given(draws: Draws, first: int, last: int) -> tuple[float, float]:
    """The least and the greatest value between two cuts, as they are in the data."""
    near, far = float(draws.values[first]), float(draws.values[last - 1])
    return (0.0 - far, 0.0 - near) if draws.mirrored else (near, far)
