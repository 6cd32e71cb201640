"""Rounding that was detected, not stated, may be the very fault that a gate should find."""

from math import sqrt

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.data.cells import Cells
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.precision import Precision
from scheffe_cli.data.ranges import Ranges
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.errors import InputError
from scheffe_cli.pipeline.play import Selection
from scheffe_cli.words import number, percent

# Evenly spread levels. The irrational step keeps quantiles from lining up with any lattice.
_LEVELS = np.sort(np.arange(1, 1025) * (sqrt(5) - 1) / 2 % 1)


def refuse_unconfirmed_rounding(selection: Selection, max_tv: float) -> None:
    """A step or a precision that could hide a distance of more than the tolerance."""
    sample = selection.tournament.sample
    cells = sample.cells.base if isinstance(sample.cells, Ranges) else sample.cells
    # The strict test has no tolerance, so there rounding may hide as much as chance does.
    limit = max_tv or selection.allowances.margin
    digits = isinstance(cells, Precision)
    if cells.stated or cells.exact or (isinstance(cells, Precision) and cells.declared):
        return
    winner = selection.tournament.hypotheses.distribution(selection.leader)
    values, masses = _cell_masses(winner.part("continuous"), cells, _LEVELS)
    if isinstance(sample.cells, Ranges):
        masses = masses * ~sample.cells.holds(values)
    if digits and winner.has("continuous"):
        # No number of digits parts the draws that an infinite density puts beside its end.
        masses = masses * ~np.isin(values, cells.round(np.concatenate(winner.ends())))
    if masses.max(initial=0) > limit:
        step = cells.step if isinstance(cells, Lattice) else cells.width(values)[masses.argmax()]
        raise InputError(
            f"the values seem rounded to {cells.name}, and one step holds {masses.max():.1%} of "
            f"the winner, more than --max-tv {max_tv:g} can overlook. If they were rounded, say "
            f"--resolution {step:.6g}; if they should be continuous, say --resolution 0."
        )
    if not isinstance(cells, Lattice):
        return
    if sample.moved > max_tv * sample.n and not winner.has("continuous"):
        raise InputError(
            f"all but {sample.moved:,} of the values lie on {cells.name}. To round those, say "
            f"--resolution {cells.step:.6g}; to judge them as they are, say --resolution 0."
        )
    if (off := _mass_off(winner, cells)) > limit:
        raise InputError(
            f"the values all lie on {cells.name}, but {percent(off)} of the winner lies between "
            f"them. If they were rounded, say --resolution {cells.step:.6g}; if not, the sampler "
            "skips those values."
        )


def crowded_cell(selection: Selection) -> str | None:
    """Why nothing can be told, if the floats' precision puts over half of a density in one cell."""
    cells = selection.tournament.sample.cells
    if not (cells.exact or isinstance(cells, Precision)):
        return None
    density = selection.tournament.hypotheses.distribution(selection.leader).part("continuous")
    values, masses = _cell_masses(density, cells, np.array([0.5]))
    if masses.max(initial=0) <= 0.5:
        return None
    return (
        f"at the precision of {cells.name}, {percent(masses.max())} of the winner is the one value "
        f"{number(values[masses.argmax()])}, so the data cannot show its shape. Rescale, or "
        "subtract a constant, before the values are stored."
    )


def _cell_masses(density: Distribution, cells: Cells, levels: Floats) -> tuple[Floats, Floats]:
    """The cells at each term's quantiles, among which is any that holds much."""
    quantiles = [term.ppf(levels) for term in density.terms]
    values = np.unique(cells.round(np.concatenate([np.empty(0), *quantiles])))
    values = values[np.isfinite(values)]
    return values, density.mass_at(values)


def _mass_off(winner: Distribution, lattice: Lattice) -> float:
    """About how much of its discrete part lies off the lattice."""
    terms = winner.part("whole", "atoms").terms
    return sum(float(t.total[0] * np.mean(~lattice.holds(t.ppf(_LEVELS)))) for t in terms)
