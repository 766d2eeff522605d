"""Tools for rewriting a dialect's syntax outside code, without moving any line."""

import html
import re
from collections.abc import Callable
from functools import cache

REF_SCHEME = "graphwiki-ref:"
INCLUDE_SCHEME = "graphwiki-include:"
PART = "|"
"""Between an included file and the part of it that is meant."""
CODE_SCHEME = "graphwiki-code:"
NAME_SCHEME = "graphwiki-name:"
ID_SCHEME = "graphwiki-id:"
TEMPLATED = "graphwiki-template:"
"""Stands for the start of a destination that only the build can work out."""
LABEL = "label:"
"""Before an id that any page can link to."""
ANY_ID = "*"
"""At the end of an id, it stands for all that begin alike and that the build makes."""

# An unclosed fence runs to the end and a span is bounded, so no text makes these backtrack far.
_FENCE = (
    r"(?P<fenced>^(?P<indent>[ \t]*+)(?:>[ \t>]*+|[-*+] ++|\d++\. ++)?"
    r"(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+)(?P<info>.*+)"
    r"(?:\n(?![ \t>]*+(?P=fence)[`~]*+[ \t]*+$).*+)*+(?:\n.*+)?)"
)
_SPAN = r"(?P<span>(?<![`\\])(?P<ticks>`++)(?:[^\n]|\n(?!\n)){1,400}?(?<!`)(?P=ticks)(?!`))"

_DESTINATION_SO_FAR = re.compile(r"""(?:\]\(<?|\]: ++<?|(?:href|src)=["'])[^\s()"'<>]*+\Z""")

Replace = Callable[[re.Match[str]], str]


def unchanged(match: re.Match[str]) -> str:
    return match[0]


@cache
def _outside_code(pattern: str) -> re.Pattern[str]:
    return re.compile(f"{_FENCE}|{_SPAN}|{pattern}", re.MULTILINE)


def rewrite(text: str, pattern: str, replace: Replace, *, fences: Replace = unchanged) -> str:
    """Replace each match of `pattern` that is not in a fenced block or a code span."""

    def dispatch(match: re.Match[str]) -> str:
        if match["fenced"]:
            return fences(match)
        return match[0] if match["span"] else replace(match)

    if fences is unchanged and not re.search(pattern, text, re.MULTILINE):
        return text  # far quicker than telling code from prose
    return _outside_code(pattern).sub(dispatch, text)


def blanked(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def is_destination(match: re.Match[str]) -> bool:
    """Whether a match stands in a link's destination."""
    return bool(_DESTINATION_SO_FAR.search(match.string, max(match.start() - 200, 0), match.start()))


def empty_tag(attribute: str, value: str) -> str:
    """An anchor or a link with no text. The closing tag keeps it from opening an HTML block."""
    return f'<a {attribute}="{html.escape(value)}"></a>'


def include_tag(file: str, part: str = "") -> str:
    return empty_tag("href", f"{INCLUDE_SCHEME}{file}{PART}{part}")


def without_directives(text: str) -> str:
    """Reduce the `:::note[Title]` lines around an aside to their title."""
    directive = r"^[ \t]*+:{3,}+ ?[\w-]*+(?:\[(?P<bracketed>.*)\]|\{.*\})?(?P<title>.*)"
    return rewrite(text, directive, lambda match: (match["bracketed"] or match["title"]).strip())


def with_citations_escaped(text: str) -> str:
    """`[[1]](url)` is a link whose text is in brackets, but the parser would take it for a wikilink."""
    citation = r"\[\[(?P<label>[^\[\]\n]{1,200}+)\]\](?=\([^\s()/.#]{0,300}+[/.#][^\s()]{0,2000}+[( )])"
    return rewrite(text, citation, lambda match: f"[\\[{match['label']}\\]]")
