"""Mixtures of at most k normals from a list of G, with weights c/m."""

from fractions import Fraction
from itertools import accumulate
from math import log

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.covers.counting import Count, log_binomial
from scheffe_cli.covers.cover import Cover, twentieths
from scheffe_cli.covers.gaussians import Box, GaussianGrid, Parameters
from scheffe_cli.covers.weights import compositions, least_denominator, ratio, steps_of
from scheffe_cli.distributions.candidates import Candidates, Entry, Numbered
from scheffe_cli.distributions.model import Mixture, Model
from scheffe_cli.distributions.real_line import Normal

# How many terms are added up on each side of the largest; the rest are only bounded.
_WINDOW = 4096


def mixture_cover(box: Box, k: int, radius: Fraction) -> Cover:
    """Part of the radius moves each component to a grid, and the rest rounds the weights."""

    def split(share: Fraction) -> Cover:
        grid = GaussianGrid.of(box, share)
        normals = grid.size()
        # Components that move to the same normal merge, so there are never more than G weights.
        m = least_denominator(min(k, normals), radius - share)
        return mixtures_of(normals, grid.parameters, k, m)

    return min(map(split, twentieths(radius)), key=lambda cover: cover.size.log)


def mixtures_of(normals: int, parameters: Parameters, k: int, m: int) -> Cover:
    most = min(k, normals, m)
    construction = f"up to {most:,} of {Count.of(normals)} normals, with weights in {steps_of(m)}"
    return Cover(
        mixture_count(normals, k, m),
        construction,
        lambda: _members(*parameters(), most, m),
        numbers=3 * most,
        other_nodes=9 + 5 * most,
    )


def mixture_count(normals: int, k: int, m: int) -> Count:
    """The sum over j <= k of C(G, j) C(m - 1, j - 1): j normals, and j weights above 0."""
    most = min(k, normals, m)

    def exactly() -> int:
        def next_term(term: int, j: int) -> int:
            return term * (normals - j) * (m - j) // (j * (j + 1))

        return sum(accumulate(range(1, most), next_term, initial=normals))

    peak = min(most, normals * m // (normals + m + 1) + 1)
    first, last = max(1, peak - _WINDOW), min(most, peak + _WINDOW)
    rises = [log((normals - j) * (m - j)) - log(j * (j + 1)) for j in range(first, last)]
    terms = np.cumsum([0.0, *rises])
    # The terms fall away from the peak, so none outside the window is above the one at its edge.
    outside = [(terms[0], first - 1), (terms[-1], most - last)]
    total = np.logaddexp.reduce([*terms, *(edge + log(count) for edge, count in outside if count)])
    start = log_binomial(normals, first) + log_binomial(m - 1, first - 1)
    return Count.near(start + float(total), exactly)


def _members(means: Floats, sds: Floats, most: int, m: int) -> Candidates:
    order = np.lexsort((sds, means))
    means, sds = means[order], sds[order]
    entries: list[Entry] = []
    listed = 0
    for j in range(1, most + 1):
        # The gaps between j chosen normals are a composition of those not chosen.
        chosen = (compositions(j + 1, len(means) - j)[:, :j] + 1).cumsum(axis=1) - 1
        parts = compositions(j, m - j) + 1
        entries.append(_weighted(means[chosen], sds[chosen], parts, listed))
        listed += len(chosen) * len(parts)
    return Candidates(entries)


def _weighted(means: Floats, sds: Floats, parts: Ints, listed: int) -> Entry:
    """Every row of components with every row of weights."""

    def detail(row: int) -> str:
        components, weights = divmod(row, len(parts))
        return f"{ratio(parts[weights])}@{','.join(f'{x:.3g}' for x in means[components, :4])}"

    components = tuple(
        Model(Normal, {"mean": mean.repeat(len(parts)), "sd": sd.repeat(len(parts))})
        for mean, sd in zip(means.T, sds.T, strict=True)
    )
    weights = np.tile(parts / parts[0].sum(), (len(means), 1))
    names = Numbered("mixture", len(weights), detail, listed)
    return Entry(Model(Mixture, {"weights": weights}, components), names)
