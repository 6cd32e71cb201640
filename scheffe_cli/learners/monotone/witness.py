"""The coarse histogram that proves the certificate over all monotone distributions.

Let h' fall in J pieces, and let g be any falling distribution, with any start. Up to g's peak,
g - h' only rises, so h' exceeds g on one interval at most. After it, h' exceeds g on at most the
far end of each piece. That makes J + 1 intervals. Rounding changes nothing: g still has one peak,
h' has its inner edges between cells, and a first cell that h' covers only in part either adjoins
the first interval or takes its place.
"""

import numpy as np

from scheffe_cli.learners.candidate_set import Witness
from scheffe_cli.learners.monotone.draws import Draws
from scheffe_cli.learners.monotone.staircase import Staircase


def witness_for(fit: Staircase, draws: Draws) -> Witness:
    """The coarsening whose certificate should be least."""

    def certificate(coarse: Staircase) -> float:
        distance = fit.distance(coarse)
        sampling = np.sqrt(2 * (len(coarse.masses) + 1) / draws.n)
        # The norm is about the distance and the sample's own noise, added in quadrature.
        return float(distance + np.hypot(distance, 0.7 * sampling) + sampling)

    sizes = np.unique(np.geomspace(1, len(fit.masses), 32).round().astype(np.int64))
    coarse = min(map(fit.coarsened, sizes.tolist()), key=certificate)
    family = f"a {'rising' if draws.mirrored else 'falling'} distribution"
    return Witness(draws.model(coarse), len(coarse.masses) + 1, family, fit.distance(coarse))
