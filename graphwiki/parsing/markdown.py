"""One walk over a page's Markdown events, which yields its passages, links, anchors and tags."""

import re
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, ClassVar

import pyromark
from pyromark import Options

from graphwiki import limits
from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.syntax import (
    CODE_SCHEME,
    ID_SCHEME,
    INCLUDE_SCHEME,
    NAME_SCHEME,
    PART,
    REF_SCHEME,
    TEMPLATED,
)
from graphwiki.model import CodeBlock, Heading, Image, Link, LinkStyle, Passage
from graphwiki.parsing import markup
from graphwiki.parsing.anchors import Anchors
from graphwiki.parsing.link_labels import definition_lines, label_key
from graphwiki.parsing.prose import BLOCK, Prose
from graphwiki.text import clipped, one_line

OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
    | Options.ENABLE_DEFINITION_LIST
    | Options.ENABLE_WIKILINKS
)
EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*+:|//")
_INLINE_TAG = re.compile(
    r"(?<![^\s*_~=>])#((?:[\w/-]|[\u0300-\u036f\u0900-\u0dff\u2600-\u27bf\U0001f000-\U0001faff])++)"
)
_LANGUAGE = re.compile(r"[{. ]*([\w+#-]{0,50})")
_INCLUDED_CODE = re.compile(r"""(?:\{\{ *#\w*include|-+8<-+) +["']?([^\s"'}]+)[^\n]*""")
_IMAGE_SIZE = re.compile(r"(?:^|\|)\d++(?:x\d++)?$")
_LINK_IN_MATHS = re.compile(r"\]\([^\s()/.#]{0,300}+[/.#]|\[\[[^\[\]]++\]\]")
_STYLES = {REF_SCHEME: LinkStyle.REF, ID_SCHEME: LinkStyle.ID, NAME_SCHEME: LinkStyle.WIKI}
_IS_CODE_WORD = re.compile(
    r"\W{1,4}+(?<! )|\W{0,3}+(?:[A-Za-z][a-z0-9-]{0,29}+|[A-Z]{2,9}+)(?:\(\)|/?>)?", re.ASCII
).fullmatch
_LONGEST_LINK_TEXT = 200
_ITEM_INDENTS = "\n" + "  " * 6

OnStart = Callable[["MarkdownReader", Any, int], None]
OnEnd = Callable[["MarkdownReader"], None]


