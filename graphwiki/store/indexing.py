"""Keeping the search index and the mentions in step with a catalog.

A published index is only read. To change one, a process links its files into a folder of its own.
"""

import logging
import os
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct, msgpack

from graphwiki.errors import DamagedCacheError, GraphwikiError, panics_as_value_errors
from graphwiki.graph.mentions import MentionFinder, Mentions, generic_names, mentionable_names, prose_of
from graphwiki.links.corpus import Corpus
from graphwiki.model import LinkStyle, Page, Record, Wiring, file_stem, is_housekeeping
from graphwiki.search import weights
from graphwiki.search.analysis import Analyzer
from graphwiki.search.documents import Documents, documents
from graphwiki.search.index import IndexWriter, SearchIndex
from graphwiki.store.cache import Cache, Scratch, clone_subfolders, is_worth_saving
from graphwiki.store.catalog import Catalog, Progress, decode_passages, in_batches, work_in
from graphwiki.store.workers import run_batches

_REMEMBERED_CHUNKS = 400_000
_MOST_NAME_LOOKUPS = 500
_log = logging.getLogger(__name__)


class _Indexed(Record, frozen=True):
    number: int
    fingerprint: int
    mentions: str


class _Manifest(Struct, frozen=True):
    catalog_version: str = ""
    pages: dict[str, _Indexed] = {}
    names: str = ""
    """Those that the mentions were looked for under, one to a line."""
    generic_names: list[str] = []
    removed: int = 0


class _Source(NamedTuple):
    page: Page
    passages: bytes
    link_text: str
    related: list[str] | None
    """None if only the mentions are wanted."""


@lru_cache(maxsize=1)  # most edits change no name
def _finder(names: str) -> MentionFinder:
    return MentionFinder(names.split("\n"))


@dataclass
class _Analyse:
    """The task that turns pages into documents and mentions."""

    language: str
    names: str

    @cached_property
    def _analyzer(self) -> Analyzer:
        return Analyzer(self.language)

    def __call__(self, sources: list[_Source]) -> tuple[list[tuple[str, Documents | None, str]], list[str]]:
        analyzer, finder = self._analyzer, _finder(self.names)
        results = []
        for page, encoded, link_text, related in sources:
            passages = decode_passages(encoded)
            mentions = finder.find(prose_of(passages))
            prepared = None if related is None else documents(page, passages, link_text, related, analyzer)
            results.append((page.path, prepared, "\n".join(mentions)))
        words = analyzer.take_new_words()
        analyzer.forget_beyond(_REMEMBERED_CHUNKS)
        return results, words


@dataclass(frozen=True)
class _State:
    manifest: _Manifest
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
                    self._state = self._updated(state, in_cache, catalog, corpus, nodes)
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
        for name in manifest.generic_names:
            nodes.pop(name, None)
        return index, Mentions({path: indexed.mentions for path, indexed in manifest.pages.items()}, nodes)

    def _starting_points(self) -> Iterator[tuple[_State, bool]]:
        """From the cheapest to the surest, each with whether to work in the cache's folder."""
        if self._state:
            yield self._state, True
        for generation in self._cache.generations("index", self.key):
            with suppress(OSError, ValueError, msgspec.DecodeError):
                manifest = msgpack.decode((generation / "manifest").read_bytes(), type=_Manifest)
                yield _State(manifest, generation), True
                yield _State(manifest, generation), False
        yield _State(_Manifest()), True
        yield _State(_Manifest()), False

    def _save(self, generation: Path) -> None:
        assert self._state
        assert self._state.folder
        clone_subfolders(self._state.folder, generation)
        (generation / "manifest").write_bytes(msgpack.encode(self._state.manifest))

    def _updated(
        self, state: _State, in_cache: bool, catalog: Catalog, corpus: Corpus, named: Iterable[str]
    ) -> _State:
        old = state.manifest
        if state.folder and in_cache and old.catalog_version == catalog.version:
            return state
        scratch = state.scratch or Scratch(self._cache.folder() if in_cache else None)
        os.utime(scratch.path)
        if state.folder and not state.scratch:
            clone_subfolders(state.folder, scratch.path)

        link_texts = _link_texts(corpus)
        fingerprints = {
            path: zlib.crc32(link_texts.get(path, "").encode()) << 32 | int.from_bytes(entry.digest[:4])
            for path, entry in catalog.entries.items()
        }
        pages = {
            path: indexed
            for path, indexed in old.pages.items()
            if fingerprints.get(path) == indexed.fingerprint
        }
        names = "\n".join(sorted(named))
        to_index = fingerprints.keys() - pages.keys()
        to_rescan = (
            _affected_by_names(state, names, corpus.settings.language) & pages.keys() if pages else set()
        )

        sizes = {path: catalog.entries[path].passages_size for path in sorted(to_index | to_rescan)}
        writer = IndexWriter(scratch.path, sum(sizes.values()))
        for path in old.pages.keys() - pages.keys():
            writer.remove(old.pages[path].number)

        def source(path: str) -> _Source:
            related = _related_names(catalog.wiring(path)) if path in to_index else None
            return _Source(
                corpus.pages[path], catalog.encoded_passages(path), link_texts.get(path, ""), related
            )

        batches = (list(map(source, batch)) for batch in in_batches(sizes.items()))
        number, done = max((indexed.number for indexed in old.pages.values()), default=0), 0
        for results, words in run_batches(
            _Analyse(corpus.settings.language, names), batches, work_in(sizes.values())
        ):
            writer.add_words(words)
            for path, prepared, mentions in results:
                if prepared:
                    writer.add(number := number + 1, prepared)
                pages[path] = _Indexed(
                    number if prepared else pages[path].number, fingerprints[path], mentions
                )
            self._progress("Indexing", done := done + len(results), len(sizes))
        writer.commit()
        self._unsaved += max(len(sizes), 1)
        removed = old.removed + len(old.pages) + len(to_index) - len(pages)
        generic = generic_names(indexed.mentions.split("\n") for indexed in pages.values())
        return _State(_Manifest(catalog.version, pages, names, generic, removed), scratch.path, scratch)


def _link_texts(corpus: Corpus) -> dict[str, str]:
    """What other pages call each page."""
    texts: dict[str, list[str]] = defaultdict(list)
    for source, outlinks in corpus.outlinks.items():
        if not is_housekeeping(source):
            for outlink in outlinks:
                if outlink.text and len(texts[outlink.target]) < weights.LINK_TEXTS_KEPT:
                    texts[outlink.target].append(outlink.text)
    return {path: "\n".join(each) for path, each in texts.items()}


def _related_names(wiring: Wiring) -> list[str]:
    return [
        file_stem(link.target.partition("#")[0]) for link in wiring.links if link.style == LinkStyle.RELATED
    ]


def _affected_by_names(state: _State, names: str, language: str) -> set[str]:
    """The pages whose mentions may differ because a title, alias or term came or went."""
    if names == state.manifest.names:
        return set()
    changed = set(names.split("\n")) ^ set(state.manifest.names.split("\n"))
    if len(changed) > _MOST_NAME_LOOKUPS:
        return set(state.manifest.pages)
    analyzer = Analyzer(language)
    phrases = {tuple(analyzer.phrase(name + plural).split()) for name in changed for plural in ("", "s")}
    return state.index.pages_with(phrases - {()})
