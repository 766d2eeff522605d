"""The links to a section or an attachment, line by line, as someone who renames it needs them."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Literal

from graphwiki.corpus.attachments import attachment_called, kind_of
from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.headings import Headings
from graphwiki.corpus.lookup import find_page
from graphwiki.errors import BadRequestError, NotFoundError
from graphwiki.graph.evidence import Evidence
from graphwiki.links.anchors import fragment_of
from graphwiki.model import HOUSEKEEPING_PATHS, Link
from graphwiki.results.graph import Relation, Relations


def relation(
    corpus: Corpus,
    path: str,
    direction: Literal["in", "out"],
    why: str,
    found: tuple[str, str],
    links: list[Link],
) -> Relation:
    """`found` is a heading and a sentence."""
    page, (heading, sentence) = corpus.pages[path], found
    marks = corpus.marks(path)
    return Relation(path, page.title, direction, why, heading, sentence or page.summary, marks, _lines(links))


def _lines(links: Iterable[Link]) -> tuple[int, ...]:
    return tuple(sorted({line for link in links for line in (link.line, link.definition_line) if line}))


def linking_pages(corpus: Corpus, name: str, part: range) -> Relations | None:
    """None if the name is neither `page#heading` nor an attachment.

    Raises:
        NotFoundError: The page has no such heading.
    """
    if "." in name and (file := attachment_called(corpus, name)):
        return _relations(corpus, f"{file}, {kind_of(file)}", corpus.links_to(file), [], part)
    path = fragment = ""
    with suppress(NotFoundError, BadRequestError):
        path, fragment = find_page(corpus, name) if "#" in name else ("", "")
    if not fragment:
        return None
    section, leads_there = _section(corpus, path, fragment)
    sources = [*(link.path for link in corpus.backlinks(path)), path]
    links = {source: list(filter(leads_there, corpus.links_on(source, path))) for source in sources}
    elsewhere = [each for each in links_elsewhere(corpus, path, leads_there) if each[0] != path]
    subject = f"{path} § {section}" + "".join(f" ({mark})" for mark in corpus.marks(path))
    return _relations(
        corpus, subject, {source: each for source, each in links.items() if each}, elsewhere, part
    )


def _section(corpus: Corpus, path: str, fragment: str) -> tuple[str, Callable[[Link], bool]]:
    """Its name, and whether a link to its page leads to it. An anchor with no heading will do."""
    wiring, anchors = corpus.wirings[path], corpus.anchor_finder()
    if fragment in wiring.anchors and all(heading.anchor != fragment for heading in wiring.headings):
        return fragment, lambda link: fragment_of(link) == fragment
    headings = Headings(wiring.headings)
    number = headings.find(fragment, path)[0]
    return headings.names[number], lambda link: anchors.heading(link, path) == wiring.headings[number]


def _relations(
    corpus: Corpus,
    subject: str,
    links: Mapping[str, list[Link]],
    elsewhere: list[tuple[str, int]],
    part: range,
) -> Relations:
    evidence, sources = Evidence(corpus), list(links)
    rows = (
        relation(
            corpus,
            path,
            "in",
            "embeds it" if all(link.is_embed for link in links[path]) else "links to it",
            evidence.of_links(path, links[path]) or ("", ""),
            links[path],
        )
        for path in sources[part.start : part.stop]
    )
    return Relations(rows, len(sources), subject, len(sources[part.stop :]), elsewhere)


def links_elsewhere(corpus: Corpus, path: str, counts: Callable[[Link], bool]) -> list[tuple[str, int]]:
    """Where the links to a page that give no edge are: on the page itself, in logs and in sidebars."""
    logs = [
        log
        for log in map(corpus.directory.file_in_any_case, HOUSEKEEPING_PATHS)
        if log and log in corpus.pages
    ]
    places = [
        (source, line)
        for source in dict.fromkeys((path, *logs))
        for line in _lines(filter(counts, corpus.links_on(source, path)))
    ]
    return places + [(file, link.line) for file, link in corpus.navigation.links_to(path) if counts(link)]
