"""Where a written link leads, by the rules of the wiki's dialect."""

import enum
import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.site import Site
from graphwiki.links.names import Names, route_key
from graphwiki.model import (
    PAGE_SUFFIXES,
    Link,
    LinkStyle,
    file_stem,
    folder_of,
    is_page_name,
    is_under,
    joined,
    without_suffix,
)
from graphwiki.reading.markdown import EXTERNAL
from graphwiki.reading.scan import is_tool_folder
from graphwiki.text import composed, folded

_TEMPLATED = re.compile(r"\{[{%]|\$\{|<%|\{\w++\}|^[@$]\w++/|^~/")
_ATTACHMENT_SUFFIX = re.compile(r"\.(?!html$)[A-Za-z][A-Za-z0-9]{0,6}$")


class Verdict(enum.Enum):
    FOUND = enum.auto()
    UNCHECKED = enum.auto()
    BROKEN = enum.auto()


class Target(NamedTuple):
    verdict: Verdict
    path: str = ""
    rivals: tuple[str, ...] = ()
    """Other files that the link could equally mean."""
    is_miscased: bool = False


_UNCHECKED = Target(Verdict.UNCHECKED)
_BROKEN = Target(Verdict.BROKEN)


def _found(path: str) -> Target:
    return Target(Verdict.FOUND, path)


