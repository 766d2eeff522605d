"""The strongest short chains between two nodes."""

import heapq
import math
from collections.abc import Iterator
from itertools import islice, pairwise

import networkx as nx

from graphwiki.graph.evidence import Evidence
from graphwiki.graph.network import Network
from graphwiki.results import Hop, Rows

_CHAINS = 3
_MOST_HOPS = 10
_CORRIDOR_WIDTH = 48
_AGAINST_THE_EDGE = 0.3
_THROUGH_A_HUB = 0.15


def chains(network: Network, source: str, target: str) -> list[Rows[Hop]]:
    """Edges are followed either way, through pages only, and never through an index or a glossary."""
    corridor: nx.DiGraph[str] = nx.DiGraph()
    layers = _corridor(network, source, target)
    for layer, following in [*pairwise(layers), ([source], [target])]:
        corridor.add_weighted_edges_from(_steps(network, layer, following))
    if source not in corridor or target not in corridor:
        return []
    evidence = Evidence(network)
    routes = islice(nx.shortest_simple_paths(corridor, source, target, weight="weight"), _CHAINS)
    return [Rows(_hop(network, evidence, *pair) for pair in pairwise(route)) for route in routes]


def _around(network: Network, nodes: set[str]) -> set[str]:
    return set().union(
        *map(network.successors.__getitem__, nodes), *map(network.predecessors.__getitem__, nodes)
    )


def _corridor(network: Network, source: str, target: str) -> list[list[str]]:
    """The nodes on the shortest indirect routes, layer by layer, found from both ends at once."""
    sides = [[{source}], [{target}]]
    seen = [{source, target}, {source, target}]
    for _ in range(_MOST_HOPS):
        side = min((0, 1), key=lambda side: (len(sides[side]) > 1, len(sides[side][-1])))
        reached = (_around(network, sides[side][-1]) & network.walkable) - seen[side]
        if not reached:
            return []
        sides[side].append(reached)
        seen[side] |= reached
        if meeting := reached & sides[1 - side][-1]:
            middle = _narrowed(network, meeting)
            halves = [_walk_back(network, middle, layers[-2::-1]) for layers in sides]
            return [*reversed(halves[0]), middle, *halves[1]]
    return []


def _walk_back(network: Network, start: list[str], layers: list[set[str]]) -> list[list[str]]:
    kept = [start]
    for layer in layers:
        kept.append(_narrowed(network, _around(network, set(kept[-1])) & layer))
    return kept[1:]


def _narrowed(network: Network, nodes: set[str]) -> list[str]:
    return heapq.nsmallest(_CORRIDOR_WIDTH, nodes, key=lambda node: (len(network.predecessors[node]), node))


def _steps(network: Network, layer: list[str], following: list[str]) -> Iterator[tuple[str, str, float]]:
    for here in layer:
        for there in following:
            forward, backward = network.successors[here].get(there), network.predecessors[here].get(there)
            if weight := sum(edge["weight"] for edge in (forward, backward) if edge):
                hub = _THROUGH_A_HUB * math.log1p(len(network.predecessors[there]))
                yield here, there, 1 + 1 / max(weight, 0.5) + hub + (0 if forward else _AGAINST_THE_EDGE)


def _hop(network: Network, evidence: Evidence, here: str, there: str) -> Hop:
    forward, backward = network.successors[here].get(there), network.successors[there].get(here)
    is_reversed = not forward or bool(backward and backward["weight"] > 2 * forward["weight"])
    writer, written = (there, here) if is_reversed else (here, there)
    return Hop(
        here,
        there,
        network.successors[writer][written]["kind"],
        is_reversed,
        *evidence.of_edge(writer, written),
        network.corpus.marks(writer),
    )
