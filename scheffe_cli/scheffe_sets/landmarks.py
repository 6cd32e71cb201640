"""Where to look for the crossings of two candidates: at both of their own quantiles and corners.

A grid shared by all candidates would step over the narrow ones.
"""

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats, floats, sliver
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.distributions.term import Term


def _levels(*scores: float) -> Floats:
    return special.ndtr(floats(*(-z for z in scores[::-1]), 0, *scores))[:, None]


FINE_LEVELS = _levels(*np.arange(1, 17) * 0.1875, 3.25, 3.5, 3.8, 4.2, 4.7, 5.3, 6.1, 7)
COARSE_LEVELS = _levels(0.5, 1, 1.5, 2.1, 2.8, 3.7, 5, 7)


def on_line(density: Distribution, levels: Floats) -> Floats:
    marks = []
    for term in density.terms:
        low, high = term.ends
        quantiles = term.ppf(levels, rough=True)
        marks.append(np.fmin(np.fmax(quantiles, low + sliver(low)), high - sliver(high)))
        for corner in term.corners():
            marks += [corner - sliver(corner), corner + sliver(corner)]
    return stacked(marks)


def on_lattice(masses: Distribution, levels: Floats, lattice: Lattice) -> Floats:
    """The same landmarks as cell numbers."""
    marks = []
    for term in masses.terms:
        marks.append(lattice.cell(np.clip(term.ppf(levels, rough=True), *term.ends)))
        for corner in term.corners():
            marks += [lattice.cell(corner) + step for step in (-1, 0, 1)]
    return stacked(marks)


def at_atoms(atoms: Distribution) -> Floats:
    """One value for each cell that holds an atom."""
    return stacked([_rounded(term, term.corners()[-1]) for term in atoms.terms])


def at_ends(density: Distribution) -> Floats:
    """The cells at the ends of the support, where an infinite density may put real mass."""
    return stacked([_rounded(term, end[None]) for term in density.terms for end in term.ends])


def _rounded(term: Term, x: Floats) -> Floats:
    return x if term.rounding is None else term.rounding.round(x)


def stacked(tables: list[Floats]) -> Floats:
    """Tables shaped (points, m) or (points, 1) as one, with NaN for what is not finite."""
    members = max((table.shape[1] for table in tables), default=1)
    whole = [np.broadcast_to(table, (len(table), members)) for table in tables]
    joined = np.concatenate([np.empty((0, members)), *whole])
    joined[np.isinf(joined)] = np.nan
    return joined


def merged(first: Floats, second: Floats) -> Floats:
    """Each pair's distinct landmarks in order, padded at the end with NaN."""
    marks = np.sort(stacked([first, second]), axis=0)
    if (repeated := marks[1:] == marks[:-1]).any():
        marks[1:][repeated] = np.nan
        marks.sort(axis=0)
    return marks[: max(1, np.count_nonzero(~np.isnan(marks).all(axis=1)))]
