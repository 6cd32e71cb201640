"""What every way of making candidates hands to the matches."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from scheffe_cli.distributions.candidates import Candidates, Entry
from scheffe_cli.distributions.model import Model
from scheffe_cli.fitting.solution import Fit


@dataclass(frozen=True, eq=False)
class Witness:
    """What proves a certificate over a whole family.

    Every member of the family differs from `model` in a Scheffé set that is, or whose complement
    is, a union of at most `pieces` intervals. The winner is within TV `distance` of `model`.
    """

    model: Model
    pieces: int
    family: str
    """The family in words, to follow "if the data come from", as "a normal distribution"."""
    distance: float = 0.0


@dataclass(frozen=True, eq=False)
class CandidateSet:
    candidates: Candidates
    fixed: bool = False
    """Whether the list was settled before the data were seen."""
    fits: Mapping[int, Fit] = field(default_factory=dict)
    """By position. With any, the pick is by penalised likelihood and the matches certify it."""
    judge: Callable[[Model], Fit] | None = None
    """Gives the evidence for a candidate that was not fitted, in a list with some that were."""
    witness: Callable[[int], Witness] | None = None
    failed: Mapping[str, str] = field(default_factory=dict)
    """The fits that could not be made, with the reasons."""
    notes: Sequence[str] = ()
    """Sentences for the report, such as which cover was played."""
    best_single: str | None = None
    """In `fit`, the name of the best candidate that is one family."""

    def is_given(self, index: int) -> bool:
        """Whether this candidate was written before the data were seen."""
        return self.fixed or (self.judge is not None and index not in self.fits)

    @classmethod
    def of_fits(
        cls,
        fits: Mapping[str, Fit],
        witness: Callable[[int], Witness] | None = None,
        notes: Sequence[str] = (),
    ) -> "CandidateSet":
        """A learner's finalists, each named for how it was made."""
        candidates = Candidates(Entry(fit.model, name) for name, fit in fits.items())
        return cls(candidates, fits=dict(enumerate(fits.values())), witness=witness, notes=notes)
