"""A page's Markdown as a tree that the explorer builds elements from. No HTML of the page's gets through."""

import re
from html import unescape
from typing import Any

import pyromark

from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.headings import Headings
from graphwiki.model import Link
from graphwiki.parsing.markdown import OPTIONS
from graphwiki.parsing.page import prepared

Node = list[Any]
"""A tag, a detail such as where a link leads, and then its children, each a text or a node."""

_DEEPEST = 40
_TAGS = {
    "Paragraph": "p", "BlockQuote": "blockquote", "CodeBlock": "pre", "Item": "li", "Emphasis": "em",
    "Strong": "strong", "Strikethrough": "del", "Table": "table", "TableHead": "tr", "TableRow": "tr",
    "DefinitionList": "dl", "DefinitionListTitle": "dt", "DefinitionListDefinition": "dd", "HtmlBlock": "p",
}  # fmt: skip
_LAYOUT = re.compile(
    r"(?is)<!--.*?(?:-->|\Z)|</?(?:a|b|i|u|p|em|strong|code|kbd|su[bp]|span|div|br|img|details|summary|center"
    r"|figure|figcaption|picture|source|video|small|h[1-6]|[ou]l|li|table|t[rdh]|thead|tbody)(?:\s[^<>]*+)?/?>"
)
"""These tags only arrange a page, so they are dropped. Any other is shown as it is written."""
_OWN_SCHEME = re.compile(r"^graphwiki-\w+:")
_ATTRIBUTES = re.compile(r"\s*\{[#:.][^{}]*\}\s*$|\s*\{/\*.*\*/\}\s*$")


def _unpacked(variant: Any) -> tuple[str, Any]:
    """The parser gives a name, or a mapping from a name to its details."""
    return next(iter(variant.items())) if isinstance(variant, dict) else (variant, None)


class Renderer:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._anchors = corpus.anchor_finder()
        self._headings: dict[str, Headings] = {}

    def headings(self, path: str) -> Headings:
        if path not in self._headings:
            self._headings[path] = Headings(self._corpus.wirings[path].headings)
        return self._headings[path]

    def render(self, path: str) -> list[str | Node]:
        corpus = self._corpus
        _, body = prepared(path, corpus.page_tables.texts[path].decode(), corpus.sites.of(path).dialect)
        wiring, names = corpus.wirings[path], iter(self.headings(path).names)
        links = {link.target: link for link in wiring.links}
        stack: list[Node] = [[]]
        is_head = False
        for event in pyromark.events(body, options=OPTIONS, merge_text=True):
            kind, value = _unpacked(event)
            if kind == "Start":
                name, details = _unpacked(value)
                is_head = name == "TableHead" or (is_head and name != "TableRow")
                stack.append(
                    self._opened(name, details, is_head, next(names, "") if name == "Heading" else "")
                )
            elif kind == "End":
                node = self._closed(stack.pop(), path, links)
                stack[-1] += [node] if len(stack) < _DEEPEST else node[2:]
            else:
                stack[-1] += self._leaves(kind, value, path, links)
        first = stack[0][0] if stack[0] else None
        is_title = first and first[0] == "h3" and first[1] == corpus.pages[path].title
        return stack[0][1:] if is_title else stack[0]

    @staticmethod
    def _opened(name: str, details: Any, is_head: bool, heading: str) -> Node:
        if name == "Heading":  # the panel's own title is the second level
            return [f"h{min(max(int(details['level'][1]) + 1, 3), 6)}", heading]
        if name == "List":
            return ["ul", None] if details is None else ["ol", details]
        if name in ("Link", "Image"):
            return [name, details["dest_url"]]
        if name == "FootnoteDefinition":
            return ["blockquote", None, ["sup", None, details]]
        return [
            ("th" if is_head else "td") if name == "TableCell" else _TAGS.get(name, "span"),
            name == "HtmlBlock" or None,
        ]

    def _closed(self, node: Node, path: str, links: dict[str, Link]) -> Node:
        tag, detail, *children = node
        if tag == "p" and detail:
            return ["p", None, unescape(_LAYOUT.sub(" ", "".join(children)))]
        if tag[0] == "h" and children and isinstance(children[-1], str):
            return [*node[:-1], _ATTRIBUTES.sub("", children[-1])]
        if tag not in ("Link", "Image"):
            return node
        # On a GitHub wiki, the text of a wikilink comes first.
        link = links.get(_OWN_SCHEME.sub("", detail).removesuffix("\\").strip()) or links.get(
            str(children[:1] and children[0])
        )
        if link and (target := self._target(path, link)):
            return ["page", target, *children]
        if tag == "Image":
            return ["small", None, "[Image: ", *(children or [detail[:80]]), "]"]
        return ["url" if re.match("(?i)https?://|mailto:", detail) else "span", detail[:2_000], *children]

    def _leaves(self, kind: str, value: Any, path: str, links: dict[str, Link]) -> list[str | Node]:
        if kind in ("Text", "Html"):
            return [value]
        if kind == "InlineHtml":
            included = re.fullmatch(r'<a href="graphwiki-include:([^"|]*)[^"]*">', value)
            if (link := included and links.get(unescape(included[1]))) and (
                target := self._target(path, link)
            ):
                return [["page", target, f"Included here: {target[0]}"]]
            return [_LAYOUT.sub(lambda tag: " " * tag[0].startswith("<br"), value)]
        if kind == "TaskListMarker":
            return ["☑ " if value else "☐ "]
        if value is not None:
            return [["sup" if kind == "FootnoteReference" else "code", None, value]]
        return ["\n"] if kind == "SoftBreak" else [["hr" if kind == "Rule" else "br", None]]

    def _target(self, source: str, link: Link) -> tuple[str, str] | None:
        """A page, and the name of a heading in it or ""."""
        if not (path := self._corpus.resolver.page_at(source, link)):
            return None
        heading = self._anchors.heading(link, path)
        return path, self.headings(path).name_at(heading.line) if heading else ""
