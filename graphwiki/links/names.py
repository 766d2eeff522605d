"""The tables in which files are looked up by path, name, title and route. Each is built on first use."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import chain
from urllib.parse import unquote

from graphwiki.model import FOLDER_PAGE_NAMES, Page, file_stem, folder_of, without_suffix
from graphwiki.reading.scan import Listing
from graphwiki.suggest import Suggester
from graphwiki.text import composed, folded, loose


def route_key(route: str) -> str:
    """`a/b`, `a/b/`, `a/b.html` and `a/b/index.html` are one page."""
    return re.sub(r"(?:^|/)index\.html$|\.html$", "", route.strip("/"))


@lru_cache(maxsize=4_096)
def link_key(name: str) -> str:
    """The same for a link and for any file, title or route that it could lead to. "" for a folder's page."""
    last_part = unquote(name.partition("?")[0]).replace("\\", "/").rstrip("/ ").rpartition("/")[2]
    key = loose(without_suffix(last_part.removesuffix(".html"))).strip(".")
    return "" if key == "index" else key


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = defaultdict(list)
    for key, path in pairs:
        if path not in groups[key][-1:]:
            groups[key].append(path)
    return dict(groups)


class Names:
    def __init__(self, pages: Mapping[str, Page], listing: Listing) -> None:
        self.pages = pages
        self.listing = listing

    def keep_tables_of(self, other: "Names") -> None:
        """After an edit that changed no path, title, alias or route, the tables built so far still hold."""
        vars(self).update({**vars(other), **vars(self)})

    def _files(self) -> Iterable[str]:
        return chain(sorted(self.listing.pages), sorted(self.listing.other_files))

    def file_at(self, path: str) -> str | None:
        """The file with this path, in whichever Unicode form the disk has it."""
        if path in self.listing.pages or path in self.listing.other_files:
            return path
        return None if path.isascii() else self._by_composed_path.get(composed(path))

    @cached_property
    def _by_composed_path(self) -> dict[str, str]:
        return {composed(path): path for path in self._files() if not path.isascii()}

    @cached_property
    def by_folded_path(self) -> dict[str, str]:
        return {folded(path): path for path in self._files()}

    @cached_property
    def by_folded_stem(self) -> dict[str, str]:
        """By folded path. A page's has no suffix."""
        return {
            folded(without_suffix(path)): path for path in sorted(self._files(), key=str.lower, reverse=True)
        }

    @cached_property
    def by_folder_name(self) -> dict[str, list[str]]:
        return _grouped(
            (folded(folder.rpartition("/")[2]), path) for folder, path in self.folder_pages.items()
        )

    @cached_property
    def folders(self) -> set[str]:
        return {"", *map(composed, self.listing.folders)}

    @cached_property
    def folder_pages(self) -> dict[str, str]:
        """The page that a link to each folder opens."""
        found = (path for path in self.listing.pages if file_stem(path).lower() in FOLDER_PAGE_NAMES)
        return {composed(folder_of(path)): path for path in sorted(found, key=str.lower, reverse=True)}

    @cached_property
    def by_file_name(self) -> dict[str, list[str]]:
        """By folded name. A page's has no suffix."""
        return _grouped((folded(file_stem(path)), path) for path in self._files())

    @cached_property
    def by_title(self) -> dict[str, list[str]]:
        return _grouped((folded(page.title), path) for path, page in self.pages.items())

    @cached_property
    def by_alias(self) -> dict[str, list[str]]:
        return _grouped((folded(alias), path) for path, page in self.pages.items() for alias in page.aliases)

    @cached_property
    def by_route(self) -> dict[str, str]:
        """A page's own route wins over a redirect, and a published page over a draft."""
        pages = sorted(self.pages.values(), key=lambda page: not page.is_unpublished)
        redirects = {route_key(route): page.path for page in pages for route in page.routes[1:]}
        return redirects | {route_key(page.routes[0]): page.path for page in pages if page.routes}

    @cached_property
    def by_folded_route(self) -> dict[str, str]:
        return {folded(route): path for route, path in self.by_route.items()}

    def is_skipped(self, path: str) -> bool:
        """Whether the path is, or is inside, something that was not read."""
        while path:
            if path in self.listing.skipped or path in self.listing.unreadable:
                return True
            path = folder_of(path)
        return False

    @cached_property
    def _suggester(self) -> Suggester:
        names = ((name, path) for path, page in self.pages.items() for name in (page.title, *page.aliases))
        return Suggester(chain(((file_stem(path), path) for path in self.pages), names))

    def similar_pages(self, name: str, limit: int = 5, *, partial: bool = True) -> list[str]:
        last_part = without_suffix(name.rstrip("/")).rpartition("/")[2].removesuffix(".html")
        return self._suggester.nearest(last_part, limit, partial=partial)
