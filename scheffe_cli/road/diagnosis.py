"""Whether the winner is any good, and where it misses."""

import numpy as np

from scheffe_cli.arrays import floats
from scheffe_cli.result import Miss, Verdict
from scheffe_cli.road.bound import Proofs
from scheffe_cli.road.play import Played
from scheffe_cli.selection.bounds import interval_lower

# Past this, strays no longer excuse a distance: they are part of the shape.
_EXCUSABLE_STRAY = 0.12
_NOTICEABLE = 0.01
_CLOSE, _POOR, _WIDE_MARGIN = 0.02, 0.05, 0.25


def verdict(played: Played, proofs: Proofs) -> Verdict | None:
    if (lower := proofs.bounds.tv_lower) is None:
        return None
    if lower and 0 < played.stray <= _EXCUSABLE_STRAY:
        bulk = proofs.leader.without(played.fits[0].stray.ranges)
        lower = min(lower, float(interval_lower(bulk, played.allowances)[0]))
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
    elif low is not None and start % 2 == 0 and sample.mass_at(floats(low))[0] > _NOTICEABLE:
        low = float(np.nextafter(low, np.inf))
    return Miss(low, high, expected, observed)


def _worst_label(played: Played, labels: tuple[str, ...]) -> Miss:
    sample, codes = played.arena.sample, np.arange(float(len(labels)))
    expected = played.arena.field.distribution(played.leader).mass_at(codes)
    observed = sample.mass_at(codes)
    at = int(np.abs(expected - observed).argmax())
    return Miss(None, None, float(expected[at]), float(observed[at]), labels[at])
