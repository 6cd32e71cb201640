"""cover-size as it is used: its report, the covers that it saves, and what it refuses."""

import json
import math

import numpy as np
import pytest
from typer.testing import CliRunner

import scheffe_cli
from scheffe_cli import InputError, cover_size, limits
from scheffe_cli.cli.main import app
from scheffe_cli.io.spec import load_spec

BOX = "--mean -5 5 --sd 0.5 2"


def run(arguments, *more):
    words = ["cover-size", *arguments.split(), *map(str, more)]
    return CliRunner().invoke(app, words, catch_exceptions=False).stdout


def additive(data, spec, **options):
    return scheffe_cli.tournament(data, spec, **options).bounds.additive


def test_the_json_is_one_line_with_the_exact_size_as_text():
    output = run(f"gaussian {BOX} --epsilon 0.1 --json")
    assert output.count("\n") == 1
    assert json.loads(output) == {
        "schema": 1,
        "command": "cover-size",
        "family": "gaussian",
        "epsilon": 0.1,
        "delta": 0.05,
        "size": "305",
        "log_size": math.log(305),
        "log_size_lower": math.log(96),
        "samples": 2248,
        "error": 0.4,
        "playable": True,
        "savable": True,
    }


def test_a_vast_cover_has_no_exact_size_and_a_tiny_epsilon_no_samples():
    content = json.loads(run("monotone --size 1000000000 --epsilon 1e-5 --json"))
    assert [content[key] for key in ("size", "samples", "error", "playable")] == [None] * 3 + [
        False
    ]
    assert 10**5 < content["log_size_lower"] < content["log_size"] < 10**7


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        ("coin --epsilon 0.01", "No smaller list can do that."),
        ("coin --epsilon 0.01", "the winner is then within 0.04 of the truth"),
        ("coin --epsilon 0.6", "None, as there is nothing to choose."),
        ("coin --epsilon 0.00004", "tolerance alone adds 4e-05"),
        ("buckets --edges 1,5,9 --epsilon 0.3", "None at this size"),
        ("categorical --size 6 --epsilon 0.04", "too large for --save"),
        ("categorical --size 1000000000000000 --epsilon 1e-300", "at any --epsilon"),
        ("monotone --size 100 --epsilon 0.1", "about 1.8e21 candidates"),
        ("monotone --size 100 --epsilon 0.1", "It would play from --epsilon 0.26."),
        (f"mixture -k 2 {BOX} --epsilon 0.1", "needs 96 or more"),
    ],
)
def test_the_text_says_what_matters_within_80_columns(arguments, sentence):
    output = run(arguments)
    assert sentence in " ".join(output.split())
    assert max(map(len, output.splitlines())) <= 80


@pytest.mark.parametrize(
    ("arguments", "values", "truth"),
    [
        ("coin --epsilon 0.01", [0, 1], [0.686, 0.314]),
        ("categorical --size 6 --epsilon 0.2", range(1, 7), [0.1, 0.1, 0.15, 0.15, 0.1, 0.4]),
        ("buckets --edges 1,3,7 --epsilon 0.02", range(1, 7), [0.36] * 2 + [0.07] * 4),
    ],
    ids=["coin", "die", "two buckets"],
)
def test_a_saved_cover_learns_its_family_from_the_samples_it_asks_for(
    arguments, values, truth, tmp_path
):
    plan = json.loads(run(arguments, "--json", "--save", saved := tmp_path / "cover.yaml"))
    data = np.random.default_rng(0).choice(values, plan["samples"], p=truth)
    result = scheffe_cli.tournament(data, saved)
    winner = result.winner.entry
    if winner["family"] == "bernoulli":
        masses = [1 - winner["p"], winner["p"]]
    else:
        widths = np.diff(winner.get("edges", range(7)))
        masses = np.repeat(winner["probs"] / widths, widths)
    assert result.candidates == int(plan["size"])
    assert np.abs(np.subtract(masses, truth)).sum() / 2 <= plan["epsilon"]
    assert result.bounds.additive <= plan["epsilon"] < additive(data[1:], saved)


