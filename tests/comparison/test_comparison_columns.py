"""One column through the Python function: where it changed, rounding, buckets and gates."""

import json

import numpy as np
import pytest

from scheffe_cli import InputError, compare

N = 20_000


def planted(x, share, value, r):
    return np.where(r.random(len(x)) < share, value, x)


def digits(x, count):
    return np.array([float(f"{value:.{count}g}") for value in x])


def test_a_slow_tail_is_placed_and_its_shares_are_the_datas(r):
    x, y = r.lognormal(3, 0.4, N), planted(r.lognormal(3, 0.4, N), 0.017, r.normal(120, 9, N), r)
    miss = compare(x, y).miss
    assert miss.high is None
    assert 50 <= miss.low <= 110
    assert miss.low == round(miss.low)
    assert (miss.before, miss.after) == ((x >= miss.low).mean(), (y >= miss.low).mean())


@pytest.mark.parametrize(
    ("values", "share", "new"),
    [([200, 300, 400, 500], 0.008, 404), (range(20, 80), 0.007, 49.97), (range(9), 0.01, -999)],
)
def test_a_rare_new_value_is_not_rounded_away(values, share, new, r):
    found = compare(r.choice(values, N), planted(r.choice(values, N), share, new, r))
    assert (found.miss.low, found.miss.high, found.miss.before) == (new, new, 0)
    assert found.rounding is None
    assert share / 3 < found.bounds.tv_lower < share


def test_missing_rows_and_moved_values_are_both_reported(r):
    found = compare(r.normal(size=N), planted(r.normal(0.2, 1, N), 0.2, np.nan, r))
    assert [miss.missing for miss in found.misses] == [True, False]
    assert found.to_dict()["miss"]["missing"]
    assert found.after.n + found.after.missing == N
    assert 0.18 < found.bounds.tv_lower < 0.21


def test_a_column_that_has_gone_blank_has_changed_and_passes_no_gate(r):
    found = compare(r.normal(size=500), [None] * 500, max_increase="median=1")
    assert found.bounds.tv_lower > 0.9
    assert (found.miss.missing, found.labels, found.status) == (True, (), 3)
    blank = compare([None] * 500, [np.nan] * 500, max_increase="p99=10%")
    assert (blank.verdict, blank.status) == ("same", 3)


def test_new_and_vanished_labels_are_named(r):
    found = compare(r.choice([*"abc"], 900), r.choice([*"abd"], 900))
    assert (found.new_labels, found.vanished_labels, found.miss.label) == (["d"], ["c"], "d")
    assert found.changes == ()


ALIKE = {
    "whole against exact": (lambda x: x.round(), lambda x: x, "whole numbers"),
    "tenths against whole": (lambda x: x.round(1), lambda x: x.round(), "whole numbers"),
    "halves against whole": (lambda x: (2 * x).round() / 2, lambda x: x.round(), "whole numbers"),
    "twos against fives": (
        lambda x: (x / 2).round() * 2,
        lambda x: (x / 5).round() * 5,
        "steps of 5",
    ),
    "tenths against thousandths": (lambda x: x.round(1), lambda x: x.round(3), "steps of 0.1"),
    "digits": (lambda x: digits(np.exp(x / 5), 2), lambda x: np.exp(x / 5), "2 significant digits"),
    "float16": (lambda x: x.astype("f2"), lambda x: x, "float16"),
    "tenths in float32": (lambda x: x.round(1).astype("f4"), lambda x: x.round(1), None),
    "tenths by product": (lambda x: x.round() * 0.1, lambda x: x.round() / 10, None),
}


@pytest.mark.parametrize("name", ALIKE)
def test_rounding_is_no_change_but_a_shift_still_shows_through_it(name, r):
    first, second, rounding = ALIKE[name]
    before = first(r.normal(50, 10, N))
    found = compare(before, second(r.normal(50, 10, N)))
    assert (found.verdict, found.rounding) == ("same", rounding)
    assert all(change.low <= 0 <= change.high for change in found.changes[1:])
    assert ("rounded differently" in str(found)) == (rounding is not None)
    assert compare(before, second(r.normal(55, 10, N))).bounds.tv_lower > 0.08


def test_rows_that_straddle_the_coarser_steps_keep_a_gate_from_passing(r):
    twos, fives = ((r.normal(50, 10, N) / step).round() * step for step in (2, 5))
    assert compare(twos, fives, max_tv=0.05).status == 3
    assert compare(twos, r.permutation(twos), max_tv=0.05).status == 0


