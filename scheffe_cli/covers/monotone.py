"""Falling distributions on 1..N. Each is a mixture of the uniforms on 1..t."""

from collections.abc import Callable
from fractions import Fraction
from math import floor, lgamma, log

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.covers.birge import Partition, birge_buckets
from scheffe_cli.covers.cover import Cover, twentieths
from scheffe_cli.covers.weights import least_denominator, log_volume_bound, steps_of, weight_grid
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.tabular import Buckets

Placing = Callable[[Ints, Floats], Model]
"""Makes the members from the buckets' edges, counted in values from 0, and their masses."""

# The flattening errors of the buckets that the volume bound tries. In the limit 2.7 is best.
_ERRORS_IN_RADII = (2, 3, 4)
_MOST_UNIFORMS = 1000


def _from_one(edges: Ints, probs: Floats) -> Model:
    return Model(Buckets, {"edges": edges[None].astype(np.float64) + 1, "probs": probs})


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
    """Volume, which suits a small radius, or a packing, which suits a large one."""
    errors = (min(times * radius, Fraction(9, 10)) for times in _ERRORS_IN_RADII)
    volumes = (log_staircase_bound(birge_buckets(size, error), radius) for error in errors)
    return max(*volumes, log(len(distant_uniforms(size, radius))))


def log_staircase_bound(buckets: Partition, radius: Fraction) -> float:
    """Falling staircases fill a share of the simplex of bucket masses: the product of width / end.

    Those on the first few buckets are falling distributions too, so the best such few are taken.
    """
    (_, singles), *wider = buckets.runs
    count = end = singles
    log_share = -lgamma(singles + 1)
    best = log_volume_bound(max(count, 1), radius) + log_share
    for width, repeats in wider:
        count, end = count + repeats, end + width * repeats
        log_share += repeats * log(width / end)
        best = max(best, log_volume_bound(count, radius) + log_share)
    return best


def distant_uniforms(size: int, radius: Fraction) -> list[int]:
    """Ends t whose uniforms on 1..t are over twice the radius apart: TV is 1 - t/t'."""
    ends = [1]
    while 2 * radius < 1 and len(ends) < _MOST_UNIFORMS:
        if (end := floor(ends[-1] / (1 - 2 * radius)) + 1) > size:
            break
        ends.append(end)
    return ends
