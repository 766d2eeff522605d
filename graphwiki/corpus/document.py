"""A page as it is on disk now."""

import re

from graphwiki.corpus.attachments import attachment_called, kind_of
from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.embeds import Embedder
from graphwiki.corpus.headings import Headings
from graphwiki.corpus.links import resolve_outlinks
from graphwiki.corpus.lookup import checked, find_page
from graphwiki.corpus.sources import sources_of_page
from graphwiki.errors import BadRequestError, LockedError, NotAPageError, NotFoundError, UnreadableError
from graphwiki.files import Text, read_text
from graphwiki.model import Page, Properties, Wiring
from graphwiki.parsing.scanner import LEADS_OUT, UNPUBLISHED
from graphwiki.results.pages import Document
from graphwiki.text import lines_of

_LINES = re.compile(r"L?(\d{1,9})?(?: *([-–:,]|\.\.|to) *L?(\d{1,9})?)?")


def read_document(corpus: Corpus, name: str, heading: str | None, line_range: str | None) -> Document:
    path, fragment = _page_called(corpus, name)
    heading = checked(heading, "heading") if heading else fragment
    if heading and line_range:
        raise BadRequestError("Give a heading or lines, not both.")
    source, is_locked = _from_disk(corpus, path)
    page, wiring, properties = _parsed(corpus, path, source, is_locked)
    lines, headings = lines_of(source.text), Headings(wiring.headings)
    outline = headings.outline(lines)
    sections = [outline[number] for number in headings.find(heading, path)] if heading else []
    span = (sections[0].line, sections[0].last_line) if sections else _span(line_range, path, len(lines))
    links = [link for link in wiring.links if span[0] <= link.line <= span[1]]
    linked = sorted(resolve_outlinks(path, links, corpus.resolver), key=lambda link: not link.is_related)
    other_files = corpus.directory.listing.other_files
    files = dict.fromkeys(corpus.resolver.resolve(path, link).path for link in links) if other_files else ()
    sources = (
        ()
        if corpus.sites.sources.holds(path)
        else sources_of_page(
            corpus,
            path,
            [link for link in wiring.links if link.is_citation or span[0] <= link.line <= span[1]],
        )
    )
    ending = "\n" * (span[1] == len(lines) and source.text.endswith("\n") and not line_range)
    return Document(
        path=path,
        title=page.title,
        type=page.type,
        tags=page.tags,
        summary=page.summary,
        url=corpus.urls.of(page),
        marks=corpus.marks_of(page, is_locked),
        properties=properties,
        text="\n".join(lines[span[0] - 1 : span[1]]) + ending,
        shown=Embedder(corpus).shown(path, lines, span, wiring.links) + ending,
        lines=span,
        line_count=len(lines),
        outline=tuple(outline),
        heading=sections[0].heading if sections else "",
        namesakes=tuple(section.heading for section in sections[1:]),
        headings=tuple(each.text for each in wiring.headings if each.text),
        related=tuple((link.path, corpus.pages[link.path].title) for link in linked),
        attachments=tuple(
            (file, kind_of(file)) for file in files if file in other_files and file not in sources
        ),
        sources=sources,
    )


def _page_called(corpus: Corpus, name: str) -> tuple[str, str]:
    try:
        return find_page(corpus, name, on_disk=True)
    except (NotFoundError, BadRequestError):
        if path := attachment_called(corpus, name):
            raise NotAPageError(f"{path} is {kind_of(path)}, not a page.") from None
        raise


def _parsed(corpus: Corpus, path: str, source: Text, is_locked: bool) -> tuple[Page, Wiring, Properties]:
    page = corpus.pages.get(path)
    if page and (is_locked or (page.digest == source.digest() and not page.changes_later)):
        return page, corpus.wirings[path], corpus.page_tables.properties.get(path) or {}
    from graphwiki.parsing.page import parse_page

    page, wiring, _, properties = parse_page(path, source, corpus.sites, corpus.settings.glossaries)
    if page.is_unpublished and corpus.survey.hides_unpublished:
        raise NotFoundError(f'"{path}" is not served: {UNPUBLISHED}.')
    return page, wiring, properties


def _span(written: str | None, path: str, line_count: int) -> tuple[int, int]:
    """The first and the last line of "120-160", "120-" or "120"."""
    if not written:
        return 1, line_count
    match = _LINES.fullmatch(str(written).strip())
    if not match or not (match[1] or match[3]):
        raise BadRequestError(f'lines must be like "120-160", not {str(written)[:50]!r}.')
    first = int(match[1] or 1)
    last = min(int(match[3] or (line_count if match[2] else first)), line_count)
    if not 1 <= first <= last:
        raise BadRequestError(f"{path} has lines 1 to {line_count:,}, so it has no lines {written}.")
    return first, last


def _from_disk(corpus: Corpus, path: str) -> tuple[Text, bool]:
    """A page's text, if today's rules still serve it, and whether that is a locked page's last."""
    root, own_path, found = corpus.examine(path)
    for reason in found.skipped.values():
        error = BadRequestError if reason == LEADS_OUT else NotFoundError
        raise error(f'"{path}" is not served: {reason}.')
    try:
        if own_path not in found.pages and own_path not in found.other_files:
            raise UnreadableError(*found.unreadable.values()) if found.unreadable else FileNotFoundError
        return read_text(root, own_path), False
    except FileNotFoundError:
        raise NotFoundError(f'"{path}" has just been moved or deleted. Search for it again.') from None
    except UnreadableError as error:
        if isinstance(error, LockedError) and path in corpus.pages:
            return Text(corpus.page_tables.texts[path].decode()), True
        raise UnreadableError(f"{path}: {error}") from error
