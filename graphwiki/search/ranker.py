"""Ordering pages: by the query as a name, by its words, and by the graph."""

import math
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from graphwiki.graph.graph import Graph
from graphwiki.search import weights
from graphwiki.search.coverage import coverage
from graphwiki.search.editions import one_edition_each
from graphwiki.search.entries import PROPERTIES_WINDOW
from graphwiki.search.matcher import Matcher, WindowScore
from graphwiki.search.query import ParsedQuery

if TYPE_CHECKING:
    import networkx as nx

Closeness = Mapping[str, tuple[float, int]]
"""Pages that are close to the query in meaning: each one's strength, up to 1, and best window."""

_PAGES_WORTH_A_THREAD = 2_000
_FEWEST_CANDIDATES = 60
_CANDIDATES_PER_HIT = 4
_NEIGHBOURS_PER_SEED = 12
_LEAST_SCALE = 0.1


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """By process, since a forked one has none of its parent's threads."""
    return ThreadPoolExecutor(thread_name_prefix="search")


@dataclass(slots=True)
class Ranked:
    path: str
    relevance: float = 0.0
    """By its words and the graph. The best page's ends up as 1."""
    score: float = 0.0
    """With what its name matched too."""
    windows: list[tuple[float, int]] = field(default_factory=list)
    """Its matching windows, the best first: score and number."""
    via: str | None = None
    is_in_properties: bool = False
    """Its properties match, which are not among its windows."""
    other_editions: Sequence[str] = ()
    name_match: int = 0
    """The weight of the best field that the whole query matches."""
    coverage: float = 0.0


