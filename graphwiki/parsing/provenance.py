"""What a page's frontmatter says of where it came from, and of how far it can be trusted."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from graphwiki import limits
from graphwiki.dates import ambiguity, readings
from graphwiki.model import Link, LinkStyle, Problem, leaves
from graphwiki.parsing.frontmatter import SOURCE_KEYS, WRITTEN_LINK, Frontmatter
from graphwiki.text import loose, one_line

_DATES_OF_CHANGE = frozenset(
    """
    modified updated lastcompiled compiled lastmod lastmodified lastupdated lastupdate lastmodifiedat
    datemodified dateupdated updatedat modifiedat updatedon lastedited msdate generated timestamp
    """.split()  # noqa: SIM905
)
"""The keys under which pages say when they changed, without their spaces and punctuation."""
_KEYS_OF_A_TARGET = ("resource", "path", "file", "url", "uri", "link", "href", "source", "ref")
_NO_LONGER_CURRENT = ("deprecated", "superseded", "obsolete")
_URL = re.compile(r"https?://[^\s<>]*[^\s<>.,;)]\)?")
_FILE = re.compile(
    r"(?i).+?\.(?:md|mdx|markdown|txt|text|pdf|docx?|xlsx?|pptx?|html?|csv|json|ya?ml|xml|epub|eml|png|jpe?g|mp[34])"
    r"(?=$|[#:,; ])"
)


def citations(front: Frontmatter) -> Iterator[Link]:
    """One for each entry under `sources` or `source`."""
    for key in filter(front.values.__contains__, SOURCE_KEYS):
        entries = (each for text in _entries(front.values[key]) for each in _targets(one_line(text)))
        found = list(islice(entries, limits.FRONTMATTER_ITEMS))
        for (written, style), line in zip(
            found, front.lines_of(key, [each for each, _ in found]), strict=True
        ):
            target = written.partition("|")[0].strip() if style is LinkStyle.PROPERTY else written
            yield Link(target[: limits.NAME_CHARS], style, line, is_citation=True)


def _entries(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value[: limits.YAML_CHARS // 10]
    elif isinstance(value, list):
        yield from (text for item in value for text in _entries(item))
    else:
        by_key = {key.lower(): each for key, each in value.items()}
        named = next((by_key[key] for key in _KEYS_OF_A_TARGET if by_key.get(key)), None)
        yield from _entries(named) if named else filter(_has_a_target, leaves(value))


def _has_a_target(text: str) -> bool:
    return bool("[[" in text or _URL.search(text) or _FILE.fullmatch(text))


def _targets(text: str) -> Iterator[tuple[str, LinkStyle]]:
    """An entry can have more than its target, as in `raw/a.pdf, page 3`."""
    if links := WRITTEN_LINK.findall(text):
        yield from ((wiki, LinkStyle.PROPERTY) if wiki else (path, LinkStyle.SOURCE) for wiki, path in links)
    elif urls := _URL.findall(text):
        yield from ((url if "(" in url else url.rstrip(")"), LinkStyle.SOURCE) for url in urls)
    elif all(map(_FILE.fullmatch, parts := text.split(", "))):
        yield from ((part, LinkStyle.SOURCE) for part in parts)
    elif text not in ("", "~", "null"):
        yield (file[0] if (file := _FILE.match(text)) else text), LinkStyle.SOURCE


def stated_date(front: Frontmatter) -> tuple[str, str] | None:
    """The key and the text of the latest date on which the page says that it changed."""
    dates = [
        (periods[-1].end, key, text)
        for key, value in front.values.items()
        if loose(key) in _DATES_OF_CHANGE
        and isinstance(text := value.get("at", value.get("date")) if isinstance(value, dict) else value, str)
        and (periods := sorted(readings(text)))
    ]
    return max(dates)[1:] if dates else None


def is_deprecated(front: Frontmatter) -> bool:
    status = front.scalars.get("status", "").lower()
    return status in _NO_LONGER_CURRENT or front.scalars.get("deprecated", "").lower() in ("true", "yes")


def expiry_problems(front: Frontmatter) -> tuple[Problem, ...]:
    """A `stale_after` that cannot be read would never fall due."""
    written = front.scalars.get("stale_after", "null")
    if written == "null" or len(periods := readings(written)) == 1:
        return ()
    cause = (
        ambiguity(written, periods) if periods else f'"{written[:60]}" is not a date. Write it as YYYY-MM-DD.'
    )
    return (Problem(front.line_of("stale_after"), f"The stale_after {cause}"),)
