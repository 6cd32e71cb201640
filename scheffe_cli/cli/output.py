"""The terminal: results on standard output, and everything else on standard error."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from scheffe_cli.cli.progress_bar import BAR
from scheffe_cli.errors import InputError
from scheffe_cli.words import Line, plain


def say(text: str) -> None:
    BAR.close()
    sys.stdout.write(text + "\n")
    sys.stdout.flush()


def show(lines: Iterable[Line]) -> None:
    """In colour on a terminal, unless NO_COLOR is set; plain anywhere else."""
    if not sys.stdout.isatty():
        say("\n".join(line.text for line in lines))
        return
    from rich.console import Console
    from rich.text import Text

    BAR.close()
    console = Console()
    styled = (Text(line.text, "" if console.no_color else line.style) for line in lines)
    console.print(Text("\n").join(styled), soft_wrap=True)


def complain(message: str) -> None:
    BAR.close()
    sys.stderr.write(f"scheffe: {plain(message)}\n")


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
