"""--max-tv and --expect."""

from math import ceil

import numpy as np

from scheffe_cli.bounds.theorems import Bounds
from scheffe_cli.errors import InputError, suggestion
from scheffe_cli.pipeline.play import Selection
from scheffe_cli.result import Gate
from scheffe_cli.settings import Settings
from scheffe_cli.words import below, percent, quoted, roughly


def check_gates(selection: Selection, bounds: Bounds, settings: Settings) -> tuple[Gate, ...]:
    gates = []
    if not selection.pick.has_winner:
        gates.append(Gate(1, "no winner: every candidate lost a match. Try a larger --epsilon."))
    elif settings.max_tv is not None:
        gates.append(_max_tv(selection, bounds, settings.max_tv))
    if settings.expect is not None:
        gates.append(_expect(selection, settings.expect))
    return tuple(gates)


def _max_tv(selection: Selection, bounds: Bounds, limit: float) -> Gate:
    _refuse_coarse_detected_step(selection, limit)
    name = quoted(selection.candidate_set.candidates.name(selection.leader))
    option, allowances = f"--max-tv {limit:g}", selection.allowances
    if bounds.tv_lower is not None and bounds.tv_lower > limit:
        strays = f", counting the {percent(selection.stray)} of strays" * bool(selection.stray)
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
    cells = selection.tournament.sample.cells
    rounding = "" if cells.exact else f", after rounding to {cells.name}"
    return Gate(0, f"{option} passed: {name} {finding} {limit:g}{rounding}.")


def _refuse_coarse_detected_step(selection: Selection, limit: float) -> None:
    """Rounding the candidate would hide a sampler that is broken in just that way."""
    lattice, hypotheses = selection.tournament.sample.lattice, selection.tournament.hypotheses
    density = hypotheses.distribution(selection.leader).part("continuous")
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


def _expect(selection: Selection, name: str) -> Gate:
    candidates, allowances = selection.candidate_set.candidates, selection.allowances
    option = f"--expect {quoted(name)}"
    if name in selection.candidate_set.failed:
        return Gate(
            1, f"{option} failed: it cannot be fitted, as {selection.candidate_set.failed[name]}."
        )
    if (index := candidates.index_of(name)) is None:
        hint = suggestion(name, map(candidates.name, selection.ranking[:200].tolist()))
        raise InputError(f"{option} names no candidate. {hint}")
    if len(candidates) == 1:
        raise InputError("--expect needs a rival. Add one, or test the fit with --max-tv.")
    rivals, row = selection.whole_row(index)
    allowance = allowances.any_set(row.pieces)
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
