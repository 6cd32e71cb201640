"""The distance between two columns of labels. No label need be known beforehand."""

from collections.abc import Mapping, Sequence

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.bounds.two_sample import log_levels_by_weight
from scheffe_cli.comparison.evidence import LABELS, Evidence
from scheffe_cli.comparison.result import Bounds, Distance, LabelShare, Miss, Side


def label_distance(evidence: Evidence) -> Distance:
    sides, delta = (evidence.before, evidence.after), evidence.delta
    tallies = [_tally(side) for side in sides]
    names = sorted(tallies[0].keys() | tallies[1].keys())
    before, after = (
        np.array([*(tally.get(name, 0) for name in names), side.missing], dtype=np.float64)
        for side, tally in zip(sides, tallies, strict=True)
    )
    rows = evidence.before.rows, evidence.after.rows
    tables = evidence.tables(np.r_[before, rows[0] - before], np.r_[after, rows[1] - after])
    levels = log_levels_by_weight(tables, np.ones(2 * len(before)), LABELS["each label"] * delta)
    single, place = evidence.lower(tables, levels)
    lower = max(single, evidence.lower_by_unions(before, after, LABELS["unions"]))

    misses: tuple[Miss, ...] = ()
    if lower:
        was, now = before / rows[0], after / rows[1]
        at = _plainest(now - was, None if place is None else place % len(before))
        is_label = at < len(names) and all(side.n for side in sides)
        miss = Miss(float(was[at]), float(now[at]), label=names[at]) if is_label else None
        misses = (miss or evidence.missing(),)
    upper = evidence.upper(before, after)
    margin = max(evidence.margin, min(_noise(before + after, *evidence.sizes), upper or 1.0))
    bounds = Bounds(1 - delta, lower, upper, None, margin)
    return Distance(bounds, misses, label_shares(evidence, names, before, after))


def label_shares(
    evidence: Evidence, names: Sequence[str], before: Floats, after: Floats
) -> tuple[LabelShare, ...]:
    """From the rows with each name, the most changed first."""
    was = (before[: len(names)] / evidence.before.rows).tolist()
    now = (after[: len(names)] / evidence.after.rows).tolist()
    shares = (LabelShare(*each) for each in zip(names, was, now, strict=True) if each[0])
    return tuple(sorted(shares, key=lambda share: -abs(share.after - share.before)))


def _tally(side: Side) -> Mapping[str, int]:
    """Numbers that face nothing but missing rows count as one nameless label."""
    if (sample := side.sample) is None:
        return {}
    if sample.labels is None:
        return {"": sample.n}
    return dict(zip(sample.labels, sample.counts.tolist(), strict=True))


def _plainest(gains: Floats, shown: int | None) -> int:
    """The label to name. When one's loss is another's gain, the gain is the news."""
    top, shown = int(gains.argmax()), int(np.abs(gains).argmax()) if shown is None else shown
    return top if gains[shown] < 0 and gains[top] >= -0.9 * gains[shown] else shown


def _noise(pooled: Floats, n: int, m: int) -> float:
    """At most the mean distance between two samples of one distribution with these shares.

    Among many labels this is more than the error of any one set, and so large a change can hide.
    """
    return float(np.sqrt(pooled / pooled.sum() * (1 / n + 1 / m)).sum() / 2)
