"""How often the bounds find a sampler's fault, beside the classical tests on the same draws."""

import re
from functools import partial
from math import ceil

import numpy as np
from scipy import signal, special, stats

from benchmarks.measures import LEVELS, markdown
from scheffe_cli import learn_gaussian, tournament
from scheffe_cli.io.spec import load_spec

DELTA = 0.05
# The 95% point of Anderson and Darling's statistic for a fixed distribution.
_ANDERSON_DARLING = 2.492
_CLASSICAL = ("KS", "Anderson-Darling", "χ²")


def _target(distribution, family, **parameters):
    return distribution, load_spec([{"family": family, **parameters}])


NORMAL = _target(stats.norm(), "normal", mean=0, sd=1)


def _poisson(mean):
    return _target(stats.poisson(mean), "poisson", mean=mean)


def _integers(count):
    return _target(stats.randint(0, count), "discrete-uniform", low=0, high=count - 1)


def _mixed(share, mean, sd):
    return lambda r, n: np.where(r.random(n) < share, r.normal(mean, sd, n), r.normal(size=n))


def _rejecting(draw, unwanted):
    return lambda r, n: (x := draw(r, 2 * n))[~unwanted(x)][:n]


# Each fault: what the sampler should draw, how many draws, and what it does draw.
NORMAL_FAULTS = {
    "Mean 0.08": (NORMAL, 2000, lambda r, n: r.normal(0.08, 1, n)),
    "sd 1.07": (NORMAL, 2000, lambda r, n: r.normal(0, 1.07, n)),
    "t with 15 df": (NORMAL, 2000, lambda r, n: r.standard_t(15, n)),
    "Clipped at ±3.3": (NORMAL, 20_000, lambda r, n: r.normal(size=n).clip(-3.3, 3.3)),
    "0.2% from N(5, 1)": (NORMAL, 5000, _mixed(0.002, 5, 1)),
    "1% from N(0.7, 0.01)": (NORMAL, 5000, _mixed(0.01, 0.7, 0.01)),
    "Twelve uniforms, less 6": (NORMAL, 100_000, lambda r, n: r.random((12, n)).sum(axis=0) - 6),
}
OTHER_FAULTS = {
    "Poisson(30) as a rounded normal": (
        _poisson(30),
        10_000,
        lambda r, n: r.normal(30, 30**0.5, n).round(),
    ),
    "Poisson(4) from a table that ends at 11": (
        _poisson(4),
        20_000,
        _rejecting(lambda r, n: r.poisson(4, n), lambda x: x > 11),
    ),
    "0 to 199 as 12 bits modulo 200": (
        _integers(200),
        50_000,
        lambda r, n: r.integers(2**12, size=n) % 200,
    ),
    "0 to 999, but never 999": (_integers(1000), 20_000, lambda r, n: r.integers(999, size=n)),
    "0 to 255, with 55% odd": (
        _integers(256),
        20_000,
        lambda r, n: 2 * r.integers(128, size=n) + (r.random(n) < 0.55),
    ),
    "Exponential, with 0.1% returned as 0": (
        _target(stats.expon(), "exponential", scale=1),
        10_000,
        lambda r, n: r.exponential(size=n) * (r.random(n) > 0.001),
    ),
    "Normal, with nothing from 1 to 1.02": (
        NORMAL,
        5000,
        _rejecting(lambda r, n: r.normal(size=n), lambda x: (x > 1) & (x < 1.02)),
    ),
}


def classical_tests(x, target, random):
    """Whether each rejects. Counts are spread over their cells, so that the levels are exact."""
    n, levels = len(x), target.cdf(x)
    if hasattr(target, "pmf"):
        levels = levels - random.random(n) * target.pmf(x)
        # One cell a value, with each tail pooled until it expects five draws.
        cuts = target.cdf(np.arange(target.ppf(5 / n), target.isf(5 / n)))
    else:
        cuts = np.linspace(0, 1, ceil(2 * n**0.4) + 1)[1:-1]
    levels, ranks = np.sort(levels).clip(1e-300, 1 - 1e-16), np.arange(1, n + 1)
    kolmogorov = max((ranks / n - levels).max(), (levels - (ranks - 1) / n).max())
    anderson = -n - np.mean((2 * ranks - 1) * (np.log(levels) + np.log1p(-levels[::-1])))
    counts = np.diff(levels.searchsorted(cuts), prepend=0, append=n)
    pearson = stats.chisquare(counts, n * np.diff(cuts, prepend=0, append=1))
    return (
        special.kolmogorov(kolmogorov * n**0.5) < DELTA,
        anderson > _ANDERSON_DARLING,
        pearson.pvalue < DELTA,
    )


