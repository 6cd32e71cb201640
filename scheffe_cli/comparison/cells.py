"""Two samples of numbers, made comparable when they were rounded or censored differently.

They arrive unrounded, unless the user stated a step. Moving rare values onto a detected step, as
a fit does, would hide a new code or an imputed mean, which is just what a comparison is for.
"""

from dataclasses import replace

import numpy as np

from scheffe_cli.arrays import Floats, floats, tidy
from scheffe_cli.data.cells import Cells
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.precision import DOUBLES, Precision
from scheffe_cli.data.prepare import with_cells, with_censoring
from scheffe_cli.data.ranges import Ranges
from scheffe_cli.data.sample import Sample

# Where the samples fill fewer of the coarser cells, the values are codes, or in another unit.
_LEAST_CELLS = 5
# The finer cells are at most this wide beside the coarser. Like steps are a shift or a rescaling.
_FINER = 0.75
# At half the step, half the distinct values lie off the coarser points. Fewer are new values.
_LEAST_OFF = 0.4
_PROBES = 512


@np.errstate(all="ignore")
def comparable(before: Sample, after: Sample, *, stated: bool) -> tuple[Sample, Sample, str | None]:
    """Each on the cells that its values stand for, and the coarser rounding's name if they differ.

    Values rounded alike stand for themselves.
    """
    first, second = (s if s.censoring is None else s.censoring.exact for s in (before, after))
    if stated and before.lattice is not None and before.lattice == after.lattice:
        return replace(before, cells=DOUBLES), replace(after, cells=DOUBLES), None
    if stated or first is None or second is None:
        return before, after, None
    found = [with_cells(s, None, ties=not s.rank_error) for s in (first, second)]
    steps = {each.lattice for each in found if each.lattice is not None}
    for lattice in sorted(steps, key=lambda each: (each.step, each.offset)):
        # Both sides get the same treatment, so that a step detected by chance shows no change.
        first, second = _without_noise(first, lattice), _without_noise(second, lattice)
    sides = list(zip((first, second), (each.cells for each in found), strict=True))
    for coarse, fine in (sides, sides[::-1]):
        if _is_coarser(*coarse, *fine):
            return _on_cells_of(before, found[0]), _on_cells_of(after, found[1]), coarse[1].name
    if before.censoring is None and after.censoring is None:
        return first, second, None
    return before, after, None


def _is_coarser(coarse: Sample, cells: Cells, fine: Sample, fine_cells: Cells) -> bool:
    own, values = _probes(coarse), _probes(fine)
    if cells.exact or not (fine_cells.width(values) <= _FINER * cells.width(values)).any():
        return False
    off = _off_points(values, cells)
    if isinstance(cells, Precision):
        # Floats that were printed lie beside their own points.
        return off - _off_points(own, cells) * (not fine_cells.exact) >= _LEAST_OFF
    filled = min(len(own), len(np.unique(cells.round(values))))
    return filled >= _LEAST_CELLS and off - _off_points(own, cells) >= _LEAST_OFF


def _probes(sample: Sample) -> Floats:
    return sample.values[:: len(sample.values) // _PROBES + 1]


def _off_points(values: Floats, cells: Cells) -> float:
    return float((np.abs(values - cells.round(values)) > DOUBLES.width(values)).mean())


def _on_cells_of(sample: Sample, rounded: Sample) -> Sample:
    if (ranges := sample.censoring) is None:
        return rounded
    return with_censoring(ranges.exact, ranges.lows, ranges.highs, ranges.counts, None)


def _without_noise(sample: Sample, lattice: Lattice) -> Sample:
    """A tenth that has been through float32, or through a sum, is still a tenth."""
    values, points = sample.values, lattice.round(sample.values)
    off = np.flatnonzero(values != points)
    if not len(noisy := off[lattice.absorbs(values[off])]):
        return sample
    values = values.copy()
    values[noisy] = points[noisy]
    return sample.with_values(values)


@np.errstate(all="ignore")
def span(sample: Sample, x: Floats) -> tuple[Floats, Floats]:
    """The least and the most that each value may stand for."""
    if sample.cells.exact:
        return x, x
    lower, upper = sample.cells.edges(x)
    itself = np.isinf(x) | (upper - lower <= 2 * DOUBLES.width(x))
    return np.where(itself, x, lower), np.where(itself, x, upper)


def censored_range(sample: Sample, x: float) -> tuple[float, float] | None:
    """The bucket or the censored range that holds x, if one does."""
    if not isinstance(cells := sample.cells, Ranges):
        return None
    at = int(cells.lows.searchsorted(x, "right")) - 1
    if at < 0 or x >= cells.highs[at]:
        return None
    low, high = tidy(floats(cells.lows[at], cells.highs[at])).tolist()
    return low, high
