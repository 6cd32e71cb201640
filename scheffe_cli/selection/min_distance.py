"""The candidate of lowest score, found exactly without playing every match.

Any match gives a lower bound on both players' scores, and a whole row gives one exact score.
A candidate whose bound is above the best exact score is out.
"""

from dataclasses import dataclass

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.progress import advance
from scheffe_cli.selection.tournament import Tournament

# A panel of about this share of the list stands in for all of it until a row must be exact.
_PANEL_SHARE = 32
_LEAST_PANEL = 16


@dataclass(frozen=True, eq=False)
class Search:
    winner: int
    lower: Floats
    """A lower bound on every score, exact for the winner."""

    @property
    def gap(self) -> float:
        """How far the winner's score may be above the lowest: 0 unless the budget ran out."""
        return float(self.lower[self.winner] - self.lower.min())

    def finalists(self, count: int) -> Ints:
        """The winner and the others of lowest bound, in list order."""
        lower = self.lower.copy()
        lower[self.winner] = -1
        return np.sort(np.argpartition(lower, min(count, len(lower)) - 1)[:count])


def match_budget(size: int) -> int:
    """Lists whose members are all equally far can need every row; the search stops before that."""
    return max(2_000_000, 60 * size)


def lowest_score(tournament: Tournament, budget: int | None = None) -> Search:
    size = tournament.hypotheses.size
    searcher = _Searcher(tournament, match_budget(size) if budget is None else budget)
    return Search(searcher.best_of(np.arange(size)), searcher.lower)


class _Searcher:
    def __init__(self, tournament: Tournament, budget: int) -> None:
        self.tournament, self.budget = tournament, budget
        self.lower = np.zeros(tournament.hypotheses.size)
        self.played = 0

    def best_of(self, members: Ints) -> int:
        """The member of lowest bound, once its row against all the members has been played."""
        panel = _panel(members)
        best = self.best_of(panel) if len(panel) < len(members) else int(members[-1])
        punisher = self._play(best, members)
        alive, tested, used = members, {best}, {best}
        while len(alive := self._survivors(alive, best)) and self.played < self.budget:
            if punisher not in used:
                used.add(punisher)
                self._play(punisher, alive)
                continue
            hopeful = int(alive[::-1][self.lower[alive[::-1]].argmin()])
            if hopeful not in tested:
                tested.add(hopeful)
                punisher = self._play(hopeful, np.union1d(panel, list(used)))
                continue
            # Exact now: either it takes over, or its bound puts it out.
            punisher = self._play(hopeful, members)
            if len(self._survivors(np.array([hopeful]), best)):
                best = hopeful
        return best

    def _survivors(self, alive: Ints, best: int) -> Ints:
        """Those that could still beat the best, where the later candidate wins a dead heat."""
        lower, score = self.lower[alive], self.lower[best]
        return np.asarray(alive[(lower < score) | ((lower == score) & (alive > best))])

    def _play(self, index: int, rivals: Ints) -> int:
        """Raise both sides' bounds, and return the rival that hurt this candidate most."""
        rivals = rivals[rivals != index]
        if not len(rivals):
            return index
        row = self.tournament.row(index, rivals)
        self.lower[rivals] = np.maximum(self.lower[rivals], row.rival_overclaim)
        self.lower[index] = max(self.lower[index], row.overclaim.max())
        self.played += len(rivals)
        advance("Playing matches", self.played)
        return int(rivals[row.overclaim.argmax()])


def _panel(members: Ints) -> Ints:
    if len(members) <= _LEAST_PANEL:
        return members
    count = max(_LEAST_PANEL, len(members) // _PANEL_SHARE)
    # Not every k-th member, which on a grid could be all of one column.
    return np.sort(np.random.default_rng(0).choice(members, count, replace=False))
