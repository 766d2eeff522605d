"""Finding pages' titles and aliases, and glossary terms, in prose."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from graphwiki.links.corpus import Corpus
from graphwiki.model import Passage
from graphwiki.stopwords import ENGLISH
from graphwiki.text import UNSPACED

_ASCII_BREAKS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"_+#" else 32 for byte in range(256)
).lower()
_BEYOND_ASCII = re.compile(rb"[\x80-\xff][ \x80-\xff]*")
_OTHER_BREAKS = re.compile("[\u00a0-\u00bf\u2000-\u2bff\u3000-\u3004\u3008-\u303f\uff01-\uff0f\uff1a-\uff20]")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_QUALIFIER = re.compile(r" \([^()]*\)$")
_LONGEST_NAME = 120
_GENERIC_NAME_PAGES = 200


class Mentions(NamedTuple):
    by_page: Mapping[str, str]
    """The names in each page's prose, one to a line."""
    nodes: Mapping[str, tuple[str, ...]]
    """What each name stands for. Generic names are left out."""


def generic_names(uses: Mapping[str, int]) -> set[str]:
    """Names such as "Overview", which so many pages use that they cannot mean one page each time."""
    return {name for name, pages in uses.items() if pages > _GENERIC_NAME_PAGES}


def prose_of(passages: list[Passage]) -> str:
    return "\n\n".join([passage.prose for passage in passages])


def _spaced(text: str) -> bytes:
    """Text in which every word has a space of its own on both sides, so that a match is a whole word."""
    encoded = text.encode(errors="replace")
    if not text.isascii():
        encoded = _BEYOND_ASCII.sub(_spaced_beyond_ascii, encoded)
    return b" " + encoded.translate(_ASCII_BREAKS).replace(b" ", b"  ") + b" "


def _spaced_beyond_ascii(match: re.Match[bytes]) -> bytes:
    text = _OTHER_BREAKS.sub(" ", match[0].decode().casefold())
    return _UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", text).encode()


def _pattern(name: str) -> bytes:
    return b" " + _spaced(name).strip() + b" "


def name_key(name: str) -> str:
    """Abbreviations keep their capitals, since `CAN` is not `can`."""
    return name if name.isupper() and " " not in name else name.lower()


def mentionable_names(corpus: Corpus) -> dict[str, tuple[str, ...]]:
    """The nodes that each name stands for: one page at most, and any glossary terms."""
    pages = [page for page in corpus.pages.values() if not page.ranks_last]
    named = [(name_key(name), page.path) for page in pages for name in (page.title, *page.aliases)]
    shortened = [(_QUALIFIER.sub("", name), path) for name, path in named if name.endswith(")")]
    nodes: dict[str, tuple[str, ...]] = {
        name: (path,) for name, path in (_only_holders(shortened) | _only_holders(named)).items() if path
    }
    for term in corpus.terms:
        for name in map(name_key, term.names):
            nodes[name] = (*nodes.get(name, ()), term.node)
    return nodes


def _only_holders(named: list[tuple[str, str]]) -> dict[str, str]:
    """Each name's page, or "" where several pages have the name."""
    holders: dict[str, str] = {}
    for name, path in named:
        if holders.setdefault(name, path) != path:
            holders[name] = ""
    return holders


def _is_distinctive(name: str) -> bool:
    shortest = 2 if name.isupper() or _UNSPACED_RUN.match(name) else 3
    is_common = len(name) < 20 and ENGLISH.issuperset(name.split())
    return shortest <= len(name) <= _LONGEST_NAME and not is_common and any(map(str.isalpha, name))


def possible_in(prose: str, names: Iterable[str]) -> list[str]:
    """The names that their first and last letters do not rule out. For a few pages, that is few names."""
    text = prose.casefold()
    pieces = {text[start : start + 4] for start in range(len(text))}

    def may_occur(piece: str) -> bool:
        return piece.lower() in pieces or not (len(piece) == 4 and piece.isascii() and piece.isalnum())

    return [name for name in names if may_occur(name[-4:]) and may_occur(name[:4])]


class MentionFinder:
    def __init__(self, names: Iterable[str]) -> None:
        singular: dict[bytes, list[str]] = defaultdict(list)
        for name in sorted(filter(_is_distinctive, names)):
            singular[_pattern(name)].append(name)
        plural = {
            pattern[:-1] + b"s ": names for pattern, names in singular.items() if pattern.count(b"  ") < 3
        }
        patterns: Mapping[bytes, list[str]] = plural | singular
        self._names = list(patterns.values())
        self._automaton = BytesAhoCorasick(patterns, MatchKind.LeftmostLongest)

    def find(self, prose: str) -> list[str]:
        """The names in the prose, each once. A name within a longer one does not count."""
        numbers = {match[0] for match in self._automaton.find_matches_as_indexes(_spaced(prose))}
        names = {name for number in numbers for name in self._names[number]}
        # The patterns have neither the capitals of "CAN" nor the dot of ".NET".
        return sorted(name for name in names if (name[0].isalnum() and not name.isupper()) or name in prose)


@lru_cache(maxsize=4_096)
def name_pattern(*names: str) -> re.Pattern[str]:
    """Matches any of the names at the start of a word, whatever stands between its words."""
    spelt = [r"[\W_]{0,3}".join(map(re.escape, re.findall(r"[^\W_]+[+#]*", name)[:20])) for name in names]
    return re.compile(r"(?<![a-z0-9])(?:" + ("|".join(filter(None, spelt)) or "(?!)") + ")", re.IGNORECASE)


def find_name(passages: list[Passage], names: list[str]) -> tuple[Passage, int] | None:
    """The first passage whose prose has one of the names, and where."""
    pattern = name_pattern(*names)
    first_words = {word[0].lower() for name in names if (word := re.search(r"[^\W_]+", name))}
    for passage in passages:
        lowered = (
            passage.prose.lower()
        )  # a plain search is far quicker than the pattern at ruling a passage out
        if any(word in lowered for word in first_words) and (match := pattern.search(passage.prose)):
            return passage, match.start()
    return None
