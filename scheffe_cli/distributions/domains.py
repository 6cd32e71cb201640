"""The values that a parameter may take. Specs, the fitter and the JSON Schema all read these."""

from dataclasses import dataclass
from math import inf
from typing import Literal

import numpy as np

from scheffe_cli.arrays import Bools, Floats

# How the fitter moves a parameter. "lower" and "upper" are the ends of the support; a parameter
# that is "held" cannot be moved by small steps.
Motion = Literal["location", "log", "logit", "linear", "lower", "upper", "simplex", "held"]


@dataclass(frozen=True, eq=False)
class Domain:
    meaning: str
    motion: Motion
    least: float = -inf
    most: float = inf
    open_below: bool = False
    whole: bool = False
    listed: bool = False
    """Whether one member takes a list of such values, rather than one."""

    def allows(self, value: Floats) -> Bools:
        above = value > self.least if self.open_below else value >= self.least
        allowed = np.isfinite(value) & above & (value <= self.most)
        return allowed & (value == np.floor(value)) if self.whole else allowed


_EXACT = 2.0**53

LOCATION = Domain("a finite number", "location")
REAL = Domain("a finite number", "linear")
LOWER_END = Domain("a finite number", "lower")
UPPER_END = Domain("a finite number", "upper")
POSITIVE = Domain("a number above 0", "log", least=0, open_below=True)
POSITIVE_LOWER_END = Domain("a number above 0", "lower", least=0, open_below=True)
NON_NEGATIVE = Domain("a number from 0 to 1e15", "log", least=0, most=1e15)
ABOVE_ONE = Domain("a number above 1", "log", least=1, open_below=True)
PROBABILITY = Domain("a probability from 0 to 1", "logit", least=0, most=1)
CHANCE = Domain("a probability above 0, at most 1", "logit", least=0, most=1, open_below=True)
COUNT = Domain("a whole number, 0 or more", "held", least=0, most=_EXACT, whole=True)
WHOLE_LOWER_END = Domain("a whole number", "lower", least=-_EXACT, most=_EXACT, whole=True)
WHOLE_UPPER_END = Domain("a whole number", "upper", least=-_EXACT, most=_EXACT, whole=True)
VALUE = Domain("a number or a label", "held")
VALUES = Domain("a list of numbers or of labels", "held", listed=True)
EDGES = Domain("a rising list of finite numbers", "held", listed=True)
WHOLE_EDGES = Domain(
    "a rising list of whole numbers", "held", least=-_EXACT, most=_EXACT, whole=True, listed=True
)
SHARES = Domain("a list of probabilities that sum to 1", "simplex", least=0, most=1, listed=True)
