"""The one analyzer, for pages and queries alike.

Text becomes two streams of terms. The first is its words in order, so that phrases can be matched.
The second has other ways to find them: an identifier whole, the parts of a camelCase word, and the
single characters of unspaced scripts.
"""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from graphwiki.stopwords import ENGLISH
from graphwiki.text import UNSPACED

_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_WORD = rf"{_LETTER}++(?:(?<![^\W\d_]{{4}})(?<=[A-Za-z])(?:\+\+|#)(?![A-Za-z]))?"
_PIECE = re.compile(rf"([{UNSPACED}]++)|{_WORD}(?:(?:[./\\-]|_++|::){_WORD})*+")
_WORDS = re.compile(_WORD)
_CAMEL_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_ACCENT = re.compile("(?<=[^\u0438\u0418])[\u0300-\u036f]+|[\u00ad\u200b-\u200d\u2060\ufe00-\ufe0f]")
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_UNSTEMMED = ("japanese", "korean", "chinese", "none")
_WITH_STOP_WORDS = (
    "danish", "dutch", "finnish", "french", "german", "hungarian", "italian", "norwegian", "portuguese",
    "russian", "spanish", "swedish",
)  # fmt: skip
_LONGEST_TERM = 100


class Piece(NamedTuple):
    """A word, an identifier such as `max_size`, or a run of unspaced text."""

    written: str
    words: list[str]
    """Folded, not stemmed."""
    wholes: list[str]
    parts: list[str]
    is_unspaced: bool = False


def _plain(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))


def _lower(word: str) -> str:
    return word.lower() if word.isascii() else word.casefold().translate(_STROKES)


def pieces(text: str) -> list[Piece]:
    found = []
    for match in _PIECE.finditer(_plain(text)):
        written = match[0]
        if match[1]:
            pairs = [written[start : start + 2] for start in range(len(written) - 1)]
            found.append(Piece(written, pairs or [written], [], list(written) if pairs else [], True))
        elif written.isalpha() and (written.islower() or written.istitle()):
            found.append(Piece(written, [_lower(written[:_LONGEST_TERM])], [], []))
        else:
            words = [word[:_LONGEST_TERM] for word in _WORDS.findall(written)]
            camels = (
                _CAMEL_PART.findall(word) for word in words if word.isascii() and not word[1:].islower()
            )
            parts = [part.lower() for split in camels if len(split) > 1 for part in split]
            wholes = _wholes(_lower(written)) if len(words) > 1 else []
            found.append(Piece(written, list(map(_lower, words)), wholes, parts))
    return found


def _wholes(compound: str) -> list[str]:
    """`a/b.c_d` is found as itself, as `b.c_d` and as `c_d`. `put-away` is also `putaway`."""
    if compound.replace("-", "").isalpha():
        return [compound.replace("-", "")[:_LONGEST_TERM]]
    compound = compound.replace("\\", "/")
    segments = re.split("/|::", compound)
    names = [name for segment in segments for name in segment.split(".")]
    versions = [compound[1:]] if compound[0] == "v" and compound[1].isdigit() else []
    wholes = dict.fromkeys([compound, *segments, *names, *versions])
    return [whole for whole in wholes if not whole.isalnum() and len(whole) <= _LONGEST_TERM]


class _Memory(dict[str, str]):
    """The terms of each run of text between spaces. Most recur, so most text costs one look-up a word."""

    def __init__(self, stem: Callable[[str], str]) -> None:
        self._stem = stem
        self._stems: dict[str, str] = {}
        self.extras: dict[str, str] = {}
        self.new_words: list[str] = []

    def __missing__(self, chunk: str) -> str:
        words: list[str] = []
        extras: list[str] = []
        for piece in pieces(chunk):
            words += piece.words
            extras += piece.wholes + piece.parts
        if extras:
            self.extras[chunk] = self._stemmed(extras)
        terms = self[chunk] = self._stemmed(words)
        return terms

    def _stemmed(self, words: list[str]) -> str:
        for word in words:
            if word not in self._stems:
                self._stems[word] = self._stem(word)
                self.new_words.append(word)
        return " ".join([self._stems[word] for word in words])


class Analyzer:
    def __init__(self, language: str) -> None:
        self._stemmer = None if language in _UNSTEMMED else _word_filter(Filter.stemmer(language))
        self._stop_filter = _word_filter(Filter.stopword(language)) if language in _WITH_STOP_WORDS else None
        self._memory = _Memory(self.stem)

    def stem(self, word: str) -> str:
        return self._stemmer.analyze(word)[0] if self._stemmer and word.isalpha() else word

    def is_stop_word(self, word: str) -> bool:
        return word in ENGLISH or (self._stop_filter is not None and not self._stop_filter.analyze(word))

    def phrase(self, text: str) -> str:
        """The first stream, with one space between the terms."""
        return " ".join(filter(None, map(self._memory.__getitem__, text.split())))

    def terms(self, text: str) -> str:
        """Both streams, with spaces between the terms."""
        memory, chunks = self._memory, text.split()
        words = " ".join(map(memory.__getitem__, chunks))
        return f"{words} {' '.join(filter(None, map(memory.extras.get, chunks)))}"

    def take_new_words(self) -> list[str]:
        """The unstemmed words that were first seen since the last call."""
        words, self._memory.new_words = self._memory.new_words, []
        return words

    def forget_beyond(self, chunks: int) -> None:
        if len(self._memory) > chunks:
            self._memory = _Memory(self.stem)  # replaced and not cleared, since other threads may be using it


def _word_filter(step: Filter) -> TextAnalyzer:
    return TextAnalyzerBuilder(Tokenizer.raw()).filter(step).build()
