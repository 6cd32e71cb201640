"""Whether the winner is any good, and where it misses."""

import numpy as np

from scheffe_cli.arrays import floats
from scheffe_cli.bounds.theorems import interval_lower
from scheffe_cli.pipeline.bound import Proofs
from scheffe_cli.pipeline.play import Selection
from scheffe_cli.result import Miss, Verdict

# Past this, strays no longer excuse a distance: they are part of the shape.
_EXCUSABLE_STRAY = 0.12
_NOTICEABLE = 0.01
_CLOSE, _POOR, _WIDE_MARGIN = 0.02, 0.05, 0.25


def verdict(selection: Selection, proofs: Proofs) -> Verdict | None:
    if (lower := proofs.bounds.tv_lower) is None:
        return None
    if lower and 0 < selection.stray <= _EXCUSABLE_STRAY:
        bulk = proofs.leader.without(selection.fits[0].stray.ranges)
        lower = min(lower, float(interval_lower(bulk, selection.allowances)[0]))
    if lower <= 0:
        return "unsure" if proofs.bounds.margin > _WIDE_MARGIN else "good"
    if lower > _POOR:
        return "poor"
    return "close" if lower + proofs.bounds.margin / 2 <= _CLOSE else "rough"


def worst_miss(selection: Selection, proofs: Proofs) -> Miss:
    sample = selection.tournament.sample
    if sample.labels is not None:
        return _worst_label(selection, sample.labels)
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
    if sample.lattice is not None and selection.tournament.hypotheses.joint:
        step = sample.lattice.step
        low = None if low is None else low + step * (start % 2 == 0)
        high = None if high is None else high - step * (stop % 2 == 1)
    elif low is not None and start % 2 == 0 and sample.mass_at(floats(low))[0] > _NOTICEABLE:
        low = float(np.nextafter(low, np.inf))
    return Miss(low, high, expected, observed)


def _worst_label(selection: Selection, labels: tuple[str, ...]) -> Miss:
    sample, codes = selection.tournament.sample, np.arange(float(len(labels)))
    expected = selection.tournament.hypotheses.distribution(selection.leader).mass_at(codes)
    observed = sample.mass_at(codes)
    at = int(np.abs(expected - observed).argmax())
    return Miss(None, None, float(expected[at]), float(observed[at]), labels[at])
