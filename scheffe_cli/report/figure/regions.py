"""The stretches of an axis that are shaded: the deciding set, and the strays."""

import numpy as np
from matplotlib.axes import Axes

from scheffe_cli.arrays import Bools, Floats
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.report.figure.rulers import Ruler
from scheffe_cli.report.figure.style import SET_BAND, STRAY_BAND
from scheffe_cli.result import Result
from scheffe_cli.scheffe_sets.sets import ScheffeSets

# A single point is shaded over this share of the axis on either side.
_SLIVER = 0.006


def in_set(sets: ScheffeSets, x: Floats, lattice: Lattice | None) -> Bools:
    inside = np.zeros(len(x), bool) if sets.line is None else sets.line.contains(x[:, None])[:, 0]
    if sets.points is not None:
        on_lattice = (lattice or Lattice(1.0)).holds(x)
        inside = np.where(on_lattice, sets.points.contains(x[:, None])[:, 0], inside)
    if sets.atoms is not None and sets.flips is not None:
        joins, leaves = (np.isin(x, sets.atoms[sets.flips * sign > 0]) for sign in (1, -1))
        inside = (inside | joins) & ~leaves
    return inside


def shade_deciding_set(axes: Axes, result: Result, ruler: Ruler, spikes: Floats) -> None:
    sets, lattice = result.deciding_set, result.sample.lattice
    if sets is None:
        return
    low, high = axes.get_xlim()
    cuts = [part.cuts.ravel() for part in (sets.line, sets.points) if part is not None]
    if lattice is not None:
        cuts += [] if sets.atoms is None else [sets.atoms.ravel()]
        cuts = [lattice.lower_edge(lattice.cell(x) + side) for x in cuts for side in (0, 1)]
    places, sliver = ruler.place(spikes), _SLIVER * (high - low)
    breaks = np.concatenate(
        [[low, high], *map(ruler.place, cuts), places - sliver, places + sliver]
    )
    breaks = np.unique(breaks[(breaks >= low) & (breaks <= high)])
    middles = (breaks[:-1] + breaks[1:]) / 2
    probes = ruler.value(middles)
    if lattice is not None:
        probes = lattice.point(lattice.cell(probes))
    for spike, place in zip(spikes, places, strict=True):
        probes[np.abs(middles - place) < sliver] = spike
    shade(axes, breaks, in_set(sets, probes, lattice))


def shade(axes: Axes, breaks: Floats, inside: Bools) -> None:
    """Shade the pieces between breaks that are inside, joining neighbours."""
    changes = np.flatnonzero(np.diff(np.r_[False, inside, False]))
    for start, end in breaks[changes].reshape(-1, 2):
        axes.axvspan(start, end, **SET_BAND, zorder=0, gid="deciding-set")


def stray_ranges(result: Result) -> Floats:
    """Shaped (stretches, 2)."""
    return np.reshape(result.stray.ranges if result.stray else (), (-1, 2)).astype(np.float64)


def is_stray(result: Result, x: Floats) -> Bools:
    lows, highs = stray_ranges(result).T
    return np.asarray(((x[:, None] >= lows) & (x[:, None] <= highs)).any(axis=1))


def hatch_strays(axes: Axes, result: Result, ruler: Ruler) -> None:
    low, high = axes.get_xlim()
    lattice, sliver = result.sample.lattice, _SLIVER * (high - low)
    half_cell = np.array([-0.5, 0.5]) * (lattice.step if lattice else 0)
    for start, end in ruler.place(stray_ranges(result) + half_cell):
        if start < high and end > low:
            ends = max(start - sliver, low), min(end + sliver, high)
            axes.axvspan(*ends, **STRAY_BAND, zorder=0.5, gid="stray")
