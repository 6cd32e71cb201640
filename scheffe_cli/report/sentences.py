"""What the result means, in sentences for someone who has never heard of Scheffé."""

from collections.abc import Iterator

import numpy as np

from scheffe_cli.bounds.statements import Miss
from scheffe_cli.data.sample import Sample
from scheffe_cli.result import Result
from scheffe_cli.words import above, below, number, percent, plain, quoted, roughly

_MOST_NAMED = 3


def data(sample: Sample) -> str:
    text = f"{sample.n:,} {'label' if sample.labels else 'value'}{'s' * (sample.n != 1)}"
    if sample.column is not None:
        text += f" of {quoted(sample.column)}"
    if sample.missing:
        text += f", {sample.missing:,} missing skipped"
    if not sample.cells.exact:
        text += f", rounded to {sample.cells.name}"
        if sample.moved:
            text += f" ({sample.moved:,} moved to the nearest)"
        text += "; distances are after rounding"
    if sample.rank_error:
        text += "; thinned to order statistics, which the bounds allow for"
    return text


def verdict(result: Result) -> str:
    lower = below(result.bounds.tv_lower or 0)
    margin = above(result.bounds.margin)
    apart = ", strays apart" if result.stray and result.stray.share else ""
    return {
        "good": f"good. No misfit shows beyond sampling error ({margin}){apart}.",
        "unsure": "unsure. No misfit shows, but with so few samples only a gross one would.",
        "close": f"close. A misfit shows, but a small one (at least {lower}).",
        "rough": f"rough. The data differ from it, by at least {lower}.",
        "poor": f"poor. It does not describe the data: it is off by at least {lower}.",
    }[result.verdict or "unsure"]


def ties(result: Result) -> str:
    names = [quoted(name) if " " in name else plain(name, 40) for name in result.tied[:_MOST_NAMED]]
    if more := len(result.tied) - len(names):
        names.append(f"{more:,} more")
    text = ", ".join(names[:-1]) + " and " * (len(names) > 1) + names[-1]
    if result.samples_to_settle is None:
        return f"{text}."
    which = "it" if len(result.tied) == 1 else "the first"
    return f"{text}. About {roughly(result.samples_to_settle)} samples would settle {which}."


def stray(result: Result, digits: int) -> str:
    assert result.stray is not None
    places = [
        f"at {number(low, digits)}"
        if low == high
        else f"from {number(low, digits)} to {number(high, digits)}"
        for low, high in result.stray.ranges
    ]
    shown = places if len(places) <= _MOST_NAMED else [places[0], places[-1], "in between"]
    return (
        f"{percent(result.stray.share)} set aside as outliers, {' and '.join(shown)}".rstrip(", ")
        + "."
    )


def miss(found: Miss, sample: Sample, digits: int) -> str:
    low, high = (None if end is None else number(end, digits) for end in (found.low, found.high))
    if found.low is not None and (edge := np.nextafter([found.low], -np.inf))[0] in sample.values:
        low = f"just above {number(edge[0], digits)}"
    if found.label is not None:
        where = f"of {quoted(found.label)}"
    elif low is None or high is None:
        where = f"up to {high}" if low is None else f"from {low} up"
    else:
        where = f"at {low}" if low == high else f"between {low} and {high}"
    expected, observed = percent(found.expected), percent(found.observed)
    if expected == observed:
        expected, observed = f"{found.expected:.2%}", f"{found.observed:.2%}"
    return f"expects {expected} {where}, saw {observed}."


def bounds(result: Result) -> Iterator[str]:
    proved = result.bounds
    if proved.tv_lower is not None:
        yield _distance(proved.tv_lower, proved.tv_upper, proved.margin)
    if proved.opt_lower and result.candidates > 1:
        scope = "as fitted, " * result.fitted
        yield f"No candidate is the truth: {scope}each is at least {below(proved.opt_lower)} away."
    if proved.certificate is not None:
        yield _certificate(result, proved.certificate)
    if proved.additive is not None:
        promise = f"{proved.factor}D + {_limit(proved.additive)}"
        yield f"Before seeing the data, this method promised a winner within {promise}."


def _distance(lower: float, upper: float | None, margin: float) -> str:
    if upper is not None and upper < 1:
        least = f"at least {below(lower)} and " * (lower > 0)
        return f"The winner is {least}at most {above(upper)} from the truth."
    if lower:
        return f"The winner is at least {below(lower)} from the truth."
    return f"The winner is not ruled out. Sampling error on a range of values: {_limit(margin)}."


def _certificate(result: Result, certificate: float) -> str:
    within = f"within 2D + {_limit(certificate)}"
    if result.family is None and (result.fitted or result.bounds.opt_lower or certificate >= 1):
        return f"If the best candidate is D from the truth, the winner is {within}."
    premise = f"the truth is {result.family}" if result.family else "one candidate is the truth"
    nearest = "one" if result.family else "the best"
    return (
        f"If {premise}, the winner is within {_limit(certificate)} of it; "
        f"if the truth is D from {nearest}, {within}."
    )


def _limit(bound: float) -> str:
    return above(bound) + " (uninformative)" * (bound >= 1)
