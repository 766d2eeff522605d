"""`Project`: what a dialect is given to read a website's configuration with."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from graphwiki.dialects.configuration import Config, parsed
from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.site import Site
from graphwiki.dialects.sites import place_in
from graphwiki.errors import BadRequestError, UnreadableError
from graphwiki.files import decoded, read_bytes
from graphwiki.model import is_under

_SCRIPT_SUFFIXES = ("js", "ts", "mjs", "mts", "cjs", "cts", "jsx", "tsx")
_VERSION = r"(?:latest|stable|dev|next|main|master|v?\d++(?:\.\w++)*+)"
_LANGUAGE = r"[a-z]{2}(?:[-_]\w+)?"
_MOST_FILES = 2_000


class NavigationEntry(NamedTuple):
    """One line of a sidebar or a table of contents."""

    file: str
    line: int
    """0 for an entry that lint need not check."""
    target: str
    kind: Literal["file", "url", "id"]
    folder: str
    """What a file's path starts from. For the other kinds, the content folder."""
    title: str
    depth: int


class Project:
    """The folder that a marker was found in. It notes each file that is read, and the navigation."""

    def __init__(
        self, dialect: Dialect, top: str, marker: str, limit: str, files_named: Callable[[str], list[str]]
    ) -> None:
        """Files beyond the folder `limit` are not read. `files_named` finds the wiki's files of one name,
        or with "[]" those that list a template's pages.
        """
        self.dialect, self.top, self.marker = dialect, top, marker
        self.files: dict[str, str] = {}
        self.navigation: list[NavigationEntry] = []
        self.files_named = files_named
        self._limit = limit
        self._outside: set[str] = set()
        self._positions: dict[str, tuple[int, int]] = {}
        self._scripts: dict[str, Any] = {}

    def place(self, path: str) -> str:
        """A path from the top as a place. One that is a place already, or is below one, stays as it is."""
        place = (
            posixpath.normpath(path)
            if any(is_under(path, each) for each in (self.top, *self._outside))
            else place_in(self.top, path)
        )
        if not is_under(place, self.top):
            self._outside.add(place)
        return place

    def has(self, path: str) -> bool:
        return os.path.exists(self.place(path))

    def names_in(self, folder: str) -> list[str]:
        self.files.setdefault(self.place(folder), "")
        try:
            return sorted(os.listdir(self.place(folder)))
        except OSError:
            return []

    def text(self, path: str) -> str:
        """A file's text, or "" if there is none.

        Raises:
            BadRequestError: It cannot be read, so what it keeps off the site is not known.
        """
        file = self.place(path)
        if file not in self.files:
            is_readable = (
                len(self.files) < _MOST_FILES and is_under(file, self._limit) and os.path.isfile(file)
            )
            try:
                self.files[file] = decoded(read_bytes(file)).text if is_readable else ""
            except (UnreadableError, OSError) as error:
                raise BadRequestError(f"Cannot read {file}. {error}") from error
        return self.files[file]

    def config(self, path: str = "", hides_with: tuple[str, ...] = ()) -> Config:
        """A file's settings, by default the marker's. Those of an invalid one are taken as not given.

        Raises:
            BadRequestError: It is invalid, and has one of the keys by which the generator hides pages.
        """
        file = self.place(path or self.marker)
        text, suffix = self.text(file), file.rpartition(".")[2]
        if suffix in _SCRIPT_SUFFIXES:
            return Config(self._exported(file, "default"))
        try:
            return Config(parsed(text, suffix) if text.strip() else None)
        except ValueError as error:
            if suffix == "json" and (lenient := self._json_with_comments(text)):
                return Config(lenient)
            if any(key in text.lower() for key in hides_with):
                cause = " ".join(str(error).split())
                raise BadRequestError(
                    f"{file} is not valid, so the pages that it hides are not known: {cause}."
                ) from error
            return Config()

    @staticmethod
    def _json_with_comments(text: str) -> Any:
        """Several tools allow comments and trailing commas, as JavaScript does."""
        from graphwiki.dialects.script import Script

        script = Script(f"export default {text}", lambda path, name: None)
        return script.export("default") if script.is_valid else None

    def _exported(self, file: str, name: str) -> Any:
        def imported(path: str, name: str) -> Any:
            stem = re.sub(r"\.m?js$", "", whole := place_in(posixpath.dirname(file), path))
            tried = (
                whole,
                *(f"{stem}{part}.{suffix}" for part in ("", "/index") for suffix in _SCRIPT_SUFFIXES),
            )
            found = next(filter(os.path.isfile, tried), "")
            if found.endswith(".json"):
                return self.config(found).value
            return self._exported(found, name) if found.endswith(_SCRIPT_SUFFIXES) else None

        if not self.text(file):
            return None
        from graphwiki.dialects.script import Script

        if (key := f"{file}#{name}") not in self._scripts:
            self._scripts[key] = None  # for a file that imports itself
            self._scripts[key] = Script(self.text(file), imported).export(name)
        return self._scripts[key]

    def site(self, content: str, url: str = "", dialect: Dialect | None = None, **fields: Any) -> Site:
        """`url` is the whole website's, or only its path."""
        parts = urlsplit(url.replace("[", ""))
        origin = f"{parts.scheme}://{parts.netloc}" if parts.scheme and parts.netloc else ""
        fields |= {
            key: tuple(map(self.place, fields[key])) for key in ("static", "include_folders") if key in fields
        }
        return Site(
            dialect=dialect or self.dialect,
            top=self.top,
            content=self.place(content),
            origin=origin,
            root_path=url_path(parts.path),
            **fields,
        )

    def other_versions(self, content: str) -> list[str]:
        """A pattern for the routes, such as /en/stable/, at which hosts keep a site's other builds."""
        own = "|".join(
            map(re.escape, filter(re.compile(f"{_VERSION}|{_LANGUAGE}").fullmatch, self.names_in(content)))
        )
        return [f"(?!(?:{own})(?:/|$))(?:{_LANGUAGE}/)?{_VERSION}(?:/.*)?"]

    def lists(
        self,
        file: str,
        target: str,
        kind: Literal["file", "url", "id"],
        folder: str,
        title: str = "",
        depth: int = 1,
    ) -> None:
        """Note an entry of the navigation. Give them in their order in the file, by which lines are found."""
        if not target or re.match(r"[\w+.-]+:|//|#", target):
            return
        file, written = self.place(file), re.compile(rf"(?<![\w/.-]){re.escape(target)}(?![\w/.-])")
        text, (position, line) = self.files.get(file, ""), self._positions.get(file, (0, 1))
        if found := written.search(text, position):
            position, line = self._positions[file] = (
                found.end(),
                line + text.count("\n", position, found.end()),
            )
        else:  # it is out of order, or comes from a file that this one imports
            holders = ((each, own, written.search(own)) for each, own in ((file, text), *self.files.items()))
            file, line = next(
                ((each, own.count("\n", 0, at.end()) + 1) for each, own, at in holders if at), (file, 1)
            )
        self.navigation.append(NavigationEntry(file, line, target, kind, self.place(folder), title, depth))

    def orders(self, folder: str, spellings: Iterable[str], title: str, depth: int) -> None:
        """Note a name in a file that only puts a folder's pages in order, and so cannot be a dead link."""
        for path in (each for each in spellings if self.has(f"{folder}/{each}")):
            self.navigation.append(NavigationEntry(folder, 0, path, "file", folder, title, depth))

    def checked_regexes(self, regexes: Iterable[str]) -> tuple[str, ...]:
        """Raises BadRequestError if one of these, which hide pages, is not understood."""
        for regex in (regexes := tuple(regexes)):
            try:
                re.compile(f"(?:{regex})")
            except re.error as error:
                file = self.place(self.marker)
                raise BadRequestError(
                    f"{file} hides pages by {regex!r}, which is not understood: {error}."
                ) from error
        return regexes


