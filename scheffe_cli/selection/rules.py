"""The selection rules: which matches each needs, and whom it picks."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from scheffe_cli import limits
from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.errors import InputError
from scheffe_cli.selection.min_distance import lowest_score
from scheffe_cli.selection.round_robin import Standings, round_robin
from scheffe_cli.selection.tournament import TABLE_SIZE, Tournament


@dataclass(frozen=True, eq=False)
class Pick:
    standings: Standings
    order: Ints
    """Places in the standings, best first."""
    has_winner: bool = True
    least_score: float = 0.0
    """At most the lowest score in the whole list."""
    gap: float = 0.0
    """How far the first's score may be above the lowest, when a search ran out of matches."""

    @property
    def ranking(self) -> Ints:
        return self.standings.members[self.order]


def by_min_distance(tournament: Tournament, invited: Collection[int] = ()) -> Pick:
    """`invited` candidates are among the finalists, however they score."""
    if tournament.hypotheses.size <= TABLE_SIZE:
        standings = round_robin(tournament, np.arange(tournament.hypotheses.size))
        return Pick(standings, standings.by_score(), least_score=float(standings.score.min()))
    search = lowest_score(tournament)
    finalists = search.finalists(max(TABLE_SIZE - len(invited), 1))
    standings = round_robin(
        tournament, np.union1d(finalists, np.array(list(invited), dtype=np.int64))
    )
    standings = replace(
        standings, score=np.maximum(standings.score, search.lower[standings.members])
    )
    order = standings.by_score()
    order = order[np.argsort(standings.members[order] != search.winner, kind="stable")]
    return Pick(standings, order, least_score=float(search.lower.min()), gap=search.gap)


def by_round_robin(tournament: Tournament) -> Pick:
    standings = round_robin(tournament, _everyone(tournament))
    return Pick(standings, standings.by_wins(), least_score=float(standings.score.min()))


def by_never_losing(tournament: Tournament, accuracy: float) -> Pick:
    standings = round_robin(tournament, _everyone(tournament), accuracy)
    unbeaten = bool((standings.losses == 0).any())
    return Pick(standings, standings.by_losses(), unbeaten, float(standings.score.min()))


def by_match_with_ties(tournament: Tournament, accuracy: float) -> Pick:
    """Of two candidates; a tie goes to the first."""
    pick = by_never_losing(tournament, accuracy)
    return replace(pick, order=np.argsort(-pick.standings.wins, kind="stable"))


def by_merit(pick: Pick, merit: Floats, slack: Floats) -> Pick:
    """Among fits: the highest merit, of those whose score is within their slack of the lowest.

    On dirty data the lowest score favours a fit that stretches toward the outliers.
    """
    score = pick.standings.score
    order = np.argsort(-merit, kind="stable")
    first = order[(score <= score.min() + slack)[order].argmax()]
    return replace(pick, order=np.r_[first, order[order != first]])


def _everyone(tournament: Tournament) -> Ints:
    if (size := tournament.hypotheses.size) > limits.ROUND_ROBIN_CANDIDATES:
        raise InputError(
            f"this method plays every pair, so it is limited to {limits.ROUND_ROBIN_CANDIDATES:,} "
            f"candidates, not {size:,}. Use --method min-distance."
        )
    return np.arange(size)
