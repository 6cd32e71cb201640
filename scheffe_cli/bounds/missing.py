"""Bounds for a truth that counts "missing" among its values, which no candidate can give."""

from dataclasses import replace

from scheffe_cli.arrays import floats
from scheffe_cli.bounds.deviations import least_probability, most_probability
from scheffe_cli.bounds.statements import Bounds


def missing_limits(share: float, n: int, chance: float) -> tuple[float, float]:
    """Limits on the chance m that a row is missing, given that some of n were."""
    count = floats(max(share * n, 1))
    least, most = (limit(count, n, chance / 2) for limit in (least_probability, most_probability))
    return float(least[0]), float(most[0])


def with_missing(present: Bounds, least: float, most: float) -> Bounds:
    """With d the distance for the values that are present: max(m, d) <= TV <= m + (1 - m) d.

    Twice the margin is how far the error on a range may lie above `tv_lower`, so m joins that.
    """

    def widened(upper: float | None) -> float | None:
        return None if upper is None else most + (1 - most) * upper

    return replace(
        present,
        margin=present.margin + most / 2,
        tv_lower=max(present.tv_lower or 0.0, least),
        tv_upper=widened(present.tv_upper),
        range_upper=widened(present.range_upper),
    )
