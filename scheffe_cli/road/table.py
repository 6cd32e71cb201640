"""The win table, the list of matches, and who is tied with the winner."""

from math import ceil

import numpy as np

from scheffe_cli.arrays import sorted_places
from scheffe_cli.learning.criteria import Criteria, Evidence
from scheffe_cli.result import Match, Standing
from scheffe_cli.road.bound import Proofs
from scheffe_cli.road.play import Played
from scheffe_cli.selection.round_robin import outcomes

_MOST_LISTED = 50
_BIC_TIE = 6.0
# Two that need this many times the samples to be told apart are the same for any purpose.
_HOPELESS = 10_000


def win_table(played: Played, proofs: Proofs) -> tuple[Standing, ...]:
    candidates, standings = played.entrants.candidates, played.contest.standings
    criteria = _criteria(played)
    ties = standings.ties
    return tuple(
        Standing(
            candidates.name(index),
            int(standings.wins[place]),
            int(standings.losses[place]),
            int(ties[place]),
            float(standings.score[place]),
            float(proofs.lower[rank]),
            candidates.spec_entry(index),
            criteria[rank] if criteria else None,
            float(proofs.ks[rank]) if criteria and rank < len(proofs.ks) else None,
        )
        for rank, (place, index) in enumerate(
            zip(played.contest.order.tolist(), played.ranking.tolist(), strict=True)
        )
    )


def _criteria(played: Played) -> list[Criteria]:
    if not played.fits:
        return []
    evidence = Evidence.of(played.arena.sample, played.fits[0].stray)
    field = played.arena.field
    return [
        evidence.criteria(field.distribution(index), fit.parameters)
        for index, fit in zip(played.ranking.tolist(), played.fits, strict=True)
    ]


def listed_matches(played: Played, table: tuple[Standing, ...]) -> tuple[Match, ...]:
    if (size := played.arena.field.size) > _MOST_LISTED:
        return ()
    names = [table[rank].name for rank in np.argsort(played.ranking)]
    firsts, seconds = np.triu_indices(size, 1)
    matches = played.arena.play(firsts, seconds)
    masses = np.clip([matches.first_mass, matches.second_mass, matches.observed], 0, 1).T.tolist()
    rows = zip(firsts, seconds, masses, outcomes(matches, played.accuracy), strict=True)
    return tuple(
        Match(
            names[i],
            names[j],
            ours,
            theirs,
            seen,
            names[i if outcome > 0 else j] if outcome else None,
        )
        for i, j, (ours, theirs, seen), outcome in rows
    )


def ties(played: Played, table: tuple[Standing, ...]) -> tuple[tuple[str, ...], int | None]:
    """Those that the winner does not clearly beat, and about how many samples would part it from
    the first of them, if the winner is the truth."""
    if not played.contest.has_winner or len(table) == 1:
        return (), None
    rivals = played.ranking[1:]
    in_order = np.sort(rivals)
    row = played.arena.row(played.leader, in_order)
    back = sorted_places(rivals)
    allowance, distance = played.clear_lead(played.leader, in_order, row)[back], row.distance[back]
    tied = row.lead[back] <= allowance
    if played.fits:
        tied &= np.array([_close_in_bic(played, table, rank) for rank in range(1, len(table))])
    names = tuple(table[rank + 1].name for rank in np.flatnonzero(tied))
    if not names or (apart := float(distance[tied][0])) <= 10 * played.allowances.tolerance:
        return names, None
    n = played.allowances.n
    # BIC parts two fits at 6 <= 2 n KL, and Pinsker's inequality has KL >= 2 TV².
    needed = _BIC_TIE / (4 * apart**2) if played.fits else n * (2 * allowance[tied][0] / apart) ** 2
    return names, ceil(max(needed, 2 * n)) if needed < _HOPELESS * n else None


def _close_in_bic(played: Played, table: tuple[Standing, ...], rank: int) -> bool:
    ours, theirs = (getattr(table[at].criteria, "bic", None) for at in (0, rank))
    if ours is None:
        return 2 * (played.fits[0].merit - played.fits[rank].merit) <= _BIC_TIE
    return theirs is not None and bool(theirs - ours <= _BIC_TIE)
