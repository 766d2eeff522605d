"""The graph of pages, tags, headings and terms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain, compress
from typing import Any, NoReturn

import networkx as nx

from graphwiki.graph.mentions import Mentions
from graphwiki.links.corpus import Corpus
from graphwiki.model import heading_node, is_housekeeping

EDGE_WEIGHTS = {"related": 1.0, "link": 1.0, "mention": 0.5, "defines": 0.5, "tag": 0.25, "contains": 0.1}
"""From the strongest kind down. An edge of several kinds weighs their sum."""
NODE_KINDS = ("page", "tag", "heading", "term")
_INDEX_PAGE_FACTOR = 0.1

Adjacency = dict[str, Mapping[str, Mapping[str, Any]]]


class _Shared(dict[str, Any]):
    """Attributes that many nodes or edges have in common. Copies are ordinary dictionaries."""

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise nx.NetworkXError("The wiki's graph is frozen. Change a copy: graph.copy().")

    __setitem__ = __delitem__ = update = pop = clear = setdefault = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


@cache
def _edge(kinds: tuple[str, ...], from_index: bool = False) -> _Shared:
    weight = sum(EDGE_WEIGHTS[kind] for kind in kinds) * (_INDEX_PAGE_FACTOR if from_index else 1)
    return _Shared(kind=kinds[0], kinds=kinds, weight=round(weight, 3))


_HEADING = _Shared(kind="heading")
_NO_EDGES = _Shared()


@dataclass(frozen=True, eq=False)
class Network:
    corpus: Corpus
    graph: "nx.DiGraph[str]"
    successors: Adjacency
    """The graph's own adjacency, without the views that slow a hot loop."""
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
        if title := self.graph.nodes[node].get("title"):
            return str(title)
        return node.removeprefix(heading_node(next(iter(self.predecessors[node]), ""), ""))


def build_network(corpus: Corpus, mentions: Mentions) -> Network:
    pages = corpus.pages
    nodes: dict[str, Mapping[str, Any]] = {
        path: {"kind": "page", "title": page.title, "type": page.type} for path, page in pages.items()
    }
    successors: dict[str, Any] = dict(_page_edges(corpus, mentions))
    for term in corpus.terms:
        nodes[term.node] = {"kind": "term", "title": term.name}
        successors[term.path][term.node] = _edge(("defines",))
        successors.setdefault(term.node, {}).update(dict.fromkeys(corpus.term_links(term), _edge(("link",))))
    for path, page in pages.items():
        for tag in page.tags if page.tags and not is_housekeeping(path) else ():
            if (node := f"tag:{tag}") not in nodes:
                nodes[node], successors[node] = {"kind": "tag", "title": tag}, _NO_EDGES
            successors[path][node] = _edge(("tag",))

    predecessors: dict[str, Any] = {node: {} for node in nodes}
    for source, edges in successors.items():
        for target, edge in edges.items():
            predecessors[target][source] = edge

    contains = _edge(("contains",))
    for path, page in pages.items():
        if page.heading_nodes and not is_housekeeping(path):
            own, container = successors[path], {path: contains}
            for node in page.heading_nodes:
                own[node] = contains
                nodes[node] = _HEADING
                successors[node] = _NO_EDGES
                predecessors[node] = container

    # networkx's own views are made by setting these three, which saves a dictionary for every edge.
    graph: Any = nx.DiGraph(name=corpus.settings.name)
    graph._node, graph._succ, graph._pred = nodes, successors, predecessors
    return Network(corpus, nx.freeze(graph), successors, predecessors)


def _page_edges(corpus: Corpus, mentions: Mentions) -> Iterator[tuple[str, dict[str, _Shared]]]:
    nodes_called = mentions.nodes.get
    for path in corpus.pages:
        if is_housekeeping(path):
            yield path, {}
            continue
        from_index = path in corpus.index_pages
        mentioned = chain.from_iterable(filter(None, map(nodes_called, mentions.by_page[path].split("\n"))))
        edges = dict.fromkeys(mentioned, _edge(("mention",), from_index))
        edges.pop(path, None)
        for outlink in corpus.outlinks[path]:
            edges[outlink.target] = _link(
                outlink.is_related, outlink.is_in_body, outlink.target in edges, from_index
            )
        yield path, edges


@cache
def _link(is_related: bool, is_in_body: bool, is_mentioned: bool, from_index: bool) -> _Shared:
    return _edge(
        tuple(compress(("related", "link", "mention"), (is_related, is_in_body, is_mentioned))), from_index
    )
