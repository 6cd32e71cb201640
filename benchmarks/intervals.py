"""How often the bootstrap's 95% interval for p99 covers the truth, with the family chosen."""

from multiprocessing import get_context

import numpy as np

import scheffe_cli
from benchmarks.measures import markdown


def _mixture(family, weights, *components):
    parts = [{"family": family, **component} for component in components]
    return {"family": "mixture", "weights": weights, "components": parts}


_HUMPS = _mixture("normal", [0.7, 0.3], {"mean": 10, "sd": 1}, {"mean": 16, "sd": 2})
_EXPONENTIAL = {"family": "exponential", "scale": 1}
CASES = {
    "normal": ("fit", {"family": "normal", "mean": 50, "sd": 10}),
    "gamma, shape 3": ("fit", {"family": "gamma", "shape": 3, "scale": 2}),
    "Weibull, shape 1.5": ("fit", {"family": "weibull", "shape": 1.5, "scale": 10}),
    "lognormal, sigma 0.5": ("fit", {"family": "lognormal", "mu": 3, "sigma": 0.5}),
    "lognormal, sigma 1": ("fit", {"family": "lognormal", "mu": 0, "sigma": 1}),
    "t, 4 df": ("fit", {"family": "t", "df": 4, "loc": 10, "scale": 1}),
    "Pareto, shape 3": ("fit", {"family": "pareto", "shape": 3, "scale": 1}),
    "two normals": ("fit", _HUMPS),
    "two normals, `learn-mixture`": ("learn_mixture", _HUMPS),
    "exponential, `learn-monotone`": ("learn_monotone", _EXPONENTIAL),
}
SIZES = (20, 50, 500, 5000)
RESAMPLES = 200


def coverage(case, n, seeds):
    """The share of intervals that hold the true p99, and their median upper over lower end."""
    command, entry = CASES[case]
    truth, ends = scheffe_cli.candidate([entry]), []
    for seed in seeds:
        x = truth.sample(n, np.random.default_rng([seed, n, list(CASES).index(case)]))
        (found,) = getattr(scheffe_cli, command)(x, quantiles=[0.99], bootstrap=RESAMPLES).quantiles
        ends.append((found.low, found.high))
    low, high = np.array(ends, float).T
    return np.mean((low <= truth.ppf(0.99)) & (truth.ppf(0.99) <= high)), np.median(high / low)


def tables(runs=60, first_seed=1000):
    seeds = range(first_seed, first_seed + runs)
    with get_context("spawn").Pool() as pool:
        found = pool.starmap(coverage, [(case, n, seeds) for case in CASES for n in SIZES], 1)
    cells = np.reshape([f"{share:.0%} ({ratio:.2f})" for share, ratio in found], (len(CASES), -1))
    intro = (
        f"Coverage in {runs} runs of {RESAMPLES} resamples each, and in brackets the median of the "
        "upper end over the lower:"
    )
    rows = [[case, *row] for case, row in zip(CASES, cells, strict=True)]
    return f"{intro}\n\n{markdown(['Truth', *(f'n = {n:,}' for n in SIZES)], rows)}"
