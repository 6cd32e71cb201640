"""Fits that need no search: a table's probabilities are the data's own shares."""

from dataclasses import replace

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.tabular import Categorical, Point
from scheffe_cli.fitting.fitter import FitError, Fitter
from scheffe_cli.fitting.likelihood import FLOOR
from scheffe_cli.fitting.score import parameter_price
from scheffe_cli.fitting.solution import Fit

_MOST_NUMERIC_VALUES = 10_000


def fit_table(template: Model, fitter: Fitter) -> Fit:
    sample, shift = fitter.sample, template.values.get("shift", np.zeros(1))
    if template.family is Point:
        commonest = sample.values[[sample.counts.argmax()]]
        model, parameters = template.with_values(value=commonest - shift), 1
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
    fit = replace(judge(model, fitter), parameters=parameters)
    return fit.charged(parameters * parameter_price(sample.n))


def _shares(template: Model, sample: Sample, shift: Floats) -> Floats:
    if template.family is Categorical:
        return sample.mass_at(template.values["values"][0] + shift)
    edges = template.values["edges"][0] + shift
    below = sample.below(edges)
    if template.family.kind == "continuous":
        below[-1] = sample.cdf(edges)[-1]
    return np.diff(below)


def judge(model: Model, fitter: Fitter) -> Fit:
    """Score a model as it stands.

    Bins would hide how well a list of atoms has placed them, so it is judged cell by cell. To be
    on the scale of the rest, each cell's mass then counts as a density over its whole bin.
    """
    sample, bins, distribution = fitter.sample, fitter.bins, model.distribution()
    if distribution.has("continuous") or distribution.has("whole") or bins.ranges:
        return fitter.judge(model)
    if sample.labels is not None:
        masses, scale = distribution.mass_at(sample.values), 0.0
    else:
        lower, upper = sample.cells.edges(sample.values)
        masses = distribution.between(np.stack([lower, upper]))[0]
        own = bins.edges.searchsorted(sample.values, "right") - 1
        ratios = np.nan_to_num(np.log(np.diff(bins.edges)[own]) - np.log(upper - lower))
        # An outlier that stands alone is an atom in every candidate.
        alone = fitter.outliers.outlying & (bins.first == bins.last)
        scale = sample.counts @ (ratios * ~alone[own])
        scale -= special.xlogy(bins.counts, bins.own_fit / bins.n).sum()
    return Fit(model, float(sample.counts @ np.log(masses.clip(FLOOR)) + scale), 0)