class Ranker:
    """Orders the pages for one query."""

    def __init__(self, query: ParsedQuery, matcher: Matcher, graph: Graph) -> None:
        self._query = query
        self._matcher = matcher
        self._graph = graph
        self._meaning_weight = weights.MEANING + weights.MEANING_OF_MISSING_WORDS * query.missing_share
        self._needs_phrase = bool(query.required)
        self._found: dict[str, Ranked] = {}

    def rank(self, limit: int, meaning: Closeness, text: str, *, use_graph: bool) -> list[Ranked]:
        depth = max(_FEWEST_CANDIDATES, _CANDIDATES_PER_HIT * limit)
        # tantivy lets go of the interpreter, so in a large wiki both indexes are searched at once.
        is_large = len(self._graph.corpus.pages) > _PAGES_WORTH_A_THREAD
        windows = _threads(os.getpid()).submit(self._matcher.windows, depth) if is_large else None
        named, pages = self._matcher.named_pages(depth), self._matcher.pages(depth)
        titles = self._matcher.titles_in_query(depth)
        self._score_words(
            depth,
            windows.result() if windows else self._matcher.windows(depth),
            pages,
            {path: score for path, (_, score) in named.items()},
        )
        for path, share in titles.items():
            if ranked := self._found.get(path):
                ranked.relevance += weights.NAMED_IN_QUERY * share
        for path, (strength, window) in meaning.items():
            if ranked := self._candidate(path):
                ranked.relevance += self._meaning_weight * strength
                ranked.windows = ranked.windows or [(strength, window)]
        if use_graph:
            self._lift_well_linked()
            self._spread()

        for path in self._graph.corpus.deprecated_pages.intersection(self._found):
            self._found[path].relevance *= weights.DEPRECATED
        best = max((ranked.relevance for ranked in self._found.values()), default=0.0) or 1.0
        for path, ranked in self._found.items():
            ranked.relevance /= best
            ranked.name_match = named[path][0] if path in named else 0
            scale = weights.WITHIN_NAME_MATCH if ranked.name_match else weights.BODY
            ranked.score = ranked.name_match + scale * ranked.relevance
        hits = sorted(self._found.values(), key=lambda each: (-round(each.score, 4), each.path))
        records = self._graph.corpus.pages
        first = (each for each in hits if not records[each.path].ranks_last)
        last = (each for each in hits if records[each.path].ranks_last)
        hits = one_edition_each(chain(first, last), hits, limit, self._graph.corpus, text)
        self._measure_coverage(hits, meaning)
        return hits

    def _measure_coverage(self, hits: list[Ranked], meaning: Closeness) -> None:
        """A score for words alone is then scaled by the best hit's, so that it is not always the highest."""
        for ranked in hits:
            if all(window == PROPERTIES_WINDOW for _, window in ranked.windows):
                ranked.windows = [(1.0, window) for _, _, window in self._matcher.windows_of(ranked.path)]
        words = self._matcher.words_in((each.path, window) for each in hits for _, window in each.windows[:3])
        for ranked in hits:
            in_properties = words.get((ranked.path, PROPERTIES_WINDOW), 0)
            own = (words.get((ranked.path, window), 0) | in_properties for _, window in ranked.windows[:3])
            shares = [coverage(self._query, each) for each in own]
            ranked.coverage = max([*shares, meaning.get(ranked.path, (0.0, 0))[0]])
            if ranked.name_match:
                ranked.coverage = coverage(self._query, -1) or 1.0
            ranked.is_in_properties = any(window == PROPERTIES_WINDOW for _, window in ranked.windows)
            ranked.windows = [each for each in ranked.windows if each[1] != PROPERTIES_WINDOW]
        for ranked in hits:
            if not ranked.name_match:
                ranked.score *= max(hits[0].coverage, _LEAST_SCALE)

    def _score_words(
        self, depth: int, windows: list[WindowScore], pages: dict[str, float], named: dict[str, float]
    ) -> None:
        """Each page's own score and its best window's, both against the best of their kind."""
        # A page that missed one list's cut is given that list's last score.
        page_floor = min(pages.values()) if len(pages) == depth else 0.0
        window_floor = windows[-1][0] if len(windows) == depth else 0.0
        for score, path, window in windows:
            if path not in self._found:
                self._found[path] = Ranked(path)
            self._found[path].windows.append((score, window))
        self._found |= {
            path: Ranked(path)
            for path in (named if self._needs_phrase else pages | named)
            if path not in self._found
        }
        pages |= named
        best_page, best_window = max(pages.values(), default=0.0) or 1.0, (windows and windows[0][0]) or 1.0
        for path, ranked in self._found.items():
            window_score = ranked.windows[0][0] if ranked.windows else window_floor
            ranked.relevance = (
                weights.PAGE_SHARE * pages.get(path, page_floor) / best_page
                + (1 - weights.PAGE_SHARE) * window_score / best_window
            )

    def _candidate(self, path: str) -> Ranked | None:
        """A page that the words did not find can be brought in, if the filters and quotes allow."""
        if path not in self._found and self._matcher.allows(path):
            self._found[path] = Ranked(path)
        return self._found.get(path)

    def _lift_well_linked(self) -> None:
        degrees, index_pages = self._graph.degrees, self._graph.corpus.index_pages
        for path, ranked in self._found.items():
            ranked.relevance *= 1 + weights.INBOUND_LINK_LIFT * math.log1p(degrees[path].backlinks)
            if path in index_pages:
                ranked.relevance *= weights.INDEX_PAGE

    def _spread(self) -> None:
        """One step of personalised PageRank from the best hits."""
        seeds = sorted(self._found.values(), key=lambda each: (-each.relevance, each.path))[: weights.SEEDS]
        ceilings = {seed.path: seed.relevance for seed in seeds if seed.relevance}
        around = self._graph.around(ceilings, _NEIGHBOURS_PER_SEED)
        gains: dict[str, tuple[float, str]] = {}
        for seed, relevance in ceilings.items():
            passed = weights.SPREAD * (relevance / seeds[0].relevance) ** weights.SEED_SHARPNESS
            for other, share in self._shares(around, seed):
                gains[other] = max(
                    gains.get(other, (0.0, "")), (min(passed * share, weights.MOST_SPREAD), seed)
                )
        for path, (gain, seed) in gains.items():
            if (ranked := self._candidate(path)) and ranked.relevance < ceilings[seed]:
                # A neighbour closes part of the gap to the hit that it came from, and never passes it.
                lift = gain * (ceilings[seed] - ranked.relevance)
                ranked.via = seed if lift > ranked.relevance else None
                ranked.relevance += lift

    def _shares(self, around: "nx.DiGraph[str]", seed: str) -> list[tuple[str, float]]:
        """The seed's heaviest neighbours, with each edge's weight against the degree of both its ends."""
        degrees = self._graph.degrees
        shares = {
            other: weights.BACKWARD_SPREAD * edge["weight"] for other, edge in around.pred[seed].items()
        }
        shares |= {other: edge["weight"] for other, edge in around.succ[seed].items()}
        heaviest = sorted(shares, key=lambda other: (-shares[other], other))[:_NEIGHBOURS_PER_SEED]
        return [
            (other, shares[other] / math.sqrt(degrees[seed].strength * degrees[other].strength))
            for other in heaviest
        ]
