"""Names in code, such as `while`, `??`, `@import` and `<hr>`. They are matched as they are spelt."""

import re
from collections.abc import Iterable

_NAME = re.compile(r"[^\w\s]{1,4}|[^\w\s]{0,3}[a-z][a-z0-9-]{0,29}>?")
_MARKED = re.compile(
    r"(?<![^\s(])(?:<[a-z][\w-]*+ ?/?>|(?:@|::?|--|\$)[a-z][\w-]*+)|(?<=\()[^\w\s()]{1,4}(?=\))"
)
_DECORATION = re.compile(r"\(\)$|(?<=\w) ?/(?=>$)|(?<=^<)/")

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


def name_terms(written: Iterable[str]) -> str:
    """As they are indexed, each followed by a space."""
    return "".join([f"{PREFIX}{name} " for name in map(name_of, written) if name])


def has_name(text: str, name: str) -> bool:
    before, after = (r"(?<![\w-])" * name[0].isalnum(), r"(?![\w-])" * name[-1].isalnum())
    return name in (lower := text.lower()) and bool(re.search(before + re.escape(name) + after, lower))
