"""The one place where files are opened, and where their bytes become text."""

import hashlib
import os
import re
import stat
import sys
import time
from pathlib import Path
from typing import IO, NamedTuple

import webencodings

from graphwiki import limits
from graphwiki.errors import LockedError, UnreadableError

_UNDECODED = re.compile("[\udc80-\udcff]")
_WAITS_FOR_A_LOCK = (0.01, 0.04)
_SHARE_ALL = 7
_EXTENDED = "\\\\?\\"


class Text(NamedTuple):
    """A file's text, with U+FFFD for each byte that is not UTF-8."""

    text: str
    bad_line: int = 0
    """The line of the first such byte, or 0."""
    bad_byte: int = 0

    def digest(self) -> bytes:
        return hashlib.sha1(self.text.encode() + bytes([self.bad_byte]), usedforsecurity=False).digest()[:12]


def os_path(root: Path, path: str = "") -> str:
    """What the system calls a wiki's file. Without the prefix, Windows finds no path over 260 letters."""
    name = f"{root}/{path}" if path else str(root)
    if sys.platform == "win32" and not name.startswith(_EXTENDED):
        name = _EXTENDED + ("UNC" + name[1:] if name.startswith("\\\\") else name)
    return re.sub(r"\\?/", r"\\", name) if sys.platform == "win32" else name


def real_path(name: str | os.PathLike[str]) -> Path:
    """With symlinks followed, and without the prefix that `os_path` adds."""
    return Path(os.path.realpath(name).replace(_EXTENDED + "UNC", "\\", 1).removeprefix(_EXTENDED))


def named_folder(name: str | os.PathLike[str]) -> Path:
    r"""A folder as a user gave it. Windows PowerShell passes "D:\my wiki\" on as D:\my wiki"."""
    folder = Path(name).expanduser().absolute()
    return folder if os.path.exists(folder) else Path(str(folder).removesuffix('"'))


def decoded(data: bytes) -> Text:
    """UTF-8, or UTF-16 where a byte order mark says so, with any line ends as "\\n".

    Raises:
        UnreadableError: It is not text.
    """
    try:
        text: str = webencodings.decode(data, webencodings.UTF8, "surrogateescape")[0]
    except UnicodeDecodeError as error:
        raise UnreadableError("The file starts as UTF-16, but is damaged. Save it as UTF-8.") from error
    if "\0" in text:
        if text.count("\0") * 10 > len(text):
            raise UnreadableError(
                "The file is full of NUL bytes, as binary files are, and UTF-16 with no byte order mark. "
                "Save it as UTF-8."
            )
        text = text.replace("\0", "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii() or not (bad := _UNDECODED.search(text)):
        return Text(text)
    return Text(_UNDECODED.sub("\ufffd", text), text.count("\n", 0, bad.start()) + 1, ord(bad[0]) & 0xFF)


def read_text(root: Path, path: str) -> Text:
    """Raises what `read_bytes` and `decoded` do."""
    return decoded(read_bytes(os_path(root, path)))


def read_bytes(name: str | Path) -> bytes:
    """A regular file's content.

    Raises:
        FileNotFoundError: It is gone.
        LockedError: Another program holds it.
        UnreadableError: It is there, but cannot be served.
    """
    waits = list(_WAITS_FOR_A_LOCK)
    while True:
        try:
            return _read_once(name)
        except (FileNotFoundError, NotADirectoryError) as error:
            raise FileNotFoundError(name) from error
        except OSError as error:
            cause = f"The file cannot be opened: {error.strerror}."
            if not (isinstance(error, PermissionError) and _is_only_locked(name)):
                raise UnreadableError(cause) from error
            if not waits:
                raise LockedError(cause) from error
        time.sleep(waits.pop(0))


def _read_once(name: str | Path) -> bytes:
    # A named pipe that has taken a page's place would block for ever.
    descriptor = os.open(name, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0))
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("It is not a regular file.")
        if status.st_size > limits.PAGE_BYTES:
            raise UnreadableError(f"The file is over the limit of {limits.PAGE_BYTES:,} bytes. Split it.")
        data = os.read(descriptor, status.st_size + 1)
        while len(data) != status.st_size and (more := os.read(descriptor, limits.PAGE_BYTES)):
            data += more  # it is being written, or a network share gives it in parts
        return data
    finally:
        os.close(descriptor)


def open_deletable(file: Path) -> IO[bytes]:
    """Open a file for reading without stopping anyone from deleting it, which on Windows takes asking."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        handle = _winapi.CreateFile(
            str(file), _winapi.GENERIC_READ, _SHARE_ALL, 0, _winapi.OPEN_EXISTING, 0, 0
        )
        return open(msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT), "rb", buffering=0)
    return open(file, "rb", buffering=0)


def _is_only_locked(name: str | Path) -> bool:
    """Whether the user may read a file that would not open. Python gives the same error either way."""
    if sys.platform == "win32":
        try:
            open_deletable(Path(name)).close()
        except OSError as error:
            return error.winerror != 5  # ERROR_ACCESS_DENIED
    return os.access(name, os.R_OK)
