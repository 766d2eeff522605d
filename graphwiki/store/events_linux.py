"""Notices of change from inotify, which watches one folder at a time."""

import errno
from contextlib import suppress
from pathlib import Path

from inotify_simple import INotify, flags

from graphwiki.files import os_path
from graphwiki.model import is_under

_ROOT_GONE = flags.DELETE_SELF | flags.MOVE_SELF | flags.UNMOUNT
_CHANGES = (
    flags.MODIFY | flags.ATTRIB | flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO | _ROOT_GONE
)


class LinuxEvents:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._inotify = INotify()
        self._folders: dict[int, str] = {}

    def add(self, folder: str) -> None:
        try:
            name, mask = os_path(self._root, folder), _CHANGES | flags.ONLYDIR | flags.DONT_FOLLOW
            self._folders[self._inotify.add_watch(name, mask)] = folder
        except OSError as error:
            # A folder that cannot be read has no pages to miss, and its parent says when it can be.
            if not folder or error.errno not in (errno.EACCES, errno.ENOENT, errno.ENOTDIR):
                raise

    def take(self) -> set[str] | None:
        touched = set()
        for watch, mask, _, name in self._inotify.read(timeout=0):
            folder = self._folders.get(watch)
            if mask & flags.Q_OVERFLOW or (mask & _ROOT_GONE and folder == ""):
                return None
            if mask & flags.IGNORED:
                self._folders.pop(watch, None)
            elif folder is not None:
                touched.add(path := f"{folder}/{name}".strip("/"))
                if mask & flags.MOVED_FROM and mask & flags.ISDIR:
                    self._forget(path)
        return touched

    def _forget(self, moved: str) -> None:
        """A watch follows its folder, even out of the wiki."""
        for watch in [watch for watch, folder in self._folders.items() if is_under(folder, moved)]:
            del self._folders[watch]
            with suppress(OSError):
                self._inotify.rm_watch(watch)

    def close(self) -> None:
        self._inotify.close()
