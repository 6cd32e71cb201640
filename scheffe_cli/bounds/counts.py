"""Lower bounds on TV(p, h) from the counts of single values, where those repeat."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.bounds.allowances import CDF_ERROR, Allowances
from scheffe_cli.bounds.deviations import fixed_sets_allowance, least_probability, most_probability
from scheffe_cli.bounds.lower import Evidence

# Past this n, logarithms of binomial coefficients lose the digits that matter.
_EXACT_UP_TO = 10**9
# Each refinement of a value's lower limit is valid, and after these few it has all but settled.
_REFINEMENTS = 3


@dataclass(frozen=True, eq=False)
class CellShares:
    """Some distinct cells, with the sample's share of each and the masses of m candidates."""

    values: Floats
    observed: Floats
    expected: Floats
    """Shaped (m, cells)."""

    def take(self, members: Ints) -> "CellShares":
        return CellShares(self.values, self.observed, self.expected[members])

    def evidence(self, cell: Ints, distance: Floats) -> Evidence:
        value, expected = self.values[cell], self.expected[np.arange(len(cell)), cell]
        return Evidence(distance, value, value, expected, self.observed[cell])


def value_limits(counts: Floats, n: int, chance: float) -> tuple[Floats, Floats]:
    """Limits on p(v) for all values at once, where v has the part p(v) / 2 of the chance a side.

    A count of two or more needs (n p)² / 2 > chance p / 2, and any valid limit gives a better one.
    """
    least = np.where(counts >= 2, chance / n / n, 0.0)
    for _ in range(_REFINEMENTS):
        least = np.maximum(least, least_probability(counts, n, chance * least / 2))
    return least, most_probability(counts, n, chance * np.maximum(counts, 1) / (2 * n))


def on_single_values(cells: CellShares, allowances: Allowances) -> Evidence:
    """TV(p, h) >= Σ (L_v - h(v))⁺, and >= Σ (h(v) - U_v)⁺, for any h."""
    shares, kind = np.unique(cells.observed, return_inverse=True)
    counts = np.round(shares * allowances.n, 3)
    least, most = value_limits(counts, allowances.n, allowances.chance("single values"))
    least, most = least - allowances.excess_error, most + CDF_ERROR
    excess, lack = (
        cells.evidence(terms.argmax(axis=1), np.maximum(terms, 0).sum(axis=1))
        for terms in (least[kind] - cells.expected, cells.expected - most[kind])
    )
    return excess.or_stronger(lack)


def mean_excess(masses: Floats, n: int) -> Floats:
    """E (X / n - h)⁺ for X ~ Binomial(n, h), by de Moivre's formula for the mean deviation."""
    if n > _EXACT_UP_TO:
        return np.minimum(masses, np.sqrt(masses * (1 - masses) / n) / 2)
    above = np.minimum(np.floor(n * masses) + 1, n)
    logs = special.xlogy(above, masses) + special.xlog1py(n + 1 - above, -masses)
    return np.asarray(np.exp(logs - special.betaln(above, n + 1 - above)) / n)


def on_many_cells(cells: CellShares, allowances: Allowances) -> Evidence:
    """TV(p, h) >= TV(μ, h) - its mean for draws from h - McDiarmid's allowance, for a fixed h.

    The cells must include every value in the sample. Any other cell adds at most its mass.
    """
    masses, n = np.clip(cells.expected, 0, 1), allowances.n
    gaps = cells.observed - masses
    by_chance = mean_excess(masses, n).sum(axis=1) + np.maximum(1 - masses.sum(axis=1), 0)
    allowance = fixed_sets_allowance(n, allowances.size, allowances.chance("many cells"))
    distance = np.maximum(gaps, 0).sum(axis=1) - by_chance - allowance - CDF_ERROR
    return cells.evidence(np.abs(gaps).argmax(axis=1), distance)
