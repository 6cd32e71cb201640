"""--max-tv, --max-increase and --max-decrease, for one column."""

from scheffe_cli.comparison.changes import MeanShift, Shift
from scheffe_cli.comparison.result import Bounds, Change, Distance, Side
from scheffe_cli.comparison.settings import Limit
from scheffe_cli.status import Gate
from scheffe_cli.words import above, below, number, roughly


def max_tv(found: Distance, limit: float, sides: tuple[Side, Side], scope: str | None) -> Gate:
    option, bounds = f"--max-tv {limit:g}", found.bounds
    if bounds.tv_lower > limit:
        return Gate(1, f"{option} failed: it has changed, by at least {below(bounds.tv_lower)}.")
    if (finding := _why_it_passes(bounds, limit)) is not None and found.doubt < 1:
        return Gate(0, f"{option} passed: {finding}" + f", {scope}" * bool(scope) + ".")
    if (room := limit / 2 - found.doubt) <= 0:
        return Gate(
            3,
            f"{option}: the two sides' buckets or roundings are too unlike, or too coarse, for "
            "any number of rows to tell. Record both in the same way.",
        )
    # The sampling error falls as the root of the rows, and settles the gate once it fits the room.
    rows = 2 / sum(1 / side.rows for side in sides)
    enough = roughly(rows * min((bounds.margin - found.doubt) / room, 1e100) ** 2)
    return Gate(3, f"{option}: too few rows to tell; about {enough} on each side would do.")


def _why_it_passes(bounds: Bounds, limit: float) -> str | None:
    if bounds.tv_upper is not None and bounds.tv_upper <= limit:
        return f"it has changed by at most {above(bounds.tv_upper)}"
    if bounds.range_upper is not None and bounds.range_upper <= limit:
        return f"no range's share has changed by more than {above(bounds.range_upper)}"
    if limit == 0:
        hidden = above(bounds.range_upper or bounds.tv_upper or 1.0)
        return f"no change shows, though one up to {hidden} could hide"
    return "no change larger than that is shown" if bounds.margin <= limit / 2 else None


def max_shift(shift: Shift, change: Change, limit: Limit) -> Gate:
    sign = 1 if limit.direction == "increase" else -1
    share, amount = (limit.amount, 0.0) if limit.relative else (0.0, limit.amount)
    least, most = sorted(sign * end - amount for end in shift.beyond(sign * share))
    moved = f"the {change.of}" + _from_to(change)
    remark = " The mean's interval is approximate." * isinstance(shift, MeanShift)
    if least > 0:
        return Gate(1, f"{limit.option} failed: {moved} is shown to exceed the limit.{remark}")
    if most <= 0:
        return Gate(0, f"{limit.option} passed: {moved} is shown to keep within it.{remark}")
    coarse = change.before_range or change.after_range or None in (change.before, change.after)
    remedy = "The buckets or limits may be too coarse." if coarse else "More rows may settle it."
    return Gate(3, f"{limit.option}: cannot tell whether {moved} passes the limit. {remedy}")


def _from_to(change: Change) -> str:
    if change.before is None or change.after is None:
        return ""
    return f" ({number(change.before)} before, {number(change.after)} after)"
