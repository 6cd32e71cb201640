"""Whether the winner is any good, and where it misses."""

from dataclasses import replace
from math import inf, isfinite, nextafter

import numpy as np

from scheffe_cli.bounds.lower import Evidence
from scheffe_cli.bounds.statements import Judgement, Miss, Verdict
from scheffe_cli.data.sample import Sample
from scheffe_cli.pipeline.bound import Proofs, against_leader, uneven_censoring
from scheffe_cli.pipeline.play import Selection

_CLOSE, _POOR = 0.02, 0.05
# With about 30 draws or fewer, only a gross misfit could show.
_WIDE_MARGIN = 1 / 3


def diagnose(selection: Selection, proofs: Proofs) -> tuple[Judgement | None, Miss | None]:
    if not selection.pick.has_winner:
        return None, None
    sample, allowances = selection.tournament.sample, selection.allowances
    evidence, judgement = proofs.evidence, Judgement("good", 0.0)
    if allowances.n < sample.n and not selection.candidate_set.is_given(selection.leader):
        # Whether a fit describes these very rows has nothing to do with their order.
        allowances = replace(allowances, n=sample.n)
        evidence = against_leader(selection, allowances)
        judgement = replace(judgement, basis="rows as independent")
    if uneven_censoring(sample):
        allowances = replace(allowances, rank_error=0.0)
        judgement = replace(judgement, basis="censoring as independent")
    misfit, miss = max(float(evidence.distance[0]), 0.0), _miss(selection, evidence)
    verdict = _verdict(misfit, abs(miss.observed - miss.expected), allowances.margin)
    return replace(judgement, verdict=verdict, misfit=misfit), miss


def _verdict(misfit: float, gap: float, margin: float) -> Verdict:
    if not misfit:
        return "unsure" if margin > _WIDE_MARGIN else "good"
    if misfit > _POOR:
        return "poor"
    # What is proved understates the misfit, and what is seen at its worst place overstates it.
    return "close" if max(misfit, (misfit + gap) / 2) <= _CLOSE else "rough"


def _miss(selection: Selection, evidence: Evidence) -> Miss:
    sample = selection.tournament.sample
    low, high = float(evidence.low[0]), float(evidence.high[0])
    expected, observed = float(np.clip(evidence.expected[0], 0, 1)), float(evidence.observed[0])
    if sample.labels is None:
        miss = _on_range(selection, low, high, expected, observed)
    elif low == high and evidence.distance[0] > 0:
        miss = Miss(None, None, expected, observed, sample.labels[int(low)])
    else:
        miss = _worst_label(selection, sample.labels)
    return replace(
        miss,
        expected_count=miss.expected * sample.n,
        observed_count=round(miss.observed * sample.n),
    )


def _on_range(
    selection: Selection, low: float, high: float, expected: float, observed: float
) -> Miss:
    sample, hypotheses = selection.tournament.sample, selection.tournament.hypotheses
    winner, lattice = hypotheses.distribution(selection.leader), sample.lattice
    # Where all the winner's mass is on the lattice, an open end moves in to the next point.
    if lattice is not None and not (
        lattice.stated
        or (not winner.has("atoms") and (lattice.step == 1 or not winner.has("whole")))
    ):
        lattice = None

    def end(value: float, outward: int) -> tuple[float | None, bool]:
        beside = nextafter(value, outward * inf)
        if not isfinite(value) or _holds(sample, value) or not _holds(sample, beside):
            return (value if isfinite(value) else None), False
        if lattice is None:
            return value, True
        return float(lattice.point(lattice.cell(np.array(beside)) - outward)), False

    (start, open_low), (stop, open_high) = end(low, -1), end(high, +1)
    return Miss(start, stop, expected, observed, open_low=open_low, open_high=open_high)


def _holds(sample: Sample, value: float) -> bool:
    place = sample.values.searchsorted(value)
    return bool(place < len(sample.values) and sample.values[place] == value)


def _worst_label(selection: Selection, labels: tuple[str, ...]) -> Miss:
    sample, codes = selection.tournament.sample, np.arange(float(len(labels)))
    expected = selection.tournament.hypotheses.distribution(selection.leader).mass_at(codes)
    observed = sample.mass_at(codes)
    at = int(np.abs(expected - observed).argmax())
    return Miss(None, None, float(expected[at]), float(observed[at]), labels[at])
