"""The syntax of Python-Markdown, with the extensions that MkDocs sites commonly use."""

import re
import unicodedata
from urllib.parse import quote

from graphwiki import limits
from graphwiki.dialects.slugs import unmarked_slug
from graphwiki.dialects.syntax import ANY_ID, ID_SCHEME, blanked, empty_tag, include_tag, rewrite

_REFERENCE = r"(?<![\]\w!\\])\[(?P<text>(?:[^\[\]\n`]|`[^`\n]*+`){1,300}+)\]\[(?P<id>[^\[\]\n]{0,300}+)\]"
_ICON = re.compile(r"(?<![\w:]):[a-z][a-z0-9_+-]*+:(?![\w:])")
_BLOCK_OPENER = re.compile(r"""( *+)(!!!|\?\?\?\+?|===[!+]*+) ++(?=\S)[^"]*+(?:"(.*)")?""")
_FENCE_LINE = re.compile(r" *+(`{3,}+|~{3,}+)([^`]*+)$")
_SYNTAX = "|".join(
    [
        r"""^[ \t]*+-++8<-++ ++["'](?P<snippet>[^"'\n]++)["']""",
        r"^::: ++(?P<object>[\w.:-]++) *+$(?:\n[ \t].*+)*+",
        r"""\{%\s*+include(?:-markdown)?\s++["'](?P<included>[^"'\n]++)[^%]{0,1000}+%\}""",
        r"<!-- \w++:\w++ (?P<hook_argument>[\w.-]++) -->",
        r"<\w++[^<>]{0,300}? markdown\b[^<>]{0,300}+>",
    ]
)


def unicode_slug(heading: str) -> str:
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", _ICON.sub("", heading)).strip().lower())


def ascii_slug(heading: str) -> str:
    return unicode_slug(unicodedata.normalize("NFKD", heading).encode("ascii", "ignore").decode())


def pymdownx_slug(heading: str) -> str:
    return unmarked_slug(_ICON.sub("", heading).strip())


def _tab_anchors(title: str, heading: str) -> str:
    slug = pymdownx_slug(title)
    return empty_tag("id", slug) + empty_tag("id", f"{ascii_slug(heading)}-{slug}")


def _without_block_indents(text: str) -> str:
    """Bring what admonitions and tabs hold out to their own level, where it is not taken for code."""
    lines: list[str] = []
    open_blocks: list[int] = []
    fence, fence_start, heading = "", 0, ""
    for written in text.split("\n"):
        line = written.expandtabs(4)
        while open_blocks and line.strip() and not line.startswith(" " * open_blocks[-1]):
            open_blocks.pop()
            if fence:  # left open by its block, which to Python-Markdown makes it no fence
                fence = lines[fence_start] = ""
        if fence_line := _FENCE_LINE.match(line):
            if not fence:
                fence, fence_start = fence_line[1], len(lines)
            elif fence_line[1].startswith(fence) and not fence_line[2].strip():
                fence = ""
        opener = None if fence else _BLOCK_OPENER.match(line)
        if opener:
            title = opener[3] or ""
            line = opener[1] + title + (_tab_anchors(title, heading) if opener[2].startswith("=") else "")
        elif not fence and line.startswith("#"):
            heading = line.partition(" {")[0].partition(" <")[0].strip("# ")[: limits.TITLE_CHARS]
        lines.append(_outdented(line if opener else written, 4 * len(open_blocks)))
        if opener:
            open_blocks.append(len(opener[1]) + 4)
    return "\n".join(lines)


def _outdented(line: str, columns: int) -> str:
    """Without so many columns of indentation. Any other tab stays, as code may need it."""
    taken = position = 0
    while taken < columns and position < len(line):
        taken, position = taken // 4 * 4 + 4 if line[position] == "\t" else taken + 1, position + 1
    return line[position:]


def _plain(match: re.Match[str]) -> str:
    if file := match["snippet"] or match["included"]:
        return include_tag(*([file] if "://" in file else file.split(":", 1))) + blanked(match)
    if name := match["object"]:
        # mkdocstrings gives an id to the object and to each of its members.
        return empty_tag("id", ANY_ID if name.startswith("mkdocs-") else name + ANY_ID) + blanked(match)
    if match["hook_argument"]:
        # A build hook's shortcode, which mostly renders its argument with that for an id.
        return empty_tag("id", match["hook_argument"])
    anchor = re.search(r"""\bid=["']([^"'\n]+)""", match[0])
    return (empty_tag("id", anchor[1]) if anchor else "") + blanked(match)


def prepare(text: str) -> str:
    return rewrite(_without_block_indents(text), _SYNTAX, _plain)


def prepare_with_autorefs(text: str) -> str:
    """`[text][id]`, where the page does not define `id`, links to that id on any page."""
    defined = {name.lower() for name in re.findall(r"(?m)^ *+\[([^\]\n]++)\]:", text)}

    def plain(match: re.Match[str]) -> str:
        name = match["id"] or match["text"]
        return (
            match[0] if name.lower() in defined else f"[{match['text']}]({ID_SCHEME}{quote(name.strip('`'))})"
        )

    return rewrite(prepare(text), _REFERENCE, plain)
