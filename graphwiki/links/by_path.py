"""Links that give a file's path or a page's URL."""

import re
from collections.abc import Iterator

from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.site import Site
from graphwiki.links.by_name import ByName
from graphwiki.links.names import Names, route_key
from graphwiki.links.target import BROKEN, UNCHECKED, Target, spellings
from graphwiki.model import folder_of, is_page_name, is_under, joined
from graphwiki.text import folded

_ATTACHMENT_SUFFIX = re.compile(r"\.(?!html$)[A-Za-z][A-Za-z0-9]{0,6}$")


class ByPath:
    def __init__(self, site: Site, names: Names, by_name: ByName) -> None:
        self._site = site
        self._names = names
        self._by_name = by_name

    def resolve(self, source: str, path: str, dialect: Dialect) -> Target:
        names, folder = self._names, folder_of(source)
        if path[0] != "/" and (beside := joined(folder, path)) in names.listing.pages:
            return Target(beside)  # most links, so nothing below is worked out for them

        is_url = dialect.links_are_urls and not is_page_name(path)
        route = self._route(source, path, dialect) if is_url else None
        places = list(self._places(source, path, route, dialect))
        inside = [place for place in map(self._site.from_root, places) if place is not None]
        files = inside if is_url else [name for place in inside for name in spellings(place)]
        if file := next(filter(None, map(names.file_at, files)), None):
            return Target(file)
        if route is not None and route in names.by_route:
            return Target(names.by_route[route])
        for place in () if is_url else inside:
            if place in names.folders:
                return Target(names.folder_pages.get(place, place))
        if dialect.links_by_name and (target := self._by_name.resolve(folder, path, dialect)) is not BROKEN:
            return target
        return self._miscased(files, route, dialect) or self._not_found(
            source, path, route, places, files, dialect
        )

    def _places(self, source: str, path: str, route: str | None, dialect: Dialect) -> Iterator[str]:
        """Where in the project a path can point, the likeliest first."""
        if not path.startswith("/"):
            yield joined(folder_of(self._site.from_top(source)), path)
            if dialect.paths_from_content and is_page_name(path) and not path.startswith("."):
                yield joined(dialect.content, path)
            if route:
                yield joined(dialect.content, route)
        elif dialect.links_are_urls:
            folders = (dialect.content, "") if is_page_name(path) else (dialect.content, *dialect.static)
            for below_base in dict.fromkeys((path.removeprefix(dialect.base + "/"), path)):
                yield from (joined(folder, below_base) for folder in folders)
        else:
            yield joined("", path)
            yield joined(self._site.offset, path)

    def _route(self, source: str, path: str, dialect: Dialect) -> str | None:
        """The route that a URL names, or None if that lies in another part of the site."""
        if path.startswith("/"):
            url = "/" + joined("", path)
            if is_under(url, dialect.base):
                return route_key(url.removeprefix(dialect.base))
            return route_key(url) if dialect.link_hooks or route_key(url) in self._names.by_route else None
        page = self._names.pages.get(source)
        if page is None or not page.routes:
            return None
        url = joined(page.routes[0] if dialect.trailing_slash else folder_of(page.routes[0]), path)
        if dialect.link_hooks and route_key(url) not in self._names.by_route:
            # Hugo's link hook looks for a page beside the source file, then from the top.
            logical = (
                joined(folder, path) for folder in (folder_of(self._site.in_content(source) or ""), "")
            )
            url = next((each for each in logical if folded(each) in self._names.by_folded_route), url)
        return None if is_under(url, "..") else route_key(url)

    def _miscased(self, files: list[str], route: str | None, dialect: Dialect) -> Target | None:
        for candidate in files:
            if file := self._names.by_folded_path.get(folded(candidate)):
                return Target(file, is_miscased=True)
        if route is not None and (file := self._names.by_folded_route.get(folded(route))):
            return Target(file, is_miscased=not dialect.link_hooks)
        return None

    def _not_found(
        self, source: str, path: str, route: str | None, places: list[str], files: list[str], dialect: Dialect
    ) -> Target:
        """Broken only if the target would have been seen, had it been there."""
        if any(map(self._names.is_skipped, files)) or (
            route is not None and re.fullmatch(dialect.generated_routes, route)
        ):
            return UNCHECKED
        likeliest = self._site.from_root(places[0])
        if not dialect.links_are_urls:
            is_in_view = likeliest is not None
        elif not _ATTACHMENT_SUFFIX.search(path) and not is_page_name(path):
            is_in_view = route is not None and self._is_route_in_view(route, dialect)
        elif is_page_name(path) or not path.startswith("/"):
            leaves_site = self._site.in_content(source) is not None and not is_under(
                places[0], dialect.content
            )
            parent = folder_of(likeliest or "")
            is_in_view = likeliest is not None and (
                not leaves_site or bool(parent and parent in self._names.folders)
            )
        else:
            sees_static = all(self._site.from_root(place) is not None for place in places)
            is_in_view = sees_static and (route is not None or bool(dialect.static))
        return BROKEN if is_in_view else UNCHECKED

    def _is_route_in_view(self, route: str, dialect: Dialect) -> bool:
        place = self._site.from_root(joined(dialect.content, route))
        is_generated_section = dialect.link_hooks and place in self._names.folders
        return (
            place is not None
            and not is_generated_section
            and not any(map(self._names.is_skipped, spellings(place)))
        )
