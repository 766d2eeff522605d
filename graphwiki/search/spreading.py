"""One step of personalised PageRank from the best hits."""

import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from graphwiki.graph.graph import Graph
from graphwiki.search import weights

if TYPE_CHECKING:
    import networkx as nx

_NEIGHBOURS_PER_SEED = 12


def neighbourhood(graph: Graph, seeds: Mapping[str, float]) -> "nx.DiGraph[str]":
    return graph.around(seeds, _NEIGHBOURS_PER_SEED)


def gains(
    graph: Graph, around: "nx.DiGraph[str]", seeds: Mapping[str, float]
) -> dict[str, tuple[float, str]]:
    """For each neighbour, the share of its gap to a seed that it closes, and that seed."""
    best, found = max(seeds.values(), default=1.0), dict[str, tuple[float, str]]()
    for seed, relevance in seeds.items():
        passed = weights.SPREAD * (relevance / best)
        for other, share in _shares(graph, around, seed):
            found[other] = max(found.get(other, (0.0, "")), (min(passed * share, weights.MOST_SPREAD), seed))
    return found


def _shares(graph: Graph, around: "nx.DiGraph[str]", seed: str) -> Iterator[tuple[str, float]]:
    """The seed's heaviest neighbours, with each edge's weight against the degree of both its ends."""
    degrees = graph.degrees
    shares = {other: weights.BACKWARD_SPREAD * edge["weight"] for other, edge in around.pred[seed].items()}
    shares |= {other: edge["weight"] for other, edge in around.succ[seed].items()}
    own = degrees[seed].strength
    for _, other in sorted([(-share, other) for other, share in shares.items()])[:_NEIGHBOURS_PER_SEED]:
        yield other, shares[other] / math.sqrt(own * degrees[other].strength)
