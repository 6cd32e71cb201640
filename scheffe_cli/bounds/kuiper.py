"""The law of Kuiper's statistic V, which is at least |μ(I) - p(I)| for every interval I."""

from collections.abc import Callable
from functools import lru_cache
from math import exp, lgamma, log, sqrt

import numpy as np
from scipy import special

# Past this n the limit law, which errs on the safe side, is within 1.2% of the exact one.
EXACT_UP_TO = 256
# The exact tail is 1 less a product of matrices, so rounding error swamps chances far below this.
_LEAST_EXACT_CHANCE = 1e-9


def exact_tail(n: int, v: float) -> float:
    """P(V >= v) for n uniform draws (Stephens 1965), as the busy period of a queue."""
    top, fraction = int(n * v), n * v % 1
    if top < 1:
        return 1.0
    arrivals = np.arange(top) - np.arange(top)[:, None] + 1
    step = special.rgamma(arrivals + 1.0) / np.e
    step[:, -1] *= 1 - (1 - fraction) ** arrivals[:, -1]
    stays = float(np.linalg.matrix_power(step, n - 1)[0, 0])
    return 1 - stays * exp(lgamma(n + 1) + (n - 1) * (1 - log(n)))


def limit_tail(t: float) -> float:
    """The limit of P(√n V >= t), for t >= 1 (Kuiper 1960). Later terms are below 10^-19."""
    return 2 * sum((4 * (k * t) ** 2 - 1) * exp(-2 * (k * t) ** 2) for k in range(1, 5))


@lru_cache(maxsize=1024)
def interval_allowance(n: int, chance: float) -> float:
    """|μ - p| is at most this on every interval at once, but for the given chance."""
    limit = min(_limit_quantile(chance) / sqrt(n), 1.0)
    if n > EXACT_UP_TO or chance < _LEAST_EXACT_CHANCE:
        return limit
    return _least(lambda v: exact_tail(n, v) <= chance, 0.0, limit, halvings=16)


@lru_cache(maxsize=16)
def _limit_quantile(chance: float) -> float:
    return _least(lambda t: limit_tail(t) <= chance, 1.0, 20.0, halvings=40)


def _least(holds: Callable[[float], bool], low: float, high: float, halvings: int) -> float:
    """Bisection that ends on the side where the condition holds."""
    for _ in range(halvings):
        middle = (low + high) / 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
