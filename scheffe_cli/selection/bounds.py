"""What is proved about a winner. Each function is one statement of docs/methods.md."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np

from scheffe_cli.arrays import Floats, Ints, floats
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.selection.allowances import Allowances
from scheffe_cli.selection.arena import Arena, Row
from scheffe_cli.selection.discrepancy import Discrepancy
from scheffe_cli.selection.landmarks import at_atoms, sliver
from scheffe_cli.selection.layer import Lineup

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
    lower = np.maximum(ceiling - allowances.intervals(runs), 0)
    epsilons = allowances.intervals(np.arange(1.0, _MOST_PIECES + 2))
    previous = np.zeros_like(lower)
    for done, norm in enumerate(islice(discrepancy.norms(), _MOST_PIECES), start=1):
        lower = np.maximum(lower, norm - epsilons[done - 1])
        # No further interval gains more than the last. Stop when even a run of them cannot pay.
        more = min(3 * done, _MOST_PIECES + 1 - done)
        hoped = np.minimum(norm + more * (norm - previous), ceiling)
        if (hoped - epsilons[done + more - 1] <= lower).all():
            break
        previous = norm
    return lower


def share_outside(arena: Arena, members: Ints) -> Floats:
    """The share of the sample that is impossible under each candidate, or a little less."""
    sample, field = arena.sample, arena.field

    def outside(batch: Distribution, _: Floats) -> Floats:
        possible = np.zeros(1)
        if (spread := batch.part("continuous", "whole")).terms:
            low, high = spread.ends()
            drawn = sample if spread.has("continuous") and not field.rounded else arena.on_lattice
            reach = 0 if field.lattice is None else field.lattice.step / 2
            start = drawn.values.searchsorted(low - reach * (drawn is not sample), "left")
            stop = drawn.values.searchsorted(high + reach * (drawn is not sample), "right")
            possible = (drawn.cumulative[stop] - drawn.cumulative[start]) / sample.n
        if len(atoms := at_atoms(batch.part("atoms"))):
            possible = possible + sample.mass_at(atoms).sum(axis=0)
        return np.maximum(1 - possible, 0)

    shares = field.entire.lineup(members).evaluate(outside, np.zeros(1))
    return np.broadcast_to(np.round(shares, 14), len(members))


@lru_cache(maxsize=8)
def unresolved_mass(densities: Lineup) -> Floats:
    """Mass so near an end of the support that draws from it are stored as the end itself."""

    def at_ends(batch: Distribution, _: Floats) -> Floats:
        mass = np.zeros(1)
        for term in batch.part("continuous").terms:
            for end in term.ends:
                if term.rounding is None and np.isfinite(end).any():
                    near = term.cdf(end + sliver(end)) - term.cdf(end - sliver(end))
                    mass = mass + np.nan_to_num(near)
        return mass

    return densities.evaluate(at_ends, np.zeros(1))


def discrete_upper(arena: Arena, winner: int, allowances: Allowances) -> float | None:
    """TV(p, h) <= TV(μ, h) + an allowance, where h has no density left after rounding."""
    sample, field = arena.sample, arena.field
    stated = sample.lattice is not None and sample.lattice.stated
    has_density = field.continuous[field.batch_of[winner]]
    if (has_density and not stated) or sample.rank_error or len(sample.values) > _MOST_CELLS:
        return None
    observed = sample.counts / sample.n
    shared = np.minimum(observed, field.distribution(winner).mass_at(sample.values))
    if allowances.fixed:
        return min(1.0, float(1 - shared.sum()) + allowances.excess_set())
    # A fitted h: trust only the K values that agree most, which are K intervals.
    trusted = np.cumsum(np.sort(shared)[::-1])
    return min(
        1.0, float(np.min(1 - trusted + allowances.intervals(np.arange(1.0, len(shared) + 1))))
    )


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
