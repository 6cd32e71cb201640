"""The Gaussian learner beside the mean and sd, on clean data and with outliers."""

import numpy as np
from scipy import stats

import scheffe_cli
from benchmarks.measures import FAR_OUTLIERS, markdown, true_tv

TRUTH = stats.norm()

NEAR_OUTLIERS = {
    **{f"a point at {at}": (at, 0.0) for at in (0, 1, 2, 3, 4)},
    **{f"N({at}, {sd})": (at, sd) for at in (1.5, 2, 2.5, 3, 4) for sd in (0.3, 1)},
    **{f"N(0, {sd})": (0, sd) for sd in (2, 3, 5)},
}


def learned(x):
    entry = scheffe_cli.learn_gaussian(x).winner.entry
    return true_tv(TRUTH, stats.norm(entry["mean"], entry["sd"]))


def mean_error(n, seeds, estimate=learned, outliers=None, share=0.0):
    errors = []
    for seed in seeds:
        random = np.random.default_rng([seed, n])
        x = random.normal(size=n)
        if outliers is not None:
            count = max(1, round(share * n))
            x[:count] = outliers(random, count)
        errors.append(estimate(x))
    return np.mean(errors)


def far_table(seeds, first_seed):
    rows = []
    for n, repeats in ((30, 8), (300, 4), (10**4, 2), (10**6, 0.6)):
        chosen = range(first_seed, first_seed + round(seeds * repeats))
        clean = mean_error(n, chosen)
        plain = mean_error(n, chosen, lambda x: true_tv(TRUTH, stats.norm(x.mean(), x.std(ddof=1))))
        row = [f"{n:,}", f"{clean:.4f}", f"{clean / plain:.2f}"]
        for share in (0.02, 0.1):
            ratios = [
                mean_error(n, chosen, learned, kind, share) / clean
                for kind in FAR_OUTLIERS.values()
            ]
            row.append(f"{np.exp(np.mean(np.log(ratios))):.2f} (worst {max(ratios):.2f})")
        rows.append(row)
    header = ["n", "Mean TV", "Over mean and sd", "2% far, over clean", "10% far, over clean"]
    return markdown(header, rows)


def near_table(seeds, first_seed):
    chosen, rows = range(first_seed, first_seed + max(seeds // 2, 1)), []
    for n in (1000, 10**5):
        clean = mean_error(n, chosen)
        for share in (0.02, 0.1):
            added = {
                name: mean_error(n, chosen, learned, lambda r, k, p=place: r.normal(*p, k), share)
                - clean
                for name, place in NEAR_OUTLIERS.items()
            }
            worst = max(added, key=added.get)
            typical = np.mean(list(added.values())) / share
            rows.append(
                [
                    f"{n:,}",
                    f"{share:.0%}",
                    f"{typical:.2f} η",
                    f"{added[worst] / share:.2f} η, {worst}",
                ]
            )
    return markdown(["n", "η", "Error added, mean", "Worst"], rows)


def tables(seeds=8, first_seed=1000):
    return "\n\n".join(
        [
            f"Far outliers, of {len(FAR_OUTLIERS)} kinds ({'; '.join(FAR_OUTLIERS)}):",
            far_table(seeds, first_seed),
            f"A share η of outliers in or near the bulk, of {len(NEAR_OUTLIERS)} kinds:",
            near_table(seeds, first_seed),
        ]
    )


if __name__ == "__main__":
    print(tables())
