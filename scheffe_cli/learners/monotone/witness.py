"""The coarse histogram that proves the certificate over all monotone distributions.

A falling histogram of J pieces exceeds any falling distribution on at most J + 1 intervals, through
any cells. docs/monotone.md has the proof.
"""

import numpy as np

from scheffe_cli.learners.candidate_set import Witness
from scheffe_cli.learners.monotone.staircase import Staircase
from scheffe_cli.learners.monotone.support import Support


def witness_for(fit: Staircase, support: Support, extra: float) -> Witness:
    """The coarsening whose certificate should be least. `extra` is the weight of the extras."""
    if not (cells := support.sample.cells).exact:
        # Flat inside each cell that holds an edge, which changes no cell's mass.
        edges = np.unique(np.clip(np.r_[cells.edges(fit.edges)], fit.edges[0], fit.edges[-1]))
        fit = Staircase(edges, np.diff(np.interp(edges, fit.edges, fit.cumulative))).falling()

    def certificate(refinement: tuple[list[int], float]) -> float:
        kept, distance = refinement
        sampling = np.sqrt(2 * len(kept) / fit.cumulative[-1])
        # The norm is about the distance and the sample's own noise, added in quadrature.
        return float(distance + np.hypot(distance, 0.7 * sampling) + sampling)

    coarse = fit.keeping(np.array(min(fit.refinements(), key=certificate)[0]))
    return Witness(
        coarse.model(whole=support.whole, mirrored=support.mirrored),
        len(coarse.masses) + 1,
        f"a {'rising' if support.mirrored else 'falling'} distribution",
        fit.distance(coarse) + extra,
    )
