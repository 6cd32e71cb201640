"""Finding the lattice that rounded values lie on.

Neighbouring values vote for a step, so that a few strays do no harm. While too many draws lie off
the lattice, those draws vote for a finer one.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.data.lattice import NOISE, Lattice
from scheffe_cli.data.sample import Sample
from scheffe_cli.data.steps import Length, common_step, simplest, very_simple
from scheffe_cli.errors import InputError

STRAY_SHARE = 0.01
"""The share of draws that may lie off the lattice."""
_PROBES = 4096
_VOTES = 9
_REFINEMENTS = 12

Noise = Callable[[float], float]
"""How far a difference of two values of this size may be from the truth."""


def check_resolution(resolution: float | None) -> None:
    if resolution is not None and not 0 <= resolution < math.inf:
        raise InputError(
            f"--resolution must be a step above 0, or 0 for exact values, not {resolution}."
        )


def find_lattice(sample: Sample, resolution: float | None) -> Lattice | None:
    """The lattice of the stated step, or with None the coarsest one that the draws lie on."""
    check_resolution(resolution)
    if sample.labels is not None or resolution == 0:
        return None
    if resolution is None and not 3 <= len(sample.values) < sample.n:
        return None
    with np.errstate(all="ignore"):
        draws = _Draws.probe(sample)
        return _detected(draws) if resolution is None else _stated(draws, float(resolution))


@dataclass(frozen=True)
class _Draws:
    """A sample's distinct values, or a few thousand that stand for them."""

    sample: Sample
    values: Floats
    weights: Floats

    @staticmethod
    def probe(sample: Sample) -> "_Draws":
        if len(sample.values) <= _PROBES:
            return _Draws(sample, sample.values, sample.counts.astype(np.float64))
        # The median is set apart, or a spike there would take all the probes.
        median = int(sample.position(np.array(0.5)))
        below, through = sample.cumulative[median : median + 2]
        others = sample.n - (through - below)
        # Uneven spacing keeps the probes from falling in step with the lattice.
        shares = (np.arange(_PROBES) + np.arange(_PROBES) ** 2 * 0.6180339887 % 1) / _PROBES
        ranks = (shares * others).astype(np.int64)
        ranks[ranks >= below] += through - below
        hit = np.append(sample.cumulative.searchsorted(ranks, "right") - 1, median)
        positions, hits = np.unique(hit, return_counts=True)
        weights = np.where(positions == median, through - below, hits * (others / _PROBES))
        return _Draws(sample, sample.values[positions], weights)

    def mostly_on(self, lattice: Lattice, on: Bools) -> bool:
        """Whether 99% of all draws lie on the lattice, given which of these values do."""
        sample, off = self.sample, self.weights[~on].sum()
        if len(self.values) < len(sample.values) and 0 < off < 2 * STRAY_SHARE * sample.n:
            off = sample.counts[~lattice.holds(sample.values)].sum()
        return bool(off <= STRAY_SHARE * sample.n)


def _stated(draws: _Draws, step: float) -> Lattice:
    sample = draws.sample
    size = float(np.abs(sample.quantile(np.array([STRAY_SHARE, 1 - STRAY_SHARE]))).max())
    if step < 2 * math.ulp(size) or np.isinf(sample.values[[0, -1]] / step).any() or step < 1e-300:
        raise InputError(
            f"--resolution {step:g} is finer than floats can tell apart in these data. "
            "Use a larger step, or 0 for exact values."
        )
    exact_step = simplest(Length(step, 0.0)) or Fraction(step)
    for anchor in [0.0, *sample.quantile(np.array([0.5, 0.25, 0.75])).tolist()]:
        for noise in _noises(draws.values, step):
            lattice = Lattice(step, _offset(anchor, exact_step, noise(anchor)), stated=True)
            if draws.mostly_on(lattice, lattice.holds(draws.values)):
                return lattice
    return Lattice(step, stated=True)


