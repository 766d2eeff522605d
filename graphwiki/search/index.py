"""`SearchIndex`, and making the next one."""

import os
import shutil
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tantivy import Index, Schema, SchemaBuilder

from graphwiki.corpus.changes import Changes
from graphwiki.model import Record
from graphwiki.search.analyzer import Analyzer
from graphwiki.search.bm25 import Bm25Index, Bm25Writer, Size, Sizes, either, reading
from graphwiki.search.entries import PROPERTIES_WINDOW, WINDOWS_PER_PAGE, IndexEntry
from graphwiki.search.synonyms import updated_synonyms
from graphwiki.search.vocabulary import Vocabulary, updated_vocabulary
from graphwiki.tables.bundle import Bundle
from graphwiki.tables.groups import Groups, no_groups
from graphwiki.tables.packs import Shelf
from graphwiki.tables.table import Table

SUFFIX = ".index"
_SMALLEST_HEAP = 15_000_000
_LARGEST_HEAP = 150_000_000


def _schema(**index_options: str) -> Schema:
    builder = SchemaBuilder()
    builder.add_unsigned_field("page", indexed=True)
    builder.add_unsigned_field("id", fast=True, indexed=True)
    builder.add_text_field("label", tokenizer_name="raw", index_option="basic")
    for name, option in index_options.items():
        builder.add_text_field(name, tokenizer_name="whitespace", index_option=option)
    return builder.build()


_SCHEMAS = {
    "pages": _schema(text="freq", title="position", heading="position", related="position"),
    "windows": _schema(text="position"),
}


class IndexedPage(Record, frozen=True):
    number: int
    whole: Size
    windows: Size
    properties: Size


@dataclass(frozen=True)
class SearchTables(Bundle):
    indexed: Table[IndexedPage] = Table(IndexedPage)
    paths: Table[str] = Table(str, remembers=True)
    """By a page's number."""
    vocabulary: Vocabulary = Table(str, remembers=True)
    synonyms: Groups = no_groups()


class IndexInfo(Record, frozen=True):
    folder: str = ""
    """On the shelf, or "" for an index that is in memory."""
    pages: Sizes = Sizes()
    windows: Sizes = Sizes()
    last_number: int = 0
    has_removed_pages: bool = False
    """Their terms are in tantivy's files until the index is next built whole."""


