"""The graph of pages, tags, headings and terms."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import Any, NoReturn

import networkx as nx

from graphwiki.graph.mentions import GENERIC_NAME_PAGES, mentionable_names
from graphwiki.links.corpus import Corpus
from graphwiki.model import is_housekeeping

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
    strength: Mapping[str, float]
    """The weight of each page's edges to and from other pages."""

    @cached_property
    def walkable(self) -> set[str]:
        """The pages that a chain may pass through. Index pages would make everything two hops apart."""
        return {path for path in self.corpus.pages if not is_housekeeping(path)} - self.corpus.index_pages

    def neighbours(self, path: str) -> dict[str, float]:
        """The pages joined to a node in either direction, with the weight between them."""
        pages = self.corpus.pages
        weights = {other: edge["weight"] for other, edge in self.successors[path].items() if other in pages}
        for other, edge in self.predecessors[path].items():
            if other in pages:
                weights[other] = weights.get(other, 0.0) + edge["weight"]
        return weights

    def label(self, node: str) -> str:
        kind, _, name = node.partition(":")
        if node in self.corpus.pages:
            return self.corpus.pages[node].title
        return name.partition("#")[2] if kind == "heading" else name


def build_network(corpus: Corpus, mentions: Mapping[str, str]) -> Network:
    """Build the graph. `mentions` has the names in each page's prose, one to a line."""
    nodes: dict[str, Mapping[str, Any]] = {
        path: {"kind": "page", "title": page.title, "type": page.type} for path, page in corpus.pages.items()
    }
    successors: dict[str, Any] = dict(_page_edges(corpus, mentions))
    for term in corpus.terms:
        node = term.node
        nodes[node] = {"kind": "term", "title": term.name}
        successors[term.path][node] = _edge(("defines",))
        successors.setdefault(node, {}).update(dict.fromkeys(corpus.term_links(term), _edge(("link",))))
    for path, page in corpus.pages.items():
        for tag in () if is_housekeeping(path) else page.tags:
            node = f"tag:{tag}"
            if node not in nodes:
                nodes[node], successors[node] = {"kind": "tag", "title": tag}, _NO_EDGES
            successors[path][node] = _edge(("tag",))

    predecessors: dict[str, Any] = {node: {} for node in nodes}
    strength = dict.fromkeys(corpus.pages, 0.0)
    for source, edges in successors.items():
        for target, edge in edges.items():
            predecessors[target][source] = edge
            if source in strength and target in strength:
                strength[source] += edge["weight"]
                strength[target] += edge["weight"]

    contains = _edge(("contains",))
    for path, page in corpus.pages.items():
        if page.headings and not is_housekeeping(path):
            own, container = successors[path], {path: contains}
            for heading in page.headings:
                node = f"heading:{path}#{heading}"
                own[node], nodes[node], successors[node], predecessors[node] = (
                    contains,
                    _HEADING,
                    _NO_EDGES,
                    container,
                )

    # networkx's own views are made by setting these three, which saves a dictionary for every edge.
    graph: Any = nx.DiGraph(name=corpus.settings.name)
    graph._node, graph._succ, graph._pred = nodes, successors, predecessors
    return Network(corpus, nx.freeze(graph), successors, predecessors, strength)


def _page_edges(corpus: Corpus, mentions: Mapping[str, str]) -> Iterator[tuple[str, dict[str, _Shared]]]:
    named = _specific_names(mentionable_names(corpus), mentions)
    for path in corpus.pages:
        if is_housekeeping(path):
            yield path, {}
            continue
        from_index = path in corpus.index_pages
        mentioned = chain.from_iterable(filter(None, map(named.get, mentions[path].split("\n"))))
        edges = dict.fromkeys(mentioned, _edge(("mention",), from_index))
        edges.pop(path, None)
        for outlink in corpus.outlinks[path]:
            kinds = _LINK_KINDS[outlink.is_related, outlink.is_in_body]
            edges[outlink.target] = _edge(
                (*kinds, "mention") if outlink.target in edges else kinds, from_index
            )
        yield path, edges


_LINK_KINDS = {(True, True): ("related", "link"), (True, False): ("related",), (False, True): ("link",)}


def _specific_names(
    named: dict[str, tuple[str, ...]], mentions: Mapping[str, str]
) -> dict[str, tuple[str, ...]]:
    uses = Counter(chain.from_iterable(names.split("\n") for names in mentions.values()))
    return {name: nodes for name, nodes in named.items() if uses[name] <= GENERIC_NAME_PAGES}
