"""Drawing values, from the command line and from Python."""

import numpy as np
import pytest
from conftest import scheffe
from oracle import entry, frozen, mixture, normal

from scheffe_cli import InputError, candidate, sample


def test_sample_draws_from_the_named_candidate(write):
    spec = write(
        "candidates: [{name: a, family: poisson, mean: 4}, {name: b, family: point, value: 2.5}]"
    )
    assert scheffe("sample", "--spec", spec, "-n", 2, "--name", "b").out == "2.5\n2.5\n"
    counts = scheffe("sample", "--spec", spec, "-n", 5000, "--name", "a").out.split()
    assert np.mean(list(map(int, counts))) == pytest.approx(4, abs=0.1)
    assert "--name" in scheffe("sample", "--spec", spec, "-n", 2).err


def test_sampled_labels_read_back_whole(write):
    spec = write(
        """candidates: [{family: categorical, values: ['a,b', 'c;d', NA, 'say "hi"'],
        probs: [.25, .25, .25, .25]}]"""
    )
    drawn = write(scheffe("sample", "--spec", spec, "-n", 2000).out)
    found = scheffe("tournament", drawn, "--spec", spec, "--json").json
    assert (found["data"]["n"], found["bounds"]["tv_lower"]) == (2000, 0)


def test_the_command_prints_exactly_what_python_draws(write):
    spec = write("candidates: [{family: lognormal, mu: 0, sigma: 150}]")
    printed = scheffe("sample", "--spec", spec, "-n", 300_000, "--seed", 7).out.split()
    assert list(map(float, printed)) == sample(spec, 300_000, seed=7).tolist()


@pytest.mark.parametrize(
    "spec",
    [
        normal(3, 2),
        entry("lognormal", mu=1, sigma=0.7),
        entry("uniform", low=-1, high=4),
        entry("poisson", mean=6.5),
        entry("binomial", n=20, p=0.35),
        entry("negative-binomial", size=2.5, mean=7),
        entry("geometric", p=0.2),
        entry("discrete-uniform", low=-2, high=7),
        entry("zipf", exponent=3.5),
    ],
    ids=lambda spec: spec["family"],
)
def test_a_seed_gives_the_quantiles_of_the_same_uniform_draws_as_ever(spec):
    random = np.random.default_rng(3)
    random.random(500)
    levels = (random.integers(2**52, size=500) + 0.5) / 2**52
    assert sample([spec], 500, seed=3) == pytest.approx(frozen(spec).ppf(levels), rel=1e-12)


@pytest.mark.parametrize(
    "spec",
    [
        entry("poisson", mean=1e8),
        entry("poisson", mean=1e15),
        entry("binomial", n=10**12, p=0.3),
        entry("negative-binomial", size=0.5, mean=1e6),
        entry("negative-binomial", size=3, mean=1e13),
        entry("zipf", exponent=1.1),
        entry("gamma", shape=0.02, scale=1),
        entry("inverse-gaussian", mean=1, shape=1e-12),
        entry("pearson3", mean=0, sd=1, skew=1e-4),
        entry("scipy.binom", n=30, p=0.2, loc=5),
        entry("scipy.exponnorm", K=2, loc=1, scale=3),
        mixture(
            [0.5, 0.5], entry("gamma", shape=2, scale=1, shift=9), entry("t", df=3, loc=0, scale=1)
        ),
    ],
    ids=lambda spec: spec["family"],
)
def test_draws_that_are_not_quantiles_follow_the_cdf(spec):
    ours = candidate([spec])
    x, draws = ours.ppf(np.linspace(0.01, 0.99, 25)), np.sort(ours.sample(80_000))
    assert draws.searchsorted(x, "right") / 80_000 == pytest.approx(ours.cdf(x), abs=0.0095)


def test_arguments_that_make_sense_work():
    ours = candidate([normal()])
    assert ours.sample(100.0, np.int8(1)).tolist() == ours.sample(np.int64(100), 1).tolist()
    assert ours.sample(0).shape == (0,)
    assert ours.sample(1, None) != ours.sample(1, None)


@pytest.mark.parametrize(
    "call",
    [
        *(lambda ours, n=n: ours.sample(n) for n in (-1, 2.5, np.nan, np.inf, "3", None, 10**30)),
        *(lambda ours, seed=seed: ours.sample(0, seed) for seed in (-1, 0.5, "a")),
        *(lambda ours, p=p: ours.tail_mean(p) for p in (-0.1, 99, None, [0.5])),
        lambda ours: ours.cdf("a"),
        lambda ours: ours.ppf([[1], [1, 2]]),
        lambda _: candidate(None),
        lambda _: candidate("a\0b"),
        lambda _: candidate([normal()], 0),
    ],
)
def test_other_arguments_are_refused(call):
    with pytest.raises(InputError):
        call(candidate([normal()]))
