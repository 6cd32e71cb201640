"""The terminal: results on standard output, and everything else on standard error."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from scheffe_cli.cli.progress_bar import BAR
from scheffe_cli.errors import InputError
from scheffe_cli.words import Line, plain


def say(text: str) -> None:
    with writing():
        # In one piece, so that `head` has it all before it closes the pipe.
        sys.stdout.write(text + "\n")
        sys.stdout.flush()


@contextmanager
def writing() -> Iterator[None]:
    """Around all that goes to standard output, which may be full or closed."""
    BAR.close()
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write to standard output: {error.strerror}.") from None


def flush() -> None:
    with writing():
        sys.stdout.flush()


def show(lines: Iterable[Line]) -> None:
    """In colour on a terminal, unless NO_COLOR is set; plain anywhere else."""
    if not sys.stdout.isatty():
        say("\n".join(line.text for line in lines))
        return
    from rich.console import Console
    from rich.text import Text

    console = Console()
    styled = (Text(line.text, "" if console.no_color else line.style) for line in lines)
    with writing():
        console.print(Text("\n").join(styled), soft_wrap=True)


def complain(message: str) -> None:
    """The exit status still tells the story when standard error is full or closed."""
    BAR.close()
    with suppress(OSError):
        print(f"scheffe: {plain(message)}", file=sys.stderr, flush=True)


def check_targets(targets: Sequence[Path | None], inputs: Sequence[Path | None]) -> None:
    """Refuse, before any work, a file that cannot be written or that would replace an input."""
    files = [target for target in targets if target is not None]
    if len({file.resolve() for file in files}) < len(files):
        raise InputError("--save and --plot name the same file. Choose two.")
    for file in files:
        if file.is_dir() or not file.resolve().parent.is_dir():
            cause = "it is a folder" if file.is_dir() else "its folder does not exist"
            raise InputError(f"cannot write {str(file)!r}: {cause}. Choose another path.")
        if file.is_file() and any(
            source and source.exists() and file.samefile(source) for source in inputs
        ):
            raise InputError(
                f"{str(file)!r} is an input, and would be overwritten. Choose another path."
            )
