"""The candidates, made ready for matches: they know how the data were rounded, and no more."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.sample import Sample
from scheffe_cli.data.snapping import onto_atoms, onto_lattice, snapped
from scheffe_cli.distributions.candidates import Candidates
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.distributions.family import Kind
from scheffe_cli.distributions.real_line import Normal
from scheffe_cli.scheffe_sets import landmarks
from scheffe_cli.scheffe_sets.layer import Layer, Marker
from scheffe_cli.scheffe_sets.rounding import as_observed, shared_lattice

# Up to this many candidates, crossings are sought on the finer landmarks.
_FINELY_SEARCHED = 500
# The most by which a computed mass or distance is taken to be wrong, at each fineness.
FINE_TOLERANCE, COARSE_TOLERANCE = 1e-6, 2e-5


def tolerance_for(size: float) -> float:
    return FINE_TOLERANCE if size <= _FINELY_SEARCHED else COARSE_TOLERANCE


class Hypotheses:
    def __init__(self, candidates: Candidates, data_lattice: Lattice | None) -> None:
        self.size = len(candidates)
        self.batch_of, self._row_of = np.zeros((2, self.size), dtype=np.int64)
        stated = []
        for batch, (model, positions) in enumerate(candidates.batches()):
            self.batch_of[positions], self._row_of[positions] = batch, np.arange(len(positions))
            terms = (replace(t, family=t.family.verified()) for t in model.distribution().terms)
            stated.append(Distribution(tuple(terms)))

        self.lattice = shared_lattice(stated, data_lattice)
        self.rounded = data_lattice is not None and self.lattice is data_lattice
        observed = [as_observed(batch, data_lattice, self.lattice) for batch in stated]
        self.batches = [batch for batch, _ in observed]
        self.tolerance = tolerance_for(self.size) + max(neglected for _, neglected in observed)

        levels = landmarks.FINE_LEVELS if self.size <= _FINELY_SEARCHED else landmarks.COARSE_LEVELS
        lattice = self.lattice or Lattice(1.0)
        on_lattice: tuple[Kind, ...] = ("continuous", "whole") if self.rounded else ("whole",)
        self.densities = self._layer(("continuous",), lambda d: landmarks.on_line(d, levels))
        self.cells = self._layer(on_lattice, lambda d: landmarks.on_lattice(d, levels, lattice))
        self.atoms = self._layer(("atoms",), landmarks.at_atoms)
        self.entire = self._layer(("continuous", "whole", "atoms"), landmarks.at_atoms)

    def _layer(self, kinds: tuple[Kind, ...], marker: Marker) -> Layer:
        parts = [batch.part(*kinds) for batch in self.batches]
        return Layer(parts, self.batch_of, self._row_of, marker)

    def distribution(self, index: int) -> Distribution:
        """One candidate as it is played: rounded, if the data are."""
        return self.entire.subset(np.array([index])).members[0]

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
        layers = [self.densities, self.atoms, *([self.cells] if self.whole.any() else [])]
        if self.gaussian.all():
            return np.ones(len(self.batches), dtype=np.int64)
        return np.array([sum(layer.width(b) for layer in layers) for b in range(len(self.batches))])

    def observe(self, sample: Sample) -> Sample:
        """The sample on its lattice, but for values that lie at a candidate's atom."""
        if sample.lattice is not None and sample.lattice.stated:
            return snapped(sample)
        if self.atomic.any() and sample.labels is None:
            sample = onto_atoms(sample, self._all_atoms)
        sample = snapped(sample, lambda off: np.isin(off, self._all_atoms) | (not self.rounded))
        if self.rounded or self.lattice is None:
            return sample
        return onto_lattice(sample, self.lattice)

    @cached_property
    def _all_atoms(self) -> Floats:
        tables = (landmarks.at_atoms(batch.part("atoms")).ravel() for batch in self.batches)
        return np.concatenate(list(tables))


def _is_plain_normal(batch: Distribution) -> bool:
    term = batch.terms[0]
    if len(batch.terms) > 1 or not isinstance(term.family, Normal):
        return False
    sd, mean = term.family.sd, term.family.mean
    moderate = sd.min() > 1e-60 and max(sd.max(), np.abs(mean).max()) < 1e60
    return bool(moderate) and term.shift is None and term.window is None
