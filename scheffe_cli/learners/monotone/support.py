"""The draws to fit, turned so that they fall, and where the fit starts and ends."""

from dataclasses import dataclass, replace
from math import ceil, floor, inf, isfinite, isnan, log, sqrt

import numpy as np

from scheffe_cli.arrays import Floats, Ints, floats
from scheffe_cli.data.cells import Cells
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.ranges import Ranges
from scheffe_cli.data.sample import Sample
from scheffe_cli.errors import InputError
from scheffe_cli.fitting.spikes import find_spikes
from scheffe_cli.learners.mixture import require_distinct
from scheffe_cli.learners.monotone.outliers import Stretch, outlying_stretches

_LEAST_DISTINCT = 2
# Outside these, heights or widths overflow.
_SPANS = (1e-270, 1e307)
# Past this, floats cannot hold the halves that separate whole numbers.
_LARGEST_WHOLE = 2.0**51


@dataclass(frozen=True, eq=False)
class Support:
    sample: Sample
    """Without the outliers, or the draws in an open range; mirrored if the data rise."""
    start: float
    end: float
    limits: tuple[float, float]
    """The edges that were given; infinite where none was."""
    open_draws: tuple[int, int]
    """How many are known only to lie before all the others, and after them."""
    outliers: list[Sample]
    """One for each stretch, as they are in the data."""
    whole: bool
    mirrored: bool
    climbs: bool


@np.errstate(all="ignore")
def monotone_range(
    sample: Sample, *, increasing: bool = False, low: float | None = None, high: float | None = None
) -> tuple[float, float]:
    """The first and the last value of the support, as given or else as estimated."""
    support = find_support(sample, increasing=increasing, low=low, high=high)
    first, last = _turned(support.sample, increasing).values[[0, -1]].tolist()
    if low is not None and isfinite(low):
        first = float(ceil(low) if support.whole else low)
    if high is not None and isfinite(high):
        last = float(floor(high) if support.whole else high)
    return first, last


def find_support(
    data: Sample, *, increasing: bool, low: float | None, high: float | None, extras: bool = False
) -> Support:
    require_distinct(data, _LEAST_DISTINCT, "a monotone distribution")
    if not _SPANS[0] < (span := data.values[-1] - data.values[0]) < _SPANS[1]:
        raise InputError(f"a histogram cannot span {span:.3g}. Give the values in another unit.")
    whole = _on_whole_numbers(data)
    limits = _limits(low, high, whole=whole, increasing=increasing)
    opened = _open_ends(data)[:: -1 if increasing else 1]
    data = replace(data, cells=Lattice(1.0) if whole else data.cells)
    sample, outliers = _within(_turned(data, increasing), limits, increasing)
    climbs, open_draws = False, (0, 0)
    if data.censoring is None:
        stretches, climbs = outlying_stretches(
            sample, find_start=limits[0] == -inf, find_end=limits[1] == inf
        )
        if stretches and not whole and stretches[0].first == 0:
            stretches[0] = _short_of_partial_cell(sample, stretches[0])
        kept, found = _split(sample, stretches)
        if extras and sample.cells.exact and 0 in find_spikes(kept):
            # As a narrow first bin it would fall, but only a point matches it.
            kept, first = _split(kept, [Stretch(0, 1)])
            found += first
        if len(kept.values) >= _LEAST_DISTINCT:
            sample, outliers = kept, outliers + found
    else:
        size = len(sample.values)
        ends = Stretch(0, int(opened[0])), Stretch(size - opened[1], size)
        open_draws = (int(sample.counts[0]) * opened[0], int(sample.counts[-1]) * opened[1])
        if size == sum(opened):
            raise InputError("a monotone distribution needs a row with two finite ends.")
        sample = _split(sample, list(ends))[0]
    start = limits[0] if limits[0] > -inf and not open_draws[0] else _start(sample, whole=whole)
    outliers = sorted((_turned(s, increasing) for s in outliers), key=lambda s: s.values[0])
    end = _end(sample, limits[1], censored=data.censoring is not None)
    if not end - start > _SPANS[0]:
        raise InputError("too few distinct values are left to fit. Use `scheffe fit`.")
    return Support(sample, start, end, limits, open_draws, outliers, whole, increasing, climbs)


def _on_whole_numbers(sample: Sample) -> bool:
    unit_cells = sample.cells.exact or (sample.lattice is not None and sample.lattice.step == 1)
    small = max(-sample.values[0], sample.values[-1]) < _LARGEST_WHOLE
    return bool(unit_cells and small and sample.censoring is None and sample.is_whole)


def _open_ends(sample: Sample) -> tuple[bool, bool]:
    """Whether the first value, and the last, stand for a range with no outer end."""
    if (censoring := sample.censoring) is None:
        return False, False
    lower, upper = sample.cells.edges(sample.values[[0, -1]])
    return (
        bool((censoring.highs[np.isinf(censoring.lows)] <= upper[0]).any()),
        bool((censoring.lows[np.isinf(censoring.highs)] >= lower[1]).any()),
    )


