"""Normal distributions in a box of means and sds: levels of sd, each with its own row of means."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, e, erf, exp, expm1, floor, inf, log, pi, sqrt

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats
from scheffe_cli.covers.counting import Count
from scheffe_cli.covers.cover import Cover
from scheffe_cli.distributions.candidates import Candidates, Entry, Numbered
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.real_line import Normal

Parameters = Callable[[], tuple[Floats, Floats]]
"""Lists the means and sds of some normals. It is called only if they are few enough."""

# The most that TV changes for each unit of ln sd.
_KAPPA = sqrt(2 / (pi * e))
# Past this many levels, neighbours form bands that share one number of means, so counting is quick.
_MOST_BANDS = 2**16
# A packing is spread by this much more than it must be, which float error cannot undo.
_SLACK = 1 + 1e-9


@dataclass(frozen=True)
class Box:
    mean: tuple[float, float]
    sd: tuple[float, float]

    @property
    def log_range(self) -> float:
        """Of the means, in units of the least sd."""
        width = Fraction(self.mean[1]) - Fraction(self.mean[0])
        return _log(width) - log(self.sd[0]) if width else -inf

    @property
    def log_ratio(self) -> float:
        return log(self.sd[1]) - log(self.sd[0])


@dataclass(frozen=True, eq=False)
class GaussianGrid:
    """Half of the radius goes to the nearest level, and half to the nearest mean on it."""

    box: Box
    levels_each: int
    """The number of levels in each band: 1 in any grid that is small enough to list."""
    log_means: Floats
    """For each band, the log of how many means it needs, before rounding up."""

    @classmethod
    def of(cls, box: Box, radius: Fraction) -> "GaussianGrid":
        levels = max(1, ceil(Fraction(_KAPPA * box.log_ratio) / radius))
        each = -(-levels // _MOST_BANDS)
        bands = -(-levels // each)
        narrowest = (np.arange(bands) + 1 / (2 * each)) * (box.log_ratio / bands)
        return cls(box, each, box.log_range - narrowest - log(2 * pi) / 2 - _log(radius))

    @property
    def levels(self) -> int:
        return self.levels_each * len(self.log_means)

    def size(self) -> int:
        means, unit = _in_units(self.log_means)
        return self.levels_each * unit * _total(np.maximum(np.ceil(means), 1))

    def parameters(self) -> tuple[Floats, Floats]:
        """Every member's mean and sd."""
        counts = np.maximum(np.ceil(np.exp(self.log_means)), 1).astype(np.int64)
        counts = counts.repeat(self.levels_each)
        level = np.arange(self.levels).repeat(counts)
        along = (np.arange(len(level)) - (counts.cumsum() - counts)[level] + 0.5) / counts[level]
        (low, high), (least, most) = self.box.mean, self.box.sd
        sds = np.exp(log(least) + (level + 0.5) * (self.box.log_ratio / self.levels))
        return np.clip(low * (1 - along) + high * along, low, high), np.clip(sds, least, most)


def gaussian_cover(box: Box, radius: Fraction) -> Cover:
    grid = GaussianGrid.of(box, radius)
    levels = "one sd" if grid.levels == 1 else f"{Count.of(grid.levels)} sds in equal ratios"
    cover = gaussians_of(grid.size(), grid.parameters)
    return replace(cover, construction=f"{levels}, each with evenly spaced means")


def gaussians_of(count: int, parameters: Parameters) -> Cover:
    def members() -> Candidates:
        means, sds = parameters()
        names = Numbered("normal", count, lambda row: f"mean={means[row]:.4g},sd={sds[row]:.3g}")
        return Candidates([Entry(Model(Normal, {"mean": means, "sd": sds}), names)])

    return Cover(Count.of(count), "normals", members, numbers=2, other_nodes=7)


def packing_steps(radius: Fraction) -> tuple[Fraction, Fraction]:
    """Steps in ln sd, and in the mean over the sd, that each move TV by over twice the radius."""
    if radius < 1e-5:
        # TV is linear here to within 1e-9, and the exact formulas would cancel or underflow.
        apart = 2 * radius * Fraction(1 + 1e-6)
        return apart / Fraction(_KAPPA), apart * Fraction(sqrt(2 * pi))
    apart_by = 2 * float(radius) * _SLACK
    near, far = 0.0, 64.0
    for _ in range(80):
        middle = (near + far) / 2
        near, far = (near, middle) if _distance_by_scale(middle) > apart_by else (middle, far)
    return Fraction(far), Fraction(sqrt(8) * float(special.erfinv(apart_by)))


def packing_size(box: Box, radius: Fraction) -> int:
    """How many members fit more than twice the radius apart. No ball holds two of them."""
    if 2 * radius * _SLACK >= 1:
        return 1
    level_step, mean_step = packing_steps(radius)
    levels = floor(Fraction(box.log_ratio) / level_step) + 1
    each = -(-levels // _MOST_BANDS)
    widest = np.arange(levels // each) * float(each * level_step) + float((each - 1) * level_step)
    gaps, unit = _in_units(box.log_range - widest - _log(mean_step))
    return levels + each * unit * _total(np.floor(gaps))


def _distance_by_scale(log_ratio: float) -> float:
    """TV between two normals of one mean. Moving either mean only adds to it."""
    crossing = sqrt(log_ratio / -expm1(-2 * log_ratio))
    return erf(crossing) - erf(crossing * exp(-log_ratio))


def _in_units(logs: Floats) -> tuple[Floats, int]:
    """exp(logs) as multiples of a power of two, which is 1 unless they would overflow."""
    bits = ceil(max(float(logs.max()) - 600, 0) / log(2))
    return np.exp(logs - bits * log(2)), 1 << bits


def _total(counts: Floats) -> int:
    return int(rough) if (rough := counts.sum()) < 2**53 else sum(map(int, counts.tolist()))


def _log(value: Fraction) -> float:
    return log(value.numerator) - log(value.denominator)
