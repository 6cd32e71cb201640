"""The one score: a fit's log-likelihood, less a price for everything that it had to be told."""

from dataclasses import dataclass
from math import log

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats
from scheffe_cli.distributions.bounded import Triangular
from scheffe_cli.distributions.domains import COUNT
from scheffe_cli.distributions.model import Model
from scheffe_cli.fitting.bins import Bins
from scheffe_cli.fitting.coordinates import free_parameters, free_slots

# For each draw that is called an outlier. A slight misfit is then never enough, however large n is.
DRAW_PRICE = 0.2
# For each parameter of a shape that has no name. Such a shape is meant to predict, not to be the
# truth, so this is nearer to AIC's price than to BIC's.
_SHAPE_PRICE, _DEAR_PARAMETERS = 1.4, 4
# However many the draws, a parameter that gains less than this on each is not worth stating.
_LEAST_GAIN = 3e-5

# What a family must gain on the plainest to be named instead. Whole numbers are most often counts,
# so those win a dead heat with a rounded density.
_FAMILY_PRICES = {
    -0.5: "poisson binomial geometric negative-binomial bernoulli zipf",
    0.0: "mixture point categorical histogram buckets",
    0.25: "normal",
    0.5: "t",
    1.0: "lognormal exponential gamma weibull logistic pareto",
    1.5: "laplace uniform discrete-uniform",
    3.0: "half-normal loglogistic inverse-gaussian gpd gev triangular",
    5.0: "burr pearson3 log-pearson3",
}
_BY_NAME = {name: price for price, names in _FAMILY_PRICES.items() for name in names.split()}
_USUAL_PRICE = 2.0
# Whole numbers whose median is past this are more often measured than counted.
_LARGEST_COUNTS, _MEASURED_PRICE = 30, 3.0
_REFUTED_AT = 0.1
END_PRICE = 3.0


def family_price(model: Model) -> float:
    return sum(_BY_NAME.get(node.family.name, _USUAL_PRICE) for node in model.walk())


def parameter_price(n: float) -> float:
    """BIC's."""
    return log(n) / 2


def group_price(n: float) -> float:
    """For a group of outliers: saying how heavy it is, and where."""
    return 2 + parameter_price(n)


def measured(median: float) -> bool:
    return abs(median) > _LARGEST_COUNTS


def named_price(template: Model, n: float, median: float) -> float:
    """BIC's price for the free parameters, and the family's own."""
    # A whole-number end is found exactly, so it cannot chase noise as BIC supposes.
    exact = sum(slot.domain.whole and slot.domain is not COUNT for slot in free_slots(template))
    doubt = _MEASURED_PRICE * (template.family.kind == "whole" and measured(median))
    parameters = free_parameters(template) - exact
    # AICc's correction, without which a handful of draws would favour many parameters.
    few = parameters * (parameters + 1) / max(n - parameters - 1, 1)
    return parameters * parameter_price(n) + few + family_price(template) + doubt


def shape_parameter_price(n: float) -> float:
    return max(_SHAPE_PRICE, _LEAST_GAIN * n)


def shape_price(parameters: int, n: float) -> float:
    """For a mixture, a spliced tail or a table. The first parameters cost as a family's do, so
    that a family is not given up lightly, and the rest are cheap."""
    dear = min(parameters, _DEAR_PARAMETERS)
    return dear * parameter_price(n) + (parameters - dear) * shape_parameter_price(n)


@dataclass(frozen=True)
class Misfit:
    """The G statistic on groups of bins, and its degrees of freedom."""

    deviance: float
    freedom: int

    def excess(self, level: float) -> float:
        """The log-likelihood lost beyond what chance passes with this probability."""
        return max(self.deviance - float(special.chdtri(self.freedom, level)), 0) / 2

    @property
    def refutes(self) -> bool:
        return self.excess(_REFUTED_AT) > 0


def misfit(counts: Floats, expected: Floats, parameters: int) -> Misfit:
    """The groups have about equal expected counts, and smaller ones in the tails."""
    n = counts.sum()
    size = int(np.clip(n**0.4, 3, 40))
    tails = np.geomspace(4, n / size, 4)[:-1] / n if n > 20 * size else np.zeros(0)
    levels = np.r_[0, tails, np.arange(1, size) / size, 1 - tails]
    starts = np.unique(np.r_[0, expected.cumsum()].searchsorted(levels * expected.sum()))
    starts = starts[starts < len(expected)]
    seen, due = np.add.reduceat(counts, starts), np.add.reduceat(expected, starts)
    freedom = max(int(np.count_nonzero(due > 0.5)) - 1 - parameters, 1)
    return Misfit(2 * float(special.kl_div(seen, due).sum()), freedom)


def has_hard_end(template: Model) -> bool:
    """Whether a fitted parameter says where the values stop."""
    slots = [slot for slot in free_slots(template) if not slot.node]
    return template.family is Triangular or any(s.is_end or s.key == "shift" for s in slots)


def hard_end_price(bins: Bins, misfit: Misfit) -> float:
    """An end rules out the next value past it, so the evidence for it must be clear. Any misfit
    counts twice, and censored rows, which hide where the data end, count against it."""
    hidden = log(bins.n) * (bins.ranges is not None)
    return END_PRICE + misfit.excess(_REFUTED_AT / 10) + hidden
