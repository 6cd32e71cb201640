"""What a value stands for. The data and every candidate are counted through the same cells."""

from dataclasses import dataclass

import numpy as np

from scheffe_cli.arrays import Floats


class Cells:
    """A partition of the line into cells [lower, upper). Any x stands for its whole cell."""

    exact = False
    """Whether the values were rounded no more than a double must be."""
    stated = False
    """Whether the user said so, as opposed to its being detected."""

    @property
    def name(self) -> str:
        """In words, to follow "rounded to"."""
        raise NotImplementedError

    @property
    def discrete(self) -> "Cells":
        """The cells through which a discrete distribution is seen."""
        return self

    @property
    def whole(self) -> bool:
        """Whether every cell is that of one whole number or more."""
        return False

    def edges(self, x: Floats) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def round(self, x: Floats) -> Floats:
        """One value for all of the cell."""
        raise NotImplementedError

    def edge_after(self, x: Floats, *, strict: bool) -> Floats:
        """The edge below which values count as at most x; when strict, as less than x."""
        return self.edges(x)[not strict]

    def width(self, x: Floats) -> Floats:
        lower, upper = self.edges(x)
        return upper - lower


@dataclass(frozen=True)
class EveryDouble(Cells):
    """Each double is a cell. The true edges lie halfway to its neighbours, where no double does."""

    stated: bool = False
    exact = True

    @property
    def name(self) -> str:
        return "float64"

    def edges(self, x: Floats) -> tuple[Floats, Floats]:
        return x, np.nextafter(x, np.inf)

    def round(self, x: Floats) -> Floats:
        return x
