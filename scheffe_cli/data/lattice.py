"""The evenly spaced values that rounded data lie on."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import lcm

import numpy as np

from scheffe_cli.arrays import Bools, Floats
from scheffe_cli.data.cells import Cells

# A share of one step that is taken for float noise.
NOISE = 1e-6


@dataclass(frozen=True)
class Lattice(Cells):
    """The points offset + k * step. Cell k is [point - step/2, point + step/2)."""

    step: float
    offset: float = 0.0
    stated: bool = False
    atoms: Cells | None = field(default=None, compare=False, repr=False)
    """For a detected step, which rounds densities only: the cells of discrete distributions."""

    @property
    def name(self) -> str:
        return "whole numbers" if self.whole else f"steps of {self.step:.6g}"

    @property
    def discrete(self) -> Cells:
        return self if self.stated else self.atoms or NearLattice(self)

    @property
    def whole(self) -> bool:
        return self.step == 1 and self.offset == 0

    def cell(self, x: Floats) -> Floats:
        """The number of the cell that holds x, as a float so that infinities pass through."""
        steps = (x - self.offset) / self.step
        cell = np.rint(steps)
        with np.errstate(invalid="ignore"):
            near_edge = np.abs(steps - cell) > 0.499
        if not near_edge.any():
            return cell + 0.0
        # Division blurs an edge, such as 0.15 at step 0.1, which belongs to the upper cell.
        beyond = 1.0 * (x >= self.lower_edge(cell + 1)) - (x < self.lower_edge(cell))
        return np.asarray(cell + near_edge * beyond)

    def point(self, cell: Floats) -> Floats:
        """The cell's value: at step 0.1, cell 3 is 0.3 as typed, not 0.30000000000000004."""
        step, offset, denominator = self._as_fractions
        return (cell * step + offset) / denominator

    def lower_edge(self, cell: Floats) -> Floats:
        return self.point(cell - 0.5)

    def round(self, x: Floats) -> Floats:
        return self.point(self.cell(x))

    def edges(self, x: Floats) -> tuple[Floats, Floats]:
        cell = self.cell(x)
        point = self.point(cell)
        # Far enough out the floats are coarser than the step, and a cell is one of them.
        return self.lower_edge(cell), np.maximum(self.point(cell + 0.5), _above(point))

    def edge_after(self, x: Floats, *, strict: bool) -> Floats:
        """A cell's mass lies at its point, since atoms may lie elsewhere in it."""
        point, (lower, upper) = self.round(x), self.edges(x)
        return np.where(point < x if strict else point <= x, upper, lower)

    def holds(self, x: Floats) -> Bools:
        """Whether x is a point of the lattice, up to float noise."""
        size = np.abs(x)
        # A fraction that float32 holds exactly has probably been through it.
        with np.errstate(over="ignore"):
            was_float32 = (size.astype(np.float32) == size) & (size != np.floor(size))
        spacing = np.spacing(size)
        noise = np.where(was_float32, np.minimum(2**29 * spacing, self.step / 50), 2 * spacing)
        noise = np.maximum(noise, NOISE * self.step)
        return np.abs(x - self.round(x)) <= noise

    def absorbs(self, x: Floats) -> Bools:
        """Whether x is a noisy copy of a point. One whole number is never a copy of another."""
        point = self.round(x)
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


@dataclass(frozen=True)
class NearLattice(Cells):
    """Atoms keep their own values, but move to a lattice's point wherever the data did."""

    lattice: Lattice
    noise: float = 0.0
    """The farthest that a noisy copy of a point lay from it."""
    merged: tuple[float, ...] = ()
    """The numbers of the cells in which a value lay off the point, and was moved to it."""

    @cached_property
    def _merged(self) -> Floats:
        return np.array(self.merged)

    def _around(self, x: Floats) -> tuple[Floats, Floats]:
        """The stretch that goes to the point of x's cell."""
        lattice, point = self.lattice, self.lattice.round(x)
        reach = max(self.noise, min(NOISE * lattice.step, 0.25))
        lower, upper = point - reach, _above(point + reach)
        if not self.merged:
            return lower, upper
        whole, edges = np.isin(lattice.cell(x), self._merged), lattice.edges(x)
        return np.where(whole, edges[0], lower), np.where(whole, edges[1], upper)

    def edges(self, x: Floats) -> tuple[Floats, Floats]:
        start, end = self._around(x)
        near = (start <= x) & (x < end)
        return np.where(near, start, x), np.where(near, end, _above(x))

    def round(self, x: Floats) -> Floats:
        start, end = self._around(x)
        return np.where((start <= x) & (x < end), self.lattice.round(x), x)


def _above(x: Floats) -> Floats:
    return np.where(np.isfinite(x), np.nextafter(x, np.inf), x)
