"""Scheffé sets, A = {first > second}, and each candidate's mass on them. No data are needed.

The line splits into three layers: atoms, the other points of one lattice, and all the rest.
Each has its own notion of density, so the set is found on each, and the masses add up.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.data.cells import Cells
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.distributions.real_line import Normal
from scheffe_cli.scheffe_sets.crossings import Intervals, find_crossings, gaussian_crossings
from scheffe_cli.scheffe_sets.hypotheses import Hypotheses
from scheffe_cli.scheffe_sets.landmarks import merged, stacked
from scheffe_cli.scheffe_sets.layer import Layer, Subset

# Log densities this close are equal but for float noise.
_LEVEL = 1e-11
# And so are masses.
_NO_MASS = 1e-14


@dataclass(frozen=True)
class Route:
    """The layers that a group of pairs needs."""

    gaussian: bool
    line: bool
    points: bool
    atoms: bool


@dataclass(frozen=True, eq=False)
class ScheffeSets:
    masses: Floats
    """The first's and the second's, shaped (2, m)."""
    line: Intervals | None = None
    points: Intervals | None = None
    """Overrides `line` at the points of the lattice."""
    atoms: Floats | None = None
    flips: Floats | None = None
    """For each atom, +1 if it joins the set, -1 if it leaves, and 0 if the intervals are right."""

    def observed(self, sample: Sample, on_lattice: Callable[[], Sample]) -> tuple[Floats, Floats]:
        """The sample's mass on each set, and how many intervals make up the set."""
        mass, pieces = np.zeros((2, self.masses.shape[1]))
        if self.line is not None:
            mass, pieces = _share(self.line, sample), self.line.pieces()
        if self.points is not None:
            inner = on_lattice()
            if inner.n:
                replaced = 0 if self.line is None else _share(self.line, inner)
                mass = mass + (_share(self.points, inner) - replaced) * (inner.n / sample.n)
            # Alone, these intervals stand for the set, unless draws lie between their points.
            plain = self.line is None and inner.n == sample.n
            pieces = self.points.pieces() + (0 if plain else np.inf)
        if self.atoms is not None and self.flips is not None:
            drawn = sample.mass_at(self.atoms)
            mass = mass + (self.flips * drawn).sum(axis=0)
            # Among points, an atom off the lattice is a hole even where it is not flipped.
            marked = self.flips != 0 if self.points is None else np.isfinite(self.atoms)
            pieces = pieces + marked.sum(axis=0)
        return mass, pieces


def _share(intervals: Intervals, sample: Sample) -> Floats:
    return intervals.mass(sample.before(intervals.cuts), 1.0)


def scheffe_sets(hypotheses: Hypotheses, route: Route, first: Ints, second: Ints) -> ScheffeSets:
    """The sets of pairs that share a route. Either side may be one candidate for all the pairs."""
    pairs, cells = max(len(first), len(second)), hypotheses.cells
    sets = ScheffeSets(np.zeros((2, pairs)))
    if route.line:
        sides = hypotheses.densities.subset(first), hypotheses.densities.subset(second)
        if route.gaussian:
            line = gaussian_crossings(
                *_mean_and_sd(sides[0], pairs), *_mean_and_sd(sides[1], pairs)
            )
        else:
            line = _search(hypotheses.densities, sides, pairs, Distribution.log_height)
        if route.gaussian and cells.exact:
            sets = ScheffeSets(_masses(line, _before(line.cuts, sides), sides), line)
        else:
            sets = ScheffeSets(*_to_whole_cells(line, sides, cells))
    if route.points and (lattice := hypotheses.lattice) is not None:
        sides = hypotheses.points.subset(first), hypotheses.points.subset(second)
        log_mass = Distribution.log_mass if hypotheses.joint else Distribution.logpdf
        found = _search(hypotheses.points, sides, pairs, log_mass, lattice)
        last = Intervals(found.starts_inside, lattice.point(found.cuts))
        masses, points = _to_whole_cells(last, sides, cells if hypotheses.joint else cells.discrete)
        sets = replace(sets, masses=sets.masses + masses, points=points)
    if route.atoms or (route.line and route.points):
        return _with_atoms(sets, hypotheses, first, second)
    return sets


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
    lattice: Lattice | None = None,
) -> Intervals:
    """On a lattice, landmarks and cuts are cell numbers."""

    def value(x: Floats) -> Floats:
        return x if lattice is None else lattice.point(x)

    def lead(x: Floats, chosen: Ints | None) -> Floats:
        x = value(x)
        first, second = sides if chosen is None else (side.take(chosen) for side in sides)
        difference = first.evaluate(log_density, x) - second.evaluate(log_density, x)
        # Where both densities are 0 the difference is NaN, and the first is not ahead.
        return np.fmax(difference - _LEVEL, -np.inf)

    def at_stake(ends: Floats, chosen: Ints) -> Floats:
        first, second = _before(value(ends), (sides[0].take(chosen), sides[1].take(chosen)))
        return np.asarray(np.maximum(first[1] - first[0], second[1] - second[0]))

    marks = merged(*map(layer.landmarks, sides))
    return find_crossings(lead, at_stake, marks, pairs, whole=lattice is not None)


