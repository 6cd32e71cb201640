"""Fits that need no search: a table's probabilities are the data's own shares."""

from dataclasses import replace
from math import log

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.tabular import Categorical, Point
from scheffe_cli.fitting.bins import Bins
from scheffe_cli.fitting.fitter import Fit, FitError, fit_model
from scheffe_cli.fitting.scoring import FLOOR

_MOST_NUMERIC_VALUES = 10_000


def fit_table(template: Model, sample: Sample, bins: Bins) -> Fit:
    shift = template.values.get("shift", np.zeros(1))
    if template.family is Point:
        model, parameters = (
            template.with_values(value=sample.values[[sample.counts.argmax()]] - shift),
            1,
        )
    else:
        if np.isnan(template.values.get("values", 0)).any():
            if sample.labels is None and len(sample.values) > _MOST_NUMERIC_VALUES:
                raise FitError(f"there are more than {_MOST_NUMERIC_VALUES:,} distinct values")
            template = template.with_values(values=sample.values[None] - shift)
        shares = _shares(template, sample, shift)
        if not shares.any():
            raise FitError("none of the values is possible under it")
        model, parameters = template.with_values(probs=shares[None] / shares.sum()), len(shares) - 1
    if broken := [rule for holds, rule in model.rules() if not holds.all()]:
        raise FitError(broken[0])
    if sample.labels is not None:
        return judge_on_labels(model, sample, parameters)
    fit = fit_model(model, bins)
    return replace(
        fit, merit=fit.merit - parameters * log(sample.n) / 2, parameters=parameters, origin=None
    )


def _shares(template: Model, sample: Sample, shift: Floats) -> Floats:
    if template.family is Categorical:
        values = template.values["values"][0] + shift
        return sample.mass_at(values)
    edges = template.values["edges"][0] + shift
    below = sample.below(edges)
    if template.family.kind == "continuous":
        below[-1] = sample.cdf(edges)[-1]
    return np.diff(below)


def judge_on_labels(model: Model, sample: Sample, parameters: int = 0) -> Fit:
    """Labels have no order, so they are never binned."""
    masses = np.maximum(model.distribution().mass_at(sample.values), FLOOR)
    likelihood = float((sample.counts * np.log(masses)).sum())
    return Fit(model, likelihood - parameters * log(sample.n) / 2, parameters)
