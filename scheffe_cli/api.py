"""The Python API: each command as a function, on the same path as the command line.

`data` is a list, array or Series; `counts` says how many draws each value stands for; and `spec`
is the path of a YAML file, or the same content as a dict or a list of entries. Bad input raises
`InputError`.
"""

from collections.abc import Sequence
from typing import Any, Literal, Unpack

from numpy.typing import ArrayLike, NDArray

from scheffe_cli import result
from scheffe_cli.errors import InputError, suggestion
from scheffe_cli.io.memory import DataKeywords, sample_from
from scheffe_cli.io.spec import Spec, load_spec
from scheffe_cli.pipeline import plans
from scheffe_cli.pipeline.run import run
from scheffe_cli.report.data import as_dict
from scheffe_cli.report.figure import save_figure
from scheffe_cli.report.text import report
from scheffe_cli.settings import Options, Settings
from scheffe_cli.winner import Winner

Learning = Literal["refined", "cover"]


class Result(result.Result):
    """A result that can report itself."""

    def to_dict(self) -> dict[str, Any]:
        """What --json prints."""
        return as_dict(self)

    def plot(self, path: str) -> None:
        """Write the figure that --plot writes."""
        save_figure([self], path)

    def __str__(self) -> str:
        return "\n".join(line.text for line in report(self))


class DataOptions(Options, DataKeywords):
    """The keywords that every command takes."""


def choose(
    data: ArrayLike,
    spec: Spec,
    *,
    epsilon: float | None = None,
    extras: bool = True,
    **options: Unpack[DataOptions],
) -> Result:
    """The nearer of two candidates, by one Scheffé match. With `epsilon` it may end in a tie."""
    return _run(plans.choose(spec, epsilon, extras), data, options)


def tournament(
    data: ArrayLike,
    spec: Spec,
    *,
    method: Literal["min-distance", "round-robin", "never-loses"] = "min-distance",
    epsilon: float | None = None,
    extras: bool = True,
    **options: Unpack[DataOptions],
) -> Result:
    """The nearest of any number of candidates."""
    return _run(plans.tournament(spec, method, epsilon, extras), data, options)


def fit(
    data: ArrayLike,
    *,
    families: Sequence[str] | None = None,
    single: bool = False,
    extras: bool = True,
    **options: Unpack[DataOptions],
) -> Result:
    """The plainest distribution that the data do not refute."""
    return _run(plans.fit(families, single, extras), data, options)


def learn_gaussian(
    data: ArrayLike,
    *,
    method: Learning = "refined",
    epsilon: float | None = None,
    extras: bool = False,
    **options: Unpack[DataOptions],
) -> Result:
    """One normal distribution, undisturbed by outliers."""
    return _run(plans.learn_gaussian(method, epsilon, extras), data, options)


def learn_mixture(
    data: ArrayLike,
    *,
    k: int | None = None,
    family: str = "normal",
    method: Learning = "refined",
    epsilon: float | None = None,
    extras: bool = False,
    **options: Unpack[DataOptions],
) -> Result:
    """A mixture of k members of a family; without k, of as few as the data support."""
    return _run(plans.learn_mixture(k, method, epsilon, extras, family), data, options)


def learn_monotone(
    data: ArrayLike,
    *,
    increasing: bool = False,
    low: float | None = None,
    high: float | None = None,
    method: Learning = "refined",
    epsilon: float | None = None,
    extras: bool = False,
    **options: Unpack[DataOptions],
) -> Result:
    """A distribution whose density only falls, or only rises."""
    return _run(plans.learn_monotone(increasing, low, high, method, epsilon, extras), data, options)


def candidate(spec: Spec, name: str | None = None) -> Winner:
    """One candidate of a spec, such as a saved winner, with `cdf`, `pdf`, `ppf` and `sample`."""
    candidates = load_spec(spec)
    names = map(candidates.name, range(min(len(candidates), 200)))
    if name is None and len(candidates) > 1:
        raise InputError(
            f"the spec has {len(candidates):,} candidates. Pick one with --name, such as "
            f"{candidates.name(0)!r}."
        )
    if (index := 0 if name is None else candidates.index_of(name)) is None:
        raise InputError(f"no candidate is named {name!r}. {suggestion(name or '', names)}")
    if (model := candidates.model(index)).needs_fitting():
        raise InputError(
            "this candidate has parameters left to fit. Fit it, and --save the winner."
        )
    return Winner(candidates.name(index), model, candidates.labels)


def sample(spec: Spec, n: int, *, name: str | None = None, seed: int = 0) -> NDArray[Any]:
    """Independent draws from one candidate."""
    return candidate(spec, name).sample(n, seed)


def _run(plan: plans.Plan, data: ArrayLike, options: DataOptions) -> Result:
    rest: dict[str, Any] = dict(options)
    reading = {key: rest.pop(key) for key in DataKeywords.__annotations__ if key in rest}
    found = run(plan, sample_from(data, kind=plan.kind, **reading), Settings(**rest))
    return Result(**vars(found))
