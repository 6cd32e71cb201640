"""Notes for the report: what the rule promised, and what the user might try."""

from collections.abc import Iterator

import numpy as np

from scheffe_cli.arrays import floats
from scheffe_cli.data.heaping import heaping_step
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.errors import InputError
from scheffe_cli.fitting.fitter import fit_model
from scheffe_cli.pipeline.bound import Proofs
from scheffe_cli.pipeline.play import Selection
from scheffe_cli.result import Verdict
from scheffe_cli.words import percent

_FEW_VALUES = 8
_MANY_STRAYS = 0.05


def advice(
    command: str, selection: Selection, proofs: Proofs, found: Verdict | None
) -> Iterator[str]:
    sample, hypotheses = selection.tournament.sample, selection.tournament.hypotheses
    yield from selection.candidate_set.notes
    yield from selection.promise.notes
    if proofs.outside > 0.999999:
        yield "No value in the data is possible under the winner."
    elif proofs.outside >= 0.001 and not selection.fits:
        yield f"{percent(proofs.outside)} of the values are impossible under the winner."
    lattice = sample.lattice
    if lattice is not None and not lattice.stated and lattice.step > 1 and hypotheses.whole.any():
        yield (
            f"The values lie on a step of {lattice.step:g}, but discrete candidates keep their own "
            f"values. If the data were rounded, add --resolution {lattice.step:g}."
        )
    low, middle, high = sample.quantile(floats(0.1, 0.5, 0.9))
    if 0 < high - low < 1000 * np.spacing(abs(middle)):
        yield "The values differ only in the last digits that a float holds. Subtract a constant."
    if selection.pick.has_winner and sample.labels is None:
        yield from _better_model(command, selection, misfit=found in ("rough", "poor"))


def _better_model(command: str, selection: Selection, *, misfit: bool) -> Iterator[str]:
    sample, winner = (
        selection.tournament.sample,
        selection.tournament.hypotheses.distribution(selection.leader),
    )
    doubtful = misfit or selection.stray > _MANY_STRAYS
    if misfit and (step := heaping_step(sample)):
        yield (
            f"The values are heaped on multiples of {step:g}, as no smooth distribution is. "
            f"To judge the shape alone, add --resolution {step:g}."
        )
    elif command == "fit" and _look_like_codes(sample) and (doubtful or winner.has("continuous")):
        yield (
            f"There are only {len(sample.values)} distinct values. If they are codes or ratings, "
            "try --families categorical."
        )
    elif command == "fit" and doubtful and (spike := _spike(sample, winner)) is not None:
        yield (
            f"Far more values are exactly {spike:g} than the winner expects. Try `tournament` on "
            "{family: mixture, fit: true, components: [{family: point}, {family: ...}]}."
        )
    elif command in ("fit", "learn-gaussian") and doubtful:
        yield from _mixture_advice(selection)


def _look_like_codes(sample: Sample) -> bool:
    return 1 < len(sample.values) <= min(_FEW_VALUES, sample.n / 10) and sample.is_whole


def _spike(sample: Sample, winner: Distribution) -> float | None:
    value = sample.values[[sample.counts.argmax()]]
    excess = sample.mass_at(value) - winner.mass_at(value)
    return float(value[0]) if excess[0] > _MANY_STRAYS and sample.counts.max() >= 10 else None


def _mixture_advice(selection: Selection) -> Iterator[str]:
    from scheffe_cli.learners.mixture import learn_mixture

    if not selection.fits or (origin := selection.fits[0].origin) is None:
        return
    try:
        best = max(
            learn_mixture(selection.tournament.sample).fits.values(), key=lambda fit: fit.merit
        )
    except InputError:
        return
    k = len(best.model.components)
    merit = (
        fit_model(best.model, origin[0].bins).merit
        - best.parameters * np.log(selection.allowances.n) / 2
    )
    if k > 1 and merit > selection.fits[0].merit + 5:
        yield f"A mixture of {k} normals describes these data better: try `scheffe learn-mixture`."