def url_path(path: str) -> str:
    """With a slash before it and none after, or "" for the root."""
    return posixpath.normpath(f"/{path.strip('/')}").rstrip("/")


def globs(patterns: Iterable[str]) -> tuple[str, ...]:
    """Glob patterns, which start at the content folder and may have `{a,b}`, as `.gitignore` patterns."""
    lines: list[str] = []
    for pattern in patterns:
        if (choices := re.search(r"\{([^{}]*)\}", pattern)) and pattern.count("{") < 4:
            lines += globs(pattern.replace(choices[0], each, 1) for each in choices[1].split(","))
        else:
            lines.append("/" + pattern.removeprefix("./").lstrip("/"))
    return tuple(lines)


def route_pattern(route: str) -> str:
    """A pattern for a route that may have `:name`, `:name(a|b)`, `[name]` or `*` for its parts."""
    parts = re.split(r"(:\w+(?:\([^)]*\))?[*+?]?|\[+[^\]]*\]+|\*+)", route.strip("/").removesuffix(".html"))
    pieces = (_parameter(part) if number % 2 else re.escape(part) for number, part in enumerate(parts))
    return re.sub(r"/\.\*$", "(?:/.*)?", "".join(pieces))


def _parameter(written: str) -> str:
    if choices := re.fullmatch(r":\w+\(([\w|/-]+)\)\??", written):
        return f"(?:{choices[1]})"
    return ".*" if written.endswith(("*", "+", "*)")) or "..." in written else "[^/]*"
