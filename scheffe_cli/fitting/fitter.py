"""The one fitter: binned maximum likelihood that may set stray draws aside."""

from dataclasses import dataclass, field, replace
from math import log

import numpy as np

from scheffe_cli.arrays import Bools
from scheffe_cli.distributions.model import Model
from scheffe_cli.fitting import stray
from scheffe_cli.fitting.bins import Bins
from scheffe_cli.fitting.coordinates import free_parameters
from scheffe_cli.fitting.likelihood import Estimate, Likelihood
from scheffe_cli.fitting.scoring import FLOOR
from scheffe_cli.fitting.starts import starts_for
from scheffe_cli.fitting.stray import MOST_STRAY, Stray

_ROUNDS = 4
# A background only polishes a fit, so it is tried on those already this close, in KL.
_CLOSE = 2e-3
_LEAST_BACKGROUND_DRAWS = 20


class FitError(Exception):
    """This family cannot be fitted to these data; the message says why."""


@dataclass(frozen=True, eq=False)
class Fit:
    """A candidate made from the data, and the evidence for it."""

    model: Model
    merit: float
    """The penalised log-likelihood, comparable only between fits to the same bins."""
    parameters: int
    stray: Stray = field(default_factory=Stray)
    origin: tuple[Likelihood, Estimate] | None = None
    """What the bootstrap needs to repeat the fit."""


def fit_model(template: Model, bins: Bins) -> Fit:
    """Fit the parameters that the template leaves out. With none left out, only judge it."""
    likelihood = Likelihood(template, bins)
    iterations = 200 if template.components else 40
    nothing, outer = np.zeros(len(bins.counts), dtype=bool), stray.outside_core(bins)

    def started(aside: Bools) -> Estimate:
        return Estimate(starts_for(template, bins.sketch(~aside)), aside)

    first = started(outer)
    if template.needs_fitting() and not template.components:
        # A start's support already spans the core of the data, if any member's can.
        _require_possible(bins, _within_ends(first.model, bins) | outer)
    found = [settle(likelihood, first, iterations)]
    if outer.any() and (found[0].aside.any() or template.components):
        found.append(settle(likelihood, started(nothing), iterations))
    if all(estimate.aside.any() for estimate in found):
        found.append(likelihood.improve(started(nothing), iterations))
    return best_fit(likelihood, found, iterations)


def settle(likelihood: Likelihood, start: Estimate, iterations: int) -> Estimate:
    """Fit, and choose the bins to set aside, in turn until they agree."""
    bins = likelihood.bins
    estimate = likelihood.improve(start, iterations)
    for _ in range(_ROUNDS):
        aside = stray.worth_setting_aside(bins, likelihood.explained(estimate), estimate.aside)
        if (aside == estimate.aside).all() or bins.counts[aside].sum() > MOST_STRAY * bins.n:
            break
        estimate = likelihood.improve(replace(estimate, aside=aside), iterations)
    return estimate


def best_fit(likelihood: Likelihood, estimates: list[Estimate], iterations: int) -> Fit:
    """The best estimate, or the same over a background: outliers may lie under the bulk too."""
    bins = likelihood.bins
    fit, estimate = max(
        ((judge(likelihood, e), e) for e in estimates), key=lambda pair: pair[0].merit
    )
    near = likelihood.flat[estimate.aside].sum()
    draws = bins.counts[estimate.aside & (likelihood.flat > 0)].sum()
    close = stray.lack_of_fit(bins, likelihood.explained(estimate), estimate.aside) < _CLOSE
    if close and draws >= _LEAST_BACKGROUND_DRAWS:
        level = min(draws / bins.n / near, MOST_STRAY)
        start = Estimate(estimate.model, estimate.aside & (likelihood.flat == 0), float(level))
        fit = max(
            fit, judge(likelihood, settle(likelihood, start, iterations)), key=lambda f: f.merit
        )
    _check(likelihood, fit)
    return fit


def judge(likelihood: Likelihood, estimate: Estimate) -> Fit:
    """Price an estimate: BIC's penalty for its parameters, and the price of what it set aside."""
    bins, masses = likelihood.bins, likelihood.explained(estimate)
    # Only an excess can be stray: a model must answer for mass it puts where the data are not.
    aside = estimate.aside & (bins.counts > stray.expected_counts(bins, masses, estimate.aside))
    parameters = free_parameters(likelihood.template)
    merit = stray.priced_likelihood(bins, masses, aside) - parameters * log(bins.n) / 2
    expected = stray.expected_counts(bins, masses, aside)
    if estimate.background:
        floor = estimate.background * likelihood.flat
        flooded = (floor > masses / 2) & (bins.counts > 0) & ~aside
        expected, aside = expected * (1 - floor / np.maximum(masses, FLOOR)), aside | flooded
        shown = (bins.counts - expected)[flooded].sum()
        # Beside strays farther out it only continues them inward, and needs no price of its own.
        merit -= stray.DRAW_PRICE * shown + (
            0 if estimate.aside.any() else 2 * stray.run_price(bins.n)
        )
        # A background that shows almost nowhere by itself is only a patch for a wrong shape.
        if shown < 0.2 * estimate.background * bins.n:
            merit = -np.inf
    set_aside = stray.describe(bins, expected, aside)
    # Past a few outliers, each further one is more likely part of the shape.
    merit -= bins.n * set_aside.share**2
    if np.isnan(merit) or set_aside.share > MOST_STRAY:
        merit = -np.inf
    return Fit(estimate.model, float(merit), parameters, set_aside, (likelihood, estimate))


def _within_ends(model: Model, bins: Bins) -> Bools:
    low, high = model.distribution().ends()
    return ~((bins.edges[1:] <= low) | (bins.edges[:-1] > high))


def _require_possible(bins: Bins, possible: Bools) -> None:
    if bins.counts[~possible].sum() > MOST_STRAY * bins.n:
        raise FitError(f"over {MOST_STRAY:.0%} of the values are impossible under it")


def _check(likelihood: Likelihood, fit: Fit) -> None:
    if not fit.parameters:
        return
    bins = likelihood.bins
    if not fit.model.distribution().has("continuous"):
        _require_possible(bins, likelihood.masses(fit.model)[:, 0] > 0)
    _require_possible(bins, _within_ends(fit.model, bins))
    valid = all(
        domain.allows(node.values[key]).all()
        for node in fit.model.walk()
        for key, domain in node.family.parameters.items()
    )
    if not valid or fit.merit == -np.inf:
        raise FitError("no valid parameters were found")
