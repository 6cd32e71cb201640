"""What a comparison found. Every report, and the Python API, takes these objects."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.status import Gate, worst_status

# With more sampling error than this, finding no change says little.
_UNSURE_MARGIN = 0.25


@dataclass(frozen=True, eq=False)
class Side:
    """One of the two columns."""

    n: int
    """The rows that hold a value."""
    missing: int
    effective_n: int
    """How many independent draws those n are worth."""
    censored: bool = False
    sample: Sample | None = field(default=None, repr=False)
    """None if every row is missing, and in a table's results unless they are to be drawn."""

    @property
    def rows(self) -> int:
        return self.n + self.missing

    @property
    def effective_rows(self) -> int:
        return int(self.effective(np.array(self.rows)))

    def effective(self, counts: Floats) -> Floats:
        """What so many of its rows are worth, in whole independent draws."""
        return np.rint(counts * (self.effective_n / self.n if self.n else 1.0))


@dataclass(frozen=True)
class Bounds:
    """These and the quantiles' intervals hold together, in every column and group of a run."""

    confidence: float
    tv_lower: float
    tv_upper: float | None
    """None unless the values repeat enough for it to be below 1."""
    range_upper: float | None
    """No range of values has gained or lost more of the rows than this. None for labels."""
    margin: float
    """The sampling error of the change in one set's share."""


@dataclass(frozen=True)
class Miss:
    """A place whose share has changed: a range with its ends, a label, or the missing rows."""

    before: float
    after: float
    low: float | None = None
    """None is an open end. A range's shares are of the rows that hold a value."""
    high: float | None = None
    label: str | None = None
    missing: bool = False
    at_ends: bool = False
    """Whether any row equals an end, so that "above" or "below" would be wrong."""


@dataclass(frozen=True)
class Change:
    """A statistic on each side, and an interval for after less before. None is unknown."""

    of: str
    before: float | None
    after: float | None
    low: float | None
    high: float | None
    approximate: bool = False
    before_range: tuple[float, float] | None = None
    """The bucket or censored range that the quantile lies in, if it does."""
    after_range: tuple[float, float] | None = None


class LabelShare(NamedTuple):
    label: str
    before: float
    after: float


class Distance(NamedTuple):
    """What the sets of values or of labels show."""

    bounds: Bounds
    misses: tuple[Miss, ...]
    labels: tuple[LabelShare, ...] = ()
    doubt: float = 0.0
    """The part of the margin that comes from unlike cells, and does not fall with more rows."""


@dataclass(frozen=True, eq=False)
class Comparison:
    column: str | None
    group: str | None
    before: Side
    after: Side
    bounds: Bounds
    misses: tuple[Miss, ...]
    """Where it has changed, the largest change first."""
    changes: tuple[Change, ...] = ()
    labels: tuple[LabelShare, ...] = field(default=(), repr=False)
    """Every label's share of the rows, the most changed first. A few numbers count as labels."""
    unit: str | None = None
    rounding: str | None = None
    """The coarser of the two roundings, where they differ."""
    scope: str | None = None
    """What the bounds are limited to, such as "after rounding to whole numbers"."""
    gates: tuple[Gate, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def verdict(self) -> Literal["changed", "same", "unsure"]:
        if self.bounds.tv_lower > 0:
            return "changed"
        return "unsure" if self.bounds.margin > _UNSURE_MARGIN else "same"

    @property
    def miss(self) -> Miss | None:
        return self.misses[0] if self.misses else None

    @property
    def new_labels(self) -> list[str]:
        return [share.label for share in self.labels if not share.before]

    @property
    def vanished_labels(self) -> list[str]:
        return [share.label for share in self.labels if not share.after]

    @property
    def status(self) -> int:
        return worst_status(gate.status for gate in self.gates)


@dataclass(frozen=True)
class Skipped:
    """A column or a group that was not compared."""

    column: str | None
    group: str | None
    verdict: Literal["new", "vanished", "left out", "error"]
    reason: str
    gates: tuple[Gate, ...] = ()

    @property
    def status(self) -> int:
        return 2 if self.verdict == "error" else worst_status(gate.status for gate in self.gates)


Outcome = Comparison | Skipped


def most_changed_first(outcomes: Iterable[Outcome]) -> list[Comparison]:
    compared = [outcome for outcome in outcomes if isinstance(outcome, Comparison)]
    return sorted(compared, key=lambda each: (-each.bounds.tv_lower, each.verdict == "same"))
