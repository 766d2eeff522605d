"""The pages around a page, a term, a tag or a phrase."""

from collections.abc import Callable, Iterator, Mapping

from graphwiki.errors import NotFoundError
from graphwiki.graph.building import Network
from graphwiki.graph.evidence import Evidence
from graphwiki.links.lookup import pages_called, unreadable_note
from graphwiki.model import Term, is_housekeeping
from graphwiki.results import Relation, Relations
from graphwiki.suggest import nearest

_INWARD = {
    "related": "lists it under related",
    "link": "links to it",
    "mention": "mentions it",
    "defines": "defines it",
    "tag": "is tagged with it",
}
_OUTWARD = {"related": "listed under related", "link": "linked", "mention": "mentioned"}
_SAYING_WEIGHT = 0.2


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
    named = [
        path
        for path in pages_called(corpus, name) or pages_called(corpus, name.partition("#")[0] or name)
        if path in corpus.pages
    ]
    page = corpus.pages[named[0]] if len(named) == 1 else None
    subjects = {page.path: f"the page {page.title} ({page.path})"} if page else {}
    subjects |= {term.node: f"the term {term.name}" for term in terms[:1]}
    if (tag := f"tag:{name.lower().lstrip('#')}") in network.graph:
        subjects[tag] = f"the tag {network.label(tag)}"
    phrase = page.title if page and ("/" in name or name.lower().endswith((".md", ".mdx"))) else name
    saying = pages_saying(phrase) if len(named) != 1 or phrase == name else {}

    edges: dict[str, list[str]] = {}
    weights = dict.fromkeys(saying, _SAYING_WEIGHT)
    for node in subjects:
        for source, edge in network.predecessors[node].items():
            edges.setdefault(source, []).append(node)
            weights[source] = weights.get(source, 0.0) + edge["weight"]
    inward = [
        path
        for path in weights
        if path in corpus.pages and path not in subjects and not is_housekeeping(path)
    ]
    inward.sort(
        key=lambda path: (path in corpus.index_pages, -round(weights[path], 3), -saying.get(path, 0.0), path)
    )
    if not subjects and not inward:
        names = [
            *corpus.names.similar_pages(name, 3),
            *nearest(name, [*corpus.tags, *(term.name for term in corpus.terms)], 3),
        ]
        raise NotFoundError(
            f'No page refers to "{name}". Search for its words instead. {unreadable_note(corpus)}'.strip(),
            named or names,
        )

    evidence = Evidence(network)

    def referrers() -> Iterator[Relation]:
        for path in inward[:limit]:
            kinds = {kind for node in edges.get(path, ()) for kind in network.successors[path][node]["kinds"]}
            found = (evidence.of_edge(path, node) for node in edges.get(path, ()))
            heading, sentence = next((each for each in found if each[1]), None) or evidence.of_names(
                path, [phrase]
            )
            yield _relation(network, path, "in", _why(kinds or {"mention"}, _INWARD), heading, sentence)

    origin = next(iter(subjects), None)
    targets = (
        {path: edge for path, edge in network.successors[origin].items() if path in corpus.pages}
        if origin
        else {}
    )
    outward = sorted(targets, key=lambda path: -targets[path]["weight"])
    rows = list(referrers())
    for path in outward[: (limit + 1) // 2] if origin else ():
        rows.append(
            _relation(
                network,
                path,
                "out",
                _why(set(targets[path]["kinds"]), _OUTWARD),
                *evidence.of_edge(origin or "", path),
            )
        )
    return Relations(
        rows, len(inward) + len(outward), " and ".join(subjects.values()) or f'the phrase "{name}"'
    )


def _why(kinds: set[str], wording: dict[str, str]) -> str:
    # A link's own text is usually a mention too, which tells nothing more.
    return ", ".join(
        words
        for kind, words in wording.items()
        if kind in kinds and not (kind == "mention" and "link" in kinds)
    )


def _relation(network: Network, path: str, direction: str, why: str, heading: str, sentence: str) -> Relation:
    page = network.corpus.pages[path]
    return Relation(
        path, page.title, "in" if direction == "in" else "out", why, heading, sentence or page.summary
    )
