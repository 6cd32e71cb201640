"""The selection rules. Each plays the matches it needs, picks, and states its own promise."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from scheffe_cli import limits
from scheffe_cli.arrays import Floats, Ints, floats
from scheffe_cli.bounds.allowances import Allowances
from scheffe_cli.errors import InputError
from scheffe_cli.selection.min_distance import lowest_score
from scheffe_cli.selection.round_robin import Standings, round_robin
from scheffe_cli.selection.tournament import TABLE_SIZE, Tournament
from scheffe_cli.words import above, below, roughly


@dataclass(frozen=True, eq=False)
class Pick:
    standings: Standings
    order: Ints
    """Places in the standings, best first."""
    least_score: float
    """At most the lowest score in the whole list."""
    has_winner: bool = True
    gap: float = 0.0
    """How far the first's score may be above the lowest, when a search ran out of matches."""
    accuracy: float | None = None
    """That of the match with ties, if it was the one played."""

    @property
    def ranking(self) -> Ints:
        return self.standings.members[self.order]


@dataclass(frozen=True)
class Promise:
    """TV(p, winner) <= factor * OPT + additive, if the rule promises that; and its other news."""

    factor: int | None = None
    additive: float | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class FitScores:
    """What is known of the candidates apart from their matches."""

    fitted: Collection[int]
    score: Callable[[int], float]
    """The penalised log-likelihood of any candidate."""


class Ranking(NamedTuple):
    """What orders the win table: a field of its rows, and a sentence that says so."""

    column: Literal["score", "wins", "losses", "behind"]
    caption: str


class Rule:
    ranking: ClassVar[Ranking]
    by_likelihood: ClassVar[bool] = False

    def pick(self, tournament: Tournament, allowances: Allowances, scores: FitScores) -> Pick:
        raise NotImplementedError

    def promise(self, pick: Pick, tournament: Tournament, allowances: Allowances) -> Promise:
        return Promise()


class MinimumDistance(Rule):
    """The lowest score (Mahalanabis and Štefankovič 2008). For two, this is Scheffé's match."""

    ranking = Ranking("score", "The smallest worst miss wins.")

    def pick(self, tournament: Tournament, allowances: Allowances, scores: FitScores) -> Pick:
        return _lowest_score(tournament, scores.fitted)

    def promise(self, pick: Pick, tournament: Tournament, allowances: Allowances) -> Promise:
        stopped = (
            "Many candidates are about equally far, so the search stopped at its budget of "
            "matches. The bounds allow for that."
        )
        additive = 2 * float(allowances.best_row(_pieces(tournament))[0]) + pick.gap
        return Promise(3, additive, (stopped,) * bool(pick.gap))


class RoundRobin(Rule):
    """The most wins, and then the lowest score."""

    ranking = Ranking("wins", "The most wins decide.")

    def pick(self, tournament: Tournament, allowances: Allowances, scores: FitScores) -> Pick:
        standings = round_robin(tournament, _everyone(tournament))
        return Pick(standings, standings.by_wins(), float(standings.score.min()))

    def promise(self, pick: Pick, tournament: Tournament, allowances: Allowances) -> Promise:
        if tournament.hypotheses.size == 2:
            return MinimumDistance().promise(pick, tournament, allowances)
        return Promise(9, 8 * float(allowances.any_set(_pieces(tournament))[0]))


