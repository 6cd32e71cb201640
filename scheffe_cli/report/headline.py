"""The first lines of a report: what it is, whether it fits, how sure that is, and what to do."""

from math import sqrt

import numpy as np

from scheffe_cli.bounds.censored import uneven_censoring
from scheffe_cli.learners.names import spoken
from scheffe_cli.report.parameters import location_digits, stated
from scheffe_cli.report.sentences import as_seen, estimator
from scheffe_cli.result import Result
from scheffe_cli.words import WIDTH, above, below, confidence_level, counted, number, plain

LABEL_WIDTH = 8
_ROOM = WIDTH - LABEL_WIDTH
# With fewer independent values than this, many shapes fit the data equally well.
_FEW = 150
# A difference of means counts from this many standard errors, and this many sds.
_CLEAR, _SLIGHT = 4, 0.05


def winner(result: Result) -> str:
    """By the user's own name for it, or else as a formula if that is short, or else in words."""
    if (found := result.winner) is None:
        return "none: every candidate lost a match."
    entry = found.entry
    if result.from_spec and found.name.partition("(")[0] != entry["family"]:
        return plain(found.name, _ROOM)
    if "edges" in entry:
        steps = counted(len(entry["probs"]), "step")
        smooth = " along a smooth curve" * (found.name == "smooth curve")
        return f"{result.family or 'a histogram'}, in {steps}{smooth}"
    formula = stated(entry, location_digits(result.sample))
    if not found.model.parts and "truncate" not in entry and len(formula) <= _ROOM:
        return formula
    return spoken(found.model)


def fit(result: Result) -> str:
    assert result.judgement is not None
    size = counted(result.sample.n, "value")
    misfit = below(result.judgement.misfit)
    gap = 0.0 if result.miss is None else result.miss.gap
    least = "about" if result.judgement.basis == "censoring as independent" else "at least"
    roughly = ", by an approximate test" * (result.judgement.basis == "censoring as independent")
    wrong = "some probability"
    if result.judgement.basis == "rows as independent":
        wrong = "some share of these very rows"
    error = f"it gets {wrong} wrong by {least} {misfit}"
    if result.judgement.misfit > (result.bounds.range_upper or 1):
        error = f"over many separate values, its errors add up to {least} {misfit}"
    return {
        "good": f"good: no misfit shows in {size}{roughly}.",
        "unsure": f"unsure: with {size}, only a gross misfit would show.",
        "close": f"close: its largest miss, {number(gap, 2)}, is small but more than chance.",
        "rough": f"rough: {error}.",
        "poor": f"poor: {error}.",
    }[result.judgement.verdict]


def error(result: Result) -> str:
    proved, censoring = result.bounds, uneven_censoring(result.sample)
    if censoring is not None and result.miss is not None:
        gap = number(result.miss.gap, 2)
        return f"Its largest miss is about {gap}, by {estimator(censoring)} estimate."
    limits = [limit for limit in (proved.range_upper, proved.tv_upper) if limit is not None]
    if min(limits, default=1) >= 1:
        return "unknown: these data are too few to limit it."
    what = "range" if result.sample.labels is None else "label"
    within = above(min(limits), 2 + (min(limits) < 0.1))
    subject = f"Its probability for any {what}"
    if seen := as_seen(result):
        subject = f"{seen.capitalize()}, any {what}'s probability"
    return f"{subject} is right to within {within} ({confidence(result)} sure)."


def confidence(result: Result) -> str:
    """Where rows depend on each other, no level is proved."""
    return "about " * result.dependent + level(result)


def level(result: Result) -> str:
    return confidence_level(result.bounds.confidence)


def _mean_misleads(result: Result) -> bool:
    """A winner can match nearly every share, and still miss or invent a far tail."""
    sample, winner = result.sample, result.winner
    if winner is None or sample.labels is not None or sample.censoring is not None:
        return False
    mean, sd = sample.moments
    chance = sd * max(_CLEAR / sqrt(result.effective_n), _SLIGHT)
    return winner.mean is None or not abs(winner.mean - mean) <= chance


def next_step(result: Result) -> str:
    if result.winner is None:
        return "Try a larger --epsilon, or --method min-distance."
    if result.status == 1:
        return "The check that you asked for failed. The last line says why."
    if result.status == 3:
        return "The check that you asked for is undecided. The last line says why."
    if result.verdict in ("rough", "poor"):
        if result.scope == "shapes" or result.sample.labels is not None:
            return "Trust the data's own figures over it; --plot shows where it misses."
        return "Try plain `scheffe fit`, which looks through many more shapes."
    if _mean_misleads(result):
        return "Use it for typical values only: its mean and tail are not the data's."
    if result.verdict == "close":
        return "Use it only if its figures, below, are near enough to the data's."
    if result.effective_n < _FEW:
        return "Treat it as a guess. Four times the data would halve the error."
    sample = result.sample
    if result.fitted and sample.censoring and np.isinf(sample.censoring.highs).any():
        last = number(sample.observed_range()[1], location_digits(sample))
        return f"Use it up to {last}. Past that nothing was seen, so it only guesses."
    if result.fitted:
        return "Use it: --save FILE keeps it, and --plot FILE draws it."
    if result.tied:
        return "Use it or one that is tied with it; more data would part them."
    return "Use it." + " To make a script fail on a misfit, add --max-tv." * (not result.gates)
