"""What makes a whole command of a function that only makes a plan."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import TYPE_CHECKING, Any

from typer import Context

from scheffe_cli.cli.options import Shared, signed, with_options

if TYPE_CHECKING:
    from scheffe_cli.pipeline.plans import Plan


def reads_samples(command: Callable[..., "Plan"]) -> Callable[..., None]:
    """Add the shared options to the function's own, and carry its plan out."""

    @wraps(command)
    def whole(context: Context, shared: Shared, **given: Any) -> None:
        from scheffe_cli.cli.execute import execute

        execute(context, lambda: command(**given), shared, given.get("spec"))

    context = Parameter("context", Parameter.KEYWORD_ONLY, annotation=Context)
    shared = Parameter("shared", Parameter.KEYWORD_ONLY, annotation=Shared)
    return with_options(signed(whole, [context, *signature(command).parameters.values(), shared]))
