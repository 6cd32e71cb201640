"""Fits to censored and binned data, beside scipy's CensoredData and R's survreg and fitdistcens."""

import shutil
import subprocess
import warnings
from multiprocessing import get_context
from tempfile import TemporaryDirectory

import numpy as np
from scipy import stats

import scheffe_cli
from benchmarks.families import CONTINUOUS
from benchmarks.measures import markdown
from benchmarks.speed import TEN, verdict
from benchmarks.timing import PEERS, PYTHON, SCHEFFE, Files, cost

# Each family in scipy, and its shape and scale from our parameters.
FAMILIES = {
    "weibull": (stats.weibull_min, lambda entry: (entry["shape"], entry["scale"])),
    "lognormal": (stats.lognorm, lambda entry: (entry["sigma"], np.exp(entry["mu"]))),
}
# Tables that come with R's survival and fitdistrplus, as lower and upper ends.
REAL = {
    "lung cancer survival": "with(survival::lung, cbind(time, ifelse(status == 2, time, Inf)))",
    "veterans' survival": "with(survival::veteran, cbind(time, ifelse(status == 1, time, Inf)))",
    "salinity tolerance": "get(data(salinity, package = 'fitdistrplus'))",
    "Listeria in smoked fish": "get(data(smokedfish, package = 'fitdistrplus'))",
}
BUCKETS = np.array([0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, np.inf])


def _rscript(*arguments):
    return subprocess.check_output(["Rscript", *map(str, arguments)], text=True)


def _real(expression):
    printed = _rscript("-e", f"write.table({expression}, row.names = FALSE, col.names = FALSE)")
    low, high = np.array(printed.replace("NA", "nan").split(), float).reshape(-1, 2).T
    return np.nan_to_num(low, nan=-np.inf), np.where(np.isnan(high), np.inf, high)


def simulated(random):
    x, limit = 1000 * random.weibull(1.5, 2000), random.uniform(0, 2000, 2000)
    yield "random right censoring", np.minimum(x, limit), np.where(x <= limit, x, np.inf)
    x = random.lognormal(-3, 1, 500)
    yield "a detection limit", np.where(x < 0.02, -np.inf, x), np.maximum(x, 0.02)
    x, gap = 10 * random.weibull(2, 1000), random.uniform(1, 5, 1000)
    yield "uneven inspections", np.floor(x / gap) * gap, (np.floor(x / gap) + 1) * gap


def by_scipy(family, low, high):
    data = stats.CensoredData.interval_censored(np.where(low == 0, -np.inf, low), high)
    with warnings.catch_warnings(action="ignore"):
        shape, _, scale = FAMILIES[family][0].fit(data, floc=0)
    return np.array([shape, scale])


def ours(family, low, high):
    found = scheffe_cli.fit(low, upper=high, families=[family]).winner.entry
    return np.array(FAMILIES[family][1](found))


def parameter_table(random):
    has_r, rows = shutil.which("Rscript"), []
    real = [(name, *_real(expression)) for name, expression in REAL.items()] if has_r else []
    with TemporaryDirectory() as folder:
        for name, low, high in [*real, *simulated(random)]:
            path = Files(folder).table(low=low, high=high)
            for family in FAMILIES:
                peers = [by_scipy(family, low, high)]
                if has_r:
                    printed = _rscript(PEERS / "censored.R", "parameters", path, family)
                    peers += list(np.array(printed.split(), float).reshape(2, 2))
                own = ours(family, low, high)
                gaps = (f"{np.abs(own / peer - 1).max():.2%}" for peer in peers)
                rows.append([f"{name}, {len(low):,} rows", family, *gaps])
    return markdown(["Data", "Family", "scipy", *["survreg", "fitdistcens"] * bool(has_r)], rows)


def named(how, seed):
    """How many of the ten families are named with a third of 5,000 rows censored."""
    right = 0
    for number, (name, make) in enumerate(CONTINUOUS.items()):
        random = np.random.default_rng([seed, number])
        truth = make(random)
        x = truth.rvs(5000, random_state=random)
        # A limit at the quantile √U is passed a third of the time.
        limit = truth.ppf(2 / 3 if how == "one limit" else np.sqrt(random.random(5000)))
        found = scheffe_cli.fit(np.minimum(x, limit), censored=x > limit, families=list(CONTINUOUS))
        right += found.winner.name == name
    return right


def bucket_errors(family, seed):
    """Of our p99 from the cumulative counts of 10^5 draws, and of linear interpolation's."""
    random = np.random.default_rng([seed, len(family)])
    median = 10 ** random.uniform(-1.6, -0.8)
    if family == "lognormal":
        truth = stats.lognorm(random.uniform(0.5, 1.1), scale=median)
    else:
        truth = stats.gamma(shape := random.uniform(1, 5), scale=median / shape)
    counts = np.sort(truth.rvs(10**5, random_state=random)).searchsorted(BUCKETS, "right")
    own = scheffe_cli.fit(BUCKETS, counts=counts, cumulative=True).winner.ppf(0.99)
    linear = np.interp(0.99 * 10**5, counts[:-1], BUCKETS[:-1])
    return np.abs(np.array([own, linear]) / truth.ppf(0.99) - 1)


def tables(seeds=10, first_seed=1000):
    chosen, naming, buckets = range(first_seed, first_seed + seeds), [], []
    with get_context("spawn").Pool() as pool:
        for how in ("one limit", "a limit for each row"):
            right = sum(pool.starmap(named, [(how, seed) for seed in chosen]))
            naming.append([how, f"{right} of {10 * seeds}"])
        for family in ("lognormal", "gamma"):
            errors = np.array(pool.starmap(bucket_errors, [(family, seed) for seed in chosen]))
            buckets.append([family, *(f"{np.median(e):.1%} ({e.max():.1%})" for e in errors.T)])
    return "\n\n".join(
        [
            "The largest relative difference from each peer's shape and scale; the target is 2%:",
            parameter_table(np.random.default_rng(first_seed)),
            "The true family of ten, with a third of 5,000 rows censored; the target is 90%:",
            markdown(["Censored at", "Named"], naming),
            f"The error of p99 from ten cumulative buckets of 10^5 draws: the median of {seeds} "
            "random members, and the worst. The target is 3%:",
            markdown(["Truth", "scheffe", "Linear interpolation"], buckets),
        ]
    )


def speed(files, random):
    x, limit = random.gamma(3, 2, 10**6), random.uniform(0, 18, 10**6)
    path = files.table(x=np.minimum(x, limit), event=(x <= limit).astype(int))
    own, rows = cost(f"{SCHEFFE} fit {path} -c x --event event {TEN}"), []
    peers = {
        "lifelines, its four families": f"{PYTHON} {PEERS / 'python_peers.py'} lifetimes {path}"
    }
    if shutil.which("Rscript"):
        peers["survreg, its nine families"] = f"Rscript {PEERS / 'censored.R'} families {path}"
    for name, command in peers.items():
        ratio = (theirs := cost(command)).seconds / own.seconds
        rows.append([own, name, theirs, f"{ratio:.1f}", f"20, {verdict(ratio >= 20)}"])
    header = ["Ten families, 10^6 censored rows", "Peer", "Its cost", "Times as fast", "Target"]
    return markdown(header, rows)
