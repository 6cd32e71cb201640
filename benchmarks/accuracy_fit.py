"""How often `fit` names the true family, and how far its answer is from the truth."""

import warnings
from multiprocessing import get_context

import numpy as np

import scheffe_cli
from benchmarks.families import CONTINUOUS, COUNTS, likelihood_fit
from benchmarks.measures import FAR_OUTLIERS, frozen, markdown, true_tv


def spoiled(x, truth, how, random):
    unit = truth.std() if np.isfinite(truth.std()) else 10
    if how == "rounded":
        return np.round(x / (unit / 2)) * (unit / 2)
    if how == "outliers":
        kind = list(FAR_OUTLIERS.values())[random.integers(len(FAR_OUTLIERS))]
        far = truth.median() + unit * kind(random, len(x) // 50)
        return np.r_[x[len(far) :], np.round(far) if hasattr(truth, "pmf") else far]
    return x


def trimmed(x):
    low, high = np.quantile(x, [0.25, 0.75])
    return x[(x >= low - 3 * (high - low)) & (x <= high + 3 * (high - low))]


def trials(families, n, how, seeds, listed):
    """For each sample: the true family, the plain one named, our error, and likelihood's."""
    for seed in seeds:
        for number, (name, make) in enumerate(families.items()):
            random = np.random.default_rng([seed, number, n])
            truth = make(random)
            clean = truth.rvs(n, random_state=random).astype(float)
            x = spoiled(clean, truth, how, random)
            result = scheffe_cli.fit(x, families=list(families) if listed else None)
            rival = likelihood_fit(name, truth, trimmed(x) if how == "outliers" else clean)
            plain = how == "outliers" or result.winner.entry.keys().isdisjoint(
                {"extras", "shift", "truncate"}
            )
            answer = result.winner.name + " with more" * (not plain)
            yield name, answer, true_tv(truth, frozen(result)), true_tv(truth, rival)


def _summary(kind, n, how, seeds, listed):
    with warnings.catch_warnings(action="ignore"):
        found = list(trials(CONTINUOUS if kind == "continuous" else COUNTS, n, how, seeds, listed))
    named = np.mean([name == answer for name, answer, _, _ in found])
    return named, *np.mean([errors for _, _, *errors in found], axis=0)


def table(pool, kind, seeds, first_seed, listed):
    spoilings = ["clean", "outliers", *["rounded"] * (kind == "continuous")]
    cases = [(5000, how, seeds) for how in spoilings] + [(n, "clean", 2 * seeds) for n in (200, 30)]
    jobs = [
        (kind, n, how, range(first_seed, first_seed + count), listed) for n, how, count in cases
    ]
    found = pool.starmap(_summary, jobs, chunksize=1)
    rows = []
    for (n, how, _), (named, ours, theirs) in zip(cases, found, strict=True):
        over_clean = f"{ours / found[0][1]:.2f}" if how != "clean" else ""
        over_rival = f"{ours / theirs:.2f}" if how != "rounded" else ""
        rows.append([f"{n:,}", how, f"{named:.1%}", f"{ours:.4f}", over_rival, over_clean])
    header = ["n", "Data", "Family named", "Mean TV", "Over the rival", "Over clean"]
    return markdown(header, rows)


def tables(seeds=10, first_seed=2000):
    with get_context("spawn").Pool() as pool:
        parts = [
            f"Ten continuous families, named by `--families`; {seeds} samples of each, and "
            f"{2 * seeds} at the small sizes:",
            table(pool, "continuous", seeds, first_seed, listed=True),
            "The first half of those samples, against the whole default list:",
            table(pool, "continuous", seeds // 2, first_seed, listed=False),
            "Six count families, against the whole default list, rounded densities included:",
            table(pool, "counts", seeds, first_seed, listed=False),
        ]
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(tables())
