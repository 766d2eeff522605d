"""Links that give a file's path or a page's URL."""

import re
from collections.abc import Iterator

from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.site import Site
from graphwiki.links.by_name import ByName
from graphwiki.links.directory import Directory, route_key
from graphwiki.links.target import BROKEN, UNCHECKED, Target, spellings
from graphwiki.model import folder_of, is_page_name, is_under, joined

_ATTACHMENT_SUFFIX = re.compile(r"\.(?!html$)[A-Za-z][A-Za-z0-9]{0,6}$")


class ByPath:
    def __init__(self, site: Site, directory: Directory, by_name: ByName) -> None:
        self._site = site
        self._directory = directory
        self._by_name = by_name

    def resolve(self, source: str, path: str, dialect: Dialect) -> Target:
        directory, folder = self._directory, folder_of(source)
        if path[0] != "/" and (beside := joined(folder, path)) in directory.listing.pages:
            return Target(beside)

        is_url = dialect.links_are_urls and not is_page_name(path)
        route = self._route(source, path, dialect) if is_url else None
        places = list(self._places(source, path, route, dialect))
        inside = [place for place in map(self._site.from_root, places) if place is not None]
        files = inside if is_url else [name for place in inside for name in spellings(place)]
        if file := next(filter(None, map(directory.file_at, files)), None):
            return Target(file)
        if route is not None and (file := directory.page_at_route(route)):
            return Target(file)
        for place in () if is_url else inside:
            if directory.has_folder(place):
                return Target(directory.folder_page(place) or place)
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
            return (
                route_key(url)
                if dialect.link_hooks or self._directory.page_at_route(route_key(url))
                else None
            )
        page = self._directory.pages.get(source)
        if page is None or not page.routes:
            return None
        url = joined(page.routes[0] if dialect.trailing_slash else folder_of(page.routes[0]), path)
        if dialect.link_hooks and not self._directory.page_at_route(route_key(url)):
            # Hugo's link hook looks for a page beside the source file, then from the top.
            logical = (
                joined(folder, path) for folder in (folder_of(self._site.in_content(source) or ""), "")
            )
            url = next((each for each in logical if self._directory.page_at_route(each, any_case=True)), url)
        return None if is_under(url, "..") else route_key(url)

    def _miscased(self, files: list[str], route: str | None, dialect: Dialect) -> Target | None:
        for candidate in files:
            if file := self._directory.file_in_any_case(candidate):
                return Target(file, is_miscased=True)
        if route is not None and (file := self._directory.page_at_route(route, any_case=True)):
            return Target(file, is_miscased=not dialect.link_hooks)
        return None

    def _not_found(
        self, source: str, path: str, route: str | None, places: list[str], files: list[str], dialect: Dialect
    ) -> Target:
        """Broken only if the target would have been seen, had it been there."""
        if any(map(self._directory.is_skipped, files)) or (
            route is not None
            and (re.fullmatch(dialect.generated_routes, route) or self._directory.is_withheld(route))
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
                not leaves_site or bool(parent and self._directory.has_folder(parent))
            )
        else:
            sees_static = all(self._site.from_root(place) is not None for place in places)
            is_in_view = sees_static and (route is not None or bool(dialect.static))
        return BROKEN if is_in_view else UNCHECKED

    def _is_route_in_view(self, route: str, dialect: Dialect) -> bool:
        place = self._site.from_root(joined(dialect.content, route))
        is_generated_section = dialect.link_hooks and place is not None and self._directory.has_folder(place)
        return (
            place is not None
            and not is_generated_section
            and not any(map(self._directory.is_skipped, spellings(place)))
        )
