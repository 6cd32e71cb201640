"""Spec entries as scipy.stats sees them, and TV by brute force. None of it uses the product."""

from itertools import pairwise

import numpy as np
from scipy import special, stats

SCIPY = {
    "normal": lambda mean, sd: stats.norm(mean, sd),
    "lognormal": lambda mu, sigma: stats.lognorm(sigma, scale=np.exp(mu)),
    "exponential": lambda scale: stats.expon(scale=scale),
    "half-normal": lambda scale: stats.halfnorm(scale=scale),
    "gamma": lambda shape, scale: stats.gamma(shape, scale=scale),
    "weibull": lambda shape, scale: stats.weibull_min(shape, scale=scale),
    "t": lambda df, loc, scale: stats.t(df, loc, scale),
    "logistic": lambda loc, scale: stats.logistic(loc, scale),
    "laplace": lambda loc, scale: stats.laplace(loc, scale),
    "cauchy": lambda loc, scale: stats.cauchy(loc, scale),
    "gumbel": lambda loc, scale: stats.gumbel_r(loc, scale),
    "uniform": lambda low, high: stats.uniform(low, high - low),
    "triangular": lambda low, mode, high: stats.triang(
        (mode - low) / (high - low), low, high - low
    ),
    "beta": lambda a, b: stats.beta(a, b),
    "pareto": lambda shape, scale: stats.pareto(shape, scale=scale),
    "gpd": lambda xi, scale: stats.genpareto(xi, scale=scale),
    "gev": lambda xi, loc, scale: stats.genextreme(-xi, loc, scale),
    "loglogistic": lambda shape, scale: stats.fisk(shape, scale=scale),
    "burr": lambda c, k, scale: stats.burr12(c, k, scale=scale),
    "skew-normal": lambda shape, loc, scale: stats.skewnorm(shape, loc, scale),
    "pearson3": lambda mean, sd, skew: stats.pearson3(skew, mean, sd),
    "log-pearson3": lambda mu, sigma, skew: Exponentiated(stats.pearson3(skew, mu, sigma)),
    "beta-binomial": lambda n, a, b: stats.betabinom(n, a, b),
    "inverse-gaussian": lambda mean, shape: stats.invgauss(mean / shape, scale=shape),
    "bernoulli": lambda p: stats.bernoulli(p),
    "binomial": lambda n, p: stats.binom(n, p),
    "poisson": lambda mean: stats.poisson(mean),
    "geometric": lambda p: stats.geom(p, loc=-1),
    "negative-binomial": lambda size, mean: stats.nbinom(size, size / (size + mean)),
    "zipf": lambda exponent: stats.zipf(exponent),
    "discrete-uniform": lambda low, high: stats.randint(low, high + 1),
    "point": lambda value: stats.rv_discrete(values=([value], [1.0]))(),
    "categorical": lambda values, probs: stats.rv_discrete(values=(values, probs))(),
    "histogram": lambda edges, probs: stats.rv_histogram((probs, edges), density=False)(),
    "buckets": lambda edges, probs: stats.rv_discrete(
        values=(np.arange(edges[0], edges[-1]), np.repeat(probs / np.diff(edges), np.diff(edges)))
    )(),
}

_LEVELS = special.expit(np.sinh(np.linspace(-3.8, 3.8, 30001)))


class Exponentiated:
    """The distribution whose log is the given one."""

    def __init__(self, log):
        self.log = log

    def cdf(self, x):
        return self.log.cdf(np.log(np.clip(x, 1e-300, 1e300)))

    def sf(self, x):
        return self.log.sf(np.log(np.clip(x, 1e-300, 1e300)))

    def pdf(self, x):
        return np.where(x > 0, self.log.pdf(np.log(np.abs(x))) / x, 0)

    def ppf(self, q):
        return np.exp(self.log.ppf(q))

    def support(self):
        return 0, np.inf

    def _expect(self, function):
        ends = self.log.ppf([1e-15, 1 - 1e-15]) + np.array([0, 10 * self.log.std()])
        return self.log.expect(lambda y: function(np.exp(y)), lb=ends[0], ub=ends[1], epsabs=1e-13)

    def mean(self):
        return self._expect(lambda x: x)

    def std(self):
        return np.sqrt(self._expect(lambda x: x * x) - self.mean() ** 2)


