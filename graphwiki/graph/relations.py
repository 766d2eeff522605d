"""The pages around a page, a term, a tag or a phrase."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import networkx as nx

from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.lookup import pages_called
from graphwiki.errors import NotFoundError
from graphwiki.graph.evidence import Evidence
from graphwiki.graph.graph import Graph
from graphwiki.graph.linking import links_elsewhere, relation
from graphwiki.model import Term, is_housekeeping, is_page_name
from graphwiki.results.graph import Relations
from graphwiki.suggest import nearest
from graphwiki.text import loose, singulars

_INWARD = {
    "related": "lists it under related",
    "link": "links to it",
    "cites": "cites it",
    "mention": "mentions it",
    "defines": "defines it",
    "tag": "is tagged with it",
}
_OUTWARD = {"related": "listed under related", "link": "linked", "mention": "mentioned"}
_SAYING_WEIGHT = 0.2


class _Topic(NamedTuple):
    """Everything that one name stands for: a page, a term and a tag can share it."""

    nodes: dict[str, str]
    """Each with the words that describe it."""
    phrase: str
    saying: Mapping[str, float]
    """The pages whose text has the phrase, with a score."""


def relations(
    graph: Graph,
    name: str,
    terms: list[Term],
    pages_saying: Callable[[str], Mapping[str, float]],
    part: range,
) -> Relations:
    """A part of the pages that refer to whatever `name` is, the strongest first, and half as many that it
    points to.

    Raises:
        NotFoundError: It is nothing in the wiki, and no page says it.
    """
    corpus = graph.corpus
    topic = _topic(corpus, name, terms, pages_saying)
    around = graph.around(topic.nodes)
    inward = _referring_pages(corpus, around, topic)
    if not topic.nodes and not inward:
        other_names = [*corpus.filing.tags, *(term.name for term in corpus.terms.all)]
        similar = pages_called(corpus, name) or corpus.directory.similar_pages(name, 3) + nearest(
            name, other_names, 3
        )
        message = f'No page refers to "{name}". Search for its words instead. {corpus.unread_note}'
        raise NotFoundError(message.strip(), similar)

    evidence, origin = Evidence(corpus), next(iter(topic.nodes), "")
    targets = {
        path: edge for path, edge in (around.succ[origin].items() if origin else ()) if path in corpus.pages
    }
    outward = sorted(targets, key=lambda path: -targets[path]["weight"])
    first, last = (part.start + 1) // 2, (part.stop + 1) // 2
    rows = [
        relation(
            corpus, path, "in", *_how_it_refers(around, evidence, path, topic), evidence.links(path, origin)
        )
        for path in inward[part.start : part.stop]
    ]
    for path in outward[first:last]:
        kinds = targets[path]["kinds"]
        found = evidence.of_edge(origin, path, kinds)
        rows.append(relation(corpus, path, "out", _why(kinds, _OUTWARD), found, evidence.links(origin, path)))
    subject = " and ".join(topic.nodes.values()) or f'the phrase "{name}"'
    left = len(inward[part.stop :]) + len(outward[last:])
    elsewhere = (
        links_elsewhere(corpus, origin, lambda link: link.target[:1] != "#") if origin in corpus.pages else []
    )
    return Relations(rows, len(inward) + len(outward), subject, left, elsewhere)


def _topic(
    corpus: Corpus, name: str, terms: list[Term], pages_saying: Callable[[str], Mapping[str, float]]
) -> _Topic:
    called = pages_called(corpus, name)
    page = corpus.pages.get(called[0]) if len(called) == 1 else None
    nodes = (
        {page.path: f"the page {page.title} ({'; '.join((page.path, *corpus.marks(page.path)))})"}
        if page
        else {}
    )
    nodes |= {term.node: f"the term {term.name}" for term in terms[:1]}
    if corpus.labelled(f"tag:{(tag := name.lower().lstrip('#'))}"):
        nodes[f"tag:{tag}"] = f"the tag {tag}"
    if page and ("/" in name or is_page_name(name)):
        return _Topic(nodes, page.title, {})
    # The name as the wiki spells it tells whether it is an abbreviation.
    own_names = (*(page.names if page else ()), *(terms[0].names if terms else ()))
    forms = {loose(form) for form in (name, *singulars(name))}
    phrase = next((each for each in own_names if loose(each) in forms), name)
    # The graph has no edges for a name that several pages have, so the text is asked too.
    return _Topic(nodes, phrase, pages_saying(phrase))


def _referring_pages(corpus: Corpus, around: "nx.DiGraph[str]", topic: _Topic) -> list[str]:
    weights = dict.fromkeys(topic.saying, _SAYING_WEIGHT)
    for node in topic.nodes:
        for source, edge in around.pred[node].items():
            weights[source] = weights.get(source, 0.0) + edge["weight"]
    paths = [
        path
        for path in weights
        if path in corpus.pages and path not in topic.nodes and not is_housekeeping(path)
    ]
    return sorted(
        paths,
        key=lambda path: (
            path in corpus.index_pages,
            -round(weights[path], 3),
            -topic.saying.get(path, 0.0),
            path,
        ),
    )


def _how_it_refers(
    around: "nx.DiGraph[str]", evidence: Evidence, path: str, topic: _Topic
) -> tuple[str, tuple[str, str]]:
    edges = {node: around[path][node] for node in topic.nodes if around.has_edge(path, node)}
    kinds = {kind for edge in edges.values() for kind in edge["kinds"]} or {"mention"}
    if any(link.is_citation for node in edges for link in evidence.links(path, node)):
        kinds.add("cites")
    with_sentences = (
        found for node, edge in edges.items() if (found := evidence.of_edge(path, node, edge["kinds"]))[1]
    )
    return _why(kinds, _INWARD), next(with_sentences, None) or evidence.of_names(path, [topic.phrase])


def _why(kinds: Collection[str], wording: dict[str, str]) -> str:
    # A link's own text is usually a mention too, which tells nothing more.
    told = set(kinds) - {"mention"} if "link" in kinds else kinds
    return ", ".join(words for kind, words in wording.items() if kind in told)