def _turned(sample: Sample, mirrored: bool) -> Sample:
    if not mirrored:
        return Sample(sample.values, sample.cumulative, sample.cells)
    values, cumulative = 0.0 - sample.values[::-1], sample.n - sample.cumulative[::-1]
    return Sample(values, cumulative, _mirrored(sample.cells))


def _mirrored(cells: Cells) -> Cells:
    if isinstance(cells, Ranges):
        return Ranges(_mirrored(cells.base), -cells.highs[::-1], -cells.lows[::-1])
    return Lattice(cells.step, -cells.offset) if isinstance(cells, Lattice) else cells


def _limits(
    low: float | None, high: float | None, *, whole: bool, increasing: bool
) -> tuple[float, float]:
    low, high = -inf if low is None else float(low), inf if high is None else float(high)
    if isnan(low) or isnan(high):
        raise InputError("--low and --high must be numbers, not nan.")
    if low >= high:
        raise InputError(f"--low must be below --high, but they are {low:g} and {high:g}.")
    if whole:
        low, high = float(np.ceil(low)) - 0.5, float(np.floor(high)) + 0.5
    return (-high, -low) if increasing else (low, high)


def _within(
    sample: Sample, limits: tuple[float, float], mirrored: bool
) -> tuple[Sample, list[Sample]]:
    """The draws whose cells reach into the range, and the others."""
    first, stop = sample.values.searchsorted(limits).tolist()
    size = len(sample.values)
    lower, upper = sample.cells.edges(sample.values[[first - 1, stop % size]])
    first -= first > 0 and upper[0] > limits[0]
    stop += stop < size and (lower[1] < limits[1] or sample.values[stop] == limits[1])
    if stop - first < _LEAST_DISTINCT:
        least, greatest = _turned(sample, mirrored).values[[0, -1]]
        raise InputError(
            f"{'only one distinct value lies' if stop > first else 'no values lie'} within "
            f"--low and --high; the data run from {least:g} to {greatest:g}. Widen the range."
        )
    return _split(sample, [Stretch(0, int(first)), Stretch(int(stop), size)])


def _split(sample: Sample, stretches: list[Stretch]) -> tuple[Sample, list[Sample]]:
    """The ordinary draws, and for each stretch the others."""

    def counted(values: Floats, counts: Ints) -> Sample:
        return Sample(values[counts > 0], np.r_[0, counts[counts > 0].cumsum()], sample.cells)

    if not (stretches := [stretch for stretch in stretches if stretch.first < stretch.stop]):
        return sample, []
    counts, others = sample.counts.copy(), []
    for stretch in stretches:
        own = slice(stretch.first, stretch.stop)
        kept = np.diff(np.floor(counts[own].cumsum() * stretch.kept), prepend=0).astype(np.int64)
        others.append(counted(sample.values[own], counts[own] - kept))
        counts[own] = kept
    return counted(sample.values, counts), others


def _counts_from(sample: Sample, lattice: Lattice, index: int, cells: Floats) -> Floats:
    edges = lattice.lower_edge(lattice.cell(sample.values[index]) + cells)
    return np.diff(sample.before(edges)) * sample.n


def _short_of_partial_cell(sample: Sample, before: Stretch) -> Stretch:
    """A rounded density's first cell is only partly covered, so its low count is no outlier."""
    if (lattice := sample.lattice) is None:
        return before
    background, partial = _counts_from(sample, lattice, before.stop, floats(-2, -1, 0))
    return Stretch(0, before.stop - int(partial > 2 * background + 3 * sqrt(background)))


def _end(sample: Sample, given: float, *, censored: bool) -> float:
    """The given end if the draws all but reach it, and otherwise a little past the last of them."""
    last, gaps = sample.values[-1], np.zeros(1) if censored else np.diff(sample.values[-8:])
    if given <= last + 5 * np.median(gaps):
        return given
    return min(float(sample.cells.edges(floats(last + 0.49 * gaps.min()))[1][0]), given)


def _start(sample: Sample, *, whole: bool) -> float:
    """Rounded data may start inside a cell: at its point, if their counts allow that."""
    lattice, first_value = sample.cells, sample.values[:1]
    point, edge = float(first_value[0]), float(lattice.edges(first_value)[0][0])
    if isinstance(lattice, Ranges) and edge not in lattice.lows:
        lattice = lattice.base
    if whole or not isinstance(lattice, Lattice):
        return point if lattice.exact else edge
    first, second, third = np.maximum(_counts_from(sample, lattice, 0, floats(0, 1, 2, 3)), 1)
    # What the first cell would hold if it were full, and the share of it that is covered.
    full = second * np.clip(second / third, 1, 2) ** 0.5
    covered, noise = first / full, 3 * sqrt(1 / first + 2 / second)
    if covered >= 0.75 or log(covered) > -noise / 2:
        return edge
    if abs(log(2 * covered)) < noise + log(full / second):
        return point
    return point + lattice.step * (0.5 - float(covered))
