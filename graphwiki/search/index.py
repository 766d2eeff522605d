"""The tantivy indexes: one of pages, one of passages, and one of the wiki's words for mending typos.

Pages and passages are apart because BM25 takes its average length over a whole index.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import tantivy
from tantivy import Document, Index, Occur, Query, Schema, SchemaBuilder

from graphwiki.errors import DamagedCacheError, panics_as_value_errors
from graphwiki.search.documents import WINDOWS_PER_PAGE, Documents

_SMALLEST_HEAP = 15_000_000
_LARGEST_HEAP = 150_000_000
_WAITS_TO_COMMIT = (0.01, 0.05, 0.25, 1.0)
_SHORTEST_WORD = 3
_LONGEST_WORD = 40
_LONGEST_CODE = 20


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
    "passages": _schema(text="position"),
    "words": SchemaBuilder()
    .add_text_field("word", stored=True, tokenizer_name="raw", index_option="basic")
    .build(),
}


def _open(folder: Path, name: str) -> Index:
    index = Index(_SCHEMAS[name], str(folder / name))
    index.config_reader("manual")
    return index


class IndexWriter:
    """Changes the indexes in a folder that no other process writes to."""

    def __init__(self, folder: Path, text_bytes: int) -> None:
        heap = min(max(_SMALLEST_HEAP, 2 * text_bytes), _LARGEST_HEAP)
        for name in _SCHEMAS:
            (folder / name).mkdir(exist_ok=True)
        indexes = {name: _open(folder, name) for name in _SCHEMAS}
        self._known_words = indexes["words"].searcher()
        self._new_words: set[str] = set()
        self._writers = {name: index.writer(heap, 1) for name, index in indexes.items()}

    def remove(self, number: int) -> None:
        for name in ("pages", "passages"):
            self._writers[name].delete_documents_by_query(
                Query.term_query(_SCHEMAS[name], "page", number, "basic")
            )

    def add(self, number: int, documents: Documents) -> None:
        text = " ".join([*documents.fields["text"], *(body for _, body, _ in documents.windows)])
        self._add("pages", number, number, documents.fields | {"text": [text]})
        for window, (context, body, labels) in enumerate(documents.windows):
            fields = {"text": [context + body], "label": labels}
            self._add("passages", number, number * WINDOWS_PER_PAGE + window, fields)

    def _add(self, name: str, number: int, id_: int, fields: Mapping[str, list[str]]) -> None:
        document = Document()
        document.add_unsigned("page", number)
        document.add_unsigned("id", id_)
        for field, values in fields.items():
            for value in values:
                document.add_text(field, value)
        self._writers[name].add_document(document)

    def add_words(self, words: Iterable[str]) -> None:
        for word in set(words) - self._new_words:
            if _SHORTEST_WORD <= len(word) <= (
                _LONGEST_WORD if word.isalpha() else _LONGEST_CODE
            ) and not self._known_words.doc_freq("word", word):
                self._new_words.add(word)
                document = Document()
                document.add_text("word", word)
                self._writers["words"].add_document(document)

    def commit(self) -> None:
        def finish(name: str) -> None:
            _commit(self._writers[name])
            self._writers[name].wait_merging_threads()

        # Each commit mostly waits for the disk or for its own indexing thread.
        with ThreadPoolExecutor(len(self._writers)) as threads:
            list(threads.map(finish, self._writers))


def _commit(writer: tantivy.IndexWriter) -> None:
    """On Windows a commit fails while anything, even tantivy's own thread, is reading `meta.json`."""
    for wait in _WAITS_TO_COMMIT:
        with suppress(ValueError):
            writer.commit()
            return
        time.sleep(wait)
    writer.commit()


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with panics_as_value_errors():
            yield
    except ValueError as error:
        raise DamagedCacheError(f"The search index is damaged: {error}.") from error


class Table:
    """One index as it was when opened, whatever is written to its folder later."""

    def __init__(self, folder: Path, name: str) -> None:
        self._schema = _SCHEMAS[name]
        with _reading():
            self.searcher = _open(folder, name).searcher()

    def words(self, terms: tuple[str, ...], field: str = "text") -> Query:
        """A term, or several as a phrase."""
        if len(terms) == 1:
            return Query.term_query(self._schema, field, terms[0], "freq")
        return Query.phrase_query(self._schema, field, list(terms))

    def any_of(self, field: str, values: Iterable[str | int]) -> Query:
        return Query.const_score_query(Query.term_set_query(self._schema, field, list(values)), 0.0)

    def count(self, term: str, field: str = "text") -> int:
        """How many documents have the term. Deleted ones count until their segment is merged."""
        return self.searcher.doc_freq(field, term)

    def top(self, query: Query, limit: int) -> list[tuple[float, int]]:
        """The scores and ids of the best documents."""
        with _reading():
            hits = self.searcher.search(query, limit, count=False).hits
            ids = self.searcher.fast_field_values("id", [address for _, address in hits])
        return [(score, int(id_ or 0)) for (score, _), id_ in zip(hits, ids, strict=True)]


def either(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def within(query: Query, conditions: list[Query]) -> Query:
    return Query.boolean_query([(Occur.Must, each) for each in (query, *conditions)]) if conditions else query


class SearchIndex:
    def __init__(self, folder: Path, numbers: Mapping[str, int], removed: int) -> None:
        """`numbers` are the pages' ids. `removed` of them were deleted, and may still be counted."""
        self.numbers = numbers
        self.paths = {number: path for path, number in numbers.items()}
        self.pages, self.passages, self._words = (Table(folder, name) for name in _SCHEMAS)
        self._removed = removed
        if self.pages.searcher.num_docs != len(numbers):
            raise DamagedCacheError("The search index does not hold the pages that it should.")

    def page_count(self, term: str) -> int:
        """About how many pages have the term, and 0 exactly when none has."""
        with _reading():
            count = self.pages.count(term)
        if 0 < count <= self._removed and not self.pages.top(self.pages.words((term,)), 1):
            return 0
        return min(count, len(self.numbers))

    def pages_with(self, phrases: Iterable[tuple[str, ...]]) -> set[str]:
        """Every page that has any of the phrases."""
        query = either(self.passages.words(phrase) for phrase in phrases)
        hits = self.passages.top(query, self.passages.searcher.num_docs + 1)
        return {self.paths[id_ // WINDOWS_PER_PAGE] for _, id_ in hits}

    def labels_starting(self, prefix: str) -> list[str]:
        """Labels of passages, the commonest first."""
        with _reading():
            return [label for label, _ in self.passages.searcher.terms_with_prefix("label", prefix)]

    def words_starting(self, prefix: str, limit: int) -> list[str]:
        with _reading():
            return [word for word, _ in self._words.searcher.terms_with_prefix("word", prefix, limit=limit)]

    def words_near(self, word: str, edits: int, limit: int) -> list[str]:
        """Words that some page has, or had before an edit."""
        searcher = self._words.searcher
        with _reading():
            hits = searcher.search(
                Query.fuzzy_term_query(_SCHEMAS["words"], "word", word, edits), limit, count=False
            ).hits
            return [searcher.doc(address)["word"][0] for _, address in hits]
