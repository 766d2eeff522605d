"""Ordering pages: by the query as a name, by its words, by the graph, and by a closer look at the first."""

import math
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain
from typing import NamedTuple, TypeVar

from graphwiki.graph.graph import Graph
from graphwiki.search import spreading, weights
from graphwiki.search.analyzer import Analyzer
from graphwiki.search.coverage import coverage
from graphwiki.search.editions import one_edition_each
from graphwiki.search.entries import PROPERTIES_WINDOW
from graphwiki.search.matcher import Matcher, WindowScore
from graphwiki.search.query import ParsedQuery
from graphwiki.search.signals import CloseReading, PageTexts, Signals

Result = TypeVar("Result")


class Close(NamedTuple):
    """How close a page is to the query in meaning."""

    strength: float
    """Up to 1, which the closest page has."""
    window: int
    coverage: float


Closeness = Mapping[str, Close]

_PAGES_WORTH_A_THREAD = 2_000
_DEPTH = 60
"""How many pages and windows are scored. It is the same for any limit, so that the order is too."""
_WINDOWS_MEASURED = 2
_LEAST_SCALE = 0.1
_ASKING_FOR_NEWS = re.compile(
    r"(?i)releas|(?:which|what) version|\d\.\d|chang(?:e[ds]|elog)|\bnew|added|since|fixed|deprecat"
    r"|版本|更新|新增|发布"
)


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """By process, since a forked one has none of its parent's threads."""
    return ThreadPoolExecutor(thread_name_prefix="search")


@dataclass(slots=True)
class Ranked:
    path: str
    relevance: float = 0.0
    """By its words and the graph. The best page's ends up as 1."""
    name_match: int = 0
    """The weight of the best field that the whole query matches."""
    score: float = 0.0
    """Of both together."""
    coverage: float = 0.0
    windows: list[tuple[float, int]] = field(default_factory=list)
    """Its matching windows, the best first: score and number."""
    via: str | None = None
    is_in_properties: bool = False
    """Its properties match, which are not among its windows."""
    other_editions: Sequence[str] = ()


