"""The links, anchors and text in a page's raw HTML."""

import re
from collections.abc import Iterator
from html import unescape

PLAIN_ANCHOR = re.compile(r'<a (?:name|id)="([^"&]*)">')
_HIDDEN = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)")
_TAG = re.compile(r"</?([A-Za-z][\w-]*+)([^<>]*+)>")
_ATTRIBUTE = re.compile(
    r"""\s(href|src|id|name|alt)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""", re.IGNORECASE
)


def visible(html: str) -> str:
    """The HTML without comments, scripts and styles, with every line in its place."""
    return _HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), html)


def references(html: str) -> Iterator[tuple[str, str, int]]:
    """Each link, anchor or alt text: the attribute's name, its value, and how many lines down it stands."""
    line = position = 0
    for tag in _TAG.finditer(html):
        for attribute in _ATTRIBUTE.finditer(html, *tag.span(2)):
            name = attribute[1].lower()
            if name != "name" or tag[1] in ("a", "A"):
                line += html.count("\n", position, attribute.start(1))
                position = attribute.start(1)
                yield name, unescape(attribute[2] or attribute[3] or attribute[4] or ""), line


def text_of(html: str) -> str:
    return " ".join(unescape(_TAG.sub(" ", html)).split())