def entry(family, **parameters):
    return {"family": family, **parameters}


def normal(mean=0.0, sd=1.0, **more):
    return entry("normal", mean=mean, sd=sd, **more)


def mixture(weights, *components, **more):
    return entry("mixture", weights=list(weights), components=list(components), **more)


def named(*entries):
    return [{"name": f"h{at}", **one} for at, one in enumerate(entries)]


def frozen(spec):
    family = spec["family"]
    general = ("family", "name", "shift", "truncate", "weight")
    given = {key: value for key, value in spec.items() if key not in general}
    make = getattr(stats, family[6:]) if family.startswith("scipy.") else SCIPY[family]
    return make(**given)


class Reference:
    """Any entry's CDF, and enough cut points to resolve it."""

    def __init__(self, spec):
        if extras := spec.get("extras"):
            weights = [extra["weight"] for extra in extras]
            main = {key: value for key, value in spec.items() if key != "extras"}
            spec = mixture([1 - sum(weights), *weights], main, *extras)
        self.shift = spec.get("shift", 0)
        self.low, self.high = np.nan_to_num(
            np.array(spec.get("truncate", (None, None)), float),
            nan=np.array([-np.inf, np.inf]),
            neginf=-np.inf,
            posinf=np.inf,
        )
        if spec["family"] == "mixture":
            self.parts = list(zip(spec["weights"], map(Reference, spec["components"]), strict=True))
            points = np.concatenate([part.points for _, part in self.parts])
        else:
            self.parts = [(1, leaf := frozen(spec))]
            if not hasattr(leaf, "pmf"):
                corners = [*spec.get("edges", []), *(spec[k] for k in ("mode", "loc") if k in spec)]
                points = np.r_[leaf.ppf(_LEVELS), leaf.support(), corners]
            elif hasattr(leaf.dist, "xk"):
                points = leaf.dist.xk
            else:
                points = np.arange(leaf.ppf(1e-10), leaf.ppf(1 - 1e-10) + 1)
        self.points = np.r_[points + self.shift, self.low, self.high]

    def _uncut(self, x):
        return sum(weight * part.cdf(x - self.shift) for weight, part in self.parts)

    def cdf(self, x):
        before = 0 if self.low == -np.inf else self._uncut(self.low - 1e-12 * max(abs(self.low), 1))
        upto = 1 if self.high == np.inf else self._uncut(self.high)
        return (np.clip(self._uncut(x), before, upto) - before) / (upto - before)


@np.errstate(all="ignore")
def true_tv(first, second, step=None):
    """The sum over very fine cells, each atom in one of its own; or over the cells of a step."""
    one, other = Reference(first), Reference(second)
    cuts = np.r_[one.points, other.points]
    cuts = cuts[np.isfinite(cuts)]
    if step is None:
        cuts = np.unique(np.r_[cuts, cuts - 1e-13 * np.maximum(np.abs(cuts), 1)])
    else:
        cells = np.unique(np.round(cuts / step))
        cuts = (np.unique(np.r_[cells, cells + 1]) - 0.5 - 1e-9) * step
    return np.abs(np.diff(one.cdf(cuts) - other.cdf(cuts), prepend=0, append=0)).sum() / 2


def integrated_tv(first, second, points):
    """By quadrature of the densities, between the given points."""
    from scipy.integrate import quad

    one, other = frozen(first), frozen(second)
    pieces = (
        quad(lambda x: abs(one.pdf(x) - other.pdf(x)), a, b, epsabs=1e-9, limit=200)[0]
        for a, b in pairwise(points)
    )
    return sum(pieces) / 2