def _before(edges: Floats, sides: tuple[Subset, Subset]) -> list[Floats]:
    return [side.evaluate(Distribution.before, edges) for side in sides]


def _masses(intervals: Intervals, before: list[Floats], sides: tuple[Subset, Subset]) -> Floats:
    both = zip(before, sides, strict=True)
    return np.stack([intervals.mass(cdf, side.total()) for cdf, side in both])


def _to_whole_cells(
    found: Intervals, sides: tuple[Subset, Subset], cells: Cells
) -> tuple[Floats, Intervals]:
    """Only a cell with a crossing in it is in doubt: its masses decide, and the cut moves aside."""
    edges = np.stack(cells.edges(found.cuts))
    first, second = before = _before(edges, sides)
    inside_before = found.starts_inside ^ (np.arange(len(found.cuts)) % 2 == 1)[:, None]
    lead = (first[1] - first[0]) - (second[1] - second[0])
    # A cell may be too thin for its masses to be told apart, and still hold a spike of the data.
    ours, theirs = (
        side.evaluate(Distribution.log_height, cells.round(found.cuts)) for side in sides
    )
    inside = np.where(np.abs(lead) > _NO_MASS, lead > 0, ours > theirs + _LEVEL)
    moves_left = inside != inside_before
    moves_left[1:] &= edges[0, 1:] != edges[0, :-1]
    moved = Intervals(found.starts_inside, np.where(moves_left, edges[0], edges[1]))
    return _masses(moved, [np.where(moves_left, cdf[0], cdf[1]) for cdf in before], sides), moved


def _with_atoms(
    sets: ScheffeSets, hypotheses: Hypotheses, first: Ints, second: Ints
) -> ScheffeSets:
    """Decide each atom by its whole mass, in place of what the intervals made of that cell."""
    layers = [hypotheses.atoms]
    if sets.line is not None and sets.points is not None:
        layers.append(hypotheses.ends)
    marks = (
        stacked([layer.landmarks(layer.subset(side)) for layer in layers])
        for side in (first, second)
    )
    atoms = np.nan_to_num(merged(*marks), nan=np.inf)
    shape = (len(atoms), sets.masses.shape[1])

    def mass_at_atoms(layer: Layer) -> Floats:
        masses = (
            layer.subset(side).evaluate(Distribution.mass_at, atoms) for side in (first, second)
        )
        return np.stack([np.broadcast_to(mass, shape) for mass in masses])

    entire = mass_at_atoms(hypotheses.atoms)
    counted, was_inside = np.zeros_like(entire), np.zeros(shape, bool)
    for intervals, layer in ((sets.line, hypotheses.densities), (sets.points, hypotheses.points)):
        if intervals is not None:
            own, contained = mass_at_atoms(layer), intervals.contains(atoms)
            entire, counted = entire + own, counted + own * contained
            reached = True if layer is hypotheses.densities else hypotheses.on_lattice(atoms)
            was_inside = np.where(reached, contained, was_inside)
    inside = entire[0] > entire[1] + _NO_MASS
    masses = sets.masses + (inside * entire - counted).sum(axis=1)
    flips = (inside.astype(float) - was_inside) * np.isfinite(atoms)
    return replace(sets, masses=masses, atoms=atoms, flips=flips)
