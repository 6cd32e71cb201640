"""A smoothing spline for the log-density, for shapes that no few slopes describe.

It is a sum of cosines added to a simple curve. Their weights have normal priors that shrink the
fast waves most, and the marginal likelihood says how strongly.
"""

from dataclasses import dataclass

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.learners.monotone.staircase import Staircase

_WAVES = np.arange(1, 25)
_NEWTON_STEPS = 6
# The level is all but free. The simple curve may be stretched by about a third.
_FIXED_PRECISIONS = (1e-6, 10.0)


@dataclass(frozen=True, eq=False)
class Spline:
    expected: Floats
    """The draws in each bin, pooled where the spline would rise."""
    price: float
    """What the marginal likelihood charges for the weights."""
    parameters: float


def fit_spline(bins: Staircase, simple: Floats, pilot: Floats) -> Spline:
    """Both curves are expected draws. The pilot, a good fit, spaces the waves and starts Newton."""
    n = bins.cumulative[-1]
    # The waves slow down where draws are few, but less than the quantiles do.
    phase = np.pi * (np.cumsum(pilot[::-1])[::-1] / n).clip(0, 1) ** 0.3
    offset = np.log(np.maximum(simple, 1e-100))
    shape = offset - np.log(bins.widths)
    shape -= shape @ pilot / n
    design = np.vstack([np.ones_like(pilot), shape, np.cos(_WAVES[:, None] * phase)])
    expected = np.maximum(pilot, 1e-100)
    added = np.log(expected) - offset
    for step in range(_NEWTON_STEPS):
        information = (design * expected) @ design.T
        pull = design @ (expected * added + bins.masses - expected)
        if step < 2:
            precisions = _likeliest_prior(information, pull, n)
        posterior = information + np.diag(precisions)
        weights = np.linalg.solve(posterior, pull)
        added = added + np.minimum(weights @ design - added, 2)
        expected = np.exp(offset + added)
    spread = np.linalg.slogdet(posterior)[1] - np.log(precisions[1:]).sum() - np.log(n)
    return Spline(
        Staircase(bins.edges, expected * n / expected.sum()).falling().on(bins.edges),
        float(precisions @ weights**2 + spread) / 2,
        float(np.trace(np.linalg.solve(posterior, information))) - 1,
    )


def _likeliest_prior(information: Floats, pull: Floats, n: float) -> Floats:
    """The precisions, among a grid of them, with the greatest marginal likelihood."""
    decays = (1 + (_WAVES / np.array([[1], [3]])) ** 2) ** 3
    waves = (np.geomspace(400 * n, 1e-3, 16)[:, None, None] * decays).reshape(-1, len(_WAVES))
    priors = np.c_[np.tile(_FIXED_PRECISIONS, (len(waves), 1)), waves]
    posteriors = information + priors[:, None] * np.eye(len(pull))
    explained = np.linalg.solve(posteriors, pull[None, :, None])[..., 0] @ pull
    evidence = explained - np.linalg.slogdet(posteriors)[1] + np.log(priors).sum(axis=1)
    return np.asarray(priors[evidence.argmax()])
