"""Make the candidates, play the matches and pick."""

from dataclasses import dataclass
from functools import cache, lru_cache, partial

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.bounds.allowances import Allowances
from scheffe_cli.data.cells import Cells
from scheffe_cli.data.prepare import in_unit_cells, in_vocabulary
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.candidates import Candidates
from scheffe_cli.fitting.solution import Fit
from scheffe_cli.learners.candidate_set import CandidateSet
from scheffe_cli.pipeline.plans import Plan
from scheffe_cli.scheffe_sets.hypotheses import Hypotheses
from scheffe_cli.selection.rules import FitScores, Pick, Promise
from scheffe_cli.selection.tournament import TABLE_SIZE, Row, Tournament
from scheffe_cli.settings import Settings


@dataclass(frozen=True, eq=False)
class Selection:
    """A finished tournament. Lists run in table order, so the winner comes first."""

    candidate_set: CandidateSet
    tournament: Tournament
    allowances: Allowances
    pick: Pick
    promise: Promise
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
    def leader_fit(self) -> Fit | None:
        return self.fits[0] if self.fits else self.candidate_set.fits.get(self.leader)

    @property
    def stray(self) -> float:
        """The share of the data that are outliers."""
        return 0.0 if self.leader_fit is None else self.leader_fit.stray.share

    def whole_row(self, index: int) -> tuple[Ints, Row]:
        rivals = np.delete(np.arange(self.tournament.hypotheses.size), index)
        return rivals, self.tournament.row(index, rivals)


def play(plan: Plan, sample: Sample, settings: Settings) -> Selection:
    if isinstance(plan.kind, frozenset):
        sample = in_vocabulary(sample, tuple(sorted(plan.kind)))
    if plan.counts_compete:
        sample = in_unit_cells(sample)
    if isinstance(plan.make, Candidates):
        candidate_set = CandidateSet(plan.make, fixed=True)
    else:
        candidate_set = plan.make(sample, settings)
    hypotheses = _hypotheses(candidate_set, sample.cells)
    tournament = Tournament(hypotheses, sample)
    allowances = Allowances(
        sample.n,
        settings.delta,
        hypotheses.size,
        candidate_set.fixed,
        hypotheses.tolerance,
        sample.rank_error,
    )
    fit_of = cache(partial(_fit, candidate_set))
    scores = FitScores(candidate_set.fits.keys(), lambda index: fit_of(index).score)
    pick = plan.rule.pick(tournament, allowances, scores)
    promise = plan.rule.promise(pick, tournament, allowances) if hypotheses.size > 1 else Promise()
    fits = list(map(fit_of, pick.ranking.tolist())) if plan.rule.by_likelihood else []
    return Selection(candidate_set, tournament, allowances, pick, promise, fits)


def _hypotheses(candidate_set: CandidateSet, cells: Cells) -> Hypotheses:
    candidates = candidate_set.candidates
    if candidate_set.fixed and len(candidates) <= TABLE_SIZE:
        return _shared_hypotheses(candidates, cells, cells.discrete)
    return Hypotheses(candidates, cells)


@lru_cache(maxsize=8)
def _shared_hypotheses(candidates: Candidates, cells: Cells, _discrete: Cells) -> Hypotheses:
    """Groups that were rounded alike share a short list, and with it the Scheffé sets."""
    return Hypotheses(candidates, cells)


def _fit(candidate_set: CandidateSet, index: int) -> Fit:
    if index in candidate_set.fits:
        return candidate_set.fits[index]
    assert candidate_set.judge is not None
    return candidate_set.judge(candidate_set.candidates.model(index))
