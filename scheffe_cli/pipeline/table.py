"""The win table, the list of matches, and who is tied with the winner."""

from math import ceil

import numpy as np

from scheffe_cli.arrays import Ints, sorted_places
from scheffe_cli.fitting.criteria import Criteria, Rows
from scheffe_cli.fitting.outliers import Stray
from scheffe_cli.pipeline.bound import Proofs
from scheffe_cli.pipeline.play import Selection
from scheffe_cli.result import Match, Standing
from scheffe_cli.selection.round_robin import outcomes

_MOST_LISTED = 50
_BIC_TIE = 6.0
# Two that need this many times the samples to be told apart are the same for any purpose.
_HOPELESS = 10_000


def win_table(selection: Selection, proofs: Proofs) -> tuple[Standing, ...]:
    candidates, standings = selection.candidate_set.candidates, selection.pick.standings
    criteria = _criteria(selection)
    ties, wide = standings.ties, _wide_records(selection).tolist()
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
            selection.fits[0].score - selection.fits[rank].score if criteria else None,
            *wide[rank],
        )
        for rank, (place, index) in enumerate(
            zip(selection.pick.order.tolist(), selection.ranking.tolist(), strict=True)
        )
    )


def _wide_records(selection: Selection) -> Ints:
    """Among fits, how many matches each row wins, and loses, by more than the margin."""
    members, records = np.sort(selection.ranking), np.zeros((len(selection.ranking), 2), np.int64)
    if not selection.fits or len(members) == 1:
        return records
    first, second = np.triu_indices(len(members), 1)
    matches = selection.tournament.play(members[first], members[second])
    lead = (matches.second_overclaim - matches.first_overclaim) / 2
    wide = np.abs(lead) > selection.allowances.margin
    for column, side in enumerate(np.where(lead > 0, [first, second], [second, first])):
        records[:, column] = np.bincount(side[wide], minlength=len(members))
    return records[sorted_places(selection.ranking)]


def _criteria(selection: Selection) -> list[Criteria]:
    if not selection.fits:
        return []
    winner = selection.fits[0]
    rows = Rows.of(selection.tournament.sample, Stray() if winner.model.extras else winner.stray)
    return [rows.criteria(fit.model.distribution(), fit.parameters) for fit in selection.fits]


def listed_matches(selection: Selection, table: tuple[Standing, ...]) -> tuple[Match, ...]:
    if (size := selection.tournament.hypotheses.size) > _MOST_LISTED:
        return ()
    names = [table[rank].name for rank in np.argsort(selection.ranking)]
    firsts, seconds = np.triu_indices(size, 1)
    matches = selection.tournament.play(firsts, seconds)
    masses = np.clip([matches.first_mass, matches.second_mass, matches.observed], 0, 1).T.tolist()
    rows = zip(firsts, seconds, masses, outcomes(matches, selection.pick.accuracy), strict=True)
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


def ties(selection: Selection, table: tuple[Standing, ...]) -> tuple[tuple[str, ...], int | None]:
    """Those that the winner does not clearly beat, unless they are ruled out and it is not; and
    about how many samples would part it from the first of them, if the winner is the truth."""
    if not selection.pick.has_winner or len(table) == 1:
        return (), None
    rivals = selection.ranking[1:]
    in_order = np.sort(rivals)
    row = selection.tournament.row(selection.leader, in_order)
    back = sorted_places(rivals)
    allowance, distance = (
        selection.allowances.any_set(row.pieces)[back],
        row.distance[back],
    )
    tied = row.lead[back] <= allowance
    if not table[0].tv_lower:
        tied &= np.array([not row.tv_lower for row in table[1:]])
    if selection.fits:
        tied &= np.array([2 * (row.behind or 0) <= _BIC_TIE for row in table[1:]])
    names = tuple(table[rank + 1].name for rank in np.flatnonzero(tied))
    if not names or (apart := float(distance[tied][0])) <= 10 * selection.allowances.tolerance:
        return names, None
    n = selection.allowances.n
    # BIC parts two fits at 6 <= 2 n KL, and Pinsker's inequality has KL >= 2 TV².
    needed = (
        _BIC_TIE / (4 * apart**2) if selection.fits else n * (2 * allowance[tied][0] / apart) ** 2
    )
    return names, ceil(max(needed, 2 * n)) if needed < _HOPELESS * n else None
