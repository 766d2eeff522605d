"""Choosing the dialect of a folder, before any page is parsed."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from graphwiki.dialects import DIALECTS
from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.github import GITHUB
from graphwiki.dialects.sample import Sample, guessed_dialect
from graphwiki.dialects.site import Site
from graphwiki.errors import BadRequestError
from graphwiki.model import is_under

_PARENTS_TRIED = 5


class Choice(NamedTuple):
    site: Site
    reason: str
    config_files: tuple[Path, ...] = ()


def guessed_site(root: Path, sample: Sample, named: str = "") -> Choice:
    """The site of a folder that has no marker."""
    dialect, reason = (
        (DIALECTS[named], "the settings name it") if named else guessed_dialect(sample.votes.values())
    )
    if dialect.links_are_urls:
        return Choice(Site(replace(dialect, base=sample.base), dialect.content), reason)
    repository = (offset for top, offset in _tops(root) if os.path.exists(top / ".git"))
    return Choice(Site(dialect, next(repository, "") if dialect is GITHUB else ""), reason)


def marked_site(root: Path, named: str = "") -> Choice | None:
    """The site whose marker file is nearest.

    Raises:
        BadRequestError: `named` is not a dialect, or the site's configuration cannot be read.
    """
    if named and named not in DIALECTS:
        raise BadRequestError(f"Unknown dialect {named!r}. Known: {', '.join(DIALECTS)}.")
    candidates = [DIALECTS[named]] if named else list(DIALECTS.values())
    found = (_marked_at(dialect, top, offset) for top, offset in _tops(root) for dialect in candidates)
    return next(filter(None, found), None)


def searched_parents(root: Path) -> tuple[Path, ...]:
    return tuple(root.parents[:_PARENTS_TRIED])


def _tops(root: Path) -> Iterator[tuple[Path, str]]:
    yield root, ""
    for parent in searched_parents(root):
        yield parent, root.relative_to(parent).as_posix()


def _marked_at(dialect: Dialect, top: Path, offset: str) -> Choice | None:
    marker = next((name for name in dialect.markers if os.path.exists(f"{top}/{name}")), None)
    if marker is None:
        return None
    dialect = dialect.configure(dialect, top / marker) if dialect.configure else dialect
    overlaps = is_under(offset, dialect.content) or is_under(dialect.content, offset)
    if not overlaps or not os.path.isdir(top / dialect.content):
        return None
    files = (top / marker, *map(Path, dialect.more_config)) if dialect.configure else ()
    return Choice(Site(dialect, offset), f"found {'../' * len(Path(offset).parts)}{marker}", files)
