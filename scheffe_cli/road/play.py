"""Make the candidates, play the matches and pick."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from scheffe_cli.arrays import Floats, Ints, floats, take_rows
from scheffe_cli.distributions.candidates import Candidates
from scheffe_cli.learning.entrants import Entrants
from scheffe_cli.learning.fitter import Fit
from scheffe_cli.plans import Plan
from scheffe_cli.samples.sample import Sample
from scheffe_cli.samples.snapping import in_unit_cells, in_vocabulary, snapped
from scheffe_cli.selection import contest as rules
from scheffe_cli.selection.allowances import Allowances
from scheffe_cli.selection.arena import TABLE_SIZE, Arena, Row
from scheffe_cli.selection.bounds import unresolved_mass
from scheffe_cli.selection.contest import Contest
from scheffe_cli.selection.field import Field
from scheffe_cli.settings import Settings

# Groups that were rounded alike share a short list's field, and with it the Scheffé sets.
_shared_field = lru_cache(maxsize=8)(Field)


@dataclass(frozen=True, eq=False)
class Played:
    """A finished contest. Lists run in table order, so the winner comes first."""

    method: str
    entrants: Entrants
    arena: Arena
    allowances: Allowances
    contest: Contest
    accuracy: float | None
    fits: list[Fit]
    """Empty unless the pick was by penalised likelihood."""

    @property
    def ranking(self) -> Ints:
        return self.contest.ranking

    @property
    def leader(self) -> int:
        return int(self.ranking[0])

    @property
    def scores(self) -> Floats:
        return self.contest.standings.score[self.contest.order]

    @property
    def stray(self) -> float:
        """The share of the data that the winner's fit set aside."""
        return self.fits[0].stray.share if self.fits else 0.0

    @cached_property
    def blur(self) -> Floats:
        """How far the spacing of floats can move each candidate's mass in a match."""
        return unresolved_mass(self.arena, at_ends=False)

    def clear_lead(self, index: int, rivals: Ints, row: Row) -> Floats:
        """The lead past which one side of each match in a row clearly beats the other."""
        blur = np.maximum(take_rows(self.blur, np.array([index])), take_rows(self.blur, rivals))
        return self.allowances.any_set(row.pieces) + blur

    def whole_row(self, index: int) -> tuple[Ints, Row]:
        rivals = np.delete(np.arange(self.arena.field.size), index)
        return rivals, self.arena.row(index, rivals)


def play(plan: Plan, sample: Sample, settings: Settings) -> Played:
    if isinstance(plan.kind, frozenset):
        sample = in_vocabulary(sample, tuple(sorted(plan.kind)))
    if plan.counts_compete and not sample.exact:
        sample = in_unit_cells(sample)
    if isinstance(plan.make, Candidates):
        entrants = Entrants(plan.make, fixed=True)
        field = (_shared_field if len(plan.make) <= TABLE_SIZE else Field)(
            plan.make, sample.lattice
        )
    else:
        entrants = plan.make(snapped(sample), settings)
        field = Field(entrants.candidates, sample.lattice)
    arena = Arena(field, sample)
    allowances = Allowances(
        sample.n, settings.delta, field.size, entrants.fixed, field.tolerance, sample.rank_error
    )

    accuracy, fits = plan.accuracy, []
    if plan.method == "round-robin":
        contest = rules.by_round_robin(arena)
    elif plan.method in ("ties", "never-loses"):
        accuracy = accuracy or _finest_accuracy(arena, allowances)
        rule = rules.by_match_with_ties if plan.method == "ties" else rules.by_never_losing
        contest = rule(arena, accuracy)
    else:
        contest = rules.by_min_distance(arena, invited=entrants.fits.keys())
        if plan.method in ("fit", "refined"):
            fits = [_evidence(entrants, index) for index in contest.standings.members.tolist()]
            # On the many pieces of an overfitted rival's set, even the truth overclaims.
            pieces = floats(arena.most_pieces if plan.method == "refined" else 1)
            slack = allowances.intervals(pieces) + floats(*(fit.stray.share for fit in fits))
            contest = rules.by_merit(contest, floats(*(fit.merit for fit in fits)), slack)
            fits = [fits[place] for place in contest.order]
    return Played(plan.method, entrants, arena, allowances, contest, accuracy, fits)


def _finest_accuracy(arena: Arena, allowances: Allowances) -> float:
    """The least at which the match with ties keeps its promise."""
    if not allowances.fixed or allowances.rank_error:
        # The allowance then depends on how ragged the sets are, which only playing shows.
        rules.by_round_robin(arena)
    return 2 * float(allowances.best_row(floats(arena.most_pieces))[0])


def _evidence(entrants: Entrants, index: int) -> Fit:
    if index in entrants.fits:
        return entrants.fits[index]
    assert entrants.judge is not None
    return entrants.judge(entrants.candidates.model(index))
