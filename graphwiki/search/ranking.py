"""Ordering pages: by the query as a name, by its words, and by the graph."""

import heapq
import math
from collections.abc import Mapping
from dataclasses import dataclass

from tantivy import Query

from graphwiki.graph.building import Network
from graphwiki.search import weights
from graphwiki.search.documents import WINDOWS_PER_PAGE, filter_labels
from graphwiki.search.index import SearchIndex, Table, either, within
from graphwiki.search.query import ParsedQuery, runs

Meaning = Mapping[str, tuple[float, int]]
"""Pages that are close to the query in meaning: each one's strength, up to 1, and best window."""

_FEWEST_CANDIDATES = 30
_WINDOWS_PER_CANDIDATE = 3
_NEIGHBOURS_PER_SEED = 10
_LONGEST_TITLE = 10
_NAME_SCALE = 1_000


@dataclass(slots=True)
class Ranked:
    path: str
    score: float
    windows: list[tuple[float, int]]
    """Its matching windows, the best first: score and number."""
    via: str | None = None
    relevance: float = 0.0
    """Its words and graph score against the best page's, whatever its name matched."""


class Ranker:
    def __init__(
        self, query: ParsedQuery, index: SearchIndex, network: Network, labels: list[list[str]]
    ) -> None:
        """A page must have one label from each list in `labels`."""
        self._query = query
        self._index = index
        self._network = network
        self._labels = labels
        self._found: dict[str, Ranked] = {}

    def rank(self, limit: int, meaning: Meaning, *, use_graph: bool = True) -> list[Ranked]:
        depth = max(_FEWEST_CANDIDATES, 2 * limit)
        named = self._name_matches(depth)
        self._score_words(depth, list(named))
        self._lift_pages_named_in_query()
        if not self._query.required:
            self._blend_meaning(meaning)
        if use_graph:
            self._lift_well_linked()
            self._spread()
        best = max((ranked.score for ranked in self._found.values()), default=0.0) or 1.0
        pages = self._network.corpus.pages
        for path, ranked in self._found.items():
            share = ranked.relevance = ranked.score / best
            ranked.score = (
                named[path] + weights.WITHIN_NAME_MATCH * share if path in named else weights.BODY * share
            )
        return heapq.nsmallest(
            limit,
            self._found.values(),
            key=lambda each: (pages[each.path].ranks_last, -round(each.score, 4), each.path),
        )

    def _conditions(self, table: Table) -> list[Query]:
        return [table.any_of("label", labels) for labels in self._labels]

    def _terms(self, table: Table, *, with_phrases: bool) -> Query:
        phrases = self._query.phrases.items()
        wanted = [(phrase, weight) for phrase, weight in phrases if with_phrases or len(phrase) == 1]
        return either(Query.boost_query(table.words(phrase), weight) for phrase, weight in wanted)

    def _name_matches(self, depth: int) -> dict[str, int]:
        """Pages in which the whole query matches a field, with the weight of their best such field."""
        if not self._query.names:
            return {}
        table, name = self._index.pages, self._query.names[-1]
        fields = [
            (
                table.any_of("label", [f"title:{' '.join(each)}" for each in self._query.names]),
                weights.EXACT_TITLE,
            ),
            (table.words(name, "title"), weights.PART_OF_TITLE),
            (table.any_of("label", [f"tagged:{' '.join(name)}"]), weights.TAG),
            (table.words(name, "heading"), weights.HEADING),
            (table.words(name, "related"), weights.RELATED_ENTRY),
        ]
        best_field = Query.disjunction_max_query(
            [Query.const_score_query(query, weight * _NAME_SCALE) for query, weight in fields]
        )
        # The words' score, far below the scale, picks among pages that match in the same field.
        query = (
            within(best_field, self._conditions(table)).or_should_match()
            if False
            else within(best_field, self._conditions(table))
        )
        from tantivy import Occur

        query = Query.boolean_query(
            [(Occur.Must, query), (Occur.Should, self._terms(table, with_phrases=False))]
        )
        return {
            self._index.paths[number]: int(score // _NAME_SCALE) for score, number in table.top(query, depth)
        }

    def _score_words(self, depth: int, named: list[str]) -> None:
        index, pages, passages = self._index, self._index.pages, self._index.passages
        required = [Query.const_score_query(passages.words(phrase), 0.0) for phrase in self._query.required]
        page_terms = self._terms(pages, with_phrases=False)
        conditions = self._conditions(passages) + ([either(required)] if required else [])
        passage_terms = self._terms(passages, with_phrases=False)
        first = passages.top(within(passage_terms, conditions), depth * _WINDOWS_PER_CANDIDATE)
        numbers = {id_ // WINDOWS_PER_PAGE for _, id_ in first} | {index.numbers[path] for path in named}
        if not required:
            numbers.update(
                number for _, number in pages.top(within(page_terms, self._conditions(pages)), depth)
            )
        if not numbers:
            return
        page_scores = pages.top(within(page_terms, [pages.any_of("page", numbers)]), len(numbers))
        windows = passages.top(
            within(self._terms(passages, with_phrases=True), [passages.any_of("page", numbers)]), depth * 10
        )
        for score, number in page_scores:
            path = index.paths[number]
            self._found[path] = Ranked(path, weights.PAGE_SHARE * score / page_scores[0][0], [])
        for path in named:
            self._found.setdefault(path, Ranked(path, 0.0, []))
        for score, id_ in windows:
            number, window = divmod(id_, WINDOWS_PER_PAGE)
            path = index.paths[number]
            ranked = self._found.setdefault(path, Ranked(path, 0.0, []))
            if not ranked.windows:
                ranked.score += (1 - weights.PAGE_SHARE) * score / windows[0][0]
            ranked.windows.append((score / windows[0][0], window))

    def _lift_pages_named_in_query(self) -> None:
        """A question that holds a page's whole title is likely about that page, as far as the title covers it."""
        by_weight = self._query.term_weights()
        total = sum(by_weight.get(term, 0.0) for term in set(self._query.sequence))
        table = self._index.pages
        titles = {f"title:{' '.join(run)}": run for run in runs(self._query.sequence, _LONGEST_TITLE)}
        queries = [
            Query.const_score_query(
                table.words((label,), "label"), sum(by_weight.get(term, 0.0) for term in set(run)) / total
            )
            for label, run in titles.items()
            if total and table.searcher.doc_freq("label", label)
        ]
        for share, number in (
            table.top(Query.disjunction_max_query(queries), _FEWEST_CANDIDATES) if queries else ()
        ):
            if ranked := self._found.get(self._index.paths[number]):
                ranked.score += weights.NAMED_IN_QUERY * share

    def _blend_meaning(self, meaning: Meaning) -> None:
        for path, (strength, window) in meaning.items():
            if self._is_allowed(path):
                ranked = self._found.setdefault(path, Ranked(path, 0.0, []))
                ranked.score += weights.MEANING * strength
                ranked.windows = ranked.windows or [(strength, window)]

    def _lift_well_linked(self) -> None:
        corpus = self._network.corpus
        for path, ranked in self._found.items():
            ranked.score *= 1 + weights.INBOUND_LINK_LIFT * math.log1p(len(corpus.backlinks.get(path, ())))
            if path in corpus.index_pages:
                ranked.score *= weights.INDEX_PAGE

    def _spread(self) -> None:
        """One step of personalised PageRank from the best hits, damped by the degree at both ends."""
        network = self._network
        seeds = heapq.nsmallest(
            weights.SEEDS, self._found.values(), key=lambda each: (-each.score, each.path)
        )
        best = seeds[0].score if seeds else 0.0
        gains: dict[str, tuple[float, str]] = {}
        for seed in seeds if best else ():
            passed = weights.SPREAD * best * (seed.score / best) ** weights.SEED_SHARPNESS
            shares = {}
            for edges, factor in ((network.predecessors, weights.BACKWARD_SPREAD), (network.successors, 1.0)):
                for other, edge in edges[seed.path].items():
                    if other in network.strength:
                        shares[other] = (
                            factor
                            * edge["weight"]
                            / math.sqrt(network.strength[seed.path] * network.strength[other])
                        )
            for other in heapq.nlargest(_NEIGHBOURS_PER_SEED, shares, key=shares.__getitem__):
                gains[other] = max(gains.get(other, (0.0, "")), (passed * shares[other], seed.path))
        ceilings = {seed.path: seed.score for seed in seeds}
        for path, (gain, source) in gains.items():
            ranked = self._found.get(path)
            if ranked is None and not self._query.required and self._is_allowed(path):
                ranked = self._found[path] = Ranked(path, 0.0, [])
            if ranked is not None and ranked.score < ceilings[source]:
                ranked.via = source if gain > ranked.score else None
                # A neighbour closes part of the gap to the hit that it came from, and never passes it.
                ranked.score += gain * (1 - ranked.score / ceilings[source])

    def _is_allowed(self, path: str) -> bool:
        own = filter_labels(self._network.corpus.pages[path])
        return all(any(label in own for label in labels) for labels in self._labels)
