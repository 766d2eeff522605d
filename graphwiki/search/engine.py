"""Searching one snapshot: from a query as typed to hits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from graphwiki import limits
from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.glossary import Glossary
from graphwiki.corpus.lookup import matching_names
from graphwiki.graph.graph import Graph
from graphwiki.graph.names import NameFinder, is_distinctive, name_key, position_of
from graphwiki.model import Page, Passage, Term, folder_of, is_under
from graphwiki.results import Definition, Hit, Matches
from graphwiki.search import weights
from graphwiki.search.analyzer import Analyzer
from graphwiki.search.entries import WINDOWS_PER_PAGE, Window, properties_window, windows
from graphwiki.search.excerpts import TermSpotter, excerpt
from graphwiki.search.index import SearchIndex
from graphwiki.search.query import ParsedQuery, QueryParser
from graphwiki.search.ranker import Closeness, Ranked, Ranker
from graphwiki.search.synonyms import Synonyms
from graphwiki.text import inline, is_abbreviation

_REMEMBERED_CHUNKS = 20_000
_EDITIONS_NAMED = 4
_ASKING_FOR_A_MEANING = re.compile(
    r"(?i)¿?(?:what(?:['’]?s| is| are| does| do)|define|definition of|meaning of|explain"
    r"|was ist|qué es|qu['’]est-ce que|что такое|什么是)?\s*(?:(?:an?|the|eine?|un[ae]?)\s+)?"
    r"(.*?)(?:\s+(?:means?|meaning|definition|stands? for)|とは|是什么)?[\s?？.]*$"
)


@dataclass(frozen=True)
class Found:
    """A query and its ranked pages, before they are dressed as one kind of result or another."""

    text: str
    query: ParsedQuery
    ranked: list[Ranked]
    notes: list[str]


class Engine:
    """Answers queries from one snapshot's index and graph."""

    def __init__(self, corpus: Corpus, glossary: Glossary, index: SearchIndex, graph: Graph) -> None:
        self.corpus = corpus
        self.glossary = glossary
        self.index = index
        self.graph = graph
        self.analyzer = Analyzer(corpus.settings.language)
        self._synonyms = Synonyms(index.tables.synonyms, corpus.settings, self.analyzer)

    def find(
        self, text: str, limit: int, labels: list[list[str]], meaning: Closeness | None, *, use_graph: bool
    ) -> Found:
        """Rank pages for a query. `meaning` is None while semantic search is asked for but not ready."""
        self.analyzer.forget_beyond(_REMEMBERED_CHUNKS)
        query = QueryParser(text, self.analyzer, self.index, self._synonyms).query
        ranked = Ranker(query, self.index, self.graph, labels).rank(
            limit, meaning or {}, text, use_graph=use_graph
        )
        notes = [*query.notes, self.corpus.unread_note]
        if meaning is None:
            notes.append("Search by meaning is still being prepared, so only the words were matched.")
        if query.missing:
            where = "Not in what could be read: " if self.corpus.unread else "Nowhere in the wiki: "
            notes.insert(0, where + ", ".join(f'"{word}"' for word in query.missing) + ".")
        if not ranked:
            nearest = {
                "terms": self.glossary.similar(text),
                "pages": self.corpus.directory.similar_pages(text),
            }
            notes += [
                inline(f"Nearest {what}: {', '.join(names)}.") for what, names in nearest.items() if names
            ]
        return Found(text, query, ranked, list(filter(None, notes)))

    def filters(self, tags: Sequence[str] | str | None, type_: str | None) -> list[list[str]]:
        labels = []
        if tags:
            wanted = tags.split(",") if isinstance(tags, str) else tags
            named = {
                tag
                for each in wanted[: limits.RESULTS]
                for tag in matching_names("tag", each, self._tag_names)
            }
            labels.append(
                [
                    f"tag:{tag}"
                    for tag in self.corpus.outline.tags
                    if any(is_under(tag, name) for name in named)
                ]
            )
        if type_:
            labels.append(
                [f"type:{each}" for each in matching_names("type", type_, self.corpus.outline.types)]
            )
        return labels

    @cached_property
    def _tag_names(self) -> dict[str, None]:
        """In a vault, #project also stands for #project/alpha."""
        return dict.fromkeys(
            name
            for tag in self.corpus.outline.tags
            for name in (tag, tag.partition("/")[0], folder_of(tag))
            if name
        )

    def hits(self, found: Found) -> Matches[Hit]:
        spotter = TermSpotter(found.query)
        hits = []
        for ranked in found.ranked:
            page = self.corpus.pages[ranked.path]
            window = self._telling_window(ranked, found.query)
            if ranked.is_in_properties:
                window = self._better_of(window, self.properties(ranked.path), page, spotter)
            hits.append(
                Hit(
                    path=page.path,
                    title=page.title,
                    type=page.type,
                    summary=page.summary,
                    score=round(ranked.score, 2),
                    heading=own_heading(page, window.passage),
                    excerpt=excerpt(window, spotter.beyond(f"{page.title} {window.passage.heading}"))
                    or page.summary,
                    url=self.corpus.urls.of(page),
                    via=ranked.via,
                    marks=(*self.corpus.marks(page.path), *_also_in(ranked.other_editions)),
                )
            )
        return Matches(hits, found.notes, found.query.missing, self._definitions_asked_for(found.text))

    def _telling_window(self, ranked: Ranked, query: ParsedQuery) -> Window:
        """The best window, unless the query named the page or a heading: that is told best by its opening."""
        if ranked.score >= weights.EXACT_TITLE or not ranked.windows:
            return self.window(ranked.path, 0)
        if weights.HEADING <= ranked.score < weights.TAG:
            name = f" {' '.join(query.names[-1])} "
            passages = self.corpus.passages[ranked.path]
            headed = [
                each for each in passages if each.prose and name in f" {self.analyzer.phrase(each.heading)} "
            ]
            if headed:
                return next(windows([min(headed, key=lambda passage: len(passage.heading))]))
        return self.window(ranked.path, ranked.windows[0][1])

    @staticmethod
    def _better_of(prose: Window, properties: Window, page: Page, spotter: TermSpotter) -> Window:
        in_prose = spotter.weight_in(" ".join([*page.names, prose.passage.heading, prose.text]))
        return properties if spotter.weight_in(f"{page.title} {properties.text}") > in_prose else prose

    def properties(self, path: str) -> Window:
        return properties_window(self.corpus.page_tables.properties.get(path) or {})

    def window(self, path: str, number: int) -> Window:
        """A page's window by its number. Where that is only a heading, the next with any text."""
        later = islice(windows(self.corpus.passages[path]), number, None)
        first = next(later)
        return first if first.text else next((window for window in later if window.text), first)

    def _definitions_asked_for(self, text: str) -> list[Definition]:
        asked = len(text) < 150 and _ASKING_FOR_A_MEANING.match(text.strip().replace('"', ""))
        terms = self.glossary.exact(text) or self.glossary.exact(asked[1]) if asked else []
        return [self.glossary.definition(terms[0], "exact", terms[1:])] if terms else []

    def terms_used_in(self, prose: str) -> list[Term]:
        by_name, finder = self._term_finder
        return [by_name[name] for name in sorted(finder.find(prose))] if by_name else []

    @cached_property
    def _term_finder(self) -> tuple[dict[str, Term], NameFinder]:
        by_name = {name_key(name): term for term in reversed(self.corpus.terms) for name in term.names}
        return by_name, NameFinder(list(filter(is_distinctive, by_name)))

    def pages_saying(self, name: str) -> dict[str, float]:
        """The pages that have the name as a phrase, the best first."""
        phrase, table = tuple(self.analyzer.phrase(name).split()[:20]), self.index.windows
        scores: dict[str, float] = {}
        for score, id_ in table.top(table.weighted(phrase, 1.0), 5 * limits.RESULTS) if phrase else ():
            scores.setdefault(self.index.path_of(id_ // WINDOWS_PER_PAGE), score)
        if is_abbreviation(name):
            passages = self.corpus.passages
            return {
                path: score
                for path, score in scores.items()
                if any(position_of(name, f"{each.heading}\n{each.text}") >= 0 for each in passages[path])
            }
        return scores


def _also_in(editions: Sequence[str]) -> list[str]:
    more = f" and {len(editions) - _EDITIONS_NAMED} more" if len(editions) > _EDITIONS_NAMED else ""
    return [f"also in {', '.join(editions[:_EDITIONS_NAMED])}{more}"] if editions else []


def own_heading(page: Page, passage: Passage) -> str:
    return "" if passage.heading == page.title and passage.level <= 1 else passage.heading
