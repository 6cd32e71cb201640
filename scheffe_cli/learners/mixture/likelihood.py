"""Normal mixtures for the shared fitter, with the search's penalty and exact derivatives."""

from dataclasses import replace
from math import nan

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.distributions.model import Mixture, Model
from scheffe_cli.fitting.likelihood import Estimate, Likelihood
from scheffe_cli.learners.gaussian import FREE_NORMAL
from scheffe_cli.learners.mixture.frame import Frame


class MixtureLikelihood(Likelihood):
    def __init__(self, frame: Frame, k: int, background: Floats) -> None:
        """`background` holds the bin masses of the components that describe outliers."""
        template = Model.single(Mixture, *[FREE_NORMAL] * k, weights=np.full(k, nan))
        super().__init__(template, frame.bins)
        self.frame = frame
        self.flat = background / (background.sum() or 1)

    def solve(
        self, start: Estimate, counts: Floats, iterations: int, *, reflect: bool = False
    ) -> tuple[Model, Floats, Floats]:
        """The background stays at its level, which the search has fitted."""
        kept = ~start.aside
        share = self.bins.counts[kept].sum() / self.bins.n / self.explained(start)[kept].sum()
        objective = replace(
            self.frame.objective(),
            counts=counts.T / self.frame.ties.copies,
            kept=kept & ~self.frame.ties.spikes,
            background=share * start.background * self.flat,
        )
        origin = self.frame.mixtures(start.model).repeat(
            counts.shape[1] // len(start.model), axis=0
        )
        origin[:, 0] += np.log(share * (1 - start.background))
        mixtures, values = objective.improve(origin, iterations, 1e-3)
        if reflect:
            mixtures = 2 * origin - mixtures
        return self.frame.model(mixtures), np.full(len(values), start.background), values
