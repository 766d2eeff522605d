"""Which paths in a folder were touched. What became of them is found by a scan.

The system's own queue of events is read at the moment of asking, so a write that has returned is never
missed, and asking costs next to nothing while the folder is quiet.
"""

import logging
import os
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from graphwiki.files import real_path
from graphwiki.parsing.scanner import is_tool_folder

_log = logging.getLogger(__name__)


class Events(Protocol):
    """One system's notices of change under a root. An `OSError` means that they cannot be relied on."""

    def add(self, folder: str) -> None:
        """Called for each folder before it is listed."""

    def take(self) -> set[str] | None:
        """The paths touched since the last call. None if some were lost."""

    def close(self) -> None: ...


def _system_events(root: Path) -> Events:
    if sys.platform == "linux":
        from graphwiki.store.events_linux import LinuxEvents

        return LinuxEvents(root)
    elif sys.platform == "win32":  # noqa: RET505
        from graphwiki.store.events_windows import WindowsEvents

        return WindowsEvents(root)
    else:
        from graphwiki.store.events_portable import PortableEvents

        return PortableEvents(root)


class Watcher:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._events: Events | None = None
        self._identity: object = None
        self._outside: dict[Path, object] = {}

    @property
    def is_deaf(self) -> bool:
        """Nothing reports changes, so only a scan can find them."""
        return self._events is None

    def start(self) -> None:
        """Listen to the folder as it is now, unless that is being done. A whole scan must follow."""
        with self._lock, suppress(OSError):
            if self._events is None:
                self._identity = _identity(self._folder)
                self._events = _system_events(real_path(self._folder))

    def add(self, folder: str) -> None:
        with self._lock:
            try:
                if self._events:
                    self._events.add(folder)
            except OSError as error:
                self._give_up(error)

    def also_follow(self, files: Iterable[Path]) -> bool:
        """Files and folders outside the root that answers depend on. Says whether any is new."""
        with self._lock:
            known = self._outside
            self._outside = {file: known[file] if file in known else _stamp(file) for file in files}
            return not self._outside.keys() <= known.keys()

    def take(self) -> set[str] | None:
        """The paths touched since the last call, with "" for the whole folder. None if nothing changed."""
        with self._lock:
            if self._events is None:
                return None
            try:
                touched = self._events.take()
                if touched is None or _identity(self._folder) != self._identity:
                    raise OSError("events were lost, or the folder was replaced")
            except OSError as error:
                self._give_up(error)
                return {""}
            stamps = {file: _stamp(file) for file in self._outside}
            is_changed_outside, self._outside = stamps != self._outside, stamps
        touched = {path for path in touched if not any(map(is_tool_folder, path.split("/")[:-1]))}
        return touched if touched or is_changed_outside else None

    def stop(self) -> None:
        with self._lock:
            self._give_up("it is no longer served")

    def _give_up(self, cause: object) -> None:
        _log.debug("Not watching %s: %s.", self._folder, cause)
        if self._events:
            self._events.close()
        self._events = None


def _identity(folder: Path) -> object:
    status = os.stat(folder)
    return status.st_dev, status.st_ino


def _stamp(file: Path) -> object:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
