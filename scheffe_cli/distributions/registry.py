"""Families by name."""

from scheffe_cli.distributions import (  # noqa: F401
    beta_binomial,
    bounded,
    counts,
    half_line,
    real_line,
    skewed,
    tabular,
)
from scheffe_cli.distributions.family import FAMILIES, Family
from scheffe_cli.distributions.model import Mixture
from scheffe_cli.errors import InputError, suggestion

# The families that are not mixtures of others.
NAMED_FAMILIES = {name: family for name, family in FAMILIES.items() if family is not Mixture}

_OTHER_NAMES = {"gaussian": "normal", "norm": "normal", "student": "t", "student-t": "t"}


def family_named(name: str) -> type[Family]:
    if name.startswith("scipy."):
        from scheffe_cli.distributions.scipy_family import scipy_family

        return scipy_family(name.removeprefix("scipy."))
    if name not in FAMILIES:
        hint = suggestion(_OTHER_NAMES.get(name.lower(), name), FAMILIES)
        raise InputError(f"unknown family {name[:60]!r}. {hint}")
    return FAMILIES[name]
