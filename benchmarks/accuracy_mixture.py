"""The mixture learner's TV error beside its peers'. Run `python -m benchmarks.accuracy_mixture`.

A mixture here is an array of three rows: weights, means and sds. Every method is given the true k,
except in the table on choosing it. A shape's error is its mean over the seeds, and ratios are
geometric means over the shapes.
"""

import shutil
import subprocess
import warnings
from functools import cache
from importlib.util import find_spec

import numpy as np
from scipy import special

import scheffe_cli
from benchmarks.marron_wand import MIXTURES
from benchmarks.measures import FAR_OUTLIERS, markdown

SHAPES = [*MIXTURES, *(f"random, k = {k}" for k in (2, 3, 4, 6, 8, 10))]
SIZES = (10**3, 10**4, 10**5)
# The slow peers, and the outliers at every size, would take hours on everything.
SUBSET = ("kurtotic unimodal", "skewed bimodal", "claw", "discrete comb", "random, k = 4")
SHARE = 0.02
NEAR_OUTLIERS = {
    "a tight cluster within 3 sd": lambda random, count: random.normal(
        random.uniform(-3, 3), 0.05, count
    ),
    "a loose cluster at 1 to 4 sd": lambda random, count: random.normal(
        random.uniform(1, 4), 0.5, count
    ),
    "scattered over ±4 sd": lambda random, count: random.uniform(-4, 4, count),
}
OUTLIERS = FAR_OUTLIERS | NEAR_OUTLIERS

MCLUST = """
suppressMessages(library(mclust)); set.seed(1)
input <- scan(file("stdin"), quiet = TRUE); k <- input[1]; x <- input[-(1:2)]
noise <- if (input[2]) list(noise = abs(x - median(x)) > 3 * IQR(x) | runif(length(x)) < 0.01)
found <- Mclust(x, G = k, initialization = noise, verbose = FALSE)$parameters
weights <- found$pro[1:k]
cat(weights / sum(weights), found$mean, rep_len(sqrt(found$variance$sigmasq), k))
"""


def case(shape, n, seed, outliers=None):
    """The true mixture, and draws from it of which a share may be replaced by outliers."""
    random = np.random.default_rng([seed, SHAPES.index(shape)])
    if shape in MIXTURES:
        truth = np.array(MIXTURES[shape])
    else:
        k = int(shape.split()[-1])
        weights = (1 / k + 2 * random.dirichlet(np.ones(k))) / 3
        truth = np.array([weights, random.uniform(-k, k, k), 0.2 * 5 ** random.random(k)])
    source = random.choice(truth.shape[1], n, p=truth[0])
    x = random.normal(truth[1, source], truth[2, source])
    if outliers:
        count = round(SHARE * n)
        x[:count] = np.median(x) + x.std() * OUTLIERS[outliers](random, count)
    return truth, x


def true_tv(first, second):
    """Half the summed differences over cells that are fine on every component's own scale."""
    _, means, sds = np.c_[first, second]
    cuts = np.unique(means[:, None] + sds[:, None] * np.linspace(-8, 8, 401))[:, None]
    cdfs = [(w * special.ndtr((cuts - m) / s)).sum(axis=1) for w, m, s in (first, second)]
    return np.abs(np.diff(cdfs[0] - cdfs[1])).sum() / 2


def learned(x, truth=None):
    entry = scheffe_cli.learn_mixture(x, k=None if truth is None else truth.shape[1]).winner.entry
    parts = [(part["mean"], part["sd"]) for part in entry["components"]]
    return np.vstack([entry["weights"], np.transpose(parts)])


def em_from_truth(x, truth):
    """Plain EM, until a step adds under 0.001 to the total log-likelihood, or for 2,000 steps.

    Draws within a sixteenth of the least sd share their responsibilities, which saves hours.
    """
    cell = np.unique(np.round(x / (truth[2].min() / 16)), return_inverse=True)[1]
    counts = np.bincount(cell)
    moments = np.array([np.bincount(cell, x**power) for power in range(3)]) / counts
    (weights, means, sds), last = truth, -np.inf
    for _ in range(2000):
        constant = np.log(weights / sds) - 0.5 * (means / sds) ** 2
        logs = np.array([constant, means / sds**2, -0.5 / sds**2]).T @ moments
        joint = np.exp(logs.clip(-600))
        total = joint.sum(axis=0)
        drawn, first, second = (moments * (counts / total)) @ joint.T
        weights, means = drawn / len(x), first / drawn
        sds = np.sqrt(second / drawn - means**2 + 1e-6)
        if (value := counts @ np.log(total)) - last < 1e-3:
            break
        last = value
    return np.array([weights, means, sds])


def sklearn_default(x, truth, **options):
    from sklearn.mixture import GaussianMixture

    with warnings.catch_warnings(action="ignore"):
        fit = GaussianMixture(truth.shape[1], covariance_type="diag", random_state=0, **options)
        fit.fit(x[:, None])
    return np.array([fit.weights_, fit.means_.ravel(), np.sqrt(fit.covariances_.ravel())])


def sklearn_tuned(x, truth):
    return sklearn_default(x, truth, tol=1e-6, max_iter=1000, n_init=5)


