"""Links that give a file's path."""

import re
from collections.abc import Iterable, Iterator

from graphwiki.dialects.site import Site
from graphwiki.dialects.sites import Sites, place_in
from graphwiki.links.by_name import ByName
from graphwiki.links.directory import Directory
from graphwiki.links.target import BROKEN, UNCHECKED, Target, Verdict, spellings
from graphwiki.model import folder_of, is_page_name, is_under

PROJECT_ALIAS = re.compile(r"@site/|[@~]/")


class ByPath:
    def __init__(self, sites: Sites, directory: Directory, by_name: ByName) -> None:
        self._sites = sites
        self._directory = directory
        self._by_name = by_name

    def resolve(self, source: str, path: str, site: Site, *, is_include: bool = False) -> Target:
        origin, dialect = self._sites.place(source), site.dialect
        places = [
            each
            for place in self._places(origin, path, site, is_include)
            for each in site.translations(place, origin)
        ]
        files = [file for place in places for file in spellings(place, dialect.other_sources)]
        if target := self.first_file(files):
            return target
        for folder in map(self._sites.path, places):
            if self._directory.has_folder(folder):
                return Target(self._directory.folder_page(folder) or folder)
        named = self._by_name.resolve(folder_of(source), path, site) if dialect.links_by_name else BROKEN
        if named is not BROKEN:
            return named
        if site.is_guess and PROJECT_ALIAS.match(path):
            return UNCHECKED  # the folder that it stands for is not known
        return self.miscased(files) or self.missing(site, files)

    def _places(self, origin: str, path: str, site: Site, is_include: bool) -> Iterator[str]:
        """Where a path can point, the likeliest first."""
        if alias := PROJECT_ALIAS.match(path):
            yield from (place_in(folder, path[alias.end() :]) for folder in (site.top, site.content))
        elif not path.startswith("/"):
            yield place_in(folder_of(origin), path)
            if site.dialect.paths_from_content and not path.startswith("."):
                yield place_in(site.content, path)
            if is_include:
                yield from (place_in(folder, path) for folder in site.include_folders)
        elif site.dialect.links_are_urls:
            below_base = path.removeprefix(f"{site.root_path}/").lstrip("/").removeprefix(f"{site.base[1:]}/")
            yield from (
                place_in(folder, each) for each in (below_base, path) for folder in (site.content, site.top)
            )
        else:
            yield from (place_in(folder, path) for folder in (site.top, site.content, self._sites.root))

    def first_file(self, places: Iterable[str]) -> Target | None:
        file = next(filter(None, map(self._directory.file_at, map(self._sites.path, places))), None)
        return Target(file) if file else None

    def miscased(self, places: Iterable[str]) -> Target | None:
        file = next(filter(None, map(self._directory.file_in_any_case, map(self._sites.path, places))), None)
        return Target(file, is_miscased=True) if file else None

    def missing(self, site: Site, places: list[str], routes: tuple[str, ...] = ()) -> Target:
        if (
            site.dialect.file_links == "are urls"
            and places
            and is_page_name(places[0])
            and not is_under(places[0], site.content)
        ):
            return UNCHECKED  # as a URL it leads to another site on the same host
        paths = filter(None, map(site.in_content, places))
        if any(re.fullmatch(pattern, path) for path in paths for pattern in site.generated_files):
            return UNCHECKED
        return Target("", Verdict.BROKEN, places=tuple(dict.fromkeys(places)), routes=routes)
