"""What the result means, in sentences for someone who has never heard of Scheffé."""

from collections.abc import Iterator

from scheffe_cli.bounds.censored import uneven_censoring
from scheffe_cli.data.sample import Censoring, Sample
from scheffe_cli.result import Result
from scheffe_cli.words import (
    above,
    below,
    counted,
    listing,
    number,
    percent,
    plain,
    quoted,
    roughly,
)

_MOST_NAMED = 3


def data(sample: Sample) -> str:
    text = counted(sample.n, "label" if sample.labels else "value")
    censoring = sample.censoring
    if sample.column is not None and (censoring is None or censoring.exact is not None):
        text += f" of {quoted(sample.column)}"
    if sample.unit is not None:
        text += f", in {plain(sample.unit, 20)}"
    if sample.missing:
        text += f", and {sample.missing:,} missing, which were skipped"
    cells = sample.cells if censoring is None else (censoring.exact or sample).cells
    if not cells.exact and (censoring is None or censoring.exact is not None):
        text += ", whole numbers" if cells.name == "whole numbers" else f", rounded to {cells.name}"
    if sample.moved:
        text += f" ({sample.moved:,} moved to the nearest)"
    if censoring is not None:
        text += f"; {_censored(censoring)}"
    if sample.rank_error:
        text += "; thinned to order statistics, which the bounds allow for"
    return text


def _censored(censoring: Censoring) -> str:
    if censoring.exact is None and censoring.common:
        return f"binned in {counted(len(censoring.counts), 'range')}"
    text = f"{censoring.n:,} censored"
    if censoring.common:
        return text
    return f"{text} at limits that differ, so the data's shape is {estimator(censoring)} estimate"


def estimator(censoring: Censoring) -> str:
    return "the Kaplan-Meier" if censoring.one_sided else "Turnbull's"


def dependence(result: Result) -> str | None:
    if not result.dependent:
        return None
    return (
        f"{result.sample.n:,} rows, worth about {result.effective_n:,} independent ones, as "
        "neighbouring rows are alike. The bounds are widened for that. If the rows were only "
        "sorted, give --independent."
    )


def ties(result: Result) -> str:
    names = [quoted(name) if " " in name else plain(name, 40) for name in result.tied]
    text = f"{listing(names, _MOST_NAMED)} {'fits' if len(names) == 1 else 'fit'} about as well."
    if result.samples_to_settle is None:
        return text
    return f"{text} About {roughly(result.samples_to_settle)} values in all would tell."


def best_single(result: Result) -> str | None:
    """How the best plain family does, when it is not the winner."""
    row = next((row for row in result.table[1:] if row.name == result.best_single), None)
    if row is None:
        return None
    if row.tv_lower:
        gap = f", which is off by at least {below(row.tv_lower)}"
    else:
        gap = ", which is not ruled out, but earns fewer points"
    return f"The best single family is {row.name}{gap}."


def left_out(result: Result, digits: int) -> str | None:
    """The outliers, where the winner does not describe them itself."""
    stray, winner = result.stray, result.winner
    if stray is None or not stray.share or winner is None or winner.model.extras:
        return None
    return f"The winner leaves out {outliers(result, digits)}."


def outliers(result: Result, digits: int) -> str:
    assert result.stray is not None
    places = [
        f"at {number(low, digits)}"
        if low == high
        else f"from {number(low, digits)} to {number(high, digits)}"
        for low, high in result.stray.ranges
    ]
    where = f", {listing(places, _MOST_NAMED)}" if places else ""
    return f"{percent(result.stray.share)} of the values as outliers{where}"


def bounds(result: Result) -> Iterator[str]:
    proved = result.bounds
    seen = f", {words}" if (words := as_seen(result)) else ""
    if proved.tv_lower is not None:
        text = _distance(proved.tv_lower, proved.tv_upper, seen)
        # The verdict on a fit is about these very rows, and may be harsher.
        ordered = result.dependent and result.fitted
        yield f"Allowing for the rows' order, t{text[1:]}" if ordered else text
    if uneven_censoring(result.sample) and (proved.range_upper or 1) < 1:
        yield (
            "Whatever the censored values are, its probability for any range is right to within "
            f"{above(proved.range_upper or 1)}."
        )
    if proved.opt_lower and result.candidates > 1:
        scope = "as fitted, " * result.fitted
        yield f"No candidate is the truth: {scope}each is at least {below(proved.opt_lower)} away."
    if proved.certificate is not None:
        yield _certificate(result, proved.certificate, seen)
    if proved.additive is not None:
        yield (
            f"Any winner that this method picks is at most {proved.factor} times as far from the "
            f"truth as the best candidate, plus {_limit(proved.additive)}."
        )


def as_seen(result: Result) -> str | None:
    """An upper bound speaks of the winner as the data's cells show it."""
    sample = result.sample
    if sample.censoring is not None and sample.censoring.common:
        binned = sample.censoring.exact is None
        return "by whole buckets" if binned else "with the censored values lumped"
    kept = sample.lattice and not (sample.cells.stated or sample.moved)
    unchanged = sample.cells.exact or (kept and not result.rounded[0].has("continuous"))
    return None if unchanged else "as rounded"


def _distance(lower: float, upper: float | None, seen: str) -> str:
    if upper is not None and upper < 1:
        least = f"at least {below(lower)} and " * (lower > 0)
        return f"The winner is {least}at most {above(upper)} from the truth{seen}."
    if lower:
        return f"The winner is at least {below(lower)} from the truth."
    return "The winner is not ruled out."


def _certificate(result: Result, certificate: float, seen: str) -> str:
    if certificate >= 1:
        return "There are too few values for a limit on the winner's distance from above."
    premise = "one of the candidates" if result.family is None else result.family
    return (
        f"If the truth is {premise}, the winner is within {above(certificate)} of it{seen}. "
        "If not, add twice the truth's distance from the nearest one."
    )


def _limit(bound: float) -> str:
    return above(bound) + " (uninformative)" * (bound >= 1)
