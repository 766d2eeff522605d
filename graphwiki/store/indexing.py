"""Where the search index lives, and when it is published.

A published index is only read. To change one, a process links its files into a folder of its own.
"""

import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import msgpack

from graphwiki.errors import DamagedCacheError, GraphwikiError, panics_as_value_errors
from graphwiki.graph.mentions import Mentions, generic_names, mentionable_names
from graphwiki.links.corpus import Corpus
from graphwiki.search.index import SearchIndex
from graphwiki.store.cache import Cache, Scratch, clone_subfolders, is_worth_saving
from graphwiki.store.catalog import Catalog, Progress
from graphwiki.store.reindexing import Manifest, reindex

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _State:
    manifest: Manifest
    folder: Path | None = None
    scratch: Scratch | None = None
    """Set if the folder is this process's own."""

    @cached_property
    def index(self) -> SearchIndex:
        assert self.folder
        numbers = {path: indexed.number for path, indexed in self.manifest.pages.items()}
        return SearchIndex(self.folder, numbers, self.manifest.removed)


class Indexer:
    def __init__(self, cache: Cache, key: object, progress: Progress) -> None:
        self.key = key
        self._cache = cache
        self._progress = progress
        self._state: _State | None = None
        self._unsaved = 0

    def sync(self, catalog: Catalog, corpus: Corpus) -> tuple[SearchIndex, Mentions]:
        """The index of exactly these pages, and the names that each mentions."""
        is_first, nodes = self._state is None, mentionable_names(corpus)
        for state, in_cache in self._starting_points():
            try:
                with panics_as_value_errors():
                    self._state = self._updated(state, in_cache, catalog, corpus, list(nodes))
                    index = self._state.index
                break
            except (OSError, ValueError, DamagedCacheError) as error:
                _log.debug("Cannot use the index in %s: %s", state.folder, error)
                failure, self._state = error, None
        else:
            if isinstance(failure, DamagedCacheError):
                raise failure
            raise GraphwikiError(
                f"Cannot write the search index to the cache or the temporary folder: {failure}"
            )
        if is_worth_saving(self._unsaved, len(corpus.pages), is_first=is_first):
            self._cache.publish("index", self.key, self._save)
            self._unsaved = 0
        manifest = self._state.manifest
        for name in generic_names(manifest.uses):
            nodes.pop(name, None)
        return index, Mentions({path: indexed.mentions for path, indexed in manifest.pages.items()}, nodes)

    def _starting_points(self) -> Iterator[tuple[_State, bool]]:
        """From the cheapest to the surest, each with whether to work in the cache's folder."""
        if self._state:
            yield self._state, True
        for generation in self._cache.generations("index", self.key):
            with suppress(OSError, ValueError, msgspec.DecodeError):
                manifest = msgpack.decode((generation / "manifest").read_bytes(), type=Manifest)
                yield _State(manifest, generation), True
                yield _State(manifest, generation), False
        yield _State(Manifest()), True
        yield _State(Manifest()), False

    def _save(self, generation: Path) -> None:
        assert self._state
        assert self._state.folder
        clone_subfolders(self._state.folder, generation)
        (generation / "manifest").write_bytes(msgpack.encode(self._state.manifest))

    def _updated(
        self, state: _State, in_cache: bool, catalog: Catalog, corpus: Corpus, names: list[str]
    ) -> _State:
        if state.folder and in_cache and state.manifest.catalog_version == catalog.version:
            return state
        scratch = state.scratch or Scratch(self._cache.folder() if in_cache else None)
        os.utime(scratch.path)
        if state.folder and not state.scratch:
            clone_subfolders(state.folder, scratch.path)
        manifest, changes = reindex(
            state.manifest, lambda: state.index, scratch.path, catalog, corpus, names, self._progress
        )
        self._unsaved += max(changes, 1)
        return _State(manifest, scratch.path, scratch)
