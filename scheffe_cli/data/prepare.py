"""From counted values to a sample on its cells. This happens once, and looks at no candidate."""

from dataclasses import replace
from typing import Any

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.data.cells import Cells, EveryDouble
from scheffe_cli.data.kaplan_meier import nonparametric_estimate
from scheffe_cli.data.lattice import Lattice, NearLattice
from scheffe_cli.data.precision import DOUBLES, FLOAT_FORMATS, Precision
from scheffe_cli.data.precision_detection import widest_cells
from scheffe_cli.data.ranges import Ranges
from scheffe_cli.data.sample import Censoring, Sample
from scheffe_cli.data.step_detection import check_resolution, find_lattice

# Where half of the distinct values lie in fewer 14-digit cells than this, every double counts.
_CROWDED_CELLS = 300
_BLOCK = 2**16


@np.errstate(all="ignore")
def with_cells(
    sample: Sample, resolution: float | None, storage: str | None = None, *, ties: bool = True
) -> Sample:
    """The sample on the cells of a stated step, or with None on those that its values show.

    `storage` names a format of floats that the values are known to have been in. `ties` is false
    for a thinned sample in which no value repeated before the thinning.
    """
    check_resolution(resolution)
    cells: Cells | None = None
    if resolution:
        cells = find_lattice(sample, resolution)
    elif resolution is None and ties and len(sample.values) < sample.n:
        cells = widest_cells(sample, find_lattice(sample, None), storage)
    elif resolution is None and storage is not None:
        cells = FLOAT_FORMATS[storage]
    if isinstance(cells, Precision) and storage is not None and cells.format == storage:
        cells = replace(cells, declared=True)
    return on_cells(sample, cells or _doubles(sample, stated=resolution == 0))


