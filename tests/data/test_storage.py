"""However values are stored, draws from a candidate are no evidence against it."""

import numpy as np
import pytest
from oracle import entry, named, normal

from scheffe_cli import InputError, candidate, tournament
from scheffe_cli.distributions.registry import NAMED_FAMILIES


def as_bfloat16(x):
    bits = np.asarray(x, np.float32).view(np.uint32)
    return ((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000).view(np.float32).astype(float)


STORAGE = {
    "float64": lambda x: x,
    "float32": lambda x: x.astype(np.float32),
    "float16": lambda x: x.astype(np.float16),
    "bfloat16": as_bfloat16,
    "6 significant digits": lambda x: np.array([float(f"{value:g}") for value in x]),
}


def size(r):
    return 10 ** r.uniform(-3, 3)


def shape(r, least=-1.7, most=2.5):
    return 10 ** r.uniform(least, most)


def placed(r, **more):
    scale = size(r)
    return {"loc": scale * r.choice([0, 3, -50, 1e3]), "scale": scale, **more}


def shaped(r):
    return {"shape": shape(r, -1), "scale": size(r)}


def shares(r, count):
    return r.dirichlet(np.ones(count)).tolist()


EXTREME = {
    "normal": lambda r: dict(zip(["mean", "sd"], placed(r).values(), strict=True)),
    "t": lambda r: placed(r, df=shape(r, -0.3)),
    **dict.fromkeys(["logistic", "laplace", "cauchy", "gumbel"], placed),
    "gev": lambda r: placed(r, xi=r.uniform(-3, 1.5)),
    "skew-normal": lambda r: placed(r, shape=r.choice([-1, 1]) * shape(r)),
    "pearson3": lambda r: {"mean": size(r), "sd": size(r), "skew": r.uniform(-9, 9)},
    "log-pearson3": lambda r: {"mu": r.normal(), "sigma": shape(r, -2, 0), "skew": r.normal(0, 3)},
    "lognormal": lambda r: {"mu": r.normal(0, 2), "sigma": shape(r, -2, 0.3)},
    **{name: lambda r: {"scale": size(r)} for name in ("exponential", "half-normal")},
    "gamma": lambda r: {"shape": shape(r, -3), "scale": size(r)},
    **dict.fromkeys(["weibull", "loglogistic", "pareto"], shaped),
    "burr": lambda r: {"c": shape(r, 0, 2), "k": shape(r, -0.5, 2), "scale": size(r)},
    "inverse-gaussian": lambda r: {"mean": size(r), "shape": size(r)},
    "gpd": lambda r: {"xi": r.uniform(-9, 1.5), "scale": size(r)},
    "uniform": lambda r: {"low": (low := r.normal() * size(r)), "high": low + size(r)},
    "triangular": lambda r: {"low": 0, "mode": r.choice([0, 0.3, 1]), "high": 1},
    "beta": lambda r: {"a": shape(r), "b": shape(r)},
    "bernoulli": lambda r: {"p": r.choice([1e-3, 0.5, 0.999])},
    "binomial": lambda r: {"n": int(shape(r, 0, 6)), "p": r.random()},
    "beta-binomial": lambda r: {"n": int(shape(r, 0, 3)), "a": shape(r), "b": shape(r)},
    "poisson": lambda r: {"mean": shape(r, -2, 8)},
    "geometric": lambda r: {"p": shape(r, -4, 0)},
    "negative-binomial": lambda r: {"size": shape(r, -1), "mean": size(r)},
    "zipf": lambda r: {"exponent": 1 + shape(r, -0.2, 1)},
    "discrete-uniform": lambda r: {"low": -3, "high": int(shape(r, 0, 5))},
    "point": lambda r: {"value": r.normal() * size(r)},
    "categorical": lambda r: {"values": r.normal(size=5) * size(r), "probs": shares(r, 5)},
    "histogram": lambda r: {"edges": np.sort(r.normal(size=5)) * size(r), "probs": shares(r, 4)},
    "buckets": lambda r: {"edges": [0, 1, 7, 3000], "probs": shares(r, 3)},
}
RIVALS = [
    entry("poisson", mean=1),
    entry("point", value=1),
    normal(1.7e9, 30),
    entry("beta", a=1, b=0.1),
]


def stored_draws(family, storage, seed):
    """A member that the format can hold, with its draws."""
    r = np.random.default_rng([seed, list(EXTREME).index(family), list(STORAGE).index(storage)])
    while True:
        truth = entry(family, **EXTREME[family](r))
        if r.random() < 0.5:
            truth["shift"] = r.choice([-2.3, 1 / 3, 100, 1.7e9 if storage == "float64" else 7])
        with np.errstate(over="ignore"):
            x = STORAGE[storage](candidate([truth]).sample(r.choice([300, 5000]), r))
        # Text that repeats only a few values cannot show how it was rounded.
        shown = x.dtype != float or storage == "float64" or len(np.unique(x)) >= 60
        if np.isfinite(x).all() and shown:
            return truth, x, r
        if not shown and NAMED_FAMILIES[family].kind != "continuous":
            storage = "float32"


def test_every_family_is_tried():
    assert set(EXTREME) == set(NAMED_FAMILIES)


@pytest.mark.parametrize("storage", STORAGE)
def test_draws_never_rule_out_their_own_candidate_whatever_the_rivals(storage):
    ruled_out = []
    for family in EXTREME:
        truth, x, r = stored_draws(family, storage, 0)
        rivals = [rival for rival in RIVALS if r.random() < 0.5]
        table = tournament(x, named(truth, *rivals), delta=0.001).table
        if next(row for row in table if row.name == "h0").tv_lower:
            ruled_out.append(truth)
    assert ruled_out == []


@pytest.mark.parametrize("storage", STORAGE)
def test_draws_from_a_clearly_different_one_never_pass_a_gate(storage):
    for family in EXTREME:
        truth, x, _ = stored_draws(family, storage, 1)
        low, high = candidate([truth]).ppf([0.05, 0.95])
        moved = truth | {"shift": truth.get("shift", 0) + (high - low + max(abs(high), 1) / 10)}
        try:
            assert tournament(x, [moved], max_tv=0.3).status in (1, 3), truth
        except InputError as error:
            assert "--resolution" in str(error)  # noqa: PT017
