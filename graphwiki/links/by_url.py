"""Links that give a URL on the built website."""

import re
from collections.abc import Iterator

from graphwiki.dialects.site import Site
from graphwiki.dialects.sites import Sites, place_in
from graphwiki.links.by_path import ByPath
from graphwiki.links.directory import Directory, route_key
from graphwiki.links.target import UNCHECKED, Target, spellings
from graphwiki.model import file_stem, folder_of, is_page_name, is_under, joined

_ATTACHMENT = re.compile(r"\.(?!html$)[A-Za-z][A-Za-z0-9]{0,6}$")


def is_attachment(path: str) -> bool:
    return bool(_ATTACHMENT.search(path))


def _sources(place: str, site: Site) -> list[str]:
    """The files from which the build would make something at a place."""
    copied = [place, f"{place}.html", f"{place}/index.html"]
    is_static = any(is_under(place, folder) for folder in site.static)
    return copied if is_static else [*copied, *spellings(place, site.dialect.other_sources)[1:]]


class ByUrl:
    """A route here is a URL's whole path, without the slash before it."""

    def __init__(self, sites: Sites, directory: Directory, by_path: ByPath) -> None:
        self._sites = sites
        self._directory = directory
        self._by_path = by_path

    def resolve(self, source: str, path: str, site: Site, *, is_whole: bool = False) -> Target:
        """`is_whole` says that the path is from a full URL, to which no tool adds anything."""
        origin, is_rooted = self._sites.place(source), path.startswith("/")
        written = [joined("", path)] if is_whole else list(self._routes(source, path, site))
        routes = tuple(dict.fromkeys(each for route in written for each in self._with_fallbacks(route, site)))
        beside = [] if is_rooted else list(site.translations(place_in(folder_of(origin), path), origin))
        places = [*beside, *(place for route in routes for place in self._places(route, site))]
        if target := self._by_path.first_file(beside) or self._page(routes, site):
            return target
        files = [file for place in dict.fromkeys(places) for file in _sources(place, site)]
        if target := self._by_path.first_file(file for file in files if not is_page_name(file)):
            return target
        if target := self._page(routes, site, any_case=True) or self._by_path.miscased(places):
            return target
        if (
            not is_rooted
            and routes
            and (is_under(routes[0], "..") or not is_under(f"/{routes[0]}", site.root_path))
        ):
            return UNCHECKED  # it is for another site on the same host
        if is_rooted and not any(
            is_under(f"/{route}", site.root_path + site.base * site.is_guess) for route in routes
        ):
            # It leaves the website, unless its author forgot the base.
            meant = self._page((joined(site.root_path[1:], path), joined(site.base[1:], path)), site)
            return meant._replace(lacks_base=not site.is_guess) if meant and not is_whole else UNCHECKED
        if self._may_be_generated(routes, places, site) or (
            site.is_guess and is_rooted and is_attachment(path)
        ):
            return UNCHECKED
        return self._by_path.missing(site, files, tuple(map(route_key, routes)))

    def _routes(self, source: str, path: str, site: Site) -> Iterator[str]:
        """What a link can stand for, the likeliest first."""
        dialect, root = site.dialect, site.root_path[1:]
        code = site.languages.split(in_content := self._sites.in_content(source))[0]
        own_root = joined(root, site.base[1:] + "/" + site.languages.prefix(code))
        if path.startswith("/"):
            if dialect.adds_base:
                if code and site.languages.falls_back:  # such a tool keeps the reader in one language
                    yield joined(joined(root, code), path)
                yield joined(root, path)
            yield joined("", path)
        elif (page := self._directory.pages.get(source)) and page.routes:
            yield joined(page.routes[0] if dialect.trailing_slash else folder_of(page.routes[0]), path)
            if site.is_guess:  # nothing says whether its URLs end in a slash
                yield joined(folder_of(page.routes[0].rstrip("/")), path)
        if dialect.link_hooks or dialect.links_by_name:
            # Such a tool looks for a page beside the source file, then from the top.
            folder = joined(own_root, folder_of(in_content))
            folders = [folder, folder_of(folder)] if file_stem(source) == "index" else [folder]
            yield from (joined(each, path) for each in folders if path[0] != "/")
            yield from (joined(own_root, path), joined(root, path))

    def _with_fallbacks(self, route: str, site: Site) -> Iterator[str]:
        """The route, and that of the page which is shown there until it is translated."""
        yield route
        for part in self._sites.parts_of(site):
            languages = part.languages
            folder = (part.root_path + part.base * bool(languages.codes) + "/")[1:]
            code, _, rest = route.removeprefix(folder).partition("/")
            if (
                languages.falls_back
                and route.startswith(folder)
                and code in (*languages.codes, languages.default)
            ):
                yield (folder + languages.prefix(languages.default) + rest).rstrip("/")

    def _places(self, route: str, site: Site) -> Iterator[str]:
        """The files that the build would copy to a route."""
        for part in self._sites.parts_of(site):
            for prefix, folders in (
                (part.root_path + part.base, (part.content,)),
                (part.root_path, part.static),
            ):
                if is_under(f"/{route}", prefix):
                    yield from (place_in(folder, route[len(prefix) :]) for folder in folders)

    def _page(self, routes: tuple[str, ...], site: Site, *, any_case: bool = False) -> Target | None:
        for route in routes:
            if page := self._directory.page_at_route(route_key(route), self._sites, site, any_case=any_case):
                return Target(page, is_miscased=any_case and not site.dialect.any_case)
        return None

    def _may_be_generated(self, routes: tuple[str, ...], places: list[str], site: Site) -> bool:
        keys = [route_key(route) for route in routes]
        below_root = [f"/{key}".removeprefix(site.root_path).lstrip("/") for key in keys]
        return (
            not routes
            # Pages that are programs may lie anywhere but among the content.
            or (
                site.dialect.adds_base
                and not any(
                    is_under(f"/{key}", part.root_path + part.base)
                    for part in self._sites.parts_of(site)
                    for key in keys
                )
                and not is_attachment(keys[0])
            )
            or any(map(self._directory.is_withheld, keys))
            or any(part.generates(name) for part in self._sites.parts_of(site) for name in below_root)
            or (
                site.dialect.link_hooks
                and any(self._directory.has_folder(self._sites.path(each)) for each in places)
            )
        )
