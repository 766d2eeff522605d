"""The cache folder of one wiki, which several processes share.

It holds packs and index folders, which never change once written, and a manifest that names those in use.
Reading takes no lock. Whatever goes wrong here costs time and nothing else.
"""

import json
import logging
import os
import shutil
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct, msgpack

from graphwiki.corpus.tables import LinkTables, PageTables
from graphwiki.dialects.sample import Sample
from graphwiki.errors import DamagedCacheError
from graphwiki.files import open_deletable
from graphwiki.graph.graph import DegreeTables
from graphwiki.graph.mentions import MentionTables
from graphwiki.search import index as search_index
from graphwiki.search.index import IndexInfo, SearchIndex, SearchTables
from graphwiki.settings import variable
from graphwiki.store.indexing import Indexed
from graphwiki.store.snapshot import Contents
from graphwiki.tables import packs
from graphwiki.tables.bundle import Bundle, Layout
from graphwiki.tables.packs import Shelf

# On Windows the profile is private already, and 0o700 from an elevated prompt shuts out its own user.
_PRIVATE = 0o777 if os.name == "nt" else 0o700
_UNUSED_SECONDS = 30 * 86_400
_LOCK_SECONDS = 120
_WAITS_TO_REPLACE = (0.01, 0.05, 0.25)
_LEFT_BY_0_1_0 = ("pages-", "index-", ".graphwiki-")  # they hold text that may since have been deleted
_CODE = ("", "dialects", "parsing", "links", "corpus", "graph", "search", "store", "tables")
_LIBRARIES = ("msgspec", "pyromark", "python_frontmatter", "pyyaml", "tantivy", "webencodings")
_log = logging.getLogger(__name__)


class Generation(NamedTuple):
    """One published state of the cache."""

    key: str = ""
    """Of the settings that shaped it. Under others, the pages have to be read again."""
    sample: Sample | None = None
    contents: Contents = Contents()


class _Manifest(Struct):
    written_by: str
    key: str
    version: str
    sample: Sample | None
    layouts: list[Layout]
    index: IndexInfo | None


def cache_home() -> Path:
    if moved := variable("GRAPHWIKI_CACHE_DIR"):
        return Path(moved).expanduser().resolve()
    from platformdirs import user_cache_path

    return user_cache_path("graphwiki", appauthor=False).resolve()


def fingerprint(value: object) -> str:
    """Unlike msgspec, `json` takes a path that is not valid Unicode."""

    def plain(part: Any) -> object:
        return (
            msgspec.structs.astuple(part)
            if isinstance(part, Struct)
            else f"{part.__module__}.{part.__name__}"
        )

    return sha256(json.dumps(value, default=plain).encode()).hexdigest()[:16]


@cache
def _writer_version() -> str:
    """Of all that fills the cache: this code, its libraries, and Python with its tables of Unicode."""
    package, code = Path(__file__).parents[1], 0
    for folder in _CODE:
        for source in sorted((package / folder).glob("*.py")):
            code = zlib.crc32(source.read_bytes(), code)
    return fingerprint((code, sys.version_info[:2], _library_versions()))


def _library_versions() -> list[str]:
    """From the names of their installed records. `importlib.metadata` would add a tenth to every command."""
    found = []
    for folder in sys.path:
        with suppress(OSError):
            names = sorted(map(str.lower, os.listdir(folder)))
            found += [
                name for name in names if name.endswith("-info") and name.partition("-")[0] in _LIBRARIES
            ]
    return found


def _bundles(contents: Contents) -> list[Bundle]:
    indexed = contents.indexed
    return [
        contents.pages,
        contents.links,
        *([indexed.mentions, indexed.degrees, indexed.index.tables] if indexed else []),
    ]