class Resolver:
    """Resolves links against one set of files. It remembers its answers, so it is made for one job."""

    def __init__(self, root: Path, site: Site, names: Names) -> None:
        self._root = root
        self._site = site
        self._names = names
        self._known: dict[tuple[str, str, int], Target] = {}

    def resolve(self, source: str, link: Link) -> Target:
        """The file that a link on the page `source` leads to. Its fragment is not looked at."""
        written = link.target.partition("#")[0]
        if not written:
            return _found(source)
        depends_on_page = self._site.dialect.links_are_urls and written[0] != "/"
        key = (source if depends_on_page else source.rpartition("/")[0], written, link.style)
        target = self._known.get(key)
        if target is None:
            target = self._known[key] = self._resolve(source, written.strip(), link.style)
        return target

    def _resolve(self, source: str, written: str, style: LinkStyle) -> Target:
        dialect = self._site.dialect_of(source)
        if style in (LinkStyle.WIKI, LinkStyle.RELATED):
            target = self._by_name(source, written.replace("\\", "/"), dialect)
            if target is _BROKEN and style == LinkStyle.RELATED:
                is_url = "://" in written and EXTERNAL.match(written)
                target = _UNCHECKED if is_url else self._by_path(source, unquote(written), dialect)
        else:
            path = composed(unquote(written.partition("?")[0]))
            if not path:
                return _found(source)
            if style == LinkStyle.MARKDOWN:
                target = self._by_path(source, path, dialect)
            else:
                target = self._by_name(source, path.removeprefix("@site").removeprefix("docs/"), dialect)
        if target is _BROKEN and (style == LinkStyle.INCLUDE or _TEMPLATED.search(written)):
            return _UNCHECKED
        return target

    # Paths and URLs

    def _by_path(self, source: str, path: str, dialect: Dialect) -> Target:
        places = list(self._places(source, path, dialect))
        inside = [place for place in map(self._site.from_root, places) if place is not None]
        is_route = dialect.links_are_urls and not is_page_name(path)
        files = inside if is_route else [name for place in inside for name in _spellings(place)]
        for candidate in files:
            if (file := self._names.file_at(candidate)) is not None:
                return _found(file)
        route = self._route(source, path, dialect) if is_route else None
        if route is not None and route in self._names.by_route:
            return _found(self._names.by_route[route])
        if (
            not is_route
            and (folder := next((place for place in inside if place in self._names.folders), None))
            is not None
        ):
            return _found(self._names.folder_pages.get(folder, folder))
        if dialect.links_by_name and (target := self._by_name(source, path, dialect)) is not _BROKEN:
            return target
        for candidate in files:
            if (file := self._names.by_folded_path.get(folded(candidate))) is not None:
                return Target(Verdict.FOUND, file, is_miscased=True)
        if route is not None and (file := self._names.by_folded_route.get(folded(route))):
            return Target(Verdict.FOUND, file, is_miscased=not dialect.link_hooks)
        if any(map(self._names.is_skipped, files)):
            return _UNCHECKED
        if is_route and not _ATTACHMENT_SUFFIX.search(path):
            return _BROKEN if route is not None and self._is_missing_route(route, dialect) else _UNCHECKED
        return _BROKEN if self._is_missing_file(source, path, places, route, dialect) else _UNCHECKED

    def _places(self, source: str, path: str, dialect: Dialect) -> Iterator[str]:
        """Where in the project a path can point, the likeliest first."""
        if not path.startswith("/"):
            yield joined(folder_of(self._site.from_top(source)), path)
            if dialect.paths_from_content and is_page_name(path) and not path.startswith("."):
                yield joined(dialect.content, path)
            if (
                dialect.links_are_urls
                and (route := self._route(source, path, dialect))
                and not is_page_name(path)
            ):
                yield joined(dialect.content, route)
        elif dialect.links_are_urls:
            for below_base in dict.fromkeys((path.removeprefix(dialect.base + "/"), path)):
                folders = (dialect.content, "") if is_page_name(path) else (dialect.content, *dialect.static)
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

    def _is_missing_route(self, route: str, dialect: Dialect) -> bool:
        place = self._site.from_root(joined(dialect.content, route))
        is_section = dialect.link_hooks and place in self._names.folders
        is_in_view = place is not None and not any(map(self._names.is_skipped, _spellings(place)))
        return is_in_view and not is_section and not re.fullmatch(dialect.generated_routes, route)

    def _is_missing_file(
        self, source: str, path: str, places: list[str], route: str | None, dialect: Dialect
    ) -> bool:
        """Whether the file would have been seen, had it been there."""
        if not dialect.links_are_urls:
            return self._site.from_root(places[0]) is not None
        if is_page_name(path) or not path.startswith("/"):
            place = self._site.from_root(places[0])
            leaves_site = self._site.in_content(source) is not None and not is_under(
                places[0], dialect.content
            )
            return place is not None and not (
                leaves_site and folder_of(place) not in self._names.folders - {""}
            )
        is_generated = route is not None and re.fullmatch(dialect.generated_routes, route)
        sees_static = all(self._site.from_root(place) is not None for place in places)
        return sees_static and not is_generated and (route is not None or bool(dialect.static))

    # Names

    def _by_name(self, source: str, written: str, dialect: Dialect) -> Target:
        """A file anywhere in the wiki by its name or the end of its path, then a page by title or alias."""
        name = folded(without_suffix(written)).rstrip("/")
        folder = folder_of(source)
        for spelling in dict.fromkeys((name, name.replace(" ", "-") if dialect.text_before_pipe else name)):
            if target := self._by_file_name(folder, spelling, dialect):
                return target
        for place in self._exact_places(folder, written.rstrip("/"), dialect):
            if place in self._names.folder_pages:
                return _found(self._names.folder_pages[place])
        for table in (self._names.by_title, self._names.by_alias):
            if paths := table.get(folded(written)):
                return _nearest(paths, folder)
        folders = [
            path for key, path in self._names.folder_pages.items() if folded(f"/{key}").endswith(f"/{name}")
        ]
        if folders:
            return _nearest(folders, folder)
        return _UNCHECKED if self._may_be_out_of_sight(folder, written, dialect) else _BROKEN

    def _by_file_name(self, folder: str, name: str, dialect: Dialect) -> Target | None:
        namesakes = self._names.by_file_name.get(name.rpartition("/")[2], ())
        by_path = {folded(without_suffix(path)): path for path in reversed(namesakes)}
        for place in self._exact_places(folder, name, dialect):
            if path := by_path.get(folded(place)):
                return _found(path)
        ending = [path for key, path in by_path.items() if f"/{key}".endswith(f"/{name}")]
        return _nearest(ending, folder) if ending else None

    def _exact_places(self, folder: str, name: str, dialect: Dialect) -> Iterator[str]:
        if name.startswith(("./", "../")):
            yield joined(folder, name)
            return
        if dialect.links_are_urls and not name.startswith("/"):
            yield joined(folder, name)
        if (in_content := self._site.from_root(joined(dialect.content, name))) is not None:
            yield in_content
        yield joined("", name)
        if not name.startswith("/"):
            yield joined(folder, name)
        # A vault's paths begin with the served folder's own name when that is a subfolder.
        first, _, rest = name.lstrip("/").partition("/")
        if rest and folded(first) == folded(self._root.name):
            yield rest

    def _may_be_out_of_sight(self, folder: str, written: str, dialect: Dialect) -> bool:
        places = list(self._exact_places(folder, written, dialect))
        if any(
            is_under(place, "..") or any(map(self._names.is_skipped, _spellings(place))) for place in places
        ):
            return True
        first, slash, _ = written.lstrip("/").partition("/")
        is_sibling = first not in (self._root.name, ".", "..", *self._names.folders)
        if slash and is_sibling and os.path.isdir(self._root.parent / first):
            return True
        return folded(file_stem(written)) in self._names_out_of_sight

    @cached_property
    def _names_out_of_sight(self) -> set[str]:
        """The names of excluded files, and of those in the rest of the vault that the root is part of."""
        excluded = [path for path, why in self._names.listing.skipped.items() if why.startswith("matches")]
        names = {folded(file_stem(path)) for path in excluded}
        tops = [self._root / path for path in excluded]
        if self._site.offset and self._site.dialect.links_by_name:
            tops.append(self._root.parents[self._site.offset.count("/")])
        for top in tops:
            for parent, folders, files in os.walk(top):
                folders[:] = [
                    name for name in folders if not is_tool_folder(name) and Path(parent, name) != self._root
                ]
                names.update(folded(file_stem(name)) for name in files)
        return names


def _spellings(path: str) -> list[str]:
    """The files that a path can stand for, as hosts that render Markdown pages read it."""
    if is_page_name(path):
        return [path]
    return [path, *(path.removesuffix(".html") + suffix for suffix in PAGE_SUFFIXES)]


def _nearest(paths: list[str], folder: str) -> Target:
    """The file that shares most of its path with `folder`. Others that share as much are its rivals."""
    shared = {path: len(posixpath.commonpath([folder, folder_of(path)])) for path in paths}
    most = max(shared.values())
    best, *rivals = sorted(
        (path for path in paths if shared[path] == most), key=lambda path: (len(path), path)
    )
    return Target(Verdict.FOUND, best, tuple(rivals))
