"""Matches: Scheffé sets met with the sample."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints, take_rows
from scheffe_cli.cores import allowed_cores
from scheffe_cli.data.sample import Sample
from scheffe_cli.errors import InputError
from scheffe_cli.scheffe_sets.hypotheses import Hypotheses
from scheffe_cli.scheffe_sets.sets import Route, ScheffeSets, scheffe_sets

# Up to this many candidates all play each other.
TABLE_SIZE = 200

# Work goes in blocks that stay in the processor's cache.
_POINTS_PER_BLOCK = 120_000
_GAUSSIAN_BLOCK = 24_000
_MOST_THREADS = 8


def _settled(difference: Floats) -> Floats:
    """Without float noise, so that a dead heat is seen as one."""
    return np.round(difference, 12)


@dataclass(frozen=True, eq=False)
class Matches:
    """Masses on A = {first > second}, where the first comes earlier in the list."""

    first_mass: Floats
    second_mass: Floats
    observed: Floats
    pieces: Floats
    """How many intervals make up A or its complement; infinity if no number of them does."""

    @property
    def distance(self) -> Floats:
        return self.first_mass - self.second_mass

    @property
    def first_overclaim(self) -> Floats:
        return _settled(self.first_mass - self.observed)

    @property
    def second_overclaim(self) -> Floats:
        """On the second's own set, the complement of A."""
        return _settled(self.observed - self.second_mass)

    @property
    def first_is_nearer(self) -> Bools:
        return np.abs(self.first_overclaim) < np.abs(self.second_overclaim)


@dataclass(frozen=True, eq=False)
class Row:
    """One candidate's matches. An overclaim is h(A) - μ(A), on the set where h is the denser."""

    overclaim: Floats
    rival_overclaim: Floats
    pieces: Floats

    @property
    def distance(self) -> Floats:
        return self.overclaim + self.rival_overclaim

    @property
    def lead(self) -> Floats:
        """How far the sample lies on this candidate's side of the midpoint of the two masses."""
        return (self.rival_overclaim - self.overclaim) / 2


class Tournament:
    def __init__(self, hypotheses: Hypotheses, sample: Sample) -> None:
        self.hypotheses = hypotheses
        self.sample = sample
        self.most_pieces = 1.0
        """The most intervals in the set of any match so far."""

    def play(self, first: Ints, second: Ints) -> Matches:
        """Each first must come before its second. Either side may be one candidate for all."""
        size = self.hypotheses.size
        if size <= TABLE_SIZE:
            pair = first * (2 * size - first - 1) // 2 + second - first - 1
            return Matches(*self._every_match[:, pair])
        results = np.empty((4, max(len(first), len(second))))

        def play_block(block: tuple[Route, Ints]) -> None:
            route, pairs = block
            with np.errstate(all="ignore"):
                sets = scheffe_sets(
                    self.hypotheses, route, take_rows(first, pairs), take_rows(second, pairs)
                )
                results[:, _as_slice(pairs)] = self._meet(sets)

        blocks = list(_blocks(self.hypotheses, first, second))
        if len(blocks) == 1:
            play_block(blocks[0])
        else:
            with ThreadPoolExecutor(min(allowed_cores(), _MOST_THREADS)) as threads:
                list(threads.map(play_block, blocks))
        return Matches(*self._checked(results))

    def row(self, index: int, rivals: Ints) -> Row:
        """The matches of one candidate against others, given in order."""
        split, own = int(rivals.searchsorted(index)), np.array([index])
        results = np.empty((3, len(rivals)))
        if split:
            played = self.play(rivals[:split], own)
            results[:, :split] = played.second_overclaim, played.first_overclaim, played.pieces
        if split < len(rivals):
            played = self.play(own, rivals[split:])
            results[:, split:] = played.first_overclaim, played.second_overclaim, played.pieces
        return Row(*results)

    def only_set(self) -> ScheffeSets:
        """The set of the one match between two candidates."""
        ((_, sets),) = _every_set(self.hypotheses)
        return sets

    @cached_property
    def on_lattice(self) -> Sample:
        """The draws that lie on the points of the candidates' lattice."""
        sample = self.sample
        on = self.hypotheses.on_lattice(sample.values)
        return replace(
            sample, values=sample.values[on], cumulative=np.r_[0, sample.counts[on].cumsum()]
        )

    @cached_property
    def _every_match(self) -> Floats:
        results = np.empty((4, self.hypotheses.size * (self.hypotheses.size - 1) // 2))
        for pairs, sets in _every_set(self.hypotheses):
            results[:, pairs] = self._meet(sets)
        return self._checked(results)

    def _meet(self, sets: ScheffeSets) -> tuple[Floats, ...]:
        return (*sets.masses, *sets.observed(self.sample, lambda: self.on_lattice))

    def _checked(self, results: Floats) -> Floats:
        if np.isnan(results[:2].sum()):
            raise InputError(
                "a candidate's probabilities cannot be computed in floating point. "
                "Rescale the data and the candidates to less extreme values."
            )
        self.most_pieces = max(self.most_pieces, float(results[3].max(initial=0)))
        return results


@lru_cache(maxsize=8)
def _every_set(hypotheses: Hypotheses) -> list[tuple[Ints, ScheffeSets]]:
    """Sets do not depend on the data, so groups that meet the same hypotheses share them."""
    first, second = np.triu_indices(hypotheses.size, 1)
    return [
        (pairs, scheffe_sets(hypotheses, route, first[pairs], second[pairs]))
        for route, pairs in _blocks(hypotheses, first, second)
    ]


def _blocks(hypotheses: Hypotheses, first: Ints, second: Ints) -> Iterator[tuple[Route, Ints]]:
    """Pairs sorted by the layers they need and by size, so that none pays for another's."""
    pairs = np.arange(max(len(first), len(second)))
    if not len(pairs):
        return
    one, other = (
        hypotheses.batch_of[side if len(hypotheses.batches) > 1 else side[:1]]
        for side in (first, second)
    )
    points = hypotheses.whole[one] | hypotheses.whole[other]
    gaussian = hypotheses.gaussian[one] & hypotheses.gaussian[other]
    line = (hypotheses.continuous[one] | hypotheses.continuous[other]) & ~(
        points & hypotheses.joint
    )
    size = np.log2(hypotheses.widths[one] + hypotheses.widths[other]).astype(np.int64) // 2
    kind = (
        gaussian
        + 2 * line
        + 4 * points
        + 8 * (hypotheses.atomic[one] | hypotheses.atomic[other])
        + 16 * size
    )
    for code in np.flatnonzero(np.bincount(kind)).tolist():
        route = Route(*(bool(code >> bit & 1) for bit in range(4)))
        alike = pairs if len(kind) == 1 else np.flatnonzero(kind == code)
        step = (
            _GAUSSIAN_BLOCK if route.gaussian else max(1, _POINTS_PER_BLOCK >> 2 * (code // 16) + 1)
        )
        for start in range(0, len(alike), step):
            yield route, alike[start : start + step]


def _as_slice(places: Ints) -> Ints | slice:
    first, last = int(places[0]), int(places[-1])
    return slice(first, last + 1) if last - first + 1 == len(places) else places
