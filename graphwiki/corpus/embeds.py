"""A page's text as a reader sees it: with the pages that it includes, and without inline base64."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.headings import Headings
from graphwiki.errors import NotFoundError
from graphwiki.links.anchors import fragment_of
from graphwiki.model import Link, LinkStyle
from graphwiki.text import inline, lines_of, without_base64

_DEEPEST = 4
_MOST_CHARS = 100_000
_MOST_EMBEDS = 200
_FRONTMATTER = re.compile(r"\A\s*+(---|\+\+\+)[ \t]*+\n(?:.*+\n)*?\1[ \t]*+$", re.MULTILINE)
_IMPORT = re.compile(r"import\s+(\w+)")
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+\.) ")
_Span = tuple[int, int]
"""The first and the last line."""


class Embedder:
    """Shows one page. What it includes shares one allowance, so no nesting can multiply it."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._room, self._embeds_left = _MOST_CHARS, _MOST_EMBEDS

    def shown(
        self, path: str, lines: list[str], span: _Span, links: Iterable[Link], hosts: tuple[object, ...] = ()
    ) -> str:
        """Each included text follows the line that asks for it."""
        embedded = defaultdict(list)
        for link in links:
            if link.is_embed and (target := self._corpus.resolver.page_at(path, link)):
                embedded[_place_of(link, lines)].append((link, target))
        parts = []
        for number, line in enumerate(lines[span[0] - 1 : span[1]], span[0]):
            parts.append(line)
            parts += [self._included(*each, (*hosts, (path, span))) for each in embedded.get(number, ())]
        return without_base64("\n".join(parts))

    def _included(self, link: Link, path: str, hosts: tuple[object, ...]) -> str:
        corpus, part = self._corpus, link.part or fragment_of(link)
        name = "; ".join([inline(f"{path}#{part}" if part else path), *corpus.marks(path)])
        self._embeds_left -= 1
        if self._embeds_left < 0 or len(hosts) > _DEEPEST:
            return f"[Included here, but not shown: {name}]"
        text = corpus.page_tables.texts[path].decode()
        lines = lines_of(text)
        if not (span := self._span(link, path, lines) if part else _body(text, lines)):
            return f"[Included here, but that part was not found: {name}]"
        self._room -= sum(map(len, lines[span[0] - 1 : span[1]]))
        if self._room < 0 or (path, span) in hosts:
            return f"[Included here, but not shown: {name}]"
        shown = self.shown(path, lines, span, corpus.wirings[path].links, hosts).strip("\n")
        return f"[Included from {name}]\n{shown}\n[End of {inline(path)}]"

    def _span(self, link: Link, path: str, lines: list[str]) -> _Span | None:
        part = link.part or fragment_of(link)
        if part.startswith("^"):
            return _block(part, lines)
        if numbers := re.fullmatch(r"(\d{0,9})(:?)(\d{0,9})", link.part or "-"):
            first, colon, last = numbers.groups()
            return max(int(first or 1), 1), int(last or (len(lines) if colon else first))
        if region := link.style is LinkStyle.INCLUDE and _region(part, lines):
            return region
        headings = Headings(self._corpus.wirings[path].headings)
        try:
            entry = headings.outline(lines)[headings.find(part, path)[0]]
        except NotFoundError:
            return None
        return entry.line, entry.last_line


def _place_of(link: Link, lines: list[str]) -> int:
    """MDX imports a page at the top, and shows it where its name is used as a tag."""
    if link.style is LinkStyle.INCLUDE and (
        imported := _IMPORT.match("".join(lines[link.line - 1 : link.line]))
    ):
        tag = re.compile(rf"<{imported[1]}\b")
        return next((number for number, line in enumerate(lines, 1) if tag.search(line)), link.line)
    return link.line


def _body(text: str, lines: list[str]) -> _Span:
    front = _FRONTMATTER.match(text)
    return front[0].count("\n") + 2 if front else 1, len(lines)


def _block(id_: str, lines: list[str]) -> _Span | None:
    """An id ends its paragraph or list item, or stands alone after a table or a quote."""
    last = next((number for number, line in enumerate(lines, 1) if line.rstrip().endswith(id_)), 0)
    if not last or _LIST_ITEM.match(lines[last - 1]):
        return (last, last) if last else None
    if lines[last - 1].strip() == id_:
        last -= 1 + (last > 1 and not lines[last - 2].strip())
    own = takewhile(lambda line: line.strip() and not line.startswith("#"), reversed(lines[: last - 1]))
    return last - len(list(own)), last


def _region(name: str, lines: list[str]) -> _Span | None:
    """Between the markers that mdBook, Python-Markdown or VitePress use."""
    name = re.escape(name)
    opening = re.compile(rf"(?:ANCHOR: *|\[start: *|#region +){name}(?![\w-])")
    closing = re.compile(rf"(?:ANCHOR_END: *|\[end: *|#endregion +){name}(?![\w-])|#endregion *-->")
    first = next((number for number, line in enumerate(lines, 1) if opening.search(line)), 0)
    ends = (number - 1 for number, line in enumerate(lines[first:], first + 1) if closing.search(line))
    return (first + 1, next(ends, len(lines))) if first else None
