"""Finding the significant digits, or the format of floats, that values were stored in.

Of all the cells that explain the values, the widest make them likeliest.
"""

from dataclasses import replace

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.data.cells import Cells
from scheffe_cli.data.lattice import Lattice, NearLattice
from scheffe_cli.data.precision import DOUBLES, FLOAT_FORMATS, Precision, significant_digits
from scheffe_cli.data.sample import Sample

_PROBES = 256
# In log-likelihood. People like round decimals, so digits need more evidence than a binary format.
_FORMAT_EVIDENCE, _DIGITS_EVIDENCE = 10.0, 20.0
# A few short numbers are a list of prices or codes. Programs print six digits or more.
_LEAST_DISTINCT, _PRINTED_DIGITS = 30, 6


def widest_cells(sample: Sample, lattice: Lattice | None, storage: str | None) -> Cells | None:
    """The lattice found in the sample, unless a precision explains its values better.

    `storage` names a format that they are known to have been in.
    """
    at = np.unique(np.linspace(0, len(sample.values) - 1, _PROBES).astype(np.int64))
    at = at[np.abs(sample.values[at]) > 1e-280]
    # Repeats are evidence too, but less than their number, as people heap on round values.
    probes, weights = (
        sample.values[at],
        np.log2(1 + sample.cumulative[at + 1] - sample.cumulative[at]),
    )
    if not len(probes):
        return lattice or FLOAT_FORMATS.get(storage or "")
    digits, last_places = _decimals(probes)
    step = 0.0 if lattice is None else lattice.step
    most = int(np.quantile(digits, 0.99, method="higher"))
    as_digits = np.log(10.0 ** (digits - most) * last_places).sum()
    possible = [
        precision
        for name, precision in FLOAT_FORMATS.items()
        if name == storage
        or (
            np.log(_units(precision, probes)).sum() > as_digits + _FORMAT_EVIDENCE
            and _was_stored_as(precision, probes, weights, last_places, step)
        )
    ]
    plausible = most >= _PRINTED_DIGITS or (most > 1 and len(probes) >= _LEAST_DISTINCT)
    if plausible and most < DOUBLES.digits:
        possible.append(significant_digits(most))
    if not possible:
        return lattice
    best = max(possible, key=lambda precision: np.log(_units(precision, probes)).sum())
    if lattice is None:
        return best
    return _against_lattice(best, lattice, probes[digits <= most], known=storage is not None)


def _against_lattice(precision: Precision, lattice: Lattice, x: Floats, *, known: bool) -> Cells:
    both = precision.no_finer_than(lattice.step) if lattice.offset == 0 else precision
    if np.log(_units(both, x) / lattice.step).sum() > (
        0.1 if precision.format else _DIGITS_EVIDENCE
    ):
        return both
    # What a program stored may lie on a step too, and then it rounded atoms as well.
    by_program = precision.format is not None or precision.digits >= _PRINTED_DIGITS
    if not by_program or (lattice.whole and not known):
        return lattice
    if (unit := float(_units(precision, x).max())) >= 0.99 * lattice.step:
        return replace(lattice, atoms=precision)
    return replace(lattice, atoms=NearLattice(lattice, min(unit, lattice.step / 4)))


def _was_stored_as(
    precision: Precision, x: Floats, weights: Floats, last_places: Floats, step: float
) -> bool:
    """Whether the values are its points as printed, and too often for round decimals to be."""
    points = precision.nearest(x)
    printed = (points == x) | (np.rint((points / last_places).round(6)) == np.rint(x / last_places))
    if printed.mean() < 0.99:
        return False
    units = _units(precision, x)
    telling = wider if (wider := units > 1.01 * step).any() else np.ones(len(x), dtype=bool)
    # A decimal pays a bit for saying where its digits stop.
    return bool((weights * np.log(2 * units / last_places))[telling].sum() > _FORMAT_EVIDENCE)


def _units(precision: Precision, x: Floats) -> Floats:
    """Twice the reach of each cell away from 0, since that of a power of the base is lopsided."""
    size = np.abs(x)
    return 2 * (precision.edges(size)[1] - precision.round(size))


def _decimals(x: Floats) -> tuple[Floats, Floats]:
    """How many digits each value needs, and what the last of them is worth."""
    written = [np.format_float_scientific(abs(value), trim="-").split("e") for value in x.tolist()]
    digits = np.array([len(mantissa.replace(".", "")) for mantissa, _ in written], dtype=float)
    return digits, 10.0 ** (np.array([int(exponent) for _, exponent in written]) + 1 - digits)