@dataclass(frozen=True)
class NeverLoses(Rule):
    """The lowest score of those that lost no match with ties."""

    ranking = Ranking("losses", "Of those that lost no match, the smallest worst miss wins.")
    accuracy: float | None = None
    """None is the finest at which the rule keeps its promise."""

    def pick(self, tournament: Tournament, allowances: Allowances, scores: FitScores) -> Pick:
        accuracy = self.accuracy or _finest_accuracy(tournament, allowances)
        standings = round_robin(tournament, _everyone(tournament), accuracy)
        unbeaten = bool((standings.losses == 0).any())
        least = float(standings.score.min())
        return Pick(standings, standings.by_losses(), least, unbeaten, accuracy=accuracy)

    def promise(self, pick: Pick, tournament: Tournament, allowances: Allowances) -> Promise:
        """If OPT <= e and the allowance is at most e/2, the winner is within 6e."""
        accuracy = pick.accuracy
        assert accuracy is not None
        excess = 2 * float(allowances.best_row(_pieces(tournament))[0]) / accuracy
        if excess > 1 + 1e-9:
            needed = allowances.n * excess * excess
            remedy = f"about {roughly(needed)}" if needed <= limits.TOTAL_COUNT else "no number"
            note = (
                f"Too few samples for accuracy {accuracy:.3g}, so this rule promises nothing; "
                f"{remedy} would do."
            )
        elif not pick.has_winner:
            note = f"No candidate is within {below(accuracy)} of the truth, or it would not lose."
        else:
            reach = above(round(6 * accuracy, 12)) + " (uninformative)" * (6 * accuracy >= 1)
            note = f"If some candidate is within {below(accuracy)}, the winner is within {reach}."
        return Promise(notes=(note,))


class MatchWithTies(NeverLoses):
    """Of two candidates; a tie goes to the first."""

    ranking = Ranking("wins", "A tie goes to the candidate listed first.")

    def pick(self, tournament: Tournament, allowances: Allowances, scores: FitScores) -> Pick:
        pick = super().pick(tournament, allowances, scores)
        return replace(pick, order=np.argsort(-pick.standings.wins, kind="stable"))

    def promise(self, pick: Pick, tournament: Tournament, allowances: Allowances) -> Promise:
        notes = super().promise(pick, tournament, allowances).notes
        tie = f"The match was a tie at accuracy {pick.accuracy:g}, so the first is returned."
        return Promise(notes=(tie,) * (not pick.standings.wins.any()) + notes)


class PenalisedLikelihood(Rule):
    """The best evidence. It promises no factor: the winner's own matches certify it afterwards."""

    ranking = Ranking(
        "behind", "Points decide: how likely it makes the data, less a price for complexity."
    )
    by_likelihood = True

    def pick(self, tournament: Tournament, allowances: Allowances, scores: FitScores) -> Pick:
        pick = _lowest_score(tournament, scores.fitted)
        points = floats(*map(scores.score, pick.standings.members.tolist()))
        return replace(pick, order=np.argsort(-points, kind="stable"))


def _lowest_score(tournament: Tournament, invited: Collection[int]) -> Pick:
    """`invited` candidates are among the finalists, however they score."""
    if tournament.hypotheses.size <= TABLE_SIZE:
        standings = round_robin(tournament, np.arange(tournament.hypotheses.size))
        return Pick(standings, standings.by_score(), float(standings.score.min()))
    search = lowest_score(tournament)
    finalists = search.finalists(max(TABLE_SIZE - len(invited), 1))
    standings = round_robin(tournament, np.union1d(finalists, np.array([*invited], dtype=np.int64)))
    standings = replace(
        standings, score=np.maximum(standings.score, search.lower[standings.members])
    )
    order = standings.by_score()
    order = order[np.argsort(standings.members[order] != search.winner, kind="stable")]
    return Pick(standings, order, float(search.lower.min()), gap=search.gap)


def _finest_accuracy(tournament: Tournament, allowances: Allowances) -> float:
    if not allowances.fixed or allowances.rank_error:
        # The allowance then depends on how ragged the sets are, which only playing shows.
        round_robin(tournament, _everyone(tournament))
    return 2 * float(allowances.best_row(_pieces(tournament))[0])


def _pieces(tournament: Tournament) -> Floats:
    return floats(tournament.most_pieces)


def _everyone(tournament: Tournament) -> Ints:
    if (size := tournament.hypotheses.size) > limits.ROUND_ROBIN_CANDIDATES:
        raise InputError(
            f"this method plays every pair, so it is limited to {limits.ROUND_ROBIN_CANDIDATES:,} "
            f"candidates, not {size:,}. Use --method min-distance."
        )
    return np.arange(size)
