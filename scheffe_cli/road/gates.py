"""--max-tv and --expect."""

from math import ceil

import numpy as np

from scheffe_cli.errors import InputError, suggestion
from scheffe_cli.report.words import below, percent, quoted, roughly
from scheffe_cli.result import Gate
from scheffe_cli.road.play import Played
from scheffe_cli.selection.bounds import Bounds
from scheffe_cli.settings import Settings


def check_gates(played: Played, bounds: Bounds, settings: Settings) -> tuple[Gate, ...]:
    gates = []
    if not played.contest.has_winner:
        gates.append(Gate(1, "no winner: every candidate lost a match. Try a larger --epsilon."))
    elif settings.max_tv is not None:
        gates.append(_max_tv(played, bounds, settings.max_tv))
    if settings.expect is not None:
        gates.append(_expect(played, settings.expect))
    return tuple(gates)


def _max_tv(played: Played, bounds: Bounds, limit: float) -> Gate:
    _refuse_coarse_detected_step(played, limit)
    name = quoted(played.entrants.candidates.name(played.leader))
    option, allowances = f"--max-tv {limit:g}", played.allowances
    if bounds.tv_lower is not None and bounds.tv_lower > limit:
        strays = f", counting the {percent(played.stray)} of strays" * bool(played.stray)
        distance = f"at least {below(bounds.tv_lower)} from the truth{strays}"
        return Gate(1, f"{option} failed: {name} is {distance}.")
    if bounds.margin > limit / 2:
        needed = allowances.samples_for_margin(limit / 2)
        remedy = "no number would do" if needed is None else f"about {roughly(needed)} would do"
        return Gate(3, f"{option}: too few samples to tell ({allowances.n:,}); {remedy}.")
    if bounds.tv_upper is not None and bounds.tv_upper <= limit:
        finding = "is proved within"
    else:
        finding = "is not shown to be farther than"
    lattice = played.arena.field.lattice if played.arena.field.rounded else None
    rounding = "" if lattice is None else f", after rounding to steps of {lattice.step:g}"
    return Gate(0, f"{option} passed: {name} {finding} {limit:g}{rounding}.")


def _refuse_coarse_detected_step(played: Played, limit: float) -> None:
    """Rounding the candidate would hide a sampler that is broken in just that way."""
    lattice, field = played.arena.sample.lattice, played.arena.field
    density = field.distribution(played.leader).part("continuous")
    if lattice is None or lattice.stated or not density.terms:
        return
    count = min(ceil(2 * len(density.terms) / limit), 100_000)
    levels = (np.arange(count) + 0.5) / count
    cells = np.unique(lattice.cell(np.concatenate([term.ppf(levels) for term in density.terms])))
    if (fullest := float(density.mass_at(lattice.point(cells)).max())) > limit:
        raise InputError(
            f"the values lie on a step of {lattice.step:g}, and one step holds {fullest:.1%} "
            f"of the winner, more than --max-tv {limit:g}. If they were rounded, say --resolution "
            f"{lattice.step:g}; if they should be continuous, say --resolution 0."
        )


def _expect(played: Played, name: str) -> Gate:
    candidates, allowances = played.entrants.candidates, played.allowances
    option = f"--expect {quoted(name)}"
    if name in played.entrants.failed:
        return Gate(1, f"{option} failed: it cannot be fitted, as {played.entrants.failed[name]}.")
    if (index := candidates.index_of(name)) is None:
        hint = suggestion(name, map(candidates.name, played.ranking[:200].tolist()))
        raise InputError(f"{option} names no candidate. {hint}")
    if len(candidates) == 1:
        raise InputError("--expect needs a rival. Add one, or test the fit with --max-tv.")
    rivals, row = played.whole_row(index)
    allowance = played.clear_lead(index, rivals, row)
    if (row.lead < -allowance).any():
        rival = candidates.name(int(rivals[(row.lead + allowance).argmin()]))
        return Gate(1, f"{option} failed: {quoted(rival)} clearly beats it.")
    if not (unsettled := row.lead <= allowance).any():
        return Gate(0, f"{option} passed: it clearly beats every rival.")
    # If it is the truth, its lead is half the distance, give or take the allowance itself.
    needed = np.where(
        unsettled, allowances.n * (3 * allowance / np.maximum(row.distance, 0)) ** 2, 0
    )
    rival = quoted(candidates.name(int(rivals[needed.argmax()])))
    if row.distance[needed.argmax()] <= 10 * allowances.tolerance:
        return Gate(3, f"{option}: it is too like {rival} for any number of samples to tell.")
    enough = roughly(max(needed.max(), 2 * allowances.n))
    return Gate(3, f"{option}: too few samples to tell it from {rival}; about {enough} would do.")
