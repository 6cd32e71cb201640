"""From a plan and a sample to the result."""

import numpy as np

from scheffe_cli.plans import Plan
from scheffe_cli.result import Result, Scene
from scheffe_cli.road import diagnosis
from scheffe_cli.road.advice import advice
from scheffe_cli.road.bound import prove
from scheffe_cli.road.gates import check_gates
from scheffe_cli.road.play import Played, play
from scheffe_cli.road.table import listed_matches, ties, win_table
from scheffe_cli.road.uncertainty import uncertainty
from scheffe_cli.samples.sample import Sample
from scheffe_cli.settings import Settings
from scheffe_cli.winner import Winner

_PICTURED = 4


# Infinite logs and overflowing tails are part of the arithmetic, and are handled where they arise.
@np.errstate(all="ignore")
def run(plan: Plan, sample: Sample, settings: Settings, group: str | None = None) -> Result:
    played = play(plan, sample, settings)
    proofs = prove(played)
    gates = check_gates(played, proofs.bounds, settings)
    table = win_table(played, proofs)
    tied, samples_to_settle = ties(played, table)
    winner = _winner(played)
    verdict = diagnosis.verdict(played, proofs)
    estimates = uncertainty(played, winner, settings)
    return Result(
        command=plan.command,
        method=plan.method,
        candidates=played.arena.field.size,
        winner=winner,
        tied=tied,
        table=table,
        matches=listed_matches(played, table),
        bounds=proofs.bounds,
        scene=_scene(played),
        verdict=verdict,
        miss=None if winner is None else diagnosis.worst_miss(played, proofs),
        samples_to_settle=samples_to_settle,
        fitted=not played.entrants.fixed,
        family=proofs.family,
        stray=played.fits[0].stray if played.fits else None,
        failed=played.entrants.failed,
        quantiles=estimates.quantiles,
        intervals=estimates.intervals,
        gates=gates,
        notes=(*advice(plan.command, played, proofs, verdict), *estimates.notes),
        group=group,
    )


def _winner(played: Played) -> Winner | None:
    if not played.contest.has_winner:
        return None
    candidates, index = played.entrants.candidates, played.leader
    return Winner(candidates.name(index), candidates.model(index), candidates.labels)


def _scene(played: Played) -> Scene:
    field = played.arena.field
    shown = tuple(map(field.distribution, played.ranking[:_PICTURED].tolist()))
    return Scene(played.arena.sample, shown, played.arena.only_set() if field.size == 2 else None)
