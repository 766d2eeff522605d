"""Building the graph of pages, tags, headings and terms, or the next one from the last."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import chain, compress
from typing import Any, NoReturn

import networkx as nx

from graphwiki.graph.mentions import Mentions
from graphwiki.graph.network import Network
from graphwiki.links.corpus import Corpus
from graphwiki.model import Page, is_housekeeping

EDGE_WEIGHTS = {"related": 1.0, "link": 1.0, "mention": 0.5, "defines": 0.5, "tag": 0.25, "contains": 0.1}
"""From the strongest kind down. An edge of several kinds weighs their sum."""
NODE_KINDS = ("page", "tag", "heading", "term")
_INDEX_PAGE_FACTOR = 0.1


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
_CONTAINS = _edge(("contains",))
_NO_EDGES = _Shared()


class _Incoming(dict[str, dict[str, Any]]):
    """The edges into each node that is touched, copied first, since an older graph may share them."""

    def __init__(self, before: Mapping[str, Any]) -> None:
        self._before = before

    def __missing__(self, node: str) -> dict[str, Any]:
        edges = self[node] = dict(self._before.get(node, ()))
        return edges

    def touch(self, node: str) -> None:
        _ = self[node]


class _Builder:
    def __init__(self, old: Network | None) -> None:
        self.nodes: dict[str, Any] = dict(old.nodes) if old else {}
        self.successors: dict[str, Any] = dict(old.successors) if old else {}
        self.predecessors: dict[str, Any] = dict(old.predecessors) if old else {}
        self._incoming = _Incoming(self.predecessors)

    def remove(self, node: str) -> None:
        """Take out a page or a term, with its headings and the edges that leave it."""
        self._incoming.touch(node)
        del self.nodes[node]
        for target, edge in self.successors.pop(node).items():
            if edge is _CONTAINS:
                del self.nodes[target], self.successors[target], self.predecessors[target]
            else:
                del self._incoming[target][node]

    def add(
        self, node: str, attributes: dict[str, str], edges: dict[str, _Shared], headings: tuple[str, ...] = ()
    ) -> None:
        nodes, successors, predecessors, incoming = (
            self.nodes,
            self.successors,
            self.predecessors,
            self._incoming,
        )
        nodes[node], successors[node] = attributes, edges
        incoming.touch(node)
        for target, edge in edges.items():
            incoming[target][node] = edge
        container = {node: _CONTAINS}
        for heading in headings:
            edges[heading] = _CONTAINS
            nodes[heading] = _HEADING
            successors[heading] = _NO_EDGES
            predecessors[heading] = container

    def finish(self) -> None:
        """A tag exists as long as a page has it."""
        for node, edges in self._incoming.items():
            if node.startswith("tag:") and self.successors.get(node, _NO_EDGES) is _NO_EDGES:
                self.nodes[node], self.successors[node] = {"kind": "tag", "title": node[4:]}, _NO_EDGES
                if not edges:
                    del self.nodes[node], self.successors[node]
            if node in self.nodes:
                self.predecessors[node] = edges
            else:
                self.predecessors.pop(node, None)


def build_network(corpus: Corpus, mentions: Mentions, old: Network | None) -> Network:
    """The pages that are as they were in `old` share their edges with it."""
    builder = _Builder(old)
    changed = _changed_pages(corpus, mentions, old) if old else list(corpus.pages)
    if old:
        outdated = old.corpus.pages.keys() & changed | old.corpus.pages.keys() - corpus.pages.keys()
        for node in (*outdated, *old.corpus.terms_by_node):
            builder.remove(node)
    for path in changed:
        page = corpus.pages[path]
        attributes = {"kind": "page", "title": page.title, "type": page.type}
        if page.marks:
            attributes["marks"] = ", ".join(page.marks)
        if is_housekeeping(path):
            builder.add(path, attributes, {term.node: _edge(("defines",)) for term in page.terms})
        else:
            builder.add(path, attributes, _page_edges(corpus, page, mentions), page.heading_nodes)
    term_links: dict[str, list[str]] = defaultdict(list)
    for term in corpus.terms:
        term_links[term.node] += corpus.term_links(term)
    for node, paths in term_links.items():
        builder.add(
            node,
            {"kind": "term", "title": corpus.terms_by_node[node].name},
            dict.fromkeys(paths, _edge(("link",))),
        )
    builder.finish()

    # networkx's own views are made by setting these three, which saves a dictionary for every edge.
    graph: Any = nx.DiGraph(name=corpus.settings.name)
    graph._node, graph._succ, graph._pred = builder.nodes, builder.successors, builder.predecessors
    return Network(
        corpus, mentions, nx.freeze(graph), builder.nodes, builder.successors, builder.predecessors
    )


def _changed_pages(corpus: Corpus, mentions: Mentions, old: Network) -> list[str]:
    before = old.corpus
    renamed = {name for name, _ in mentions.nodes.items() ^ old.mentions.nodes.items()}
    reclassified = corpus.index_pages ^ before.index_pages
    return [
        path
        for path, page in corpus.pages.items()
        if page is not before.pages.get(path)
        or corpus.outlinks[path] is not before.outlinks[path]
        or mentions.by_page[path] != old.mentions.by_page[path]
        or path in reclassified
        or (renamed and not renamed.isdisjoint(mentions.by_page[path].split("\n")))
    ]


def _page_edges(corpus: Corpus, page: Page, mentions: Mentions) -> dict[str, _Shared]:
    from_index = page.path in corpus.index_pages
    named = filter(None, map(mentions.nodes.get, mentions.by_page[page.path].split("\n")))
    edges = dict.fromkeys(chain.from_iterable(named), _edge(("mention",), from_index))
    edges.pop(page.path, None)
    for outlink in corpus.outlinks[page.path]:
        edges[outlink.target] = _link(
            outlink.is_related, outlink.is_in_body, outlink.target in edges, from_index
        )
    for term in page.terms:
        edges[term.node] = _edge(("defines",))
    for tag in page.tags:
        edges[f"tag:{tag}"] = _edge(("tag",))
    return edges


@cache
def _link(is_related: bool, is_in_body: bool, is_mentioned: bool, from_index: bool) -> _Shared:
    return _edge(
        tuple(compress(("related", "link", "mention"), (is_related, is_in_body, is_mentioned))), from_index
    )
