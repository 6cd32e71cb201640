"""The families of the `fit` benchmarks, with random parameters from where they differ."""

import numpy as np
from scipy import optimize, stats


def _size(random):
    return 10 ** random.uniform(-1, 2)


def _placed(family):
    def make(random, *shapes):
        scale = _size(random)
        return family(*shapes, loc=scale * random.uniform(-10, 10), scale=scale)

    return make


CONTINUOUS = {
    "normal": _placed(stats.norm),
    "lognormal": lambda r: stats.lognorm(r.uniform(0.4, 1.0), scale=_size(r)),
    "gamma": lambda r: stats.gamma(r.uniform(2, 6), scale=_size(r)),
    "weibull": lambda r: stats.weibull_min(r.uniform(1.5, 2.8), scale=_size(r)),
    "exponential": lambda r: stats.expon(scale=_size(r)),
    "t": lambda r: _placed(stats.t)(r, r.uniform(2.5, 5)),
    "logistic": _placed(stats.logistic),
    "laplace": _placed(stats.laplace),
    "pareto": lambda r: stats.pareto(r.uniform(2.5, 5), scale=_size(r)),
    "uniform": _placed(stats.uniform),
}

COUNTS = {
    "poisson": lambda r: stats.poisson(r.uniform(1, 20)),
    "binomial": lambda r: stats.binom(r.integers(5, 30), r.uniform(0.25, 0.4)),
    "geometric": lambda r: stats.geom(r.uniform(0.08, 0.4), loc=-1),
    "negative-binomial": lambda r: stats.nbinom(r.uniform(2, 6), r.uniform(0.15, 0.45)),
    "zipf": lambda r: stats.zipf(r.uniform(2.1, 3.5)),
    "discrete-uniform": lambda r: stats.randint(low := r.integers(0, 5), low + r.integers(4, 30)),
}


def likelihood_fit(name, truth, x):
    """Maximum likelihood, told the family and started at the truth."""
    family = truth.dist
    if name in COUNTS:
        return _count_fit(name, family, x)
    if name == "t":
        return family(*family.fit(x, *truth.args, **truth.kwds))
    positive = name in ("lognormal", "gamma", "weibull", "exponential", "pareto")
    return family(*family.fit(x[x > 0], floc=0)) if positive else family(*family.fit(x))


def _count_fit(name, family, x):
    mean = x.mean()
    if name == "poisson":
        return family(mean)
    if name == "geometric":
        return family(1 / (1 + mean), loc=-1)
    if name == "discrete-uniform":
        return family(int(x.min()), int(x.max()) + 1)
    values, counts = np.unique(x, return_counts=True)
    if name == "binomial":
        trials = np.arange(max(values[-1], 1), 20 * values[-1] + 2)[:, None]
        n = trials[(family.logpmf(values, trials, mean / trials) @ counts).argmax(), 0]
        return family(int(n), mean / n)

    def shapes(t):
        return (1 + np.exp(t),) if name == "zipf" else (np.exp(t), 1 / (1 + mean / np.exp(t)))

    best = optimize.minimize_scalar(
        lambda t: -family.logpmf(values, *shapes(t)) @ counts,
        bounds=(-4, 12 if name != "zipf" else 3),
    )
    return family(*shapes(best.x))
