"""One walk over a page's Markdown events, which yields its passages, links, anchors and tags."""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import pyromark
from pyromark import Options

from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.rewriting import CODE_SCHEME, INCLUDE_SCHEME, REF_SCHEME
from graphwiki.model import CodeBlock, Link, LinkStyle, Passage
from graphwiki.reading import markup
from graphwiki.reading.anchors import Anchors
from graphwiki.text import one_line

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_DEFINITION_LIST
    | Options.ENABLE_WIKILINKS
)
EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*+:|//")
_INLINE_TAG = re.compile(
    r"(?<![^\s*_~=>])#((?:[\w/-]|[\u0300-\u036f\u0900-\u0dff\u2600-\u27bf\U0001f000-\U0001faff])++)"
)
_CALLOUT = re.compile(r"\[![\w-]++\][+-]? *+(.*+)")
_BLANK_LINES = re.compile("\n\n\n+")
_LANGUAGE = re.compile(r"[{. ]*([\w+#-]*)")
_INCLUDED_CODE = re.compile(r"""(?:\{\{ *#\w*include|-+8<-+) +["']?([^\s"'}]+)[^\n]*|""")
_LONGEST_LINK_TEXT = 200
_ITEM_INDENTS = "\n" + "  " * 6


OnStart = Callable[["MarkdownReader", Any, int], None]
OnEnd = Callable[["MarkdownReader"], None] | str


def mark(text: str) -> OnStart:
    """Stands for the start of an element in the prose."""
    return lambda reader, details, position: reader._parts.append(text)


