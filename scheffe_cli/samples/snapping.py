"""Putting the data's values where candidates expect them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from scheffe_cli.arrays import Bools, Floats
from scheffe_cli.samples.lattice import Lattice
from scheffe_cli.samples.sample import Sample


def snapped(sample: Sample, stays: Callable[[Floats], Bools] | None = None) -> Sample:
    """Each value at its cell's point. Those off the lattice for which `stays` holds do not move."""
    lattice = sample.lattice
    if lattice is None:
        return sample
    points = lattice.point(lattice.cell(sample.values))
    differs = np.flatnonzero(points != sample.values)
    if not len(differs):
        return sample
    off = differs[~lattice.holds(sample.values[differs])]
    if stays is not None:
        kept = stays(sample.values[off])
        points[off[kept]] = sample.values[off[kept]]
        off = off[~kept]
    return replace(sample.with_values(points), moved=int(sample.counts[off].sum()))


def in_unit_cells(sample: Sample) -> Sample:
    """Whole numbers too few or too sparse to show their step still let densities meet counts."""
    if (
        sample.lattice is None
        and sample.labels is None
        and len(sample.values) > 1
        and sample.is_whole
    ):
        return replace(sample, lattice=Lattice(1.0))
    return sample


def in_vocabulary(sample: Sample, known: tuple[str, ...]) -> Sample:
    """The labels coded as in a spec, with the others after them."""
    assert sample.labels is not None
    labels = tuple(dict.fromkeys([*known, *sample.labels]))
    codes = {label: code for code, label in enumerate(labels)}
    values = np.array([codes[label] for label in sample.labels], dtype=np.float64)
    return replace(sample.with_values(values), labels=labels)
