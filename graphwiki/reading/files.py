"""The one place where a wiki's bytes become text."""

import os
import stat
from pathlib import Path

from graphwiki import limits
from graphwiki.errors import UnreadableError


def read_text(root: Path, path: str, max_chars: int = -1) -> str:
    """The text of a file under `root`, without a BOM and with any line ends as "\\n".

    Raises:
        FileNotFoundError: It is gone.
        UnreadableError: It is there, but cannot be served.
    """
    name = os.path.join(root, path)
    try:
        if os.path.islink(name) and not Path(os.path.realpath(name)).is_relative_to(root):
            raise UnreadableError("The file is a symlink out of the wiki.")
        with open(name, encoding="utf-8-sig", opener=_open_without_waiting) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError("It is not a regular file.")
            if status.st_size > limits.PAGE_BYTES:
                raise UnreadableError(f"The file is over the limit of {limits.PAGE_BYTES:,} bytes. Split it.")
            text = file.read(max_chars)
    except UnicodeDecodeError as error:
        byte, line = error.object[error.start], error.object.count(b"\n", 0, error.start) + 1
        raise UnreadableError(
            f"The file is not UTF-8 (byte {byte:#x} on line {line}). Save it as UTF-8."
        ) from error
    except FileNotFoundError:
        raise
    except OSError as error:
        raise UnreadableError(f"The file cannot be opened: {error.strerror}.") from error
    if "\0" in text and text.count("\0") * 10 > len(text):
        raise UnreadableError(
            "The file is full of NUL bytes, as UTF-16 and binary files are. Save it as UTF-8."
        )
    return text.replace("\0", "")


def _open_without_waiting(name: str, flags: int) -> int:
    # A named pipe that has taken a page's place would block for ever.
    return os.open(name, flags | getattr(os, "O_NONBLOCK", 0))
