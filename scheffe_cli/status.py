"""What a gate found, and the exit status of several findings."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Gate:
    status: Literal[0, 1, 3]
    message: str


def worst_status(statuses: Iterable[int]) -> int:
    """Bad input outranks a failed gate, which outranks too few rows."""
    return max(statuses, key=(0, 3, 1, 2).index, default=0)
