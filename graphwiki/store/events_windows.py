"""Notices of change from Windows, which watches a whole tree."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pywintypes
import win32con
import win32event
import win32file

from graphwiki.files import os_path

_LIST_DIRECTORY = 1
_BUFFER_BYTES = 64 * 1_024  # the most that a network share takes
_MODIFIED = 3
_CHANGES = (
    win32con.FILE_NOTIFY_CHANGE_FILE_NAME
    | win32con.FILE_NOTIFY_CHANGE_DIR_NAME
    | win32con.FILE_NOTIFY_CHANGE_SIZE
    | win32con.FILE_NOTIFY_CHANGE_LAST_WRITE
    | win32con.FILE_NOTIFY_CHANGE_SECURITY
)


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except pywintypes.error as error:
        raise OSError(error.strerror) from error


class WindowsEvents:
    def __init__(self, root: Path) -> None:
        self._folders: set[str] = set()
        with _as_os_errors():
            self._handle = win32file.CreateFile(
                os_path(root),
                _LIST_DIRECTORY,
                win32con.FILE_SHARE_READ | win32con.FILE_SHARE_WRITE | win32con.FILE_SHARE_DELETE,
                None,
                win32con.OPEN_EXISTING,
                win32con.FILE_FLAG_BACKUP_SEMANTICS | win32con.FILE_FLAG_OVERLAPPED,
                None,
            )
            self._buffer = win32file.AllocateReadBuffer(_BUFFER_BYTES)
            self._request = pywintypes.OVERLAPPED()
            self._request.hEvent = win32event.CreateEvent(None, True, False, None)
            self._ask()

    def _ask(self) -> None:
        win32file.ReadDirectoryChangesW(self._handle, self._buffer, True, _CHANGES, self._request)

    def _is_answered(self, milliseconds: int) -> bool:
        return bool(
            win32event.WaitForSingleObject(self._request.hEvent, milliseconds) == win32event.WAIT_OBJECT_0
        )

    def add(self, folder: str) -> None:
        self._folders.add(folder)

    def take(self) -> set[str] | None:
        touched = set()
        with _as_os_errors():
            while self._is_answered(0):
                size = win32file.GetOverlappedResult(self._handle, self._request, True)
                if not size:
                    return None
                for action, name in win32file.FILE_NOTIFY_INFORMATION(self._buffer, size):
                    path = name.replace("\\", "/")
                    # A folder is "modified" whenever a file in it is, which has a notice of its own.
                    if action != _MODIFIED or path not in self._folders:
                        touched.add("" if "~" in path[:-1] else path)  # it may be a short name, as PAGE~1.MD
                self._ask()
        return touched

    def close(self) -> None:
        with suppress(pywintypes.error):
            self._handle.Close()
            self._is_answered(1_000)  # until then, Windows may still write to the buffer
