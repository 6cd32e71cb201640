"""The effective n, and what it does and does not change."""

import numpy as np
import pytest
from oracle import entry, named, normal
from pytest import approx  # noqa: PT013

from benchmarks.power import autoregression, metropolis
from scheffe_cli import fit, learn_gaussian, tournament
from scheffe_cli.data.dependence import correlation_time, effective_n
from scheffe_cli.io.memory import sample_from


def worth(x):
    return effective_n(sample_from(x))


@pytest.mark.parametrize("n", [1, 2, 3, 10, 100, 1000, 20_000])
def test_independent_rows_of_any_kind_are_worth_exactly_their_number(r, n):
    for _ in range(30):
        for x in (r.normal(size=n), r.poisson(1, n), r.random(n) < 3 / n, r.random(n) > 0.02):
            assert correlation_time(x.astype(float)) == 1


def test_each_value_held_for_ten_rows_is_worth_a_tenth(r):
    assert worth(r.normal(size=5000).repeat(10)) == approx(5000, rel=0.15)
    assert worth(list(r.choice(list("abc"), 5000).repeat(10))) == approx(5000, rel=0.15)


def test_an_autoregression_is_worth_what_theory_says(r):
    # Whether two normals of correlation c are both below the median has correlation 2 asin(c) / π.
    time = 1 + 4 / np.pi * np.arcsin(0.9 ** np.arange(1, 200)).sum()
    assert worth(autoregression(r, 60_000, 0.9)) == approx(60_000 / time, rel=0.2)


def test_dependence_that_neighbours_do_not_show(r):
    interleaved = np.stack([autoregression(r, 500, 0.99) for _ in range(2)], axis=1) * [1, -1]
    assert worth(interleaved.ravel()) < 200
    assert worth(r.normal(size=20_000) + np.linspace(0, 0.25, 20_000)) < 5000
    # The first rows are independent, and the change comes long after them.
    assert worth(r.normal(size=10**6) + (np.arange(10**6) > 600_000)) < 1000
    bursts = r.normal(size=20_000) * np.exp(autoregression(r, 20_000, 0.99))
    assert worth(bursts) < 5000
    # Each row is on the other side of 0 from the last, but about as far out.
    assert worth(autoregression(r, 5000, -0.9)) < 2500


def test_sorted_columns_and_counts_have_no_order(r):
    x = np.sort(r.normal(size=100_000))
    assert worth(x) == worth(x[::-1]) == worth(x.round()) == 100_000
    assert worth(["b"] * 500 + ["C"] * 500 + ["a"] * 500) == 1500
    assert effective_n(sample_from(autoregression(r, 500, 0.9), counts=np.full(500, 2))) == 1000


def test_shuffling_independent_rows_changes_nothing(r):
    x = r.gamma(3, 2, 2000)
    assert fit(x).to_dict() == fit(r.permutation(x)).to_dict()


@pytest.mark.parametrize("correlation", [0.5, 0.9, 0.99])
def test_dependent_rows_raise_few_false_alarms_unless_called_independent(r, correlation):
    series = [autoregression(r, 3000, correlation) for _ in range(40)]

    def alarms(**options):
        return sum(tournament(x, [normal()], **options).bounds.tv_lower > 0 for x in series)

    assert alarms() <= 4 < alarms(independent=True)


@pytest.mark.parametrize("step", [2.4, 30])
def test_a_chain_that_repeats_its_values_is_not_ruled_out_for_that(r, step):
    chains = [metropolis(r, 3000, step) for _ in range(20)]
    assert sum(tournament(x, [normal()]).bounds.tv_lower > 0 for x in chains) <= 2
    assert tournament(chains[0] + 2, [normal()]).bounds.tv_lower > 0


def test_order_widens_every_bound_and_gate_but_sways_no_pick(r):
    x, spec = autoregression(r, 5000, 0.95), named(normal(), normal(0.5), normal(0, 2))
    for method in ("min-distance", "round-robin", "never-loses"):
        kept, shuffled = (
            tournament(y, spec, method=method, max_tv=0.1) for y in (x, r.permutation(x))
        )
        assert [row.name for row in kept.table] == [row.name for row in shuffled.table]
        assert (kept.effective_n < 500, shuffled.effective_n) == (True, 5000)
        assert (kept.status, shuffled.status) == (3, 0)
        for key in ("margin", "range_upper", "certificate"):
            assert getattr(kept.bounds, key) > 1.2 * getattr(shuffled.bounds, key)
    assert "promises nothing" in kept.notes[0]
    assert tournament(x, spec).bounds.additive > 3 * tournament(np.sort(x), spec).bounds.additive


def test_a_fit_is_judged_on_these_very_rows(r):
    x = np.abs(autoregression(r, 5000, 0.995))
    kept, shuffled = learn_gaussian(x), learn_gaussian(r.permutation(x))
    assert (kept.winner.entry, kept.verdict, kept.miss) == (
        shuffled.winner.entry,
        shuffled.verdict,
        shuffled.miss,
    )
    assert (kept.bounds.tv_lower, kept.judgement.basis) == (0, "rows as independent")
    assert kept.judgement.misfit == shuffled.bounds.tv_lower > 0


def test_an_impossible_value_is_one_in_any_order(r):
    x = np.r_[np.abs(autoregression(r, 5000, 0.99)), -1]
    assert tournament(x, [normal(truncate=[0, 99])], max_tv=0).status == 1
    assert tournament(x, [entry("uniform", low=-1, high=9)], max_tv=0.1).status == 1
