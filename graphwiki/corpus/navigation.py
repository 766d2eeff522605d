"""What the sites' sidebars and tables of contents lead to."""

from collections.abc import Iterator
from functools import cached_property
from urllib.parse import quote

from graphwiki.dialects.project import NavigationEntry
from graphwiki.dialects.sites import Sites
from graphwiki.links.directory import Directory
from graphwiki.links.resolver import Resolver
from graphwiki.links.target import BROKEN, Target
from graphwiki.model import Link, LinkStyle, is_navigation, is_under


class Navigation:
    def __init__(
        self, entries: tuple[NavigationEntry, ...], sites: Sites, directory: Directory, resolver: Resolver
    ) -> None:
        self._entries = entries
        self._sites = sites
        self._directory = directory
        self._resolver = resolver

    def resolved(self) -> Iterator[tuple[NavigationEntry, Target]]:
        """The entries for content that is served whole, each with what it leads to."""
        return (
            (entry, self._target(entry))
            for entry in self._entries
            if is_under(entry.folder, self._sites.root)
        )

    def source_of(self, entry: NavigationEntry) -> str:
        """An entry is resolved as a link on a page at this path would be."""
        return self._sites.path(f"{entry.folder}/navigation")

    def _target(self, entry: NavigationEntry) -> Target:
        source = self.source_of(entry)
        if entry.kind != "id":
            target = entry.target if entry.kind == "file" else "/" + entry.target.lstrip("/")
            return self._resolver.resolve(
                source, Link(quote(target, safe="/#?%"), LinkStyle.MARKDOWN, entry.line)
            )
        site = self._sites.of(source)
        pages = (path for path in self._directory.pages_with_id(entry.target) if self._sites.of(path) is site)
        return (
            Target(page)
            if (page := next(pages, ""))
            else BROKEN._replace(places=(f"{entry.folder}/{entry.target}.md",))
        )

    def links_to(self, path: str) -> list[tuple[str, Link]]:
        """The entries that lead to a page, each with the file that it is written in."""
        return self._by_target.get(path, [])

    @cached_property
    def _by_target(self) -> dict[str, list[tuple[str, Link]]]:
        by_target: dict[str, list[tuple[str, Link]]] = {}
        for entry, target in self.resolved():
            if entry.line:
                link = Link(entry.target, LinkStyle.NAVIGATION, entry.line)
                by_target.setdefault(target.path, []).append((self._sites.path(entry.file), link))
        return by_target

    def leaves_out(self, path: str) -> bool:
        """Whether a page is not built because its site builds only what the navigation lists."""
        return (
            self._sites.of(path).builds_only_navigation
            and path not in self.depths
            and not is_navigation(path)
        )

    @cached_property
    def depths(self) -> dict[str, int]:
        """How deep in a sidebar each page that is in one stands."""
        depths: dict[str, int] = {}
        for entry in self._entries:
            if (path := self._target(entry).path) in self._directory.pages:
                depths[path] = min(max(entry.depth, 1), depths.get(path, entry.depth + 1))
        return depths
