"""Names in code, such as `while`, `??`, `@import` and `<hr>`. They are matched as they are spelt."""

import re
from collections.abc import Callable, Iterable
from itertools import zip_longest

from graphwiki.search.analyzer import Piece

_NAME = re.compile(r"[^\w\s]{1,4}|[^\w\s]{0,3}[a-z][a-z0-9-]{0,29}>?")
_MARKED = re.compile(
    r"(?<![^\s(])(?:<[a-z][\w-]*+ ?/?>|(?:@|::?|--|\$)[a-z][\w-]*+)|(?<=\()[^\w\s()]{1,4}(?=\))"
)
_DECORATION = re.compile(r"\(\)$|(?<=\w) ?/(?=>$)|(?<=^<)/")
_KEYWORDS = frozenset("and as do for from having if in is on or then this when where while with".split())  # noqa: SIM905
"""Stop words that are also keywords in programming languages."""
_KINDS_OF_KEYWORD = ("loop", "statement", "keyword", "operator", "clause")
_WORDS_OF_A_BRIEF_QUERY = 2
_MOST_IN_A_QUERY = 6

BACKTICKED = re.compile("`+([^`]{1,300}+)`+")
PREFIX = "`"
"""Sets a name apart from the stemmed words in the index."""


def name_of(written: str) -> str:
    """`<HR />` is `<hr>`, and `print()` is `print`. "" for anything longer than one word."""
    name = written.lower()
    name = _DECORATION.sub("", name) if len(name) > 2 and name[-1] in ")>" else name
    return name if _NAME.fullmatch(name) else ""


def marked_names(text: str) -> list[str]:
    """Those that show what they are without backticks, as in the title "The <hr> element"."""
    return list(filter(None, map(name_of, _MARKED.findall(text.lower()))))


def names_in_query(text: str, typed: list[Piece], count: Callable[[str], int]) -> list[str]:
    """Those in backticks or angle brackets, and the symbols and keywords that the wiki has in backticks."""
    chunks, marked = text.split(), marked_names(text)
    names = [*map(name_of, BACKTICKED.findall(text)), *(name for name in marked if name[0] == "<")]
    guesses = [*marked, *(name_of(chunk) for chunk in chunks if not re.search(r"\w", chunk))]
    guesses = [name for name in guesses if len(chunks) <= _WORDS_OF_A_BRIEF_QUERY or len(name) > 1]
    for piece, following in zip_longest(typed, typed[1:]):
        if len(piece.words) == 1 and piece.words[0] in _KEYWORDS:
            if following and following.words[0].removesuffix("s") in _KINDS_OF_KEYWORD:
                names += piece.words
            elif len(typed) == 1:
                guesses += piece.words
    names += [name for name in guesses if name and count(PREFIX + name)]
    return list(dict.fromkeys(filter(None, names)))[:_MOST_IN_A_QUERY]


def name_terms(written: Iterable[str]) -> str:
    """As they are indexed, each followed by a space."""
    return "".join([f"{PREFIX}{name} " for name in map(name_of, written) if name])


def has_name(text: str, name: str) -> bool:
    before, after = (r"(?<![\w-])" * name[0].isalnum(), r"(?![\w-])" * name[-1].isalnum())
    return name in (lower := text.lower()) and bool(re.search(before + re.escape(name) + after, lower))
