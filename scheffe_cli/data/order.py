"""As much of the rows' order as measuring their dependence needs."""

from dataclasses import dataclass

from scheffe_cli.arrays import Floats

ROWS_KEPT = 2**16


@dataclass(frozen=True, eq=False)
class RowOrder:
    head: Floats
    """The first values, in the order of their rows."""
    spread: Floats
    """Every k-th value of all n, with k = ceil(n / ROWS_KEPT)."""

    @classmethod
    def of(cls, values: Floats) -> "RowOrder":
        head, stride = values[:ROWS_KEPT].copy(), -(-len(values) // ROWS_KEPT)
        return cls(head, values[::stride].copy() if stride > 1 else head)
