"""How often `fit` names the true family, and how far its answer is from the truth."""

import sys
import warnings
from collections import defaultdict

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
    """For each sample: the true family, the one named, our error, and likelihood's."""
    for seed in seeds:
        for number, (name, make) in enumerate(families.items()):
            random = np.random.default_rng([seed, number, n])
            truth = make(random)
            clean = truth.rvs(n, random_state=random).astype(float)
            x = spoiled(clean, truth, how, random)
            result = scheffe_cli.fit(x, families=list(families) if listed else None)
            rival = likelihood_fit(name, truth, trimmed(x) if how == "outliers" else clean)
            yield name, result.winner.name, true_tv(truth, frozen(result)), true_tv(truth, rival)


def table(families, spoilings, seeds, listed, detail=False):
    rows, clean_error = [], None
    for n, how in [(5000, how) for how in spoilings] + [(200, "clean"), (30, "clean")]:
        found = list(trials(families, n, how, seeds, listed))
        named = np.mean([name == answer for name, answer, _, _ in found])
        ours, theirs = np.mean([errors for _, _, *errors in found], axis=0)
        clean_error = clean_error or ours
        against_clean = f"{ours / clean_error:.2f}" if how != "clean" else ""
        against_rival = f"{ours / theirs:.2f}" if how != "rounded" else ""
        rows.append([f"{n:,}", how, f"{named:.1%}", f"{ours:.4f}", against_rival, against_clean])
        if detail:
            _print_detail(rows[-1], found)
    header = [
        "n",
        "Data",
        "Family named",
        "Mean TV",
        "Over likelihood told the family",
        "Over clean",
    ]
    return markdown(header, rows)


def _print_detail(row, found):
    by_family = defaultdict(list)
    for name, *rest in found:
        by_family[name].append(rest)
    print(*row, file=sys.stderr)
    for name, runs in by_family.items():
        errors = np.mean([errors for _, *errors in runs], axis=0).round(4)
        print("   ", name, errors, *(a for a, *_ in runs if a != name), file=sys.stderr)


def tables(seeds=20, first_seed=1000):
    chosen = range(first_seed, first_seed + seeds)
    spoilings = ["clean", "outliers", "rounded"]
    with warnings.catch_warnings(action="ignore"):
        return "\n\n".join(
            [
                f"Ten continuous families, {seeds} samples of each, with `--families` naming them:",
                table(CONTINUOUS, spoilings, chosen, listed=True),
                "The same samples against the whole default list:",
                table(CONTINUOUS, spoilings, chosen, listed=False),
                "Six count families, against the whole default list, rounded densities included:",
                table(COUNTS, spoilings[:2], chosen, listed=False),
            ]
        )


if __name__ == "__main__":
    print(tables())
