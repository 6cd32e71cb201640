"""One normal distribution from the data."""

from dataclasses import replace

import numpy as np

from scheffe_cli.arrays import floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.real_line import Normal
from scheffe_cli.fitting.score import parameter_price
from scheffe_cli.fitting.solution import Fit
from scheffe_cli.learners.candidate_set import CandidateSet
from scheffe_cli.learners.mixture import (
    learner_fitter,
    normal_witness,
    require_distinct,
    robust_mixtures,
)

_NORMAL_IQR = 1.349


def learn_gaussian(sample: Sample, *, extras: bool = False) -> CandidateSet:
    """The mixture learner's one component, beside the estimates that people would otherwise use."""
    require_distinct(sample, 2, "a normal distribution")
    fitter = learner_fitter(sample, extras=extras)
    robust = robust_mixtures(fitter, Normal, 1)[0].unmixed()
    fits = {"robust likelihood": robust}
    low, median, high = sample.quantile(floats(0.25, 0.5, 0.75))
    centred, shares = sample.values - median, sample.counts / sample.n
    mean = float(shares @ centred)
    rivals = {
        "mean and sd": (median + mean, float(np.sqrt(shares @ (centred - mean) ** 2))),
        "median and IQR": (median, (high - low) / _NORMAL_IQR),
    }
    lenient = replace(fitter, extras=False)
    for name, (centre, spread) in rivals.items():
        if 0 < spread < np.inf and sample.censoring is None:
            rival = lenient.judge(Model.single(Normal, mean=centre, sd=spread))
            # They are there to be compared with, so they rank below the robust fit.
            score = min(rival.score - 3 * parameter_price(sample.n), robust.score)
            fits[name] = Fit(rival.model, score - 1, 2)
    found = list(fits.values())
    return CandidateSet.of_fits(
        fits, lambda index: normal_witness(found[index], 1, "a normal distribution")
    )
