"""Outliers as the extras of a monotone distribution."""

from collections.abc import Iterator

from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.tabular import Point
from scheffe_cli.fitting.bins import bin_sample
from scheffe_cli.fitting.score import shape_parameter_price
from scheffe_cli.fitting.spikes import find_spikes
from scheffe_cli.learners.monotone.staircase import Staircase

_BINS = 30
_MOST_POINTS = 8


def extras_for(outliers: Sample, *, whole: bool) -> Iterator[tuple[int, Model]]:
    """A point for each value if they are few, or else a histogram; each with its count of draws."""
    if len(outliers.values) <= _MOST_POINTS:
        for value, count in zip(outliers.values.tolist(), outliers.counts.tolist(), strict=True):
            yield count, Model.single(Point, value=value)
        return
    edges = bin_sample(outliers, _BINS, find_spikes(outliers)).edges
    first, last = outliers.cells.edges(outliers.values[[0, -1]])
    bins = Staircase.of(outliers, first[0], edges, last[1])
    yield outliers.n, bins.segmented(2 * shape_parameter_price(outliers.n)).model(whole=whole)
