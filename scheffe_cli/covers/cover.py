"""What every construction gives, and how large a cover can be put to use."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from scheffe_cli import limits
from scheffe_cli.covers.counting import Count
from scheffe_cli.distributions.candidates import Candidates

# Every radius of two digits, from 0.99 down to 1e-7: those that are offered or chosen by default.
_ROUND_RADII = [float(f"{d}e-{power}") for power in range(2, 9) for d in range(99, 9, -1)]
# The most text that a saved member takes, for each number and for each other YAML node.
_NUMBER_BYTES, _NODE_BYTES = 28, 14


@dataclass(frozen=True)
class Cover:
    size: Count
    construction: str
    """The members, in words."""
    members: Callable[[], Candidates]
    numbers: int
    """The most numbers that state one member."""
    other_nodes: int
    """The keys, words, lists and mappings around them in a saved spec, with the name."""

    @property
    def most_played(self) -> int:
        return min(limits.CANDIDATES, limits.PARAMETER_VALUES // self.numbers)

    @property
    def most_saved(self) -> int:
        """How many such members a spec can hold and still be loaded."""
        by_nodes = (limits.SPEC_NODES - 3) // (self.numbers + self.other_nodes)
        each = _NUMBER_BYTES * self.numbers + _NODE_BYTES * self.other_nodes
        return min(self.most_played, by_nodes, limits.SPEC_BYTES // each)

    def can_be_played(self) -> bool:
        return self.size.at_most(self.most_played)

    def can_be_saved(self) -> bool:
        return self.size.at_most(self.most_saved)


def as_typed(epsilon: float) -> Fraction:
    """0.01 as one hundredth, so that a count does not hang on the last bit of a float."""
    return Fraction(repr(float(epsilon)))


def twentieths(radius: Fraction) -> Iterator[Fraction]:
    """The shares that are tried for one part, where a radius is split in two."""
    return (radius * part / 20 for part in range(1, 20))


def finest_radius(fits: Callable[[float], bool]) -> float | None:
    """The least round radius that fits, sought from the coarse end, where sizing is cheapest."""
    if not fits(_ROUND_RADII[0]):
        return None
    good, bad = 0, 45
    while bad < len(_ROUND_RADII) and fits(_ROUND_RADII[bad]):
        good, bad = bad, bad + 45
    bad = min(bad, len(_ROUND_RADII))
    return _ROUND_RADII[
        bisect_left(_ROUND_RADII, True, good + 1, bad, key=lambda r: not fits(r)) - 1
    ]