class Ranker:
    """Orders the pages for one query."""

    def __init__(self, query: ParsedQuery, matcher: Matcher, graph: Graph, analyzer: Analyzer) -> None:
        self.texts = PageTexts(graph.corpus)
        self.closer_look: list[tuple[Ranked, float, Signals]] = []
        """The leading pages, each with its relevance before its signals were added."""
        self.query, self._matcher, self._graph, self._analyzer = query, matcher, graph, analyzer
        self._corpus = graph.corpus
        self._found: dict[str, Ranked] = {}
        self._words: dict[tuple[str, int], int] = {}
        """The query's words in each window that was asked about."""

    def rank(self, limit: int, meaning: Closeness, *, use_graph: bool) -> list[Ranked]:
        windows = self._score_words()
        self._add_meaning(meaning)
        self._apply_priors(use_graph)
        pointed_to = self._spread() if use_graph else ()
        self._look_closer(windows, pointed_to, use_graph)
        if limit > len(self._found) // 2:
            self._add_the_rest(2 * limit + _DEPTH)
        ordered, records = self._in_order(), self._corpus.pages
        first = (each for each in ordered if not records[each.path].ranks_last)
        last = (each for each in ordered if records[each.path].ranks_last)
        hits = one_edition_each(chain(first, last), ordered, limit, self._corpus, self.query.text)
        self._measure_coverage(hits, meaning)
        return hits

    def _in_order(self) -> list[Ranked]:
        best = max([ranked.relevance for ranked in self._found.values()], default=0.0) or 1.0
        for ranked in self._found.values():
            ranked.relevance /= best
            scale = weights.WITHIN_NAME_MATCH if ranked.name_match else weights.BODY
            ranked.score = ranked.name_match + scale * ranked.relevance
        return sorted(self._found.values(), key=lambda each: (-round(each.score, 4), each.path))

    def _meanwhile(self, work: Callable[[], Result]) -> Callable[[], Result]:
        """tantivy lets go of the interpreter, so in a large wiki it works while other things are done."""
        return (
            _threads(os.getpid()).submit(work).result
            if len(self._corpus.pages) > _PAGES_WORTH_A_THREAD
            else work
        )

    def _score_words(self) -> list[WindowScore]:
        """Each page's own score and its best window's, both against the best of their kind."""
        pending = self._meanwhile(partial(self._matcher.windows, _DEPTH))
        named, pages = self._matcher.named_pages(_DEPTH), self._matcher.pages(_DEPTH)
        titles, windows = self._matcher.titles_in_query(_DEPTH), pending()
        # A page that missed one list's cut is given that list's last score.
        page_floor = min(pages.values()) if len(pages) == _DEPTH else 0.0
        window_floor = windows[-1][0] if len(windows) == _DEPTH else 0.0
        paths = chain((path for _, path, _ in windows), () if self.query.required else pages, named)
        self._found = {path: Ranked(path) for path in dict.fromkeys(paths)}
        for score, path, window in windows:
            self._found[path].windows.append((score, window))
        for path, (name_match, score) in named.items():
            self._found[path].name_match = name_match
            pages[path] = score
        best_page, best_window = max(pages.values(), default=0.0) or 1.0, (windows and windows[0][0]) or 1.0
        for path, ranked in self._found.items():
            window_score = ranked.windows[0][0] if ranked.windows else window_floor
            ranked.relevance = (
                weights.PAGE_SHARE * pages.get(path, page_floor) / best_page
                + (1 - weights.PAGE_SHARE) * window_score / best_window
                + weights.NAMED_IN_QUERY * titles.get(path, 0.0)
            )
        return windows

    def _add_meaning(self, meaning: Closeness) -> None:
        weight = weights.MEANING + weights.MEANING_OF_MISSING_WORDS * self.query.missing_share
        for path, (strength, window, _) in meaning.items():
            if ranked := self._candidate(path):
                ranked.relevance += weight * strength
                ranked.windows = ranked.windows or [(strength, window)]

    def _candidate(self, path: str) -> Ranked | None:
        """A page that the words did not find can be brought in, if the filters and quotes allow."""
        if path not in self._found and self._matcher.allows(path):
            self._found[path] = Ranked(path)
        return self._found.get(path)

    def _apply_priors(self, use_graph: bool) -> None:
        """What makes a page likelier or less likely to be the one, whatever the query."""
        corpus, degrees = self._corpus, self._graph.degrees
        for path, ranked in self._found.items() if use_graph else ():
            ranked.relevance *= 1 + weights.INBOUND_LINK_LIFT * math.log1p(degrees[path].backlinks)
        self._discount(corpus.index_pages, weights.INDEX_PAGE)
        if not _ASKING_FOR_NEWS.search(self.query.text):
            self._discount(corpus.pages_with("changelog"), weights.CHANGELOG)

    def _discount(self, paths: frozenset[str], factor: float) -> None:
        for path in paths.intersection(self._found):
            self._found[path].relevance *= factor

    def _spread(self) -> Collection[str]:
        """Gives the pages that the best one points to."""
        first = sorted(self._found.values(), key=lambda each: (-each.relevance, each.path))[: weights.SEEDS]
        seeds = {seed.path: seed.relevance for seed in first if seed.relevance}
        around = spreading.neighbourhood(self._graph, seeds)
        for path, (gain, seed) in spreading.gains(self._graph, around, seeds).items():
            if (ranked := self._candidate(path)) and ranked.relevance < seeds[seed]:
                lift = gain * (seeds[seed] - ranked.relevance)
                ranked.via = seed if lift > ranked.relevance else None
                ranked.relevance += lift
        return around.succ[first[0].path] if seeds else ()

    def _look_closer(self, windows: list[WindowScore], pointed_to: Collection[str], use_graph: bool) -> None:
        leading = self._in_order()[: weights.PAGES_READ]
        asked = [
            (each.path, window)
            for each in leading
            for _, window in each.windows[:_WINDOWS_MEASURED] or [(0, 0)]
        ]
        pending = self._meanwhile(self._matcher.words_in(asked))
        reading = CloseReading(self.query, self._analyzer, self._corpus, self.texts, windows)
        if not use_graph:
            reading.votes.clear()
        chosen = {each.path: each for each in leading}
        chosen |= {path: voted for path in reading.votes if (voted := self._candidate(path))}
        self._words = pending()
        words = {
            each.path: self._words.get((each.path, (each.windows or [(0, 0)])[0][1]), 0) for each in leading
        }
        signals = reading.signals([self._corpus.pages[path] for path in chosen], words, pointed_to)
        self.closer_look = [
            (ranked, ranked.relevance, own) for ranked, own in zip(chosen.values(), signals, strict=True)
        ]
        for ranked, relevance, own in self.closer_look:
            ranked.relevance += own.bonus
            if own.votes and not (relevance or ranked.via):
                ranked.via = reading.first_voters[ranked.path]
        self._keep_name_matches_of({ranked.path: own.name for ranked, _, own in self.closer_look})
        self._discount(self._corpus.pages_with("deprecated"), weights.DEPRECATED)
        self._discount(self._corpus.pages_with("empty"), weights.EMPTY_PAGE)

    def _keep_name_matches_of(self, shares: Mapping[str, float]) -> None:
        """Fields are matched by stems, but `contain` in backticks does not name the page "Container"."""
        for path, ranked in self._found.items() if self.query.code_names else ():
            least = weights.NAME_IN_TEXT if ranked.name_match < weights.PART_OF_TITLE else 1.0
            if shares.get(path, 0.0) < least and ranked.name_match != weights.QUESTION:
                ranked.name_match = 0

    def _add_the_rest(self, depth: int) -> None:
        """For a long list. These come after all that were scored, in the order of their words."""
        last = min([each.relevance for each in self._found.values() if each.relevance], default=1.0)
        pages = self._matcher.pages(depth) if len(self._found) >= _DEPTH and not self.query.required else {}
        for path, score in pages.items():
            self._found.setdefault(path, Ranked(path, last * score / (1 + score)))

    def _measure_coverage(self, hits: list[Ranked], meaning: Closeness) -> None:
        """A score for words alone is then scaled by the best hit's, so that it is not always the highest."""
        for ranked in hits:
            if all(window == PROPERTIES_WINDOW for _, window in ranked.windows):
                ranked.windows += [(1.0, window) for _, _, window in self._matcher.windows_of(ranked.path)]
        asked = {(each.path, window) for each in hits for _, window in each.windows[:_WINDOWS_MEASURED]}
        words = self._words | self._matcher.words_in(asked - self._words.keys())()
        for ranked in hits:
            in_properties = words.get((ranked.path, PROPERTIES_WINDOW), 0)
            own = {
                words.get((ranked.path, window), 0) | in_properties
                for _, window in ranked.windows[:_WINDOWS_MEASURED]
            }
            ranked.coverage = max(
                [
                    *(coverage(self.query, each) for each in own),
                    meaning[ranked.path].coverage if ranked.path in meaning else 0.0,
                ]
            )
            if ranked.name_match:
                ranked.coverage = coverage(self.query, -1) or 1.0
            else:
                ranked.score *= max(hits[0].coverage, _LEAST_SCALE)
            ranked.is_in_properties = any(window == PROPERTIES_WINDOW for _, window in ranked.windows)
            ranked.windows = [each for each in ranked.windows if each[1] != PROPERTIES_WINDOW]
