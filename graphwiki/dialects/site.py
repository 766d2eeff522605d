"""`Site`: one folder of content, with what its project's configuration says of it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.model import is_under
from graphwiki.patterns import Patterns

_patterns = lru_cache(maxsize=256)(Patterns.of)


class Languages(Struct, frozen=True):
    codes: tuple[str, ...] = ()
    default: str = ""
    written_in: Literal["folder", "suffix"] = "folder"
    """As in `fr/page.md`, or in `page.fr.md`."""
    prefixes_default: bool = False
    """The default language's routes start with its code too."""
    falls_back: bool = False
    """A page that is not translated is served in the default language."""

    def split(self, path: str) -> tuple[str, str]:
        """The language of a path under the content folder, and the path without it."""
        if self.written_in == "folder":
            code, slash, rest = path.partition("/")
        else:
            stem, _, suffix = path.rpartition(".")
            rest, slash, code = stem.rpartition(".")
            rest = f"{rest}.{suffix}"
        return (code, rest) if slash and code in self.codes else (self.default, path)

    def joined(self, code: str, path: str) -> str:
        if not code:
            return path
        stem, _, suffix = path.rpartition(".")
        return f"{code}/{path}" if self.written_in == "folder" else f"{stem}.{code}.{suffix}"

    def prefix(self, code: str) -> str:
        return f"{code}/" if code and (code != self.default or self.prefixes_default) else ""


class Site(Struct, frozen=True, kw_only=True):
    """Its folders are absolute, with forward slashes. Sites with one `top` make up one website."""

    dialect: Dialect
    top: str
    content: str
    reason: str = ""
    is_guess: bool = False
    """No marker file was found, so nothing is known of the project around the served folder."""

    # URLs
    origin: str = ""
    """Such as https://example.com, where the configuration gives it."""
    root_path: str = ""
    """The URL path of the whole website, such as "/project"."""
    base: str = ""
    """The URL path of this content below that, such as "/docs"."""
    static: tuple[str, ...] = ()
    """Folders that are served as they are."""
    generated: tuple[str, ...] = ()
    """Patterns of URL paths below `root_path`, or of ids, that have no source file."""
    generated_files: tuple[str, ...] = ()
    """Patterns of paths under `content` that the build makes."""
    rewrites: tuple[tuple[str, str], ...] = ()
    """Patterns of paths under `content`, each with what stands in its place when a route is made."""
    options: tuple[tuple[str, str], ...] = ()
    """Whatever else the dialect's `route` needs."""
    include_folders: tuple[str, ...] = ()
    """Where an included file is looked for, if not beside the page."""

    # What is left out
    unpublished: tuple[tuple[str, ...], ...] = ()
    """Lists of `.gitignore` patterns, for paths under `content`."""
    unpublished_regexes: tuple[str, ...] = ()
    """Searched for in such a path, with a slash before it."""
    builds_only_navigation: bool = False

    # Versions and translations
    languages: Languages = Languages()
    edition: str = ""
    """The version or language that all of it is, unless it is the current one."""
    original: str = ""
    """The content folder that it is an edition of."""

    def in_content(self, place: str) -> str | None:
        return place[len(self.content) + 1 :] if is_under(place, self.content) else None

    def route_of(self, path: str, fields: Fields) -> str:
        """The URL path, with no slash before it, of the page at a path under `content`."""
        for pattern, replacement in self.rewrites:
            if match := re.fullmatch(pattern, path):
                path = match.expand(replacement)
                break
        code, path = self.languages.split(path)
        route = self.dialect.route(path, fields, self)
        # A route that starts with a slash is one that the page has chosen, whatever its folder's is.
        below_root = route if route.startswith("/") else f"{self.base}/{self.languages.prefix(code)}{route}"
        return (self.root_path + below_root).lstrip("/")

    def leaves_out(self, path: str) -> bool:
        """Whether the site's rules keep a path under `content` unpublished, whatever the page says."""
        lists = (self.dialect.unpublished, *self.unpublished)
        return any(_patterns(lines).covers(path) for lines in lists if lines) or any(
            re.search(regex, f"/{path}") for regex in self.unpublished_regexes
        )

    def generates(self, name: str) -> bool:
        return any(re.fullmatch(pattern, name) for pattern in self.generated)

    def translations(self, place: str, origin: str) -> Iterator[str]:
        """The files that a link to `place`, on the page at `origin`, can mean: first in its own language."""
        path, languages = self.in_content(place), self.languages
        if path is not None and languages.codes:
            code, neutral = languages.split(path)
            if languages.written_in == "suffix" and neutral == path:
                code = languages.split(self.in_content(origin) or "")[0]
                yield f"{self.content}/{languages.joined(code, neutral)}"
            yield place
            if languages.falls_back or code == languages.default:
                yield from (
                    f"{self.content}/{languages.joined(each, neutral)}" for each in (languages.default, "")
                )
            return
        yield place
        if path is not None and self.original and self.languages.falls_back:
            yield f"{self.original}/{path}"
