"""The networkx graph of one snapshot, with quick ways into it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import networkx as nx

from graphwiki.graph.mentions import Mentions
from graphwiki.links.corpus import Corpus
from graphwiki.model import heading_node, is_housekeeping

Adjacency = dict[str, Mapping[str, Mapping[str, Any]]]


@dataclass(frozen=True, eq=False)
class Network:
    corpus: Corpus
    mentions: Mentions
    graph: "nx.DiGraph[str]"
    nodes: dict[str, Mapping[str, Any]]
    successors: Adjacency
    """With the two beside it, the graph's own dictionaries, without the views that slow a hot loop."""
    predecessors: Adjacency
    _strengths: dict[str, float] = field(default_factory=dict)

    def strength(self, node: str) -> float:
        """The weight of a node's edges to and from pages."""
        if node not in self._strengths:
            pages, sides = self.corpus.pages, (self.successors[node], self.predecessors[node])
            self._strengths[node] = sum(
                [edge["weight"] for side in sides for other, edge in side.items() if other in pages]
            )
        return self._strengths[node]

    @cached_property
    def walkable(self) -> set[str]:
        """The pages that a chain may pass through. An index or a glossary is two hops from everything."""
        pages = self.corpus.pages.items()
        return {
            path for path, page in pages if len(page.terms) <= 1 and not is_housekeeping(path)
        } - self.corpus.index_pages

    def neighbours(self, path: str) -> dict[str, float]:
        """The pages joined to a node in either direction, with the weight between them."""
        pages = self.corpus.pages
        weights = {other: edge["weight"] for other, edge in self.successors[path].items() if other in pages}
        for other, edge in self.predecessors[path].items():
            if other in pages:
                weights[other] = weights.get(other, 0.0) + edge["weight"]
        return weights

    def label(self, node: str) -> str:
        if title := self.nodes[node].get("title"):
            return str(title)
        return node.removeprefix(heading_node(next(iter(self.predecessors[node]), ""), ""))
