"""The strongest short chains between two nodes."""

import heapq
import math
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice, pairwise

import networkx as nx

from graphwiki.graph.evidence import Evidence
from graphwiki.graph.graph import Graph
from graphwiki.results.graph import Hop
from graphwiki.results.rows import Rows

_CHAINS = 3
_MOST_HOPS = 10
_CORRIDOR_WIDTH = 48
_AGAINST_THE_EDGE = 0.3
_THROUGH_A_HUB = 0.15


def chains(graph: Graph, source: str, target: str) -> list[Rows[Hop]]:
    """Edges are followed either way, through pages only, and never through an index or a glossary."""
    layers = _Corridor(graph, source, target).layers()
    edges = graph.among(dict.fromkeys([source, target, *chain.from_iterable(layers)]))
    steps: nx.DiGraph[str] = nx.DiGraph()
    for layer, following in [*pairwise(layers), ([source], [target])]:
        steps.add_weighted_edges_from(_steps(graph, edges, layer, following))
    if source not in steps or target not in steps:
        return []
    evidence = Evidence(graph.corpus)
    routes = islice(nx.shortest_simple_paths(steps, source, target, weight="weight"), _CHAINS)
    return [Rows(_hop(graph, edges, evidence, *pair) for pair in pairwise(route)) for route in routes]


class _Corridor:
    """Finds which part of the graph is worth loading: the nodes on the shortest indirect routes."""

    def __init__(self, graph: Graph, source: str, target: str) -> None:
        self._graph = graph
        self._ends = source, target
        self._joined_to = cache(graph.joined_to)

    def _around(self, nodes: set[str] | list[str]) -> set[str]:
        return set().union(*map(self._joined_to, nodes))

    def layers(self) -> list[list[str]]:
        """Found from both ends at once."""
        graph = self._graph
        sides = [[{end}] for end in self._ends]
        seen = [set(self._ends), set(self._ends)]
        for _ in range(_MOST_HOPS):
            side = min((0, 1), key=lambda side: (len(sides[side]) > 1, len(sides[side][-1])))
            reached = {
                node
                for node in self._around(sides[side][-1]) - seen[side]
                if graph.is_walkable(graph.corpus.pages.get(node))
            }
            if not reached:
                return []
            sides[side].append(reached)
            seen[side] |= reached
            if meeting := reached & sides[1 - side][-1]:
                middle = self._narrowed(meeting)
                halves = [self._walk_back(middle, layers[-2::-1]) for layers in sides]
                return [*reversed(halves[0]), middle, *halves[1]]
        return []

    def _walk_back(self, start: list[str], layers: list[set[str]]) -> list[list[str]]:
        kept = [start]
        for layer in layers[:-1]:
            kept.append(self._narrowed(self._around(kept[-1]) & layer))
        return [*kept[1:], list(layers[-1])]

    def _narrowed(self, nodes: set[str]) -> list[str]:
        return heapq.nsmallest(
            _CORRIDOR_WIDTH, nodes, key=lambda node: (self._graph.degrees[node].strength, node)
        )


def _steps(
    graph: Graph, edges: "nx.DiGraph[str]", layer: list[str], following: list[str]
) -> Iterator[tuple[str, str, float]]:
    for there in following:
        degree = graph.degrees.get(there)
        hub = _THROUGH_A_HUB * math.log1p(degree.strength / 2 if degree else 0)
        reaching, leaving = dict(edges.pred[there]), dict(edges.succ[there])
        for here in layer:
            forward, backward = reaching.get(here), leaving.get(here)
            if weight := sum(edge["weight"] for edge in (forward, backward) if edge):
                yield here, there, 1 + 1 / max(weight, 0.1) + hub + (0 if forward else _AGAINST_THE_EDGE)


def _hop(graph: Graph, edges: "nx.DiGraph[str]", evidence: Evidence, here: str, there: str) -> Hop:
    forward, backward = edges.get_edge_data(here, there), edges.get_edge_data(there, here)
    is_reversed = not forward or bool(backward and backward["weight"] > 2 * forward["weight"])
    writer, written = (there, here) if is_reversed else (here, there)
    edge = edges[writer][written]
    heading, sentence = evidence.of_edge(writer, written, edge["kinds"])
    return Hop(here, there, edge["kind"], is_reversed, heading, sentence, graph.corpus.marks(writer))
