"""A mixture of normal distributions from the data."""

from math import nan

import numpy as np

from scheffe_cli.distributions.model import Mixture, Model
from scheffe_cli.learning.bins import bin_sample
from scheffe_cli.learning.entrants import Entrants, Witness
from scheffe_cli.learning.fitter import fit_model
from scheffe_cli.learning.gaussian import FREE_NORMAL, require_distinct
from scheffe_cli.samples.sample import Sample


def learn_mixture(sample: Sample, k: int | None = None) -> Entrants:
    require_distinct(sample, 2 * (k or 1), "a mixture of normals")
    bins, sizes = bin_sample(sample), [k] if k else [1, 2, 3]
    fits = {
        f"{size} components": fit_model(
            Model.single(Mixture, *[FREE_NORMAL] * size, weights=np.full(size, nan)), bins
        )
        for size in sizes
    }
    witnesses = [
        Witness(fit.model, 2 * size - 1, f"a mixture of at most {size} normals")
        for size, fit in zip(sizes, fits.values(), strict=True)
    ]
    return Entrants.of_fits(fits, witnesses.__getitem__)