class Cache:
    def __init__(self, root: Path, variant: str = "") -> None:
        """Servers of one folder that must not share pages have different variants."""
        home = cache_home()
        name = f"wiki-{fingerprint((os.path.normcase(root), variant))}"
        self._folder = None if home.is_relative_to(root) else home / name
        self._manifest = b""
        """The last one that this process read or wrote."""

    def folder(self) -> Path:
        """This wiki's folder, made if need be.

        Raises:
            OSError: There is no cache to write to.
        """
        if self._folder is None:
            raise OSError("the cache would be inside the wiki")
        self._folder.parent.mkdir(mode=_PRIVATE, parents=True, exist_ok=True)
        self._folder.mkdir(mode=_PRIVATE, exist_ok=True)
        return self._folder

    def newer_generation(self) -> Generation | None:
        """What is published, unless this process knows it already or cannot use it."""
        try:
            if self._folder is None:
                return None
            with open_deletable(self._folder / "manifest") as file:
                encoded = file.read()
            if encoded == self._manifest:
                return None
            generation = _opened(msgpack.decode(encoded, type=_Manifest), Shelf(self._folder))
        except (OSError, LookupError, ValueError, msgspec.DecodeError, DamagedCacheError) as error:
            _log.debug("There is no cache to start from: %s", error)
            return None
        self._manifest = encoded
        with suppress(OSError):
            os.utime(self._folder)  # marks it as in use
        return generation

    @contextmanager
    def locked(self) -> Iterator[Shelf]:
        """One process writes at a time, and the others then find its work done.

        Raises:
            OSError: There is no cache to write to, or another process has held it for too long.
        """
        from filelock import FileLock

        with FileLock(self.folder() / "lock", _LOCK_SECONDS):
            yield Shelf(self._folder)

    def publish(self, generation: Generation, shelf: Shelf) -> None:
        """Name its files in the manifest, and delete all others. The lock must be held."""
        folder, (key, sample, contents) = self.folder(), generation
        bundles, present = _bundles(contents), set(os.listdir(folder))
        info = contents.indexed.index.info if contents.indexed else None
        used = {pack.info.name: pack for bundle in bundles for pack in bundle.packs()}
        for name in used.keys() - present:
            shelf.restore(used[name])
        layouts = [bundle.layout() for bundle in bundles]
        encoded = msgpack.encode(_Manifest(_writer_version(), key, contents.version, sample, layouts, info))
        if encoded != self._manifest or "manifest" not in present:
            (folder / "manifest.new").write_bytes(encoded)
            _replace(folder / "manifest.new", folder / "manifest")
            self._manifest = encoded
        # Windows cannot delete an index that a snapshot still maps, so that is left for the next time.
        unused = present - used.keys() - {info and info.folder}
        for name in unused:
            if name.endswith((packs.SUFFIX, search_index.SUFFIX)) or name.startswith(_LEFT_BY_0_1_0):
                _delete(folder / name)
        if "manifest" not in present:
            self._delete_unused_wikis(folder.parent)

    def discard(self) -> None:
        self._manifest = b""
        if self._folder:
            _delete(self._folder / "manifest")

    @staticmethod
    def _delete_unused_wikis(home: Path) -> None:
        for folder in home.glob("wiki-" + "[0-9a-f]" * 16):
            with suppress(OSError):
                if folder.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                    _delete(folder)


def _opened(manifest: _Manifest, shelf: Shelf) -> Generation:
    if manifest.written_by != _writer_version():
        raise ValueError("other code wrote it")
    layouts, indexed = manifest.layouts, None
    if manifest.index:
        with suppress(OSError, DamagedCacheError):  # the pages are worth having without it
            index = SearchIndex.open(manifest.index, SearchTables.open(layouts[4], shelf), shelf)
            indexed = Indexed(
                index, MentionTables.open(layouts[2], shelf), DegreeTables.open(layouts[3], shelf)
            )
    pages, links = PageTables.open(layouts[0], shelf), LinkTables.open(layouts[1], shelf)
    return Generation(manifest.key, manifest.sample, Contents(manifest.version, pages, links, indexed))


def _replace(new: Path, old: Path) -> None:
    """On Windows this fails while another program is reading the old file."""
    for wait in _WAITS_TO_REPLACE:
        with suppress(PermissionError):
            os.replace(new, old)
            return
        time.sleep(wait)
    os.replace(new, old)


def _delete(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()
