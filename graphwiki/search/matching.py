"""What the index says of a query: pages that it names, and the BM25 scores of pages and passages."""

from collections.abc import Iterable

from tantivy import Occur, Query

from graphwiki.search import weights
from graphwiki.search.documents import WINDOWS_PER_PAGE
from graphwiki.search.index import SearchIndex, Table, either, within
from graphwiki.search.query import ParsedQuery, runs
from graphwiki.search.synonyms import Phrase

_LONGEST_TITLE = 10
_NAME_SCALE = 1_000

WindowScore = tuple[float, str, int]
"""A score, a page's path and the number of a window in it."""


def _scored_by(condition: Query, extra: Query) -> Query:
    return Query.boolean_query([(Occur.Must, condition), (Occur.Should, extra)])


class Matcher:
    def __init__(self, query: ParsedQuery, index: SearchIndex, labels: list[list[str]]) -> None:
        """A page or a passage must have one label from each list in `labels`."""
        self._query = query
        self._index = index
        self._labels = labels
        self._page_terms = self._terms(index.pages)
        self._passage_terms = self._terms(index.passages)

    def _terms(self, table: Table) -> Query:
        # tantivy skips most documents only for a union of plain terms, so phrases are scored afterwards.
        terms = ((phrase, weight) for phrase, weight in self._query.phrases.items() if len(phrase) == 1)
        return either(Query.boost_query(table.words(phrase), weight) for phrase, weight in terms)

    def _filters(self, table: Table) -> list[Query]:
        return [table.any_of("label", labels) for labels in self._labels]

    def named_pages(self, limit: int) -> dict[str, tuple[int, float]]:
        """Pages in which the whole query matches a field: the best such field's weight, and their score."""
        if not self._query.names:
            return {}
        table, name = self._index.pages, self._query.names[-1]
        fields = [
            (
                table.any_of("label", [f"title:{' '.join(each)}" for each in self._query.names]),
                weights.EXACT_TITLE,
            ),
            (table.words((f"tagged:{' '.join(name)}",), "label"), weights.TAG),
            *(
                (table.words(name, field), weight)
                for field, weight in (
                    ("title", weights.PART_OF_TITLE),
                    ("heading", weights.HEADING),
                    ("related", weights.RELATED_ENTRY),
                )
                if self._may_have(field, name)
            ),
        ]
        best_field = Query.disjunction_max_query(
            [Query.const_score_query(query, weight * _NAME_SCALE) for query, weight in fields]
        )
        if not table.top(best_field, 1):
            return {}
        # The words' score stays far below the scale, so one sum carries both.
        query = _scored_by(within(best_field, self._filters(table)), self._page_terms)
        hits = table.top(query, limit)
        return {
            self._index.paths[number]: (int(score // _NAME_SCALE), score % _NAME_SCALE)
            for score, number in hits
        }

    def _may_have(self, field: str, name: Phrase) -> bool:
        """A long question seldom names anything, and its rarest words show that far sooner than a phrase."""
        table = self._index.pages
        rarest = sorted(name, key=lambda term: -self._query.rarity.get(term, 0.0))[:3]
        if not all(table.count(term, field) for term in rarest):
            return False
        first, *others = (table.words((term,), field) for term in rarest)
        return len(name) <= 3 or bool(table.top(within(first, others), 1))

    def pages(self, limit: int) -> dict[str, float]:
        table = self._index.pages
        return {
            self._index.paths[number]: score
            for score, number in table.top(within(self._page_terms, self._filters(table)), limit)
        }

    def windows(self, limit: int) -> list[WindowScore]:
        """The best windows by their terms, put in order by their phrases too."""
        table = self._index.passages
        query = self._passage_terms
        if self._query.required:
            query = _scored_by(either(map(table.words, self._query.required)), query)
        scores = {id_: score for score, id_ in table.top(within(query, self._filters(table)), limit)}
        if scores and (
            phrases := [(phrase, weight) for phrase, weight in self._query.phrases.items() if len(phrase) > 1]
        ):
            # Nested, tantivy tries each phrase on the candidates alone. Side by side, everywhere.
            rescoring = table.any_of("id", list(scores)[: limit // 3])
            for phrase, weight in phrases:
                rescoring = _scored_by(rescoring, Query.boost_query(table.words(phrase), weight))
            for score, id_ in table.top(rescoring, limit):
                scores[id_] += score
        return self._located(sorted(((score, id_) for id_, score in scores.items()), reverse=True))

    def windows_of(self, path: str) -> list[WindowScore]:
        """The best window of one page."""
        table = self._index.passages
        return self._located(
            table.top(within(self._passage_terms, [table.any_of("page", [self._index.numbers[path]])]), 1)
        )

    def _located(self, hits: Iterable[tuple[float, int]]) -> list[WindowScore]:
        return [
            (score, self._index.paths[id_ // WINDOWS_PER_PAGE], id_ % WINDOWS_PER_PAGE) for score, id_ in hits
        ]

    def titles_in_query(self, limit: int) -> dict[str, float]:
        """Pages whose whole title is part of the query, with the share of the query's weight that it has."""
        table, by_weight = self._index.pages, self._query.term_weights()
        total = sum(by_weight.get(term, 0.0) for term in set(self._query.sequence))
        titles = [
            Query.const_score_query(
                table.words((label,), "label"), sum(by_weight.get(term, 0.0) for term in set(run)) / total
            )
            for run in runs(self._query.sequence, _LONGEST_TITLE)
            if total and table.count(label := f"title:{' '.join(run)}", "label")
        ]
        hits = table.top(Query.disjunction_max_query(titles), limit) if titles else []
        return {self._index.paths[number]: share for share, number in hits}
