"""From a plan and a sample to the result."""

import numpy as np

from scheffe_cli.data.sample import Sample
from scheffe_cli.pipeline import diagnosis
from scheffe_cli.pipeline.advice import advice
from scheffe_cli.pipeline.bound import prove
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
    selection = play(plan, sample, settings)
    tournament = selection.tournament
    proofs = prove(selection)
    gates = check_gates(selection, proofs.bounds, settings)
    table = win_table(selection, proofs)
    tied, samples_to_settle = ties(selection, table)
    winner = _winner(selection)
    verdict = diagnosis.verdict(selection, proofs)
    estimates = uncertainty(selection, winner, settings)
    return Result(
        command=plan.command,
        method=plan.method,
        caption=plan.rule.caption,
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
        verdict=verdict,
        miss=None if winner is None else diagnosis.worst_miss(selection, proofs),
        samples_to_settle=samples_to_settle,
        fitted=not selection.candidate_set.fixed,
        family=proofs.family,
        stray=selection.fits[0].stray if selection.fits else None,
        failed=selection.candidate_set.failed,
        quantiles=estimates.quantiles,
        intervals=estimates.intervals,
        gates=gates,
        notes=(*advice(plan.command, selection, proofs, verdict), *estimates.notes),
        group=group,
    )


def _winner(selection: Selection) -> Winner | None:
    if not selection.pick.has_winner:
        return None
    candidates, index = selection.candidate_set.candidates, selection.leader
    return Winner(candidates.name(index), candidates.model(index), candidates.labels)
