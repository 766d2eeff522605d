"""One tantivy index, made to score as if it had never held anything but its live documents.

tantivy counts deleted documents in the two statistics of BM25, so scores would depend on a folder's history.
The rarity of a term is put right by a boost. The average length has no such handle, so it is put right with
ballast: documents that match no query.
"""

import math
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple

from tantivy import Document, Index, IndexWriter, Occur, Query, Searcher

from graphwiki.errors import DamagedCacheError, panics_as_value_errors

_FILLER = "-"
_TOLERANCE = 2e-5
_NEGLIGIBLE_SHARE = 0.0005
_WAITS_TO_COMMIT = (0.01, 0.05, 0.25, 1.0)
_STATISTIC = re.compile(r'"value": ([\d.e+]+),\s*"description": "(N|avgdl),')


class Size(NamedTuple):
    documents: int = 0
    terms: int = 0

    def plus(self, other: "Size", sign: int = 1) -> "Size":
        return Size(self.documents + sign * other.documents, self.terms + sign * other.terms)


class Sizes(NamedTuple):
    live: Size = Size()
    counted: Size = Size()
    """What tantivy goes by: with deleted documents and ballast."""
    ballast: int = 0


@contextmanager
def reading() -> Iterator[None]:
    try:
        with panics_as_value_errors():
            yield
    except ValueError as error:
        raise DamagedCacheError(f"The search index is damaged: {error}.") from error


def rarity(count: float, documents: int) -> float:
    return math.log(1 + (documents - count + 0.5) / (count + 0.5))


class Bm25Index:
    """An index as it was when opened, whatever is written to it later."""

    def __init__(self, index: Index, sizes: Sizes) -> None:
        self.sizes = sizes
        self._schema = index.schema
        self._dead = sizes.counted.documents - sizes.live.documents - sizes.ballast
        self._counts: dict[str, tuple[int, int]] = {}
        with reading():
            self.searcher = index.searcher()
        if self.searcher.num_docs != sizes.live.documents + sizes.ballast:
            raise DamagedCacheError("The search index does not hold the pages that it should.")

    def words(self, terms: tuple[str, ...], field: str = "text") -> Query:
        """A term, or several as a phrase."""
        if len(terms) == 1:
            return Query.term_query(self._schema, field, terms[0], "freq")
        return Query.phrase_query(self._schema, field, list(terms))

    def weighted(self, terms: tuple[str, ...], weight: float) -> Query:
        """The same, for its score."""
        live = counted = 0.0
        for term in terms:
            live_count, whole_count = self._count(term)
            live += rarity(live_count, self.sizes.live.documents)
            counted += rarity(whole_count, self.sizes.counted.documents)
        return Query.boost_query(self.words(terms), weight * live / counted)

    def any_of(self, field: str, values: Iterable[str | int]) -> Query:
        return Query.const_score_query(Query.term_set_query(self._schema, field, list(values)), 0.0)

    def count(self, term: str) -> int:
        """How many live documents have the term in their text."""
        return self._count(term)[0]

    def _count(self, term: str) -> tuple[int, int]:
        """Without the deleted documents, and with them."""
        if (known := self._counts.get(term)) is None:
            with reading():
                live = whole = self.searcher.doc_freq("text", term)
                if whole and self._dead > _NEGLIGIBLE_SHARE * whole:
                    live = self.searcher.search(Query.const_score_query(self.words((term,)), 1.0), 1).count  # type: ignore[attr-defined]
            if len(self._counts) > 20_000:
                self._counts = {}
            known = self._counts[term] = min(live, self.sizes.live.documents), whole
        return known

    def may_have(self, term: str, field: str) -> bool:
        return self.searcher.doc_freq(field, term) > 0

    def top(self, query: Query, limit: int) -> list[tuple[float, int]]:
        """The scores and ids of the best documents."""
        with reading():
            hits = self.searcher.search(query, limit, count=False).hits
            ids = self.searcher.fast_field_values("id", [address for _, address in hits])
        return [(score, int(id_ or 0)) for (score, _), id_ in zip(hits, ids, strict=True)]

    def every(self, query: Query) -> list[int]:
        return [id_ for _, id_ in self.top(query, self.searcher.num_docs + 1)]


class Bm25Writer:
    def __init__(self, index: Index, sizes: Sizes, heap_bytes: int) -> None:
        self._index = index
        self._heap_bytes = heap_bytes
        self._writer = index.writer(heap_bytes, 1)
        self._live, self._counted, self._ballast = sizes

    def add(self, page: int, id_: int, text: str, fields: Mapping[str, Iterable[str]]) -> None:
        """Say afterwards how much was added, with `grown_by`."""
        document = Document()
        document.add_unsigned("page", page)
        document.add_unsigned("id", id_)
        document.add_text("text", text)
        for field, values in fields.items():
            for value in values:
                document.add_text(field, value)
        self._writer.add_document(document)

    def grown_by(self, size: Size, aside: Size) -> None:
        """What is put `aside` can be found, but has no say in the statistics."""
        self._live, self._counted = self._live.plus(size), self._counted.plus(size).plus(aside)
        self._ballast += aside.documents

    def remove(self, page: int, size: Size, aside: Size) -> None:
        self._writer.delete_documents_by_query(Query.term_query(self._index.schema, "page", page, "basic"))
        self._live = self._live.plus(size, -1)
        self._ballast -= aside.documents

    def finish(self) -> Bm25Index:
        self._commit_with_ballast()
        if abs(_average(self._counted) / _average(self._live) - 1) > max(_TOLERANCE, 2 / self._counted.terms):
            # Segments were merged, which dropped their deleted documents.
            self._writer = self._index.writer(self._heap_bytes, 1)
            self._commit_with_ballast()
        return Bm25Index(self._index, Sizes(self._live, self._counted, self._ballast))

    def _commit_with_ballast(self) -> None:
        average, counted = _average(self._live), self._counted
        documents = max(1, math.ceil((counted.terms + 1) / average - counted.documents))
        filling = Document()
        filling.add_text(
            "text", f"{_FILLER} " * max(1, round(average * (counted.documents + documents)) - counted.terms)
        )
        for document in (filling, *[Document()] * (documents - 1)):
            self._writer.add_document(document)
        self._ballast += documents
        _commit(self._writer)
        self._writer.wait_merging_threads()
        self._index.reload()
        self._counted = _counted_size(self._index, self._index.searcher())


def _average(size: Size) -> float:
    return max(size.terms, 1) / max(size.documents, 1)


def _counted_size(index: Index, searcher: Searcher) -> Size:
    """tantivy tells its statistics only in explaining a score."""
    query = Query.term_query(index.schema, "text", _FILLER, "freq")
    ((_, address),) = searcher.search(query, 1, count=False).hits
    values = {
        name: float(value) for value, name in _STATISTIC.findall(query.explain(searcher, address).to_json())
    }
    return Size(round(values["N"]), round(values["N"] * values["avgdl"]))


def _commit(writer: IndexWriter) -> None:
    """On Windows a commit fails while anything, even tantivy's own thread, is reading `meta.json`."""
    for wait in _WAITS_TO_COMMIT:
        with suppress(ValueError):
            writer.commit()
            return
        time.sleep(wait)
    writer.commit()


def either(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def within(query: Query, conditions: list[Query]) -> Query:
    return Query.boolean_query([(Occur.Must, each) for each in (query, *conditions)]) if conditions else query
