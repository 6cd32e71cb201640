"""How long work tells whoever is watching, without knowing who that is."""

from collections.abc import Callable
from contextvars import ContextVar

Watcher = Callable[[str, float, float | None], None]

watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def advance(task: str, done: float, total: float | None = None) -> None:
    """Say that `done` of `total` units of the task are finished; None means an unknown total."""
    if (tell := watcher.get()) is not None:
        tell(task, done, total)
