"""Which source a link or a `sources` entry stands for."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from graphwiki.dialects.sources import USUAL_FOLDER, without_steps
from graphwiki.links.resolver import Resolver
from graphwiki.model import Link, LinkStyle
from graphwiki.text import composed

_URL = re.compile(r"(?i)[a-z][a-z0-9+.-]++:\S++$|(?:[\w-]++\.)++(?:com|org|net|io|dev|gov|edu)(?:/\S*+)?$")
_PATH = re.compile(rf"(?:[./\\]|{USUAL_FOLDER}[/\\]).*|.+\.[A-Za-z]\w{{0,7}}")
_TRACKING = re.compile(r"(?<=[?&])utm_\w++=[^&]*+&?")


def is_url(name: str) -> bool:
    return bool(_URL.match(name))


def url_key(url: str) -> str:
    """The same for spellings of a URL that lead to one page."""
    host, _, path = re.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", url.partition("#")[0]).partition("/")
    return f"{host.lower()}/{unquote(_TRACKING.sub('', path))}".rstrip("/?&")


def source_of(page: str, link: Link, resolver: Resolver) -> str:
    """A file's path, a URL, or the path as written where no file can be seen. "" if it cites nothing.

    A `sources` entry that only describes its source, such as "an interview", cites nothing.
    """
    if link.style is LinkStyle.SOURCE and is_url(link.target):
        return link.target.partition("#")[0].rstrip("/")
    path, written = resolver.resolve(page, link).path, link.target.partition("#")[0]
    if path:
        return path if path != page and (link.is_citation or resolver.sources.holds(path)) else ""
    is_named = link.is_citation and (link.style is not LinkStyle.SOURCE or _PATH.fullmatch(written))
    return (
        composed(unquote(without_steps(written))) if is_named or resolver.by_source.is_unseen(written) else ""
    )


def sources_cited(page: str, links: Iterable[Link], resolver: Resolver) -> tuple[str, ...]:
    has_folders = resolver.sources.paths or resolver.sources.has_unseen
    names = (source_of(page, link, resolver) for link in links if has_folders or link.is_citation)
    return tuple(dict.fromkeys(filter(None, names)))