class SearchIndex:
    """The terms of one snapshot. Pages and windows are indexed apart, as BM25 averages over a whole index."""

    def __init__(self, info: IndexInfo, tables: SearchTables, indexes: list[Index]) -> None:
        self.info, self.tables, self.indexes = info, tables, indexes
        self.pages, self.windows = Bm25Index(indexes[0], info.pages), Bm25Index(indexes[1], info.windows)

    @classmethod
    def open(cls, info: IndexInfo, tables: SearchTables, shelf: Shelf) -> "SearchIndex":
        assert shelf.folder
        with reading():
            return cls(info, tables, _open(shelf.folder / info.folder))

    def path_of(self, number: int) -> str:
        return self.tables.paths[str(number)]

    def numbers_of(self, paths: Sequence[str]) -> list[int]:
        return [each.number for each in self.tables.indexed.values_at(paths)]

    def has_phrase(self, terms: tuple[str, ...]) -> bool:
        return bool(self.windows.top(self.windows.words(terms), 1))

    def pages_with(self, phrases: Iterable[tuple[str, ...]]) -> set[str]:
        """Every page that has any of the phrases."""
        ids = self.windows.every(either(map(self.windows.words, phrases)))
        return set(map(self.path_of, {id_ // WINDOWS_PER_PAGE for id_ in ids}))

    def labels_starting(self, prefix: str) -> list[str]:
        """Labels of windows, the commonest first."""
        with reading():
            found = self.windows.searcher.terms_with_prefix(
                "label", prefix, self.windows.any_of("label", ["code"])
            )
        return [label for label, count in found if count]


def _open(folder: Path | None) -> list[Index]:
    indexes = [Index(schema, str(folder / name) if folder else None) for name, schema in _SCHEMAS.items()]
    for index in indexes:
        index.config_reader("manual")
    return indexes


def _new_folder(shelf: Path, old: IndexInfo) -> Path:
    """A copy of the old index to change. tantivy never changes a file in place, so hard links will do."""
    folder = shelf / (os.urandom(8).hex() + SUFFIX)
    for name in _SCHEMAS:
        (folder / name).mkdir(parents=True)
        for file in (shelf / old.folder / name).iterdir() if old.folder else ():
            if file.suffix != ".lock":
                try:
                    os.link(file, folder / name / file.name)
                except OSError:
                    shutil.copyfile(file, folder / name / file.name)
    return folder


def can_be_updated(index: SearchIndex, shelf: Shelf) -> bool:
    """Whether it is where the next one would be. The cache may have been deleted or given up on."""
    if shelf.folder is None:
        return not index.info.folder
    return bool(index.info.folder) and all(
        (shelf.folder / index.info.folder / name / "meta.json").is_file() for name in _SCHEMAS
    )


class IndexUpdate:
    """Makes the next index from the last, or the first from None. The last goes on answering as it did."""

    def __init__(self, old: SearchIndex | None, changes: Changes, shelf: Shelf, text_bytes: int) -> None:
        self._info, self._tables = (old.info, old.tables) if old else (IndexInfo(), SearchTables())
        self._changes, self._shelf = changes, shelf
        self._folder = shelf.folder and _new_folder(shelf.folder, self._info)
        self._indexes = old.indexes if old and not self._folder else _open(self._folder)
        heap = min(max(_SMALLEST_HEAP, 2 * text_bytes), _LARGEST_HEAP)
        self._pages = Bm25Writer(self._indexes[0], self._info.pages, heap)
        self._windows = Bm25Writer(self._indexes[1], self._info.windows, heap)
        self._last_number = self._info.last_number
        self._indexed: dict[str, IndexedPage | None] = {}
        self._paths: dict[str, str | None] = {}
        for path in changes.removed:
            self._paths[str(self._remove(path))] = self._indexed[path] = None

    def _remove(self, path: str) -> int:
        """Gives the number that the page had, or 0."""
        if (old := self._tables.indexed.get(path)) is None:
            return 0
        self._pages.remove(old.number, old.whole, Size())
        self._windows.remove(old.number, old.windows, old.properties)
        return old.number

    def put(self, path: str, entry: IndexEntry) -> None:
        if not (number := self._remove(path)):
            number = self._last_number = self._last_number + 1
        fields = dict(entry.fields)
        text = "".join([*fields.pop("text"), *(body for _, _, body, _ in entry.windows)])
        self._pages.add(number, number, text, fields)
        window_terms = 0
        for window, lead, body, labels in entry.windows:
            self._windows.add(number, number * WINDOWS_PER_PAGE + window, lead + body, {"label": labels})
            window_terms += lead.count(" ") + body.count(" ")
        if values := entry.properties:
            self._windows.add(number, number * WINDOWS_PER_PAGE + PROPERTIES_WINDOW, values, {})
        sizes = (
            Size(1, text.count(" ")),
            Size(len(entry.windows), window_terms),
            Size(int(bool(values)), values.count(" ")),
        )
        indexed = IndexedPage(number, *sizes)
        self._pages.grown_by(indexed.whole, Size())
        self._windows.grown_by(indexed.windows, indexed.properties)
        self._indexed[path], self._paths[str(number)] = indexed, path

    def start_committing(self) -> None:
        """Each commit mostly waits for the disk or for its own indexing thread, so other work can go on."""
        threads = ThreadPoolExecutor(2)
        self._commits = [threads.submit(writer.finish) for writer in (self._pages, self._windows)]
        threads.shutdown(wait=False)

    def finish(self, words: set[str], old_words: set[str], analyzer: Analyzer) -> SearchIndex:
        """`words` are those of the pages that were put, and `old_words` those that they had before."""
        tables, shelf = self._tables, self._shelf
        indexed, paths = (
            tables.indexed.updated(self._indexed, shelf),
            tables.paths.updated(self._paths, shelf),
        )
        synonyms = updated_synonyms(tables.synonyms, self._changes, analyzer, shelf)
        vocabulary = updated_vocabulary(tables.vocabulary, words - old_words, (), shelf)
        pages, windows = (commit.result() for commit in self._commits)
        unused = (word for word in old_words - words if not pages.count(analyzer.stem(word)))
        vocabulary = updated_vocabulary(vocabulary, (), unused, shelf)
        info = IndexInfo(
            self._folder.name if self._folder else "",
            pages.sizes,
            windows.sizes,
            self._last_number,
            self._info.has_removed_pages or bool(self._changes.removed),
        )
        return SearchIndex(info, SearchTables(indexed, paths, vocabulary, synonyms), self._indexes)
