"""A finished fit, and how its model is read from an optimum of the likelihood."""

from dataclasses import dataclass, field, replace

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.distributions.counts import DiscreteUniform
from scheffe_cli.distributions.model import Mixture, Model
from scheffe_cli.distributions.tabular import Categorical, Point
from scheffe_cli.fitting.likelihood import Estimate, Likelihood
from scheffe_cli.fitting.outliers import Stray

# More point masses than this are written as one table.
_MOST_POINTS = 8


@dataclass(frozen=True, eq=False)
class Solution:
    """An optimum of a likelihood, and how a model is read from it or from its resamples."""

    likelihood: Likelihood
    estimate: Estimate
    components: tuple[int, ...]
    """The copies that make up the main part, in order."""
    mixed: bool
    """Whether that part is written as a mixture."""
    extras: bool
    """Whether the model takes in the other copies, the outliers and the spikes."""

    @property
    def fitted(self) -> Model:
        return self.model(self.estimate, self.likelihood.bins.rows[None])

    def model(self, estimate: Estimate, rows: Floats) -> Model:
        """A batch, with a member for each of the estimate's."""
        k, members = estimate.k, np.arange(len(estimate.shares))
        copies = [estimate.parts.take(members * k + j) for j in range(k)]
        main, own = copies[self.components[0]], list(self.components)
        if self.mixed:
            weights = estimate.shares[:, own] / estimate.shares[:, own].sum(axis=1, keepdims=True)
            main = Model(Mixture, {"weights": weights}, tuple(copies[j] for j in own))
        if not self.extras:
            return main
        likelihood, bins = self.likelihood, self.likelihood.bins
        extras = [(estimate.shares[:, j], copies[j]) for j in range(k) if j not in own]
        groups = likelihood.outliers.models
        if likelihood.template.family.kind == "whole":
            groups = tuple(map(_on_whole_numbers, groups))
        extras += zip(likelihood.outliers.weights(rows).T, groups, strict=True)
        if (spikes := estimate.spikes[0]).any():
            extras += _point_masses(
                bins.first[spikes], likelihood.excess(estimate, rows)[:, spikes]
            )
        total = estimate.shares[:, own].sum(axis=1) + sum(weight for weight, _ in extras)
        if main.extras and extras:
            left = estimate.shares[:, 0] / total
            stated = (e.with_values(weight=e.values["weight"] * left) for e in main.extras)
            main = replace(main, extras=tuple(stated))
        for weight, extra in extras:
            main = main.with_extra(weight / total, extra)
        return main


@dataclass(frozen=True, eq=False)
class Fit:
    """A candidate made from the data, and the evidence for it."""

    model: Model
    score: float
    """The penalised log-likelihood, comparable only between fits to the same bins."""
    parameters: int
    stray: Stray = field(default_factory=Stray)
    solution: Solution | None = None

    def charged(self, price: float) -> "Fit":
        return replace(self, score=self.score - float(price))

    def unmixed(self) -> "Fit":
        """A mixture of one component, as that component."""
        assert self.solution is not None
        solution = replace(self.solution, mixed=False)
        return replace(self, model=solution.fitted, solution=solution)


def _point_masses(values: Floats, weights: Floats) -> list[tuple[Floats, Model]]:
    if len(values) <= _MOST_POINTS:
        return [(w, Model.single(Point, value=v)) for w, v in zip(weights.T, values, strict=True)]
    total = weights.sum(axis=1)
    return [
        (total, Model(Categorical, {"values": values[None], "probs": weights / total[:, None]}))
    ]


def _on_whole_numbers(group: Model) -> Model:
    if "low" not in group.values:
        return group
    low, high = np.ceil(group.values["low"]), np.floor(group.values["high"])
    return Model(DiscreteUniform, {"low": low, "high": high})
