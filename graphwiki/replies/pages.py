"""Replies that show a page, or list pages."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from graphwiki import limits
from graphwiki.errors import BadRequestError
from graphwiki.model import folder_of
from graphwiki.replies.budget import call, cut, going_on, link, marked, size, taken
from graphwiki.results import Document, PageInfo, Section
from graphwiki.text import clipped, counted, inline

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

_FOOTER_LINKS = 40
_FOOTER_BYTES = 6_000
_LISTING_BYTES = 45_000
_MOST_PAGES_LISTED = 300
_SUMMARY_CHARS = 100


def _footer(wiki: "Wiki", document: Document) -> str:
    lines = taken(
        (f"- {link(title, path, wiki.marks(path))}" for path, title in document.related[:_FOOTER_LINKS]),
        _FOOTER_BYTES,
    )
    if len(lines) < len(document.related):
        lines.append(f"- and {len(document.related) - len(lines):,} more")
    return "\n".join(["\n---\n## Related pages", *lines]) if lines else ""


def warning(document: Document) -> str:
    """What stands above the text of a page that has marks."""
    return f"[{marked(document.path, document.marks)}]\n\n" if document.marks else ""


def _framed(wiki: "Wiki", text: str, document: Document) -> str:
    return (warning(document) + text.removesuffix("\n") + "\n" + _footer(wiki, document)).rstrip("\n")


def whole_page(wiki: "Wiki", document: Document) -> str:
    return _framed(wiki, document.text, document)


def page(wiki: "Wiki", document: Document, offset: int) -> str:
    """The page from a character on, as far as one reply holds."""
    if offset and not 0 < offset < len(document.text):
        raise BadRequestError(
            f"offset must be from 0 to {max(len(document.text) - 1, 0):,} for {document.path}."
        )
    part = cut(document.text[offset:], limits.REPLY_BYTES - 2 * _FOOTER_BYTES)
    end = offset + len(part)
    if end == len(document.text):
        return _framed(wiki, part, document) or f"{inline(document.path)} is empty."
    following = call("get_wiki_page", path=document.path, heading=document.heading, offset=end)
    headings = (
        "; ".join(taken(document.headings, _FOOTER_BYTES)) if not offset and not document.heading else ""
    )
    hint = f"[Cut: {len(document.text) - end:,} characters are left. Go on with {following}"
    return (
        f"{warning(document)}{part}\n\n{hint}{f', or ask for one heading: {headings}' if headings else ''}.]"
    )


def _title(wiki: "Wiki", section: Section) -> str:
    place = f" in {inline(section.path)}/" if section.path else ""
    return f"{wiki.name}: {counted(section.total, 'page')}{place}\n{wiki.unread_note}".strip()


def _lines(pages: list[PageInfo]) -> Iterator[str]:
    """One item for each page. The first of a folder carries the folder's heading."""
    for folder, members in groupby(pages, key=lambda page: folder_of(page.path)):
        for number, each in enumerate(members):
            facts = marked(each.path, filter(None, (*each.marks, each.type)))
            summary = f": {clipped(each.summary, _SUMMARY_CHARS)}" if each.summary else ""
            yield (
                "" if number else f"\n## {inline(folder) or '(top)'}\n"
            ) + f"- {each.title} ({facts}){summary}"


def whole_listing(wiki: "Wiki", section: Section) -> str:
    return "\n".join([_title(wiki, section), *_lines(section)])


def listing(wiki: "Wiki", name: str, offset: int) -> str:
    """Every page if they fit. Otherwise the subfolders with their counts, then the section's own pages."""
    section = wiki.pages(name, limit=0)
    if not offset and section.total <= _MOST_PAGES_LISTED:
        whole = whole_listing(wiki, wiki.pages(name))
        if size(whole) <= _LISTING_BYTES:
            return whole
    folders = [
        f"- {inline(folder)}/ ({counted(count, 'page')})" for folder, count in section.subsections.items()
    ]
    own = section.total - sum(section.subsections.values())
    total, start = len(folders) + own, max(offset - len(folders), 0)
    if offset >= total:
        raise BadRequestError(f"offset must be from 0 to {max(total - 1, 0):,} here.")
    pages = wiki.pages(name, start=start, limit=min(own - start, _MOST_PAGES_LISTED))
    lines = taken([*folders[offset:], *_lines(pages)], _LISTING_BYTES)
    end = offset + len(lines)
    advice = f"Too many to list at once. Open a folder with {call('list_wiki_sections', section='FOLDER')}.\n"
    rest = going_on(total - end, "list_wiki_sections", section=section.path, offset=end)
    return "\n".join(
        [_title(wiki, section), *([advice] if folders[offset:] else []), *lines, "", rest]
    ).rstrip()
