"""What the index says of a query: pages that it names, and the BM25 scores of pages and passages."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from tantivy import Occur, Query

from graphwiki.search import weights
from graphwiki.search.bm25 import Bm25Index, either, within
from graphwiki.search.entries import WINDOWS_PER_PAGE
from graphwiki.search.index import SearchIndex
from graphwiki.search.query import ParsedQuery, runs
from graphwiki.search.synonyms import Phrase

_LONGEST_TITLE = 10
_NAME_SCALE = 1_000
_SAME_SCORE = 1e-4
_MOST_TIES = 1_000
_FIELDS = {"title": weights.PART_OF_TITLE, "heading": weights.HEADING, "related": weights.RELATED_ENTRY}

Hit = TypeVar("Hit", bound=tuple[Any, ...])
WindowScore = tuple[float, str, int]
"""A score, a page's path and the number of a window in it."""


def _scored_by(condition: Query, extra: Query) -> Query:
    return Query.boolean_query([(Occur.Must, condition), (Occur.Should, extra)])


def _titles(names: Iterable[Phrase]) -> list[str]:
    return [f"title:{' '.join(name)}" for name in names]


class Matcher:
    def __init__(
        self, query: ParsedQuery, index: SearchIndex, allowed: frozenset[str] | None, labels: list[str] | None
    ) -> None:
        """Only the `allowed` pages count, and only those of their windows that have one of the `labels`."""
        self._query = query
        self._index = index
        self._allowed = allowed
        self._labels = labels
        is_narrowed = allowed is not None and len(allowed) < len(index.tables.indexed)
        self._numbers = index.numbers_of(list(allowed or ())) if is_narrowed else None
        self._page_terms = self._terms(index.pages)
        self._window_terms = self._terms(index.windows)

    def allows(self, path: str) -> bool:
        """Whether a page that the words did not find may be brought in."""
        return not (self._query.required or self._labels) and (self._allowed is None or path in self._allowed)

    def _terms(self, table: Bm25Index) -> Query:
        # tantivy skips most documents only for a union of plain terms, so phrases are scored afterwards.
        terms = ((phrase, weight) for phrase, weight in self._query.phrases.items() if len(phrase) == 1)
        return either(table.weighted(phrase, weight) for phrase, weight in terms)

    def _filters(self, table: Bm25Index) -> list[Query]:
        filters = [] if self._numbers is None else [table.any_of("page", self._numbers)]
        return [*filters, table.any_of("label", self._labels)] if self._labels else filters

    def _top_pages(self, query: Query, limit: int) -> list[tuple[float, str]]:
        return self._in_order(
            self._index.pages, query, limit, lambda hit: (hit[0], self._index.path_of(hit[1]))
        )

    @staticmethod
    def _in_order(
        table: Bm25Index, query: Query, limit: int, placed: Callable[[tuple[float, int]], Hit]
    ) -> list[Hit]:
        """The best hits, with ties in order of their paths and not, as in tantivy, of their last edit."""
        hits = table.top(query, limit)
        if len(hits) == limit and hits[limit // 4][0] - hits[-1][0] < _SAME_SCORE:
            hits = table.top(query, _MOST_TIES)
        return sorted(map(placed, hits), key=lambda hit: (-round(hit[0], 4), hit[1:]))[:limit]

    def named_pages(self, limit: int) -> dict[str, tuple[int, float]]:
        """Pages in which the whole query matches a field: the best such field's weight, and their score."""
        table, names = self._index.pages, self._query.names
        asked = f"asks:{self._query.whole}"
        is_asked = (
            asked.count(" ") > 1
            and table.may_have(asked, "label")
            and table.top(table.words((asked,), "label"), 1)
        )
        # Against a question that a page has word for word, a title that fits only its nouns does not count.
        names = [tuple(self._query.whole.split())] if is_asked else names
        if not names:
            return {}
        name = names[-1]
        labels = {
            **dict.fromkeys(_titles(self._query.other_names), weights.TITLE_BY_SYNONYM),
            **dict.fromkeys(_titles(names), weights.EXACT_TITLE),
            asked: weights.QUESTION,
            f"tagged:{' '.join(name)}": weights.TAG,
        }
        fields = [
            *(
                (table.words((label,), "label"), weight)
                for label, weight in labels.items()
                if table.may_have(label, "label")
            ),
            *(
                (table.words(name, field), weight)
                for field, weight in _FIELDS.items()
                if self._may_have(field, name)
            ),
        ]
        best_field = Query.disjunction_max_query(
            [Query.const_score_query(query, weight * _NAME_SCALE) for query, weight in fields]
        )
        if not (fields and table.top(best_field, 1)):
            return {}
        # The words' score stays far below the scale, so one sum carries both.
        query = _scored_by(within(best_field, self._filters(table)), self._page_terms)
        return {
            path: (int(score // _NAME_SCALE), score % _NAME_SCALE)
            for score, path in self._top_pages(query, limit)
        }

    def _may_have(self, field: str, name: Phrase) -> bool:
        """A long question seldom names anything, and its rarest words show that far sooner than a phrase."""
        table = self._index.pages
        rarest = sorted(name, key=lambda term: -self._query.rarity.get(term, 0.0))[:3]
        if not all(table.may_have(term, field) for term in rarest):
            return False
        first, *others = (table.words((term,), field) for term in rarest)
        return len(name) <= 3 or bool(table.top(within(first, others), 1))

    def pages(self, limit: int) -> dict[str, float]:
        return {
            path: score
            for score, path in self._top_pages(
                within(self._page_terms, self._filters(self._index.pages)), limit
            )
        }

    def windows(self, limit: int) -> list[WindowScore]:
        """The best windows by their terms, put in order by their phrases too."""
        table = self._index.windows
        query = self._window_terms
        if self._query.required:
            query = _scored_by(either(map(table.words, self._query.required)), query)
        hits = self._in_order(table, within(query, self._filters(table)), limit, self._located)
        phrases = [(phrase, weight) for phrase, weight in self._query.phrases.items() if len(phrase) > 1]
        added: dict[int, float] = {}
        if hits and phrases:
            # Nested, tantivy tries each phrase on the candidates alone. Side by side, everywhere.
            rescoring = table.any_of("id", [hit[3] for hit in hits[: limit // 3]])
            for phrase, weight in phrases:
                rescoring = _scored_by(rescoring, table.weighted(phrase, weight))
            added = {id_: score for score, id_ in table.top(rescoring, limit)}
        rescored = [(score + added.get(id_, 0.0), path, window) for score, path, window, id_ in hits]
        return sorted(rescored, key=lambda hit: -round(hit[0], 4))

    def windows_of(self, path: str) -> list[WindowScore]:
        """The best windows of one page."""
        table = self._index.windows
        own = table.any_of("page", self._index.numbers_of([path]))
        return [self._located(hit)[:3] for hit in table.top(within(self._window_terms, [own]), 2)]

    def words_in(self, windows: Iterable[tuple[str, int]]) -> Callable[[], dict[tuple[str, int], int]]:
        """The search for which of the query's words each window has, its title and headings included."""
        table, places = self._index.windows, list(windows)
        numbers = self._index.numbers_of([path for path, _ in places])
        by_id = {
            number * WINDOWS_PER_PAGE + place[1]: place for number, place in zip(numbers, places, strict=True)
        }
        if not by_id:
            return dict
        # Each word scores a bit of its own.
        bits = [
            Query.const_score_query(either(table.words((term,)) for term in word.terms), 1 << number)
            for number, word in enumerate(self._query.words)
            if word.terms
        ]
        query = _scored_by(table.any_of("id", by_id), either(bits))
        return lambda: {by_id[id_]: int(score) for score, id_ in table.top(query, len(by_id))}

    def _located(self, hit: tuple[float, int]) -> tuple[float, str, int, int]:
        number, window = divmod(hit[1], WINDOWS_PER_PAGE)
        return hit[0], self._index.path_of(number), window, hit[1]

    def titles_in_query(self, limit: int) -> dict[str, float]:
        """Pages whose whole title is part of the query, with the share of the query's weight that it has."""
        table, by_weight = self._index.pages, self._query.term_weights()
        total = sum(by_weight.get(term, 0.0) for term in set(self._query.sequence))
        titles = [
            Query.const_score_query(
                table.words((label,), "label"), sum(by_weight.get(term, 0.0) for term in set(run)) / total
            )
            for run in runs(self._query.sequence, _LONGEST_TITLE)
            if total
            and not by_weight.keys().isdisjoint(run)
            and table.may_have(label := f"title:{' '.join(run)}", "label")
        ]
        hits = self._top_pages(Query.disjunction_max_query(titles), limit) if titles else []
        return {path: share for share, path in hits}
