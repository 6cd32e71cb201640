"""Every bound that is proved for a finished pick."""

from dataclasses import dataclass, replace

import numpy as np

from scheffe_cli.arrays import Floats, floats, sorted_places
from scheffe_cli.bounds import theorems as bounds
from scheffe_cli.bounds.discrepancy import Discrepancy
from scheffe_cli.bounds.theorems import Bounds
from scheffe_cli.distributions.candidates import Candidates, Entry
from scheffe_cli.learners.candidate_set import Witness
from scheffe_cli.pipeline.play import Selection
from scheffe_cli.scheffe_sets.hypotheses import Hypotheses
from scheffe_cli.selection.tournament import TABLE_SIZE

# How many order statistics each comparison looks at. A coarser grid only loosens a bound.
_POINTS_FOR_TABLE = 40_000
_POINTS_FOR_RIVALS = 192
_POINTS_FOR_WINNER = 8192
_POINTS_FOR_WITNESS = 32_768
_ROWS_SHOWN = 10


@dataclass(frozen=True, eq=False)
class Proofs:
    bounds: Bounds
    lower: Floats
    """A lower bound on TV for each row of the table."""
    ks: Floats
    outside: float
    """The share of the data that is impossible under the first row."""
    leader: Discrepancy
    family: str | None


def prove(selection: Selection) -> Proofs:
    tournament, allowances, pick = selection.tournament, selection.allowances, selection.pick
    ranking = selection.ranking

    # Three lower bounds for each row: from its matches, from intervals, and from its support.
    lower = selection.scores - allowances.any_set(floats(tournament.most_pieces))
    by_intervals, ks, leader = _on_intervals(selection)
    lower[:TABLE_SIZE] = np.maximum(lower[:TABLE_SIZE], by_intervals)
    outside = bounds.share_outside(tournament, np.sort(ranking))[sorted_places(ranking)]
    could_help = (outside > lower + 1 / allowances.n).any()
    if allowances.fixed and not allowances.rank_error and could_help:
        lower = np.maximum(lower, allowances.least_outside(outside))
    lower = np.where(lower > 1e-12, lower, 0.0)

    proved = Bounds(1 - allowances.delta, allowances.margin)
    if pick.has_winner:
        upper = bounds.discrete_upper(tournament, selection.leader, allowances)
        proved = replace(proved, tv_lower=float(lower[0]), tv_upper=upper)
    family = None
    if selection.candidate_set.witness is not None:
        witness = selection.candidate_set.witness(selection.leader)
        proved = replace(proved, certificate=_over_family(selection, witness), opt_over="family")
        family = witness.family
    else:
        proved = _over_candidates(selection, proved, lower)
    return Proofs(proved, lower, ks, float(outside[0]), leader, family)


def _on_intervals(selection: Selection) -> tuple[Floats, Floats, Discrepancy]:
    """Lower bounds and KS distances for the top of the table, and the first row's discrepancy."""
    sample, entire, top = (
        selection.tournament.sample,
        selection.tournament.hypotheses.entire,
        selection.ranking[:TABLE_SIZE],
    )
    points = min(max(_POINTS_FOR_TABLE // len(top), _POINTS_FOR_RIVALS), _POINTS_FOR_WINNER)
    table = Discrepancy.of(entire.subset(np.sort(top)), sample, points).columns(sorted_places(top))
    lower = bounds.interval_lower(table.thinned(_POINTS_FOR_RIVALS), selection.allowances)

    # The winner gets a closer look; with ties, whose fine detail counts, so do the rows beside it.
    close = np.arange(min(_ROWS_SHOWN if len(sample.values) < sample.n else 1, len(top)))
    found = table.columns(close)
    if points < min(len(sample.values), _POINTS_FOR_WINNER):
        found = Discrepancy.of(entire.subset(top[close]), sample, _POINTS_FOR_WINNER)
    lower[close] = np.maximum(lower[close], bounds.interval_lower(found, selection.allowances))
    return lower, np.abs(table.path).max(axis=0), found.columns(close[:1])


def _over_family(selection: Selection, witness: Witness) -> float:
    sample = selection.tournament.sample
    subset = Hypotheses(Candidates([Entry(witness.model)]), sample.cells).entire.subset(
        np.arange(1)
    )
    discrepancy = Discrepancy.of(subset, sample, _POINTS_FOR_WITNESS)
    return (
        bounds.family_certificate(discrepancy, witness.pieces, selection.allowances)
        + witness.distance
    )


def _over_candidates(selection: Selection, proved: Bounds, lower: Floats) -> Bounds:
    allowances, pick, size = (
        selection.allowances,
        selection.pick,
        selection.tournament.hypotheses.size,
    )
    pieces = floats(selection.tournament.most_pieces)
    best_row = float(allowances.best_row(pieces)[0])
    if len(lower) == size:
        proved = replace(proved, opt_lower=float(lower.min()))
    else:
        least = pick.least_score - best_row
        proved = replace(proved, opt_lower=max(least, 0.0))
    if size == 1 or not pick.has_winner:
        return proved

    if allowances.fixed or (size > TABLE_SIZE and not selection.fits):
        certificate = float(selection.scores[0]) + best_row
    else:
        certificate = bounds.row_certificate(selection.whole_row(selection.leader)[1], allowances)
    promise = selection.promise
    return replace(
        proved, certificate=certificate, factor=promise.factor, additive=promise.additive
    )
