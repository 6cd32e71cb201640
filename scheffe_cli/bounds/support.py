"""The lower bound on TV(p, h) from values that a fixed h cannot give."""

from dataclasses import replace

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.bounds.allowances import Allowances
from scheffe_cli.bounds.deviations import least_probability
from scheffe_cli.bounds.lower import Evidence
from scheffe_cli.data.lattice import NOISE
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.distributions.tabular import Histogram
from scheffe_cli.distributions.term import Term
from scheffe_cli.scheffe_sets.landmarks import at_atoms
from scheffe_cli.scheffe_sets.layer import Subset


def on_impossible_values(outside: Evidence, allowances: Allowances) -> Evidence:
    """TV(p, h) >= p(where h has no mass), a fixed set. One such value makes this positive."""
    counts = np.round(outside.distance * allowances.n, 3)
    counts = np.where(outside.distance > 0, np.maximum(counts, 1), 0)
    least = least_probability(counts, allowances.n, allowances.chance_each("supports"))
    return replace(outside, distance=least)


def impossible(subset: Subset, sample: Sample, known: Floats | None = None) -> Evidence:
    """In place of a distance: each one's share of impossible draws, or a little less.

    It may be given as 0 where it is no more than a distance that is already `known`.
    """
    found = np.zeros((5, len(subset.row_of)))
    for (_, place), members in zip(subset.places, subset.members, strict=True):
        floor = 0 if known is None else np.maximum(known[place], 0)
        if (_most_outside(members, sample) > floor).any():
            found[:, place] = np.broadcast_arrays(*_outside(members, sample))
    return Evidence(*found)


def _most_outside(members: Distribution, sample: Sample) -> Floats:
    """A quick upper limit, which settles the usual case: one density with no holes."""
    term = members.terms[0]
    if len(members.terms) > 1 or term.kind != "continuous" or isinstance(term.family, Histogram):
        return np.ones(1)
    low, high = term.ends
    start, stop = sample.values.searchsorted(low, "left"), sample.values.searchsorted(high, "right")
    return (sample.n - sample.cumulative[stop] + sample.cumulative[start]) / sample.n


def _outside(members: Distribution, sample: Sample) -> tuple[Floats, ...]:
    """In units of the sample's CDF, the support covers some stretches and leaves the others."""
    covered = [_stretches(term, sample) for term in members.terms]
    width = max(part.shape[2] for part in covered)
    starts, stops = np.concatenate(
        [np.broadcast_to(part, (*part.shape[:2], width)) for part in covered], axis=1
    )
    gap_starts = np.r_[np.zeros((1, width)), np.sort(stops, axis=0)]
    gaps = np.maximum(np.r_[np.sort(starts, axis=0), np.ones((1, width))] - gap_starts, 0)
    widest = gaps.argmax(axis=0), np.arange(width)
    share, start, seen = gaps.sum(axis=0), gap_starts[widest], gaps[widest]
    half = 0.5 / sample.n
    low, high = sample.quantile(start + half), sample.quantile(start + seen - half)

    if len(off := _off_the_whole_numbers(members, sample)):
        # The place to name is the stretch between two of its values that holds the most draws.
        values = sample.values[off]
        stretch = np.floor(values - _fraction(members))
        firsts = np.flatnonzero(np.r_[True, stretch[1:] != stretch[:-1]])
        counts = np.add.reduceat(sample.counts[off], firsts)
        worse, most = counts.sum() / sample.n > share, counts.argmax()
        low = np.where(worse, values[firsts[most]], low)
        high = np.where(worse, values[np.r_[firsts[1:], 0][most] - 1], high)
        seen = np.where(worse, counts.max() / sample.n, seen)
        share = np.maximum(share, counts.sum() / sample.n)
    return share, low, high, np.zeros(1), seen


def _stretches(term: Term, sample: Sample) -> Floats:
    """The sample's CDF at the start and the end of each piece of the support that has mass."""
    if term.kind == "atoms":
        atoms = at_atoms(Distribution((term,)))
        starts, stops, masses = sample.below(atoms), sample.cdf(atoms), term.mass_at(atoms)
    else:
        low, high = np.broadcast_arrays(*term.ends)
        cuts, masses = np.stack([low, high]), term.total[None]
        if isinstance(term.family, Histogram):
            inner = np.clip(term.corners()[-1], low, high)
            cuts = np.stack(np.broadcast_arrays(low, *inner, high))
            masses = term.between(np.r_[cuts[:-1], np.full_like(cuts[:1], np.inf)])
        starts = sample.before(sample.cells.edges(cuts[:-1])[0])
        stops = sample.before(sample.cells.edges(cuts[1:])[1])
    return np.where(masses > 0, np.stack([starts, stops]), 0.0)


def _fraction(members: Distribution) -> Floats:
    """The distinct fractions by which the first terms are shifted."""
    shift = members.terms[0].shift
    return np.unique(0.0 if shift is None else shift % 1)


def _off_the_whole_numbers(members: Distribution, sample: Sample) -> Ints:
    """The places of the values whose cells a lone family of whole numbers cannot reach."""
    term = members.terms[0]
    shifts = _fraction(members)
    if len(members.terms) > 1 or term.kind != "whole" or len(shifts) > 1:
        return np.empty(0, dtype=np.int64)
    own = sample.values - shifts[0]
    apart = np.abs(own - np.rint(own))
    off = np.flatnonzero(apart > NOISE * bool(shifts[0]))
    return off[apart[off] > sample.cells.discrete.width(sample.values[off])] if len(off) else off
