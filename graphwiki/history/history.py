"""`History`: when each file last changed."""

import enum
import hashlib
import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import msgpack

from graphwiki.errors import UnreadableError
from graphwiki.files import os_path, read_bytes
from graphwiki.history import git
from graphwiki.history.git import Committed, GitError, Log, Staged
from graphwiki.model import folder_of
from graphwiki.text import composed

_EPOCH = datetime.fromtimestamp(0, UTC)
_MOVED_BY_A_COMMIT = ("HEAD", "index", "logs/HEAD", "shallow")
_SECONDS_BEFORE_ASKING_AGAIN = 60
_log = logging.getLogger(__name__)


class Basis(enum.StrEnum):
    """What a date rests on, in the words of a reply."""

    COMMIT = "last commit"
    CUT_OFF = "last commit of a shallow clone, so perhaps earlier"
    EDIT = "file time, not committed"
    FILE = "file time"
    CHECKOUT = "file time, since git could not be read"


class Change(NamedTuple):
    seconds: float
    basis: Basis

    @property
    def moment(self) -> datetime:
        return self.moment_in(datetime.now().astimezone().tzinfo)

    def moment_in(self, zone: tzinfo | None) -> datetime:
        return (_EPOCH + timedelta(seconds=self.seconds)).astimezone(zone)


class _Repository:
    """What git says of one folder, as of when this is made."""

    def __init__(self, folder: Path, cache_folder: Callable[[], Path]) -> None:
        self._folder = folder
        self._own_folder: Path | None = None
        self._asked_at = time.monotonic()
        self._committed: dict[str, Committed] = {}
        self._staged: dict[str, Staged] = {}
        try:
            own_folder, head, self._is_shallow = git.head_of(folder)
            self._stamps = _stamps(own_folder)
            if head:
                self._committed = self._read_log(head, str(self._stamps[-1]), cache_folder).files
                self._staged = git.staged_files(folder)
            self._own_folder = own_folder
        except GitError as error:
            _log.debug("The history of %s is not known: %s", folder, error)

    def _read_log(self, head: str, depth: str, cache_folder: Callable[[], Path]) -> Log:
        """`depth` differs whenever a shallow clone's does."""
        name, saved = "history-" + hashlib.sha256(os.fsencode(self._folder)).hexdigest()[:16], None
        with suppress(OSError, msgspec.DecodeError):
            saved_depth, log = msgpack.decode((cache_folder() / name).read_bytes(), type=tuple[str, Log])
            saved = log if saved_depth == depth else None
        if saved is None or saved.head != head:
            saved = git.read_log(self._folder, head, saved)
            with suppress(OSError):
                (cache_folder() / name).write_bytes(msgpack.encode((depth, saved)))
        return saved

    def is_current(self) -> bool:
        if self._own_folder is None:
            return time.monotonic() < self._asked_at + _SECONDS_BEFORE_ASKING_AGAIN
        return self._stamps == _stamps(self._own_folder)

    def change(self, path: str, status: os.stat_result) -> Change:
        committed = self._committed.get(composed(path))
        if committed and self._has_blob(path, status, committed.blob):
            return Change(
                committed.time, Basis.CUT_OFF if committed.is_first and self._is_shallow else Basis.COMMIT
            )
        return Change(status.st_mtime, Basis.EDIT if self._own_folder else Basis.CHECKOUT)

    def _has_blob(self, path: str, status: os.stat_result, blob: str) -> bool:
        staged = self._staged.get(composed(path))
        if staged == Staged(blob, status.st_size, status.st_mtime_ns):
            return True
        try:
            data = read_bytes(os_path(self._folder, path))
        except (UnreadableError, FileNotFoundError):
            return staged is not None and (staged.blob, staged.size) == (blob, status.st_size)
        algorithm = "sha1" if len(blob) == 40 else "sha256"
        return any(
            hashlib.new(algorithm, b"blob %d\0%b" % (len(each), each), usedforsecurity=False).hexdigest()
            == blob
            for each in (data, data.replace(b"\r\n", b"\n"))
        )


def _stamps(own_folder: Path) -> list[tuple[int, int] | None]:
    stamps: list[tuple[int, int] | None] = []
    for name in _MOVED_BY_A_COMMIT:
        try:
            status = os.stat(own_folder / name)
            stamps.append((status.st_size, status.st_mtime_ns))
        except OSError:
            stamps.append(None)
    return stamps


class History:
    """Outlives snapshots, so that git is asked again only after a commit or a checkout."""

    def __init__(self, cache_folder: Callable[[], Path]) -> None:
        """`cache_folder` raises OSError if there is none."""
        self._cache_folder = cache_folder
        self._repositories: dict[Path, _Repository] = {}
        self._lock = threading.Lock()
        self._version = 0

    def note_touched_files(self) -> None:
        with self._lock:
            self._version += 1

    def version(self) -> int:
        """Differs whenever the date of any file may."""
        for folder in list(self._repositories):
            self.repository(folder)
        return self._version

    def repository(self, folder: Path) -> _Repository:
        with self._lock:
            if folder not in self._repositories or not self._repositories[folder].is_current():
                self._version += folder in self._repositories
                self._repositories[folder] = _Repository(folder, self._cache_folder)
            return self._repositories[folder]


class Timeline:
    """The history of the files under a root, for one request."""

    def __init__(self, history: History, root: Path) -> None:
        self._root = root
        self._history = history
        self._homes: dict[str, tuple[str, _Repository] | None] = {}

    def last_change(self, path: str) -> Change | None:
        """None if the file is gone."""
        try:
            status = os.lstat(os_path(self._root, path))
        except OSError:
            return None
        if not (home := self._home(folder_of(path))):
            return Change(status.st_mtime, Basis.FILE)
        top, repository = home
        return repository.change(path[len(top) :].lstrip("/"), status)

    def _home(self, folder: str) -> tuple[str, _Repository] | None:
        """The innermost repository, and where it starts. A submodule has its own."""
        if folder not in self._homes:
            root = self._root
            places = [root / folder] if folder else [root, *root.parents]
            if any(os.path.lexists(place / ".git") for place in places):
                self._homes[folder] = folder, self._history.repository(root / folder)
            else:
                self._homes[folder] = self._home(folder_of(folder)) if folder else None
        return self._homes[folder]
