"""Each lower and upper bound, pinned by a value worked out by hand or by brute force."""

from dataclasses import replace
from itertools import combinations, islice

import numpy as np
import pytest
from oracle import entry, mixture
from pytest import approx  # noqa: PT013
from scipy import stats

from scheffe_cli.arrays import floats
from scheffe_cli.bounds import counts, lower, support, upper
from scheffe_cli.bounds.allowances import Allowances
from scheffe_cli.bounds.counts import CellShares
from scheffe_cli.bounds.discrepancy import Discrepancy
from scheffe_cli.bounds.quantiles import order_statistics
from scheffe_cli.bounds.rank_pairs import rank_pairs
from scheffe_cli.io.memory import sample_from
from scheffe_cli.io.spec import load_spec
from scheffe_cli.scheffe_sets.hypotheses import Hypotheses

UNIFORM = entry("uniform", low=0, high=1)
# test_allowances.py works these out: 0.0161292 for half-lines, and for one, two and three
# intervals 0.0193157, 0.0386314 and 0.0458561.
ALLOWANCES = Allowances(10_000, 0.05, size=3, fixed=True)


def close_to(value):
    return approx(value, abs=5e-7)


def met(x, candidate=UNIFORM):
    sample = sample_from(x, resolution=0)
    return Hypotheses(load_spec([candidate]), sample.cells).entire.subset(np.arange(1)), sample


def on_values(observed, expected):
    """The discrepancy between two distributions on the values 1, 2, ..."""
    ours, theirs = (np.r_[0, np.cumsum(masses)].repeat(2) for masses in (observed, expected))
    return Discrepancy(np.arange(1.0, len(observed) + 1), ours, theirs[None])


def test_half_lines_and_intervals():
    # μ - h is -0.05, 0.2, -0.15 on the three values.
    found = on_values([0.2, 0.7, 0.1], [0.25, 0.5, 0.25])
    half_line, interval = (f(found, ALLOWANCES) for f in (lower.on_half_lines, lower.on_intervals))
    assert half_line.distance == close_to(0.15 - 0.0161292)
    assert (half_line.low, half_line.high) == (approx(2), np.inf)
    assert (half_line.observed, half_line.expected) == (approx(0.1), approx(0.25))
    assert interval.distance == close_to(0.2 - 0.0193157)
    assert (interval.observed, interval.expected) == (approx(0.7), approx(0.5))


def test_unions():
    # Three values have 0.06 too much, and each is an interval of its own.
    found = on_values(
        [0.055, 0.16, 0.105, 0.26, 0.105, 0.16, 0.155], [0.1, 0.1, 0.15, 0.2, 0.15, 0.1, 0.2]
    )
    assert lower.on_unions(found, ALLOWANCES) == close_to(0.18 - 0.0458561)


def norms(found, count):
    return np.concatenate(list(islice(found.norms(), count)))


def test_the_interval_norm_is_that_of_brute_force(r):
    found = Discrepancy.of(*met(r.random(6)), 6)
    path = found.path[0]
    for pieces, norm in enumerate(norms(found, 3), start=1):
        chosen = (c for k in range(1, pieces + 1) for c in combinations(range(len(path)), 2 * k))
        ends = (path[list(cuts)] for cuts in chosen)
        assert norm == approx(max(abs(end[1::2].sum() - end[::2].sum()) for end in ends))


def test_the_search_over_k_stops_only_when_more_intervals_cannot_help(r):
    found = Discrepancy.of(*met((r.integers(20, size=10_000) + r.random(10_000) ** 3) / 20), 2000)
    best = (norms(found, 64) - ALLOWANCES.intervals(np.arange(1.0, 65))).max()
    assert lower.on_unions(found, ALLOWANCES) == approx(best)


def test_a_grid_hides_no_more_than_is_added_back(r):
    for _ in range(10):
        data = met(r.beta(1.1, 1, 3000))
        exact, coarse = Discrepancy.of(*data, 3000), Discrepancy.of(*data, 50)
        assert (norms(coarse, 4) <= norms(exact, 4) + 1e-12).all()
        assert upper.range_upper(exact, ALLOWANCES) == close_to(norms(exact, 1) + 0.0193157)
        assert upper.range_upper(coarse, ALLOWANCES) >= upper.range_upper(exact, ALLOWANCES)
        for pieces in (1, 4):
            rough, fine = (upper.family_certificate(f, pieces, ALLOWANCES) for f in (coarse, exact))
            assert rough >= fine


