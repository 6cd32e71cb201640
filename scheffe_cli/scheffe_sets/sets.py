"""Scheffé sets, A = {first > second}, and each candidate's mass on them. No data are needed.

The line splits into three layers: atoms, the other points of one lattice, and all the rest.
Each has its own notion of density, so the set is found on each, and the masses add up.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.distributions.real_line import Normal
from scheffe_cli.scheffe_sets.crossings import Intervals, find_crossings, gaussian_crossings
from scheffe_cli.scheffe_sets.hypotheses import Hypotheses
from scheffe_cli.scheffe_sets.landmarks import merged
from scheffe_cli.scheffe_sets.layer import Layer, Subset

# Log densities this close are equal but for float noise.
_LEVEL = 1e-11


@dataclass(frozen=True)
class Route:
    """The layers that a group of pairs needs."""

    gaussian: bool
    line: bool
    cells: bool
    atoms: bool


@dataclass(frozen=True, eq=False)
class ScheffeSets:
    masses: Floats
    """The first's and the second's, shaped (2, m)."""
    line: Intervals | None = None
    cells: Intervals | None = None
    """Overrides `line` at the points of the lattice."""
    atoms: Floats | None = None
    flips: Floats | None = None
    """For each atom, +1 if it joins the set, -1 if it leaves, and 0 if the intervals are right."""

    def observed(self, sample: Sample, on_lattice: Callable[[], Sample]) -> tuple[Floats, Floats]:
        """The sample's mass on each set, and how many intervals make up the set."""
        mass, pieces = np.zeros((2, self.masses.shape[1]))
        if self.line is not None:
            mass, pieces = _share(self.line, sample), self.line.pieces()
        if self.cells is not None:
            inner = on_lattice()
            if inner.n:
                replaced = 0 if self.line is None else _share(self.line, inner)
                mass = mass + (_share(self.cells, inner) - replaced) * (inner.n / sample.n)
            # Alone, the cells' intervals stand for the set, unless draws lie between their points.
            plain = self.line is None and inner.n == sample.n
            pieces = self.cells.pieces() + (0 if plain else np.inf)
        if self.atoms is not None and self.flips is not None:
            drawn = sample.mass_at(self.atoms)
            mass = mass + (self.flips * drawn).sum(axis=0)
            # Among cells, an atom off the lattice is a hole even where it is not flipped.
            marked = self.flips != 0 if self.cells is None else np.isfinite(self.atoms)
            pieces = pieces + marked.sum(axis=0)
        return mass, pieces


def _share(intervals: Intervals, sample: Sample) -> Floats:
    return intervals.mass(sample.cdf(intervals.last_before), 1.0)


def scheffe_sets(hypotheses: Hypotheses, route: Route, first: Ints, second: Ints) -> ScheffeSets:
    """The sets of pairs that share a route. Either side may be one candidate for all the pairs."""
    pairs = max(len(first), len(second))
    sets = ScheffeSets(np.zeros((2, pairs)))
    if route.line:
        sides = hypotheses.densities.subset(first), hypotheses.densities.subset(second)
        if route.gaussian:
            line = gaussian_crossings(
                *_mean_and_sd(sides[0], pairs), *_mean_and_sd(sides[1], pairs)
            )
        else:
            line = _search(hypotheses.densities, sides, pairs, Distribution.log_height, whole=False)
        if hypotheses.rounded and hypotheses.lattice is not None:
            line = _to_whole_cells(line, sides, hypotheses.lattice)
        sets = ScheffeSets(_masses(line, sides), line)
    if route.cells and (lattice := hypotheses.lattice) is not None:
        sides = hypotheses.cells.subset(first), hypotheses.cells.subset(second)
        found = _search(
            hypotheses.cells, sides, pairs, lambda d, k: d.log_mass(lattice.point(k)), whole=True
        )
        cuts = lattice.point(found.cuts)
        cells = Intervals(found.starts_inside, cuts, cuts)
        sets = replace(sets, masses=sets.masses + _masses(cells, sides), cells=cells)
    return _with_atoms(sets, hypotheses, first, second) if route.atoms else sets


