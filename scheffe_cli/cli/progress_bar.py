"""A progress bar, which appears only once work has lasted long enough to need one."""

from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 1.5


class ProgressBar:
    def __init__(self) -> None:
        self._started = monotonic()
        self._display: Progress | None = None
        self._task = ""

    def __call__(self, task: str, done: float, total: float | None) -> None:
        if monotonic() - self._started < _PATIENCE:
            return
        if self._display is None or task != self._task:
            from rich.console import Console
            from rich.progress import Progress

            self.close()
            self._task = task
            self._display = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._display.add_task(task, total=total)
            self._display.start()
        self._display.update(self._display.task_ids[0], completed=done, total=total)

    def close(self) -> None:
        if self._display is not None:
            self._display.stop()
            self._display = None


BAR = ProgressBar()