class MarkdownReader:
    def __init__(self, body: str, dialect: Dialect, first_line: int) -> None:
        self.passages: list[Passage] = []
        self.links: list[Link] = []
        self.external_links = 0
        self.tags: list[str] = []
        self.anchors = Anchors(dialect)
        self._dialect = dialect
        self._source = body.encode()
        self._line = 1
        self._line_position = 0
        self._parts: list[str] = []
        self._prose: list[str] = []
        self._prose_length = 0
        self._code: list[CodeBlock] = []
        self._levels: list[int] = []
        self._headings: tuple[str, ...] = ()
        self._heading_anchor = ""
        self._heading_line = first_line
        self._open: list[tuple[int, Any, int]] = []
        """For each open element that is handled at its end: its first part, details and position."""
        self._list_numbers: list[int | None] = []
        self._walk(body)
        self._end_passage()

    def _walk(self, body: str) -> None:
        # This loop sees millions of events, so the common ones are handled in place.
        add, starts, ends = self._parts.append, self.on_start.get, self.on_end.get
        finds_tags = self._dialect.inline_tags
        event: Any
        for event, span in pyromark.events_with_range(body, options=_OPTIONS, merge_text=True):
            if "Text" in event:
                add(event["Text"])
                if finds_tags and "#" in event["Text"]:
                    self._find_tags(span["start"], span["end"])
            elif "Start" in event:
                tag = event["Start"]
                if type(tag) is dict:
                    for name in tag:
                        if action := starts(name):
                            action(self, tag[name], span["start"])
                elif action := starts(tag):
                    action(self, None, span["start"])
            elif "End" in event:
                tag = event["End"]
                if type(tag) is dict:
                    (tag,) = tag
                if ending := ends(tag):
                    add(ending) if isinstance(ending, str) else ending(self)
            elif "InlineHtml" in event:
                if (html := event["InlineHtml"])[1] != "/":
                    self._inline_html(html, span["start"])
            elif type(event) is str:
                add("\n")
            else:
                for kind in event:
                    if kind in ("Code", "Html", "InlineMath", "DisplayMath"):
                        add(event[kind])

    def _line_at(self, position: int) -> int:
        if position >= self._line_position:
            self._line += self._source.count(b"\n", self._line_position, position)
        else:
            self._line -= self._source.count(b"\n", position, self._line_position)
        self._line_position = position
        return self._line

    def _open_element(self, details: Any, position: int) -> None:
        self._open.append((len(self._parts), details, position))

    def _close_element(self) -> tuple[str, Any, int]:
        """Take the innermost open element's text out of the prose."""
        first, details, position = self._open.pop()
        text = "".join(self._parts[first:])
        del self._parts[first:]
        return text, details, position

    def _flush_prose(self) -> None:
        piece = "".join(self._parts)
        self._parts.clear()
        piece = self.anchors.take_from(_CALLOUT.sub(r"\1\n", piece) if "!" in piece else piece).strip()
        if piece:
            piece = _BLANK_LINES.sub("\n\n", piece) + "\n\n"
            self._prose.append(piece)
            self._prose_length += len(piece)

    def _end_passage(self) -> None:
        self._flush_prose()
        if self._levels or self._prose or self._code:
            level, prose = self._levels[-1] if self._levels else 0, "".join(self._prose)[:-2]
            self.passages.append(
                Passage(
                    self._headings, level, self._heading_anchor, self._heading_line, prose, tuple(self._code)
                )
            )
        self._prose, self._prose_length, self._code = [], 0, []

    def _start_heading(self, details: Any, position: int) -> None:
        self._end_passage()
        self._open_element(int(details["level"][1]), position)

    def _end_heading(self) -> None:
        written, level, position = self._close_element()
        self._heading_line = self._line_at(position)
        title, self._heading_anchor = self.anchors.add_heading(self._without_marks(written))
        depth = bisect_left(self._levels, level)
        self._levels[depth:], self._headings = [level], (*self._headings[:depth], title)

    def _without_marks(self, text: str) -> str:
        return text

    def _start_list(self, first_number: int | None, position: int) -> None:
        self._list_numbers.append(first_number)

    def _start_item(self, details: None, position: int) -> None:
        numbers = self._list_numbers
        indent, number = _ITEM_INDENTS[: 2 * len(numbers) - 1], numbers[-1]
        if number is None:
            self._parts.append(indent + "- ")
        else:
            self._parts.append(f"{indent}{number}. ")
            numbers[-1] = number + 1

    def _end_list(self) -> None:
        self._list_numbers.pop()
        if not self._list_numbers:
            self._parts.append("\n\n")

    def _end_term(self) -> None:
        text, _, _ = self._close_element()
        if self._dialect.term_ids:
            self.anchors.add_slug(self._without_marks(text).strip())
        self._parts.append("\n" + text)

    def _end_code(self) -> None:
        text, fence, _ = self._close_element()
        info = self.anchors.take_from(fence["Fenced"]) or fence["Fenced"] if type(fence) is dict else ""
        language = _LANGUAGE.match(info)
        included = _INCLUDED_CODE.fullmatch(text.strip())
        source = (included[1] or "") if included else ""
        self._add_code(language[1].lower() if language else "", "" if included else text.rstrip(), source)

    def _add_code(self, language: str, text: str, source: str) -> None:
        if not self._open:
            self._flush_prose()
        self._code.append(CodeBlock(language, text, self._prose_length, source))

    def _end_link(self, is_image: bool = False) -> None:
        text, details, position = self._close_element()
        target, kind = details["dest_url"], details["link_type"]
        if kind == "Email" or target.startswith(("https://", "http://")):
            self.external_links += 1
        elif type(kind) is dict:
            text = self._add_wikilink(target, text, kind["WikiLink"]["has_pothole"], self._line_at(position))
        else:
            self._add_link(target, "" if is_image else text, self._line_at(position))
        if not is_image:
            self._parts.append(text)

    def _add_wikilink(self, target: str, text: str, has_text: bool, line: int) -> str:
        """Record a wikilink, and give the text that a reader sees of it."""
        if "\n" in target:
            return text
        target = target.removesuffix("\\").strip()  # the pipe is escaped in a table
        if not has_text:
            text = target.rpartition("/")[2].replace("#", " ").strip()
        elif self._dialect.text_before_pipe and "=" not in text:
            target, text = self._without_marks(text).strip(), target
        if "://" in target:
            self.external_links += 1
        else:
            self._record(Link(target, LinkStyle.WIKI, line, self._label(text), len(self.passages)))
        return text

    def _add_link(self, target: str, text: str, line: int) -> None:
        scheme = EXTERNAL.match(target := target.strip())
        if not scheme:
            self._record(Link(target, LinkStyle.MARKDOWN, line, self._label(text), len(self.passages)))
        elif scheme[0] == CODE_SCHEME:
            self._add_code("", "", target[scheme.end() :])
        elif scheme[0] in (REF_SCHEME, INCLUDE_SCHEME):
            style = LinkStyle.REF if scheme[0] == REF_SCHEME else LinkStyle.INCLUDE
            self._record(Link(target[scheme.end() :], style, line, self._label(text), len(self.passages)))
        else:
            self.external_links += 1

    def _label(self, text: str) -> str:
        return one_line(self._without_marks(text[:_LONGEST_LINK_TEXT]))

    def _record(self, link: Link) -> None:
        self.links.append(link)

    def _end_html_block(self) -> None:
        html, _, position = self._close_element()
        html = markup.visible(html)
        self._read_references(html, self._line_at(position))
        self._parts.append(markup.text_of(html) + "\n\n")

    def _inline_html(self, html: str, position: int) -> None:
        if anchor := markup.PLAIN_ANCHOR.fullmatch(html):
            self.anchors.ids.append(anchor[1])
        elif "=" in html and not html.startswith("<!"):
            self._read_references(html, self._line_at(position))
        elif html.startswith("<br"):
            self._parts.append(" ")

    def _read_references(self, html: str, line: int) -> None:
        for is_link, value, lines_down in markup.references(html):
            if is_link:
                self._add_link(value, "", line + lines_down)
            else:
                self.anchors.ids.append(value)

    def _find_tags(self, start: int, end: int) -> None:
        if not self._open:
            # The source, from one byte earlier, shows a backslash or a bracket that the event does not.
            written = self._source[max(start - 1, 0) : end].decode(errors="replace")
            self.tags += [tag for tag in _INLINE_TAG.findall(written) if not tag.isdigit()]

    on_start: ClassVar[dict[str, OnStart]] = {
        **dict.fromkeys(("Link", "Image", "CodeBlock", "HtmlBlock", "DefinitionListTitle"), _open_element),
        "Heading": _start_heading,
        "List": _start_list,
        "Item": _start_item,
        "TableHead": mark("\n| "),
        "TableRow": mark("\n| "),
        "DefinitionListDefinition": mark("\n: "),
    }
    on_end: ClassVar[dict[str, OnEnd]] = {
        "Link": _end_link,
        "Image": partial(_end_link, is_image=True),
        "CodeBlock": _end_code,
        "HtmlBlock": _end_html_block,
        "DefinitionListTitle": _end_term,
        "Heading": _end_heading,
        "List": _end_list,
        "TableCell": " | ",
        **dict.fromkeys(("Paragraph", "Table", "DefinitionListDefinition"), "\n\n"),
    }
