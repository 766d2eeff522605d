"""`Graph`: the edges of one snapshot, and networkx graphs of any part of them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.tables import PageLink
from graphwiki.graph.edges import (
    EDGE_WEIGHTS,
    GENERIC_NAME_USES,
    INDEX_PAGE_FACTOR,
    Edge,
    attributes,
    mention_weight,
    page_edge,
    plain_edge,
)
from graphwiki.graph.mentions import Meaning, MentionTables, names_for
from graphwiki.model import Page, Record, is_housekeeping
from graphwiki.tables.bundle import Bundle
from graphwiki.tables.packs import Shelf
from graphwiki.tables.table import Table

if TYPE_CHECKING:
    import networkx as nx

_DEFINES, _TAG, _LINK = plain_edge("defines"), plain_edge("tag"), plain_edge("link")
_INCOMING_WEIGHED = 4
_LEAST_STRENGTH = 0.5


class Degree(Record, frozen=True):
    """How well connected a page is. Ranking asks this of many pages, so it is worked out beforehand."""

    backlinks: int
    strength: float
    """About the weight of all its edges to and from other pages."""


@dataclass(frozen=True)
class DegreeTables(Bundle):
    degrees: Table[Degree] = Table(Degree, remembers=True)


class Graph:
    """The edges of one snapshot, which stay on disk.

    A search, a list of related pages or a path loads only the part that it walks, as a networkx graph of
    its own. So no edit has to copy a large graph, and no caller can change another's.
    """

    def __init__(self, corpus: Corpus, mention_tables: MentionTables, degree_tables: DegreeTables) -> None:
        self.corpus = corpus
        self.mention_tables = mention_tables
        self.degrees = degree_tables.degrees

    def around(self, nodes: Collection[str], most: int | None = None) -> "nx.DiGraph[str]":
        """The nodes with the edges that leave and reach them, or only the `most` heaviest of each."""
        graph = new_graph()
        graph.add_nodes_from(nodes)
        edges = []
        for node in nodes:
            if most is None:
                leaving, reaching = self.edges_from(node), self.edges_to(node)
            else:
                leaving = _heaviest(self._edges_to_pages(node), most)
                reaching = _heaviest(self.edges_to(node, most * _INCOMING_WEIGHED), most)
            edges += [(node, other, attributes(edge)) for other, edge in leaving.items()]
            edges += [(other, node, attributes(edge)) for other, edge in reaching.items()]
        graph.add_edges_from(edges)
        return graph

    def _edges_to_pages(self, node: str) -> dict[str, Edge]:
        edges = self.edges_from(node)
        for other in [other for other in edges if other.startswith(("tag:", "term:"))]:
            if other not in self.degrees:
                del edges[other]
        return edges

    def among(self, nodes: Collection[str]) -> "nx.DiGraph[str]":
        """The nodes with the edges between them."""
        graph = new_graph()
        graph.add_nodes_from(nodes)
        graph.add_edges_from(
            (node, other, attributes(edge))
            for node in nodes
            for other, edge in self.edges_from(node).items()
            if other in nodes
        )
        return graph

    def edges_from(self, node: str) -> dict[str, Edge]:
        """To pages, terms and tags. Logs and lint reports have none but to the terms that they define."""
        corpus = self.corpus
        page = corpus.pages.get(node)
        if page is None:
            terms = corpus.terms.at(node) if node.startswith("term:") else ()
            return {path: _LINK for term in terms for path in corpus.terms.linked_from(term)}
        if is_housekeeping(node):
            return edges_to_labels(page)
        edges = self.page_edges(node, corpus.outlinks(node), self.mention_tables.mentions.get(node) or ())
        return edges | edges_to_labels(page)

    def page_edges(self, path: str, outlinks: Iterable[PageLink], names: Iterable[str]) -> dict[str, Edge]:
        """The edges that a page's links and the names in its prose give."""
        uses: dict[str, int] = {}
        for meaning in map(self.mention_tables.meanings.__getitem__, names):
            for other in meaning.nodes:
                if other not in uses or meaning.uses < uses[other]:
                    uses[other] = meaning.uses
        uses.pop(path, None)
        is_index = path in self.corpus.index_pages
        edges = {
            link.path: page_edge(link.is_related, link.is_in_body, uses.pop(link.path, 0), is_index)
            for link in outlinks
        }
        return edges | {other: page_edge(False, False, count, is_index) for other, count in uses.items()}

    def edges_to(self, node: str, most: int | None = None) -> dict[str, Edge]:
        """From pages. With `most`, only that many links and mentions of each name are looked at."""
        corpus, index_pages = self.corpus, self.corpus.index_pages
        if node.startswith("tag:") and node not in corpus.pages:
            return {path: _TAG for path in corpus.labelled(node) if not is_housekeeping(path)}
        uses: dict[str, int] = {}
        for name, meaning in sorted(self.names_of(node).items(), key=lambda named: -named[1].uses):
            uses |= dict.fromkeys((self.mention_tables.mentioners.get(name) or ())[:most], meaning.uses)
        uses.pop(node, None)
        edges = {
            link.path: page_edge(
                link.is_related, link.is_in_body, uses.pop(link.path, 0), link.path in index_pages
            )
            for link in corpus.backlinks(node)[:most]
        }
        edges |= {path: page_edge(False, False, count, path in index_pages) for path, count in uses.items()}
        return (
            edges if node in corpus.pages else edges | {term.path: _DEFINES for term in corpus.terms.at(node)}
        )

    def names_of(self, node: str) -> dict[str, Meaning]:
        """The names by which a page or a term can be mentioned."""
        pages = self.corpus.pages
        paths = [node] if node in pages else {term.path for term in self.corpus.terms.at(node)}
        return names_for(node, map(pages.__getitem__, paths), self.mention_tables.meanings)

    def joined_to(self, node: str) -> set[str]:
        """The far ends of a node's edges, but for mentions of generic names."""
        corpus, tables = self.corpus, self.mention_tables
        if is_housekeeping(node) or node not in corpus.pages:
            return {*self.edges_from(node), *self.edges_to(node)}
        joined = {link.path for link in (*corpus.outlinks(node), *corpus.backlinks(node))}
        for meaning in map(tables.meanings.__getitem__, tables.mentions.get(node) or ()):
            if meaning.uses <= GENERIC_NAME_USES:
                joined.update(meaning.nodes)
        for name, meaning in self.names_of(node).items():
            if 0 < meaning.uses <= GENERIC_NAME_USES:
                joined.update(tables.mentioners[name])
        return joined

    def all_page_edges(self) -> Iterator[tuple[str, dict[str, Edge]]]:
        """`page_edges` for every page but logs and lint reports, far quicker than asking for each."""
        outlinks = self.corpus.link_tables.outlinks.values_for(self.corpus.pages)
        mentions = self.mention_tables.mentions.values_for(self.corpus.pages)
        for path, links, names in zip(self.corpus.pages, outlinks, mentions, strict=True):
            if not is_housekeeping(path):
                yield path, self.page_edges(path, links or (), names or ())

    def is_walkable(self, page: Page | None) -> bool:
        """Whether a chain may pass through. An index or a glossary is two hops from everything."""
        if page is None or len(page.terms) > 1:
            return False
        return not is_housekeeping(page.path) and page.path not in self.corpus.index_pages

    def updated_degrees(self, paths: Iterable[str], shelf: Shelf) -> DegreeTables:
        """The table with these pages' degrees worked out again."""
        return DegreeTables(self.degrees.updated({path: self._degree(path) for path in paths}, shelf))

    def _degree(self, path: str) -> Degree | None:
        corpus = self.corpus
        if path not in corpus.pages:
            return None
        backlinks, index_pages = corpus.backlinks(path), corpus.index_pages
        incoming = [
            page_edge(link.is_related, link.is_in_body, 0, link.path in index_pages).weight
            for link in backlinks
        ]
        meanings, names = self.mention_tables.meanings, self.mention_tables.mentions.get(path) or {}
        for name, meaning in self.names_of(path).items():
            incoming.append((meaning.uses - (name in names)) * mention_weight(meaning.uses))
        # Its own mentions count in full or not at all, or an edit would change all that share a name.
        named = {each.nodes[0] for each in map(meanings.__getitem__, names) if each.uses <= GENERIC_NAME_USES}
        outgoing = sum(link.is_related + link.is_in_body for link in corpus.outlinks(path))
        mentioned = sum(node != path and not node.startswith("term:") for node in named)
        factor = INDEX_PAGE_FACTOR if path in index_pages else 1
        strength = sum(incoming) + (outgoing + mentioned * EDGE_WEIGHTS["mention"]) * factor
        return Degree(len(backlinks), round(max(strength, _LEAST_STRENGTH), 4))


def edges_to_labels(page: Page) -> dict[str, Edge]:
    """To the terms that a page defines, and to its tags."""
    tags = () if is_housekeeping(page.path) else page.tags
    return {term.node: _DEFINES for term in page.terms} | {f"tag:{tag}": _TAG for tag in tags}


def new_graph(**attributes: Any) -> "nx.DiGraph[str]":
    # networkx takes a tenth of a second to import, which linting and reading are spared.
    import networkx as nx

    return nx.DiGraph(**attributes)


def _heaviest(edges: dict[str, Edge], most: int) -> dict[str, Edge]:
    if len(edges) <= most:
        return edges
    return {
        other: edges[other]
        for _, other in sorted([(-edge.weight, other) for other, edge in edges.items()])[:most]
    }
