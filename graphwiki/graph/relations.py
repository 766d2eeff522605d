"""The pages around a page, a term, a tag or a phrase."""

from collections.abc import Callable, Collection, Mapping
from typing import Literal, NamedTuple

from graphwiki.errors import NotFoundError
from graphwiki.graph.evidence import Evidence
from graphwiki.graph.network import Network
from graphwiki.links.lookup import pages_called
from graphwiki.model import Term, is_housekeeping, is_page_name
from graphwiki.results import Relation, Relations
from graphwiki.suggest import nearest
from graphwiki.text import loose, singulars

_INWARD = {
    "related": "lists it under related",
    "link": "links to it",
    "mention": "mentions it",
    "defines": "defines it",
    "tag": "is tagged with it",
}
_OUTWARD = {"related": "listed under related", "link": "linked", "mention": "mentioned"}
_SAYING_WEIGHT = 0.2


class _Subject(NamedTuple):
    """Everything that one name stands for: a page, a term and a tag can share it."""

    nodes: dict[str, str]
    """Each with the words that describe it."""
    phrase: str
    saying: Mapping[str, float]
    """The pages whose text has the phrase, with a score."""


def relations(
    network: Network,
    name: str,
    terms: list[Term],
    pages_saying: Callable[[str], Mapping[str, float]],
    limit: int,
) -> Relations:
    """Pages that refer to whatever `name` is, the strongest first, then up to half as many that it points to.

    Raises:
        NotFoundError: It is nothing in the wiki, and no page says it.
    """
    corpus = network.corpus
    subject = _subject(network, name, terms, pages_saying)
    inward = _referring_pages(network, subject)
    if not subject.nodes and not inward:
        other_names = [*corpus.outline.tags, *(term.name for term in corpus.terms)]
        similar = pages_called(corpus, name) or corpus.names.similar_pages(name, 3) + nearest(
            name, other_names, 3
        )
        message = f'No page refers to "{name}". Search for its words instead. {corpus.unread_note}'
        raise NotFoundError(message.strip(), similar)

    evidence, origin = Evidence(network), next(iter(subject.nodes), "")
    targets = {
        path: edge for path, edge in network.successors.get(origin, {}).items() if path in corpus.pages
    }
    outward = sorted(targets, key=lambda path: -targets[path]["weight"])[: (limit + 1) // 2]

    def relation(path: str, direction: Literal["in", "out"], why: str, found: tuple[str, str]) -> Relation:
        page = corpus.pages[path]
        return Relation(
            path, page.title, direction, why, found[0], found[1] or page.summary, corpus.marks(path)
        )

    rows = [
        relation(path, "in", *_how_it_refers(network, evidence, path, subject)) for path in inward[:limit]
    ]
    rows += [
        relation(path, "out", _why(targets[path]["kinds"], _OUTWARD), evidence.of_edge(origin, path))
        for path in outward
    ]
    return Relations(
        rows, len(inward) + len(targets), " and ".join(subject.nodes.values()) or f'the phrase "{name}"'
    )


def _subject(
    network: Network, name: str, terms: list[Term], pages_saying: Callable[[str], Mapping[str, float]]
) -> _Subject:
    corpus = network.corpus
    called = pages_called(corpus, name)
    page = corpus.pages.get(called[0]) if len(called) == 1 else None
    nodes = (
        {page.path: f"the page {page.title} ({'; '.join((page.path, *corpus.marks(page.path)))})"}
        if page
        else {}
    )
    nodes |= {term.node: f"the term {term.name}" for term in terms[:1]}
    if (tag := f"tag:{name.lower().lstrip('#')}") in network.graph:
        nodes[tag] = f"the tag {network.label(tag)}"
    if page and ("/" in name or is_page_name(name)):
        return _Subject(nodes, page.title, {})
    # The name as the wiki spells it tells whether it is an abbreviation.
    own_names = (*((page.title, *page.aliases) if page else ()), *(terms[0].names if terms else ()))
    forms = {loose(form) for form in (name, *singulars(name))}
    phrase = next((each for each in own_names if loose(each) in forms), name)
    # The graph has no edges for a name that is generic or ambiguous, so the text is asked too.
    return _Subject(nodes, phrase, pages_saying(phrase))


def _referring_pages(network: Network, subject: _Subject) -> list[str]:
    corpus = network.corpus
    weights = dict.fromkeys(subject.saying, _SAYING_WEIGHT)
    for node in subject.nodes:
        for source, edge in network.predecessors[node].items():
            weights[source] = weights.get(source, 0.0) + edge["weight"]
    paths = [
        path
        for path in weights
        if path in corpus.pages and path not in subject.nodes and not is_housekeeping(path)
    ]
    return sorted(
        paths,
        key=lambda path: (
            path in corpus.index_pages,
            -round(weights[path], 3),
            -subject.saying.get(path, 0.0),
            path,
        ),
    )


def _how_it_refers(
    network: Network, evidence: Evidence, path: str, subject: _Subject
) -> tuple[str, tuple[str, str]]:
    edges = {
        node: network.successors[path][node] for node in subject.nodes if node in network.successors[path]
    }
    kinds = {kind for edge in edges.values() for kind in edge["kinds"]} or {"mention"}
    with_sentences = (found for node in edges if (found := evidence.of_edge(path, node))[1])
    return _why(kinds, _INWARD), next(with_sentences, None) or evidence.of_names(path, [subject.phrase])


def _why(kinds: Collection[str], wording: dict[str, str]) -> str:
    # A link's own text is usually a mention too, which tells nothing more.
    told = set(kinds) - {"mention"} if "link" in kinds else kinds
    return ", ".join(words for kind, words in wording.items() if kind in told)
