"""Rounding the candidates as the data were rounded."""

from dataclasses import replace
from decimal import Decimal
from math import floor

import numpy as np

from scheffe_cli.arrays import Floats, floats, tidy
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.distributions.tabular import Categorical
from scheffe_cli.distributions.term import Term
from scheffe_cli.errors import InputError

_MOST_ATOMS_EACH = 2**21
_MOST_ATOMS = 2**24
_MOST_NEGLECTED = 1e-3


def shared_lattice(batches: list[Distribution], data: Lattice | None) -> Lattice | None:
    """The one lattice on which matches are searched: the data's if it rounds anything."""
    if data is not None and (data.stated or any(batch.has("continuous") for batch in batches)):
        return data
    for batch in batches:
        for term in batch.part("whole").terms:
            return Lattice(1.0, 0.0 if term.shift is None else _fraction(float(term.shift[0])))
    return None


def _fraction(shift: float) -> float:
    """In decimal, so that -2.3 gives 0.7 and not 0.7000000000000002."""
    typed = Decimal(repr(shift))
    return float(typed - floor(typed))


def as_observed(
    batch: Distribution, data: Lattice | None, shared: Lattice | None
) -> tuple[Distribution, float]:
    """The batch after rounding, and the most mass that doing so misplaced.

    A detected step rounds densities only; a stated one rounds atoms too. Whole-number families
    that do not line up with the shared lattice are written out as atoms.
    """
    terms, neglected = [], 0.0
    for term in batch.terms:
        if term.kind == "whole" and shared is not None and not _lines_up(term, shared):
            term, lost = _written_out(term)
            neglected += lost
        if data is not None and term.kind == "atoms":
            term = _on_points(term, data)
        elif data is not None and (data.stated or term.kind == "continuous"):
            term = replace(term, rounding=data)
        elif term.kind == "whole" and term.shift is not None:
            # Its points and the lattice's may differ by noise, which whole cells do not mind.
            term = replace(term, rounding=shared)
        terms.append(term)
    return Distribution(tuple(terms)), neglected


def _lines_up(term: Term, lattice: Lattice) -> bool:
    if lattice.stated:
        return lattice.step % 1 == 0
    return lattice.step == 1 and bool(
        lattice.holds(floats(0) if term.shift is None else term.shift).all()
    )


def _written_out(term: Term) -> tuple[Term, float]:
    low, high = term.ppf(floats(1e-9, 1 - 1e-9)[:, None])
    count = int(min(np.max(high - low) + 1, _MOST_ATOMS_EACH, _MOST_ATOMS // len(low)))
    values = low + np.arange(count)[:, None]
    cumulative = term.cdf(values)
    lost = float(np.max(term.total - cumulative[-1]))
    if lost > _MOST_NEGLECTED:
        raise InputError(
            f"a {term.family.name} candidate takes too many values off the lattice of the data or "
            "of the other candidates. Give --resolution 1 to round all to whole numbers."
        )
    cumulative[-1] = term.total
    return _atoms(tidy(values), cumulative), lost + 1e-9


def _on_points(term: Term, lattice: Lattice) -> Term:
    """Atoms that are on the lattice, or must be rounded to it, at exactly its points."""
    values = term.corners()[-1]
    points = lattice.point(lattice.cell(values))
    moved = points if lattice.stated else np.where(lattice.absorbs(values), points, values)
    return _atoms(moved, term.cdf(values))


def _atoms(values: Floats, cumulative: Floats) -> Term:
    total = cumulative[-1]
    probs = np.diff(cumulative, axis=0, prepend=0) / np.where(total > 0, total, 1)
    return Term(Categorical({"values": values.T, "probs": probs.T}), weight=total)
