"""What a run found. Every report, and the Python API, takes this one object."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from scheffe_cli.bounds.statements import Bounds, Judgement, Miss, Verdict
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.fitting.criteria import Criteria
from scheffe_cli.fitting.outliers import Stray
from scheffe_cli.scheffe_sets.sets import ScheffeSets
from scheffe_cli.selection.rules import Ranking
from scheffe_cli.status import Gate, worst_status
from scheffe_cli.winner import Winner

Scope = Literal["given", "families", "shapes"]
"""What was tried: what the user asked for, every single family, or every shape that `fit` has."""


@dataclass(frozen=True)
class Standing:
    """One row of the win table."""

    name: str
    wins: int
    losses: int
    ties: int
    score: float
    """The most by which it overstates the data's share of a set where it is denser than a rival."""
    tv_lower: float
    distribution: Mapping[str, Any]
    criteria: Criteria | None = None
    ks: float | None = None
    behind: float | None = None
    """Among fits: how far its penalised log-likelihood is below the winner's."""
    wide_wins: int = 0
    """Among fits: how many matches it wins by more than the margin."""
    wide_losses: int = 0


@dataclass(frozen=True)
class Match:
    """The masses are on {first > second}."""

    first: str
    second: str
    first_mass: float
    second_mass: float
    observed: float
    winner: str | None


@dataclass(frozen=True)
class Quantile:
    p: float
    value: float
    low: float | None = None
    high: float | None = None
    data: float | None = None
    """The data's own quantile, given where it lies among outliers or clearly differs."""
    tail_mean: float | None = None
    """The winner's mean beyond it: the expected shortfall."""
    extrapolated: bool = False
    """Whether it lies beyond what was observed, and so rests on the family alone."""


@dataclass(frozen=True, eq=False)
class Result:
    command: str
    method: str
    ranking: Ranking
    scope: Scope
    from_spec: bool
    """Whether the user named the candidates."""
    candidates: int
    winner: Winner | None
    """None when never-loses finds no candidate unbeaten."""
    tied: tuple[str, ...]
    table: tuple[Standing, ...]
    matches: tuple[Match, ...]
    bounds: Bounds
    sample: Sample = field(repr=False)
    """With the spec's codes for labels."""
    rounded: tuple[Distribution, ...] = field(repr=False)
    """The first few rows of the table, rounded as the data were."""
    deciding_set: ScheffeSets | None = field(repr=False)
    """For two candidates: where the one listed first in the spec is the denser."""
    effective_n: int
    """How many independent draws the rows are worth. Below n, every bound is approximate."""
    judgement: Judgement | None = None
    miss: Miss | None = None
    samples_to_settle: int | None = None
    """About how many samples would separate the winner from the first candidate tied with it."""
    fitted: bool = False
    """Whether any candidate was made from these data."""
    family: str | None = None
    """In words, what OPT is taken over when `bounds.opt_over` is "family"."""
    stray: Stray | None = None
    failed: Mapping[str, str] = field(default_factory=dict)
    quantiles: tuple[Quantile, ...] = ()
    intervals: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    resamples: int = 0
    """How many the intervals come from; with none, those of quantiles come from ranks."""
    best_single: str | None = None
    gates: tuple[Gate, ...] = ()
    notes: tuple[str, ...] = ()
    group: str | None = None

    @property
    def verdict(self) -> Verdict | None:
        return None if self.judgement is None else self.judgement.verdict

    @property
    def dependent(self) -> bool:
        return self.effective_n < self.sample.n

    @property
    def status(self) -> int:
        return worst_status(gate.status for gate in self.gates)
