"""How a wiki hangs together. Each answer is worked out on first use, once for a snapshot."""

import heapq
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, islice
from typing import NamedTuple

from graphwiki.graph.edges import GENERIC_NAME_USES
from graphwiki.graph.graph import Graph
from graphwiki.graph.groups import Group, named_groups
from graphwiki.graph.missing_links import MissingLink, missing_links
from graphwiki.graph.structure import betweenness, communities
from graphwiki.model import is_housekeeping
from graphwiki.process import paused_collector
from graphwiki.results.pages import PageInfo
from graphwiki.results.rows import Rows
from graphwiki.sealed import Sealed

_BETWEENNESS_EDGE_VISITS = 600_000


@dataclass(frozen=True, slots=True)
class CentralPage:
    path: str
    title: str
    summary: str
    score: float
    """The weight of the edges that come in from other pages."""
    backlinks: int


@dataclass(frozen=True, slots=True)
class Bridge:
    path: str
    title: str
    betweenness: float
    joins: tuple[str, ...]
    """The clusters that it has most edges with, its own first."""


class _Edges(NamedTuple):
    """The edges between pages, which are numbered. Mentions of generic names count only in `incoming`."""

    sources: "array[int]"
    targets: "array[int]"
    weights: "array[float]"
    kinds: list[tuple[str, ...]]
    are_links: bytearray
    incoming: list[float]


