"""What the model is told of the server. It is ready before the wiki is read."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from graphwiki.dialects.discovery import discover, notable_files, sites_of
from graphwiki.dialects.sites import Sites
from graphwiki.errors import GraphwikiError
from graphwiki.files import read_text, real_path
from graphwiki.model import Page, is_entry_page
from graphwiki.parsing.scanner import Scanner
from graphwiki.server.live import LiveWiki
from graphwiki.settings import load_settings
from graphwiki.text import clipped, printable

_CLIENT_LIMIT = 2_048
_DESCRIPTION_CHARS = 1_100
_NAMES_SHOWN = 15
_PAGES_TRIED = 30
_USAGE = """\
Consult it first for how things are meant to work, before querying live data or answering from memory, \
and cite the pages that you use.
- A question: search_wiki. If its excerpts fall short, get_wiki_page with the hit's heading.
- A question that spans pages: gather_context gives the material in one call.
- A term or an abbreviation: get_glossary_term. Every use of an exact string: grep_wiki.
- Your bearings, or pages by tag, property or date: list_wiki_sections.
- What links to or mentions a thing: get_related_pages. How two things connect: find_path.
- Code: find_code_examples. Results with URLs to cite: search_docs.
- Broken links, orphans and stale pages: lint_wiki.
If a reply says that the wiki does not cover the query, do not take its hits for an answer."""


def instructions(wikis: list[LiveWiki]) -> str:
    several = (
        f"Tools take an optional wiki argument; the default is {wikis[0].label}." if len(wikis) > 1 else ""
    )
    room = _CLIENT_LIMIT - len(_USAGE) - len(several) - 10
    return "\n".join(filter(None, [_introductions(wikis, room, tells_subject=False), several, _USAGE]))


def coverage(wikis: list[LiveWiki]) -> str:
    """For the search tool's description, since some clients drop a server's instructions."""
    return _introductions(wikis, _DESCRIPTION_CHARS, tells_subject=True)


def _introductions(wikis: list[LiveWiki], room: int, *, tells_subject: bool) -> str:
    lines, share = [], max(room // len(wikis) - 1, 60)
    for live in wikis:
        try:
            text = _Glance(live).introduction(share, tells_subject)
        except GraphwikiError as error:
            text = f"This wiki cannot be opened. {error}"
        lines.append(clipped(f"{live.label}: {text}" if live.label else text, share))
    return printable("\n".join(lines))


class _Glance:
    """What a look at the top of a folder shows."""

    def __init__(self, live: LiveWiki) -> None:
        self._root = real_path(live.folder)
        self._settings = load_settings(self._root, live.settings)
        self._scanner = Scanner(self._root, self._settings.exclude)
        self._top = self._scanner.top_listing()
        self._hides_unpublished = live.is_public and not self._settings.serve_unpublished

    def introduction(self, room: int, tells_subject: bool) -> str:
        sections = _listed(
            "sections",
            filter(self._has_pages, sorted(self._top.folders - {self._settings.sources})),
            room // 3,
        )
        parts = [f'Read-only access to the wiki "{self._settings.name}".', self._settings.instructions]
        subject = [self._subject(), sections or self._titles(room // 3)] if tells_subject else [sections]
        # The wiki's own words come first, but must leave room for what it is about.
        return " ".join(filter(None, [clipped(" ".join(parts), room * 3 // 4), *subject]))

    def _has_pages(self, folder: str) -> bool:
        paths = self._scanner.pages_in(folder)
        return any(self._published(paths) if self._hides_unpublished else paths)

    def _subject(self) -> str:
        front = next(self._published(filter(is_entry_page, sorted(self._top.pages))), None)
        return f"Its front page, {front.title}: {front.summary}".rstrip(": ") if front else ""

    def _titles(self, room: int) -> str:
        return _listed("pages", (page.title for page in self._published(iter(sorted(self._top.pages)))), room)

    def _published(self, paths: Iterator[str]) -> Iterator[Page]:
        from graphwiki.parsing.page import parse_page

        for path in islice(paths, _PAGES_TRIED):
            with suppress(GraphwikiError, OSError):
                page = parse_page(path, read_text(self._root, path), self._sites).page
                if not page.is_unpublished:
                    yield page

    @cached_property
    def _sites(self) -> Sites:
        named = self._settings.dialect
        sites = sites_of(
            self._root, discover(self._root, notable_files(self._top.other_files), named), None, named, ""
        )
        # Without a marker the dialect is not known yet, so any name that a site would hide is passed over.
        sites.rest = replace(sites.rest, unpublished=(("_*",),))
        return sites


def _listed(what: str, names: Iterator[str], room: int) -> str:
    shown = list(islice(names, _NAMES_SHOWN + 1))
    listed = ", ".join(shown[:_NAMES_SHOWN]) + (" and more" if len(shown) > _NAMES_SHOWN else "")
    return f"Its {what}: {clipped(listed, room)}." if shown else ""
