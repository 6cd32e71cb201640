"""--max-tv and --expect."""

from dataclasses import replace
from math import sqrt

import numpy as np

from scheffe_cli import limits
from scheffe_cli.arrays import Floats
from scheffe_cli.bounds.allowances import Allowances
from scheffe_cli.bounds.censored import uneven_censoring
from scheffe_cli.bounds.missing import missing_limits, with_missing
from scheffe_cli.bounds.statements import Bounds, Miss
from scheffe_cli.errors import InputError, suggestion
from scheffe_cli.pipeline.coarseness import crowded_cell, refuse_unconfirmed_rounding
from scheffe_cli.pipeline.play import Selection
from scheffe_cli.settings import Settings
from scheffe_cli.status import Gate
from scheffe_cli.words import above, below, percent, quoted, roughly

# A share of n draws falls short by more than this over √n at most once in a hundred times, which
# leaves nine in ten for several matches and for the estimate of their leads.
_LUCK = 1.2
# The effective n of a short series is often several times too high, and of the next one, too low.
_DEPENDENCE_RESERVE = 2


def check_gates(
    selection: Selection, bounds: Bounds, miss: Miss | None, settings: Settings
) -> tuple[Gate, ...]:
    gates = []
    if miss is None:
        gates.append(Gate(1, "no winner: every candidate lost a match. Try a larger --epsilon."))
    elif settings.max_tv is not None:
        gates.append(_max_tv(selection, bounds, miss, settings.max_tv, settings.skip_missing))
    if settings.expect is not None:
        gates.append(_expect(selection, settings.expect))
    return tuple(gates)


def _max_tv(
    selection: Selection, present: Bounds, miss: Miss, limit: float, skip_missing: bool
) -> Gate:
    sample, allowances = selection.tournament.sample, selection.allowances
    name = quoted(selection.candidate_set.candidates.name(selection.leader))
    option, bounds, counting = f"--max-tv {limit:g}", present, ""
    settling_margin = limit / 2
    if sample.missing and not skip_missing:
        rows = sample.n + sample.missing
        # The missing share takes its part of the limit, and is itself known only to a margin.
        settling_margin = abs(limit - sample.missing / rows) / 3
        worth = rows * allowances.n // sample.n
        share = missing_limits(sample.missing / rows, worth, allowances.chance("missing"))
        bounds = with_missing(present, *share)
        counting = (
            f" That counts the {sample.missing:,} missing ({percent(sample.missing / rows)}) as "
            "values that no candidate can give; --skip-missing leaves them out."
        )

    assert bounds.tv_lower is not None
    if bounds.tv_lower > limit:
        located = present.tv_lower == bounds.tv_lower and not uneven_censoring(sample)
        place = f": {miss.in_words()}" * located
        distance = f"at least {below(bounds.tv_lower)} from the truth"
        return Gate(1, f"{option} failed: {name} is {distance}{place}.{counting}")
    refuse_unconfirmed_rounding(selection, limit)
    if reason := crowded_cell(selection):
        return Gate(3, f"{option}: {reason}")
    if finding := _finding(bounds, limit):
        rounding = "" if sample.cells.exact else f", after rounding to {sample.cells.name}"
        return Gate(0, f"{option} passed: {name} {finding}{rounding}.{counting}")
    needed = allowances.samples_for_margin(settling_margin)
    if needed is None and uneven_censoring(sample):
        hidden = f"the censored rows could hide a difference of {above(bounds.margin)}"
        return Gate(3, f"{option}: {hidden}; no number of such rows would do.")
    return Gate(3, f"{option}: too few samples to tell {_remedy(selection, needed)}{counting}")


def _finding(bounds: Bounds, limit: float) -> str | None:
    """Why the gate passes, if it does: the strongest statement first."""
    if bounds.tv_upper is not None and bounds.tv_upper <= limit:
        return f"is proved within {limit:g}"
    if bounds.range_upper is not None and bounds.range_upper <= limit:
        return f"is right to within {above(bounds.range_upper)} on every range of values"
    if bounds.margin <= limit / 2:
        return f"is not shown to be farther than {limit:g}"
    if limit:
        return None
    if bounds.range_upper is None:
        return f"shows no difference, though one of up to {above(bounds.tv_upper or 1)} could hide"
    hidden = above(bounds.range_upper)
    return f"shows no difference, though one of up to {hidden} on a range of values could hide"


def _remedy(selection: Selection, draws: float | None) -> str:
    """How many samples there are, and how many rows would be worth so many independent draws."""
    rows, worth = selection.tournament.sample.n, selection.allowances.n
    given = f"({rows:,})" if worth == rows else f"({rows:,}, worth about {worth:,} independent)"
    if draws is not None and worth < rows:
        draws *= _DEPENDENCE_RESERVE * rows / worth
    if draws is None or not draws <= limits.TOTAL_COUNT:
        return f"{given}; no number would do."
    return f"{given}; about {roughly(draws)} would do."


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
        fitted = " that could be fitted" * bool(selection.candidate_set.failed)
        return Gate(0, f"{option} passed: it clearly beats every rival{fitted}.")

    needed = np.where(
        unsettled, _draws_to_settle(row.lead, row.distance, row.pieces, allowances), 0
    )
    hardest = needed.argmax()
    rival = quoted(candidates.name(int(rivals[hardest])))
    if row.distance[hardest] <= 10 * allowances.tolerance:
        return Gate(3, f"{option}: it is too like {rival} for any number of samples to tell.")
    if needed[hardest] == np.inf and uneven_censoring(selection.tournament.sample):
        return Gate(3, f"{option}: the censored rows could hide its difference from {rival}.")
    if needed[hardest] == np.inf:
        midway = f"the data lie about midway between it and {rival}"
        return Gate(3, f"{option}: {midway}, so more samples may never settle it.")
    remedy = _remedy(selection, max(float(needed[hardest]), 2 * allowances.n))
    return Gate(3, f"{option}: too few samples to tell it from {rival} {remedy}")


def _draws_to_settle(
    lead: Floats, distance: Floats, pieces: Floats, allowances: Allowances
) -> Floats:
    """The n at which each match is clearly won or lost, nine times in ten for all together."""
    noise = _LUCK / sqrt(allowances.n)
    # If either is the truth, the lead is half their distance. The data may show that it is less.
    neither = np.abs(lead) + noise < distance / 2
    true_lead = np.where(neither, np.abs(lead) - noise, distance / 2)
    # Allowances are a part that no sample removes, and a part that falls as 1 / √n.
    floor = replace(allowances, n=limits.TOTAL_COUNT).any_set(pieces)
    scale = (replace(allowances, n=10**8).any_set(pieces) - floor) * 10**4 + _LUCK
    return np.where(true_lead > floor, (scale / (true_lead - floor)) ** 2, np.inf)