def _detected(draws: _Draws) -> Lattice | None:
    common = _common_values(draws)
    gaps = np.sort(np.diff(common))
    typical_gap = float(gaps[len(gaps) * 3 // 4])
    if not 1e-290 < typical_gap < 1e290 or np.isinf(gaps[-1]):
        return None
    best, best_rank = None, (False, 0.0)
    size = float(np.abs(common).max())
    for noise in _noises(draws.values, typical_gap):
        # More noise can reveal a coarser step only if the step found so far was that noise.
        if best_rank > (True, 4 * noise(size)):
            continue
        for lattice, on in _ever_finer(draws, common, noise):
            if not draws.mostly_on(lattice, on) or _is_float32_grid(lattice, draws.values):
                continue
            off = draws.weights[~on].sum()
            held = np.sort(_cell_weights(lattice, draws.values[on], draws.weights[on]))
            # Any two values lie on a lattice, so the evidence is in the others.
            if len(held) < 3 or held[:-2].sum() < off:
                continue
            # Beside a spike, 1% of the draws may be much of the rest: then try a finer step.
            is_clear = bool(off <= 3 * STRAY_SHARE * (held[:-1].sum() + off))
            if (is_clear, lattice.step * (1 - NOISE)) > best_rank:
                best, best_rank = lattice, (is_clear, lattice.step)
            if is_clear:
                break
    return best


def _noises(values: Floats, gap: float) -> Iterator[Noise]:
    """From the least noise to the most: that of doubles, of float32, and of earlier arithmetic."""
    yield lambda size: 2 * math.ulp(size)
    if _is_float32(values):
        yield lambda size: 2**29 * math.ulp(size)
    yield lambda size: 2 * math.ulp(size) + NOISE * gap


def _is_float32(values: Floats) -> bool:
    return bool((values.astype(np.float32) == values).all())


def _is_float32_grid(lattice: Lattice, values: Floats) -> bool:
    """Unrounded float32 values are multiples of a small power of two, which is no rounding."""
    spacing = 2**29 * math.ulp(float(np.abs(values).max()))
    return lattice.step < 1 and lattice.step <= 4 * spacing and _is_float32(values)


def _common_values(draws: _Draws) -> Floats:
    """All but the rarest values, among which a large sample's strays outnumber the rest."""
    ascending = np.sort(draws.weights)
    running = np.cumsum(ascending[:-1])
    least: float = ascending[min(int(running.searchsorted(running[-1] / 4)), len(ascending) - 3)]
    return draws.values[draws.weights >= least]


def _cell_weights(lattice: Lattice, values: Floats, weights: Floats) -> Floats:
    starts = np.flatnonzero(np.diff(lattice.cell(values), prepend=-np.inf))
    return np.add.reduceat(weights, starts)


def _ever_finer(draws: _Draws, common: Floats, noise: Noise) -> Iterator[tuple[Lattice, Bools]]:
    """Lattices that each divide the one before, with which values lie on them."""
    elected = _first_step(common, noise) or _first_step(draws.values, noise)
    if elected is None:
        return
    step, anchor = elected
    reach = float(np.abs(draws.values - anchor).max())
    for _ in range(_REFINEMENTS):
        step = _sharpened(step, anchor, draws.values, noise)
        lattice = _lattice(step, anchor, noise, reach)
        on = lattice.holds(draws.values)
        yield lattice, on
        if on.all():
            return
        strays = draws.values[~on][_spread(draws.weights[~on])].tolist()
        votes = [_divide(step, anchor, stray, noise) for stray in strays]
        finer = [vote for vote in votes if vote and vote.value < 0.75 * step.value]
        if not finer:
            return
        step = sorted(finer)[len(finer) // 2]


def _spread(weights: Floats) -> Ints:
    """The positions of a few evenly spaced draws."""
    running = np.cumsum(weights)
    return running.searchsorted((np.arange(_VOTES) + 0.5) * (float(running[-1]) / _VOTES))


def _first_step(values: Floats, noise: Noise) -> tuple[Length, float] | None:
    """The median step of runs of three neighbours, and a value that lies on its lattice."""
    # Values that differ only by noise are one value.
    relative, absolute = noise(1.0) - noise(0.0), noise(0.0)
    apart = np.diff(values) > 2 * (relative * np.abs(values[1:]) + absolute)
    values = values[np.append(True, apart)]
    runs = len(values) - 2
    starts = {runs * (2 * i + 1) // (2 * _VOTES) for i in range(_VOTES)} if runs > 0 else set()
    votes = []
    for start in starts:
        low, middle, high = values[start : start + 3].tolist()
        error = noise(max(-low, high))
        if step := common_step(Length(middle - low, error), Length(high - middle, error)):
            votes.append((step, middle))
    return sorted(votes)[len(votes) // 2] if votes else None


def _divide(step: Length, anchor: float, stray: float, noise: Noise) -> Length | None:
    """The step of the coarsest lattice that holds both the old one and the stray."""
    if not abs(stray - anchor) < 1e15 * step.value:
        return None
    error = noise(max(abs(anchor), abs(stray)))
    whole = common_step(step, Length(abs(stray - anchor), error))
    error += abs(stray - anchor) / step.value * max(step.error, math.ulp(step.value))
    return whole or common_step(
        step, Length(abs(math.remainder(stray - anchor, step.value)), error)
    )


def _sharpened(step: Length, anchor: float, values: Floats, noise: Noise) -> Length:
    """The step measured again over ever more cells, each time as far as they can be counted."""
    distances = np.abs(values - anchor)
    while step.error > 0:
        cells = np.rint(distances / step.value)
        errors = noise(0.0) + (noise(1.0) - noise(0.0)) * (abs(anchor) + distances)
        slack = errors + cells * step.error
        on = (np.abs(distances - cells * step.value) <= slack) & (slack < step.value / 200)
        best = int(np.where(on, cells / errors, 0).argmax())
        if not on[best] or not errors[best] < cells[best] * step.error / 2:
            break
        step = Length(float(distances[best] / cells[best]), float(errors[best] / cells[best]))
    return step


def _lattice(step: Length, anchor: float, noise: Noise, reach: float) -> Lattice:
    # A cleaner step may drift from the measured one, but only by noise at the farthest value.
    drift = NOISE / 2 * step.value * min(step.value / reach, 1)
    if exact := very_simple(Length(step.value, drift)) or simplest(step):
        return Lattice(float(exact), _offset(anchor, exact, noise(anchor)))
    cells = abs(round(anchor / step.value))
    if abs(math.remainder(anchor, step.value)) <= noise(anchor) + cells * step.error:
        is_sharper = noise(anchor) < cells * step.error
        return Lattice(abs(anchor) / cells if is_sharper else step.value)
    return Lattice(step.value, _offset(anchor, Fraction(step.value), noise(anchor)))


def _offset(anchor: float, step: Fraction, error: float) -> float:
    offset = float(Fraction(anchor) % step)
    if min(offset, float(step) - offset) <= max(error, NOISE * float(step)):
        return 0.0
    clean = very_simple(Length(offset, NOISE / 100 * float(step)))
    return float(clean or simplest(Length(offset, error)) or offset)
