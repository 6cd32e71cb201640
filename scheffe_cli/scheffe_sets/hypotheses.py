"""The candidates, made ready for matches: they know how the data were rounded, and no more."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.data.cells import Cells
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.distributions.candidates import Candidates
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.distributions.family import Kind
from scheffe_cli.distributions.real_line import Normal
from scheffe_cli.scheffe_sets import landmarks
from scheffe_cli.scheffe_sets.layer import Layer, Marker
from scheffe_cli.scheffe_sets.rounding import (
    listed_as_needed,
    rounded,
    share_no_cells,
    shared_lattice,
)

# Up to this many candidates, crossings are sought on the finer landmarks.
_FINELY_SEARCHED = 500
# The most by which a computed mass or distance is taken to be wrong, at each fineness.
FINE_TOLERANCE, COARSE_TOLERANCE = 1e-6, 2e-5


def tolerance_for(size: float) -> float:
    return FINE_TOLERANCE if size <= _FINELY_SEARCHED else COARSE_TOLERANCE


class Hypotheses:
    def __init__(self, candidates: Candidates, cells: Cells) -> None:
        self.size = len(candidates)
        self.batch_of, self._row_of = np.zeros((2, self.size), dtype=np.int64)
        stated = []
        for batch, (model, positions) in enumerate(candidates.batches()):
            self.batch_of[positions], self._row_of[positions] = batch, np.arange(len(positions))
            terms = (replace(t, family=t.family.verified()) for t in model.distribution().terms)
            stated.append(Distribution(tuple(terms)))

        self.cells = cells
        lattice, joint = shared_lattice(stated, cells)
        self.lattice = lattice
        """The lattice on which families of whole numbers meet."""
        self.joint = joint
        """Whether densities are rounded to that lattice, and so meet them there."""
        searchable = lattice is not None and (joint or share_no_cells(stated, cells))
        listed = [listed_as_needed(batch, lattice if searchable else None) for batch in stated]
        self.batches = [rounded(batch, cells) for batch, _ in listed]
        self.tolerance = tolerance_for(self.size) + max(neglected for _, neglected in listed)
        """The most by which the masses in a match are taken to be wrong."""

        levels = landmarks.FINE_LEVELS if self.size <= _FINELY_SEARCHED else landmarks.COARSE_LEVELS
        searched = lattice or Lattice(1.0)
        on_lattice: tuple[Kind, ...] = ("continuous", "whole") if self.joint else ("whole",)
        self.densities = self._layer(("continuous",), lambda d: landmarks.on_line(d, levels))
        self.ends = self._layer(("continuous",), landmarks.at_ends)
        self.points = self._layer(on_lattice, lambda d: landmarks.on_lattice(d, levels, searched))
        self.atoms = self._layer(("atoms",), landmarks.at_atoms)
        own = [rounded(batch, cells) for batch in stated]
        self.entire = Layer(own, self.batch_of, self._row_of, landmarks.at_atoms)
        """Each candidate on the data's cells, which is the same whoever its rivals are."""
        self._taken: dict[int, Distribution] = {}

    def _layer(self, kinds: tuple[Kind, ...], marker: Marker) -> Layer:
        parts = [batch.part(*kinds) for batch in self.batches]
        return Layer(parts, self.batch_of, self._row_of, marker)

    def distribution(self, index: int) -> Distribution:
        """One candidate, rounded as the data were."""
        if index not in self._taken:
            self._taken[index] = self.entire.subset(np.array([index])).members[0]
        return self._taken[index]

    def on_lattice(self, x: Floats) -> Bools:
        """Whether the cell of x holds a point of the lattice."""
        assert self.lattice is not None
        if self.joint:
            return np.asarray((self.lattice.round(x) == x) | (self.lattice is not self.cells))
        lower, upper = self.cells.discrete.edges(x)
        nearby = (self.lattice.point(self.lattice.cell(x) + step) for step in (-1, 0, 1))
        return np.asarray(np.any([(lower <= point) & (point < upper) for point in nearby], axis=0))

    def each_batch(self, test: Callable[[Distribution], bool]) -> Bools:
        return np.array([test(batch) for batch in self.batches])

    @cached_property
    def gaussian(self) -> Bools:
        """For each batch, whether its members are plain normals whose squares stay finite."""
        return self.each_batch(_is_plain_normal)

    @cached_property
    def whole(self) -> Bools:
        return self.each_batch(lambda batch: batch.has("whole"))

    @cached_property
    def atomic(self) -> Bools:
        return self.each_batch(lambda batch: batch.has("atoms"))

    @cached_property
    def continuous(self) -> Bools:
        return self.each_batch(lambda batch: batch.has("continuous"))

    @cached_property
    def widths(self) -> Ints:
        """For each batch, about how many points a match with one of its members looks at."""
        layers = [self.densities, self.atoms, *([self.points] if self.whole.any() else [])]
        if self.gaussian.all():
            return np.ones(len(self.batches), dtype=np.int64)
        return np.array([sum(layer.width(b) for layer in layers) for b in range(len(self.batches))])


def _is_plain_normal(batch: Distribution) -> bool:
    term = batch.terms[0]
    if len(batch.terms) > 1 or not isinstance(term.family, Normal):
        return False
    sd, mean = term.family.sd, term.family.mean
    moderate = sd.min() > 1e-60 and max(sd.max(), np.abs(mean).max()) < 1e60
    # No double then holds enough mass for its side of a cut to matter.
    wide = sd.min() > 1e-7 * np.abs(mean).max()
    return bool(moderate and wide) and term.shift is None and term.window is None
