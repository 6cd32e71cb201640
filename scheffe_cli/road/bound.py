"""Every bound that is proved for a finished contest."""

from dataclasses import dataclass, replace

import numpy as np

from scheffe_cli.arrays import Floats, floats, sorted_places, take_rows
from scheffe_cli.distributions.candidates import Candidates, Entry
from scheffe_cli.learning.entrants import Witness
from scheffe_cli.road.play import Played
from scheffe_cli.selection import bounds
from scheffe_cli.selection.arena import TABLE_SIZE
from scheffe_cli.selection.bounds import Bounds
from scheffe_cli.selection.discrepancy import Discrepancy
from scheffe_cli.selection.field import Field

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


def prove(played: Played) -> Proofs:
    arena, allowances, contest = played.arena, played.allowances, played.contest
    ranking = played.ranking

    # Three lower bounds for each row: from its matches, from intervals, and from its support.
    lower = played.scores - allowances.any_set(floats(arena.most_pieces))
    by_intervals, ks, leader = _on_intervals(played)
    lower[:TABLE_SIZE] = np.maximum(lower[:TABLE_SIZE], by_intervals)
    outside = bounds.share_outside(arena, np.sort(ranking))[sorted_places(ranking)]
    could_help = (outside > lower + 1 / allowances.n).any()
    if allowances.fixed and not allowances.rank_error and could_help:
        lower = np.maximum(lower, allowances.least_outside(outside))
    unresolved = bounds.unresolved_mass(arena, at_ends=True)
    lower = lower - take_rows(unresolved, ranking)
    lower = np.where(lower > 1e-12, lower, 0.0)

    proved = Bounds(1 - allowances.delta, allowances.margin)
    if contest.has_winner:
        upper = bounds.discrete_upper(arena, played.leader, allowances)
        proved = replace(proved, tv_lower=float(lower[0]), tv_upper=upper)
    family = None
    if played.entrants.witness is not None:
        witness = played.entrants.witness(played.leader)
        proved = replace(proved, certificate=_over_family(played, witness), opt_over="family")
        family = witness.family
    else:
        proved = _over_candidates(played, proved, lower)
    if (blur := float(unresolved.max())) and proved.certificate is not None:
        # Candidates may differ where the floats cannot show it.
        additive = None if proved.additive is None else proved.additive + 2 * blur
        proved = replace(proved, certificate=proved.certificate + blur, additive=additive)
    return Proofs(proved, lower, ks, float(outside[0]), leader, family)


def _on_intervals(played: Played) -> tuple[Floats, Floats, Discrepancy]:
    """Lower bounds and KS distances for the top of the table, and the first row's discrepancy."""
    sample, entire, top = (
        played.arena.sample,
        played.arena.field.entire,
        played.ranking[:TABLE_SIZE],
    )
    points = min(max(_POINTS_FOR_TABLE // len(top), _POINTS_FOR_RIVALS), _POINTS_FOR_WINNER)
    table = Discrepancy.of(entire.lineup(np.sort(top)), sample, points).columns(sorted_places(top))
    lower = bounds.interval_lower(table.thinned(_POINTS_FOR_RIVALS), played.allowances)

    # The winner gets a closer look; with ties, whose fine detail counts, so do the rows beside it.
    close = np.arange(min(_ROWS_SHOWN if len(sample.values) < sample.n else 1, len(top)))
    found = table.columns(close)
    if points < min(len(sample.values), _POINTS_FOR_WINNER):
        found = Discrepancy.of(entire.lineup(top[close]), sample, _POINTS_FOR_WINNER)
    lower[close] = np.maximum(lower[close], bounds.interval_lower(found, played.allowances))
    return lower, np.abs(table.path).max(axis=0), found.columns(close[:1])


def _over_family(played: Played, witness: Witness) -> float:
    sample = played.arena.sample
    lineup = Field(Candidates([Entry(witness.model)]), sample.lattice).entire.lineup(np.arange(1))
    discrepancy = Discrepancy.of(lineup, sample, _POINTS_FOR_WITNESS)
    return (
        bounds.family_certificate(discrepancy, witness.pieces, played.allowances) + witness.distance
    )


def _over_candidates(played: Played, proved: Bounds, lower: Floats) -> Bounds:
    allowances, contest, size = played.allowances, played.contest, played.arena.field.size
    pieces = floats(played.arena.most_pieces)
    best_row = float(allowances.best_row(pieces)[0])
    if len(lower) == size:
        proved = replace(proved, opt_lower=float(lower.min()))
    else:
        least = contest.least_score - best_row - float(played.blur.max())
        proved = replace(proved, opt_lower=max(least, 0.0))
    if size == 1 or not contest.has_winner:
        return proved

    if allowances.fixed or (size > TABLE_SIZE and not played.fits):
        certificate = float(played.scores[0]) + best_row
    else:
        certificate = bounds.row_certificate(played.whole_row(played.leader)[1], allowances)
    proved = replace(proved, certificate=certificate)
    if played.fits or played.accuracy is not None:
        return proved
    if played.method == "round-robin" and size > 2:
        return replace(proved, factor=9, additive=8 * float(allowances.any_set(pieces)[0]))
    return replace(proved, factor=3, additive=2 * best_row + contest.gap)
