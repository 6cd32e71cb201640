"""The penalised binned likelihood of normal mixtures, with its exact derivatives.

A batch of mixtures is an array shaped (mixtures, 3, components): log weights, means and log sds.
Counts are taken as Poisson, so the weights need no constraint: at the best fit they sum to the
share of the draws that the mixture explains.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.distributions.formulas import LOG_ROOT_TWO_PI
from scheffe_cli.fitting.scoring import climb

# The penalty is worth about this many draws for each component. It keeps a component from
# vanishing, and from narrowing onto a few values that happen to be close.
_PRIOR_DRAWS = 1.5
_WIDEST = 30.0
# Past these, a density or the square of an expected count would underflow.
_LAST_Z, _LEAST_EXPECTED = 30.0, 1e-100


@dataclass(frozen=True, eq=False)
class Objective:
    """Lengths are in units of the bulk's width, from its middle."""

    edges: Floats
    counts: Floats
    """Shaped (mixtures, bins), or with one row for all."""
    focus: Floats
    kept: Bools
    doubt: Floats
    """Where a bin expects less than this share of its count, its loss is linear, and so bounded."""
    least_sd: float
    background: Floats | float = 0.0
    """Fixed masses that lie under every mixture."""

    def improve(self, mixtures: Floats, iterations: int, enough: float) -> tuple[Floats, Floats]:
        """The mixtures that these lead up to, and their values."""
        count = len(mixtures)
        start = mixtures.copy()
        start[:, 2] = np.clip(start[:, 2], np.log(self.least_sd), np.log(_WIDEST))
        # A mean moves in units of its own sd, so that one bound on a step suits every component.
        units = np.ones_like(start)
        units[:, 1] = np.exp(start[:, 2])
        limits = np.array([[-60, -np.inf, np.log(self.least_sd)], [2, np.inf, np.log(_WIDEST)]])
        least, most = (limits[:, None, :, None] - start).reshape(2, count, -1)

        def evaluate(points: Floats, whose: Ints) -> tuple[Floats, Floats, Floats]:
            unit = units[whose]
            moved = start[whose] + points.reshape(unit.shape) * unit
            return self._evaluate(moved, unit[:, 1], self.counts[whose % len(self.counts)])

        gains, origin = np.full(count, enough), np.zeros(least.shape)
        points, values = climb(evaluate, origin, least, most, lambda _: gains, iterations)
        return start + points.reshape(start.shape) * units, values

    def masses(self, mixtures: Floats) -> Floats:
        """Each component's weight in each bin, shaped (mixtures, components, bins)."""
        return _between(self._z(mixtures)) * np.exp(mixtures[:, 0, :, None])

    def _z(self, mixtures: Floats) -> Floats:
        z = (self.edges - mixtures[:, 1, :, None]) * np.exp(-mixtures[:, 2, :, None])
        return z.clip(-_LAST_Z, _LAST_Z)

    def _evaluate(
        self, mixtures: Floats, mean_units: Floats, counts: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """The values, their gradients and the information."""
        count, _, k = mixtures.shape
        n = counts.sum(axis=1, keepdims=True)
        amounts, z = (n * np.exp(mixtures[:, 0]))[..., None], self._z(mixtures)
        density = np.exp(-0.5 * z * z - LOG_ROOT_TWO_PI) * amounts
        tilted = density * z
        jacobian: Floats = np.empty((count, 3, k, len(self.kept)))
        jacobian[:, 0] = _between(z) * amounts
        jacobian[:, 1] = density[..., :-1] - density[..., 1:]
        jacobian[:, 1] *= (mean_units * np.exp(-mixtures[:, 2]))[..., None]
        jacobian[:, 2] = tilted[..., :-1] - tilted[..., 1:]
        expected = jacobian[:, 0].sum(axis=1) + n * self.background
        jacobian = jacobian.reshape(count, 3 * k, -1)

        plausible = counts * self.focus
        level = np.maximum(expected, np.maximum(plausible * self.doubt, _LEAST_EXPECTED))
        terms = counts * (np.log(level / np.maximum(counts, 1)) + expected / level) - expected
        pulls = (counts / level - 1) * self.kept
        # Draws where the model expects few would otherwise pull hard and be given no weight.
        stiffness = np.maximum(level, plausible / 2) / level**2 * self.kept
        gradient = (jacobian * pulls[:, None]).sum(axis=2)
        information = (jacobian * stiffness[:, None]) @ jacobian.transpose(0, 2, 1)

        narrow = special.expit(-2 * mixtures[:, 2])
        gradient[:, :k] += _PRIOR_DRAWS * (1 - k * np.exp(mixtures[:, 0]))
        gradient[:, 2 * k :] += _PRIOR_DRAWS * narrow
        curvature = np.einsum("pii->pi", information)
        curvature[:, :k] += _PRIOR_DRAWS
        curvature[:, 2 * k :] += _PRIOR_DRAWS * narrow
        values = (terms * self.kept).sum(axis=1) + penalty(mixtures)
        return np.fmax(values, -np.inf), gradient, information


def penalty(mixtures: Floats) -> Floats:
    """At most 0, which equal weights and wide components come close to."""
    log_relative = mixtures[:, 0] + np.log(mixtures.shape[2])
    unevenness = log_relative + 1 - np.exp(log_relative)
    narrowness = special.log_expit(2 * mixtures[:, 2]) / 2
    total: Floats = _PRIOR_DRAWS * (unevenness + narrowness).sum(axis=1)
    return total


def _between(z: Floats) -> Floats:
    """The standard normal's mass between neighbours along the last axis, accurate in both tails."""
    above = ~np.signbit(z)
    tails = np.copysign(special.ndtr(-np.abs(z)), z)
    masses: Floats = tails[..., :-1] - tails[..., 1:] + (above[..., 1:] & ~above[..., :-1])
    return masses
