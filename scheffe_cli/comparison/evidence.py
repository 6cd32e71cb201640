"""Counts of rows in sets, turned into bounds. Numbers and labels share this."""

from dataclasses import dataclass

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.bounds.two_sample import (
    Tables,
    distance_lower,
    gap_allowance,
    log_levels_of_unions,
)
from scheffe_cli.comparison.result import Miss, Side
from scheffe_cli.comparison.settings import CompareSettings

# Shares of δ. A small one costs little, since an allowance grows only as the root of its log.
UNSHARED_ROWS, EACH_UPPER_BOUND, QUANTILES = 0.02, 0.01, 0.08
NUMBERS = {"listed ranges": 0.85, "any range": 0.005, "unions": 0.025}
LABELS = {"each label": 0.57, "unions": 0.40}
# Statistics that a gate limits get this share first, and the shares above divide the rest.
_LIMITED = 0.5


def shares_of_delta(
    settings: CompareSettings, among: int
) -> tuple[float, dict[float | None, float]]:
    """For one column of numbers: its δ for the shares above, and the chance for each statistic."""
    whole, limited = settings.delta / among, {limit.level for limit in settings.limits}
    rest = whole * (1 - _LIMITED * bool(limited))
    each = QUANTILES * rest / max(len({*settings.levels} - limited), 1)
    chances = dict.fromkeys((None, *settings.levels), each)
    return rest, chances | {level: _LIMITED * whole / len(limited) for level in limited}


@dataclass(frozen=True)
class Evidence:
    before: Side
    after: Side
    delta: float

    @property
    def sizes(self) -> tuple[int, int]:
        return self.before.effective_rows, self.after.effective_rows

    @property
    def margin(self) -> float:
        return gap_allowance(*self.sizes, EACH_UPPER_BOUND * self.delta)

    def tables(self, before: Floats, after: Floats, *, of_values: bool = False) -> Tables:
        """From the rows in each set, among all the rows or only those that hold a value."""
        cells = []
        for side, inside in ((self.before, before), (self.after, after)):
            total = side.effective_n if of_values else side.effective_rows
            counted = np.minimum(side.effective(inside), total)
            cells += [counted, total - counted]
        return Tables(*cells)

    def lower(self, tables: Tables, log_levels: Floats) -> tuple[float, int | None]:
        return distance_lower(tables, log_levels, *self.sizes, UNSHARED_ROWS * self.delta)

    def lower_by_unions(self, before: Floats, after: Floats, share: float) -> float:
        """From the rows in disjoint cells, of which those that have lost the most are joined."""
        filled = before + after > 0
        before, after = before[filled], after[filled]
        losses = before / self.before.rows - after / self.after.rows
        order = np.argsort(-losses / np.sqrt(before + after), kind="stable")
        before, after = before[order], after[order]
        tables = self.tables(before.cumsum()[:-1], after.cumsum()[:-1])
        return self.lower(tables, log_levels_of_unions(before + after, share * self.delta))[0]

    def upper(self, before: Floats, after: Floats) -> float | None:
        """On the distance, from the rows at each distinct value, the missing ones among them."""
        distance = np.abs(before / self.before.rows - after / self.after.rows).sum() / 2
        return float(distance + self.margin) if distance + self.margin < 1 else None

    def missing(self) -> Miss:
        before, after = (side.missing / side.rows for side in (self.before, self.after))
        return Miss(before, after, missing=True)