def by_rank_pairs(x, candidate=UNIFORM, delta=0.05):
    subset, sample = met(x, candidate)
    values = order_statistics(sample, rank_pairs(sample.n).ranks, sample.n)
    allowances = Allowances(sample.n, delta, 1, fixed=True)
    return lower.on_rank_pairs(Discrepancy.of(subset, sample, sample.n), values, values, allowances)


def test_rank_pairs_by_hand():
    # With one draw each side's limits are 0.23 δ / 4 = 0.002875 from 0 and from 1.
    assert by_rank_pairs([0.001]).distance == close_to(0.002875 - 0.001)
    assert by_rank_pairs([0.003]).distance == 0
    # An atom at the draw belongs to the closed side, and not to the open one.
    atom = mixture([0.5, 0.5], UNIFORM, entry("point", value=0.001))
    assert by_rank_pairs([0.001], atom).distance == 0


def test_rank_pairs_add_over_both_tails_and_point_at_the_worse():
    # 1,000 evenly spaced draws leave 3% empty at one end and 5% at the other.
    evidence, pairs = by_rank_pairs(np.linspace(0.03, 0.95, 1000)), rank_pairs(1000)
    share = pairs.shares[pairs.kind[(pairs.first == 0) & (pairs.last == 1)]].max()
    limit = 1 - (0.23 * 0.05 * share / 2) ** (1 / 1000)
    assert evidence.distance >= 0.08 - 2 * limit - 1e-7
    assert evidence.distance < 0.08 - limit
    assert (evidence.low, evidence.high, evidence.observed) == (approx(0.95), np.inf, 0)


def test_rank_pairs_that_overlap_do_not_add():
    # However a spike is cut up, its pairs cannot show more than its share.
    x = np.r_[np.linspace(0, 1, 900), np.linspace(0.5, 0.5001, 100)]
    assert 0.05 < by_rank_pairs(x).distance < 0.1


def test_the_limits_for_a_single_value():
    least, most = counts.value_limits(floats(0, 1, 2, 300), 1000, 0.01)
    # They are the p at which a binomial tail is 0.01 p / 2. Nothing seen counts as p = 1/1000.
    assert most[0] == approx(1 - 5e-6 ** (1 / 1000))
    assert stats.binom.cdf(300, 1000, most[3]) == approx(0.005 * 0.3)
    assert least[:3] == approx([0, 0, 1e-8], rel=0.01)
    assert 0.9 < stats.binom.sf(299, 1000, least[3]) / (0.005 * least[3]) <= 1


def test_single_values_of_one_sign_add():
    # Two values of mass 0.1 are never seen: (1 - U)^10000 = 0.03 δ / 20000, so U = 0.00163923.
    cells = CellShares(floats(1, 2, 3), floats(0, 1, 0), floats(0.1, 0.8, 0.1)[None])
    assert counts.on_single_values(cells, ALLOWANCES).distance == close_to(0.2 - 0.00071928)
    cells = CellShares(floats(1, 2, 3), floats(0, 0.0001, 0), floats(0.1, 0, 0.1)[None])
    assert counts.on_single_values(cells, ALLOWANCES).distance == close_to(0.2 - 2 * 0.00163923)


@pytest.mark.parametrize("n", [1, 2, 7, 1000])
def test_the_mean_excess_is_that_of_summation(n):
    masses, drawn = floats(0, 1e-4, 0.1, 0.5, 0.93, 1), np.arange(n + 1)[:, None]
    summed = (stats.binom.pmf(drawn, n, masses) * np.maximum(drawn / n - masses, 0)).sum(axis=0)
    assert counts.mean_excess(masses, n) == approx(summed, abs=1e-12)
    assert counts.mean_excess(floats(0.5), 10**12) == approx(0.25e-6)


