"""The verdict, and the place of the largest miss."""

import numpy as np
import pytest
from oracle import entry, normal
from pytest import approx  # noqa: PT013

from scheffe_cli import fit, learn_gaussian, tournament
from scheffe_cli.bounds.statements import Miss


@pytest.mark.parametrize(
    ("heads", "verdict"),
    [
        (5160, "good"),
        (5170, "close"),
        (5280, "close"),
        (5285, "rough"),
        (5660, "rough"),
        (5665, "poor"),
    ],
)
def test_the_verdict_by_hand(heads, verdict):
    # What is proved is 0.01613 less than what is seen.
    coin = [entry("bernoulli", p=0.5)]
    assert tournament([0, 1], coin, counts=[10_000 - heads, heads]).verdict == verdict


def test_only_a_handful_of_draws_is_unsure(r):
    assert fit(r.normal(size=50)).verdict == "good"
    assert fit(r.normal(size=15)).verdict == "unsure"


def test_outliers_count_against_a_winner_that_leaves_them_out(r):
    result = learn_gaussian(np.r_[r.normal(10, 2, 9800), r.normal(40, 1, 200)])
    assert result.verdict != "good"
    assert result.miss.low > 15
    assert result.miss.observed_count > 10 * result.miss.expected_count


def test_the_miss_is_where_the_evidence_is(r):
    x = r.normal(size=20_000)
    cut = tournament(x[x > -3], [normal()]).miss
    assert (cut.low, cut.high, cut.observed_count) == (None, approx(-3, abs=0.05), 0)
    assert cut.expected_count == approx(27, abs=4)
    spike = tournament(r.permutation(np.r_[x, r.normal(0.7, 0.01, 200)]), [normal()]).miss
    assert (spike.low, spike.high) == approx((0.68, 0.72), abs=0.03)
    stray = tournament(np.r_[r.random(10**5), 7], [entry("uniform", low=0, high=1)]).miss
    assert stray.in_words() == "1 value at 7, where none were expected"


def test_the_miss_among_counts_and_labels(r):
    x = r.integers(1000, size=100_000)
    skipped = tournament(x[x != 77], [entry("discrete-uniform", low=0, high=999)]).miss
    assert skipped.in_words() == "none at 77, where 100 were expected"
    x = r.poisson(3, 5000)
    cut = tournament(x[x < 8], [entry("poisson", mean=3)]).miss
    assert cut.in_words() == "none from 8 up, where 59 were expected"
    table = [entry("categorical", values=["a", "b"], probs=[0.5, 0.5])]
    assert tournament(["a"] * 510 + ["b"] * 490 + ["z"], table).miss.label == "z"


def test_the_miss_among_buckets_has_their_edges():
    edges, uniform = np.arange(5.0), [entry("uniform", low=0, high=4)]

    def miss(counts):
        return tournament(edges[:-1], uniform, upper=edges[1:], counts=counts).miss.in_words()

    assert miss([200, 400, 200, 200]) == "40% from 1 to under 2, where 25% was expected"
    assert miss([100, 300, 300, 300]) == "10% from 0 to under 1, where 25% was expected"


def test_the_counts_are_those_of_the_range(r):
    for x in (r.standard_t(5, 3000), r.normal(0.2, 1, 3000).round(1), r.normal(size=300)):
        miss = tournament(x, [normal()]).miss
        low, high = (-np.inf if miss.low is None else miss.low), miss.high or np.inf
        assert ((low <= x) & (x <= high)).sum() == miss.observed_count


def test_a_miss_in_words():
    miss = Miss(1.00001, 1.00002, 0.2, 0.3, expected_count=200, observed_count=300)
    assert miss.in_words() == "30% from 1.00001 to 1.00002, where 20% was expected"
