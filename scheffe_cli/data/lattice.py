"""The evenly spaced values that rounded data lie on."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

import numpy as np

from scheffe_cli.arrays import Bools, Floats

# A share of one step that is taken for float noise.
NOISE = 1e-6


@dataclass(frozen=True)
class Lattice:
    """The points offset + k * step. Cell k is [point - step/2, point + step/2)."""

    step: float
    offset: float = 0.0
    stated: bool = False
    """Whether the user gave the step, as opposed to its being detected."""

    def cell(self, x: Floats) -> Floats:
        """The number of the cell that holds x, as a float so that infinities pass through."""
        # The nudge keeps a decimal on an edge, such as 0.15 at step 0.1, in the upper cell.
        steps = (x - self.offset) / self.step
        # Past 2^52 every float is whole, and adding a half would move the odd ones.
        return np.floor(steps + (0.5 + 1e-9) * (np.abs(steps) < 2.0**52))

    def point(self, cell: Floats) -> Floats:
        """The cell's value: at step 0.1, cell 3 is 0.3 as typed, not 0.30000000000000004."""
        step, offset, denominator = self._as_fractions
        return (cell * step + offset) / denominator

    def lower_edge(self, cell: Floats) -> Floats:
        return self.point(cell - 0.5)

    def edge_after(self, x: Floats, *, strict: bool) -> Floats:
        """The edge below which values round to at most x; when strict, to less than x."""
        cell = self.cell(x)
        point = self.point(cell)
        return self.lower_edge(cell + (point < x if strict else point <= x))

    def holds(self, x: Floats) -> Bools:
        """Whether x is a point of the lattice, up to float noise."""
        size = np.abs(x)
        # A fraction that float32 holds exactly has probably been through it.
        with np.errstate(over="ignore"):
            was_float32 = (size.astype(np.float32) == size) & (size != np.floor(size))
        spacing = np.spacing(size)
        noise = np.where(was_float32, np.minimum(2**29 * spacing, self.step / 50), 2 * spacing)
        noise = np.maximum(noise, NOISE * self.step)
        return np.abs(x - self.point(self.cell(x))) <= noise

    def absorbs(self, x: Floats) -> Bools:
        """Whether x is a noisy copy of a point. One whole number is never a copy of another."""
        point = self.point(self.cell(x))
        return np.asarray(
            self.holds(x) & ((x == point) | (x != np.rint(x)) | (point != np.rint(point)))
        )

    @cached_property
    def _as_fractions(self) -> tuple[float, float, float]:
        step, offset = Fraction(str(self.step)), Fraction(str(self.offset))
        denominator = lcm(step.denominator, offset.denominator)
        if denominator > 10**15:
            return self.step, self.offset, 1.0
        return float(step * denominator), float(offset * denominator), float(denominator)