def test_with_resolution_0_rounding_is_a_change(r):
    found = compare(r.normal(50, 10, N).round(), r.normal(50, 10, N), resolution=0)
    assert found.bounds.tv_lower > 0.5


@pytest.mark.parametrize("changed", [lambda x: x + 1, lambda x: x * 1.05, lambda x: x / 1000])
def test_a_shifted_or_rescaled_list_of_values_is_not_taken_for_rounding(changed, r):
    found = compare(r.integers(1, 9, 999) * 10, changed(r.integers(1, 9, 999) * 10))
    assert found.rounding is None
    assert found.bounds.tv_lower > 0.9


def buckets(edges, mu, r):
    x = r.lognormal(mu, 0.8, N)
    return [(x <= edge).sum() for edge in edges]


def test_two_histograms_are_compared_on_their_buckets(r):
    edges = [5, 10, 25, 50, 100, np.inf]
    counts = buckets(edges, 3, r), buckets(edges, 3.3, r)
    found = compare(edges, edges, counts=counts, cumulative=True).to_dict()
    assert found["bounds"]["tv_lower"] < 0.148 < found["bounds"]["tv_upper"] < 0.19
    assert (found["miss"]["low"], found["miss"]["high"]) == (25, None)
    mean, median, _, p99 = found["changes"]
    assert (mean["before"], mean["low"], p99["after"]) == (None, None, None)
    assert (median["before_range"], median["after_range"]) == ([10, 25], [25, 50])
    assert (median["low"], median["high"], p99["after_range"]) == (0, 40, [100, None])


def test_different_buckets_or_limits_raise_no_alarm_and_still_show_a_shift(r):
    first, second = [5, 10, 25, 50, 100, np.inf], [8, 10, 30, 50, 120, np.inf]

    def verdicts(mu):
        counts = buckets(first, 3, r), buckets(second, mu, r)
        x, y = r.lognormal([[3], [mu]], 0.8, (2, N))
        return [
            compare(first, second, counts=counts, cumulative=True).verdict,
            compare(x.clip(0, 80), y.clip(0, 50), censored=(x > 80, y > 50)).verdict,
            compare(x, np.where(y < 10, "<10", y.astype(str))).verdict,
        ]

    assert sum(verdicts(3).count("changed") for _ in range(5)) <= 1
    assert verdicts(3.1) == ["changed"] * 3


@pytest.mark.parametrize("limit", [0, 0.05])
@pytest.mark.parametrize(
    ("first", "second", "counts"),
    [
        ([40, np.inf], [30, np.inf], ([13830, N], [455, N])),
        ([10, 40, np.inf], [10, 40, np.inf], ([0, N, N], [0, N, N])),
    ],
)
def test_buckets_with_no_edge_to_compare_at_pass_no_gate(first, second, counts, limit):
    found = compare(first, second, counts=counts, cumulative=True, max_tv=limit)
    assert (found.verdict, found.status, found.bounds.range_upper) == ("unsure", 3, 1)
    assert found.bounds.tv_upper is None


@pytest.mark.parametrize("rows", [N, 1000 * N])
def test_no_number_of_rows_is_promised_to_make_up_for_unlike_buckets(rows):
    first, second = [10, 20, 30, 40, np.inf], [10, 25, 40, np.inf]
    counts = rows * np.array([1, 3, 6, 9, 10]), rows * np.array([1, 4, 9, 10])
    found = compare(first, second, counts=counts, cumulative=True, max_tv=0.05)
    assert found.bounds.range_upper > 0.3
    assert (found.status, "too unlike" in found.gates[0].message) == (3, True)


def test_bounds_and_gates_say_when_they_hold_for_whole_cells_only(r):
    x, edges = r.normal(0, 1.5, N), [5, 10, 25, np.inf]
    counts = buckets(edges, 2, r)
    for found, scope in [
        (compare(x, x.round(), max_tv=0.1), "after rounding to whole numbers"),
        (compare(x, x, resolution=0.5, max_tv=0.1), "after rounding to steps of 0.5"),
        (compare(edges, edges, counts=(counts, counts), cumulative=True, max_tv=0.1), "bucket"),
    ]:
        assert found.status == 0
        assert scope in found.gates[0].message
        assert scope in str(found).split("confidence")[1].split(":")[0]
    assert compare(x, x).scope is None


