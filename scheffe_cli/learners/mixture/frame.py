"""The sample as the mixture learner sees it: bins, where the bulk lies, and its ties."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from scheffe_cli.arrays import Bools, Floats, floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.model import Mixture, Model
from scheffe_cli.distributions.real_line import Normal
from scheffe_cli.fitting.bins import Bins, bin_sample
from scheffe_cli.learners.mixture.objective import Objective
from scheffe_cli.learners.mixture.ties import Ties, find_ties

_BINS = 120, 300
_FEW, _FEW_DRAWS, _FEW_AT_MOST = 0.035, 3, 0.1
_FAR = 1.5
"""Widths of the bulk from its middle: 5.4 sds, when the data are normal."""


@dataclass(frozen=True, eq=False)
class Frame:
    bins: Bins
    ties: Ties
    few: float
    """The bulk is the data without this share at each end. Nothing heavier is called far."""
    middle: float
    width: float

    @classmethod
    def of(cls, sample: Sample) -> "Frame":
        bins = bin_sample(sample, int(np.clip(2 * sqrt(sample.n), *_BINS)))
        ties = find_ties(sample, bins)
        used = (bins.counts > 0) & ~ties.spikes
        ranks = np.cumsum(bins.counts[used])
        few = float(np.clip(_FEW_DRAWS / ranks[-1], _FEW, _FEW_AT_MOST))
        low, high = ranks.searchsorted(floats(few, 1 - few) * ranks[-1] + floats(0.25, -0.25))
        bottom, top = float(bins.first[used][low]), float(bins.last[used][high])
        width = max(top - bottom, 4 * ties.least_sd) or float(np.diff(bins.first[used]).min())
        return cls(bins, ties, few, bottom / 2 + top / 2, width)

    @property
    def n(self) -> float:
        """How many independent draws the sample is worth."""
        return self.bins.n / self.ties.copies

    @property
    def edges(self) -> Floats:
        return (self.bins.edges - self.middle) / self.width

    @property
    def near(self) -> Bools:
        return (self.edges[1:] > -_FAR) & (self.edges[:-1] < _FAR)

    def far_components(self, mixture: Floats) -> Bools:
        """Light components that lie far from the bulk, or are wider than all of it."""
        light = np.exp(mixture[0]) < self.few + 1 / self.n
        far: Bools = light & ((np.abs(mixture[1]) > _FAR) | (mixture[2] > 0))
        return far

    def objective(self) -> Objective:
        """Far from the bulk, draws beyond about twice what is expected pull no harder."""
        counts = self.bins.counts / self.ties.copies
        # Near it, that holds only for a lone draw that is thousands of times too unlikely.
        doubt = np.where(self.near, np.exp(-9 * counts), 1 / (2 + 6 / np.sqrt(counts)))
        least_sd = max(self.ties.least_sd / self.width, 1e-14)
        return Objective(
            self.edges, counts[None], self.bins.focus, ~self.ties.spikes, doubt, least_sd
        )

    def model(self, mixtures: Floats) -> Model:
        """A batch of mixtures in the data's units."""
        weights = np.exp(mixtures[:, 0])
        means, sds = self.middle + self.width * mixtures[:, 1], self.width * np.exp(mixtures[:, 2])
        parts = tuple(
            Model(Normal, {"mean": mean, "sd": sd}) for mean, sd in zip(means.T, sds.T, strict=True)
        )
        return Model(Mixture, {"weights": weights / weights.sum(axis=1, keepdims=True)}, parts)

    def mixtures(self, model: Model) -> Floats:
        """The inverse of `model`."""
        means, sds = (
            np.column_stack(np.broadcast_arrays(*(part.values[key] for part in model.components)))
            for key in ("mean", "sd")
        )
        rows = (
            np.log(model.values["weights"]),
            (means - self.middle) / self.width,
            np.log(sds / self.width),
        )
        return np.stack(np.broadcast_arrays(*rows), axis=1)
