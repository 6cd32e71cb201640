"""Writing a file whole or not at all."""

import os
from pathlib import Path

from scheffe_cli.errors import InputError


def write_whole(path: Path, content: bytes) -> None:
    """Write beside the target, then rename. A device or a pipe cannot be replaced, only written."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)
            return
        target = path.resolve()
        partial = target.with_name(f".scheffe-{os.getpid()}.partial")
        try:
            partial.write_bytes(content)
            if target.exists():
                partial.chmod(target.stat().st_mode)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot write {str(path)!r}: {error.strerror}. Choose another path."
        ) from None
