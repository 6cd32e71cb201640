"""What is proved about a winner. Each function is one statement of docs/methods.md."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from scheffe_cli.arrays import Floats, Ints, floats, sliver
from scheffe_cli.bounds.allowances import Allowances
from scheffe_cli.bounds.discrepancy import Discrepancy
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.scheffe_sets.landmarks import at_atoms
from scheffe_cli.selection.tournament import Row, Tournament

_MOST_PIECES = 64
_MOST_CELLS = 2**20


@dataclass(frozen=True)
class Bounds:
    """All hold together with probability `confidence`; None is not proved for this run."""

    confidence: float
    margin: float
    """The allowance for sampling error on a single interval."""
    tv_lower: float | None = None
    """TV(p, winner) >= this."""
    tv_upper: float | None = None
    """TV(p, winner) <= this."""
    opt_lower: float | None = None
    """OPT >= this."""
    factor: int | None = None
    additive: float | None = None
    """TV(p, winner) <= factor * OPT + additive."""
    certificate: float | None = None
    """TV(p, winner) <= 2 * OPT + this."""
    opt_over: str = "candidates"


def interval_lower(discrepancy: Discrepancy, allowances: Allowances) -> Floats:
    """TV(p, h) >= ‖h - μ‖_K - ε_K, for any h and every K."""
    ceiling, runs = discrepancy.full_norm()
    epsilons = allowances.intervals(np.arange(1.0, _MOST_PIECES + 2))
    lower, previous = np.full(len(ceiling), -np.inf), np.zeros(len(ceiling))
    for done, norm in enumerate(islice(discrepancy.norms(), _MOST_PIECES), start=1):
        lower = np.maximum(lower, norm - epsilons[done - 1])
        # No further interval gains more than the last. Stop when even a run of them cannot pay.
        more = min(3 * done, _MOST_PIECES + 1 - done)
        hoped = np.minimum(norm + more * (norm - previous), ceiling)
        if (hoped - epsilons[done + more - 1] <= lower).all():
            break
        previous = norm
    return np.asarray(np.maximum(np.maximum(lower, ceiling - allowances.intervals(runs)), 0))


def share_outside(tournament: Tournament, members: Ints) -> Floats:
    """The share of the sample that is impossible under each candidate, or a little less."""
    sample, hypotheses = tournament.sample, tournament.hypotheses

    def outside(batch: Distribution, _: Floats) -> Floats:
        possible = np.zeros(1)
        if (spread := batch.part("continuous", "whole")).terms:
            low, high = spread.ends()
            drawn = (
                sample
                if spread.has("continuous") and not hypotheses.rounded
                else tournament.on_lattice
            )
            reach = 0 if hypotheses.lattice is None else hypotheses.lattice.step / 2
            start = drawn.values.searchsorted(low - reach * (drawn is not sample), "left")
            stop = drawn.values.searchsorted(high + reach * (drawn is not sample), "right")
            possible = (drawn.cumulative[stop] - drawn.cumulative[start]) / sample.n
        if len(atoms := at_atoms(batch.part("atoms"))):
            possible = possible + sample.mass_at(atoms).sum(axis=0)
        return np.maximum(1 - possible, 0)

    shares = hypotheses.entire.subset(members).evaluate(outside, np.zeros(1))
    return np.broadcast_to(np.round(shares, 14), len(members))


def unresolved_mass(tournament: Tournament, *, at_ends: bool) -> Floats:
    """What floats blur, for every candidate: its mass within one of them of its middle.

    Comparing CDFs also blurs the ends of a support. A match does not, as it keeps them whole.
    """
    sample = tournament.sample
    if sample.storage is None:
        return np.zeros(1)

    def blurred(batch: Distribution, _: Floats) -> Floats:
        mass = np.zeros(1)
        for term in batch.terms:
            middle = term.ppf(floats(0.5)[:, None], rough=True)[0]
            for point in (*term.ends, middle) if at_ends else (middle,):
                reach = np.maximum(sample.grain(point), sliver(point))
                mass = mass + np.nan_to_num(term.cdf(point + reach) - term.cdf(point - reach))
        return mass

    return tournament.hypotheses.densities.subset(np.arange(tournament.hypotheses.size)).evaluate(
        blurred, np.zeros(1)
    )


def discrete_upper(tournament: Tournament, winner: int, allowances: Allowances) -> float | None:
    """TV(p, h) <= TV(μ, h) + an allowance, where h has no density left after rounding."""
    sample, hypotheses = tournament.sample, tournament.hypotheses
    stated = sample.lattice is not None and sample.lattice.stated
    has_density = hypotheses.continuous[hypotheses.batch_of[winner]]
    if (has_density and not stated) or sample.rank_error or len(sample.values) > _MOST_CELLS:
        return None
    observed = sample.counts / sample.n
    shared = np.minimum(observed, hypotheses.distribution(winner).mass_at(sample.values))
    if allowances.fixed:
        return min(1.0, float(1 - shared.sum()) + allowances.excess_set())
    # A fitted h: trust only the K values that agree most, which are K intervals. When all of p
    # lies on the lattice, any choice among a row of cells is at most half as many.
    order = np.argsort(-shared, kind="stable")
    pieces = np.arange(1.0, len(order) + 1)
    if (
        hypotheses.rounded
        and hypotheses.lattice is not None
        and (stated or not hypotheses.atomic.any())
    ):
        cells = hypotheses.lattice.cell(sample.values[order])
        span = np.maximum.accumulate(cells) - np.minimum.accumulate(cells) + 1
        pieces = np.minimum(pieces, np.ceil(span / 2))
    return min(1.0, float(np.min(1 - np.cumsum(shared[order]) + allowances.intervals(pieces))))


def row_certificate(row: Row, allowances: Allowances) -> float:
    """TV(p, h) <= 2 OPT + the largest overclaim of h's whole row, each with its allowance."""
    return float(np.max(np.maximum(row.overclaim, 0) + allowances.best_row(row.pieces)))


def family_certificate(discrepancy: Discrepancy, pieces: int, allowances: Allowances) -> float:
    """TV(p, h) <= 2 OPT + ‖h - μ‖_K + ε_K, over a family that h exceeds on at most K intervals."""
    norm, runs = discrepancy.full_norm()
    if pieces < runs[0]:
        norm = next(islice(discrepancy.norms(), pieces - 1, None))
    return float(
        (norm + 2 * pieces * discrepancy.hidden() + allowances.intervals(floats(pieces)))[0]
    )
