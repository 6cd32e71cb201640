"""The beta-binomial, whose CDF has no formula and so is summed."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats
from scheffe_cli.distributions.domains import COUNT, POSITIVE
from scheffe_cli.distributions.family import Guess, Number, Rule, ScipyCall, WholeFamily
from scheffe_cli.distributions.sketch import Sketch

MOST_TRIALS = 10_000
_TABLE_CELLS = 2**18


class BetaBinomial(WholeFamily):
    """Successes in n trials whose chance is drawn from beta(a, b). A fit may try any real n."""

    name = "beta-binomial"
    parameters = {"n": COUNT, "a": POSITIVE, "b": POSITIVE}
    n: Floats
    a: Floats
    b: Floats

    def rules(self) -> Iterator[Rule]:
        yield self.n <= MOST_TRIALS, f"n is limited to {MOST_TRIALS:,}. Use a beta, or a binomial"

    def support(self) -> tuple[Number, Number]:
        return 0.0, np.ceil(self.n)

    def _looked_up(self, x: Floats, table_from: Callable[[Floats], Floats]) -> Floats:
        """Entries of tables made from the log probabilities, for a block of members at a time."""
        rows = np.stack(np.broadcast_arrays(self.n, self.a, self.b), axis=1)
        members, owner = np.unique(rows, axis=0, return_inverse=True)
        x, owner = np.broadcast_arrays(x, owner.ravel())
        found = np.full(x.shape, np.nan)
        members = members[members[:, 0] <= MOST_TRIALS]
        block = _TABLE_CELLS // int(members[:, 0].max(initial=0) + 2)
        for first in range(0, len(members), block):
            table = table_from(_log_probabilities(*members[first : first + block].T))
            own = (owner >= first) & (owner < first + table.shape[1]) & (x >= 0)
            found[own] = table[x[own].astype(np.int64), owner[own] - first]
        return found

    def logpdf(self, x: Floats) -> Floats:
        return self._looked_up(x, lambda logs: logs)

    def cdf(self, x: Floats) -> Floats:
        return self._looked_up(x, lambda logs: np.minimum(np.exp(logs).cumsum(axis=0), 1))

    def sf(self, x: Floats) -> Floats:
        return self._looked_up(x, lambda logs: np.exp(logs[:0:-1]).cumsum(axis=0)[::-1])

    def rough_ppf(self, q: Floats) -> Floats:
        """From the beta on 0 to n + 1 that has about the same mean and variance."""
        mean, variance = self.moments()
        share = (mean + 0.5) / (self.n + 1)
        total = share * (1 - share) * (self.n + 1) ** 2 / (variance + 1 / 12) - 1
        return (self.n + 1) * special.betaincinv(share * total, (1 - share) * total, q)

    def moments(self) -> tuple[Number, Number]:
        total = self.a + self.b
        mean = self.n * self.a / total
        return mean, mean * self.b / total * (total + self.n) / (total + 1)

    def as_scipy(self) -> ScipyCall:
        return "betabinom", {"n": self.n, "a": self.a, "b": self.b}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        n = max(round(data.quantile(1)) + 1, 2)
        chance = float(np.clip(data.mean / n, 0.01, 0.99))
        correlation = (data.sd**2 / (n * chance * (1 - chance)) - 1) / (n - 1)
        total = 1 / float(np.clip(correlation, 0.1 / n, 0.9)) - 1
        return {"n": float(n), "a": chance * total, "b": (1 - chance) * total}


def _log_probabilities(n: Floats, a: Floats, b: Floats) -> Floats:
    """One row for each value from 0 to past the largest n, by the ratio of each to the last."""
    k = np.arange(np.ceil(n.max()) + 1)[:, None]
    ratios = np.maximum(n - k, 0) / (k + 1) * (k + a) / (np.maximum(n - k - 1, 0) + b)
    logs = np.concatenate([np.zeros((1, len(n))), np.log(ratios).cumsum(axis=0)])
    logs -= logs.max(axis=0)
    return np.asarray(logs - np.log(np.exp(logs).sum(axis=0)))
