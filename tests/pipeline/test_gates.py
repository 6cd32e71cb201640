"""--max-tv, --expect and --by."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from conftest import process, scheffe
from oracle import entry, named, normal

from scheffe_cli import InputError, choose, fit, tournament
from scheffe_cli.io.spec import load_spec

UNIFORM = load_spec([entry("uniform", low=0, high=1)])
LOGNORMAL = entry("lognormal", mu=0, sigma=1)
PAIR = """candidates:
  - {name: a, family: normal, mean: 0, sd: 1}
  - {name: b, family: normal, mean: 1, sd: 1}"""


def asked_for(result):
    assert result.status == 3
    return int(re.search(r"about ([\d,]+) would do", result.gates[0].message)[1].replace(",", ""))


def test_with_the_samples_asked_for_a_right_sampler_passes_and_a_wrong_one_fails(r):
    n = asked_for(tournament(r.random(100), UNIFORM, max_tv=0.1))
    right = [tournament(r.random(n), UNIFORM, max_tv=0.1).status for _ in range(100)]
    assert right.count(0) > 95

    def misplaced():
        # Twice the tolerance moves onto one interval, taken evenly from all the rest.
        return np.where(r.random(n) < 0.4, r.random(n) / 2, r.random(n))

    assert [tournament(misplaced(), UNIFORM, max_tv=0.1).status for _ in range(100)].count(1) >= 95
    assert tournament(r.random(n // 3), UNIFORM, max_tv=0.1).status == 3


def test_a_sampler_just_at_the_tolerance_fails_less_often_than_delta(r):
    def at_the_limit():
        return np.where(r.random(5000) < 0.2, r.random(5000) / 2, r.random(5000))

    assert [tournament(at_the_limit(), UNIFORM, max_tv=0.1).status for _ in range(60)].count(1) <= 3


def test_proved_within_is_said_only_with_an_upper_bound(r):
    (continuous,) = tournament(r.random(20_000), UNIFORM, max_tv=0.1).gates
    (discrete,) = tournament(r.poisson(3, 20_000), [entry("poisson", mean=3)], max_tv=0.1).gates
    assert "right to within 0.027 on every range" in continuous.message
    assert "proved within" in discrete.message


def test_each_way_of_passing_by_hand():
    def message(heads, max_tv):
        coin = [entry("bernoulli", p=0.5)]
        return (
            tournament([0, 1], coin, counts=[10_000 - heads, heads], max_tv=max_tv).gates[0].message
        )

    # The margin is 0.01932, and the allowances are 0.01858 from above and 0.01613 from below.
    assert "proved within 0.019" in message(5000, 0.019)
    assert "about 47,000 would do" in message(5000, 0.018)  # (2 × 1.93157 / 0.018)² = 46,061
    assert "not shown to be farther than 0.039" in message(5500, 0.039)
    assert "too few samples" in message(5500, 0.038)
    assert "failed" in message(5500, 0.033)


def test_the_strict_test_fails_on_any_difference_and_says_where(r):
    x = r.normal(size=20_000)
    (passed,) = tournament(x, [normal()], max_tv=0).gates
    assert (passed.status, "up to 0.024 on a range of values" in passed.message) == (0, True)
    (cut,) = tournament(x[x < 3], [normal()], max_tv=0).gates
    assert cut.status == 1
    assert re.search(r"none above 2\.9\d*, where 2\d were expected", cut.message)
    assert tournament(np.r_[r.random(10**5), -1e-9], UNIFORM, max_tv=0).status == 1
    assert tournament([0.5], UNIFORM, max_tv=0).status == 0
    assert tournament(x.round(6), [normal()], max_tv=0).status == 0


def test_missing_values_count_against_every_candidate(r):
    x = np.where(r.random(50_000) < 0.2, np.nan, r.normal(size=50_000))
    (gate,) = tournament(x, [normal()], max_tv=0.05).gates
    assert gate.status == 1
    assert "missing (20%)" in gate.message
    assert "--skip-missing" in gate.message
    assert tournament(x, [normal()], max_tv=0.05, skip_missing=True).status == 0
    assert tournament(x, [normal()], max_tv=0.25).status == 0
    assert tournament(np.r_[r.random(999), np.nan], UNIFORM, max_tv=0).status == 1
    labels = [entry("categorical", values=["a", "b"], probs=[0.5, 0.5])]
    assert tournament(["a", "b", None, None] * 5000, labels, max_tv=0.05).status == 1


def test_missing_values_and_a_misfit_cannot_each_take_the_whole_tolerance(r):
    # Each is a little over 0.05, and together they put the range up to 0.99 off by 0.11.
    for _ in range(10):
        x = np.where(r.random(7000) < 0.06, r.uniform(0.99, 1, 7000), r.random(7000))
        assert tournament(np.where(r.random(7000) < 0.054, np.nan, x), UNIFORM, max_tv=0.05).status

    def sparse(n):
        return tournament(np.where(r.random(n) < 0.02, np.nan, r.random(n)), UNIFORM, max_tv=0.05)

    assert sparse(asked_for(sparse(1000))).status == 0


def test_expect_says_when_a_rival_could_not_play(r):
    result = fit(r.normal(size=2000), families=["normal", "uniform", "gamma"], expect="normal")
    assert result.gates[0].message.endswith("every rival that could be fitted.")


def test_a_detected_rounding_is_not_trusted_to_pass_a_gate(r):
    wide = [entry("discrete-uniform", low=0, high=2**40 - 1)]
    x = r.integers(0, 2**24, 200_000) * 2**16
    with pytest.raises(InputError, match="--resolution 65536"):
        tournament(x, wide, max_tv=0.02)
    assert tournament(x, wide, max_tv=0.02, resolution=2**16).status == 0
    assert tournament(x // 2, wide, max_tv=0.02).status == 1

    with pytest.raises(InputError, match="2 significant digits"):
        tournament([float(f"{v:.2g}") for v in r.lognormal(size=9999)], [LOGNORMAL], max_tv=0.03)
    with pytest.raises(InputError, match="--resolution 1"):
        tournament(r.normal(size=9999).round(), [normal()], max_tv=0)

    counts, poisson = np.r_[r.poisson(3, 5000), 2.5], [entry("poisson", mean=3)]
    with pytest.raises(InputError, match="all but 1 of the values"):
        tournament(counts, poisson, max_tv=0)
    assert tournament(counts, poisson, max_tv=0, resolution=0).status == 1


def test_floats_too_coarse_for_the_winner_settle_nothing(r):
    assert tournament(r.normal(1.7e18, 10, 9999), [normal(1.7e18, 10)], max_tv=0.05).status == 3
    stored = r.normal(1.7e9, 10, 9999).astype(np.float32)
    assert tournament(stored, [normal(1.7e9, 10)], max_tv=0.05).status == 3
    beta = [entry("beta", a=0.05, b=0.05)]
    assert tournament(r.beta(0.05, 0.05, 100_000), beta, max_tv=0.02).status == 0
    assert tournament(r.beta(0.05, 0.07, 100_000), beta, max_tv=0.02).status == 1


def test_outliers_do_not_hide_the_expected_family(r):
    x = np.where(r.random(20_000) < 0.05, 1000, r.gamma(3, 5, 20_000))
    assert fit(x, families=["gamma", "lognormal", "normal"], expect="gamma").status == 0


def test_expect_promises_no_number_when_the_truth_is_midway(r):
    result = tournament(r.normal(0.5, 1, 5000), named(normal(), normal(1)), expect="h0")
    assert (result.status, "midway" in result.gates[0].message) == (3, True)


def test_the_least_settings_give_no_nan(r):
    x, spec = r.normal(size=500), named(normal(), normal(1))
    result = choose(x, spec, delta=1e-300, epsilon=1e-300, max_tv=1e-300, expect="h0")
    assert result.status == 3
    assert not re.search(r"\b(nan|inf)\b", f"{result} {result.to_dict()}", re.IGNORECASE)


def test_a_coarse_detected_step_must_be_confirmed(r):
    x = r.normal(size=20_000).round()
    with pytest.raises(InputError, match="--resolution 1"):
        tournament(x, [normal()], max_tv=0.1)
    assert tournament(x, [normal()], max_tv=0.1, resolution=1).status == 0
    assert tournament(x, [normal()], max_tv=0.1, resolution=0).status == 1


def test_expect_passes_fails_or_asks_for_more(r):
    spec = named(normal(), normal(0.3))
    assert tournament(r.normal(size=5000), spec, expect="h0").status == 0
    assert tournament(r.normal(size=5000), spec, expect="h1").status == 1
    n = asked_for(tournament(r.normal(size=50), spec, expect="h0"))
    assert [tournament(r.normal(size=n), spec, expect="h0").status for _ in range(40)].count(
        0
    ) >= 38


def test_expect_plays_the_whole_row_of_one_that_is_no_finalist(r):
    spec = [normal({"from": -5, "to": 5, "count": 1001}, name="g")]
    assert tournament(r.normal(size=500), spec, expect="g[mean=5]").status == 1


def test_expect_needs_a_known_name_and_a_rival(r):
    with pytest.raises(InputError, match="Did you mean 'normal'"):
        fit(r.normal(size=50), expect="norml")
    with pytest.raises(InputError, match="needs a rival"):
        tournament([1.0], named(normal()), expect="h0")


def test_a_failed_gate_outranks_too_few_and_the_result_is_still_printed(r, write):
    run = scheffe(
        "choose",
        write(r.normal(size=500)),
        "--spec",
        write(PAIR),
        "--expect",
        "b",
        "--max-tv",
        0.01,
        "--json",
    )
    assert (run.status, run.json["winner"]["name"]) == (1, "a")
    assert run.err.count("\n") == 2


def grouped(r, means, n=200):
    rows = [f"{name},{value}" for name, mean in means.items() for value in r.normal(mean, 1, n)]
    return "site,v\n" + "\n".join(r.permutation(rows))


def test_each_group_gets_the_result_it_gives_alone(r, write, tmp_path):
    text, saved = grouped(r, {"west": 1, "east": 0}), tmp_path / "saved.yaml"
    run = scheffe("fit", write(text), "-c", "v", "--by", "site", "--json", "--save", saved)
    found = [json.loads(line) for line in run.out.splitlines()]
    assert [result.pop("group") for result in found] == ["east", "west"]
    east = "\n".join(line for line in text.splitlines() if not line.startswith("west"))
    assert found[0] == scheffe("fit", write(east), "-c", "v", "--json").json
    assert [load_spec(saved).name(at) for at in range(2)] == ["east", "west"]


def test_a_group_that_cannot_be_handled_does_not_stop_the_others(r, write):
    path = write(grouped(r, {"a": 0}) + "\nb,7\nb,7\nc,oops")
    run = scheffe("learn-gaussian", path, "-c", "v", "--by", "site", "--json")
    good, constant, bad = map(json.loads, run.out.splitlines())
    assert (run.status, good["winner"]["family"], set(constant)) == (
        2,
        "normal",
        {"schema", "command", "group", "error"},
    )
    assert "oops" in bad["error"]
    summary = scheffe("learn-gaussian", path, "-c", "v", "--by", "site").out
    assert re.search(r"^a +200 +good +0 +normal\(mean=", summary, re.MULTILINE)


def test_gates_over_groups_share_delta(r, write):
    run = scheffe(
        "choose",
        write(grouped(r, {"x": 0, "y": 1}, 1000)),
        "-c",
        "v",
        "--by",
        "site",
        "--spec",
        write(PAIR),
        "--expect",
        "a",
        "--json",
    )
    assert [json.loads(line)["bounds"]["confidence"] for line in run.out.splitlines()] == [
        0.975
    ] * 2
    assert (run.status, "group 'y'" in run.err, "group 'x'" in run.err) == (1, True, False)


def test_groups_on_several_cores_give_what_one_core_gives(r, write, monkeypatch):
    spec = write("candidates: [{family: normal, fit: true}, {family: scipy.logistic, loc: 0}]")
    arguments = [
        "tournament",
        write(grouped(r, {f"g{at}": at / 9 for at in range(9)})),
        "-c",
        "v",
        "--by",
        "site",
        "--spec",
        spec,
        "--json",
    ]
    monkeypatch.setattr("scheffe_cli.pipeline.groups.allowed_cores", lambda: 1)
    assert process(*arguments).out == scheffe(*arguments).out != ""


def test_the_pytest_example_for_samplers_passes_and_can_fail():
    page = (Path(__file__).parents[2] / "docs" / "samplers.md").read_text()
    example = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], example)
    example["test_the_sampler_draws_a_gamma"]()
    example["draw_gamma"] = lambda random, n: random.gamma(2, 3, n).clip(max=30)
    with pytest.raises(AssertionError, match="at least"):
        example["test_the_sampler_draws_a_gamma"]()
