"""A progress bar, which appears only once work has lasted long enough to need one."""

from threading import RLock, Timer
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 1.5


class ProgressBar:
    """A timer opens it, since the step that takes long may be one that reports nothing."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._timer: Timer | None = None
        self._display: Progress | None = None
        self._state: tuple[str, float, float | None] = ("", 0, None)

    def __call__(self, task: str, done: float, total: float | None) -> None:
        with self._lock:
            is_new, self._state = task != self._state[0], (task, done, total)
            if self._timer is None:
                self._timer = Timer(_PATIENCE, self._open)
                self._timer.daemon = True
                self._timer.start()
            if self._display is not None:
                if is_new:
                    self._display.remove_task(self._display.task_ids[0])
                    self._display.add_task(task, total=total)
                self._display.update(self._display.task_ids[0], completed=done, total=total)

    def _open(self) -> None:
        from rich.console import Console
        from rich.progress import Progress

        with self._lock:
            if self._timer is not None:
                task, done, total = self._state
                self._display = Progress(
                    console=Console(stderr=True), transient=True, redirect_stdout=False
                )
                self._display.add_task(task, total=total, completed=int(done))
                self._display.start()

    def close(self) -> None:
        with self._lock:
            if self._timer is not None:
                self._timer.cancel()
            if self._display is not None:
                self._display.stop()
            self._timer = self._display = None


BAR = ProgressBar()
