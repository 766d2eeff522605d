"""Finding pages' titles and aliases, and glossary terms, in prose."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain, compress, count, pairwise
from typing import Any

from graphwiki.model import Passage
from graphwiki.stopwords import ENGLISH
from graphwiki.text import UNSPACED, is_abbreviation

_ASCII_BREAKS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"_+#" else 32 for byte in range(256)
).lower()
_ALL_BUT_CAPITALS = bytes(byte if 65 <= byte <= 90 else 32 for byte in range(256))
_BEYOND_ASCII = re.compile(rb"[\x80-\xff][ \x80-\xff]*")
_OTHER_BREAKS = re.compile("[\u00a0-\u00bf\u2000-\u2bff\u3000-\u3004\u3008-\u303f\uff01-\uff0f\uff1a-\uff20]")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_LONGEST_NAME = 120
_LONGEST_WITH_A_PLURAL = 3


def name_key(name: str) -> str:
    return name if is_abbreviation(name) else name.lower()


def is_distinctive(name: str) -> bool:
    shortest = 2 if name.isupper() or _UNSPACED_RUN.match(name) else 3
    is_common = len(name) < 20 and ENGLISH.issuperset(name.split())
    return shortest <= len(name) <= _LONGEST_NAME and not is_common and any(map(str.isalpha, name))


def _spaced(text: str) -> bytes:
    encoded = text.encode(errors="replace")
    return encoded if text.isascii() else _BEYOND_ASCII.sub(_spaced_beyond_ascii, encoded)


def _spaced_beyond_ascii(match: re.Match[bytes]) -> bytes:
    text = _OTHER_BREAKS.sub(" ", match[0].decode().casefold())
    return _UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", text).encode()


def _words(spaced: bytes) -> list[bytes]:
    """In lower case. Two breaks in a row, as at a sentence's end, leave an empty word that no name spans."""
    return spaced.translate(_ASCII_BREAKS).split(b" ")


def _capitals(spaced: bytes) -> set[bytes]:
    return set(spaced.translate(_ALL_BUT_CAPITALS).split())


def _forms(name: str) -> list[list[bytes]]:
    """A name's words, then those of its plural if it has one."""
    words = _spaced(name).translate(_ASCII_BREAKS).strip().split(b" ")
    plural = [[*words[:-1], words[-1] + b"s"]] if len(words) <= _LONGEST_WITH_A_PLURAL else []
    return [words, *plural] if words[0] else []


def openings_of_name(name: str) -> list[str]:
    """The first word or two of each of its forms. A text that has none of these does not have the name."""
    return [b" ".join(words[:2]).decode() for words in _forms(name)]


def openings_in(prose: str) -> Iterator[str]:
    words = _words(_spaced(prose))
    return map(bytes.decode, {*words, *map(b" ".join, pairwise(words))})


def prose_of(passages: list[Passage]) -> str:
    return "\n\n".join([passage.prose for passage in passages if passage.prose])


class NameFinder:
    """Finds any of a set of names, as whole words. A name within a longer one does not count."""

    def __init__(self, names: Collection[str]) -> None:
        self._by_word: dict[bytes, list[str]] = {}
        self._by_opening: dict[tuple[bytes, bytes], dict[bytes | None, Any]] = {}
        """A tree of the longer names, word by word from their first two. Under None are those that end."""
        self._capitals = {
            name: _capitals(_spaced(name)) for name in names if is_abbreviation(name) or not name[0].isalnum()
        }
        """For each name that its words do not tell apart, those of them that must be in capitals."""
        forms = [(name, _forms(name)) for name in names]
        for name, own in forms:
            for words in own[:1]:
                self._names_at(words).append(name)
        plurals = [(self._names_at(words), name) for name, own in forms for words in own[1:]]
        for holders, name in [each for each in plurals if not each[0]]:
            holders.append(name)

    def _names_at(self, words: list[bytes]) -> list[str]:
        if len(words) == 1:
            return self._by_word.setdefault(words[0], [])
        node = self._by_opening.setdefault((words[0], words[1]), {})
        for word in words[2:]:
            node = node.setdefault(word, {})
        names: list[str] = node.setdefault(None, [])
        return names

    def in_passages(self, passages: list[Passage]) -> dict[str, int]:
        """Each name in the passages' prose, with the line of the file on which it first stands."""
        found = self.find(prose_of(passages))
        lines = list(chain.from_iterable([passage.lines for passage in passages])) if found else []
        return {name: lines[min(number, len(lines) - 1)] for name, number in found.items()}

    def find(self, prose: str) -> dict[str, int]:
        """Each name in the prose, with how many lines that are not empty come before it."""
        prose = prose.replace("\n\n", " \n")
        spaced = _spaced(prose)
        found: dict[str, int] = {}
        words = _words(spaced)
        places = self._first_places(words)
        number = offset = line = 0
        for start in sorted(places):
            end = offset + len(b"".join(words[number:start])) + start - number
            number, offset, line = start, end, line + spaced.count(b"\n", offset, end)
            for name in places[start]:
                found.setdefault(name, line)
        # The words have neither the capitals of "CAN" nor the dot of ".NET".
        doubtful = self._capitals.keys() & found
        capitals = _capitals(spaced) if doubtful else set()
        for name in doubtful:
            if not self._capitals[name] <= capitals or (position := position_of(name, prose)) < 0:
                del found[name]
            else:
                found[name] = prose.count("\n", 0, position)
        return found

    def _first_places(self, words: list[bytes]) -> dict[int, list[str]]:
        """By the number of the word at which they start. This sees every word of a wiki, hence few loops."""
        openings, singles = self._by_opening, self._by_word
        starts = list(compress(count(), map(openings.__contains__, pairwise(words))))
        words = [*words, b"\n"]  # which no name has, so that a walk stops at the text's end
        longer: dict[int, tuple[int, list[str]]] = {}
        end = 0
        for start in starts:
            if start >= end:
                position, longest = start + 2, None
                node: Any = openings[words[start], words[start + 1]]
                while node:
                    if None in node:
                        longest, end = node[None], position
                    node = node.get(words[position])
                    position += 1
                if longest:
                    words[start:end] = [b""] * (end - start)
                    longer.setdefault(id(longest), (start, longest))
        places = dict(longer.values())
        # Each of the one-word names is looked for only from where the one before it was found.
        start = 0
        for word in dict.fromkeys(filter(singles.__contains__, words)):
            places[start := words.index(word, start)] = singles[word]
        return places


def position_of(name: str, text: str) -> int:
    """Where a name first stands exactly as it is spelt, and not inside a longer word. -1 if nowhere."""
    position = -1
    while (position := text.find(name, position + 1)) >= 0:
        before, after = text[position - 1 : position], text[position + len(name) : position + len(name) + 2]
        edges = (before if name[0].isalnum() else "") + after.removeprefix("s")[:1]
        if not any(
            letter == "_" or (letter.isalnum() and not _UNSPACED_RUN.match(letter)) for letter in edges
        ):
            break
    return position


@lru_cache(maxsize=1_024)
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
        # A plain search is far quicker than the pattern at ruling a passage out.
        lowered = passage.prose.lower()
        if any(word in lowered for word in first_words) and (match := pattern.search(passage.prose)):
            return passage, match.start()
    return None
