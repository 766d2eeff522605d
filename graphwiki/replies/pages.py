"""Replies that show a page, its outline or an attachment."""

from typing import TYPE_CHECKING

from graphwiki import limits
from graphwiki.errors import BadRequestError
from graphwiki.replies.budget import call, cut, going_on, link, marked, size, taken
from graphwiki.results.pages import Attachment, Document, OutlineEntry
from graphwiki.text import counted, inline, listed

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

_FOOTER_LINKS = 40
_FOOTER_BYTES = 4_000
_ATTACHMENTS_BYTES = 1_500
_OPENING_OUTLINE_BYTES = 8_000
_TEXT_BYTES = limits.REPLY_BYTES - _FOOTER_BYTES - 2 * _ATTACHMENTS_BYTES - 3_500
_TEXT_BYTES_AFTER_AN_OUTLINE = 8_000
_NAMESAKES_SHOWN = 5


def _list(title: str, lines: list[str], total: int) -> list[str]:
    return (
        [f"## {title}", *lines, *[f"- and {total - len(lines):,} more"] * (len(lines) < total)]
        if total
        else []
    )


def _footer(wiki: "Wiki", document: Document) -> str:
    related = (f"- {link(title, path, wiki.marks(path))}" for path, title in document.related[:_FOOTER_LINKS])
    files = (f"- {inline(path)}: {kind}" for path, kind in document.attachments)
    lines = [
        *_list("Related pages", taken(related, _FOOTER_BYTES), len(document.related)),
        *_list(
            "Sources",
            taken((f"- {inline(name)}" for name in document.sources), _ATTACHMENTS_BYTES),
            len(document.sources),
        ),
        *_list("Attachments", taken(files, _ATTACHMENTS_BYTES), len(document.attachments)),
    ]
    return "\n".join(["\n---", *lines]) if lines else ""


def warning(document: Document) -> str:
    """What stands above the text of a page that has marks."""
    return f"[{marked(document.path, document.marks)}]\n\n" if document.marks else ""


def _header(document: Document, has_lines: bool) -> str:
    notes = [f"Lines {document.lines[0]}-{document.lines[1]} of {document.line_count}."] * has_lines
    if document.namesakes:
        others = cut(listed([f'"{each}"' for each in document.namesakes], _NAMESAKES_SHOWN), 800)
        notes.append(f'This is "{document.heading}". The page also has {others}.')
    return warning(document) + "".join(f"[{note}]\n\n" for note in notes)


def whole_page(wiki: "Wiki", document: Document, has_lines: bool, text: str | None = None) -> str:
    """`text` is the last part of a page that took several replies."""
    body = (document.shown if text is None else text).removesuffix("\n")
    return f"{_header(document, has_lines)}{body}\n{_footer(wiki, document)}".rstrip("\n")


def page(wiki: "Wiki", document: Document, lines: str, offset: int) -> str:
    """The page from a character on, as far as one reply holds. A long one opens with its outline."""
    text = document.shown
    if offset and not 0 < offset < len(text):
        raise BadRequestError(f"offset must be from 0 to {max(len(text) - 1, 0):,} for {document.path}.")
    part = cut(text[offset:], _TEXT_BYTES)
    if offset + len(part) == len(text):
        return whole_page(wiki, document, bool(lines), part) or f"{inline(document.path)} is empty."
    opening = "" if offset or lines else _opening_outline(document)
    if opening:
        part = cut(part, _TEXT_BYTES_AFTER_AN_OUTLINE)
    end = offset + len(part)
    following = call("get_wiki_page", path=document.path, heading=document.heading, lines=lines, offset=end)
    hint = f"[Cut: {len(text) - end:,} characters are left. Go on with {following}.]"
    return f"{_header(document, bool(lines))}{opening}{part}\n\n{hint}"


def _opening_outline(document: Document) -> str:
    """As many levels as fit."""
    every = _sections(document)
    if len(every) < 2:
        return ""
    entries, levels = every, sorted({entry.level for entry in every})
    while len(levels) > 2 and sum(size(_entry(each)) for each in entries) > _OPENING_OUTLINE_BYTES:
        deepest = levels.pop()
        entries = [entry for entry in entries if entry.level < deepest]
    lines = taken(map(_entry, entries), _OPENING_OUTLINE_BYTES)
    if len(lines) < len(every):
        whole = call("get_wiki_page", path=document.path, heading=document.heading, outline=True)
        lines.append(f"and {len(every) - len(lines):,} more: {whole}")
    advice = "It is too long for one reply, so ask for a heading or lines. Its outline, then its start:"
    return "\n".join([f"[{_size(document)} {advice}]", *lines, "\n---\n"])


def _sections(document: Document) -> list[OutlineEntry]:
    return [entry for entry in document.outline if document.lines[0] <= entry.line <= document.lines[1]]


def _entry(entry: OutlineEntry) -> str:
    return (
        f"{'#' * entry.level} {entry.heading} (lines {entry.line}-{entry.last_line}; {entry.chars:,} chars)"
    )


def _size(document: Document) -> str:
    first, last = document.lines
    return f"{inline(document.path)}: lines {first}-{last}, {counted(len(document.text), 'character')}."


def whole_outline(document: Document) -> str:
    lines = list(map(_entry, _sections(document))) or ["It has no headings."]
    return "\n".join([warning(document) + _size(document), *lines])


def outline(document: Document, lines: str, offset: int) -> str:
    head, *entries = whole_outline(document).removeprefix(warning(document)).split("\n")
    if offset >= len(entries):
        raise BadRequestError(f"offset must be from 0 to {len(entries) - 1:,} for this outline.")
    shown = taken(entries[offset:], _TEXT_BYTES)
    end, asked = offset + len(shown), {"path": document.path, "heading": document.heading, "lines": lines}
    rest = going_on(len(entries) - end, "get_wiki_page", **asked, outline=True, offset=end)
    return "\n".join([warning(document) + head, *shown, rest]).rstrip()


def attachment(file: Attachment) -> str:
    used = f"used on {listed(file.pages, _NAMESAKES_SHOWN) or 'no page'}"
    return inline(
        f"{file.path} is {file.kind} of {counted(file.size, 'byte')}, {used}. {file.why_not_shown}"
    ).rstrip()
