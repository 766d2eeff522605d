"""The whole graph in networkx, with its headings: what `Wiki.graph` and exports give."""

from collections.abc import Iterable, Iterator
from typing import Any

import networkx as nx

from graphwiki.graph.edges import Edge, attributes, plain_edge
from graphwiki.graph.graph import Graph
from graphwiki.model import Heading, LinkStyle, Page, is_housekeeping
from graphwiki.sealed import Sealed

_CONTAINS, _CITES = plain_edge("contains"), plain_edge("cites")


class _Attributes(dict[str, Any]):
    __slots__ = ()


class _SealedAttributes(Sealed[str, Any]):
    __slots__ = ()

    def _error(self) -> Exception:
        return nx.NetworkXError("The wiki's graph is frozen. Change a copy: graph.copy().")


def frozen_graph(graph: Graph) -> "nx.DiGraph[str]":
    """Callers share it, so neither its shape nor any attribute can be changed."""
    whole: Any = nx.DiGraph()
    whole.node_attr_dict_factory = whole.edge_attr_dict_factory = _Attributes
    _fill(whole, graph, with_headings=True)
    for *_, own in (*whole.nodes.data(), *whole.edges.data()):
        own.__class__ = _SealedAttributes
    whole.graph = _SealedAttributes(name=graph.corpus.settings.name)
    frozen: nx.DiGraph[str] = nx.freeze(whole)
    return frozen


def whole_graph(graph: Graph, *, with_headings: bool) -> "nx.DiGraph[str]":
    whole: nx.DiGraph[str] = nx.DiGraph()
    _fill(whole, graph, with_headings)
    return whole


def _fill(whole: "nx.DiGraph[str]", graph: Graph, with_headings: bool) -> None:
    corpus = graph.corpus
    whole.add_nodes_from((page.path, _page_attributes(page)) for page in corpus.pages.values())
    whole.add_nodes_from((term.node, {"kind": "term", "title": term.name}) for term in corpus.terms.all)
    sources = list(whole)
    tags = (tag for page in corpus.pages.values() if not is_housekeeping(page.path) for tag in page.tags)
    whole.add_nodes_from((f"tag:{tag}", {"kind": "tag", "title": tag}) for tag in dict.fromkeys(tags))
    _add_edges(
        whole, ((node, other, edge) for node in sources for other, edge in graph.edges_from(node).items())
    )
    _add_sources(whole, graph)
    if with_headings:
        _add_headings(whole, graph)


def _page_attributes(page: Page) -> dict[str, str]:
    marks = {"marks": ", ".join(page.marks)} if page.marks else {}
    return {"kind": "page", "title": page.title, "type": page.type, **marks}


def _add_edges(whole: "nx.DiGraph[str]", edges: Iterable[tuple[str, str, Edge]]) -> None:
    whole.add_edges_from((source, target, attributes(edge)) for source, target, edge in edges)


def _add_sources(whole: "nx.DiGraph[str]", graph: Graph) -> None:
    """A page that is cited stays a page, and its edge gains a kind."""
    corpus = graph.corpus
    for name in (*corpus.link_tables.citers, *corpus.source_files):
        if name not in corpus.pages:
            whole.add_node(f"source:{name}", kind="source", title=name)
    for path, names in corpus.link_tables.citations.items():
        for name in names:
            if whole.has_edge(path, name) and name in corpus.pages:
                whole[path][name]["kinds"] += _CITES.kinds
            else:
                _add_edges(whole, [(path, f"source:{name}", _CITES)])


def _add_headings(whole: "nx.DiGraph[str]", graph: Graph) -> None:
    corpus = graph.corpus
    wirings = dict(corpus.wirings.items())
    anchors = corpus.anchor_finder()
    sources = [path for path in wirings if not is_housekeeping(path)]
    nodes = {path: dict(_heading_nodes(path, wirings[path].headings)) for path in sources}
    for path, own in nodes.items():
        whole.add_nodes_from(
            (node, {"kind": "heading", "title": each.text, "line": each.line}) for each, node in own.items()
        )
        _add_edges(whole, ((path, node, _CONTAINS) for node in own.values()))
    for path in sources:
        kinds: dict[str, set[str]] = {}
        for link in wirings[path].links:
            target = corpus.resolver.page_at(path, link) if "#" in link.target else None
            if target in nodes and (heading := anchors.heading(link, target)) in nodes[target]:
                own_kinds = kinds.setdefault(
                    nodes[target][heading], {"contains"} if target == path else set()
                )
                own_kinds.add("related" if link.style is LinkStyle.RELATED else "link")
        _add_edges(
            whole, ((path, node, plain_edge(*sorted(each, reverse=True))) for node, each in kinds.items())
        )


def _heading_nodes(path: str, headings: Iterable[Heading]) -> Iterator[tuple[Heading, str]]:
    """A heading that the page has had before is numbered: `heading:a.md#Reset (2)`."""
    repeats: dict[str, int] = {}
    for heading in headings:
        name = heading.text
        while name in repeats:
            repeats[heading.text] += 1
            name = f"{heading.text} ({repeats[heading.text]})"
        if heading.text:
            repeats[name] = 1
            yield heading, f"heading:{path}#{name}"