def _mean_and_sd(side: Subset, pairs: int) -> tuple[Floats, Floats]:
    def parameter(name: str) -> Floats:
        def read(members: Distribution, _: Floats) -> Floats:
            family = members.terms[0].family
            assert isinstance(family, Normal)
            return family.mean if name == "mean" else family.sd

        return np.broadcast_to(side.evaluate(read, np.zeros(1)), pairs)

    return parameter("mean"), parameter("sd")


def _search(
    layer: Layer,
    sides: tuple[Subset, Subset],
    pairs: int,
    log_density: Callable[[Distribution, Floats], Floats],
    *,
    whole: bool,
) -> Intervals:
    def lead(x: Floats, chosen: Ints | None) -> Floats:
        first, second = sides if chosen is None else (side.take(chosen) for side in sides)
        difference = first.evaluate(log_density, x) - second.evaluate(log_density, x)
        # Where both densities are 0 the difference is NaN, and the first is not ahead.
        return np.fmax(difference - _LEVEL, -np.inf)

    return find_crossings(lead, merged(*map(layer.landmarks, sides)), pairs, whole=whole)


def _masses(intervals: Intervals, sides: tuple[Subset, Subset]) -> Floats:
    cdfs = (side.evaluate(Distribution.cdf, intervals.cuts) for side in sides)
    return np.stack(
        [intervals.mass(cdf, side.total()) for cdf, side in zip(cdfs, sides, strict=True)]
    )


def _to_whole_cells(line: Intervals, sides: tuple[Subset, Subset], lattice: Lattice) -> Intervals:
    """Only a cell with a crossing in it is in doubt: its masses decide, and the cut moves aside."""
    cell = lattice.cell(line.cuts)
    edges = lattice.lower_edge(np.stack([cell, cell + 1]))
    first, second = (side.evaluate(Distribution.between, edges)[0] for side in sides)
    inside_before = line.starts_inside ^ (np.arange(len(cell)) % 2 == 1)[:, None]
    moves_left = (first > second * (1 + _LEVEL)) != inside_before
    moves_left[1:] &= cell[1:] != cell[:-1]
    cuts = np.where(moves_left, edges[0], edges[1])
    return Intervals(line.starts_inside, cuts, cuts)


def _with_atoms(
    sets: ScheffeSets, hypotheses: Hypotheses, first: Ints, second: Ints
) -> ScheffeSets:
    """Decide each atom by its whole mass, in place of what the intervals made of that point."""
    sides = hypotheses.atoms.subset(first), hypotheses.atoms.subset(second)
    atoms = np.nan_to_num(merged(*map(hypotheses.atoms.landmarks, sides)), nan=np.inf)
    shape = (len(atoms), sets.masses.shape[1])

    def mass_at_atoms(layer: Layer) -> Floats:
        masses = (
            layer.subset(side).evaluate(Distribution.mass_at, atoms) for side in (first, second)
        )
        return np.stack([np.broadcast_to(mass, shape) for mass in masses])

    was_inside = np.zeros(shape, bool) if sets.line is None else sets.line.contains(atoms)
    if sets.cells is not None and hypotheses.lattice is not None:
        was_inside = np.where(
            hypotheses.lattice.holds(atoms), sets.cells.contains(atoms), was_inside
        )
    spread = mass_at_atoms(hypotheses.cells)
    entire = spread + mass_at_atoms(hypotheses.atoms)
    inside = entire[0] > entire[1] + 1e-14
    masses = sets.masses + (inside * entire - was_inside * spread).sum(axis=1)
    flips = (inside.astype(float) - was_inside) * np.isfinite(atoms)
    return replace(sets, masses=masses, atoms=atoms, flips=flips)
