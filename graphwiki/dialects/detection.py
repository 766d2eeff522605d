"""Choosing the dialect of a folder, before any page is parsed."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from graphwiki.dialects import DIALECTS
from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.github import GITHUB
from graphwiki.dialects.obsidian import OBSIDIAN
from graphwiki.dialects.site import Site
from graphwiki.dialects.starlight import STARLIGHT
from graphwiki.errors import BadRequestError
from graphwiki.model import is_under

_PARENTS_TRIED = 5
_SAMPLE_PAGES = 60
_CODE = re.compile(r"(?s:```.*?(?:```|\Z))|`[^`\n]*+`")
_WIKILINK = re.compile(r"\[\[[^\[\]\n]++\]\](?!\()")
_LOCAL_LINK = re.compile(r"""(?:\]\(|href=["'])(?![\w+.-]++:|//|#)([^\s()#?"']++)""")
_PAGE_OR_ROUTE = re.compile(r"(?i)(?:^|/)[^./]*$|\.(?:mdx?|markdown|html)$")
_ROUTE = re.compile(r"/(?:[^/]+/)*[^./]*")


def choose_site(
    root: Path, pages: Sequence[str], read_start: Callable[[str], str], named: str = ""
) -> tuple[Site, str]:
    """The site that `root` is part of, and why: by its markers, else by a sample of its text.

    Raises:
        BadRequestError: `named` is not a dialect.
    """
    if named and named not in DIALECTS:
        raise BadRequestError(f"Unknown dialect {named!r}. Known: {', '.join(DIALECTS)}.")
    candidates = [DIALECTS[named]] if named else list(DIALECTS.values())
    for top, offset in _tops(root):
        for dialect in candidates:
            if found := _marked_site(dialect, top, offset):
                return found
    sample = [read_start(page) for page in pages[:: len(pages) // _SAMPLE_PAGES + 1]]
    prose = "\n".join(_CODE.sub("", text) for text in sample)
    links = [link for link in _LOCAL_LINK.findall(prose) if _PAGE_OR_ROUTE.search(link)]
    routes = [link for link in links if _ROUTE.fullmatch(link)]
    dialect, reason = (DIALECTS[named], "the settings name it") if named else _sampled(prose, links, routes)
    if dialect.links_are_urls:
        return Site(replace(dialect, base=_shared_base(routes, pages)), dialect.content), reason
    repository = (offset for top, offset in _tops(root) if os.path.exists(top / ".git"))
    return Site(dialect, next(repository, "") if dialect is GITHUB else ""), reason


def _tops(root: Path) -> Iterator[tuple[Path, str]]:
    yield root, ""
    for parent in root.parents[:_PARENTS_TRIED]:
        yield parent, root.relative_to(parent).as_posix()


def _marked_site(dialect: Dialect, top: Path, offset: str) -> tuple[Site, str] | None:
    marker = next((name for name in dialect.markers if os.path.exists(top / name)), None)
    if marker is None:
        return None
    try:
        dialect = dialect.configure(dialect, top / marker) if dialect.configure else dialect
    except OSError:
        return None
    overlaps = is_under(offset, dialect.content) or is_under(dialect.content, offset)
    if not overlaps or not os.path.isdir(top / dialect.content):
        return None
    return Site(dialect, offset), f"found {'../' * len(Path(offset).parts)}{marker}"


def _sampled(prose: str, links: list[str], routes: list[str]) -> tuple[Dialect, str]:
    if len(_WIKILINK.findall(prose)) > len(links):
        return OBSIDIAN, "most links are wikilinks"
    for dialect in DIALECTS.values():
        if dialect.telltale and len(re.findall(dialect.telltale, prose, re.MULTILINE)) >= 2:
            return dialect, "its syntax is in the text"
    if len(routes) * 2 > len(links):
        return STARLIGHT, "most links are a site's routes"
    return GITHUB, "no marker file, and no other tool's links in the text"


def _shared_base(routes: list[str], pages: Sequence[str]) -> str:
    """The prefix, such as /docs, that most routes have before a name at the top of the folder."""
    top_names = {re.sub(r"^\d+[-_.]+|\.\w+$", "", page.partition("/")[0]).lower() for page in pages}
    bases: Counter[str] = Counter()
    for route in routes:
        parts = route.split("/")
        depth = next((depth for depth, part in enumerate(parts) if part.lower() in top_names), None)
        if depth is not None:
            bases["/".join(parts[:depth])] += 1
    return bases.most_common(1)[0][0] if bases else ""
