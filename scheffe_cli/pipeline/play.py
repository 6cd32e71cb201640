"""Make the candidates, play the matches and pick."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from scheffe_cli.arrays import Floats, Ints, floats, take_rows
from scheffe_cli.bounds.allowances import Allowances
from scheffe_cli.bounds.theorems import unresolved_mass
from scheffe_cli.data.sample import Sample
from scheffe_cli.data.snapping import in_unit_cells, in_vocabulary, snapped
from scheffe_cli.distributions.candidates import Candidates
from scheffe_cli.fitting.fitter import Fit
from scheffe_cli.learners.candidate_set import CandidateSet
from scheffe_cli.pipeline.plans import Plan
from scheffe_cli.scheffe_sets.hypotheses import Hypotheses
from scheffe_cli.selection import rules
from scheffe_cli.selection.rules import Pick
from scheffe_cli.selection.tournament import TABLE_SIZE, Row, Tournament
from scheffe_cli.settings import Settings

# Groups that were rounded alike share a short list's hypotheses, and with it the Scheffé sets.
_shared_field = lru_cache(maxsize=8)(Hypotheses)


@dataclass(frozen=True, eq=False)
class Selection:
    """A finished pick. Lists run in table order, so the winner comes first."""

    method: str
    candidate_set: CandidateSet
    tournament: Tournament
    allowances: Allowances
    pick: Pick
    accuracy: float | None
    fits: list[Fit]
    """Empty unless the pick was by penalised likelihood."""

    @property
    def ranking(self) -> Ints:
        return self.pick.ranking

    @property
    def leader(self) -> int:
        return int(self.ranking[0])

    @property
    def scores(self) -> Floats:
        return self.pick.standings.score[self.pick.order]

    @property
    def stray(self) -> float:
        """The share of the data that the winner's fit set aside."""
        return self.fits[0].stray.share if self.fits else 0.0

    @cached_property
    def blur(self) -> Floats:
        """How far the spacing of floats can move each candidate's mass in a match."""
        return unresolved_mass(self.tournament, at_ends=False)

    def clear_lead(self, index: int, rivals: Ints, row: Row) -> Floats:
        """The lead past which one side of each match in a row clearly beats the other."""
        blur = np.maximum(take_rows(self.blur, np.array([index])), take_rows(self.blur, rivals))
        return self.allowances.any_set(row.pieces) + blur

    def whole_row(self, index: int) -> tuple[Ints, Row]:
        rivals = np.delete(np.arange(self.tournament.hypotheses.size), index)
        return rivals, self.tournament.row(index, rivals)


def play(plan: Plan, sample: Sample, settings: Settings) -> Selection:
    if isinstance(plan.kind, frozenset):
        sample = in_vocabulary(sample, tuple(sorted(plan.kind)))
    if plan.counts_compete and not sample.exact:
        sample = in_unit_cells(sample)
    if isinstance(plan.make, Candidates):
        candidate_set = CandidateSet(plan.make, fixed=True)
        hypotheses = (_shared_field if len(plan.make) <= TABLE_SIZE else Hypotheses)(
            plan.make, sample.lattice
        )
    else:
        candidate_set = plan.make(snapped(sample), settings)
        hypotheses = Hypotheses(candidate_set.candidates, sample.lattice)
    tournament = Tournament(hypotheses, sample)
    allowances = Allowances(
        sample.n,
        settings.delta,
        hypotheses.size,
        candidate_set.fixed,
        hypotheses.tolerance,
        sample.rank_error,
    )

    accuracy, fits = plan.accuracy, []
    if plan.method == "round-robin":
        pick = rules.by_round_robin(tournament)
    elif plan.method in ("ties", "never-loses"):
        accuracy = accuracy or _finest_accuracy(tournament, allowances)
        rule = rules.by_match_with_ties if plan.method == "ties" else rules.by_never_losing
        pick = rule(tournament, accuracy)
    else:
        pick = rules.by_min_distance(tournament, invited=candidate_set.fits.keys())
        if plan.method in ("fit", "refined"):
            fits = [_evidence(candidate_set, index) for index in pick.standings.members.tolist()]
            # On the many pieces of an overfitted rival's set, even the truth overclaims.
            pieces = floats(tournament.most_pieces if plan.method == "refined" else 1)
            slack = allowances.intervals(pieces) + floats(*(fit.stray.share for fit in fits))
            pick = rules.by_merit(pick, floats(*(fit.merit for fit in fits)), slack)
            fits = [fits[place] for place in pick.order]
    return Selection(plan.method, candidate_set, tournament, allowances, pick, accuracy, fits)


def _finest_accuracy(tournament: Tournament, allowances: Allowances) -> float:
    """The least at which the match with ties keeps its promise."""
    if not allowances.fixed or allowances.rank_error:
        # The allowance then depends on how ragged the sets are, which only playing shows.
        rules.by_round_robin(tournament)
    return 2 * float(allowances.best_row(floats(tournament.most_pieces))[0])


def _evidence(candidate_set: CandidateSet, index: int) -> Fit:
    if index in candidate_set.fits:
        return candidate_set.fits[index]
    assert candidate_set.judge is not None
    return candidate_set.judge(candidate_set.candidates.model(index))
