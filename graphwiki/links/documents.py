"""A page as it is on disk now."""

from graphwiki.errors import BadRequestError, LockedError, NotFoundError, UnreadableError
from graphwiki.files import Text, read_text
from graphwiki.links.corpus import LOCKED, Corpus, resolve_outlinks
from graphwiki.links.lookup import checked, find_page
from graphwiki.model import Passage
from graphwiki.reading.page import parse_page
from graphwiki.reading.scan import LEADS_OUT, UNPUBLISHED, Scanner, Stamp
from graphwiki.results import Document
from graphwiki.suggest import nearest
from graphwiki.text import loose


def read_document(corpus: Corpus, name: str, heading: str | None) -> Document:
    path, fragment = find_page(corpus, name, on_disk=True)
    heading = checked(heading, "heading") if heading else fragment
    source, stamp = _from_disk(corpus, path)
    text = source.text
    is_locked = stamp is None
    is_current = is_locked or (stamp == corpus.names.listing.pages.get(path) and path not in corpus.locked)
    if is_current and path in corpus.pages and not heading:
        page, outlinks = corpus.pages[path], corpus.outlinks[path]
    else:
        page, wiring, passages = parse_page(path, source, corpus.site, corpus.settings.glossaries)
        page = corpus.pages[path] if is_locked else page
        if page.is_unpublished and corpus.hides_unpublished:
            raise NotFoundError(f'"{path}" is not served: {UNPUBLISHED}.')
        links = wiring.links
        if heading:
            passage, end = _section(passages, heading, path)
            heading, text = passage.heading, "\n".join(text.split("\n")[passage.line - 1 : end])
            links = tuple(link for link in links if passage.line <= link.line <= (end or link.line))
        outlinks = resolve_outlinks(path, links, corpus.resolver, corpus.pages)
    linked = sorted(outlinks, key=lambda outlink: not outlink.is_related)
    related = tuple((outlink.target, corpus.pages[outlink.target].title) for outlink in linked)
    return Document(
        path,
        page.title,
        page.type,
        page.tags,
        page.summary,
        corpus.urls.of(page),
        (*page.marks, *[LOCKED] * is_locked),
        text,
        heading,
        page.headings,
        related,
    )


def _from_disk(corpus: Corpus, path: str) -> tuple[Text, Stamp | None]:
    """A page's text and stamp, if the rules as they are now still serve it. A locked one has no stamp."""
    found = Scanner(corpus.root, corpus.settings.exclude).examine(path)
    for reason in found.skipped.values():
        error = BadRequestError if reason == LEADS_OUT else NotFoundError
        raise error(f'"{path}" is not served: {reason}.')
    try:
        if path not in found.pages:
            raise UnreadableError(*found.unreadable.values()) if found.unreadable else FileNotFoundError
        return read_text(corpus.root, path), found.pages[path]
    except FileNotFoundError:
        raise NotFoundError(f'"{path}" has just been moved or deleted. Search for it again.') from None
    except UnreadableError as error:
        if isinstance(error, LockedError) and path in corpus.pages:
            last = (
                f"{'#' * each.level} {each.heading}\n\n{each.text}".strip() for each in corpus.passages(path)
            )
            return Text("\n\n".join(last)), None
        raise UnreadableError(f"{path}: {error}") from error


def _section(passages: list[Passage], heading: str, path: str) -> tuple[Passage, int | None]:
    """The passage under a heading, named by its id or text, and the last line of its subsections."""
    headed = [passage for passage in passages if passage.level]
    wanted = heading.lstrip("# ")
    last_part = loose(wanted.rpartition(" > ")[2])
    fits = (
        [passage for passage in headed if passage.anchor == wanted]
        or [
            passage
            for passage in headed
            if loose(" ".join(passage.headings)).endswith(loose(wanted))
            and loose(passage.heading) == last_part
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
