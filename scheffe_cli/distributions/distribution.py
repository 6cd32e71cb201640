"""A batch of distributions, flattened to a sum of terms."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from math import inf

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.distributions.family import Kind
from scheffe_cli.distributions.inversion import invert
from scheffe_cli.distributions.term import Term


@dataclass(frozen=True, eq=False)
class Distribution:
    """The last axis of x runs over the members. A part of a distribution has less than mass 1."""

    terms: tuple[Term, ...]

    def take(self, rows: Ints) -> "Distribution":
        return Distribution(tuple(term.take(rows) for term in self.terms))

    def part(self, *kinds: Kind) -> "Distribution":
        return Distribution(tuple(term for term in self.terms if term.kind in kinds))

    def has(self, kind: Kind) -> bool:
        return any(term.kind == kind for term in self.terms)

    def total(self) -> Floats:
        return _sum((term.total for term in self.terms), np.zeros(1))

    def cdf(self, x: Floats) -> Floats:
        return _sum((term.cdf(x) for term in self.terms), x)

    def below(self, x: Floats) -> Floats:
        return _sum((term.cdf(x, strict=True) for term in self.terms), x)

    def before(self, edge: Floats) -> Floats:
        return _sum((term.before(edge) for term in self.terms), edge)

    def mass_at(self, x: Floats) -> Floats:
        return _sum((term.mass_at(x) for term in self.terms), x)

    def between(self, edges: Floats) -> Floats:
        return _sum((term.between(edges) for term in self.terms), edges[1:])

    def logpdf(self, x: Floats) -> Floats:
        return _log_sum([term.logpdf(x) for term in self.terms], x)

    def log_height(self, x: Floats) -> Floats:
        return _log_sum([term.log_height(x) for term in self.terms], x)

    def log_mass(self, points: Floats) -> Floats:
        return _log_sum([term.log_mass(points) for term in self.terms], points)

    def ppf(self, q: Floats) -> Floats:
        if len(self.terms) == 1:
            return self.terms[0].ppf(q)
        return invert(self.cdf, q * self.total() + 0 * self.cdf(np.zeros(1)))

    def ends(self) -> tuple[Floats, Floats]:
        lows, highs = zip(*(term.ends for term in self.terms), strict=True)
        return reduce(np.minimum, lows), reduce(np.maximum, highs)

    def draw(self, count: int, random: np.random.Generator) -> Floats:
        """Independent draws from a batch of one."""
        picks, levels = random.random(count), (random.integers(2**52, size=count) + 0.5) / 2**52
        if len(self.terms) == 1:
            return _drawn(self.terms[0], levels, random)
        shares = np.cumsum([term.total[0] for term in self.terms])
        source, draws = (shares / shares[-1]).searchsorted(picks, "right"), np.empty(count)
        for index, term in enumerate(self.terms):
            if len(own := np.flatnonzero(source == index)):
                draws[own] = _drawn(term, levels[own], random)
        return draws


def _drawn(term: Term, levels: Floats, random: np.random.Generator) -> Floats:
    if term.window is not None:
        return term.ppf(levels)
    draws = term.family.draw(levels, random)
    return draws if term.shift is None else draws + term.shift


def _sum(parts: Iterable[Floats], like: Floats) -> Floats:
    listed = list(parts)
    return reduce(np.add, listed) if listed else np.zeros(like.shape)


def _log_sum(parts: list[Floats], like: Floats) -> Floats:
    if len(parts) < 2:
        return parts[0] if parts else np.full(like.shape, -inf)
    top = np.clip(reduce(np.maximum, parts), -1e300, 1e300)
    return top + np.log(_sum((np.exp(part - top) for part in parts), like))
