"""The selection rules, against brute force and the textbook."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import entry, frozen, named, normal
from pytest import approx  # noqa: PT013

from scheffe_cli import InputError, choose, tournament
from scheffe_cli.io.memory import sample_from
from scheffe_cli.io.spec import load_spec
from scheffe_cli.scheffe_sets.hypotheses import Hypotheses
from scheffe_cli.selection import min_distance
from scheffe_cli.selection.min_distance import lowest_score
from scheffe_cli.selection.round_robin import round_robin
from scheffe_cli.selection.tournament import Tournament


def coin(p):
    return entry("bernoulli", p=p)


def flips(heads, n):
    return [1] * heads + [0] * (n - heads)


def grid(low, high, count):
    return {"from": low, "to": high, "count": count}


@settings(max_examples=25)
@given(
    seed=st.integers(0, 10**6),
    n=st.integers(1, 400),
    side=st.integers(2, 16),
    extras=st.sets(st.sampled_from(["gamma", "poisson", "twins", "points"])),
    data=st.sampled_from(["near", "far", "two humps", "whole"]),
)
def test_the_lazy_search_finds_the_winner_of_brute_force(seed, n, side, extras, data):
    r = np.random.default_rng(seed)
    x = r.normal(4, 1.5, n)
    x = {"near": x, "far": x + 50, "two humps": x + 5 * r.integers(2, size=n), "whole": x.round()}[
        data
    ]
    more = {
        "gamma": entry("gamma", shape=grid(2, 9, 6), scale=[0.5, 1]),
        "poisson": entry("poisson", mean=grid(1, 8, 9)),
        "twins": normal(grid(2, 6, side), grid(0.5, 3, side)),
        "points": entry("point", value=[3, 4, 5]),
    }
    spec = named(more["twins"], *(more[key] for key in sorted(extras)))
    sample = sample_from(x)
    with np.errstate(all="ignore"):
        matches = Tournament(Hypotheses(load_spec(spec), sample.cells), sample)
        search = lowest_score(matches)
        everyone = round_robin(matches, np.arange(matches.hypotheses.size))
    assert search.winner == everyone.by_score()[0]
    assert search.lower[search.winner] == everyone.score.min()
    assert (search.lower <= everyone.score).all()


def test_scores_and_wins_are_those_of_the_definitions(r):
    tables = r.dirichlet(np.ones(6), 9)
    x = r.choice(6, 300, p=r.dirichlet(np.ones(6)))
    seen = np.bincount(x, minlength=6) / 300
    score, wins = np.zeros(9), np.zeros(9, int)
    for i, j in zip(*np.triu_indices(9, 1), strict=True):
        on = tables[i] > tables[j]
        score[i] = max(score[i], (tables[i] - seen)[on].sum())
        score[j] = max(score[j], (tables[j] - seen)[~on].sum())
        wins[i if abs((tables[i] - seen)[on].sum()) < abs((tables[j] - seen)[on].sum()) else j] += 1
    spec = named(*(entry("categorical", values=list(range(6)), probs=t.tolist()) for t in tables))
    result = tournament(x, spec)
    for row in result.table:
        assert (row.score, row.wins) == approx((score[int(row.name[1:])], wins[int(row.name[1:])]))
    assert result.winner.name == f"h{score.argmin()}"
    assert (
        tournament(x, spec, method="round-robin").winner.name == f"h{np.lexsort((score, -wins))[0]}"
    )


@pytest.mark.parametrize("method", ["min-distance", "round-robin"])
def test_a_dead_heat_goes_to_the_later_candidate(method):
    for spec in (named(coin(0.4), coin(0.6)), named(coin(0.6), coin(0.4))):
        assert choose(flips(5, 10), spec).winner.name == "h1"
        assert tournament(flips(5, 10), spec, method=method).winner.name == "h1"


@pytest.mark.parametrize(
    ("second", "heads", "match_winner", "returned"),
    [
        (0.3, 30, None, "h0"),
        (0.1, 66, "h0", "h0"),
        (0.1, 65, None, "h0"),
        (0.1, 25, None, "h0"),
        (0.1, 24, "h1", "h1"),
    ],
)
def test_the_match_with_ties_keeps_to_its_thresholds(second, heads, match_winner, returned):
    result = choose(flips(heads, 100), named(coin(0.8), coin(second)), epsilon=0.1)
    assert (result.matches[0].winner, result.winner.name) == (match_winner, returned)
    assert result.bounds.factor is None
    assert any("was a tie" in note for note in result.notes) == (match_winner is None)
    assert any("promises nothing" in note for note in result.notes)


def test_never_loses_may_find_no_winner():
    # Three turns of one table, which beat each other in a circle.
    table = np.array([[1, 1, 2], [1, 2, 0], [7, 5, 1]]) / 20
    turns = (np.roll(table, turn, axis=1).ravel().tolist() for turn in range(3))
    spec = named(*(entry("categorical", values=list(range(9)), probs=turn) for turn in turns))
    counts = np.repeat([200, 600, 200], 3)
    result = tournament(range(9), spec, counts=counts, method="never-loses", epsilon=0.05)
    assert all(row.losses for row in result.table)
    assert result.status == 1
    assert result.to_dict()["winner"] is None
    assert "none" in str(result)


def test_never_loses_returns_an_unbeaten_candidate_near_the_truth(r):
    result = tournament(
        r.random(20_000) < 0.31, [coin(grid(0, 1, 51))], method="never-loses", epsilon=0.03
    )
    assert result.table[0].losses == 0
    assert result.winner.entry["p"] == approx(0.31, abs=0.011)


@settings(max_examples=15)
@given(power=st.integers(-9, 9), offset=st.sampled_from([0, 1000]), rounded=st.booleans())
def test_rescaling_data_and_candidates_together_changes_nothing(power, offset, rounded):
    x = np.random.default_rng(3).gamma(4, 1, 500)
    x = x.round() if rounded else x

    def play(unit, start):
        spec = named(
            normal(4 * unit + start, 2 * unit),
            entry("gamma", shape=4, scale=unit, shift=start),
            entry("weibull", shape=2, scale=4.5 * unit, shift=start),
            entry("uniform", low=start + 0.2 * unit, high=start + 9.3 * unit),
        )
        return tournament(x * unit + start, spec)

    plain, moved = play(1, 0), play(10.0**power, offset * 10.0**power)
    assert [row.name for row in moved.table] == [row.name for row in plain.table]
    assert [row.score for row in moved.table] == approx(
        [row.score for row in plain.table], abs=1e-7
    )
    assert vars(moved.bounds) == approx(vars(plain.bounds), abs=1e-7)


def test_a_long_list_shows_200_finalists_with_the_winner_first(r):
    result = tournament(r.normal(1, 2, 5000), [normal(grid(-3, 3, 61), grid(0.5, 4, 36), name="g")])
    assert (result.candidates, len(result.table), result.matches) == (2196, 200, ())
    assert result.table[0].name == result.winner.name
    assert result.table[0].score == min(row.score for row in result.table)
    assert (result.winner.entry["mean"], result.winner.entry["sd"]) == approx((1, 2), abs=0.11)


def test_a_search_that_runs_out_of_matches_adds_its_gap_to_the_promise(r, monkeypatch):
    x, spec = (
        r.normal(size=500) + 6 * r.integers(2, size=500),
        [normal(grid(-3, 9, 30), grid(0.5, 4, 30))],
    )
    exact = tournament(x, spec)
    monkeypatch.setattr(min_distance, "match_budget", lambda size: 0)
    stopped = tournament(x, spec)
    gap = stopped.bounds.additive - exact.bounds.additive
    assert 0 < stopped.table[0].score - exact.table[0].score <= gap


def test_rivals_that_the_data_cannot_rule_out_are_tied(r):
    spec = named(normal(), normal(0.1), normal(2))
    few = tournament(frozen(spec[0]).ppf((np.arange(500) + 0.5) / 500), spec)
    assert few.tied == ("h1",)
    enough = round(few.samples_to_settle * 1.05)
    assert tournament(frozen(spec[0]).ppf((np.arange(enough) + 0.5) / enough), spec).tied == ()


def test_choose_wants_two_candidates_and_a_round_robin_not_too_many():
    with pytest.raises(InputError, match="exactly two"):
        choose([1.0], [normal()])
    with pytest.raises(InputError, match="min-distance"):
        tournament([1.0], [normal(grid(0, 1, 30_000))], method="round-robin")