def test_limits_that_differ_by_row_are_refused(r):
    x = r.exponential(size=200)
    with pytest.raises(InputError, match="limits differ from row to row"):
        compare(x, x, censored=(r.random(200) < 0.3, None))


@pytest.mark.parametrize(
    ("sign", "options", "status"),
    [
        (1, {"max_increase": "median=10%"}, 1),
        (1, {"max_increase": "median=20%"}, 3),
        (1, {"max_increase": "median=30%"}, 0),
        (1, {"max_increase": {"p90": 12, "mean": "25%"}}, 0),
        (1, {"max_increase": ["p90=12", "mean=8"]}, 1),
        (1, {"max_increase": "p99.99=50%"}, 3),
        (1, {"max_decrease": "median=0"}, 0),
        (-1, {"max_decrease": "median=10%"}, 1),
        (-1, {"max_decrease": "mean=30%"}, 0),
        (-1, {"max_decrease": "median=30%"}, 0),
        (-1, {"max_increase": "median=150%"}, 0),
        (1, {"max_tv": 0.5}, 1),
        (1, {"max_tv": 0.8}, 0),
        (1, {"max_tv": 0}, 1),
    ],
)
def test_gates_on_a_move_from_50_to_60(sign, options, status, r):
    before, after = sign * r.normal(50, 5, 3000), sign * r.normal(60, 5, 3000)
    assert compare(before, after, **options).status == status


def test_a_limit_that_is_met_exactly_is_not_passed():
    assert compare([1.0] * 99, [1.1] * 99, max_increase=["median=0.1", "p60=10%"]).status == 0


def test_max_tv_says_how_many_rows_would_settle_it_and_they_do(r):
    [gate] = compare(*r.normal(size=(2, 500)), max_tv=0.1).gates
    assert gate.status == 3
    enough = int(gate.message.split("about ")[1].split()[0].replace(",", ""))
    assert compare(*r.normal(size=(2, enough)), max_tv=0.1).status == 0
    [strict] = compare(*r.normal(size=(2, 500)), max_tv=0).gates
    assert (strict.status, "could hide" in strict.message) == (0, True)


def test_a_gate_does_not_pass_labels_too_many_to_judge(r):
    x, y = (np.char.add("k", r.integers(0, 9000, 10_000).astype(str)) for _ in range(2))
    assert compare(x, y, max_tv=0.1).status == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_increase": "p99"}, "such as p99=10%"),
        ({"max_increase": 5}, "such as p99=10%"),
        ({"max_increase": "max=1"}, "no statistic 'max'"),
        ({"max_decrease": "p100=1"}, "no statistic 'p100'"),
        ({"max_increase": "p99=5ms"}, "plain number"),
        ({"max_increase": "p99=-1"}, "0 or more"),
        ({"max_increase": "p99=nan"}, "0 or more"),
        ({"counts": [1, 2, 3]}, "pair of arrays"),
        ({"counts": (None, [1])}, "after: There are 3 values but 1 counts"),
        ({"max_tv": 2}, "below 1"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        compare([1, 2, 3], [1, 2, 3], **options)


def test_bad_columns_are_explained():
    with pytest.raises(InputError, match="no rows before"):
        compare([], [1])
    with pytest.raises(InputError, match=r"after: .*'oops' is not a number"):
        compare([1, 2] * 9, [1, 2] * 9 + ["oops"])
    with pytest.raises(InputError, match="these are labels"):
        compare([*"ab"], [*"ab"], max_increase="mean=1")
    with pytest.raises(InputError, match="one side holds text"):
        compare([1, 2], [*"ab"], max_increase="mean=1")
    with pytest.raises(InputError, match="was 'ms' before and is 's' after"):
        compare(["12 ms", "15 ms"], ["0.012 s", "0.015 s"])


@pytest.mark.parametrize("scale", [1e-310, 1e-20, 1, 1e20, 1e306])
@pytest.mark.parametrize("n", [1, 2, 300])
def test_any_scale_and_size_gives_strict_json_and_reports(scale, n, r):
    found = compare(r.normal(50, 9, n) * scale, r.normal(-50, 9, n) * scale, max_decrease="p9=1%")
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["verdict"] == found.verdict
    assert found.verdict == ("changed" if n == 300 else "unsure")
    assert found.status == (1 if n == 300 else 3)
    assert "nan" not in str(found) + found.to_markdown()
