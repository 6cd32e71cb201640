"""How far a statistic can have moved. docs/compare-methods.md has the proofs."""

from functools import lru_cache

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.bounds.quantiles import quantile_ranks
from scheffe_cli.bounds.two_sample import box_chances

# More boxes would narrow an interval by under 3%.
_BOXES = 8


@lru_cache(maxsize=4096)
def box_ranks(n: int, level: float, chance: float) -> Ints:
    """For each box, the ranks of the two order statistics that hold the quantile."""
    chances = box_chances(chance, _BOXES).tolist()
    return np.array([quantile_ranks(n, level, each) for each in chances]).T


def mean_allowance(variances: Floats, sizes: Floats, chance: float) -> float:
    """Half the width of Welch's interval for a difference of means. It is approximate."""
    if sizes.min() < 2:
        return np.inf
    if not (total := (errors := variances / (sizes - 1)).sum()):
        return 0.0
    freedom = 1 / ((errors / total) ** 2 / (sizes - 1)).sum()
    return float(-special.stdtrit(freedom, chance / 2) * np.sqrt(total))
