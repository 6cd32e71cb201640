"""The best mixtures of one family, found by adding one component at a time and then merging."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.sketch import Sketch
from scheffe_cli.fitting.likelihood import FLOOR, Estimate, Likelihood
from scheffe_cli.fitting.starts import guessed

# Every start gets a few iterations, and the best of them get many.
_FEW_ITERATIONS, _SURVIVORS, _MANY_ITERATIONS = 6, 2, 30
_TOLERANCE = 0.02
_MOVES_OF_A_KIND = 3
_WINDOWS = np.array([1, 2, 3, 5, 8, 13, 21, 34, 55])

# The components that go, and for each new one its share and its data.
Move = tuple[list[int], list[tuple[float, Sketch]]]


@dataclass(frozen=True, eq=False)
class Search:
    likelihood: Likelihood
    best: dict[int, Estimate]
    """By the number of components. It starts with the fit of one."""
    price: float
    """Of a component."""
    strictness: float = 0.0
    """The share of its prior that a mixture must repay on top."""

    def cost(self, k: int) -> float:
        return self.price * k - self.strictness * self._log_prior(k)

    def score(self, k: int) -> float:
        return float(self.best[k].values[0]) - self._log_prior(k) - self.cost(k)

    def _log_prior(self, k: int) -> float:
        return float(self.likelihood.log_prior(self.best[k])[0])

    @property
    def leader(self) -> int:
        return max(self.best, key=self.score)

    def grow(self, least: int, most: int, patience: int) -> None:
        """Past the size `least`, go on until `patience` more have not repaid their price."""
        while (k := len(self.best)) < min(most, max(least, self.leader + patience)):
            mixture = _Mixture.of(self.likelihood, self.best[k])
            self.best[k + 1] = mixture.best_after(list(mixture.additions()))

    def shrink(self, wanted: int) -> None:
        """A larger mixture often shows the way to a better small one."""
        for k in range(len(self.best) - 1, 1, -1):
            mixture = _Mixture.of(self.likelihood, self.best[k + 1])
            merged = mixture.best_after(list(mixture.removals()))
            if merged.values[0] > self.best[k].values[0] + 10 * _TOLERANCE:
                self.best[k] = merged
            elif k <= wanted:
                break


@dataclass(frozen=True, eq=False)
class _Mixture:
    likelihood: Likelihood
    estimate: Estimate
    expected: Floats
    drawn: Floats
    """The draws that each component expects in each bin, and those that it answers for."""

    @classmethod
    def of(cls, likelihood: Likelihood, estimate: Estimate) -> "_Mixture":
        expected = np.nan_to_num(likelihood.expected(estimate)[0]) * likelihood.bins.n + FLOOR
        counts = np.where(likelihood.bulk < likelihood.bins.counts, expected.sum(axis=0), 0)
        counts = np.minimum(counts, likelihood.bins.counts) + likelihood.bulk
        return cls(likelihood, estimate, expected, expected / expected.sum(axis=0) * counts)

    def best_after(self, moves: list[Move]) -> Estimate:
        likelihood, old = self.likelihood, self.estimate
        parts, shares = [], []
        for gone, added in moves:
            kept = np.delete(np.arange(old.k), gone)
            parts += [old.parts.take(kept[at : at + 1]) for at in range(len(kept))]
            parts += [guessed(likelihood.template, data) for _, data in added]
            shares.append(np.r_[old.shares[0, kept], [share for share, _ in added]])
        scaled = np.array(shares) * (old.shares.sum() / np.sum(shares, axis=1, keepdims=True))
        spikes = old.spikes.repeat(len(moves), axis=0)
        starts = Estimate(Model.joined(parts), scaled, spikes, np.zeros(len(moves)))
        starts = likelihood.solve(starts, _FEW_ITERATIONS, _TOLERANCE)
        ranked = np.argsort(-starts.values, kind="stable")
        distinct = ranked[np.r_[True, np.diff(starts.values[ranked]) < -_TOLERANCE]]
        survivors = starts.take(distinct[:_SURVIVORS])
        return likelihood.solve(survivors, _MANY_ITERATIONS, _TOLERANCE).best()

    def _sketch(self, counts: Floats) -> Sketch:
        return self.likelihood.bins.sketch(counts + FLOOR * self.likelihood.bulk, 40, spread=True)

    def additions(self) -> Iterator[Move]:
        """Split the components that fit worst, or add one where draws are in excess."""
        misfit = np.ptp((self.drawn - self.expected).cumsum(axis=1), axis=1)
        worst = np.argsort(-misfit / np.sqrt(self.expected.sum(axis=1) + 1), kind="stable")
        for j in worst[:_MOVES_OF_A_KIND].tolist():
            x, half = self._sketch(self.drawn[j]).values, self.estimate.shares[0, j] / 2
            yield [j], [(half, Sketch(x[:22])), (half, Sketch(x[18:]))]
            wide = np.sort(np.r_[x[:10], x[30:], x[10:30:2]])
            yield [j], [(half, Sketch(x[6:34])), (half, Sketch(wide))]
        counts, expected = self.drawn.sum(axis=0), self.expected.sum(axis=0)
        for excess in _excesses(counts, expected):
            yield [], [(excess.sum() / self.likelihood.bins.n, self._sketch(excess))]
        unlikely = counts * (expected < self.likelihood.bins.own_fit / 20)
        yield [], [(0.02, self._sketch(unlikely + 0.01 * counts))]

    def removals(self) -> Iterator[Move]:
        """Merge the pairs that overlap most, or drop one of the lightest components."""
        shares = self.estimate.shares[0]
        roots = np.sqrt(self.expected / self.expected.sum(axis=1, keepdims=True))
        pairs = np.transpose(np.triu_indices(len(shares), 1))
        overlap = (roots @ roots.T)[*pairs.T]
        for pair in pairs[np.argsort(-overlap, kind="stable")[:_MOVES_OF_A_KIND]].tolist():
            yield pair, [(shares[pair].sum(), self._sketch(self.drawn[pair].sum(axis=0)))]
        for j in np.argsort(shares, kind="stable")[:_MOVES_OF_A_KIND].tolist():
            yield [j], []


def _excesses(counts: Floats, expected: Floats) -> Iterator[Floats]:
    """The excess in each of the separate runs of bins where it is least likely to be chance."""
    places = np.arange(len(counts))
    first = places.repeat(len(_WINDOWS))
    stop = np.minimum(places[:, None] + _WINDOWS, len(counts)).ravel()
    seen, due = (np.r_[0, np.cumsum(column)] for column in (counts, expected))
    seen, due = seen[stop] - seen[first], due[stop] - due[first] + 0.05
    evidence = np.where(seen > due, seen * np.log(seen / due) - (seen - due), 0)
    for _ in range(_MOVES_OF_A_KIND):
        if not evidence[best := evidence.argmax()] > 0:
            return
        yield np.maximum(counts - expected, 0) * ((places >= first[best]) & (places < stop[best]))
        evidence[(first < stop[best]) & (stop > first[best])] = 0
