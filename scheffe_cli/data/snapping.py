"""Putting the data's values where candidates expect them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from scheffe_cli.arrays import Bools, Floats
from scheffe_cli.data.lattice import NOISE, Lattice
from scheffe_cli.data.sample import Sample


def snapped(sample: Sample, stays: Callable[[Floats], Bools] | None = None) -> Sample:
    """Each value at its cell's point. Those off the lattice for which `stays` holds do not move."""
    lattice = sample.lattice
    if lattice is None:
        return sample
    points = lattice.point(lattice.cell(sample.values))
    differs = np.flatnonzero(points != sample.values)
    if not len(differs):
        return sample
    off = differs[~lattice.absorbs(sample.values[differs])]
    if stays is not None:
        kept = stays(sample.values[off])
        points[off[kept]] = sample.values[off[kept]]
        off = off[~kept]
    return replace(sample.with_values(points), moved=int(sample.counts[off].sum()))


def onto_lattice(sample: Sample, lattice: Lattice) -> Sample:
    """Values that miss a point only by float noise, as 2.1 - 2 misses 0.1, moved onto it."""
    points = lattice.point(lattice.cell(sample.values))
    noise = 1e-9 if sample.lattice is None else 2 * NOISE
    near = np.abs(points - sample.values) <= noise + 4 * np.spacing(np.abs(points))
    values = np.where(near, points, sample.values)
    return sample if (values == sample.values).all() else sample.with_values(values)


def onto_atoms(sample: Sample, atoms: Floats) -> Sample:
    """The same for listed values."""
    atoms = np.unique(atoms[np.isfinite(atoms)])
    noise = 1e-13 * np.abs(atoms)
    noise = np.minimum(
        noise, np.minimum(np.diff(atoms, prepend=-np.inf), np.diff(atoms, append=np.inf)) / 4
    )
    starts = sample.values.searchsorted(atoms - np.minimum(noise, 0.25), "left")
    stops = sample.values.searchsorted(atoms + np.minimum(noise, 0.25), "right")
    noisy = np.flatnonzero(stops - starts > (sample.mass_at(atoms) > 0))
    if not len(noisy):
        return sample
    values = sample.values.copy()
    for at in noisy:
        values[starts[at] : stops[at]] = atoms[at]
    return sample.with_values(values)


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
