"""The monotone learner's finalists, all judged on the same bins."""

from math import log

from scipy import special

from scheffe_cli.learning.entrants import Entrants
from scheffe_cli.learning.fitter import Fit
from scheffe_cli.learning.monotone.staircase import Staircase
from scheffe_cli.learning.monotone.steps import birge_histogram, merged_steps, step_price
from scheffe_cli.learning.monotone.support import find_support
from scheffe_cli.learning.monotone.witness import witness_for
from scheffe_cli.samples.sample import Sample


def learn_monotone(
    sample: Sample, *, increasing: bool = False, low: float | None = None, high: float | None = None
) -> Entrants:
    support = find_support(sample, increasing=increasing, low=low, high=high)
    draws = support.draws
    made = {"merged steps": (merged_steps(support), step_price(draws.n))}
    made["Birgé histogram"] = birge_histogram(support), log(draws.n) / 2

    def judged(fit: Staircase, price: float) -> Fit:
        merit = special.xlogy(fit.masses, fit.heights).sum() - price * len(fit.masses)
        return Fit(draws.model(fit), float(merit), len(fit.masses) - 1, support.stray)

    shapes = [shape for shape, _ in made.values()]
    fits = {name: judged(*pair) for name, pair in made.items()}
    return Entrants.of_fits(fits, lambda index: witness_for(shapes[index], draws))
