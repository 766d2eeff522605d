"""One walk over a page's Markdown events, which yields its passages, links, anchors and tags."""

import re
from collections.abc import Callable, Mapping
from typing import Any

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
OPENING_MARKS = {"TableRow": "\n|", "TableHead": "\n|", "TableCell": " ", "DefinitionListDefinition": "\n: "}
CLOSING_MARKS = {"Paragraph": "\n\n", "Table": "\n\n", "TableCell": " |", "DefinitionListDefinition": "\n\n"}

EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*+:|//")
_INLINE_TAG = re.compile(
    r"(?<![^\s*_~=>])#((?:[\w/-]|[\u0300-\u036f\u0900-\u0dff\u2600-\u27bf\U0001f000-\U0001faff])++)"
)
_CALLOUT = re.compile(r"\[![\w-]++\][+-]? *+")
_LANGUAGE = re.compile(r"[{. ]*([\w+#-]*)")
_BLANK_LINES = re.compile(r"\n\s*\n")
_INCLUDED_CODE = re.compile(r"""(?:\{\{ *#\w*include|-+8<-+) +["']?([^\s"'}]+)[^\n]*|""")
_LONGEST_LINK_TEXT = 200
_DEEPEST_INDENT = 6


class MarkdownReader:
    """Reads one body. The marks are the text that stands for block structure in the prose."""

    opening_marks: Mapping[str, str] = OPENING_MARKS
    closing_marks: Mapping[str, str] = CLOSING_MARKS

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
        self._prose = ""
        self._code: list[CodeBlock] = []
        self._trail: list[tuple[int, str]] = []
        self._heading_anchor = ""
        self._heading_line = first_line
        self._open: list[tuple[int, Any, int]] = []
        """For each open element that is handled at its end: its first part, details and line."""
        self._list_numbers: list[int | None] = []
        self._walk(body)
        self._end_passage()

    def _walk(self, body: str) -> None:
        # This loop sees millions of events, so the common ones are handled in place.
        add, opening, closing = self._parts.append, self.opening_marks.get, self.closing_marks.get
        finds_tags = self._dialect.inline_tags
        event: Any
        for event, span in pyromark.events_with_range(body, options=_OPTIONS, merge_text=True):
            if "Text" in event:
                add(event["Text"])
                if finds_tags and "#" in event["Text"]:
                    self._find_tags(span["start"], span["end"])
            elif "Start" in event:
                tag, details = event["Start"], None
                if type(tag) is dict:
                    ((tag, details),) = tag.items()
                if mark := opening(tag):
                    add(mark)
                if tag in _ON_START:
                    _ON_START[tag](self, details, span["start"])
            elif "End" in event:
                tag = event["End"]
                if type(tag) is dict:
                    (tag,) = tag
                if tag in _ON_END:
                    _ON_END[tag](self)
                if mark := closing(tag):
                    add(mark)
            elif type(event) is str:
                add("\n")
            else:
                ((kind, value),) = event.items()
                if kind == "InlineHtml":
                    self._inline_html(value, span["start"])
                elif kind in ("Code", "Html", "InlineMath", "DisplayMath"):
                    add(value)

    def _line_at(self, position: int) -> int:
        if position > self._line_position:
            self._line += self._source.count(b"\n", self._line_position, position)
            self._line_position = position
        return self._line

    def _open_element(self, details: Any, position: int) -> None:
        self._open.append((len(self._parts), details, self._line_at(position)))

    def _close_element(self) -> tuple[str, Any, int]:
        """Take the innermost open element's text out of the prose."""
        first, details, line = self._open.pop()
        text = "".join(self._parts[first:])
        del self._parts[first:]
        return text, details, line

    def _flush_prose(self) -> None:
        piece = self.anchors.take_from(_CALLOUT.sub("", "".join(self._parts)))
        self._parts.clear()
        if piece := piece.strip():
            self._prose += _BLANK_LINES.sub("\n\n", piece) + "\n\n"

    def _end_passage(self) -> None:
        self._flush_prose()
        if self._trail or self._prose or self._code:
            level, headings = self._trail[-1][0] if self._trail else 0, tuple(text for _, text in self._trail)
            prose, code = self._prose.rstrip(), tuple(self._code)
            self.passages.append(
                Passage(headings, level, self._heading_anchor, self._heading_line, prose, code)
            )
        self._prose, self._code = "", []

    def _start_heading(self, details: Any, position: int) -> None:
        self._end_passage()
        self._open_element(int(details["level"][1]), position)

    def _end_heading(self) -> None:
        written, level, self._heading_line = self._close_element()
        title, self._heading_anchor = self.anchors.add_heading(self._without_marks(written))
        self._trail = [*(outer for outer in self._trail if outer[0] < level), (level, title)]

    def _without_marks(self, text: str) -> str:
        return text

    def _start_list(self, first_number: int | None, position: int) -> None:
        self._list_numbers.append(first_number)

    def _start_item(self, details: None, position: int) -> None:
        number = self._list_numbers[-1]
        indent = "  " * min(len(self._list_numbers) - 1, _DEEPEST_INDENT)
        self._parts.append(f"\n{indent}- " if number is None else f"\n{indent}{number}. ")
        self._list_numbers[-1] = None if number is None else number + 1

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
        self._code.append(CodeBlock(language, text, len(self._prose), source))

    def _end_link(self, is_image: bool = False) -> None:
        text, details, line = self._close_element()
        target, kind = details["dest_url"], details["link_type"]
        if type(kind) is dict:
            text = self._add_wikilink(target, text, kind["WikiLink"]["has_pothole"], line)
        elif kind == "Email":
            self.external_links += 1
        else:
            self._add_link(target, "" if is_image else text, line)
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
        html, _, line = self._close_element()
        html = markup.visible(html)
        self._read_references(html, line)
        self._parts.append(markup.text_of(html) + "\n\n")

    def _inline_html(self, html: str, position: int) -> None:
        if "=" in html and not html.startswith("<!"):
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


_HANDLED_AT_END = ("Link", "Image", "CodeBlock", "HtmlBlock", "DefinitionListTitle")
_ON_START: dict[str, Callable[[MarkdownReader, Any, int], None]] = {
    **dict.fromkeys(_HANDLED_AT_END, MarkdownReader._open_element),
    "Heading": MarkdownReader._start_heading,
    "List": MarkdownReader._start_list,
    "Item": MarkdownReader._start_item,
}
_ON_END: dict[str, Callable[[MarkdownReader], None]] = {
    "Link": MarkdownReader._end_link,
    "Image": lambda reader: reader._end_link(is_image=True),
    "CodeBlock": MarkdownReader._end_code,
    "HtmlBlock": MarkdownReader._end_html_block,
    "DefinitionListTitle": MarkdownReader._end_term,
    "Heading": MarkdownReader._end_heading,
    "List": MarkdownReader._end_list,
}
