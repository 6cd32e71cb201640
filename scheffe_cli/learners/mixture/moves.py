"""Starts with one component more, or one fewer, than a mixture shaped (3, components)."""

import numpy as np

from scheffe_cli.arrays import Bools, Floats, floats
from scheffe_cli.learners.mixture.objective import Objective

_SPLITS = 3
_INSERTIONS = 3
_REMOVALS = 3
_WINDOWS = np.array([1, 2, 3, 5, 8, 13, 21, 34, 55])


def larger(objective: Objective, mixture: Floats, near: Bools) -> Floats:
    """Split the components that fit worst, or add one where draws are in excess, or a wide one."""
    counts = objective.counts[0]
    parts = objective.masses(mixture[None])[0] * counts.sum()
    expected = np.maximum(parts.sum(axis=0), 1e-12)
    trusted = np.where(objective.kept & near, counts, expected)
    skew, kurtosis = _misfits(objective.edges, mixture, parts, trusted / expected)
    worst = np.argsort(-(skew**2 + kurtosis**2), kind="stable")
    starts = [side_by_side(mixture, int(j)) for j in worst[:_SPLITS]]
    starts += [_nested(mixture, int(j), skew[j]) for j in worst[: _SPLITS - 1]]
    starts += [_with(mixture, part) for part in _excesses(objective.edges, trusted, expected)]
    outside = counts[objective.kept & ~near].sum() / counts.sum()
    wide = floats(np.log(max(outside, 0.01)), 0, np.log(0.5 + 50 * outside))
    return np.array([*starts, _with(mixture, wide)])


def smaller(mixture: Floats) -> Floats:
    """Merge the pairs that are most alike, or drop one of the lightest components."""
    weights, means, variances = np.exp(mixture[0]), mixture[1], np.exp(2 * mixture[2])
    a, b = np.triu_indices(len(weights), 1)
    weight = weights[a] + weights[b]
    share = weights[a] / weight
    variance = share * variances[a] + (1 - share) * variances[b]
    variance += share * (1 - share) * (means[a] - means[b]) ** 2
    merged = np.c_[np.log(weight), means[b] + share * (means[a] - means[b]), np.log(variance) / 2]
    # Runnalls's (2007) bound on the divergence that a merge causes.
    loss = weight * merged[:, 2] - weights[a] * mixture[2, a] - weights[b] * mixture[2, b]
    starts = [
        np.c_[np.delete(mixture, [a[pair], b[pair]], axis=1), merged[pair]]
        for pair in np.argsort(loss, kind="stable")[:_REMOVALS]
    ]
    starts += [
        np.delete(mixture, j, axis=1) for j in np.argsort(weights, kind="stable")[:_REMOVALS]
    ]
    return np.array(starts)


def side_by_side(mixture: Floats, j: int, apart: float = 0.7) -> Floats:
    """Halve a component, keeping its mean and variance. The halves move `apart` sds each."""
    change = np.array([np.log(0.5), 0, np.log(1 - apart**2) / 2])
    shift = np.array([0, apart * np.exp(mixture[2, j]), 0])
    return _split(mixture, j, change - shift, change + shift)


def _nested(mixture: Floats, j: int, skew: float) -> Floats:
    """Halve a component into a narrow and a wide one, with the wide one toward the longer tail."""
    shift = np.copysign(0.2 * np.exp(mixture[2, j]), skew)
    half = np.log(0.5)
    return _split(mixture, j, np.array([half, -shift, -0.5]), np.array([half, shift, 0.23]))


def _split(mixture: Floats, j: int, first: Floats, second: Floats) -> Floats:
    return np.column_stack(
        [np.delete(mixture, j, axis=1), mixture[:, j] + first, mixture[:, j] + second]
    )


def _with(mixture: Floats, component: Floats) -> Floats:
    rest = mixture + np.array([[np.log1p(-min(np.exp(component[0]), 0.5))], [0], [0]])
    return np.column_stack([rest, component])


def _misfits(edges: Floats, mixture: Floats, parts: Floats, ratios: Floats) -> Floats:
    """How far each component's draws are from normal in skewness and kurtosis, as z-scores."""
    z = ((edges[:-1] + edges[1:]) / 2 - mixture[1, :, None]) * np.exp(-mixture[2, :, None])
    z = z.clip(-4, 4)
    hermite = np.array([z * (z * z - 3) / 6**0.5, (z * z * (z * z - 6) + 3) / 24**0.5])
    scores: Floats = (hermite * parts * (ratios - 1)).sum(axis=2) / np.sqrt(parts.sum(axis=1) + 1)
    return scores


def _excesses(edges: Floats, counts: Floats, expected: Floats) -> list[Floats]:
    """Components for the separate runs of bins whose excess is least likely to be chance."""
    first = np.arange(1, len(counts) - 1)[:, None]
    first, stop = np.broadcast_arrays(first, np.minimum(first + _WINDOWS, len(counts) - 1))
    first, stop = first.ravel(), stop.ravel()
    seen, due = (np.r_[0, np.cumsum(column)] for column in (counts, expected))
    seen, due = seen[stop] - seen[first], due[stop] - due[first] + 0.05
    evidence = np.where(seen > due, seen * np.log(seen / due) - (seen - due), 0)
    components = []
    for _ in range(_INSERTIONS):
        if not evidence[best := evidence.argmax()] > 0:
            break
        run = slice(first[best], stop[best])
        excess = np.maximum(counts[run] - expected[run], 0)
        lows, widths = edges[:-1][run], np.diff(edges)[run]
        mean = np.average(lows + widths / 2, weights=excess)
        variance = np.average((lows + widths / 2 - mean) ** 2 + widths**2 / 12, weights=excess)
        share = (seen[best] - due[best]) / counts.sum()
        components.append(np.array([np.log(share), mean, np.log(1.3 * variance) / 2]))
        evidence[(first < stop[best]) & (stop > first[best])] = 0
    return components
