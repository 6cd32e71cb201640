"""How often each printed bound fails, and how far it lies from the true error."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from unittest.mock import patch

import numpy as np
from scipy import optimize, special, stats

from benchmarks.measures import markdown
from scheffe_cli.io.memory import sample_from
from scheffe_cli.learners import textbook
from scheffe_cli.pipeline import plans
from scheffe_cli.pipeline.bound import prove
from scheffe_cli.pipeline.play import play
from scheffe_cli.pipeline.run import with_final_allowances
from scheffe_cli.settings import Settings

SCENARIOS = ("true", "wrong", "contaminated", "rounded", "small", "censored")
BOUNDS = ("tv_lower", "tv_upper", "range_upper", "opt_lower", "certificate", "additive", "margin")
_STEP = 0.5
# The mixture cover grows to fill its budget whatever the radius, which takes seconds a run.
_SMALL_COVER = 500


@dataclass(frozen=True)
class Truth:
    parts: tuple

    def cdf(self, x):
        return sum(weight * part.cdf(x) for weight, part in self.parts)

    def draw(self, n, random):
        counts = random.multinomial(n, [weight for weight, _ in self.parts])
        drawn = zip(self.parts, counts, strict=True)
        return np.concatenate([part.rvs(count, random_state=random) for (_, part), count in drawn])


# For each kind of model: a truth inside it, and one outside.
_TRUTHS = {
    "normal": (Truth(((1, stats.norm(5, 1)),)), Truth(((1, stats.expon(4, 1)),))),
    "mixture": (
        Truth(((0.4, stats.norm(3, 0.7)), (0.6, stats.norm(6, 1)))),
        Truth(((0.3, stats.expon(1, 0.5)), (0.4, stats.uniform(4, 1)), (0.3, stats.norm(8, 0.5)))),
    ),
    "monotone": (Truth(((1, stats.expon(0, 2)),)), Truth(((1, stats.norm(5, 1)),))),
}


def _normal(mean, sd, name):
    return {"name": name, "family": "normal", "mean": mean, "sd": sd}


_PAIR = [_normal(5, 1, "right"), _normal(5.12, 1.05, "near")]
_LIST = [
    _normal([4.8, 4.9, 5, 5.1, 5.2], [0.9, 1, 1.1], "grid"),
    {"family": "gamma", "shape": 25, "scale": 0.2},
    {"family": "laplace", "loc": 5, "scale": 0.8},
    {"family": "uniform", "low": 3.3, "high": 6.7},
]
_FITTED = [
    _normal(5.1, 1, "near"),
    {"family": "logistic", "fit": True},
    {"family": "normal", "fit": True},
]

SUBJECTS = {
    "choose": ("normal", lambda: plans.choose(_PAIR, None)),
    "choose --epsilon": ("normal", lambda: plans.choose(_PAIR, 0.02)),
    "tournament": ("normal", lambda: plans.tournament(_LIST, "min-distance", None)),
    "tournament round-robin": ("normal", lambda: plans.tournament(_LIST, "round-robin", None)),
    "tournament never-loses": ("normal", lambda: plans.tournament(_LIST, "never-loses", None)),
    "tournament, one candidate": (
        "normal",
        lambda: plans.tournament(_PAIR[:1], "min-distance", None),
    ),
    "tournament, fitted list": ("normal", lambda: plans.tournament(_FITTED, "min-distance", None)),
    "fit": ("normal", lambda: plans.fit(["normal", "lognormal", "weibull", "uniform"])),
    "learn-gaussian": ("normal", lambda: plans.learn_gaussian("refined", None)),
    "learn-gaussian cover": ("normal", lambda: plans.learn_gaussian("cover", 0.9)),
    "learn-mixture": ("mixture", lambda: plans.learn_mixture(2, "refined", None)),
    "learn-mixture cover": ("mixture", lambda: plans.learn_mixture(2, "cover", 0.9)),
    "learn-monotone": (
        "monotone",
        lambda: plans.learn_monotone(False, None, None, "refined", None),
    ),
    "learn-monotone cover": (
        "monotone",
        lambda: plans.learn_monotone(False, None, None, "cover", 0.5),
    ),
}
QUICK = [
    name for name in SUBJECTS if name.startswith(("choose", "tournament")) and "fit" not in name
]


@cache
def _plan(subject):
    return SUBJECTS[subject][1]()


@cache
def _truth(kind, scenario):
    inside, outside = _TRUTHS[kind]
    if scenario == "contaminated":
        return Truth((*((0.95 * w, part) for w, part in inside.parts), (0.05, stats.norm(30, 1))))
    return outside if scenario == "wrong" else inside


@cache
def _cells(kind, scenario, step):
    """Cuts fine enough to measure TV on, and the truth's CDF at them."""
    truth = _truth(kind, scenario)
    if step:
        cuts = (np.arange(-20 / step, 60 / step) + 0.5) * step
    else:
        levels = special.expit(np.linspace(-9, 9, 300))
        cuts = np.unique(
            np.concatenate([np.linspace(-5, 40, 200), *(p.ppf(levels) for _, p in truth.parts)])
        )
    return cuts, truth.cdf(cuts)


def _tv(cdfs, target):
    return np.abs(np.diff(cdfs - target[:, None], axis=0, prepend=0, append=0)).sum(axis=0) / 2