def test_many_cells():
    # TV(μ, h) = 0.25. By chance each listed cell exceeds by about √(0.24 / 2π) / 100 = 0.0019544,
    # and the cell left out by at most its 0.2. The allowance is √(ln(3 / 0.00125) / 2) / 100.
    cells = CellShares(floats(1, 2), floats(0.65, 0.35), floats(0.4, 0.4)[None])
    expected = 0.25 - 2 * 0.0019544 - 0.2 - 0.0197272
    assert counts.on_many_cells(cells, ALLOWANCES).distance == close_to(expected)


def test_one_impossible_value():
    # 1 - (1 - p)^10000 = 0.01 δ / 3.
    outside = support.impossible(*met(np.r_[np.linspace(0, 1, 9999), 1.5]))
    assert (outside.distance, outside.low, outside.high) == (approx(1e-4), 1.5, 1.5)
    assert support.on_impossible_values(outside, ALLOWANCES).distance == approx(1.66681e-8, 1e-5)
    fewer = replace(ALLOWANCES, n=10)
    assert support.on_impossible_values(outside, fewer).distance > 0


@pytest.mark.parametrize(
    ("candidate", "share"),
    [
        (entry("uniform", low=0, high=3), 0.2),
        (entry("histogram", edges=[0, 1, 2, 4], probs=[0.5, 0, 0.5]), 0.2),
        (entry("buckets", edges=[0, 1, 2, 5], probs=[0.5, 0, 0.5]), 0.4),
        (entry("categorical", values=[0, 3, 4], probs=[0.5, 0, 0.5]), 0.6),
        (mixture([0.5, 0.5], UNIFORM, entry("uniform", low=2.9, high=9)), 0.4),
        (mixture([0.5, 0.5], entry("uniform", low=0, high=2), entry("point", value=1.5)), 0.6),
        (entry("poisson", mean=2), 0.4),
        (entry("poisson", mean=2, shift=0.5), 0.6),
    ],
)
def test_the_share_of_impossible_values(candidate, share):
    found = support.impossible(*met([0, 1.5, 2.5, 3, 4], candidate)).distance
    # A family with a hole counts it, or its values between whole numbers, whichever holds more.
    assert found == approx(share)


def test_the_upper_bounds_for_discrete_data():
    overlaps = floats(0.3, 0.05, 0.4, 0.2)
    # TV(μ, h) = 0.05, and the allowance is √(ln(3 / 0.001) / 2) / 100.
    assert upper.discrete_upper(overlaps, ALLOWANCES) == close_to(0.05 + 0.0200080)
    # All four values pay: ε_4 is √8.25 + √(ln(12 / 0.001) / 2) = 2.87228 + 2.16710.
    assert upper.fitted_discrete_upper(overlaps, None, ALLOWANCES) == close_to(0.05 + 0.0503938)
    in_a_row = upper.fitted_discrete_upper(overlaps, floats(1, 2, 3, 4), ALLOWANCES)
    assert in_a_row == close_to(0.05 + 0.0386314)


def test_range_upper_encloses_what_lies_between_its_points():
    # Between the outer values μ rises from 0.4 to 0.6 and h from 0.45 to 0.55, in any order.
    found = on_values([0.4, 0.2, 0.4], [0.45, 0.1, 0.45]).thinned(2)
    assert upper.range_upper(found, ALLOWANCES) == close_to(0.15 + 0.15 + 0.0193157)


def test_the_certificates():
    fitted = replace(ALLOWANCES, fixed=False)
    certificate = upper.row_certificate(floats(0.03, -0.1, 0.02), floats(1, 3, 2), fitted)
    assert certificate == close_to(0.02 + 0.0386314)
    assert upper.row_certificate(floats(-0.1), floats(1), ALLOWANCES) == close_to(0.0176276)
    found = on_values([0.2, 0.7, 0.1], [0.25, 0.5, 0.25])
    assert upper.family_certificate(found, 1, fitted) == close_to(0.2 + 0.0193157)
    assert upper.range_upper(found, fitted) == close_to(0.2 + 0.0193157)
    # Without its middle point, half of each distribution is unseen at either end of an interval.
    assert upper.family_certificate(found.thinned(2), 1, fitted) == close_to(1.2 + 0.0193157)
