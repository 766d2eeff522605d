"""A page as it is on disk now."""

from graphwiki.corpus.corpus import LOCKED, Corpus
from graphwiki.corpus.links import resolve_outlinks
from graphwiki.corpus.lookup import checked, find_page
from graphwiki.errors import BadRequestError, LockedError, NotFoundError, UnreadableError
from graphwiki.files import Text, read_text
from graphwiki.model import Passage, outer_headings
from graphwiki.parsing.scanner import LEADS_OUT, UNPUBLISHED, Scanner
from graphwiki.results import Document
from graphwiki.suggest import nearest
from graphwiki.text import loose


def read_document(corpus: Corpus, name: str, heading: str | None) -> Document:
    path, fragment = find_page(corpus, name, on_disk=True)
    heading = checked(heading, "heading") if heading else fragment
    source, is_locked = _from_disk(corpus, path)
    text, page = source.text, corpus.pages.get(path)
    if page and not heading and (is_locked or (page.digest == source.digest() and not page.changes_later)):
        wiring, outlinks = corpus.wirings[path], corpus.outlinks(path)
        properties = corpus.page_tables.properties.get(path) or {}
    else:
        from graphwiki.parsing.page import parse_page

        parsed, wiring, passages, properties = parse_page(
            path, source, corpus.sites, corpus.settings.glossaries
        )
        page, links = page if page and is_locked else parsed, wiring.links
        if page.is_unpublished and corpus.survey.hides_unpublished:
            raise NotFoundError(f'"{path}" is not served: {UNPUBLISHED}.')
        if heading:
            passage, end = _part_under(passages, heading, path)
            heading, text = passage.heading, "\n".join(text.split("\n")[passage.line - 1 : end])
            links = tuple(link for link in links if passage.line <= link.line <= (end or link.line))
        outlinks = resolve_outlinks(path, links, corpus.resolver)
    linked = sorted(outlinks, key=lambda link: not link.is_related)
    return Document(
        path=path,
        title=page.title,
        type=page.type,
        tags=page.tags,
        summary=page.summary,
        url=corpus.urls.of(page),
        marks=(*page.marks, *[LOCKED] * is_locked),
        text=text,
        heading=heading,
        headings=tuple(each.text for each in wiring.headings if each.text),
        related=tuple((link.path, corpus.pages[link.path].title) for link in linked),
        properties=properties,
    )


def _from_disk(corpus: Corpus, path: str) -> tuple[Text, bool]:
    """A page's text, if today's rules still serve it, and whether that is a locked page's last."""
    found = Scanner(corpus.root, corpus.settings.exclude).examine(path)
    for reason in found.skipped.values():
        error = BadRequestError if reason == LEADS_OUT else NotFoundError
        raise error(f'"{path}" is not served: {reason}.')
    try:
        if path not in found.pages:
            raise UnreadableError(*found.unreadable.values()) if found.unreadable else FileNotFoundError
        return read_text(corpus.root, path), False
    except FileNotFoundError:
        raise NotFoundError(f'"{path}" has just been moved or deleted. Search for it again.') from None
    except UnreadableError as error:
        if isinstance(error, LockedError) and path in corpus.pages:
            last = (
                f"{'#' * each.level} {each.heading}\n\n{each.text}".strip() for each in corpus.passages[path]
            )
            return Text("\n\n".join(last)), True
        raise UnreadableError(f"{path}: {error}") from error


def _part_under(passages: list[Passage], heading: str, path: str) -> tuple[Passage, int | None]:
    """The passage under a heading, named by its id or text, and the last line of what is under it."""
    headed = [passage for passage in passages if passage.level]
    wanted = heading.lstrip("# ")
    last_part = loose(wanted.rpartition(" > ")[2])
    fits = (
        [passage for passage in headed if passage.anchor == wanted]
        or [
            passage
            for passage, outer in zip(headed, outer_headings(headed), strict=True)
            if loose(passage.heading) == last_part
            and loose(" ".join((*outer, passage.heading))).endswith(loose(wanted))
        ]
        or [passage for passage in headed if loose(passage.heading) == loose(wanted)]
    )
    if not fits:
        names = [passage.heading for passage in headed]
        listed = f"Its headings: {'; '.join(names[:60])}." if names else "It has no headings."
        raise NotFoundError(f'{path} has no heading "{wanted}". {listed}', nearest(wanted, names, 3))
    start = fits[0]
    after = (
        passage.line - 1 for passage in headed if passage.line > start.line and passage.level <= start.level
    )
    return start, next(after, None)
