"""Searching one snapshot: from a query as typed to ranked pages."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.glossary import Glossary
from graphwiki.corpus.selection import Filters, Selection
from graphwiki.graph.graph import Graph
from graphwiki.graph.names import NameFinder, is_distinctive, name_key, position_of
from graphwiki.model import Term
from graphwiki.results.search import Definition, Matches
from graphwiki.search.analyzer import Analyzer
from graphwiki.search.coverage import is_weak, translation_note, weak_note
from graphwiki.search.entries import WINDOWS_PER_PAGE
from graphwiki.search.index import SearchIndex
from graphwiki.search.matcher import Matcher
from graphwiki.search.query import ParsedQuery
from graphwiki.search.query_parser import QueryParser
from graphwiki.search.ranker import Closeness, Ranked, Ranker
from graphwiki.search.signals import PageTexts
from graphwiki.search.synonyms import Synonyms
from graphwiki.text import inline, is_abbreviation

Row = TypeVar("Row")

_REMEMBERED_CHUNKS = 20_000
_HITS_THAT_SHOW_COVERAGE = 5
_ASKING_FOR_A_MEANING = re.compile(
    r"(?i)¿?(?:what(?:['’]?s| is| are| does| do)|define|definition of|meaning of|explain"
    r"|was ist|qué es|qu['’]est-ce que|что такое|什么是)?\s*(?:(?:an?|the|eine?|un[ae]?)\s+)?"
    r"(.*?)(?:\s+(?:means?|meaning|definition|stands? for)|とは|是什么)?[\s?？.]*$"
)


@dataclass(frozen=True)
class Found:
    """A query and its ranked pages, before they are dressed as one kind of result or another."""

    engine: "Engine"
    texts: PageTexts
    query: ParsedQuery
    ranked: list[Ranked]
    notes: list[str]
    doubt: str = ""
    allowed: frozenset[str] | None = None
    """The pages that the filters leave, or None without filters."""
    filters: Filters | None = None
    """Given for a query of filters alone."""

    def allows(self, path: str) -> bool:
        return self.allowed is None or path in self.allowed

    def matches(self, rows: Iterable[Row], definitions: Iterable[Definition] = ()) -> Matches[Row]:
        total, filters = (len(self.allowed or ()), self.filters._asdict()) if self.filters else (None, None)
        missing = self.query.missing
        return Matches(rows, self.notes, missing, definitions, doubt=self.doubt, total=total, filters=filters)


class Engine:
    """Answers queries from one snapshot's index and graph."""

    def __init__(self, corpus: Corpus, glossary: Glossary, index: SearchIndex, graph: Graph) -> None:
        self.corpus = corpus
        self.glossary = glossary
        self.index = index
        self.graph = graph
        self.analyzer = Analyzer(corpus.language)
        self._synonyms = Synonyms(index.tables.synonyms, corpus.settings, self.analyzer)

    def find(
        self,
        text: str,
        limit: int,
        filters: Filters,
        meaning: Closeness | str,
        *,
        labels: list[str] | None = None,
        use_graph: bool = True,
    ) -> Found:
        """Rank pages for a query. With `labels`, only passages that have one of them count.

        `meaning` is a note instead while search by meaning is asked for but not ready.
        """
        selection = Selection(self.corpus, filters) if any(filters) else None
        allowed, notes = (frozenset(selection.paths), selection.notes) if selection else (None, [])
        if selection and not text:
            listed = [Ranked(path, 1.0, coverage=1.0) for path in selection.paths[:limit]]
            return Found(self, PageTexts(self.corpus), ParsedQuery(), listed, notes, "", allowed, filters)
        ranker = self.ranker(text, allowed, labels)
        query, closeness = ranker.query, {} if isinstance(meaning, str) else meaning
        ranked = ranker.rank(max(limit, _HITS_THAT_SHOW_COVERAGE), closeness, use_graph=use_graph)
        first = ranked[:_HITS_THAT_SHOW_COVERAGE]
        best = max((each.coverage for each in first), default=0.0)
        weak = is_weak(query, best, [" ".join(self.corpus.pages[each.path].names) for each in first])
        notes = [
            self._missing_note(query),
            translation_note(query, best, self.corpus.languages),
            *query.notes,
            *notes,
            self.corpus.unread_note,
            meaning if isinstance(meaning, str) else "",
            *(() if ranked else self._nearest_names(text)),
        ]
        doubt = weak_note(best, bool(selection or labels)) if weak else ""
        return Found(self, ranker.texts, query, ranked[:limit], list(filter(None, notes)), doubt, allowed)

    def ranker(
        self, text: str, allowed: frozenset[str] | None = None, labels: list[str] | None = None
    ) -> Ranker:
        self.analyzer.forget_beyond(_REMEMBERED_CHUNKS)
        query = QueryParser(text, self.analyzer, self.index, self._synonyms).parse()
        return Ranker(query, Matcher(query, self.index, allowed, labels), self.graph, self.analyzer)

    def _missing_note(self, query: ParsedQuery) -> str:
        where = "Not in what could be read: " if self.corpus.unread else "Nowhere in the wiki: "
        return where + ", ".join(f'"{word}"' for word in query.missing) + "." if query.missing else ""

    def _nearest_names(self, text: str) -> list[str]:
        nearest = {"terms": self.glossary.similar(text), "pages": self.corpus.directory.similar_pages(text)}
        return [inline(f"Nearest {what}: {', '.join(names)}.") for what, names in nearest.items() if names]

    def definitions_asked_for(self, text: str) -> list[Definition]:
        asked = len(text) < 150 and _ASKING_FOR_A_MEANING.match(text.strip().replace('"', ""))
        terms = self.glossary.exact(text) or self.glossary.exact(asked[1]) if asked else []
        return [self.glossary.definition(terms[0], "exact", terms[1:])] if terms else []

    def terms_used_in(self, prose: str) -> list[Term]:
        by_name, finder = self._term_finder
        return [by_name[name] for name in sorted(finder.find(prose))] if by_name else []

    @cached_property
    def _term_finder(self) -> tuple[dict[str, Term], NameFinder]:
        by_name = {name_key(name): term for term in reversed(self.corpus.terms.all) for name in term.names}
        return by_name, NameFinder(list(filter(is_distinctive, by_name)))

    def pages_saying(self, name: str) -> dict[str, float]:
        """Every page that has the name as a phrase, the best first."""
        scores = self.pages_with_words_of(name)
        if not is_abbreviation(name):
            return scores
        texts = ((path, self.corpus.page_tables.texts[path]) for path in scores)
        return {path: scores[path] for path, text in texts if position_of(name, text.decode()) >= 0}

    def pages_with_words_of(self, name: str) -> dict[str, float]:
        """The same, whatever the case and the endings."""
        phrase, table = tuple(self.analyzer.phrase(name).split()[:20]), self.index.windows
        scores: dict[int, float] = {}
        for score, id_ in (
            table.top(table.weighted(phrase, 1.0), table.count(phrase[0]) + 1) if phrase else ()
        ):
            scores.setdefault(id_ // WINDOWS_PER_PAGE, score)
        return {self.index.path_of(number): score for number, score in scores.items()}
