"""From a plan and a sample to the result."""

from dataclasses import replace

import numpy as np

from scheffe_cli.bounds.censored import estimate_errors, uneven_censoring
from scheffe_cli.data.dependence import effective_n
from scheffe_cli.data.sample import Sample
from scheffe_cli.pipeline.advice import advice
from scheffe_cli.pipeline.bound import prove
from scheffe_cli.pipeline.diagnosis import diagnose
from scheffe_cli.pipeline.gates import check_gates
from scheffe_cli.pipeline.plans import Plan
from scheffe_cli.pipeline.play import Selection, play
from scheffe_cli.pipeline.table import listed_matches, ties, win_table
from scheffe_cli.pipeline.uncertainty import uncertainty
from scheffe_cli.result import Result
from scheffe_cli.settings import Settings
from scheffe_cli.winner import Winner

_PICTURED = 4


# Infinite logs and overflowing tails are part of the arithmetic, and are handled where they arise.
@np.errstate(all="ignore")
def run(plan: Plan, sample: Sample, settings: Settings, group: str | None = None) -> Result:
    selection = with_final_allowances(play(plan, sample, settings), plan, settings)
    tournament = selection.tournament
    proofs = prove(selection)
    judgement, miss = diagnose(selection, proofs)
    gates = check_gates(selection, proofs.bounds, miss, settings)
    table = win_table(selection, proofs)
    tied, samples_to_settle = ties(selection, table)
    winner = _winner(selection)
    verdict = None if judgement is None else judgement.verdict
    estimates = uncertainty(selection, winner, settings)
    return Result(
        command=plan.command,
        method=plan.method,
        ranking=plan.rule.ranking,
        scope=plan.scope,
        from_spec=plan.from_spec,
        candidates=selection.tournament.hypotheses.size,
        winner=winner,
        tied=tied,
        table=table,
        matches=listed_matches(selection, table),
        bounds=proofs.bounds,
        sample=tournament.sample,
        rounded=tuple(
            map(tournament.hypotheses.distribution, selection.ranking[:_PICTURED].tolist())
        ),
        deciding_set=tournament.only_set() if tournament.hypotheses.size == 2 else None,
        judgement=judgement,
        miss=miss,
        effective_n=selection.allowances.n,
        samples_to_settle=samples_to_settle,
        fitted=not selection.candidate_set.fixed,
        family=proofs.family,
        stray=None if selection.leader_fit is None else selection.leader_fit.stray,
        failed=selection.candidate_set.failed,
        quantiles=estimates.quantiles,
        intervals=estimates.intervals,
        resamples=estimates.resamples,
        best_single=selection.candidate_set.best_single,
        gates=gates,
        notes=(*advice(selection, proofs, verdict), *estimates.notes),
        group=group,
    )


def with_final_allowances(selection: Selection, plan: Plan, settings: Settings) -> Selection:
    """Dependence and censoring widen the allowances after the pick, so they never sway it."""
    tournament, candidate_set = selection.tournament, selection.candidate_set
    given = any(map(candidate_set.is_given, range(tournament.hypotheses.size)))
    allowances = replace(selection.allowances, all_fitted=not given)
    if not settings.independent and (worth := effective_n(tournament.sample)) < allowances.n:
        allowances = replace(allowances, n=worth, dependent=True)
    if censoring := uneven_censoring(tournament.sample):
        rank_error, share_error = estimate_errors(tournament.sample, censoring)
        allowances = replace(allowances, rank_error=rank_error, share_error=share_error)
    if allowances == selection.allowances or tournament.hypotheses.size == 1:
        return replace(selection, allowances=allowances)
    promise = plan.rule.promise(selection.pick, tournament, allowances)
    return replace(selection, allowances=allowances, promise=promise)


def _winner(selection: Selection) -> Winner | None:
    if not selection.pick.has_winner:
        return None
    candidates, index = selection.candidate_set.candidates, selection.leader
    return Winner(candidates.name(index), candidates.model(index), candidates.labels)
