"""Falling distributions on 1..N. Each is a mixture of the uniforms on 1..t."""

from collections.abc import Callable
from fractions import Fraction
from math import floor, lgamma, log

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.covers.birge import birge_buckets, rough_buckets
from scheffe_cli.covers.counting import log_binomial
from scheffe_cli.covers.cover import Cover, twentieths
from scheffe_cli.covers.weights import least_denominator, log_volume_bound, steps_of, weight_grid
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.tabular import Buckets

Placing = Callable[[Ints, Floats], Model]
"""Makes the members from the buckets' edges, counted in values from 0, and their masses."""

# The flattening errors that are tried for the packing, in radii. Theory suggests just above 8.
_ROUGHNESS = (5, 8, 12, 18, 30)
_MOST_UNIFORMS = 1000


def _from_one(edges: Ints, probs: Floats) -> Model:
    return Model(Buckets, {"edges": edges[None] + 1.0, "probs": probs})


def monotone_cover(size: int, radius: Fraction, place: Placing = _from_one) -> Cover:
    """Part of the radius flattens on Birgé's buckets, and the rest rounds the uniforms' weights."""

    def split(flattening: Fraction) -> Cover:
        buckets = birge_buckets(size, flattening)
        m = least_denominator(buckets.count, radius - flattening)

        def model(weights: Floats) -> Model:
            edges = np.r_[0, buckets.ends()]
            heights = (weights / edges[1:])[:, ::-1].cumsum(axis=1)[:, ::-1]
            return place(edges, np.minimum(heights * np.diff(edges), 1))

        noun = "bucket" if buckets.count == 1 else "widening buckets"
        construction = f"staircases on {buckets.count:,} {noun}, with weights in {steps_of(m)}"
        return weight_grid("monotone", buckets.count, m, construction, model)

    return min(map(split, twentieths(radius)), key=lambda cover: cover.size.log)


def log_lower_bound(size: int, radius: Fraction) -> float:
    """The best of three arguments, which suit a middling, a tiny and a large radius."""
    cubes = (log_cube_bound(size, radius, times * radius) for times in _ROUGHNESS)
    return max(*cubes, _log_volume_bound(size, radius), log(len(distant_uniforms(size, radius))))


def log_cube_bound(size: int, radius: Fraction, roughness: Fraction) -> float:
    """B rough buckets, each flattened or not, give 2^B members. A ball holds few of them."""
    if roughness > 0.95:
        return 0.0
    buckets = sum(repeats for _, repeats in rough_buckets(size, roughness))
    reach = floor(2 * radius * buckets / roughness)
    # Each C(B, i - 1) is at most this share of C(B, i), so their sum is within a geometric series.
    shrink = reach / (buckets - reach + 1)
    return max(buckets * log(2) - log_binomial(buckets, reach) + log(1 - shrink), 0.0)


def _log_volume_bound(size: int, radius: Fraction) -> float:
    """The falling distributions on 1..n fill 1/n! of the simplex; n = 1/4e makes the most of it."""
    values = min(size, floor(1 / (4 * radius)) + 1)
    return log_volume_bound(values, radius) - lgamma(values + 1)


def distant_uniforms(size: int, radius: Fraction) -> list[int]:
    """Ends t whose uniforms on 1..t are over twice the radius apart: TV is 1 - t/t'."""
    ends = [1]
    while 2 * radius < 1 and len(ends) < _MOST_UNIFORMS:
        if (end := floor(ends[-1] / (1 - 2 * radius)) + 1) > size:
            break
        ends.append(end)
    return ends
