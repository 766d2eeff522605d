"""The whole graph, with its sources and headings: what `Wiki.graph` and exports give."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from graphwiki.corpus.corpus import Corpus
from graphwiki.graph.edges import Edge, plain_edge
from graphwiki.graph.graph import Graph, edges_to_labels
from graphwiki.model import Heading, LinkStyle, Page, is_housekeeping

_CONTAINS, _CITES = plain_edge("contains"), plain_edge("cites")


class WholeGraph(NamedTuple):
    nodes: dict[str, dict[str, Any]]
    """With their attributes."""
    edges: dict[str, dict[str, Edge]]
    """By source and target."""


def whole_graph(graph: Graph, *, with_headings: bool) -> WholeGraph:
    corpus = graph.corpus
    pages = list(corpus.pages.values())
    nodes: dict[str, dict[str, Any]] = {page.path: _page_attributes(page) for page in pages}
    nodes |= {term.node: {"kind": "term", "title": term.name} for term in corpus.terms.all}
    between_pages = dict(graph.all_page_edges())
    edges = {page.path: between_pages.get(page.path, {}) | edges_to_labels(page) for page in pages}
    edges |= {term.node: graph.edges_from(term.node) for term in corpus.terms.all}
    tags = (tag for page in pages if not is_housekeeping(page.path) for tag in page.tags)
    nodes |= {f"tag:{tag}": {"kind": "tag", "title": tag} for tag in dict.fromkeys(tags)}
    whole = WholeGraph(nodes, edges)
    _add_sources(whole, corpus)
    if with_headings:
        _add_headings(whole, corpus)
    return whole


def _page_attributes(page: Page) -> dict[str, str]:
    marks = {"marks": ", ".join(page.marks)} if page.marks else {}
    return {"kind": "page", "title": page.title, "type": page.type, **marks}


def _add_sources(whole: WholeGraph, corpus: Corpus) -> None:
    """A page that is cited stays a page, and its edge gains a kind."""
    for name in (*corpus.link_tables.citers, *corpus.source_files):
        if name not in corpus.pages:
            whole.nodes[f"source:{name}"] = {"kind": "source", "title": name}
    for path, names in corpus.link_tables.citations.items():
        edges = whole.edges[path]
        for name in names:
            if name not in corpus.pages:
                edges[f"source:{name}"] = _CITES
            elif name in edges:
                edges[name] = edges[name]._replace(kinds=edges[name].kinds + _CITES.kinds)


def _add_headings(whole: WholeGraph, corpus: Corpus) -> None:
    wirings = {path: wiring for path, wiring in corpus.wirings.items() if not is_housekeeping(path)}
    nodes = {path: dict(_heading_nodes(path, wiring.headings)) for path, wiring in wirings.items()}
    anchors = corpus.anchor_finder()
    for path, own in nodes.items():
        whole.nodes.update(
            {node: {"kind": "heading", "title": each.text, "line": each.line} for each, node in own.items()}
        )
        kinds: dict[str, set[str]] = {}
        for link in wirings[path].links:
            target = corpus.resolver.page_at(path, link) if "#" in link.target else None
            if target in nodes and (heading := anchors.heading(link, target)) in nodes[target]:
                joined = kinds.setdefault(nodes[target][heading], {"contains"} if target == path else set())
                joined.add("related" if link.style is LinkStyle.RELATED else "link")
        whole.edges[path] |= dict.fromkeys(own.values(), _CONTAINS)
        whole.edges[path] |= {node: plain_edge(*sorted(each, reverse=True)) for node, each in kinds.items()}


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
