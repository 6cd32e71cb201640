"""Limits and bins become the right ranges, from a file and from memory alike."""

import numpy as np
import pytest

from scheffe_cli.errors import InputError
from scheffe_cli.io.memory import sample_from
from scheffe_cli.io.table import TableOptions, read_table

INF = np.inf


def past(x):
    return np.nextafter(x, INF)


@pytest.fixture(params=["file", "memory"])
def read(request, write):
    """Cells are separated by spaces, and _ is an empty one."""

    def read(data, cumulative=False, **others):
        columns = {"data": data, **others}
        cells = {name: text.replace("_", "").split(" ") for name, text in columns.items()}
        if request.param == "memory":
            return sample_from(**cells, cumulative=cumulative)
        lines = map(",".join, [cells, *zip(*cells.values(), strict=True)])
        options = TableOptions("data", cumulative=cumulative, **{name: name for name in others})
        return read_table(write("\n".join(lines)), options, "either")[None]

    read.place = lambda row: f"line {row + 2}: " if request.param == "file" else rf"\[{row}\]: "
    return read


def contents(sample):
    found = sample.censoring
    exact = found.exact and np.repeat(found.exact.values, found.exact.counts).tolist()
    return exact, list(zip(found.lows, found.highs, found.counts, strict=True))


def test_cells_say_their_own_limits(read):
    sample = read("<0.04 <=0.05 1.5 >460 >=470 470+ NA 2.25")
    below = [(-INF, 0.04, 1), (-INF, past(0.05), 1)]
    assert contents(sample) == ([1.5, 2.25], [*below, (past(460), INF, 1), (470, INF, 2)])
    assert (sample.n, sample.missing) == (7, 1)
    assert sample.order.head.tolist() == pytest.approx([0.04, 0.05, 1.5, 460, 470, 470, 2.25])


def test_limits_may_have_units(read):
    sample = read("<0.5mg/L 1.5mg/L 9+mg/L")
    assert (contents(sample), sample.unit) == (([1.5], [(-INF, 0.5, 1), (9, INF, 1)]), "mg/L")


def test_censored_and_event_are_opposites_in_any_spelling(read):
    expected = [1, 1, 4], [(2, INF, 3), (3, INF, 1)]
    for status in ({"censored": "0 1 TRUE no _ 1"}, {"event": "yes 0.0 False 1 _ 0"}):
        sample = read("1 2 3 4 NA 9", counts="2 3 1 1 5 0", **status)
        assert (contents(sample), sample.missing) == (expected, 5)


def test_a_status_that_censors_nothing_changes_nothing(read):
    assert read("1 2", censored="0 0").censoring is None


def test_upper_ends_make_a_histogram(read):
    sample = read("_ 0 5 7 20 _", upper="0 5 20 7 inf _", counts="1 2 3 4 5 6")
    assert contents(sample) == ([7] * 4, [(-INF, 0, 1), (0, 5, 2), (5, 20, 3), (20, INF, 5)])
    assert (sample.n, sample.missing) == (15, 6)


def test_bins_that_do_not_adjoin_hold_both_their_ends(read):
    assert contents(read("1 6", upper="5 10")) == (None, [(1, past(5), 1), (6, past(10), 1)])


def test_cumulative_buckets_are_differenced_in_order_of_their_ends(read):
    sample = read("+Inf 0.1 10 2.5", counts="10 3 9 3", cumulative=True)
    ranges = [(-INF, past(0.1), 3), (past(2.5), past(10), 6), (past(10), INF, 1)]
    assert (contents(sample), sample.censoring.common) == ((None, ranges), True)


@pytest.mark.parametrize(
    ("data", "others", "row", "message"),
    [
        ("1 2", {"censored": "1 yes"}, 0, "every row.* is censored.*lower limit"),
        ("<1 <2", {}, 0, "every row.* is censored.*upper limit"),
        ("1 2 3", {"event": "1 1 2"}, 2, "'2' is no code for --event.*coded 1 .censored. and 2"),
        ("1 2", {"censored": "0 dead"}, 1, "'dead' is no code for --censored"),
        ("1 2", {"censored": "0 _"}, 1, "'' is no code"),
        ("1 <2", {"censored": "0 1"}, 1, "'<2' disagrees with --censored"),
        ("1 5", {"upper": "2 4"}, 1, "the upper end '4' is below the lower end '5'"),
        ("1 5", {"upper": "2 x"}, 1, "'x' is not a number"),
        ("1 >5", {"upper": "2 7"}, 1, "'>5' is a limit"),
        ("1 2 3", {"counts": "4 6 5", "cumulative": True}, 2, "the count falls from 6 to 5"),
        ("1 2 1", {"counts": "4 6 4", "cumulative": True}, 2, "the bucket '1' comes twice"),
        ("1 _", {"counts": "4 6", "cumulative": True}, 1, "the bucket has no upper end"),
        ("1 2 +Inf", {"counts": "4 6 7"}, 2, ".*--cumulative"),
    ],
)
def test_a_fault_gets_its_cause_and_its_line(read, data, others, row, message):
    with pytest.raises(InputError, match=read.place(row) + message):
        read(data, **others)


def test_options_that_clash_are_refused(read):
    with pytest.raises(InputError, match="--censored and --upper"):
        read("1", censored="0", upper="2")
    with pytest.raises(InputError, match="--cumulative needs --counts"):
        read("1", cumulative=True)


@pytest.mark.parametrize("options", [{}, {"counts": "count"}])
def test_prometheus_buckets_do_not_pass_for_values(write, options):
    with pytest.raises(InputError, match="--cumulative"):
        read_table(write("le,count\n1,5\n2,8\n5,9"), TableOptions(**options), "either")


def test_each_group_is_censored_on_its_own(write):
    path = write("g,t,c\nb,1,1\na,5,0\nb,2,1\na,6,1\nc,7,0\nc,8,3")
    groups = read_table(path, TableOptions(by="g", censored="c"), "either")
    assert contents(groups["a"]) == ([5], [(6, INF, 1)])
    assert "line 2: every row" in str(groups["b"])
    assert "line 7: '3' is no code" in str(groups["c"])


def test_arrays_of_booleans_and_numbers_say_the_same():
    times = np.array([1.5, 2.5, 3.5])
    by_status = sample_from(times, event=np.array([True, False, True]))
    by_ends = sample_from(times, upper=[1.5, INF, 3.5])
    assert contents(by_status) == contents(by_ends) == ([1.5, 3.5], [(2.5, INF, 1)])
