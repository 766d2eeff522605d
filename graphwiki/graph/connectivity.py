"""How a wiki hangs together. Each answer is worked out on first use, once for a snapshot."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import networkx as nx

from graphwiki.graph.network import Network
from graphwiki.model import is_housekeeping
from graphwiki.results import Rows

_SEED = 1
_BETWEENNESS_EDGE_VISITS = 1_500_000
_SMALL_HUB = 25
_FEWEST_SHARED = 3
_CANDIDATES = 2_000


@dataclass(frozen=True, slots=True)
class CentralPage:
    path: str
    title: str
    summary: str
    score: float
    """The weight of the edges that come in from other pages."""
    backlinks: int


@dataclass(frozen=True, slots=True)
class Group:
    """A cluster or an island."""

    name: str
    size: int
    pages: tuple[str, ...]
    """The most central first."""


@dataclass(frozen=True, slots=True)
class Bridge:
    path: str
    title: str
    betweenness: float
    joins: tuple[str, ...]
    """The clusters that it has most edges with, its own first."""


@dataclass(frozen=True, slots=True)
class MissingLink:
    source: str
    target: str
    why: str
    score: float


class Connectivity:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._corpus = network.corpus
        self._paths = [path for path in network.corpus.pages if not is_housekeeping(path)]

    @cached_property
    def centrality(self) -> dict[str, float]:
        """Each page's weighted in-degree from other pages, the highest first."""
        pages, predecessors = self._corpus.pages, self._network.predecessors
        scores = {
            path: round(
                sum(edge["weight"] for source, edge in predecessors[path].items() if source in pages), 2
            )
            for path in self._paths
        }
        return dict(sorted(scores.items(), key=lambda item: -item[1]))

    @cached_property
    def central(self) -> Rows[CentralPage]:
        corpus = self._corpus
        return Rows(
            CentralPage(
                path,
                corpus.pages[path].title,
                corpus.pages[path].summary,
                score,
                len(corpus.backlinks.get(path, ())),
            )
            for path, score in self.centrality.items()
            if score and path not in corpus.index_pages
        )

    def _undirected(self) -> "nx.Graph[int]":
        """Pages by number: sets of numbers iterate alike in every process, so results repeat."""
        numbers = {path: number for number, path in enumerate(self._paths)}
        graph: nx.Graph[int] = nx.Graph()
        graph.add_nodes_from(numbers.values())
        graph.add_weighted_edges_from(
            (number, numbers[other], weight)
            for path, number in numbers.items()
            for other, weight in self._network.neighbours(path).items()
            if numbers.get(other, -1) > number
        )
        return graph

    @cached_property
    def clusters(self) -> Rows[Group]:
        """Louvain communities of two pages or more, the largest first."""
        graph = self._undirected()
        if not graph.number_of_edges():
            return Rows()
        found = nx.community.louvain_communities(graph, seed=_SEED, threshold=0.01)
        return self._groups(
            [self._paths[number] for number in members] for members in found if len(members) > 1
        )

    @cached_property
    def cluster_of(self) -> dict[str, str]:
        return {path: cluster.name for cluster in self.clusters for path in cluster.pages}

    @cached_property
    def cluster_links(self) -> dict[str, Counter[str]]:
        """For each cluster, how many pairs of pages join it to each other one."""
        counts: dict[str, Counter[str]] = {cluster.name: Counter() for cluster in self.clusters}
        for path, own in self.cluster_of.items():
            counts[own].update(
                name
                for other in self._network.neighbours(path)
                if (name := self.cluster_of.get(other, own)) != own
            )
        return counts

    def strongest_edges(self, paths: list[str], per_page: int) -> list[tuple[str, str, str]]:
        """Each page's heaviest edges to others of `paths`: source, target and kind."""
        edges = []
        for source in paths:
            own = self._network.successors[source]
            targets = sorted((path for path in paths if path in own), key=lambda path: -own[path]["weight"])
            edges += [(source, target, own[target]["kind"]) for target in targets[:per_page]]
        return edges

    @cached_property
    def _links(self) -> "nx.DiGraph[str]":
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(self._paths)
        graph.add_edges_from(
            (source, target)
            for target, sources in self._corpus.backlinks.items()
            for source in sources
            if target in graph
        )
        return graph

    @cached_property
    def islands(self) -> Rows[Group]:
        """Groups of pages, and single pages, that no link joins to the largest group."""
        return Rows(self._groups(nx.weakly_connected_components(self._links))[1:])

    @property
    def depths(self) -> dict[str, int]:
        """Clicks from the index page, for the pages that links reach from it. Empty if there is none."""
        return self._corpus.depths

    @cached_property
    def bridges(self) -> Rows[Bridge]:
        """Pages that join clusters, by how many shortest routes between other pages run through them."""
        graph: nx.Graph[int] = nx.Graph()
        walkable = {number for number, path in enumerate(self._paths) if path in self._network.walkable}
        graph.add_edges_from(edge for edge in self._undirected().edges if walkable.issuperset(edge))
        sources = min(len(graph), max(8, _BETWEENNESS_EDGE_VISITS // (graph.number_of_edges() + 1)))
        betweenness = nx.betweenness_centrality(graph, k=sources, seed=_SEED) if len(graph) > 2 else {}
        bridges = []
        for number in heapq.nlargest(200, betweenness, key=lambda number: round(betweenness[number], 9)):
            path = self._paths[number]
            near = Counter(self.cluster_of.get(self._paths[other]) for other in graph[number])
            joins = tuple(
                dict.fromkeys(
                    filter(None, (self.cluster_of.get(path), *(name for name, _ in near.most_common(3))))
                )
            )
            if len(joins) > 1 and betweenness[number]:
                bridges.append(
                    Bridge(path, self._corpus.pages[path].title, round(betweenness[number], 4), joins)
                )
        return Rows(bridges)

    @cached_property
    def missing_links(self) -> Rows[MissingLink]:
        """Pairs with no link either way that mention each other or share neighbours, the likeliest first."""
        links, successors = self._links, self._network.successors
        undirected: nx.Graph[str] = nx.Graph(links.subgraph(self._network.walkable).edges)
        undirected.add_nodes_from(links)
        pairs = dict.fromkeys(self._unlinked_mentions(undirected))
        pairs |= dict.fromkeys(
            pair for pair in self._with_shared_neighbours(undirected) if pair[::-1] not in pairs
        )
        missing = []
        for source, target, overlap in nx.jaccard_coefficient(undirected, pairs):
            mentions = (target in successors[source]) + (source in successors[target])
            shared = len(undirected[source].keys() & undirected[target].keys())
            reasons = [
                ("", "mentions it", "they mention each other")[mentions],
                f"{shared} shared neighbours" if shared > 1 else "",
            ]
            missing.append(
                MissingLink(
                    source,
                    target,
                    ", ".join(filter(None, reasons)),
                    round(mentions / 4 + overlap * shared / (shared + 2), 3),
                )
            )
        return Rows(sorted(missing, key=lambda link: (-link.score, link.source, link.target)))

    def _unlinked_mentions(self, linked: "nx.Graph[str]") -> Iterator[tuple[str, str]]:
        walkable, successors = self._network.walkable, self._network.successors
        for source in filter(walkable.__contains__, self._paths):
            for target in filter(walkable.__contains__, successors[source]):
                if not linked.has_edge(source, target) and not (
                    target < source and source in successors[target]
                ):
                    yield source, target

    @staticmethod
    def _with_shared_neighbours(linked: "nx.Graph[str]") -> Iterator[tuple[str, str]]:
        """Sharing a hub means little, and counting its pairs takes quadratic time."""
        shared = Counter(
            pair
            for node in linked
            if len(linked[node]) <= _SMALL_HUB
            for pair in combinations(sorted(linked[node]), 2)
        )
        unlinked = (
            pair for pair, count in shared.items() if count >= _FEWEST_SHARED and not linked.has_edge(*pair)
        )
        yield from heapq.nsmallest(_CANDIDATES, unlinked, key=lambda pair: (-shared[pair], pair))

    @property
    def index_pages(self) -> frozenset[str]:
        return frozenset(self._corpus.index_pages)

    def section_of(self, path: str) -> str:
        """The main division of the wiki that a page is in, or "" at the very top."""
        return self._corpus.outline.top_section(path)

    @cached_property
    def section_links(self) -> dict[tuple[str, str], int]:
        """How many links run from each top-level section to each, index pages aside."""
        corpus = self._corpus
        edges = (edge for edge in self._links.edges if edge[0] not in corpus.index_pages)
        return dict(
            Counter(
                (corpus.outline.top_section(source), corpus.outline.top_section(target))
                for source, target in edges
            ).most_common()
        )

    def _groups(self, memberships: Iterable[Iterable[str]]) -> Rows[Group]:
        ordered = [
            sorted(members, key=lambda path: (path in self._corpus.index_pages, -self.centrality[path], path))
            for members in memberships
        ]
        ordered.sort(key=lambda members: (-len(members), members[0]))
        uses: Counter[str] = Counter()
        groups = []
        for members in ordered:
            name = self._name(members)
            uses[name] += 1
            groups.append(
                Group(name if uses[name] == 1 else f"{name} ({uses[name]})", len(members), tuple(members))
            )
        return Rows(groups)

    def _name(self, members: list[str]) -> str:
        """The leading pages, after a tag or a section where most members have it and few others do."""
        corpus = self._corpus
        titles = list(dict.fromkeys(corpus.pages[path].title for path in members[:5]))
        tags = Counter(tag for path in members for tag in corpus.pages[path].tags)
        sections = Counter(corpus.outline.top_section(path) for path in members)
        for counts, totals in ((tags, corpus.outline.tags), (sections, corpus.outline.sections)):
            for label, count in counts.most_common(3):
                if count > 2 and count * 2 > max(len(members), totals.get(label, len(corpus.pages) * 2)):
                    return f"{label}: {titles[0]}"
        return ", ".join(titles[:2])