@cache
def _family_opt(kind, scenario, step):
    """The distance to the nearest member of the family, by numerical minimisation."""
    if scenario not in ("wrong", "contaminated"):
        return 0.0
    cuts, target = _cells(kind, scenario, step)
    if kind == "monotone":
        return _nearest_falling(cuts[::3], target[::3])

    def distance(t):
        share = special.expit(t[4]) if kind == "mixture" else 1
        parts = [special.ndtr((cuts - mean) / np.exp(log_sd)) for mean, log_sd in (t[:2], t[2:4])]
        return _tv((share * parts[0] + (1 - share) * parts[1])[:, None], target)[0]

    starts = ([4.5, -1, 8, -0.5, 0], [3, 0, 6, 0, 0], [1.3, -1, 4.5, -1, 0], [5, 0, 4.5, -1, 0])
    return min(optimize.minimize(distance, start, method="Nelder-Mead").fun for start in starts)


def _nearest_falling(cuts, target):
    """A linear programme for each start: the most mass that a falling density can share."""
    masses, widths, best = np.diff(target), np.diff(cuts), 0.0
    for start in np.flatnonzero((target[:-1] < 0.6) & (target[1:] > 0))[::2]:
        size = len(masses) - start
        eye, zeros = np.eye(size), np.zeros((size - 1, size))
        rows = np.block(
            [
                [-np.diag(widths[start:]), eye],
                [np.diff(eye, axis=0), zeros],
                [widths[start:], np.zeros(size)],
            ]
        )
        limits = np.r_[np.zeros(2 * size - 1), 1]
        ranges = [(0, None)] * size + [(0, max(mass, 0)) for mass in masses[start:]]
        best = max(
            best,
            -optimize.linprog(
                np.r_[np.zeros(size), -np.ones(size)], rows, limits, bounds=ranges
            ).fun,
        )
    return 1 - best


@np.errstate(all="ignore")
def slacks(subject, scenario, seed, delta=0.05):
    """One run: by how much each printed bound holds. Below 0 is a failure."""
    kind, plan = SUBJECTS[subject][0], _plan(subject)
    random = np.random.default_rng([seed, SCENARIOS.index(scenario)])
    x = _truth(kind, scenario).draw(40 if scenario == "small" else 2000, random)
    step = _STEP if scenario == "rounded" or subject == "learn-monotone cover" else 0
    x = np.round(x / step) * step if step else x
    if scenario == "censored":
        # The limits depend on the values, which misleads Kaplan and Meier but no proved bound.
        hidden = (x > np.median(x)) & (random.random(len(x)) < 0.1)
        limits = np.where(hidden, x * random.uniform(0.7, 1, len(x)), x)
        sample = sample_from(limits, resolution=step, censored=hidden)
    else:
        sample = sample_from(x, resolution=step if step and seed % 2 else None)
    settings = Settings(delta=delta, seed=seed, independent=True)
    with patch.object(textbook, "_MIXTURE_BUDGET", _SMALL_COVER):
        selection = with_final_allowances(play(plan, sample, settings), plan, settings)
    bounds = prove(selection).bounds

    cuts, target = _cells(kind, scenario, step)
    errors = np.empty(selection.tournament.hypotheses.size)
    for model, places in selection.candidate_set.candidates.batches():
        errors[places] = _tv(model.distribution().cdf(cuts[:, None]), target)
    error = errors[selection.leader]
    winner = selection.candidate_set.candidates.model(selection.leader).distribution()
    opt = _family_opt(kind, scenario, step) if bounds.opt_over == "family" else errors.min()
    found = {
        "margin": bounds.margin - np.ptp(np.r_[0, np.sort(x).searchsorted(cuts) / len(x) - target])
    }
    # Each turns its bound into the gap between the two sides of its statement.
    statements = {
        "tv_lower": lambda bound: error - bound,
        "tv_upper": lambda bound: bound - error,
        "range_upper": lambda bound: bound - np.ptp(np.r_[0, winner.cdf(cuts) - target]),
        "opt_lower": lambda bound: opt - bound,
        "certificate": lambda bound: 2 * opt + bound - error,
        "additive": lambda bound: bounds.factor * opt + bound - error,
    }
    printed = {key: bound for key in statements if (bound := getattr(bounds, key)) is not None}
    return found | {key: statements[key](bound) for key, bound in printed.items()}


def audit(subject, scenario, seeds, delta=0.05):
    """The number of runs in which any bound failed, and every slack of each bound."""
    failed, by_bound = 0, defaultdict(list)
    for seed in seeds:
        found = slacks(subject, scenario, seed, delta)
        failed += min(found.values()) < -1e-9
        for key, slack in found.items():
            by_bound[key].append(slack)
    return failed, dict(by_bound)


def _row(subject, scenario, seeds):
    failed, by_bound = audit(subject, scenario, seeds)

    def cell(key):
        if key not in by_bound:
            return ""
        failures = sum(slack < -1e-9 for slack in by_bound[key])
        return f"{np.mean(by_bound[key]):.3f}" + f" ({failures})" * bool(failures)

    return [f"`{subject}`", scenario, f"{failed} of {len(seeds)}", *map(cell, BOUNDS)]


def tables(runs=200, first_seed=1000):
    """Commands that fit or search are many times slower, and get a fifth of the runs."""
    rows = [
        _row(
            subject,
            scenario,
            range(first_seed, first_seed + runs // (1 if subject in QUICK else 5)),
        )
        for subject in SUBJECTS
        for scenario in SCENARIOS
    ]
    return markdown(["Command", "Data", "Runs that failed", *(f"`{key}`" for key in BOUNDS)], rows)


if __name__ == "__main__":
    print(tables())
