"""Whether the winner is any good, and where it misses."""

from dataclasses import replace
from math import inf, isfinite, nextafter

import numpy as np

from scheffe_cli.arrays import floats
from scheffe_cli.bounds.censored import uneven_censoring
from scheffe_cli.bounds.lower import Evidence
from scheffe_cli.bounds.statements import Judgement, Miss, Verdict
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.ranges import Ranges
from scheffe_cli.data.sample import Sample
from scheffe_cli.pipeline.bound import Proofs, against_leader
from scheffe_cli.pipeline.play import Selection

_CLOSE, _POOR = 0.02, 0.05
# With about 30 draws or fewer, only a gross misfit could show.
_WIDE_MARGIN = 1 / 3


def diagnose(selection: Selection, proofs: Proofs) -> tuple[Judgement | None, Miss | None]:
    if not selection.pick.has_winner:
        return None, None
    sample, allowances = selection.tournament.sample, selection.allowances
    evidence, judgement = proofs.evidence, Judgement("good", 0.0)
    if allowances.dependent and not selection.candidate_set.is_given(selection.leader):
        # Whether a fit describes these very rows has nothing to do with their order.
        allowances = replace(allowances, n=sample.n, dependent=False)
        judgement = replace(judgement, basis="rows as independent")
    if uneven_censoring(sample):
        judgement = replace(judgement, basis="censoring as independent")
    if judgement.basis != "proved":
        evidence = against_leader(selection, allowances)
        allowances = replace(allowances, rank_error=0.0)
    misfit, miss = max(float(evidence.distance[0]), 0.0), _miss(selection, evidence)
    verdict = _verdict(misfit, miss.gap, allowances.margin)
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
        (start, open_low), (stop, open_high) = _end(selection, low, -1), _end(selection, high, +1)
        miss = Miss(start, stop, expected, observed, open_low=open_low, open_high=open_high)
    elif low == high and evidence.distance[0] > 0:
        miss = Miss(None, None, expected, observed, sample.labels[int(low)])
    else:
        miss = _worst_label(selection, sample.labels)
    return replace(
        miss,
        expected_count=miss.expected * sample.n,
        observed_count=round(miss.observed * sample.n),
    )


def _end(selection: Selection, value: float, outward: int) -> tuple[float | None, bool]:
    """An end of the range as a reader would state it, and whether it only just excludes a value."""
    sample, cells = selection.tournament.sample, selection.tournament.sample.cells
    beside = nextafter(value, outward * inf)
    excludes = not _holds(sample, value) and _holds(sample, beside)
    if isinstance(cells, Ranges) and (point := beside if excludes else value) in cells.points:
        # That point only stands in for a whole range [low, high).
        edge = float(cells.edges(floats(point))[(outward > 0) != excludes][0])
        value, excludes = (nextafter(edge, -inf), True) if outward > 0 else (edge, False)
        return (value, excludes) if isfinite(edge) else (None, False)
    if not isfinite(value):
        return None, False
    if excludes and isinstance(cells, Lattice) and _on_lattice(selection, cells):
        return float(cells.point(cells.cell(floats(beside)) - outward)[0]), False
    return value, excludes


def _on_lattice(selection: Selection, lattice: Lattice) -> bool:
    """Whether all of the winner is, so that nothing lies between one point and the next."""
    winner = selection.tournament.hypotheses.distribution(selection.leader)
    return lattice.stated or not (winner.has("atoms") or (winner.has("whole") and lattice.step > 1))


def _holds(sample: Sample, value: float) -> bool:
    place = sample.values.searchsorted(value)
    return bool(place < len(sample.values) and sample.values[place] == value)


def _worst_label(selection: Selection, labels: tuple[str, ...]) -> Miss:
    sample, codes = selection.tournament.sample, np.arange(float(len(labels)))
    expected = selection.tournament.hypotheses.distribution(selection.leader).mass_at(codes)
    observed = sample.mass_at(codes)
    at = int(np.abs(expected - observed).argmax())
    return Miss(None, None, float(expected[at]), float(observed[at]), labels[at])
