"""`Directory`: which files go by a path, name, title or route."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain
from posixpath import splitext
from urllib.parse import unquote

from graphwiki.dialects.site import Site
from graphwiki.dialects.sites import Sites
from graphwiki.model import (
    FOLDER_PAGE_NAMES,
    Page,
    file_stem,
    folder_of,
    is_page_name,
    joined,
    without_suffix,
)
from graphwiki.parsing.scanner import Listing
from graphwiki.suggest import Suggester
from graphwiki.tables.groups import Groups
from graphwiki.tables.table import Table
from graphwiki.text import composed, folded, loose

_PAGE_ENDING = re.compile(r"(?:^|/)index\.html$|\.html$")


def route_key(route: str) -> str:
    """`a/b`, `a/b/`, `a/b.html` and `a/b/index.html` are one page."""
    route = route.strip("/")
    return _PAGE_ENDING.sub("", route) if route.endswith(".html") else route


@lru_cache(maxsize=16_384)
def link_key(name: str) -> str:
    """The same for a link and for any file, title or route that it could lead to. "" for a folder's page."""
    last_part = unquote(name.partition("?")[0]).replace("\\", "/").rstrip("/ ").rpartition("/")[2]
    key = loose(last_part.lstrip(".").partition(".")[0].removesuffix("*"))
    return "" if key == "index" else key


def file_labels(path: str) -> Iterator[str]:
    """What any file is listed under, be it a page or not."""
    stem = folded(without_suffix(path))
    folder, _, name = stem.rpartition("/")
    yield f"path:{stem}"
    yield f"file:{name}"
    if name in FOLDER_PAGE_NAMES and is_page_name(path):
        yield f"folder:{folder.rpartition('/')[2]}"


def source_labels(path: str) -> Iterator[str]:
    """A source has labels of its own, so that a link by name finds a page before a source."""
    yield f"path:{folded(without_suffix(path))}"
    yield from (f"source:{folded(name)}" for name in (file_stem(path), splitext(path.rpartition("/")[2])[0]))


def page_labels(page: Page) -> Iterator[str]:
    yield f"title:{folded(page.title)}"
    yield from (f"alias:{folded(alias)}" for alias in page.aliases)
    yield from (f"route:{folded(route_key(route))}" for route in page.routes)
    yield from (f"id:{folded(id_)}" for id_ in page.ids)


def withheld_labels(page: Page) -> list[str]:
    """A link to a page that is not served is not broken, so the ways to name it are kept."""
    return [f"withheld:{folded(name)}" for name in (page.title, *page.aliases, *map(route_key, page.routes))]


class Directory:
    """Finds files by the labels above. Case and Unicode form are ignored unless a method says otherwise."""

    def __init__(self, pages: Table[Page], labels: Groups, listing: Listing) -> None:
        self.pages = pages
        self.listing = listing
        self._labels = labels

    def _under(self, kind: str, name: str) -> tuple[str, ...]:
        return self._labels.get(f"{kind}:{folded(name)}") or ()

    def file_at(self, path: str) -> str | None:
        """The file with this path, in this very case."""
        if path in self.listing.pages or path in self.listing.other_files:
            return path
        files = () if path.isascii() else self._under("path", without_suffix(path))
        return next((file for file in files if composed(file) == composed(path)), None)

    def file_in_any_case(self, path: str) -> str | None:
        return next(
            (file for file in self._under("path", without_suffix(path)) if folded(file) == folded(path)), None
        )

    def file_with_stem(self, stem: str) -> str | None:
        """By its path, which for a page has no suffix."""
        return min(self._under("path", stem), key=str.lower, default=None)

    def files_named(self, name: str) -> tuple[str, ...]:
        """By the last part of their paths, which for a page has no suffix."""
        return self._under("file", name)

    def sources_named(self, name: str) -> tuple[str, ...]:
        return self._under("source", name)

    def has_folder(self, path: str) -> bool:
        return (
            not path
            or path in self.listing.folders
            or (not path.isascii() and path in self._composed_folders)
        )

    @cached_property
    def _composed_folders(self) -> set[str]:
        return {composed(folder) for folder in self.listing.folders if not folder.isascii()}

    def folder_page(self, folder: str) -> str | None:
        """The page that a link to this very folder opens."""
        found = (file for name in FOLDER_PAGE_NAMES for file in self._under("path", joined(folder, name)))
        own = (file for file in found if is_page_name(file) and composed(folder_of(file)) == folder)
        return min(own, key=str.lower, default=None) if self.has_folder(folder) else None

    def pages_of_folders_named(self, name: str) -> list[str]:
        by_folder = sorted(self._under("folder", name), key=str.lower, reverse=True)
        return sorted({folder_of(path): path for path in by_folder}.values())

    def pages_titled(self, name: str) -> tuple[str, ...]:
        """By their title or, if none has it, by an alias."""
        return self._under("title", name) or self._under("alias", name)

    def pages_with_id(self, id_: str) -> tuple[str, ...]:
        return self._under("id", id_)

    def page_at_route(
        self, route: str, sites: Sites, site: Site | None, *, any_case: bool = False
    ) -> str | None:
        """On the website of `site`, or on any.

        A page's own route wins over a redirect, and a published page over one that is not.
        """
        ranked = [
            (number == 0, not page.is_unpublished, page.path)
            for page in map(self.pages.__getitem__, self._under("route", route))
            if site is None or sites.of(page.path).top == site.top
            for number, own in enumerate(map(route_key, page.routes))
            if (folded(own) == folded(route) if any_case else own == route)
        ]
        return max(ranked)[-1] if ranked else None

    def is_withheld(self, name_or_route: str) -> bool:
        return bool(self._under("withheld", name_or_route))

    def skipped_part(self, path: str) -> str:
        """The path, or the folder on the way to it, that was not read. "" if there is none."""
        while path and path not in self.listing.skipped and path not in self.listing.unreadable:
            path = folder_of(path)
        return path

    @cached_property
    def _suggester(self) -> Suggester:
        names = ((name, page.path) for page in self.pages.values() for name in page.names)
        return Suggester(chain(((file_stem(path), path) for path in self.pages), names))

    def similar_pages(self, name: str, limit: int = 5, *, partial: bool = True) -> list[str]:
        last_part = without_suffix(name.rstrip("/")).rpartition("/")[2].removesuffix(".html")
        return self._suggester.nearest(last_part, limit, partial=partial)
