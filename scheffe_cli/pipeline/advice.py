"""Notes for the report: what the rule promised, and what the user might try."""

from collections.abc import Iterator

import numpy as np

from scheffe_cli.arrays import floats
from scheffe_cli.bounds.statements import Verdict
from scheffe_cli.data.heaping import heaping_step
from scheffe_cli.pipeline.bound import Proofs
from scheffe_cli.pipeline.play import Selection
from scheffe_cli.words import percent


def advice(selection: Selection, proofs: Proofs, found: Verdict | None) -> Iterator[str]:
    sample, hypotheses = selection.tournament.sample, selection.tournament.hypotheses
    yield from selection.candidate_set.notes
    yield from selection.promise.notes
    if proofs.outside > 0.999999:
        yield "No value in the data is possible under the winner."
    elif proofs.outside >= 0.001 and not selection.stray:
        yield f"{percent(proofs.outside)} of the values are impossible under the winner."
    lattice = sample.lattice
    if lattice is not None and not lattice.stated and lattice.step > 1 and hypotheses.whole.any():
        yield (
            f"Discrete candidates were rounded to the step of {lattice.step:g} wherever a value "
            "was. To judge the values as they are, add --resolution 0."
            if sample.moved
            else f"The values lie on a step of {lattice.step:g}, but discrete candidates keep "
            f"their own values. If the data were rounded, add --resolution {lattice.step:g}."
        )
    low, middle, high = sample.quantile(floats(0.1, 0.5, 0.9))
    if 0 < high - low < 1000 * np.spacing(abs(middle)):
        yield "The values differ only in the last digits that a float holds. Subtract a constant."
    if found in ("rough", "poor") and (step := heaping_step(sample)):
        yield (
            f"The values are heaped on multiples of {step:g}, as no smooth distribution is. "
            f"To judge the shape alone, add --resolution {step:g}."
        )
