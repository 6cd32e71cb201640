"""--max-tv, --max-increase and --max-decrease, for one column."""

from scheffe_cli.comparison.changes import MeanShift, Shift
from scheffe_cli.comparison.result import Bounds, Change, Side
from scheffe_cli.comparison.settings import Limit
from scheffe_cli.status import Gate
from scheffe_cli.words import above, below, number, roughly


def max_tv(bounds: Bounds, limit: float, before: Side, after: Side) -> Gate:
    option = f"--max-tv {limit:g}"
    if bounds.tv_lower > limit:
        return Gate(1, f"{option} failed: it has changed, by at least {below(bounds.tv_lower)}.")
    if bounds.tv_upper is not None and bounds.tv_upper <= limit:
        return Gate(0, f"{option} passed: it has changed by at most {above(bounds.tv_upper)}.")
    if bounds.range_upper is not None and bounds.range_upper <= limit:
        most = above(bounds.range_upper)
        return Gate(0, f"{option} passed: no range's share has changed by more than {most}.")
    if limit == 0:
        hidden = above(bounds.range_upper or bounds.tv_upper or 1.0)
        return Gate(0, f"{option} passed: no change shows, though one up to {hidden} could hide.")
    if bounds.margin <= limit / 2:
        return Gate(0, f"{option} passed: no change larger than that is shown.")
    # The margin falls as the root of the rows, and at half the limit it settles the gate.
    rows = 2 / (1 / before.rows + 1 / after.rows)
    enough = roughly(min(rows * (2 * bounds.margin / limit) ** 2, 1e300))
    return Gate(3, f"{option}: too few rows to tell; about {enough} on each side would do.")


def max_shift(shift: Shift, change: Change, limit: Limit) -> Gate:
    sign = 1 if limit.direction == "increase" else -1
    share, amount = (limit.amount, 0.0) if limit.relative else (0.0, limit.amount)
    least, most = sorted(sign * end - amount for end in shift.beyond(sign * share))
    moved = f"the {change.of}" + _from_to(change)
    remark = " The mean's interval is approximate." * isinstance(shift, MeanShift)
    if least > 0:
        return Gate(1, f"{limit.option} failed: {moved} is shown to pass the limit.{remark}")
    if most <= 0:
        return Gate(0, f"{limit.option} passed: {moved} is shown to keep within it.{remark}")
    coarse = change.before_range or change.after_range or None in (change.before, change.after)
    remedy = "The buckets or limits may be too coarse." if coarse else "More rows may settle it."
    return Gate(3, f"{limit.option}: cannot tell whether {moved} passes the limit. {remedy}")


def _from_to(change: Change) -> str:
    if change.before is None or change.after is None:
        return ""
    return f" ({number(change.before)} before, {number(change.after)} after)"
