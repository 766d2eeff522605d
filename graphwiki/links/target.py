"""Where a link leads."""

import enum
from typing import NamedTuple

from graphwiki.model import PAGE_SUFFIXES, is_page_name


class Verdict(enum.Enum):
    FOUND = enum.auto()
    UNCHECKED = enum.auto()
    BROKEN = enum.auto()
    """Nothing that is served fits it. Lint looks further before it says so."""


class Target(NamedTuple):
    path: str
    verdict: Verdict = Verdict.FOUND
    rivals: tuple[str, ...] = ()
    """Other files that the link could equally mean."""
    is_miscased: bool = False
    lacks_base: bool = False
    """It would lead there if it began with the website's own path."""
    places: tuple[str, ...] = ()
    """Where a missing file was looked for, the likeliest first."""
    routes: tuple[str, ...] = ()
    """Which URL paths a missing page was looked for at."""


UNCHECKED = Target("", Verdict.UNCHECKED)
BROKEN = Target("", Verdict.BROKEN)


def spellings(path: str, others: tuple[str, ...] = ()) -> list[str]:
    """The files that a path can stand for, where Markdown files and those with `others` become pages."""
    if is_page_name(path):
        return [path]
    return [path, *(path.removesuffix(".html") + ending for ending in (*PAGE_SUFFIXES, *others))]