def found(fault, runs, random):
    """The share of runs in which a difference is shown: by the bounds, then by each test."""
    (target, spec), n, draw = fault
    draws = (draw(random, n) for _ in range(runs))
    return np.mean(
        [
            (tournament(x, spec).bounds.tv_lower > 0, *classical_tests(x, target, random))
            for x in draws
        ],
        axis=0,
    )


def _faults(runs, random):
    faults = NORMAL_FAULTS | OTHER_FAULTS
    shares = np.array(
        [found(f, runs * (5 if f[1] <= 2000 else 1), random) for f in faults.values()]
    )
    none = found((NORMAL, 2000, lambda r, n: r.normal(size=n)), 5 * runs, random)
    names = [(name, f"{fault[1]:,}") for name, fault in faults.items()]
    names += [("**Mean**", ""), ("No fault", "2,000")]
    rows = zip(names, [*shares, mean := shares.mean(axis=0), none], strict=True)
    table = markdown(
        ["Fault", "n", "scheffe", *_CLASSICAL],
        [[*name, *(f"{share:.2f}" for share in row)] for name, row in rows],
    )
    worst = (shares[:, 0] / shares[:, 1:].max(axis=1))[: len(NORMAL_FAULTS)].min()
    return table, [
        _goal("Mean share of faults found", mean[0], least=0.85),
        _goal("The same, over the best classical test's", mean[0] / mean[1:].max(), least=2),
        _goal("The worst of the first seven, over the best classical test's", worst, least=0.7),
    ]


def _goal(name, value, least=None, most=None):
    met = value >= least if most is None else value <= most
    shown = f"{value:,}" if isinstance(value, int) else f"{value:.3g}"
    return [name, shown, f"{least or most:,g}", "met" if met else "**missed**"]


# Each case: the spec, a truth that it holds, a truth that it does not, and the step of rounding.
CASES = {
    "Continuous": (NORMAL[1], stats.norm(), stats.norm(0.2, 1), None),
    "Discrete": (_poisson(4)[1], stats.poisson(4), stats.poisson(4.4), None),
    "Rounded": (NORMAL[1], stats.norm(), stats.norm(0, 1.2), 0.5),
    "Fitted": ([{"family": "normal", "fit": True}], stats.norm(), stats.t(5), None),
}


def any_bound_fails(spec, truth, step, n, random):
    x = truth.rvs(n, random_state=random)
    cuts = truth.ppf(LEVELS) if step is None else (np.arange(-40, 40) + 0.5) * step
    if hasattr(truth, "pmf"):
        cuts = np.arange(40) + 0.5
    result = tournament(x, spec, resolution=step)
    bounds, cuts = (
        result.bounds,
        np.sort(np.r_[cuts, result.winner.ppf(LEVELS)] if step is None else cuts),
    )
    gaps = np.r_[0, truth.cdf(cuts) - result.winner.cdf(cuts), 0]
    distance = np.abs(np.diff(gaps)).sum() / 2
    sampling = np.r_[0, np.sort(x).searchsorted(cuts, "right") / n - truth.cdf(cuts)]
    return (
        bounds.tv_lower > distance + 1e-12
        or (bounds.tv_upper or 1) < distance
        or bounds.range_upper < np.ptp(gaps)
        or bounds.margin < np.ptp(sampling)
    )


