"""`Sites`: which site each file of a wiki belongs to."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from graphwiki.dialects.site import Site
from graphwiki.dialects.sources import SourceFolders
from graphwiki.model import is_under


def place_of(folder: Path) -> str:
    """A folder as sites name theirs: absolute, with forward slashes and none at the end."""
    return folder.as_posix().rstrip("/")


def place_in(folder: str, path: str) -> str:
    return posixpath.normpath(f"{folder}/{path.lstrip('/')}").rstrip("/")


class Sites:
    """A path is from the wiki's root, and starts with ".." outside it. A place is absolute."""

    def __init__(
        self,
        root: str,
        found: tuple[Site, ...],
        rest: Site,
        boundary: str,
        base_url: str,
        titles: dict[str, str],
        sources: SourceFolders = SourceFolders(),  # noqa: B008
    ) -> None:
        self.root = root
        self.found = found
        """Those that marker files show. Some may lie outside the root, as other parts of the same website."""
        self.rest = rest
        """For the pages that are in none of those."""
        self.boundary = boundary
        """The top of the repository or project. Nothing beyond it is ever looked at."""
        self.base_url = base_url
        self.titles = titles
        """What the navigation calls the page at each place."""
        self.sources = sources
        self._by_folder: dict[str, Site] = {}

    @property
    def identity(self) -> object:
        """All that parsing and resolving depend on."""
        return self.root, self.found, self.rest, self.boundary, self.base_url, self.titles, self.sources

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sites) and self.identity == other.identity

    __hash__ = None  # type: ignore[assignment]

    def place(self, path: str) -> str:
        return place_in(self.root, path) if path.startswith("..") or not path else f"{self.root}/{path}"

    def path(self, place: str) -> str:
        if place == self.root or place.startswith(self.root + "/"):
            return place[len(self.root) + 1 :]
        return posixpath.relpath(f"/{place}/.", f"/{self.root}/.")

    def of(self, path: str) -> Site:
        folder = path.rpartition("/")[0]
        if folder not in self._by_folder:
            place = self.place(folder)
            holding = (site for site in self.found if is_under(place, site.content))
            self._by_folder[folder] = max(holding, key=lambda site: len(site.content), default=self.rest)
        return self._by_folder[folder]

    def in_content(self, path: str) -> str:
        """A page's path under its site's content folder."""
        return self.of(path).in_content(self.place(path)) or path

    def parts_of(self, site: Site) -> Iterator[Site]:
        """The sites of the same website, itself among them."""
        if site is self.rest:
            return iter((site,))
        return (
            each for each in self.found if each.top == site.top and each.dialect.name == site.dialect.name
        )

    @cached_property
    def served(self) -> list[Site]:
        """Those that overlap the root, the nearest to it first."""
        sites = [
            site
            for site in self.found
            if is_under(site.content, self.root) or is_under(self.root, site.content)
        ]
        return sorted(sites, key=lambda site: (not is_under(self.root, site.content), site.top.count("/")))

    @cached_property
    def main(self) -> Site:
        """The one that `info` names, and that a base URL is for."""
        holding = self.of("x")
        return holding if holding is not self.rest or not self.served else self.served[0]

    @property
    def reason(self) -> str:
        """Why the main site is read as it is, and which others there are."""
        others = dict.fromkeys(
            f"{site.dialect.name}, {site.reason}" for site in self.served if site.reason != self.main.reason
        )
        return "; also ".join([self.main.reason, *list(others)[:5]])

    @cached_property
    def given_urls(self) -> list[tuple[str, str]]:
        """The base URL, with each start of a route that it may stand for, as it may lack the site's path."""
        site, parts = self.main, urlsplit(self.base_url)
        origin, given = f"{parts.scheme}://{parts.netloc}", parts.path
        if not self.base_url:
            return []
        if not site.dialect.links_are_urls and not site.dialect.has_sidebar:
            # Without a generator, it is the URL of the served folder.
            offset = site.in_content(self.root)
            return [(self.base_url, f"{offset}/" if offset else ""), (self.base_url, "")]
        if is_under(site.root_path + site.base, given) and (given or site.origin in ("", origin)):
            return [(origin, "")]
        prefixes = (site.root_path + site.base * bool(given), site.root_path)
        return [(self.base_url, f"{prefix}/"[1:]) for prefix in prefixes]

    def own_urls(self, site: Site) -> list[tuple[str, str]]:
        """What the full URL of a page of this website starts with, and what its route has in that place."""
        configured = [(site.origin + site.root_path, f"{site.root_path}/"[1:])] if site.origin else []
        return [*(self.given_urls if site.top == self.main.top else ()), *configured]

    def routes_at(self, url: str, site: Site) -> list[str]:
        """What a URL may stand for, the likeliest first. Nothing, if it is not on this website."""
        return [prefix + url[len(own) + 1 :] for own, prefix in self.own_urls(site) if is_under(url, own)]
