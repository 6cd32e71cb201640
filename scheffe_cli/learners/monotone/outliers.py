"""Outliers after the start: far clusters, lone far values, and spikes among the other draws."""

from dataclasses import replace

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.fitting.score import group_price as run_price
from scheffe_cli.learners.monotone.draws import LEAST_DISTINCT, Draws, best_cut

_ROUNDS = 24
_MOST_LONE = 8
# More spikes than this are heaping, which is a property of the data and not a few outliers.
_MOST_SPIKES = 3
_SPIKE_HEIGHT = 3.0


def last_kept(draws: Draws, start: float, allowed: float) -> int:
    """Drop far clusters and lone far values. A thin tail that keeps falling is no outlier."""
    kept = draws
    for _ in range(_ROUNDS):
        cut = min(_before_cluster(kept, start), _before_lone(kept, start))
        dropped = draws.n - draws.count_before(cut)
        if not LEAST_DISTINCT <= cut < len(kept) or dropped > allowed:
            break
        kept = draws.between(0, cut)
    return len(kept)


def _before_cluster(draws: Draws, start: float) -> int:
    """The widest gap in the last step whose draws mostly lie in its far half."""
    fit = draws.grenander(start)
    middles = draws.values.searchsorted(fit.edges[:-1] + fit.widths / 2)
    far = fit.cumulative[1:] - draws.before(middles)
    near, later = fit.masses - far, draws.n - fit.cumulative[1:]
    lopsided = (far - 2 * near > 4 * np.sqrt(fit.masses)) & (later < fit.masses / 2)
    if draws.lattice is not None:
        lopsided &= fit.widths > 2.5 * draws.lattice.step
    if not lopsided.any():
        return len(draws)
    step = int(np.flatnonzero(lopsided)[-1])
    first, last = draws.values.searchsorted(fit.edges[step : step + 2], "right").tolist()
    first, last = max(first - 1, 0), last - 1
    while last - first > 1:
        middle = (first + last) // 2
        left, right = np.diff(draws.values[[first, middle, last]])
        first, last = (first, middle) if left >= right else (middle, last)
    return int(last)


def _before_lone(draws: Draws, start: float) -> int:
    """A gap among the last few values that even a power law like the tail before it cannot span."""
    logs = np.log(draws.values[-3 * _MOST_LONE :][::-1] - start)
    logs = logs[np.isfinite(logs)]
    beyond = draws.n - draws.before(len(draws) - np.arange(1, len(logs)))
    # Rényi: under a power law these are independent and exponential, with one mean.
    spacings = -np.diff(logs) * beyond
    for count in range(min(_MOST_LONE, len(spacings) // 3), 0, -1):
        stop = max(int(beyond.searchsorted(3 * _MOST_LONE)) + 1, count + 2)
        compared = beyond[:stop][-1] - beyond[count - 1]
        surprise = compared * np.log1p(spacings[count - 1] / spacings[count:stop].sum())
        if beyond[count - 1] <= _MOST_LONE and surprise > run_price(draws.n) + 2:
            return len(draws) - count
    return len(draws)


def without_spikes(draws: Draws, start: float, allowed: float) -> tuple[Draws, list[Floats]]:
    """The draws with each spike thinned to the level before it, and the values of the spikes."""
    fit = draws.grenander(start)
    bounds = np.r_[0, draws.values.searchsorted(fit.edges[1:], "right")].tolist()
    steps = zip(bounds, bounds[1:], fit.edges.tolist(), strict=False)
    spikes = [spike for step in steps if (spike := _spike(draws, *step))]
    if not 0 < len(spikes) <= _MOST_SPIKES or sum(excess for *_, excess in spikes) > allowed:
        return draws, []
    counts = np.diff(draws.cumulative)
    for first, last, excess in spikes:
        running = np.cumsum(counts[first:last])
        thinned = np.ceil(running * (1 - excess / running[-1]))
        counts[first:last] = np.diff(thinned, prepend=0)
    if np.count_nonzero(left := counts > 0) < LEAST_DISTINCT:
        return draws, []
    rest = replace(draws, values=draws.values[left], cumulative=np.r_[0, np.cumsum(counts[left])])
    return rest, [draws.values[first:last] for first, last, _ in spikes]


def _spike(draws: Draws, first: int, last: int, left: float) -> tuple[int, int, int] | None:
    """A spike ends the step that it raised. Its two cuts and its excess, if this step has one."""
    if last - first < 2:
        return None
    before = draws.count_before(first)
    level = (draws.count_before(last) - before) / (draws.edge(np.array(last)) - left)

    def width(opens: Ints, closes: Ints) -> Floats:
        return draws.edge(closes) - draws.cell_start(draws.values[opens])

    def surplus(opens: Ints, closes: Ints) -> Floats:
        drawn = draws.before(closes) - draws.before(opens)
        return np.asarray(drawn - _SPIKE_HEIGHT * level * width(opens, closes))

    opens = np.array(best_cut(lambda cuts: surplus(cuts, np.array(last)), first + 1, last - 1))
    closes = np.array(best_cut(lambda cuts: surplus(opens, cuts), int(opens) + 1, last))
    if not surplus(opens, closes) > 2 * run_price(draws.n):
        return None
    below = draws.before(opens)
    usual = (below - before) / (draws.cell_start(draws.values[opens]) - left)
    excess = draws.before(closes) - below - usual * width(opens, closes)
    return (int(opens), int(closes), int(excess)) if excess >= 1 else None
