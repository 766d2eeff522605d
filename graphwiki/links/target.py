"""Where a link leads."""

import enum
from typing import NamedTuple

from graphwiki.model import PAGE_SUFFIXES, is_page_name


class Verdict(enum.Enum):
    FOUND = enum.auto()
    UNCHECKED = enum.auto()
    BROKEN = enum.auto()


class Target(NamedTuple):
    path: str
    verdict: Verdict = Verdict.FOUND
    rivals: tuple[str, ...] = ()
    """Other files that the link could equally mean."""
    is_miscased: bool = False


UNCHECKED = Target("", Verdict.UNCHECKED)
BROKEN = Target("", Verdict.BROKEN)


def spellings(path: str) -> list[str]:
    """The files that a path can stand for, as hosts that render Markdown pages read it."""
    if is_page_name(path):
        return [path]
    return [path, *(path.removesuffix(".html") + suffix for suffix in PAGE_SUFFIXES)]
