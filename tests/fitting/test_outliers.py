"""The finder of outliers: far groups are found, and long tails are left alone."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats

from benchmarks.measures import FAR_OUTLIERS
from scheffe_cli.fitting.fitter import Fitter
from scheffe_cli.io.memory import sample_from

SMOOTH = [
    stats.norm(),
    stats.cauchy(),
    stats.t(3),
    stats.pareto(0.7),
    stats.lognorm(2),
    stats.uniform(),
    stats.beta(2, 0.5),
    stats.gamma(0.2),
    stats.zipf(1.8),
    stats.poisson(0.5),
    stats.nbinom(0.3, 0.02),
]


@np.errstate(all="ignore")
def stray_share(x):
    fitter = Fitter.of(sample_from(x), extras=True)
    return fitter.bins.counts[fitter.outliers.outlying].sum() / len(x)


@pytest.mark.parametrize("n", [30, 1000, 100_000])
def test_no_smooth_tail_has_outliers(r, n):
    repeats = 2 if n > 1000 else 10
    found = [stray_share(d.rvs(n, random_state=r)) for d in SMOOTH for _ in range(repeats)]
    assert np.count_nonzero(found) <= 2


@pytest.mark.parametrize("share", [0.002, 0.02, 0.1])
@pytest.mark.parametrize("kind", [kind for kind in FAR_OUTLIERS if "one value" not in kind])
def test_far_draws_are_found_and_the_bulk_is_not(r, kind, share):
    x = r.normal(size=5000)
    x[: round(share * 5000)] = FAR_OUTLIERS[kind](r, round(share * 5000))
    assert stray_share(x) == approx(np.mean(np.abs(x) > 4.5), rel=0.1, abs=0.0004)


def test_units_and_offset_change_nothing(r):
    x = np.r_[r.gamma(3, 1, 2000), r.uniform(40, 90, 30)]
    assert stray_share(x) == stray_share(-1e-9 * x) == stray_share(x + 1e6) == 30 / 2030
