"""The text report, as someone who has read no manual meets it."""

import re

import numpy as np
import pytest
from oracle import entry, mixture, named, normal
from pytest import approx  # noqa: PT013

import scheffe_cli
from scheffe_cli import fit, learn_gaussian, tournament
from scheffe_cli.words import display_width, plain, wrapped

LABELS = [entry("categorical", values=["a", "b"], probs=[0.5, 0.5])]


def spiked(r):
    x = r.lognormal(3, 0.5, 2000)
    return np.where(r.random(2000) < 0.05, 5000, x)


RESULTS = {
    "one family": lambda r: fit(r.gamma(3, 2, 500)),
    "extras": lambda r: fit(spiked(r)),
    "two humps": lambda r: fit(r.normal(size=500) + 6 * r.integers(2, size=500)),
    "a poor learner": lambda r: learn_gaussian(spiked(r)),
    "monotone": lambda r: scheffe_cli.learn_monotone(r.exponential(size=500)),
    "a list": lambda r: tournament(r.normal(size=300), named(normal(), normal(1), normal(0, 2))),
    "labels": lambda r: tournament(r.choice(["a", "b"], 99), LABELS),
    "three values": lambda r: fit([1.5, 2.25, 7.0]),
    "binned": lambda r: fit([1, 2, 5, 10, 20], counts=[9, 40, 80, 95, 99], cumulative=True),
    "censored": lambda r: fit(r.weibull(2, 200), censored=r.random(200) < 0.3),
}


@pytest.mark.parametrize("case", RESULTS)
def test_the_first_five_lines_answer_the_four_questions_with_no_symbols(r, case):
    text = str(RESULTS[case](r))
    assert re.findall(r"^\w+", "\n".join(text.splitlines()[:5]), re.MULTILINE) == [
        "Winner",
        "Fit",
        "Error",
        "Next",
    ]
    assert "Win table" in text
    assert "TV distance" in text
    assert not re.search(r"\d ?D\b|≥|\bscore\b|\bOPT\b|\bnan\b|before seeing", text)
    assert max(map(display_width, text.splitlines())) <= 80


def row_of(text, name):
    return [float(cell) for cell in re.search(rf"^  {name} (.*)", text, re.MULTILINE)[1].split()]


def test_the_datas_own_figures_stand_beside_the_winners(r):
    x = r.gamma(3, 2, 3000)
    result = tournament(x, [normal(6, 3)])
    own = [x.mean(), x.std(ddof=1), *np.quantile(x, [0.5, 0.9, 0.99], method="inverted_cdf")]
    assert row_of(str(result), "data") == approx(own, rel=2e-3)
    assert row_of(str(result), "winner") == approx([6, 3, 6, 9.845, 12.98], rel=1e-3)
    found = result.to_dict()["data"]
    assert [found[key] for key in ("mean", "sd", "median", "p90", "p99")] == approx(own)


def test_a_censored_figure_is_shown_as_far_as_it_is_known(r):
    x = r.exponential(size=500)
    result = tournament(np.minimum(x, 2), [entry("exponential", scale=1)], censored=x > 2)
    assert re.search(r"data +- +- +0\.\d+ +over 2 +over 2\n", str(result))
    assert result.to_dict()["data"]["p99"] is None


@pytest.mark.parametrize(
    ("method", "direction"),
    [("min-distance", 1), ("round-robin", -1), ("never-loses", 1), (None, 1)],
)
def test_the_tables_first_column_is_the_one_that_orders_it(r, method, direction):
    x, spec = r.gamma(3, 2, 2000), [normal([3, 5, 6, 9], [2, 3.5])]
    result = fit(x) if method is None else tournament(x, spec, method=method)
    rows = re.findall(r"^ \d (?:.*?\S)  +([\d.]+) ", str(result), re.MULTILINE)
    assert len(rows) >= 5
    assert (direction * np.diff(np.array(rows, float)) >= 0).all()


def test_only_a_family_that_was_asked_for_is_said_not_to_fit(r):
    x = r.normal(5000, 100, 300)
    assert "beta" in fit(x).failed
    assert "Not fitted" not in str(fit(x))
    assert "Not fitted: beta" in str(fit(x, families=["beta", "normal"]))


def test_no_list_is_shortened_in_silence(r):
    many = mixture([0.05] * 20, *map(normal, range(20)))
    assert "+ 8 more" in str(tournament(r.normal(size=50), [many]))
    labels = fit([f"label {code}" for code in r.integers(40, size=4000)], bootstrap=20)
    assert "10 more parameters" in str(labels)


def test_wide_characters_line_up(r):
    spec = [normal(name="正規分布"), normal(1, name="é plain"), normal(2, name="x" * 90)]
    rows = re.findall(r"^ \d .*", str(tournament(r.normal(size=50), spec)), re.MULTILINE)
    assert len({display_width(row) for row in rows}) == 1 < len(rows)
    assert display_width(plain("分布" * 40, 21)) <= 21
    assert max(display_width(line.text) for line in wrapped("分布 " * 60)) <= 80


def test_a_rival_that_is_ruled_out_is_not_called_tied(r):
    x = r.normal(size=272) + 4 * r.integers(2, size=272)
    humps = mixture([0.5, 0.5], normal(), normal(4))
    result = tournament(x, named(humps, entry("uniform", low=-2, high=6)))
    assert (result.table[1].tv_lower > 0, result.tied) == (True, ())


def test_outliers_that_a_fit_leaves_out_are_named_under_any_rule(r):
    x = np.r_[r.normal(size=2000), r.uniform(90, 99, 100)]
    spec = [{"name": "bell", "family": "normal", "fit": True}, {"family": "laplace", "fit": True}]
    report = str(tournament(x, spec, method="round-robin", extras=False))
    assert report.startswith("Winner  bell\n")
    assert "leaves out 4.8% of the values" in report


def test_a_mean_that_rests_on_an_unseen_tail_is_not_recommended(r):
    x = r.pareto(0.8, 2000) + 1
    assert "typical values only" in str(fit(x, families=["pareto"]))
    assert "typical values" not in str(fit(x**0.1, families=["pareto"]))
