"""The dialect of a folder that has no marker file, from the links and syntax in a sample of its pages."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import islice

from graphwiki.dialects import DIALECTS
from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.github import GITHUB, GITHUB_WIKI
from graphwiki.dialects.obsidian import OBSIDIAN
from graphwiki.dialects.starlight import STARLIGHT
from graphwiki.model import Record

_SAMPLE_PAGES = 100
_SAMPLE_CHARS = 12_000
_ROUTES_KEPT = 20
_TELLTALE_SHARE = 0.1
_CODE = re.compile(r"(?s:```.*?(?:```|\Z))|`[^`\n]*+`")
_WIKILINK = re.compile(r"\[\[[^\[\]\n]++\]\](?!\()")
_LOCAL_LINK = re.compile(r"""(?:\]\(|href=["'])(?![\w+.-]++:|//|#)([^\s()#?"']++)""")
_PAGE_OR_ROUTE = re.compile(r"(?i)(?:^|/)[^./]*+$|\.(?:mdx?|markdown|html)$")
_ROUTE = re.compile(r"/(?:[^/]++/)*+[^./]*+")
_NOT_IN_ROUTE = re.compile(r"(?m)(?<![^/\n])\d+[-_.]+|(?:/(?:_?index|readme))?\.\w+$")


class Vote(Record, frozen=True):
    """What one page shows of its dialect. Each page counts once, however many links it has."""

    link_style: str
    """The name of the dialect that most of its links suit, or "" if it has none."""
    telltales: dict[str, int]
    routes: list[str]
    names: list[str]
    """Of pages, as a GitHub wiki would link to them."""


def vote_of(text: str) -> Vote | None:
    """None for a page that shows nothing."""
    prose = _CODE.sub("", text[:_SAMPLE_CHARS])
    links = [link for link in _LOCAL_LINK.findall(prose) if _PAGE_OR_ROUTE.search(link)]
    routes = [link for link in links if _ROUTE.fullmatch(link)]
    written = (link[2:-2].rpartition("|")[2] for link in _WIKILINK.findall(prose))
    names = [name.replace(" ", "-") for name in written if " " in name] + [
        link for link in links if re.fullmatch(r"[\w-]+", link)
    ]
    telltales = {
        name: count
        for name, dialect in DIALECTS.items()
        if dialect.telltale and (count := len(re.findall(dialect.telltale, prose, re.MULTILINE)))
    }
    if len(_WIKILINK.findall(prose)) > len(links):
        style = OBSIDIAN.name
    else:
        style = STARLIGHT.name if len(routes) * 2 > len(links) else GITHUB.name if links else ""
    return Vote(style, telltales, routes[:_ROUTES_KEPT], names[:_ROUTES_KEPT]) if style or telltales else None


class Sample(Record, frozen=True):
    """The first pages that show anything, in an order that no other page can change."""

    votes: dict[str, Vote]
    base: str
    """The prefix, such as /docs, that most routes have before the path of a page or a folder."""
    is_github_wiki: bool
    """It has a `Home.md`, and its links fit only with hyphens for spaces or with no suffix."""


def _place(path: str) -> tuple[int, str]:
    return zlib.crc32(path.encode()), path


def updated_sample(
    old: Sample | None,
    pages: Collection[str],
    stale: Collection[str],
    has_new_paths: bool,
    vote: Callable[[str], Vote | None],
) -> Sample:
    """The sample of these pages, reading no more than the stale ones make necessary.

    `has_new_paths` says whether any path came or went.
    """
    if old and not stale:
        return old
    # Every page before the end of a full sample has been read, and every page at all of one that is not.
    end = max(map(_place, old.votes)) if old and len(old.votes) == _SAMPLE_PAGES else (1 << 32, "")
    known = {path: each for path, each in old.votes.items() if path not in stale} if old else {}
    fresh = [path for path in stale if path in pages and _place(path) <= end] if old else pages

    def candidates() -> Iterator[str]:
        yield from sorted({*known, *fresh}, key=_place)
        if end[1]:
            yield from sorted((path for path in pages if _place(path) > end), key=_place)

    cast = ((path, known.get(path) or vote(path)) for path in candidates())
    votes = dict(islice(((path, each) for path, each in cast if each), _SAMPLE_PAGES))
    routes = [route for each in votes.values() for route in each.routes]
    # Finding the base takes a look at every path, so an edit that leaves the routes alone keeps it.
    is_settled = old and routes == [route for each in old.votes.values() for route in each.routes]
    base = old.base if old and is_settled and not has_new_paths else _shared_base(routes, pages)
    names = [name for each in votes.values() for name in each.names]
    return Sample(
        votes, base, "Home.md" in pages and sum(f"{name}.md" in pages for name in names) * 2 > len(names)
    )


def guessed_dialect(sample: Sample) -> tuple[Dialect, str]:
    if sample.is_github_wiki:
        return GITHUB_WIKI, "it has a Home page, and links name pages as a GitHub wiki's do"
    votes = sample.votes.values()
    styles = Counter(vote.link_style for vote in votes if vote.link_style)
    if styles[OBSIDIAN.name] * 2 > styles.total():
        return OBSIDIAN, "most links are wikilinks"
    for name, dialect in DIALECTS.items():
        counts = [vote.telltales[name] for vote in votes if name in vote.telltales]
        if sum(counts) >= 2 and len(counts) >= _TELLTALE_SHARE * len(votes):
            return dialect, "its syntax is in the text"
    if styles[STARLIGHT.name] > styles[GITHUB.name]:
        return STARLIGHT, "most links are a site's routes"
    return GITHUB, "no other tool's links are in the text"


def _shared_base(routes: list[str], pages: Collection[str]) -> str:
    if not routes:
        return ""
    places = set(_NOT_IN_ROUTE.sub("", "\n".join(pages).lower().replace(" ", "-")).split("\n"))
    folders = {place.partition("/")[0] for place in places}
    whole: Counter[str] = Counter()
    in_part: Counter[str] = Counter()
    for route in routes:
        parts = route.rstrip("/").split("/")[:20]
        for depth in range(1, len(parts)):
            whole["/".join(parts[:depth])] += "/".join(parts[depth:]).lower() in places
            in_part["/".join(parts[:depth])] += parts[depth].lower() in folders
    return max(+in_part, key=lambda base: (whole[base], in_part[base], -len(base), base), default="")
