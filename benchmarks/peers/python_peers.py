"""The Python peers, as a user would run them: python_peers.py NAME FILE."""

import logging
import sys
import warnings

TEN = [
    "norm",
    "lognorm",
    "gamma",
    "weibull_min",
    "expon",
    "t",
    "logistic",
    "laplace",
    "pareto",
    "uniform",
]


def scipy_loop(x, **held):
    """Maximum likelihood for each family; the lowest BIC wins."""
    import numpy as np
    from scipy import stats

    def fitted(name):
        family = getattr(stats, name)
        fixed = held if family.a == 0 or name == "pareto" else {}
        try:
            parameters = family.fit(x, **(fixed if name != "uniform" else {}))
        except (ValueError, RuntimeError):
            return np.inf, name
        free = len(parameters) - len(fixed) * (name != "uniform")
        return np.nan_to_num(
            free * np.log(len(x)) + 2 * family.nnlf(parameters, x), nan=np.inf
        ), name

    return min(map(fitted, TEN))[1]


def scipy_loop_from_zero(x):
    """The same with positive families started at 0, which is both faster and better."""
    return scipy_loop(x, floc=0)


def with_fitter(x):
    from fitter import Fitter

    fitter = Fitter(x, distributions=TEN, timeout=600, verbose=False)
    fitter.fit()
    return next(iter(fitter.get_best()))


def with_distfit(x):
    from distfit import distfit

    return distfit(distr=TEN, verbose="silent").fit_transform(x)["model"]["name"]


def three_normals(x):
    from sklearn.mixture import GaussianMixture

    return GaussianMixture(3, random_state=0).fit(x[:, None]).weights_


def bic_search(x):
    from sklearn.mixture import GaussianMixture

    return min(
        range(1, 7),
        key=lambda k: GaussianMixture(k, random_state=0).fit(x[:, None]).bic(x[:, None]),
    )


def lifetimes(path):
    import duckdb
    import lifelines

    table = duckdb.execute("FROM read_csv(?)", [path]).fetchnumpy()
    names = ["Weibull", "Exponential", "LogNormal", "LogLogistic"]
    fits = {name: getattr(lifelines, f"{name}Fitter")().fit(*table.values()) for name in names}
    return min(names, key=lambda name: fits[name].AIC_)


def bare_read(path):
    import duckdb

    return duckdb.execute("SELECT x FROM read_csv(?)", [path]).fetchnumpy()["x"]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable()
    name, path = sys.argv[1:]
    if name == "read_and_sort":
        bare_read(path).sort()
    elif name == "lifetimes":
        print(lifetimes(path))
    else:
        print(globals()[name](bare_read(path)))