def mclust(x, truth, noise=False):
    """NaN when it returns no fit."""
    numbers = " ".join(map(str, [truth.shape[1], int(noise), *x.tolist()]))
    run = subprocess.run(["Rscript", "-e", MCLUST], input=numbers, capture_output=True, text=True)
    found = np.array(run.stdout.split(), dtype=float)
    return found.reshape(3, -1) if found.size == truth.size else truth * np.nan


def mclust_with_noise(x, truth):
    return mclust(x, truth, noise=True)


def has_mclust():
    command = ["Rscript", "-e", "library(mclust)"]
    return shutil.which("Rscript") and not subprocess.run(command, capture_output=True).returncode


@cache
def error(method, shape, n, seed, outliers):
    truth, x = case(shape, n, seed, outliers)
    return true_tv(truth, method(x, truth))


def errors(method, n, seeds, outliers=None, shapes=SHAPES):
    """Each shape's mean error."""
    return np.mean([[error(method, s, n, seed, outliers) for s in shapes] for seed in seeds], 0)


def typical(values):
    return np.exp(np.log(values).mean())


def worst(values, unit=""):
    return f"{values.max():.2f}{unit}, {SHAPES[values.argmax()]}"


def clean_table(seeds):
    rows = []
    for n in SIZES:
        own, ideal = errors(learned, n, seeds), errors(em_from_truth, n, seeds)
        row = [f"{n:,}", f"{typical(own):.4f}", f"{typical(own / ideal):.2f}", worst(own / ideal)]
        if find_spec("sklearn"):
            rows.append([*row, f"{typical(own / errors(sklearn_default, n, seeds)):.2f}"])
        else:
            rows.append([*row, "not installed"])
    header = ["n", "Error", "÷ EM from the truth", "Worst shape", "÷ scikit-learn's default"]
    return markdown(header, rows)


def choice_table(seeds):
    rows = []
    for n in SIZES:
        cases = [case(shape, n, seed) for seed in seeds for shape in SHAPES]
        pairs = [(truth, learned(x)) for truth, x in cases]
        surplus = np.array([fit.shape[1] - truth.shape[1] for truth, fit in pairs])
        own = np.reshape([true_tv(*pair) for pair in pairs], (len(seeds), -1)).mean(axis=0)
        shares = [f"{np.mean(which):.0%}" for which in (surplus == 0, surplus < 0, surplus > 0)]
        rows.append([f"{n:,}", *shares, f"{typical(own / errors(em_from_truth, n, seeds)):.2f}"])
    return markdown(["n", "k right", "Too few", "Too many", "Error ÷ EM from the truth"], rows)


def outlier_table(seeds, kinds):
    rows = []
    for n in SIZES:
        clean = errors(learned, n, seeds)
        for kind in kinds:
            dirty = errors(learned, n, seeds, kind)
            if kind in FAR_OUTLIERS:
                cells = f"{typical(dirty / clean):.2f}", worst(dirty / clean)
            else:
                added = (dirty - clean) / SHARE
                cells = f"{added.mean():.2f} η", worst(added, " η")
            rows.append([f"{n:,}", kind, *cells])
    measure = "Error ÷ clean error" if kinds is FAR_OUTLIERS else "Error added, mean"
    return markdown(["n", "Outliers", measure, "Worst shape"], rows)


def peer_table(seeds):
    methods = {"scheffe": learned}
    if find_spec("sklearn"):
        methods["scikit-learn, default"] = sklearn_default
        methods["scikit-learn, 5 starts to tol 1e-6"] = sklearn_tuned
    if has_mclust():
        methods |= {"mclust, default": mclust, "mclust, with noise": mclust_with_noise}
    kinds, rows = (None, "a cluster at 20 sd", "scattered over ±50 sd"), []
    for name, method in methods.items():
        found = [errors(method, 10**4, seeds, kind, SUBSET) for kind in kinds]
        cells = [
            f"{typical(e[~np.isnan(e)]):.4f}"
            + f" ({np.isnan(e).sum()} failed)" * np.isnan(e).any().item()
            for e in found
        ]
        rows.append([name, *cells])
    return markdown(["Method", "Clean", *(f"2%, {kind}" for kind in kinds[1:])], rows)


def tables(seeds: int = 2, first_seed: int = 1000) -> str:
    chosen = range(first_seed, first_seed + seeds)
    half, quarter = chosen[: max(seeds // 2, 1)], chosen[: max(seeds // 4, 1)]
    return "\n\n".join(
        [
            f"Clean data from {len(SHAPES)} shapes, with k given (seeds: {seeds}):",
            clean_table(chosen),
            f"Choosing k (seeds: {len(half)}):",
            choice_table(half),
            f"With 2% far outliers (seeds: {len(quarter)}):",
            outlier_table(quarter, FAR_OUTLIERS),
            f"With η = 2% outliers in or near the bulk (seeds: {len(quarter)}):",
            outlier_table(quarter, NEAR_OUTLIERS),
            f"Errors at n = 10,000 on {'; '.join(SUBSET)} (seeds: {len(quarter)}):",
            peer_table(quarter),
        ]
    )


if __name__ == "__main__":
    print(tables())
