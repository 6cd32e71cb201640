"""Everyone plays everyone, with Scheffé's match or with the match that may end in a tie."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.progress import advance
from scheffe_cli.selection.tournament import Matches, Tournament

_PAIRS_PER_ROUND = 200_000


@dataclass(frozen=True, eq=False)
class Standings:
    members: Ints
    wins: Ints
    losses: Ints
    score: Floats
    """W: the largest overclaim, or 0."""

    @property
    def ties(self) -> Ints:
        return len(self.members) - 1 - self.wins - self.losses

    def by_score(self) -> Ints:
        """Places in order of lowest score, the later candidate first."""
        return np.lexsort((-self.members, self.score))

    def by_wins(self) -> Ints:
        return np.lexsort((-self.members, self.score, -self.wins))

    def by_losses(self) -> Ints:
        return np.lexsort((-self.members, self.score, self.losses))


def outcomes(matches: Matches, accuracy: float | None) -> Ints:
    """+1 where the first wins, -1 where the second does, and 0 for a tie, given an accuracy."""
    if accuracy is None:
        return np.where(matches.first_is_nearer, 1, -1)
    first_wins = matches.first_overclaim < round(1.5 * accuracy, 12)
    second_wins = matches.second_overclaim < round(1.5 * accuracy, 12)
    too_alike = np.round(matches.distance - 5 * accuracy, 12) <= 0
    return np.select([too_alike, first_wins, second_wins], [0, 1, -1])


def round_robin(tournament: Tournament, members: Ints, accuracy: float | None = None) -> Standings:
    size = len(members)
    wins, losses = np.zeros((2, size), dtype=np.int64)
    score = np.zeros(size)
    for first, second in _pairings(size):
        matches = tournament.play(members[first], members[second])
        outcome = outcomes(matches, accuracy)
        for side, sign in ((first, 1), (second, -1)):
            wins += np.bincount(side[outcome == sign], minlength=size)
            losses += np.bincount(side[outcome == -sign], minlength=size)
        np.maximum.at(score, first, matches.first_overclaim)
        np.maximum.at(score, second, matches.second_overclaim)
    return Standings(members, wins, losses, score + 0.0)


def _pairings(size: int) -> Iterator[tuple[Ints, Ints]]:
    rows = max(1, _PAIRS_PER_ROUND // size)
    for start in range(0, size - 1, rows):
        advance("Playing matches", size**2 - (size - start) ** 2, size**2)
        first, second = np.nonzero(
            np.arange(start, min(start + rows, size))[:, None] < np.arange(size)
        )
        yield first + start, second
