"""The cache folder of one wiki.

A generation is a folder that is published whole, by a rename, and never changed. Several processes can
therefore share the cache without locks. Whatever goes wrong here costs time and nothing else.
"""

import hashlib
import logging
import os
import shutil
import tempfile
import time
import uuid
import weakref
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from graphwiki.settings import variable

_SEAL = "seal"
# On Windows the profile is private already, and 0o700 from an elevated prompt shuts out its own user.
_PRIVATE = 0o777 if os.name == "nt" else 0o700
_GENERATIONS_KEPT = 2
_ABANDONED_SECONDS = 3_600
_UNUSED_SECONDS = 30 * 86_400
_log = logging.getLogger(__name__)


def cache_home() -> Path:
    if moved := variable("GRAPHWIKI_CACHE_DIR"):
        return Path(moved).expanduser().resolve()
    from platformdirs import user_cache_path

    return user_cache_path("graphwiki", appauthor=False).resolve()


def fingerprint(value: object) -> str:
    encoded = msgspec.json.encode(
        value, enc_hook=lambda function: f"{function.__module__}.{function.__name__}"
    )
    return hashlib.sha256(encoded).hexdigest()[:16]


def is_worth_saving(changes: int, pages: int, *, is_first: bool) -> bool:
    """What changed before a process started is saved at once. Its later edits wait until they add up."""
    return changes >= (1 if is_first else max(25, pages // 100))


@cache
def _code_version() -> int:
    """Any change to the code that fills the cache makes old generations foreign."""
    package, version = Path(__file__).parents[1], 0
    for folder in ("", "dialects", "reading", "links", "graph", "search", "store"):
        for source in sorted((package / folder).glob("*.py")):
            version = zlib.crc32(source.read_bytes(), version)
    return version


class Scratch:
    """A private folder that is removed when nothing refers to it."""

    def __init__(self, parent: Path | None) -> None:
        if parent is None:
            # Windows cannot delete an index that is still mapped, and a killed process deletes nothing.
            for abandoned in _untouched(
                Path(tempfile.gettempdir()).glob(".graphwiki-*"), 24 * _ABANDONED_SECONDS
            ):
                shutil.rmtree(abandoned, ignore_errors=True)
        self.path = Path(parent or tempfile.gettempdir(), f".graphwiki-{uuid.uuid4().hex}")
        self.path.mkdir(_PRIVATE)
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


class Cache:
    def __init__(self, root: Path) -> None:
        home = cache_home()
        self._home = None if home.is_relative_to(root) else home
        self._name = f"wiki-{fingerprint(os.fsencode(os.path.normcase(root)))}"

    def folder(self) -> Path:
        """This wiki's folder, made if need be and marked as in use.

        Raises:
            OSError: There is no cache to write to.
        """
        if self._home is None:
            raise OSError("the cache would be inside the wiki")
        self._home.mkdir(mode=_PRIVATE, parents=True, exist_ok=True)
        folder = self._home / self._name
        folder.mkdir(mode=_PRIVATE, exist_ok=True)
        os.utime(folder)
        return folder

    def generations(self, kind: str, key: object) -> Iterator[Path]:
        """The intact generations made with this key and this code, the newest first."""
        with suppress(OSError):
            self.folder()
        pattern = f"{self._name}/{kind}-*-{fingerprint((key, _code_version()))}"
        for generation in sorted(self._home.glob(pattern), reverse=True) if self._home else ():
            with suppress(OSError):
                if (generation / _SEAL).read_bytes() == _seal(generation):
                    yield generation

    def publish(self, kind: str, key: object, write: Callable[[Path], None]) -> None:
        try:
            folder = self.folder()
            scratch = Scratch(folder)
            write(scratch.path)
            (scratch.path / _SEAL).write_bytes(_seal(scratch.path))
            scratch.path.rename(folder / f"{kind}-{time.time_ns()}-{fingerprint((key, _code_version()))}")
            self._prune(folder, kind)
        except OSError as error:
            _log.debug("Working without the cache: %s", error)

    def discard(self) -> None:
        for generation in self._home.glob(f"{self._name}/[!.]*") if self._home else ():
            shutil.rmtree(generation, ignore_errors=True)

    @staticmethod
    def _prune(folder: Path, kind: str) -> None:
        stale = sorted(folder.glob(f"{kind}-*"))[:-_GENERATIONS_KEPT]
        stale += _untouched(folder.glob(".graphwiki-*"), _ABANDONED_SECONDS)
        stale += _untouched(folder.parent.glob("wiki-" + "[0-9a-f]" * 16), _UNUSED_SECONDS)
        for path in stale:
            shutil.rmtree(path, ignore_errors=True)


def _untouched(paths: Iterator[Path], seconds: float) -> Iterator[Path]:
    for path in paths:
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - seconds:
                yield path


def _data_files(folder: Path) -> list[Path]:
    files = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sorted(file for file in files if file.name != _SEAL and file.suffix != ".lock")


def _seal(generation: Path) -> bytes:
    """Changes when any file of the generation is lost, cut short or written to."""
    statuses = ((file.name, file.stat()) for file in _data_files(generation))
    return msgspec.json.encode([(name, status.st_size, status.st_mtime_ns) for name, status in statuses])


def clone_subfolders(source: Path, destination: Path) -> None:
    """Copy an index. tantivy never changes a file in place, so a hard link is as good as a copy."""
    for file in _data_files(source):
        if file.parent != source:
            copy = destination / file.relative_to(source)
            copy.parent.mkdir(exist_ok=True)
            try:
                os.link(file, copy)
            except OSError:
                shutil.copyfile(file, copy)