@pytest.mark.parametrize(("count", "delta"), [(2, 0.05), (500, 0.01), (501, 0.3)])
def test_the_samples_for_a_spec_are_the_fewest_that_do(count, delta):
    spec = [{"family": "normal", "mean": {"from": 0, "to": 1, "count": count}, "sd": 1}]
    report = cover_size(spec=spec, epsilon=0.03, delta=delta)
    data = np.random.default_rng(0).normal(size=report.samples)
    assert (report.size, report.log_size_lower, report.error) == (count, None, None)
    assert additive(data, spec, delta=delta) <= 0.03 < additive(data[1:], spec, delta=delta)


@pytest.mark.parametrize(
    "arguments",
    [
        "coin",
        "categorical --size 5",
        "buckets --edges -9000000000000001,-8000000000000001,-7000000000000001",
        "monotone --size 1000",
        "gaussian --mean -3e-100 -1e-100 --sd 1e-101 1e-99",
        "mixture -k 3 --mean -3e-100 -1e-100 --sd 1e-100 2e-100",
    ],
)
@pytest.mark.parametrize(("limit", "value"), [("SPEC_NODES", 3000), ("SPEC_BYTES", 30_000)])
def test_the_epsilon_offered_for_a_cover_too_large_to_save_gives_one_that_loads(
    arguments, limit, value, tmp_path, monkeypatch
):
    monkeypatch.setattr(limits, limit, value)
    saved = tmp_path / "cover.yaml"
    with pytest.raises(InputError, match="members, too many to save") as refusal:
        run(arguments, "--epsilon", 1e-4, "--save", saved)
    assert not saved.exists()
    offered = str(refusal.value).split("--epsilon ")[1].split()[0]
    plan = json.loads(run(arguments, "--epsilon", offered, "--json", "--save", saved))
    assert len(load_spec(saved)) == int(plan["size"]) > 5


def test_a_cover_too_large_to_play_is_not_listed():
    with pytest.raises(
        InputError, match=r"about 1.8e21 members, too many to play.* 0.26 would fit"
    ):
        cover_size("monotone", size=100, epsilon=0.1).candidates()


def test_members_play_from_python_without_being_saved():
    members = cover_size("gaussian", mean=(0, 10), sd=(0.5, 2), epsilon=0.02).candidates()
    winner = scheffe_cli.tournament(np.random.default_rng(0).normal(7, 1.5, 20_000), members).winner
    assert (winner.entry["mean"], winner.entry["sd"]) == pytest.approx((7, 1.5), abs=0.08)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give either a family"),
        ("coin --spec some.yaml", "not both"),
        ("gausian", "Did you mean 'gaussian'"),
        ("coin --size 3", "does not take --size, which is for categorical and monotone"),
        ("--spec some.yaml -k 2", "--spec does not take -k"),
        ("categorical", "needs --size N"),
        ("gaussian --mean 0 1", "needs --sd LO HI"),
        (f"mixture {BOX}", "needs -k K"),
        (f"mixture {BOX} -k 0", "-k must be a whole number from 1"),
        ("monotone --size 0", "--size must be a whole number from 1"),
        ("buckets --edges 3", "two or more rising whole numbers"),
        ("buckets --edges 1,2.5", "two or more rising whole numbers"),
        ("buckets --edges 5,1", "two or more rising whole numbers"),
        ("gaussian --mean 1 0 --sd 1 2", "the lower first"),
        ("gaussian --mean 0 inf --sd 1 2", "finite"),
        ("gaussian --mean 0 1 --sd 0 2", "above 0"),
        ("coin --epsilon nan", "--epsilon must be above 0 and below 1"),
        ("coin --delta 1", "--delta must be above 0 and below 1"),
    ],
)
def test_bad_options_are_refused_with_the_remedy(arguments, message):
    with pytest.raises(InputError, match=message):
        run(f"--epsilon 0.1 {arguments}")


def test_samples_are_not_planned_for_fitted_candidates():
    with pytest.raises(InputError, match="fixed before the data"):
        cover_size(spec=[{"family": "normal", "fit": True}], epsilon=0.1)
