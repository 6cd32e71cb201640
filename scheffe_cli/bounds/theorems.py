"""What is proved about a winner. Each function is one statement of docs/methods.md."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from scheffe_cli.arrays import Floats, Ints, floats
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
            drawn = sample if spread.has("continuous") else tournament.on_lattice
            edges = sample.cells.edges(low)[0], sample.cells.edges(high)[1]
            start, stop = (drawn.cumulative[drawn.values.searchsorted(edge)] for edge in edges)
            possible = (stop - start) / sample.n
        if len(atoms := at_atoms(batch.part("atoms"))):
            possible = possible + sample.mass_at(atoms).sum(axis=0)
        return np.maximum(1 - possible, 0)

    shares = hypotheses.entire.subset(members).evaluate(outside, np.zeros(1))
    return np.broadcast_to(np.round(shares, 14), len(members))


def discrete_upper(tournament: Tournament, winner: int, allowances: Allowances) -> float | None:
    """TV(p, h) <= TV(μ, h) + an allowance, where h has no density left after rounding."""
    sample, hypotheses = tournament.sample, tournament.hypotheses
    stated = sample.cells.stated and not sample.cells.exact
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
        sample.lattice is not None
        and (stated or hypotheses.joint)
        and (stated or not hypotheses.atomic.any())
    ):
        cells = sample.lattice.cell(sample.values[order])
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
