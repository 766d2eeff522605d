"""Which pages are versions or translations of one another."""

import re
from typing import NamedTuple

from graphwiki.dialects.sites import Sites
from graphwiki.links.directory import Directory

_CURRENT = ("latest", "current", "stable")
_VERSION = re.compile(
    r"(?:v|version-|release-)?\d++(?:\.(?:\d++|x))++|v\d++|next|nightly|latest|current|stable"
)
_LANGUAGE = re.compile(
    r"(?i)(?:ar|bn|da|de|el|en|es|fa|fi|fr|he|hi|hu|ja|ko|nl|pl|pt|ro|ru|sv|th|tr|uk|vi|zh)(?:[-_][a-z]{2,4})?"
)
_LANGUAGE_OR_WORD = ("it", "id", "hr", "no", "cs", "ca")


class Edition(NamedTuple):
    work: tuple[str, str]
    """The same for all the editions of a page."""
    language: str = ""
    version: str = ""
    """Empty for the current one."""

    @property
    def name(self) -> str:
        return f"{self.language} {self.version}".strip() or "the original"

    @property
    def newness(self) -> tuple[bool, list[int]]:
        return self.version in ("", *_CURRENT), [
            int(number[:9]) for number in re.findall(r"[0-9]+", self.version)
        ]


def edition_of(path: str, sites: Sites, directory: Directory) -> Edition:
    """As the site's configuration has it or, where that says nothing, as the folders' names suggest."""
    site = sites.of(path)
    if site.edition or site.languages.codes[1:] or site.original:
        code, neutral = site.languages.split(sites.in_content(path))
        return Edition(
            (site.original or site.content, neutral), code, site.edition.removeprefix(code).strip()
        )
    *folders, name = path.split("/")
    language = version = ""
    kept: list[str] = []
    for folder in folders:
        if not version and _VERSION.fullmatch(folder):
            version = folder
        elif not language and (
            _LANGUAGE.fullmatch(folder)
            or (folder in _LANGUAGE_OR_WORD and directory.has_folder("/".join([*kept, "en"])))
        ):
            language = folder
        else:
            kept.append(folder)
    # The notes of each release share a file name too, but not a title.
    title = "" if language else directory.pages[path].title
    original = "/".join([*kept, name])
    if language and original in directory.pages:
        title = directory.pages[original].title
    return Edition((title, original), language, version)