class MarkdownReader:
    """Reads one page's body when it is made."""

    def __init__(self, body: str, dialect: Dialect, first_line: int, *, reads_maths: bool = True) -> None:
        self.passages: list[Passage] = []
        self.headings: list[Heading] = []
        self.links: list[Link] = []
        self.external_links: list[tuple[str, int]] = []
        self.mistook_maths = False
        """A link was taken for part of a formula."""
        self.tags: list[str] = []
        self.anchors = Anchors(dialect)
        self._dialect = dialect
        self._source = body.encode()
        self._prose = Prose(self._source, self.anchors.take_from)
        self._parts = self._prose.parts
        self._line_at = self._prose.line_at
        self._code: list[CodeBlock] = []
        self._images: list[Image] = []
        self._code_words: set[str] = set()
        self._heading = Heading("", 0, "", first_line)
        self._open: list[tuple[int, Any, int]] = []
        """For each open element that is handled at its end: its first part, details and position."""
        self._list_numbers: list[int | None] = []
        self._walk(body, OPTIONS | Options.ENABLE_MATH if reads_maths else OPTIONS)
        self._end_passage()

    def _walk(self, body: str, options: Options) -> None:
        # This loop sees millions of events, so the common ones are handled in place.
        add, add_start, finds_tags = self._parts.append, self._prose.starts.append, self._dialect.inline_tags
        openings, closings, starts, ends = self.openings, self.closings, self.on_start, self.on_end
        event: Any
        for event, span in pyromark.events_with_range(body, options=options, merge_text=True):
            if "Text" in event:
                add(event["Text"])
                if finds_tags and "#" in event["Text"]:
                    self._find_tags(span["start"], span["end"])
            elif "Start" in event:
                tag = event["Start"]
                if type(tag) is dict:
                    for name in tag:
                        if name in starts:
                            starts[name](self, tag[name], span["start"])
                elif tag in openings:
                    add(openings[tag])
                    add_start(span["start"])
                elif tag in starts:
                    starts[tag](self, None, span["start"])
            elif "End" in event:
                tag = event["End"]
                if type(tag) is dict:
                    (tag,) = tag
                if tag in closings:
                    add(closings[tag])
                elif tag in ends:
                    ends[tag](self)
            elif "Code" in event:
                add(event["Code"])
                self._code_words.add(event["Code"])
            elif "InlineHtml" in event:
                if (html := event["InlineHtml"])[1] != "/":
                    self._inline_html(html, span["start"])
            elif type(event) is str:
                add("\n")
            else:
                for kind in event:
                    if kind == "Html":
                        add(event[kind])
                    elif kind in ("InlineMath", "DisplayMath"):
                        self._add_maths(event[kind], span["end"])

    def _add_maths(self, formula: str, end: int) -> None:
        self._parts.append(formula)
        if _LINK_IN_MATHS.search(formula):
            self.mistook_maths |= not self._dialect.has_maths or self._source[end : end + 1].isalnum()

    def _start_block(self, opening: str, position: int) -> None:
        self._parts.append(opening)
        self._prose.starts.append(position)

    def _open_element(self, details: Any, position: int) -> None:
        self._open.append((len(self._parts), details, position))

    def _close_element(self) -> tuple[str, Any, int]:
        """Take the innermost open element's text out of the prose."""
        first, details, position = self._open.pop()
        text = "".join(self._parts[first:])
        del self._parts[first:]
        return text, details, position

    def _end_passage(self) -> None:
        prose, lines = self._prose.take()
        heading = self._heading
        if heading.level or prose or self._code or self._images:
            code, images = tuple(self._code), tuple(self._images)
            words = " ".join(sorted(filter(_IS_CODE_WORD, self._code_words))) if self._code_words else ""
            self.passages.append(
                Passage(
                    heading.text,
                    heading.level,
                    heading.anchor,
                    heading.line,
                    prose,
                    lines,
                    code,
                    images,
                    words,
                )
            )
            self._code, self._images, self._code_words = [], [], set()

    def _start_heading(self, details: Any, position: int) -> None:
        self._end_passage()
        self._open_element(int(details["level"][1]), position)

    def _end_heading(self) -> None:
        written, level, position = self._close_element()
        typed = (
            self._source[position : position + 500].partition(b"\n")[0].decode(errors="replace")
            if "--" in written
            else ""
        )
        title, anchor = self.anchors.add_heading(self._without_marks(written), typed)
        if len(title) > limits.TITLE_CHARS:
            # It is a paragraph that happens to stand above a rule.
            self._start_block(f"{BLOCK}{written}\n\n", position)
            title, anchor = clipped(title, limits.TITLE_CHARS), anchor[: limits.NAME_CHARS]
        self._heading = Heading(title, level, anchor, self._line_at(position))
        self.headings.append(self._heading)

    def _without_marks(self, text: str) -> str:
        return text

    def _start_list(self, first_number: int | None, position: int) -> None:
        self._list_numbers.append(first_number)

    def _start_item(self, details: None, position: int) -> None:
        numbers = self._list_numbers
        indent, number = _ITEM_INDENTS[: 2 * len(numbers) - 1], numbers[-1]
        if number is None:
            self._parts.append(f"{indent}- {BLOCK}")
        else:
            self._parts.append(f"{indent}{number}. {BLOCK}")
            numbers[-1] = number + 1
        # Under a tab, the parser has an item start up to two bytes early, on the line before.
        self._prose.starts.append(position + 2)

    def _end_list(self) -> None:
        self._list_numbers.pop()
        self._parts.append("\n" if self._list_numbers else "\n\n")

    def _end_term(self) -> None:
        text, _, position = self._close_element()
        if self._dialect.term_ids:
            self.anchors.add_slug(self._without_marks(text).strip())
        self._start_block(f"\n{BLOCK}{text}", position)

    def _end_code(self) -> None:
        text, fence, position = self._close_element()
        info = self.anchors.take_from(fence["Fenced"]) or fence["Fenced"] if type(fence) is dict else ""
        language = info and (named := _LANGUAGE.match(info)) and named[1].lower()
        included = _INCLUDED_CODE.fullmatch(text.strip())
        line = self._line_at(position) + (type(fence) is dict)
        self._add_code(
            language or "", "" if included else text.rstrip(), included[1] if included else "", line
        )

    def _add_code(self, language: str, text: str, source: str, line: int) -> None:
        if not self._open:
            self._prose.flush()
        self._code.append(CodeBlock(language, text, self._prose.length, line, source))

    def _end_link(self, is_image: bool = False) -> None:
        text, details, position = self._close_element()
        target, kind = details["dest_url"], details["link_type"]
        if is_image and text != target:
            self._add_image(self._without_marks(text), self._line_at(position))
        if kind == "Email" or target.startswith(("https://", "http://")):
            self.external_links.append((target, self._line_at(position)))
        elif type(kind) is dict:
            has_text = kind["WikiLink"]["has_pothole"]
            text = self._add_wikilink(target, text, has_text, self._line_at(position), is_image)
        else:
            defined_at = self._definition_lines.get(label_key(details["id"]), 0) if details["id"] else 0
            self._add_link(target, "" if is_image else text, self._line_at(position), is_image, defined_at)
        if not is_image:
            self._parts.append(text)

    @cached_property
    def _definition_lines(self) -> dict[str, int]:
        return definition_lines(self._source.decode())

    def _add_image(self, alt_text: str, line: int) -> None:
        if alt_text := one_line(_IMAGE_SIZE.sub("", alt_text)):
            self._images.append(Image(alt_text, line))

    def _add_wikilink(self, target: str, text: str, has_text: bool, line: int, is_embed: bool) -> str:
        """Record a wikilink, and give the text that a reader sees of it."""
        if "\n" in target:
            return text
        target = target.removesuffix("\\").strip()  # the pipe is escaped in a table
        if not has_text:
            text = target.rpartition("/")[2].replace("#", " ").strip()
        elif self._dialect.text_before_pipe and "=" not in text:
            target, text = self._without_marks(text).strip(), target
        if "://" in target:
            self.external_links.append((target, line))
        else:
            self._record(target, LinkStyle.WIKI, line, text, is_embed)
        return text

    def _add_link(
        self, target: str, text: str, line: int, is_embed: bool = False, defined_at: int = 0
    ) -> None:
        scheme = EXTERNAL.match(target := target.strip())
        if not scheme or scheme[0] == TEMPLATED:
            self._record(target, LinkStyle.MARKDOWN, line, text, is_embed, defined_at)
        elif scheme[0] == CODE_SCHEME:
            self._add_code("", "", target[scheme.end() :], line)
        elif scheme[0] == INCLUDE_SCHEME:
            file, _, part = target[scheme.end() :].partition(PART)
            self._record(file, LinkStyle.INCLUDE, line, text, True, 0, part)
        elif scheme[0] in _STYLES:
            self._record(target[scheme.end() :], _STYLES[scheme[0]], line, text, is_embed, defined_at)
        else:
            self.external_links.append((target[: limits.NAME_CHARS], line))

    def _record(self, target: str, style: LinkStyle, line: int, text: str, *details: Any) -> None:
        """`details` are the fields of `Link` that follow its passage."""
        words = " ".join(text[:_LONGEST_LINK_TEXT].split())
        self.links.append(Link(target, style, line, words, len(self.passages), *details))

    def _end_html_block(self) -> None:
        html, _, position = self._close_element()
        html = markup.visible(html)
        self._read_references(html, self._line_at(position))
        self._start_block(f"{BLOCK}{markup.text_of(html)}\n\n", position)

    def _inline_html(self, html: str, position: int) -> None:
        if anchor := markup.PLAIN_ANCHOR.fullmatch(html):
            self.anchors.add(anchor[1])
        elif "=" in html and not html.startswith("<!"):
            self._read_references(html, self._line_at(position))
        elif html.startswith("<br"):
            self._parts.append(" ")

    def _read_references(self, html: str, line: int) -> None:
        for attribute, value, lines_down in markup.references(html):
            if attribute in ("href", "src"):
                self._add_link(value, "", line + lines_down, is_embed=attribute == "src")
            elif attribute == "alt":
                self._add_image(value, line + lines_down)
            else:
                self.anchors.add(value)

    def _find_tags(self, start: int, end: int) -> None:
        if not self._open:
            # The source, from one byte earlier, shows a backslash or a bracket that the event does not.
            written = self._source[max(start - 1, 0) : end].decode(errors="replace")
            self.tags += [tag for tag in _INLINE_TAG.findall(written) if not tag.isdigit()]

    openings: ClassVar[dict[str, str]] = {
        "Paragraph": BLOCK,
        "TableHead": f"\n{BLOCK}| ",
        "TableRow": f"\n{BLOCK}| ",
        "DefinitionListDefinition": f"\n{BLOCK}: ",
    }
    """What stands in the prose for the start of a block. `closings` is the same for the end of an element."""
    closings: ClassVar[dict[str, str]] = {
        "TableCell": " | ",
        **dict.fromkeys(("Paragraph", "Table", "DefinitionListDefinition"), "\n\n"),
    }
    on_start: ClassVar[dict[str, OnStart]] = {
        **dict.fromkeys(("Link", "Image", "CodeBlock", "HtmlBlock", "DefinitionListTitle"), _open_element),
        "Heading": _start_heading,
        "List": _start_list,
        "Item": _start_item,
    }
    on_end: ClassVar[dict[str, OnEnd]] = {
        "Link": _end_link,
        "Image": partial(_end_link, is_image=True),
        "CodeBlock": _end_code,
        "HtmlBlock": _end_html_block,
        "DefinitionListTitle": _end_term,
        "Heading": _end_heading,
        "List": _end_list,
    }