def _doubles(sample: Sample, *, stated: bool) -> Cells:
    values = sample.values
    low, high = values[[len(values) // 4, -1 - len(values) // 4]]
    cell = max(-low, high) * 10.0 ** (1 - DOUBLES.digits)
    crowded = len(values) >= 8 and high - low < max(_CROWDED_CELLS * cell, 1e-280)
    if crowded or (max(-values[0], values[-1]) >= 10**DOUBLES.digits and sample.is_whole):
        return EveryDouble(stated)
    return replace(DOUBLES, stated=True) if stated else DOUBLES


@np.errstate(all="ignore")
def on_cells(sample: Sample, cells: Cells) -> Sample:
    """The sample with the values that share a cell made one."""
    if isinstance(cells, Lattice):
        return _on_lattice(sample, cells)
    sample, values = replace(sample, cells=cells), sample.values
    pairs = _neighbours(values, cells)
    pairs = pairs[values[pairs + 1] < cells.edges(values[pairs])[1]] if len(pairs) else pairs
    if not len(pairs):
        return sample
    # The order stays, so a few such pairs among millions of values cost no sorting.
    kept = np.delete(values, pairs + 1)
    kept[pairs - np.arange(len(pairs))] = cells.round(values[pairs]) + 0.0
    return replace(sample, values=kept, cumulative=np.delete(sample.cumulative, pairs + 1))


def _neighbours(values: Floats, cells: Cells) -> Ints:
    """The places of the values that may share a cell with the next, found without its edges."""
    if not isinstance(cells, Precision):
        return np.arange(len(values) - 1)
    relative, least = float(cells.base) ** np.array([1 - cells.digits, cells.least_exponent])
    found = []
    for start in range(0, len(values), _BLOCK):
        x = values[start : start + _BLOCK + 1]
        near = np.flatnonzero(np.diff(x) <= 2 * (max(-x[0], x[-1]) * relative + least))
        points = (cells.nearest(x[near]) == x[near]) & (cells.nearest(x[near + 1]) == x[near + 1])
        found.append(start + near[~points] if len(near) else near)
    return np.concatenate(found)


def _on_lattice(sample: Sample, lattice: Lattice) -> Sample:
    points = lattice.round(sample.values)
    differs = np.flatnonzero(points != sample.values)
    if not len(differs):
        return replace(sample, cells=lattice)
    noisy = lattice.absorbs(sample.values[differs])
    off = differs[~noisy]
    if isinstance(near := lattice.discrete, NearLattice):
        noise = np.abs(points - sample.values)[differs[noisy]].max(initial=near.noise)
        merged = tuple(np.unique(lattice.cell(points[off])).tolist())
        lattice = replace(lattice, atoms=NearLattice(lattice, float(noise), merged))
    return replace(sample.with_values(points), cells=lattice, moved=int(sample.counts[off].sum()))


@np.errstate(all="ignore")
def with_censoring(
    exact: Sample | None,
    lows: Floats,
    highs: Floats,
    counts: Ints,
    resolution: float | None,
    *,
    ties: bool = True,
    **metadata: Any,
) -> Sample:
    """The sample of some exact values, not yet on cells, and of so many in each [low, high)."""
    lows, highs, counts = _tallied(lows, highs, counts)
    exact = None if exact is None else in_unit_cells(with_cells(exact, resolution, ties=ties))
    base = _between_ranges(np.r_[lows, highs]) if exact is None else exact.cells
    values, drawn = (lows[:0], counts[:0]) if exact is None else (exact.values, exact.counts)
    starts, ends = lows, highs
    if exact is not None and not base.exact:
        # Whether rounding or censoring came first is unknown, so a cell at a limit joins the range.
        starts, ends = base.edges(lows)[0], base.edges(np.nextafter(highs, -np.inf))[1]
        ends = np.maximum(ends, highs)
    inside = values.searchsorted(highs, "left") > values.searchsorted(lows, "right")
    common = bool((starts[1:] >= ends[:-1]).all() and not inside.any())
    censoring = Censoring(exact, lows, highs, counts, common)
    if common:
        cells = Ranges(base, starts, ends)
        values = np.r_[cells.absorbed(values), cells.points]
        sample = Sample(values, np.r_[0, drawn, counts].cumsum(), cells).with_values(values)
    else:
        values, masses = nonparametric_estimate(
            np.r_[values, lows], np.r_[values, highs], np.r_[drawn, counts]
        )
        ranks = np.rint(masses.cumsum() / masses.sum() * (drawn.sum() + counts.sum()))
        kept = np.diff(ranks, prepend=0) > 0
        sample = on_cells(Sample(values[kept], np.r_[0, ranks[kept]].astype(np.int64)), base)
    if exact is not None:
        metadata |= {"moved": exact.moved, "rank_error": exact.rank_error * exact.n / sample.n}
    return replace(sample, censoring=censoring, **metadata)


def _between_ranges(limits: Floats) -> Cells:
    """With no exact values, whole limits let counts meet densities wherever no range lies."""
    limits = limits[np.isfinite(limits)]
    whole = np.allclose(limits, np.rint(limits), rtol=1e-15, atol=1e-300)
    return Lattice(1.0, stated=True) if whole else DOUBLES


def _tallied(lows: Floats, highs: Floats, counts: Ints) -> tuple[Floats, Floats, Ints]:
    order = np.lexsort((highs, lows))
    order = order[counts[order] > 0]
    lows, highs = lows[order], highs[order]
    starts = np.flatnonzero(np.r_[True, (lows[1:] != lows[:-1]) | (highs[1:] != highs[:-1])])
    return lows[starts], highs[starts], np.add.reduceat(counts[order], starts)


def in_unit_cells(sample: Sample) -> Sample:
    """Whole numbers too few or too sparse to show their step still let densities meet counts."""
    cells = sample.cells
    if cells.stated or sample.labels or sample.censoring or len(sample.values) < 2:
        return sample
    if cells.exact and sample.is_whole:
        return replace(sample, cells=Lattice(1.0))
    if isinstance(cells, Precision) and sample.is_whole:
        return replace(sample, cells=cells.no_finer_than(1))
    return sample


def in_vocabulary(sample: Sample, known: tuple[str, ...]) -> Sample:
    """The labels coded as in a spec, with the others after them."""
    assert sample.labels is not None
    labels = tuple(dict.fromkeys([*known, *sample.labels]))
    codes = {label: code for code, label in enumerate(labels)}
    values = np.array([codes[label] for label in sample.labels], dtype=np.float64)
    return replace(sample.with_values(values), labels=labels)
