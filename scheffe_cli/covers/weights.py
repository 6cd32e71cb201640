"""Grids of probabilities: the points c/m of the simplex, and the families that are simplexes."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, log

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.covers.counting import Count, binomial, log_binomial
from scheffe_cli.covers.cover import Cover
from scheffe_cli.distributions.candidates import Candidates, Entry, Numbered
from scheffe_cli.distributions.counts import Bernoulli
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.tabular import Buckets, Categorical

_MOST_NAMED_WEIGHTS = 12


def least_denominator(k: int, radius: Fraction) -> int:
    """The least m whose grid has the radius: a(k - a)/(km) <= radius, with a = min(m, k // 2)."""
    half = k // 2
    if (sparse := ceil(k * (1 - radius))) <= half:
        return max(sparse, 1)
    return max(ceil(half * (k - half) / (k * radius)), 1)


def grid_size(k: int, m: int) -> Count:
    return binomial(m + k - 1, k - 1)


def compositions(k: int, m: int) -> Ints:
    """Every row of k whole numbers from 0 that sum to m, in dictionary order."""
    left = np.array([m])
    steps = []
    for _ in range(k - 1):
        parent = np.repeat(np.arange(len(left)), left + 1)
        taken = np.arange(len(parent)) - (np.cumsum(left + 1) - left - 1)[parent]
        steps.append((parent, taken))
        left = left[parent] - taken
    columns, rows = [left], np.arange(len(left))
    for parent, taken in reversed(steps):
        columns.append(taken[rows])
        rows = parent[rows]
    return np.stack(columns[::-1], axis=1)


def log_volume_bound(k: int, radius: Fraction) -> float:
    """A TV ball holds at most radius^(k-1) C(2k-2, k-1) of the simplex's volume."""
    log_inverse = log(radius.denominator) - log(radius.numerator)
    return max((k - 1) * log_inverse - log_binomial(2 * k - 2, k - 1), 0.0)


def weight_grid(
    title: str, k: int, m: int, construction: str, model: Callable[[Floats], Model]
) -> Cover:
    """The cover whose members `model` makes, as tables of k masses, from the weights c/m."""

    def members() -> Candidates:
        parts = compositions(k, m)
        names = Numbered(title, len(parts), lambda row: ratio(parts[row]))
        return Candidates([Entry(model(parts / m), names)])

    return Cover(grid_size(k, m), construction, members, numbers=2 * k + 1, other_nodes=9)


def ratio(parts: Ints) -> str:
    """In lowest terms, such as 2:0:1."""
    shown = ":".join(map(str, parts[:_MOST_NAMED_WEIGHTS] // np.gcd.reduce(parts)))
    return shown if len(parts) <= _MOST_NAMED_WEIGHTS else f"{shown}:..."


def coin_cover(radius: Fraction) -> Cover:
    m = ceil(1 / (2 * radius))

    def members() -> Candidates:
        biases = np.arange(1, 2 * m, 2) / (2 * m)
        names = Numbered("coin", m, lambda row: f"p={biases[row]:.{len(str(m)) + 1}g}")
        return Candidates([Entry(Model(Bernoulli, {"p": biases}), names)])

    construction = "coins whose chances of a 1 are the midpoints of equal parts of 0 to 1"
    return Cover(Count.of(m), construction, members, numbers=1, other_nodes=6)


def categorical_cover(k: int, radius: Fraction) -> Cover:
    def model(probs: Floats) -> Model:
        return Model(Categorical, {"values": np.arange(1.0, k + 1)[None], "probs": probs})

    m = least_denominator(k, radius)
    return weight_grid("categorical", k, m, f"probabilities in {steps_of(m)}", model)


def buckets_cover(edges: Floats, radius: Fraction) -> Cover:
    def model(probs: Floats) -> Model:
        return Model(Buckets, {"edges": edges[None], "probs": probs})

    m = least_denominator(len(edges) - 1, radius)
    return weight_grid("buckets", len(edges) - 1, m, f"bucket masses in {steps_of(m)}", model)


def steps_of(m: int) -> str:
    count = Count.of(m)
    return f"steps of 1/{count}" if count.at_most(10**15) else f"{count} steps"
