"""One normal distribution from the data."""

from dataclasses import replace
from math import nan

import numpy as np

from scheffe_cli.arrays import floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.real_line import Normal
from scheffe_cli.errors import InputError
from scheffe_cli.fitting.bins import bin_sample
from scheffe_cli.fitting.fitter import FitError, fit_model, judge
from scheffe_cli.fitting.likelihood import Estimate, Likelihood
from scheffe_cli.learners.candidate_set import CandidateSet, Witness

FREE_NORMAL = Model.single(Normal, mean=nan, sd=nan)
_NORMAL_IQR = 1.349


def require_distinct(sample: Sample, least: int, what: str) -> None:
    if (distinct := len(sample.values)) < least:
        found = (
            f"every value is {sample.values[0]:g}" if distinct == 1 else f"the data have {distinct}"
        )
        raise InputError(
            f"{what} needs at least {least} distinct values, but {found}. "
            "Use `scheffe fit`, which also tries discrete families."
        )


def learn_gaussian(sample: Sample) -> CandidateSet:
    """The robust fit, beside the two estimates that people would otherwise use."""
    require_distinct(sample, 2, "a normal distribution")
    bins = bin_sample(sample)
    try:
        fits = {"robust likelihood": fit_model(FREE_NORMAL, bins)}
    except FitError as error:
        raise InputError(f"no normal distribution can be fitted: {error}.") from None
    low, median, high = sample.quantile(floats(0.25, 0.5, 0.75))
    centred, shares = sample.values - median, sample.counts / sample.n
    mean = float((shares * centred).sum())
    sd = float(np.sqrt((shares * (centred - mean) ** 2).sum()))
    rivals = {
        "mean and sd": (median + mean, sd),
        "median and IQR": (median, (high - low) / _NORMAL_IQR),
    }
    likelihood = Likelihood(FREE_NORMAL, bins)
    for name, (centre, spread) in rivals.items():
        if 0 < spread < np.inf:
            model = Model.single(Normal, mean=centre, sd=spread)
            rival = judge(likelihood, Estimate(model, np.zeros(len(bins.counts), dtype=bool)))
            # On the same evidence the robust fit stands, so that the winner's name is stable.
            fits[name] = replace(rival, merit=rival.merit - 1)
    models = [fit.model for fit in fits.values()]
    return CandidateSet.of_fits(
        fits, lambda index: Witness(models[index], 1, "a normal distribution")
    )
