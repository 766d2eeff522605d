"""The dialect of a folder that has no marker file, from the links and syntax in a sample of its pages."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import islice

from graphwiki.dialects import DIALECTS
from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.github import GITHUB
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
_NOT_IN_ROUTE = re.compile(r"(?<![^/])\d+[-_.]+|(?:/(?:_?index|readme))?\.\w+$")


class Vote(Record, frozen=True):
    """What one page shows of its dialect. Each page counts once, however many links it has."""

    link_style: str
    """The name of the dialect that most of its links suit, or "" if it has none."""
    telltales: dict[str, int]
    routes: list[str]


def vote_of(text: str) -> Vote | None:
    """None for a page that shows nothing."""
    prose = _CODE.sub("", text[:_SAMPLE_CHARS])
    links = [link for link in _LOCAL_LINK.findall(prose) if _PAGE_OR_ROUTE.search(link)]
    routes = [link for link in links if _ROUTE.fullmatch(link)]
    telltales = {
        name: count
        for name, dialect in DIALECTS.items()
        if dialect.telltale and (count := len(re.findall(dialect.telltale, prose, re.MULTILINE)))
    }
    if len(_WIKILINK.findall(prose)) > len(links):
        style = OBSIDIAN.name
    else:
        style = STARLIGHT.name if len(routes) * 2 > len(links) else GITHUB.name if links else ""
    return Vote(style, telltales, routes[:_ROUTES_KEPT]) if style or telltales else None


def sample_order(path: str) -> tuple[int, str]:
    """A page's place in the queue for the sample, which no other page can change."""
    return zlib.crc32(path.encode()), path


def sample_votes(pages: Iterable[str], vote: Callable[[str], Vote | None]) -> list[Vote]:
    """A page that shows nothing takes no place in the sample, so adding one changes nothing."""
    return list(islice(filter(None, map(vote, sorted(pages, key=sample_order))), _SAMPLE_PAGES))


def guessed_dialect(votes: list[Vote]) -> tuple[Dialect, str]:
    styles = Counter(vote.link_style for vote in votes if vote.link_style)
    if styles[OBSIDIAN.name] * 2 > styles.total():
        return OBSIDIAN, "most links are wikilinks"
    for name, dialect in DIALECTS.items():
        counts = [vote.telltales[name] for vote in votes if name in vote.telltales]
        if sum(counts) >= 2 and len(counts) >= _TELLTALE_SHARE * len(votes):
            return dialect, "its syntax is in the text"
    if styles[STARLIGHT.name] > styles[GITHUB.name]:
        return STARLIGHT, "most links are a site's routes"
    return GITHUB, "no marker file, and no other tool's links in the text"


def guessed_base(votes: list[Vote], pages: Collection[str]) -> str:
    """The prefix, such as /docs, that most routes have before the path of a page or a folder."""
    places = {_NOT_IN_ROUTE.sub("", page.lower()).replace(" ", "-") for page in pages}
    folders = {place.partition("/")[0] for place in places}
    whole: Counter[str] = Counter()
    in_part: Counter[str] = Counter()
    for route in (route for vote in votes for route in vote.routes):
        parts = route.rstrip("/").split("/")[:20]
        for depth in range(1, len(parts)):
            whole["/".join(parts[:depth])] += "/".join(parts[depth:]).lower() in places
            in_part["/".join(parts[:depth])] += parts[depth].lower() in folders
    return max(+in_part, key=lambda base: (whole[base], in_part[base], -len(base), base), default="")
