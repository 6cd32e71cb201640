"""What the accuracy benchmarks share. Nothing here uses the product's own mathematics."""

import numpy as np
import scipy.stats
from scipy import special

LEVELS = special.expit(np.linspace(-14, 14, 1500))


def frozen(result):
    """The main part of the winner: from scipy, if it is one plain family there."""
    main = result.winner.main
    if main.scipy is None or "components" in main.entry or "truncate" in main.entry:
        return main
    return eval(main.scipy, {"scipy": scipy})


def is_discrete(distribution):
    return hasattr(distribution, "pmf")


def true_tv(first, second):
    """Half the summed differences over cells cut at both distributions' quantiles."""
    if is_discrete(first) or is_discrete(second):
        # A density meets counts after rounding.
        cuts = np.arange(-20, 1000) + 0.5
    else:
        cuts = np.unique(np.r_[first.ppf(LEVELS), second.ppf(LEVELS)])
    gaps = first.cdf(cuts) - second.cdf(cuts)
    return np.abs(np.diff(gaps, prepend=0, append=0)).sum() / 2


# Each gives `count` outliers in units of the bulk's sd, measured from its median.
FAR_OUTLIERS = {
    "above, 10 to 50 sd": lambda random, count: random.uniform(10, 50, count),
    "both sides, 10 to 100 sd": lambda random, count: (
        random.uniform(10, 100, count) * random.choice([-1, 1], count)
    ),
    "a cluster at 20 sd": lambda random, count: random.normal(20, 1, count),
    "one value at 10^6 sd": lambda random, count: np.full(count, 1e6),
    "scattered over ±50 sd": lambda random, count: random.uniform(-50, 50, count),
}


def markdown(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
