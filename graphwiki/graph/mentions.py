"""Finding pages' titles and aliases, and glossary terms, in prose."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import compress, count, pairwise
from typing import Any, NamedTuple

from graphwiki.links.corpus import Corpus
from graphwiki.model import Passage
from graphwiki.stopwords import ENGLISH
from graphwiki.text import UNSPACED, is_abbreviation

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


def _words(text: str) -> list[bytes]:
    """In lower case. Two breaks in a row, as at a sentence's end, leave an empty word that no name spans."""
    encoded = text.encode(errors="replace")
    if not text.isascii():
        encoded = _BEYOND_ASCII.sub(_spaced_beyond_ascii, encoded)
    return encoded.translate(_ASCII_BREAKS).split(b" ")


def _spaced_beyond_ascii(match: re.Match[bytes]) -> bytes:
    text = _OTHER_BREAKS.sub(" ", match[0].decode().casefold())
    return _UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", text).encode()


def _name_words(name: str) -> list[bytes]:
    return b" ".join(_words(name)).strip().split(b" ")


def name_key(name: str) -> str:
    return name if is_abbreviation(name) else name.lower()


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
        self._by_word: dict[bytes, list[str]] = {}
        self._by_opening: dict[tuple[bytes, bytes], dict[bytes | None, Any]] = {}
        """A tree of the longer names, word by word from their first two. Under None are those that end."""
        spelt = [(_name_words(name), name) for name in sorted(filter(_is_distinctive, names))]
        for words, name in spelt:
            self._holders(words).append(name)
        plurals = [
            (self._holders([*words[:-1], words[-1] + b"s"]), name) for words, name in spelt if len(words) <= 3
        ]
        for holders, name in [each for each in plurals if not each[0]]:
            holders.append(name)

    def _holders(self, words: list[bytes]) -> list[str]:
        if len(words) == 1:
            return self._by_word.setdefault(words[0], []) if words[0] else []
        node = self._by_opening.setdefault((words[0], words[1]), {})
        for word in words[2:]:
            node = node.setdefault(word, {})
        holders: list[str] = node.setdefault(None, [])
        return holders

    def find(self, prose: str) -> list[str]:
        """The names in the prose, each once. A name within a longer one does not count."""
        words, names, end = _words(prose), set(), 0
        starts = list(compress(count(), map(self._by_opening.__contains__, pairwise(words))))
        words.append(b"\n")  # which no name has, so that a walk stops at the text's end
        for start in starts:
            if start >= end:
                position, longest = start + 2, None
                node: Any = self._by_opening[words[start], words[start + 1]]
                while node:
                    if None in node:
                        longest, end = node[None], position
                    node = node.get(words[position])
                    position += 1
                if longest:
                    names.update(longest)
                    words[start:end] = [b""] * (end - start)
        for word in self._by_word.keys() & words:
            names.update(self._by_word[word])
        # The words have neither the capitals of "CAN" nor the dot of ".NET".
        return sorted(
            name
            for name in names
            if (says(prose, name) if is_abbreviation(name) else name[0].isalnum() or name in prose)
        )


def says(text: str, name: str) -> bool:
    return (not is_abbreviation(name) or name in text) and bool(name_pattern(name).search(text))


@lru_cache(maxsize=4_096)
def name_pattern(*names: str) -> re.Pattern[str]:
    """Matches any of the names at the start of a word, and an abbreviation only whole and in capitals."""

    def spelt(name: str) -> str:
        words = r"[\W_]{0,3}".join(map(re.escape, re.findall(r"[^\W_]+[+#]*", name)[:20]))
        return words and (f"(?-i:{words}s?)(?![a-z0-9_])" if is_abbreviation(name) else words)

    choices = "|".join(filter(None, map(spelt, names))) or "(?!)"
    return re.compile(f"(?<![a-z0-9])(?:{choices})", re.IGNORECASE)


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
