"""The pages of a wiki at one moment, and the links between them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Protocol

from graphwiki.dialects.site import Site
from graphwiki.links.names import Names
from graphwiki.links.outline import Outline
from graphwiki.links.resolver import Resolver
from graphwiki.links.urls import Urls
from graphwiki.model import (
    Link,
    LinkStyle,
    Page,
    Passage,
    Problem,
    Record,
    Term,
    Wiring,
    is_entry_page,
    is_housekeeping,
    is_navigation,
    is_under,
)
from graphwiki.reading.scan import Scanner
from graphwiki.results import Info, PageInfo, Section
from graphwiki.settings import Settings
from graphwiki.text import counted, inline

_UNREAD_NAMED = 5
LOCKED = "locked, so as last read"


class Outlink(Record, frozen=True):
    """All the links from one page to another."""

    target: str
    is_related: bool
    is_in_body: bool
    text: str


def resolve_outlinks(
    source: str, links: Iterable[Link], resolver: Resolver, pages: Mapping[str, Page]
) -> tuple[Outlink, ...]:
    texts: dict[str, dict[str, None]] = {}
    related: set[str] = set()
    in_body: set[str] = set()
    for link in links:
        if (
            link.target[:1] != "#"
            and (path := resolver.resolve(source, link).path) in pages
            and path != source
        ):
            (related if link.style == LinkStyle.RELATED else in_body).add(path)
            texts.setdefault(path, {})[link.text] = None
    return tuple(
        [
            Outlink(pages[path].path, path in related, path in in_body, "\n".join(filter(None, each)))
            for path, each in texts.items()
        ]
    )


class Bodies(Protocol):
    """Where the parts of pages that are not kept in memory come from."""

    def wiring(self, path: str) -> Wiring: ...
    def passages(self, path: str) -> list[Passage]: ...
    def digest(self, path: str) -> bytes: ...


@dataclass(frozen=True, eq=False)
class Corpus:
    root: Path
    settings: Settings
    site: Site
    site_reason: str
    names: Names
    resolver: Resolver
    unreadable: Mapping[str, str]
    """Why each file that is not served could not be read."""
    locked: frozenset[str]
    """The files that another program holds. Those that were read before keep their last text."""
    hides_unpublished: bool
    outlinks: Mapping[str, tuple[Outlink, ...]]
    _bodies: Bodies
    _uri_prefix: str

    def wiring(self, path: str) -> Wiring:
        return self._bodies.wiring(path)

    def passages(self, path: str) -> list[Passage]:
        return self._bodies.passages(path)

    def digest(self, path: str) -> bytes:
        return self._bodies.digest(path)

    @property
    def pages(self) -> Mapping[str, Page]:
        """In order of their paths."""
        return self.names.pages

    def marks(self, path: str) -> tuple[str, ...]:
        """What a reader should know of a page. A term or a tag has none."""
        page = self.pages.get(path)
        return (*page.marks, *[LOCKED] * (path in self.locked)) if page else ()

    @cached_property
    def unread(self) -> dict[str, Problem]:
        """Every file that could not be read in full as it is now."""
        held = Problem(1, "Another program has locked the file, so its last text is served.")
        return (
            {path: page.misread for path, page in self.pages.items() if page.misread}
            | dict.fromkeys(sorted(self.locked), held)
            | {path: Problem(1, cause) for path, cause in self.unreadable.items()}
        )

    @cached_property
    def unread_note(self) -> str:
        """What goes with any claim that something is not in the wiki."""
        count, named = len(self.unread), ", ".join(map(inline, islice(self.unread, _UNREAD_NAMED)))
        more = f" and {count - _UNREAD_NAMED:,} more" if count > _UNREAD_NAMED else ""
        return (
            f"{counted(count, 'page')} could not be read in full: {named}{more} (lint says why)."
            if count
            else ""
        )

    @cached_property
    def unused_excludes(self) -> list[str]:
        exclude = self.settings.exclude
        return Scanner(self.root, exclude).unused_excludes(self.names.listing) if exclude else []

    @cached_property
    def backlinks(self) -> dict[str, list[str]]:
        sources: dict[str, list[str]] = defaultdict(list)
        for source, outlinks in self.outlinks.items():
            if not is_housekeeping(source):
                for outlink in outlinks:
                    sources[outlink.target].append(source)
        return dict(sources)

    @cached_property
    def index_pages(self) -> set[str]:
        """Navigation files, and pages that are mostly a list of links to their own folder."""

        def lists_its_folder(page: Page) -> bool:
            within = [is_under(outlink.target, page.section) for outlink in self.outlinks[page.path]]
            return sum(within) * 2 > len(within)

        pages = self.pages.items()
        return {
            path
            for path, page in pages
            if (page.is_link_list and lists_its_folder(page)) or is_navigation(path)
        }

    @cached_property
    def entry_pages(self) -> list[str]:
        """Where a reader starts: the index at the top of the wiki or of its site, then navigation files."""
        front = [
            path
            for path in self.pages
            if is_entry_page(path) or is_entry_page(self.site.in_content(path) or "")
        ]
        front.sort(key=lambda path: "readme" in path.lower())
        return front + [path for path in self.pages if is_navigation(path)]

    @cached_property
    def depths(self) -> dict[str, int]:
        """Clicks from the entry pages, for every page that links reach from them."""
        depths = dict.fromkeys(self.entry_pages, 0)
        queue = list(depths)
        for source in queue:
            for outlink in () if is_housekeeping(source) else self.outlinks[source]:
                if outlink.target not in depths:
                    depths[outlink.target] = depths[source] + 1
                    queue.append(outlink.target)
        return depths

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.pages)

    @cached_property
    def urls(self) -> Urls:
        return Urls(self.site, self.names, self.settings.base_url, self._uri_prefix)

    @cached_property
    def info(self) -> Info:
        return Info(
            name=self.settings.name,
            root=str(self.root),
            pages=len(self.pages),
            links=sum(map(len, self.backlinks.values())),
            terms=len(self.terms),
            dialect=self.site.dialect.name,
            dialect_reason=self.site_reason,
            index_page=next(iter(self.entry_pages), None),
            sections=dict(Counter(map(self.outline.top_section, self.pages)).most_common()),
            types=self.outline.types,
            tags=self.outline.tags,
            skipped=dict(sorted(self.names.listing.skipped.items())),
            unreadable={path: problem.message for path, problem in self.unread.items()},
            unused_excludes=tuple(self.unused_excludes),
        )

    def section(self, folder: str, start: int, limit: int | None) -> Section:
        paths = self.outline.paths_under(folder)
        pages = map(self.describe, paths[start : None if limit is None else start + limit])
        return Section(pages, len(paths), folder, self.outline.subsections(folder))

    def lists_like(self, other: "Corpus") -> bool:
        if self.settings != other.settings or self.pages.keys() != other.pages.keys():
            return False
        changed = (path for path, page in self.pages.items() if page is not other.pages[path])
        return all(self.describe(path) == other.describe(path) for path in changed)

    def describe(self, path: str) -> PageInfo:
        page = self.pages[path]
        return PageInfo(
            path, page.title, page.type, page.tags, page.summary, self.urls.of(page), marks=self.marks(path)
        )

    @cached_property
    def terms(self) -> list[Term]:
        return [term for page in self.pages.values() for term in page.terms]

    @cached_property
    def terms_by_node(self) -> dict[str, Term]:
        return {term.node: term for term in reversed(self.terms)}

    def term_links(self, term: Term) -> list[str]:
        return [
            outlink.target for outlink in resolve_outlinks(term.path, term.links, self.resolver, self.pages)
        ]
