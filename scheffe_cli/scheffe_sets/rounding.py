"""Rounding the candidates as the data were rounded."""

from dataclasses import replace
from decimal import Decimal
from math import floor

import numpy as np

from scheffe_cli.arrays import floats, tidy
from scheffe_cli.data.cells import Cells, EveryDouble
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.distributions.domains import LOCATION, LOWER_END, UPPER_END
from scheffe_cli.distributions.tabular import Categorical
from scheffe_cli.distributions.term import Term
from scheffe_cli.errors import InputError

_MOST_ATOMS_EACH = 2**21
_MOST_ATOMS = 2**24
_MOST_NEGLECTED = 1e-3
_THIN = 1e-6


def rounded(batch: Distribution, cells: Cells) -> Distribution:
    discrete = cells.discrete
    terms = (
        replace(term, rounding=cells if term.kind == "continuous" else discrete)
        for term in batch.terms
    )
    return Distribution(tuple(map(_centred, terms) if isinstance(cells, EveryDouble) else terms))


def _centred(term: Term) -> Term:
    """The term with its location as a shift, so that its formulas see fractions of a double."""
    family = term.family
    places = [
        key for key, at in family.parameters.items() if at in (LOCATION, LOWER_END, UPPER_END)
    ]
    if term.shift is not None or not places:
        return term
    values = {key: getattr(family, key) for key in family.parameters}
    origin = values[places[0]]
    moved = type(family)(values | {key: values[key] - origin for key in places})
    return replace(term, family=moved, shift=origin)


def shared_lattice(batches: list[Distribution], cells: Cells) -> tuple[Lattice | None, bool]:
    """The one lattice on which matches are searched, and whether densities are rounded to it."""
    terms = [term for batch in batches for term in batch.part("whole").terms]
    if any(batch.has("continuous") for batch in batches):
        if isinstance(cells, Lattice):
            return cells, True
        if cells.whole:
            return Lattice(1.0), True
    if not terms:
        return None, False
    shift = terms[0].shift
    return Lattice(1.0, 0.0 if shift is None else _fraction(float(shift[0]))), False


def _fraction(shift: float) -> float:
    """In decimal, so that -2.3 gives 0.7 and not 0.7000000000000002."""
    typed = Decimal(repr(shift))
    return float(typed - floor(typed))


def listed_as_needed(batch: Distribution, shared: Lattice | None) -> tuple[Distribution, float]:
    """The batch with whole-number families that cannot be searched on the shared lattice written
    out as atoms, and the most mass that doing so misplaced."""
    listed = [
        (term, 0.0)
        if term.kind != "whole" or (shared and _lines_up(term, shared))
        else _listed(term)
        for term in batch.terms
    ]
    return Distribution(tuple(term for term, _ in listed)), sum(lost for _, lost in listed)


def share_no_cells(batches: list[Distribution], cells: Cells) -> bool:
    """Whether cells are so thin that densities put next to nothing in those of whole numbers."""
    densities = [term for batch in batches for term in batch.part("continuous").terms]
    if not densities or not cells.exact:
        return not densities
    levels = floats(0.01, 0.99)[:, None]
    return all(np.max(cells.width(term.ppf(levels, rough=True))) < _THIN for term in densities)


def _lines_up(term: Term, lattice: Lattice) -> bool:
    if lattice.stated:
        return lattice.step % 1 == 0
    return lattice.step == 1 and bool(
        lattice.holds(floats(0) if term.shift is None else term.shift).all()
    )


def _listed(term: Term) -> tuple[Term, float]:
    low, high = term.ppf(floats(1e-9, 1 - 1e-9)[:, None])
    count = int(min(np.max(high - low) + 1, _MOST_ATOMS_EACH, _MOST_ATOMS // len(low)))
    values = low + np.arange(count)[:, None]
    cumulative = term.cdf(values + 0.25)
    lost = float(np.max(term.total - cumulative[-1]))
    if lost > _MOST_NEGLECTED:
        raise InputError(
            f"a {term.family.name} candidate takes too many values off the lattice of the data or "
            "of the other candidates. Give --resolution 1 to round all to whole numbers."
        )
    cumulative[-1] = term.total
    total = cumulative[-1]
    probs = np.diff(cumulative, axis=0, prepend=0) / np.where(total > 0, total, 1)
    atoms = Categorical({"values": tidy(values).T, "probs": probs.T})
    return Term(atoms, weight=total), lost + 1e-9
