"""Replies that show a page, or list pages."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from graphwiki import limits
from graphwiki.errors import BadRequestError
from graphwiki.model import folder_of
from graphwiki.replies.fitting import call, cut, going_on, link, size, taken
from graphwiki.results import Document, PageInfo, Section
from graphwiki.text import clipped, counted

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

_FOOTER_LINKS = 40
_FOOTER_BYTES = 6_000
_LISTING_BYTES = 45_000
_MOST_PAGES_LISTED = 300
_SUMMARY_CHARS = 100


def _footer(document: Document) -> str:
    lines = taken(
        (f"- {link(title, path)}" for path, title in document.related[:_FOOTER_LINKS]), _FOOTER_BYTES
    )
    if len(lines) < len(document.related):
        lines.append(f"- and {len(document.related) - len(lines):,} more")
    return "\n".join(["\n---\n## Related pages", *lines]) if lines else ""


def _with_footer(text: str, document: Document) -> str:
    return (text.removesuffix("\n") + "\n" + _footer(document)).rstrip("\n")


def whole_page(document: Document) -> str:
    return _with_footer(document.text, document)


def page(document: Document, offset: int) -> str:
    """The page from a character on, as far as one reply holds."""
    if offset and not 0 < offset < len(document.text):
        raise BadRequestError(
            f"offset must be from 0 to {max(len(document.text) - 1, 0):,} for {document.path}."
        )
    part = cut(document.text[offset:], limits.REPLY_BYTES - 2 * _FOOTER_BYTES)
    end = offset + len(part)
    if end == len(document.text):
        return _with_footer(part, document) or f"{document.path} is empty."
    following = call("get_wiki_page", path=document.path, heading=document.heading, offset=end)
    headings = (
        "; ".join(taken(document.headings, _FOOTER_BYTES)) if not offset and not document.heading else ""
    )
    hint = f"[Cut: {len(document.text) - end:,} characters are left. Go on with {following}"
    return f"{part}\n\n{hint}{f', or ask for one heading: {headings}' if headings else ''}.]"


def _title(wiki_name: str, section: Section) -> str:
    return f"{wiki_name}: {counted(section.total, 'page')}{f' in {section.path}/' if section.path else ''}"


def _lines(pages: list[PageInfo]) -> Iterator[str]:
    """One item for each page. The first of a folder carries the folder's heading."""
    for folder, members in groupby(pages, key=lambda page: folder_of(page.path)):
        for number, each in enumerate(members):
            facts = f"{each.path}; {each.type}" if each.type else each.path
            summary = f": {clipped(each.summary, _SUMMARY_CHARS)}" if each.summary else ""
            yield ("" if number else f"\n## {folder or '(top)'}\n") + f"- {each.title} ({facts}){summary}"


def whole_listing(wiki_name: str, section: Section) -> str:
    return "\n".join([_title(wiki_name, section), *_lines(section)])


def listing(wiki: "Wiki", name: str, offset: int) -> str:
    """Every page if they fit. Otherwise the subfolders with their counts, then the section's own pages."""
    wiki_name, section = wiki.name, wiki.pages(name, limit=0)
    if not offset and section.total <= _MOST_PAGES_LISTED:
        whole = whole_listing(wiki_name, wiki.pages(name))
        if size(whole) <= _LISTING_BYTES:
            return whole
    folders = [f"- {folder}/ ({counted(count, 'page')})" for folder, count in section.subsections.items()]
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
        [_title(wiki_name, section), *([advice] if folders[offset:] else []), *lines, "", rest]
    ).rstrip()
