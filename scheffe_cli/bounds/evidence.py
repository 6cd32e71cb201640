"""All the evidence against each of some candidates. None of it involves a rival."""

from dataclasses import dataclass, replace
from math import isqrt

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.bounds import counts, lower, support
from scheffe_cli.bounds.allowances import Allowances
from scheffe_cli.bounds.censored import uneven_censoring
from scheffe_cli.bounds.counts import CellShares
from scheffe_cli.bounds.discrepancy import Discrepancy
from scheffe_cli.bounds.lower import Evidence
from scheffe_cli.bounds.quantiles import order_statistics
from scheffe_cli.bounds.rank_pairs import rank_pairs
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.scheffe_sets.layer import Subset

# Looking at fewer points or cells only loosens a bound.
MOST_CELLS = 2**20
_POINTS_FOR_UNIONS, _POINTS_PER_ROOT_N = 1024, 4
_MOST_REPEATED = 2048
# Once one interval shows this many margins, the smaller allowances of rank pairs add little.
_PLAIN_MISFIT = 2


@dataclass(frozen=True, eq=False)
class Examination:
    evidence: Evidence
    discrepancy: Discrepancy
    cells: CellShares | None
    """Every value in the sample and more, where the bound from many cells needed them."""

    def take(self, members: Ints) -> "Examination":
        cells = self.cells and self.cells.take(members)
        return Examination(self.evidence.take(members), self.discrepancy.take(members), cells)


def examine(subset: Subset, sample: Sample, allowances: Allowances, fixed: Bools) -> Examination:
    """The strongest of all the lower bounds. `fixed` marks candidates that predate the data."""
    ranks = rank_pairs(allowances.n).ranks
    if error := min(allowances.rank_error, allowances.share_error):
        sample = replace(sample, rank_error=error)
    least = order_statistics(sample, ranks, allowances.n, -1)
    most = order_statistics(sample, ranks, allowances.n, +1) if sample.rank_error else least
    if len(sample.values) <= _MOST_REPEATED:
        found = Discrepancy.of(subset, sample, _MOST_REPEATED)
    else:
        wanted = np.concatenate([least, most])
        places = np.unique(sample.values.searchsorted(wanted[np.isfinite(wanted)]))
        found = Discrepancy.at(subset, sample, places)

    evidence = on_large_sets(found, allowances)
    if len(subtle := np.flatnonzero(evidence.distance < _PLAIN_MISFIT * allowances.margin)):
        pairs = lower.on_rank_pairs(found.take(subtle), least, most, allowances)
        evidence = evidence.or_stronger(pairs, subtle)

    cells, members = None, np.flatnonzero(fixed)
    # The counts of a thinned sample, or of an estimate, are not those of the draws.
    if len(sample.values) < sample.n and not error:
        complete = len(members) > 0 and few_cells(sample)
        cells = _shares(subset, sample, _all_cells(sample) if complete else _repeated(sample))
        evidence = evidence.or_stronger(counts.on_single_values(cells, allowances))
        cells = cells if complete else None
    if cells is not None:
        many = counts.on_many_cells(cells.take(members), allowances)
        evidence = evidence.or_stronger(many, members)
    drawn = sample if (rows := uneven_censoring(sample)) is None else rows.exact
    if len(members) and drawn is not None and not drawn.rank_error:
        own, part = subset if fixed.all() else subset.take(members), drawn.n / sample.n
        outside = support.impossible(own, drawn, evidence.distance[members])
        outside = replace(
            outside, distance=outside.distance * part, observed=outside.observed * part
        )
        evidence = evidence.or_stronger(support.on_impossible_values(outside, allowances), members)
    return Examination(evidence, found, cells)


def on_large_sets(found: Discrepancy, allowances: Allowances) -> Evidence:
    """Half-lines and unions of intervals. Where none shows anything, the range is the worst."""
    one = lower.on_intervals(found, allowances)
    # An interval that pays for its place in a union has about √n draws too many or too few.
    points = min(_POINTS_FOR_UNIONS, max(_POINTS_PER_ROOT_N * isqrt(allowances.n), 64))
    several = replace(one, distance=lower.on_unions(found.thinned(points), allowances))
    return one.or_stronger(lower.on_half_lines(found, allowances)).or_stronger(several)


def few_cells(sample: Sample) -> bool:
    """Whether values repeat enough for TV(μ, h) to fall well short of 1."""
    return len(sample.values) <= min(MOST_CELLS, 0.9 * sample.n)


def _repeated(sample: Sample) -> Floats:
    """The values that occur most often."""
    places = np.flatnonzero(sample.counts > 1)
    if len(places) > _MOST_REPEATED:
        places = places[np.argpartition(-sample.counts[places], _MOST_REPEATED)[:_MOST_REPEATED]]
    return sample.values[np.sort(places)]


def _all_cells(sample: Sample) -> Floats:
    """The values in the sample, and the empty cells among them if those are few."""
    if sample.labels is not None:
        return np.arange(float(len(sample.labels)))
    lattice = sample.lattice or (Lattice(1.0) if sample.cells.exact and sample.is_whole else None)
    if lattice is None:
        return sample.values
    first, last = lattice.cell(sample.values[[0, -1]])
    if not last - first < min(MOST_CELLS, 4 * len(sample.values) + _MOST_REPEATED):
        return sample.values
    return np.union1d(sample.values, lattice.point(np.arange(first, last + 1)))


def _shares(subset: Subset, sample: Sample, values: Floats) -> CellShares:
    observed = np.zeros(len(values))
    place = np.minimum(sample.values.searchsorted(values), len(sample.values) - 1)
    seen = sample.values[place] == values
    observed[seen] = sample.counts[place[seen]] / sample.n
    expected = subset.evaluate(Distribution.mass_at, values[:, None])
    return CellShares(
        values, observed, np.broadcast_to(expected.T, (len(subset.row_of), len(values)))
    )
