"""Which distribution do your data follow, and how far off can that answer be?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scheffe_cli.api import (
        Result,
        candidate,
        choose,
        fit,
        learn_gaussian,
        learn_mixture,
        learn_monotone,
        sample,
        tournament,
    )
    from scheffe_cli.api_compare import Comparison, compare
    from scheffe_cli.covers.sizing import cover_size
    from scheffe_cli.errors import InputError
    from scheffe_cli.winner import Winner

__all__ = [
    "Comparison",
    "InputError",
    "Result",
    "Winner",
    "candidate",
    "choose",
    "compare",
    "cover_size",
    "fit",
    "learn_gaussian",
    "learn_mixture",
    "learn_monotone",
    "sample",
    "tournament",
]


def __getattr__(name: str) -> Any:
    """Imports wait for the first use, so that the command line starts without numpy."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    homes = {"cover_size": "covers.sizing", "compare": "api_compare", "Comparison": "api_compare"}
    return getattr(import_module(f"{__name__}.{homes.get(name, 'api')}"), name)
