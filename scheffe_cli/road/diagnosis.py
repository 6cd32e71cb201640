"""Whether the winner is any good, where it misses, and what the user might do about it."""

from collections.abc import Iterator

import numpy as np

from scheffe_cli.arrays import floats
from scheffe_cli.errors import InputError
from scheffe_cli.report.words import above, below, percent, roughly
from scheffe_cli.result import Miss, Verdict
from scheffe_cli.road.bound import Proofs
from scheffe_cli.road.play import Played
from scheffe_cli.samples.heaping import heaping_step

# Past this, strays no longer excuse a distance: they are part of the shape.
_EXCUSABLE_STRAY = 0.12
_FEW_VALUES = 12
_CLOSE, _POOR, _WIDE_MARGIN = 0.02, 0.05, 0.25


def verdict(played: Played, proofs: Proofs) -> Verdict | None:
    if (lower := proofs.bounds.tv_lower) is None:
        return None
    stray = played.fits[0].stray.share if played.fits else 0.0
    lower -= stray if stray <= _EXCUSABLE_STRAY else 0
    if lower <= 0:
        return "unsure" if proofs.bounds.margin > _WIDE_MARGIN else "good"
    if lower > _POOR:
        return "poor"
    return "close" if lower + proofs.bounds.margin / 2 <= _CLOSE else "rough"


def worst_miss(played: Played, proofs: Proofs) -> Miss:
    sample = played.arena.sample
    if sample.labels is not None:
        return _worst_label(played, sample.labels)
    found = proofs.leader
    start, stop = sorted((int(found.path.argmin()), int(found.path.argmax())))
    observed, expected = (
        float(cdf[stop, 0] - cdf[start, 0]) for cdf in (found.observed, found.expected)
    )
    # Row 2i + 1 of the path is just below point i, and row 2i + 2 is at it.
    low, high = (
        None if row in (0, len(found.path) - 1) else float(found.points[(row - 1) // 2])
        for row in (start, stop)
    )
    if sample.lattice is not None and played.arena.field.lattice is not None:
        step = played.arena.field.lattice.step
        low = None if low is None else low + step * (start % 2 == 0)
        high = None if high is None else high - step * (stop % 2 == 1)
    return Miss(low, high, expected, observed)


def _worst_label(played: Played, labels: tuple[str, ...]) -> Miss:
    sample, codes = played.arena.sample, np.arange(float(len(labels)))
    expected = played.arena.field.distribution(played.leader).mass_at(codes)
    observed = sample.mass_at(codes)
    at = int(np.abs(expected - observed).argmax())
    return Miss(None, None, float(expected[at]), float(observed[at]), labels[at])


def advice(command: str, played: Played, proofs: Proofs, found: Verdict | None) -> Iterator[str]:
    sample, field = played.arena.sample, played.arena.field
    yield from played.entrants.notes
    yield from _rule_notes(played)
    if proofs.outside > 0.999999:
        yield "No value in the data is possible under the winner."
    elif proofs.outside >= 0.001 and not played.fits:
        yield f"{percent(proofs.outside)} of the values are impossible under the winner."
    lattice = sample.lattice
    if lattice is not None and not lattice.stated and lattice.step > 1 and field.whole.any():
        yield (
            f"The values lie on a step of {lattice.step:g}, but discrete candidates keep their own "
            f"values. If the data were rounded, add --resolution {lattice.step:g}."
        )
    stray = played.fits[0].stray.share if played.fits else 0.0
    if found in ("rough", "poor") and (step := heaping_step(sample)):
        yield (
            f"The values are heaped on multiples of {step:g}, as no smooth distribution is. "
            f"To judge the shape alone, add --resolution {step:g}."
        )
    elif command == "fit" and found == "poor" and len(sample.values) <= _FEW_VALUES:
        yield f"There are only {len(sample.values)} distinct values: try --families categorical."
    elif command in ("fit", "learn-gaussian") and (found in ("rough", "poor") or stray > 0.05):
        yield from _mixture_advice(played)


def _rule_notes(played: Played) -> Iterator[str]:
    if played.contest.gap:
        yield (
            "Many candidates are about equally far, so the search stopped at its budget of "
            "matches. The bounds allow for that."
        )
    if (accuracy := played.accuracy) is None or played.arena.field.size == 1:
        return
    if played.method == "ties" and not played.contest.standings.wins.any():
        yield f"The match was a tie at accuracy {accuracy:g}, so the first candidate is returned."
    allowance = float(played.allowances.best_row(floats(played.arena.most_pieces))[0])
    if allowance > accuracy / 2:
        needed = roughly(played.allowances.n * (2 * allowance / accuracy) ** 2)
        yield (
            f"Too few samples for accuracy {accuracy:.3g}, so this rule promises nothing; "
            f"about {needed} would do."
        )
    elif not played.contest.has_winner:
        yield f"No candidate is within {below(accuracy)} of the truth, or it would not have lost."
    else:
        promise = above(round(6 * accuracy, 12)) + " (uninformative)" * (6 * accuracy >= 1)
        yield f"If some candidate is within {below(accuracy)}, the winner is within {promise}."


def _mixture_advice(played: Played) -> Iterator[str]:
    from scheffe_cli.learning.fitter import fit_model
    from scheffe_cli.learning.mixture import learn_mixture

    if not played.fits or (origin := played.fits[0].origin) is None:
        return
    try:
        best = max(learn_mixture(played.arena.sample).fits.values(), key=lambda fit: fit.merit)
    except InputError:
        return
    k = len(best.model.components)
    merit = (
        fit_model(best.model, origin[0].bins).merit
        - best.parameters * np.log(played.allowances.n) / 2
    )
    if k > 1 and merit > played.fits[0].merit + 5:
        yield f"A mixture of {k} normals describes these data better: try `scheffe learn-mixture`."