class Connectivity:
    """Lists are copied for each caller and mappings are sealed, since the answers are kept for the next."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._corpus = graph.corpus
        self._paths = [path for path in graph.corpus.pages if not is_housekeeping(path)]

    @cached_property
    def _edges(self) -> _Edges:
        numbers = {path: number for number, path in enumerate(self._paths)}
        sources, targets, weights, all_kinds, are_links, incoming = edges = _Edges(
            array("I"), array("I"), array("d"), [], bytearray(), [0.0] * len(numbers)
        )
        with paused_collector():
            for source, (_, leaving) in enumerate(self._graph.all_page_edges()):
                for other, (kinds, weight, uses) in leaving.items():
                    if other in numbers:
                        incoming[target := numbers[other]] += weight
                        if (is_link := kinds[0] != "mention") or uses <= GENERIC_NAME_USES:
                            sources.append(source)
                            targets.append(target)
                            weights.append(weight)
                            all_kinds.append(kinds)
                            are_links.append(is_link)
        return edges

    def _pairs(self, *, only_links: bool = False) -> Iterator[tuple[int, int]]:
        pairs = zip(self._edges.sources, self._edges.targets, strict=True)
        return compress(pairs, self._edges.are_links) if only_links else pairs

    def _walkable_pairs(self, *, only_links: bool = False) -> Iterator[tuple[int, int]]:
        walkable = self._are_walkable
        return (
            pair for pair in self._pairs(only_links=only_links) if walkable[pair[0]] and walkable[pair[1]]
        )

    @cached_property
    def _are_walkable(self) -> list[bool]:
        return [
            self._graph.is_walkable(page)
            for page in self._corpus.pages.values()
            if not is_housekeeping(page.path)
        ]

    def _neighbours(self, pairs: Iterable[tuple[int, int]]) -> list[set[int]]:
        """Sets of numbers iterate alike in every process, so results repeat."""
        neighbours: list[set[int]] = [set() for _ in self._paths]
        for source, target in pairs:
            neighbours[source].add(target)
            neighbours[target].add(source)
        return neighbours

    @cached_property
    def centrality(self) -> dict[str, float]:
        """Each page's weighted in-degree from other pages, the highest first."""
        scores = zip(self._paths, (round(score, 2) for score in self._edges.incoming), strict=True)
        return Sealed(sorted(scores, key=lambda item: -item[1]))

    @property
    def central(self) -> Rows[CentralPage]:
        return self.most_central(None)

    def most_central(self, limit: int | None) -> Rows[CentralPage]:
        corpus = self._corpus
        scored = (
            (path, score)
            for path, score in self.centrality.items()
            if score and path not in corpus.index_pages
        )
        return Rows(
            CentralPage(
                path,
                (page := corpus.pages[path]).title,
                page.summary,
                score,
                self._graph.degrees[path].backlinks,
            )
            for path, score in islice(scored, limit)
        )

    @property
    def clusters(self) -> Rows[Group]:
        """Louvain communities of two pages or more, the largest first."""
        return Rows(self._clusters)

    @cached_property
    def _clusters(self) -> list[Group]:
        neighbours: list[dict[int, float]] = [{} for _ in self._paths]
        for source, target, weight in zip(*self._edges[:3], strict=True):
            neighbours[source][target] = neighbours[target][source] = (
                neighbours[source].get(target, 0.0) + weight
            )
        with paused_collector():
            return self._groups(members for members in communities(neighbours) if len(members) > 1)

    @cached_property
    def cluster_of(self) -> dict[str, str]:
        return Sealed((path, cluster.name) for cluster in self._clusters for path in cluster.pages)

    @property
    def cluster_links(self) -> dict[str, Counter[str]]:
        """For each cluster, how many pairs of pages join it to each other one."""
        return {name: counts.copy() for name, counts in self._cluster_links.items()}

    @cached_property
    def _cluster_links(self) -> dict[str, Counter[str]]:
        counts: dict[str, Counter[str]] = {cluster.name: Counter() for cluster in self._clusters}
        names = [self.cluster_of.get(path, "") for path in self._paths]
        crossing = {
            (a, b) if a < b else (b, a)
            for a, b in self._pairs()
            if names[a] != names[b] and names[a] and names[b]
        }
        for (one, other), count in Counter((names[a], names[b]) for a, b in sorted(crossing)).items():
            counts[one][other] += count
            counts[other][one] += count
        return counts

    @property
    def islands(self) -> Rows[Group]:
        """Groups of pages, and single pages, that no link joins to the largest group."""
        return Rows(self._islands)

    @cached_property
    def _islands(self) -> list[Group]:
        linked, seen, components = self._neighbours(self._pairs(only_links=True)), set[int](), []
        for start in range(len(linked)):
            if start not in seen:
                members = frontier = {start}
                while frontier := set[int]().union(*map(linked.__getitem__, frontier)) - members:
                    members |= frontier
                seen |= members
                components.append(members)
        return self._groups(components)[1:]

    @cached_property
    def depths(self) -> dict[str, int]:
        """Clicks from the index page, for the pages that links reach from it. Empty if there is none."""
        return Sealed(self._corpus.depths)

    @property
    def bridges(self) -> Rows[Bridge]:
        """Pages that join clusters, by how many shortest routes between other pages run through them."""
        return Rows(self._bridges)

    @cached_property
    def _bridges(self) -> list[Bridge]:
        neighbours = list(map(sorted, self._neighbours(self._walkable_pairs())))
        scores, bridges = betweenness(neighbours, _BETWEENNESS_EDGE_VISITS), []
        for number in heapq.nlargest(200, scores, key=lambda number: round(scores[number], 9)):
            path = self._paths[number]
            near = Counter(self.cluster_of.get(self._paths[other]) for other in neighbours[number])
            names = (self.cluster_of.get(path), *(name for name, _ in near.most_common(3)))
            if len(joins := tuple(dict.fromkeys(filter(None, names)))) > 1:
                bridges.append(Bridge(path, self._corpus.pages[path].title, round(scores[number], 4), joins))
        return bridges

    @property
    def missing_links(self) -> Rows[MissingLink]:
        """Pairs with no link either way that mention each other or share neighbours, the likeliest first."""
        return Rows(self._missing_links)

    @cached_property
    def _missing_links(self) -> list[MissingLink]:
        with paused_collector():
            linked = self._neighbours(self._walkable_pairs(only_links=True))
            return missing_links(self._paths, linked, self._walkable_pairs())

    @cached_property
    def section_links(self) -> dict[tuple[str, str], int]:
        """How many links run from each top-level section to each, index pages aside."""
        sections, paths = list(map(self.section_of, self._paths)), self._paths
        pairs = (
            pair for pair in self._pairs(only_links=True) if paths[pair[0]] not in self._corpus.index_pages
        )
        return Sealed(Counter((sections[source], sections[target]) for source, target in pairs).most_common())

    def _groups(self, memberships: Iterable[Iterable[int]]) -> list[Group]:
        paths = (map(self._paths.__getitem__, members) for members in memberships)
        return named_groups(paths, self._corpus, self.centrality)

    # For drawing

    @property
    def index_pages(self) -> frozenset[str]:
        return self._corpus.index_pages

    def describe(self, path: str) -> PageInfo:
        return self._corpus.describe(self._corpus.pages[path])

    def section_of(self, path: str) -> str:
        """The main division of the wiki that a page is in, or "" at the very top."""
        return self._corpus.filing.top_section(path)

    def edges(self) -> Iterator[tuple[str, str, tuple[str, ...]]]:
        """Each edge between pages, but for mentions of generic names: source, target and kinds."""
        sources, targets = (map(self._paths.__getitem__, ends) for ends in self._edges[:2])
        return zip(sources, targets, self._edges.kinds, strict=True)

    def strongest_edges(self, paths: list[str], per_page: int) -> list[tuple[str, str, str]]:
        """Each page's heaviest edges to others of `paths`: source, target and kind."""
        edges = []
        for source in paths:
            own = self._graph.edges_from(source)
            targets = sorted((path for path in paths if path in own), key=lambda path: -own[path].weight)
            edges += [(source, target, own[target].kinds[0]) for target in targets[:per_page]]
        return edges
