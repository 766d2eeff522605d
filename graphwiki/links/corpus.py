"""The pages of a wiki at one moment, and the links between them."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol
from urllib.parse import quote, unquote

from graphwiki.dialects.site import Site
from graphwiki.dialects.slugs import url_path
from graphwiki.links.names import Names, route_key
from graphwiki.links.resolver import Resolver
from graphwiki.model import (
    Link,
    LinkStyle,
    Page,
    Passage,
    Record,
    Term,
    Wiring,
    folder_of,
    is_entry_page,
    is_housekeeping,
    is_navigation,
    is_under,
)
from graphwiki.results import Info, PageInfo, Section
from graphwiki.settings import Settings
from graphwiki.text import composed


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


def _folder_prefix(path: str) -> str:
    return path[: path.rfind("/") + 1]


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
    def tags(self) -> dict[str, int]:
        """Each tag's number of pages, the commonest first."""
        return dict(Counter(tag for page in self.pages.values() for tag in page.tags).most_common())

    @cached_property
    def types(self) -> dict[str, int]:
        return dict(Counter(page.type for page in self.pages.values() if page.type).most_common())

    @cached_property
    def sections(self) -> dict[str, int]:
        """Each folder's number of pages, those in its subfolders included."""
        counts: Counter[str] = Counter()
        for folder, count in Counter(map(folder_of, self.pages)).items():
            parts = folder.split("/") if folder else []
            counts.update(dict.fromkeys(("/".join(parts[: depth + 1]) for depth in range(len(parts))), count))
        return dict(sorted(counts.items()))

    @cached_property
    def _trunk(self) -> str:
        """The deepest folder that holds nearly every page, such as `docs` in a project."""
        return max(
            (folder for folder, count in self.sections.items() if count >= 0.9 * len(self.pages)), default=""
        )

    def top_section(self, path: str) -> str:
        """The main division of the wiki that a page is in, or "" for a page at the very top."""
        trunk = self._trunk + "/" if self._trunk and is_under(path, self._trunk) else ""
        first, slash, _ = path.removeprefix(trunk).partition("/")
        return trunk + first if slash else trunk.rstrip("/")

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
            sections=dict(Counter(map(self.top_section, self.pages)).most_common()),
            types=self.types,
            tags=self.tags,
            skipped=dict(sorted(self.names.listing.skipped.items())),
            unreadable=self.unreadable,
        )

    @cached_property
    def _by_folder(self) -> list[str]:
        return sorted(self.pages, key=_folder_prefix)

    def section(self, folder: str, start: int, limit: int | None) -> Section:
        prefix = folder and folder + "/"
        first = bisect_left(self._by_folder, prefix, key=_folder_prefix)
        total = self.sections[folder] if folder else len(self.pages)
        end = total if limit is None else min(total, start + limit)
        subsections = {each: count for each, count in self.sections.items() if folder_of(each) == folder}
        return Section(
            map(self.describe, self._by_folder[first + start : first + end]), total, folder, subsections
        )

    def lists_like(self, other: "Corpus") -> bool:
        if self.settings != other.settings or self.pages.keys() != other.pages.keys():
            return False
        changed = (path for path, page in self.pages.items() if page is not other.pages[path])
        return all(self.describe(path) == other.describe(path) for path in changed)

    def describe(self, path: str) -> PageInfo:
        page = self.pages[path]
        return PageInfo(path, page.title, page.type, page.tags, page.summary, self.url(page))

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

    # URLs

    @cached_property
    def _site_url(self) -> str:
        """The base URL, with the site's base path added where it was given without."""
        url, base = self.settings.base_url, self.site.dialect.base
        return url + base.removeprefix(url_path(url)) if url and is_under(base, url_path(url)) else url

    def url(self, page: Page, anchor: str = "") -> str:
        """The page's public URL, or its `wiki://` URI where the site does not publish it."""
        fragment = f"#{quote(anchor)}" if anchor else ""
        if self._site_url and page.routes and not page.is_draft:
            route = self._public_route(page.routes[0])
            if self.names.by_route.get(route_key(page.routes[0]), page.path) == page.path:
                return f"{self._site_url}/{quote(route, safe='/+@')}{fragment}"
        return f"{self._uri_prefix}page/{quote(page.path)}{fragment}"

    def _public_route(self, route: str) -> str:
        # Without a generator, the base URL is that of the served folder and not of its repository.
        return route if self.site.dialect.content else route.removeprefix(self.site.offset + "/")

    def page_at(self, url: str) -> str | None:
        """The path that a URL given by `url`, or a link on the public site, stands for."""
        url = re.split("[#?]", url, maxsplit=1)[0]
        if url.startswith(f"{self._uri_prefix}page/"):
            return unquote(url.removeprefix(f"{self._uri_prefix}page/"))
        if not (self._site_url and is_under(url, self._site_url)):
            return None
        route = route_key(composed(unquote(url.removeprefix(self._site_url))))
        return self.names.by_route.get(route) or self.names.by_route.get(self.site.from_top(route))
