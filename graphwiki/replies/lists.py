"""Replies that list pages, or matching lines."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import TYPE_CHECKING, Any

from graphwiki import limits
from graphwiki.errors import BadRequestError
from graphwiki.model import folder_of
from graphwiki.replies.budget import call, cut, going_on, marked, size, taken
from graphwiki.results.pages import PageInfo, Section
from graphwiki.results.search import Occurrences
from graphwiki.text import clipped, counted, inline, without_base64

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

LINES_PER_REPLY = 100
_LISTING_BYTES = limits.REPLY_BYTES - 9_000
_NOTES_BYTES = 3_000
_MOST_PAGES_LISTED = 300
_MOST_PAGES_CHOSEN = 100
_SUMMARY_CHARS = 100
_LINE_CHARS = 240
_LINES_BYTES = 16_000


def _title(wiki: "Wiki", section: Section) -> str:
    place = f" in {inline(section.path)}/" if section.path else ""
    sources = (
        [] if section.path else [f"Its sources are in {inline(folder)}/." for folder in wiki.source_folders]
    )
    notes = cut(" ".join([*section.notes, *sources, wiki.unread_note]), _NOTES_BYTES)
    return f"{wiki.name}: {counted(section.total, 'page')}{place}\n{notes}".strip()


def _line(page: PageInfo) -> str:
    properties = (inline(f"{key}: {value}") for key, value in page.properties.items())
    facts = marked(page.path, filter(None, (*page.marks, page.type, *properties)))
    return f"- {page.title} ({facts})" + (
        f": {clipped(page.summary, _SUMMARY_CHARS)}" if page.summary else ""
    )


def _lines_by_folder(pages: list[PageInfo]) -> Iterator[str]:
    """One item for each page. The first of a folder carries the folder's heading."""
    for folder, members in groupby(pages, key=lambda page: folder_of(page.path)):
        for number, each in enumerate(members):
            yield ("" if number else f"\n## {inline(folder) or '(top)'}\n") + _line(each)


def whole_listing(wiki: "Wiki", section: Section, is_chosen: bool = False) -> str:
    """Pages that were chosen or sorted are not grouped by folder."""
    return "\n".join(
        [_title(wiki, section), *(map(_line, section) if is_chosen else _lines_by_folder(section))]
    )


def chosen_pages(wiki: "Wiki", choice: Mapping[str, Any], offset: int) -> str:
    """`choice` has the filters and the order, as `Wiki.pages` takes them."""
    pages = wiki.pages(**choice, start=offset, limit=_MOST_PAGES_CHOSEN)
    _refuse_past_the_end(offset, pages.total)
    lines = taken(map(_line, pages), _LISTING_BYTES)
    end = offset + len(lines)
    rest = going_on(pages.total - end, "list_wiki_sections", **choice, offset=end)
    return "\n".join([_title(wiki, pages), *lines, rest]).rstrip()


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
    _refuse_past_the_end(offset, total)
    pages = wiki.pages(name, start=start, limit=min(own - start, _MOST_PAGES_LISTED))
    lines = taken([*folders[offset:], *_lines_by_folder(pages)], _LISTING_BYTES)
    end = offset + len(lines)
    advice = f"Too many to list at once. Open a folder with {call('list_wiki_sections', section='FOLDER')}.\n"
    rest = going_on(total - end, "list_wiki_sections", section=section.path, offset=end)
    return "\n".join(
        [_title(wiki, section), *([advice] if folders[offset:] else []), *lines, "", rest]
    ).rstrip()


def _refuse_past_the_end(offset: int, total: int) -> None:
    if offset and offset >= total:
        raise BadRequestError(f"offset must be from 0 to {max(total - 1, 0):,} here.")


def _tally(found: Occurrences) -> str:
    tally = f"{counted(found.total, 'line')} in {counted(found.pages, 'page')}." if found else "No match."
    return " ".join([tally, *found.notes])


def _matching_lines(found: Occurrences) -> Iterator[str]:
    """One item for each. The first of a page carries the page's path."""
    for path, rows in groupby(found, key=lambda row: row.path):
        for number, row in enumerate(rows):
            text = found.shortened(without_base64(row.text), _LINE_CHARS)
            yield ("" if number else marked(path, row.marks) + "\n") + f"{row.line}: {text}"


def whole_grep(found: Occurrences) -> str:
    return "\n".join([_tally(found), *_matching_lines(found)])


def grep(found: Occurrences, asked: Mapping[str, Any], offset: int) -> str:
    _refuse_past_the_end(offset, found.total)
    lines = taken(_matching_lines(found), _LINES_BYTES)
    end = offset + len(lines)
    return "\n".join(
        [_tally(found), *lines, going_on(found.total - end, "grep_wiki", **asked, offset=end)]
    ).rstrip()
