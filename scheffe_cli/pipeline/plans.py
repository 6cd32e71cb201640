"""The commands differ only in how they make candidates. A plan holds that, and the rule to play."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from scheffe_cli import limits
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.candidates import Candidates
from scheffe_cli.errors import InputError, suggestion
from scheffe_cli.io.cells import Kind
from scheffe_cli.io.spec import Spec, kind_of_data, load_spec
from scheffe_cli.learners.candidate_set import CandidateSet
from scheffe_cli.settings import Settings, require_fraction

# Each maker imports its learner when it runs, so that no command pays for another's.
Maker = Callable[[Sample, Settings], CandidateSet]


@dataclass(frozen=True, eq=False)
class Plan:
    command: str
    method: str
    make: Maker | Candidates
    """Candidates fixed beforehand, or how to make them from the sample."""
    kind: Kind = "numbers"
    accuracy: float | None = None
    """For the match with ties."""
    counts_compete: bool = False
    """Whether fitted families of whole numbers meet densities, which must then be rounded."""


def choose(spec: Spec, epsilon: float | None) -> Plan:
    candidates = load_spec(spec)
    if len(candidates) != 2:
        raise InputError(
            f"choose takes exactly two candidates, and the spec has {len(candidates):,}. "
            "Use `scheffe tournament` for any number."
        )
    return _from_spec("choose", "scheffe" if epsilon is None else "ties", candidates, epsilon)


def tournament(spec: Spec, method: str, epsilon: float | None) -> Plan:
    _check_method(method, ["min-distance", "round-robin", "never-loses"], epsilon, "never-loses")
    return _from_spec("tournament", method, load_spec(spec), epsilon)


def fit(families: Sequence[str] | None) -> Plan:
    names = families.replace(",", " ").split() if isinstance(families, str) else families
    return Plan("fit", "fit", partial(_fit_families, names), "either", counts_compete=True)


def learn_gaussian(method: str, epsilon: float | None) -> Plan:
    _check_method(method, ["refined", "cover"], epsilon, "cover")
    return Plan("learn-gaussian", method, partial(_gaussian, method, epsilon))


def learn_mixture(k: int | None, method: str, epsilon: float | None) -> Plan:
    _check_method(method, ["refined", "cover"], epsilon, "cover")
    if k is not None and k not in range(1, limits.LEARNED_COMPONENTS + 1):
        raise InputError(f"-k must be from 1 to {limits.LEARNED_COMPONENTS}, not {k}.")
    k = None if k is None else int(k)
    return Plan("learn-mixture", method, partial(_mixture, k, method, epsilon))


def learn_monotone(
    increasing: bool, low: float | None, high: float | None, method: str, epsilon: float | None
) -> Plan:
    _check_method(method, ["refined", "cover"], epsilon, "cover")
    return Plan(
        "learn-monotone", method, partial(_monotone, increasing, low, high, method, epsilon)
    )


def _check_method(method: str, known: list[str], epsilon: float | None, takes_epsilon: str) -> None:
    if method not in known:
        raise InputError(f"unknown method {method!r}. {suggestion(method, known)}")
    require_fraction("--epsilon", epsilon)
    if epsilon is not None and method != takes_epsilon:
        raise InputError(
            f"{method} has no use for --epsilon. Drop it, or add --method {takes_epsilon}."
        )


def _from_spec(command: str, method: str, candidates: Candidates, epsilon: float | None) -> Plan:
    require_fraction("--epsilon", epsilon)
    kind = kind_of_data(candidates)
    models = [entry.model for entry in candidates.entries]
    if not any(model.needs_fitting() for model in models):
        return Plan(command, method, candidates, kind, epsilon)
    method = "fit" if method in ("scheffe", "min-distance") else method
    counts = any(node.family.kind == "whole" for model in models for node in model.walk())
    return Plan(command, method, partial(_fit_spec, candidates), kind, epsilon, counts)


def _fit_spec(candidates: Candidates, sample: Sample, _: Settings) -> CandidateSet:
    from scheffe_cli.learners.fit import fit_candidates

    return fit_candidates(candidates, sample)


def _fit_families(names: Sequence[str] | None, sample: Sample, settings: Settings) -> CandidateSet:
    from scheffe_cli.learners.fit import templates_for

    return _fit_spec(templates_for(sample, names), sample, settings)


def _gaussian(
    method: str, epsilon: float | None, sample: Sample, settings: Settings
) -> CandidateSet:
    if method == "cover":
        from scheffe_cli.learners.textbook import gaussian_by_cover

        return gaussian_by_cover(sample, epsilon=epsilon, delta=settings.delta, seed=settings.seed)
    from scheffe_cli.learners.gaussian import learn_gaussian

    return learn_gaussian(sample)


def _mixture(
    k: int | None, method: str, epsilon: float | None, sample: Sample, settings: Settings
) -> CandidateSet:
    if method == "cover":
        from scheffe_cli.learners.textbook import mixture_by_cover

        return mixture_by_cover(
            sample, k, epsilon=epsilon, delta=settings.delta, seed=settings.seed
        )
    from scheffe_cli.learners.mixture import learn_mixture

    return learn_mixture(sample, k)


def _monotone(
    increasing: bool,
    low: float | None,
    high: float | None,
    method: str,
    epsilon: float | None,
    sample: Sample,
    settings: Settings,
) -> CandidateSet:
    if method == "cover":
        from scheffe_cli.learners.textbook import monotone_by_cover

        return monotone_by_cover(
            sample, increasing=increasing, low=low, high=high, epsilon=epsilon, delta=settings.delta
        )
    from scheffe_cli.learners.monotone import learn_monotone

    return learn_monotone(sample, increasing=increasing, low=low, high=high)