def _failures(runs, random):
    sizes = {5: 2 * runs, 50: 2 * runs, 1000: 2 * runs, 30_000: runs, 10**6: runs // 5}
    rows, failed = [], []
    for name, (spec, *truths, step) in CASES.items():
        for distance, truth in zip(("0", "above 0"), truths, strict=True):
            counts = [
                sum(any_bound_fails(spec, truth, step, n, random) for _ in range(times))
                for n, times in sizes.items()
            ]
            failed.append(sum(counts) / sum(sizes.values()))
            rows.append([name, distance, *counts])
    header = ["Runs in which any bound failed", "True distance"]
    header += [f"n = {n:,}, of {times}" for n, times in sizes.items()]
    return markdown(header, rows), [_goal("Failures, in the worst case", max(failed), most=DELTA)]


def autoregression(random, n, correlation):
    """A stationary series of standard normals."""
    shocks = random.normal(size=n) * np.r_[1, np.full(n - 1, (1 - correlation**2) ** 0.5)]
    return signal.lfilter([1], [1, -correlation], shocks)


def metropolis(random, n, step):
    """A random-walk Metropolis chain for the standard normal, which repeats what it keeps."""
    chain, here = [], random.normal()
    for jump, patience in zip(random.normal(0, step, n), random.exponential(size=n), strict=True):
        here += jump * ((here + jump) ** 2 - here**2 < 2 * patience)
        chain.append(here)
    return np.array(chain)


def _dependence(runs, random):
    series = [
        (f"Lag-one correlation {correlation}", n, partial(autoregression, correlation=correlation))
        for n in (100, 500, 5000)
        for correlation in (0.5, 0.9, 0.97, 0.99)
    ] + [("Metropolis", 5000, partial(metropolis, step=2.4))]
    rows, alarms = [], []
    for name, n, draw in series:
        outcomes = []
        for _ in range(2 * runs):
            result = tournament(x := draw(random, n), NORMAL[1])
            tests = classical_tests(x, NORMAL[0], random)
            outcomes.append((result.effective_n, result.bounds.tv_lower > 0, *tests))
        shares, worth = np.mean(outcomes, axis=0)[1:], np.median(outcomes, axis=0)[0]
        alarms.append(shares[0])
        rows.append([name, f"{n:,}", f"{worth:,.0f}", *(f"{share:.3f}" for share in shares)])
    header = ["False alarms", "n", "Effective n", "scheffe", *_CLASSICAL]
    worst = _goal("False alarms on dependent rows, at worst", max(alarms), most=2 * DELTA)
    return markdown(header, rows), [worst]


def asked_for(result):
    return int(re.search(r"about ([\d,]+) would do", result.gates[0].message)[1].replace(",", ""))


def _settling(runs, random):
    def settles(draw, spec, **gate):
        """Start with too few samples, then take as many as the message asks for."""
        firsts = (tournament(draw(300), spec, **gate) for _ in range(runs))
        asked = [asked_for(first) for first in firsts if "would do" in first.gates[0].message]
        return float(np.mean([tournament(draw(n), spec, **gate).status != 3 for n in asked]))

    def normal(n):
        return random.normal(size=n)

    pair = load_spec(
        [
            {"name": name, "family": "normal", "mean": at, "sd": 1}
            for name, at in (("a", 0), ("b", 0.1))
        ]
    )
    always = asked_for(tournament(normal(100), NORMAL[1], max_tv=0.05))
    assert all(tournament(normal(always), NORMAL[1], max_tv=0.05).status != 3 for _ in range(runs))
    shares = {
        "`--max-tv`": settles(normal, NORMAL[1], max_tv=0.05),
        "`--max-tv`, at correlation 0.9": settles(
            lambda n: autoregression(random, n, 0.9), NORMAL[1], max_tv=0.1
        ),
        "`--expect`": settles(normal, pair, expect="a"),
    }
    certificates = [learn_gaussian(normal(1000)).bounds.certificate for _ in range(runs)]
    return [
        _goal("Samples that always settle `--max-tv 0.05`", always, most=6000),
        *(_goal(f'"About N" then settles {gate}', s, least=0.9) for gate, s in shares.items()),
        _goal("Certificate for a Gaussian at n = 1,000", np.mean(certificates), most=0.095),
    ]


def tables(runs=160, seed=2024):
    random = np.random.default_rng(seed)
    parts = [part(runs, random) for part in (_faults, _failures, _dependence)]
    goals = [goal for _, listed in parts for goal in listed] + _settling(runs, random)
    summary = markdown(["At δ = 0.05", "Measured", "Target", ""], goals)
    return "\n\n".join([summary, *(table for table, _ in parts)])


if __name__ == "__main__":
    print(tables())
