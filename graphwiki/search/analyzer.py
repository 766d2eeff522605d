"""The one analyzer, for pages and queries alike.

Text becomes two streams of terms. The first is its words in order, so that phrases can be matched.
The second has other ways to find them: an identifier whole, the parts of a camelCase word, the stem
of a word with its accents, and the single characters of unspaced scripts.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from graphwiki.languages import COMPOUNDING, STEMMED, common_words
from graphwiki.stopwords import ENGLISH
from graphwiki.text import UNSPACED, composed

# The alphabets with their combining marks, which \w leaves out, and without their punctuation.
_LETTER = (
    "[0-9A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u0588\u05d0-\u05f2\u0620-\u0669\u066e-\u06d3\u06d5-\u0963"
    "\u0966-\u0dff\u1000-\u135f\u1380-\u1fff\u2c00-\u2dff]"
)
_WORD = rf"{_LETTER}++(?:(?=[+#])(?<![A-Za-z]{{4}})(?<=[A-Za-z])(?:\+\+|#)(?![A-Za-z]))?"
_PIECE = re.compile(rf"([{UNSPACED}]++)|(?:{_WORD}(?:[./\\-]|_++|::))*{_WORD}")
_JOINER = re.compile(r"[./\\_:-]+")
_JOINERS = "./\\_:-"
_JOINER_BYTES = _JOINERS.encode()
_BREAKS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in _JOINERS + "+#" else 32 for byte in range(256)
)
_SIMPLE_BYTES = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "+#\0" else 32 for byte in range(256)
).lower()
_ASCII = bytes(range(128))
_FEW_LETTERS = 12
_BEYOND_ASCII = re.compile("[^\0-\x7f][^\0-\x7f]*+")
_CAMEL_WORD = re.compile(
    r"(?<![^\W_])(?=[A-Za-z\d]*?(?:[a-z\d][A-Z][A-Za-z]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}))[A-Za-z\d]++(?![^\W_])"
)
_CAMEL_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_OPTIONAL_MARKS = (
    "\u0300-\u0305\u0307-\u036f\u0483-\u0487\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640"
    "\u064b-\u065f\u0670\u06d6-\u06ed\u0711\u0730-\u074a\u093c\u0951-\u0954\u1ab0-\u1aff\u1dc0-\u1dff"
)
"""Accents, stress marks, Hebrew and Syriac points, Arabic vowel signs and stretching, and the nukta."""
_INVISIBLE = "\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f"
# The breve makes another letter of the Cyrillic i.
_ACCENT = re.compile(f"[{_OPTIONAL_MARKS}{_INVISIBLE}]+|(?<![\u0438\u0418])\u0306")
_ACCENTED_WORD = re.compile("[a-z]*+[\u00df-\u00f6\u00f8-\u024f][a-z\u00df-\u00f6\u00f8-\u024f]*+")
_BY_SCRIPT = {
    "\u0370": "greek",
    "\u0400": "russian",
    "\u0530": "",
    "\u0600": "arabic",
    "\u0700": "",
    "\u0b80": "tamil",
    "\u0c00": "",
}
"""From each letter on, the language whose stemmer a word gets, whatever the wiki's own is."""
_SCRIPT_STARTS = list(_BY_SCRIPT)
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_WITH_STOP_WORDS = (
    "danish", "dutch", "finnish", "french", "german", "hungarian", "italian", "norwegian", "portuguese",
    "russian", "spanish", "swedish",
)  # fmt: skip
_ASIDE = "\0"
"""Stands on both sides of a chunk's terms for the second stream."""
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


def simplified(text: str) -> str:
    """Text as terms are spelt: in lower case, without accents, and with spaces for punctuation."""
    if not text.isascii():
        others = set(text.encode(errors="replace").translate(None, _ASCII).decode())
        if len(others) > _FEW_LETTERS:
            text = _BEYOND_ASCII.sub(lambda run: _simplified_run(run[0]), text)
        else:  # such as a few quotation marks, which are not worth a walk through the text
            for letter in others:
                text = text.replace(letter, _simplified_run(letter))
    return text.encode(errors="replace").translate(_SIMPLE_BYTES).decode()


@lru_cache(maxsize=20_000)
def _simplified_run(run: str) -> str:
    return re.sub("[\u2010-\u206f\u3000-\u3003«»]", " ", _lower(_plain(run)))


def pieces(text: str) -> list[Piece]:
    return [_unspaced(match[0]) if match[1] else _spaced(match[0]) for match in _PIECE.finditer(_plain(text))]


def _unspaced(run: str) -> Piece:
    pairs = [run[start : start + 2] for start in range(len(run) - 1)]
    return Piece(run, pairs or [run], [], list(run) if pairs else [], is_unspaced=True)


def _spaced(written: str) -> Piece:
    lower = _lower(written)
    words = _JOINER.split(lower)
    if len(lower) > _LONGEST_TERM:
        words = [word[:_LONGEST_TERM] for word in words]
    parts = []
    if lower[1:] != written[1:]:
        parts = [part for word in _JOINER.split(written[: 2 * _LONGEST_TERM]) for part in _camel_parts(word)]
    return Piece(written, words, _wholes(lower) if len(words) > 1 else [], parts)


@lru_cache(maxsize=20_000)
def _camel_parts(word: str) -> list[str]:
    return " ".join(_CAMEL_PART.findall(" ".join(_CAMEL_WORD.findall(word)))).lower().split()


def _wholes(compound: str) -> list[str]:
    """`a/b.c_d` is found as itself, as `b.c_d` and as `c_d`. `put-away` is also `putaway`."""
    if compound.replace("-", "").isalpha():
        return [compound.replace("-", "")[:_LONGEST_TERM]]
    compound = compound.replace("\\", "/")
    wholes = [compound]
    if "/" in compound or ":" in compound:
        wholes += compound.replace("::", "/").split("/")
    if "." in compound:
        wholes += [name for segment in wholes[1:] or wholes for name in segment.split(".")]
        wholes += [compound[1:]] if compound[0] == "v" and compound[1].isdigit() else []
    return [whole for whole in dict.fromkeys(wholes) if not whole.isalnum() and len(whole) <= _LONGEST_TERM]


def _spaced_out(terms: Iterable[str]) -> str:
    return text + " " if (text := " ".join(filter(None, terms))) else ""


class _Stems(dict[str, str]):
    def __init__(self, stem: Callable[[str], str]) -> None:
        self._stem = stem
        self.new_words: list[str] = []

    def __missing__(self, word: str) -> str:
        self.new_words.append(word)
        stem = self[word] = self._stem(word)
        return stem


class _Memory(dict[bytes, str]):
    """The terms of each run of text between breaks. Most recur, so most text costs one look-up a word."""

    def __init__(self, analyzer: "Analyzer") -> None:
        self.stems = _Stems(analyzer.stem)
        self._accented_stems = analyzer.accented_stems

    def __missing__(self, chunk: bytes) -> str:
        text, stem = chunk.decode(), self.stems.__getitem__
        if chunk.isalnum() and (chunk.islower() or chunk.istitle() or chunk.isdigit()):
            terms = stem(text[:_LONGEST_TERM].lower()) + " "
        elif (bare := chunk.strip(_JOINER_BYTES)) != chunk:
            terms = self[bare]
        else:
            words, extras = [], []
            for piece in pieces(text):
                words += piece.words
                extras += piece.wholes + piece.parts
            terms = _spaced_out(map(stem, words))
            if aside := [*map(stem, extras), *self._accented_stems(text).values()]:
                terms += f"{_ASIDE}{_spaced_out(aside)}{_ASIDE}"
        self[chunk] = terms
        return terms


class Analyzer:
    """Turns text into terms for one language, and remembers what it has worked out."""

    def __init__(self, language: str) -> None:
        own = language if language in STEMMED.values() and language not in _BY_SCRIPT.values() else "english"
        languages = [own, *_BY_SCRIPT.values()] if language != "none" else [""] * (len(_BY_SCRIPT) + 1)
        self.joins_words = language in COMPOUNDING
        self._stemmers = [_word_filter(Filter.stemmer(each)) if each else None for each in languages]
        self._stop_filters = [
            _word_filter(Filter.stopword(each)) for each in languages if each in _WITH_STOP_WORDS
        ]
        self._has_own_filter = languages[0] in _WITH_STOP_WORDS
        self._common_words = {simplified(word) for word in common_words(own)}
        self._minds_accents = languages[0] not in ("english", "")
        self._memory = _Memory(self)

    def stem(self, word: str) -> str:
        stemmer = self._stemmers[0 if word.isascii() else bisect_right(_SCRIPT_STARTS, word[0])]
        return stemmer.analyze(word)[0] if stemmer and word.isalpha() else word

    def accented_stems(self, text: str) -> dict[str, str]:
        """By the plain stem of each accented word, the other that the stemmer gives when it sees the accents.

        With both, a word is found without its accents and in its other forms.
        """
        words = (
            _ACCENTED_WORD.findall(composed(text).lower())
            if self._minds_accents and not text.isascii()
            else ()
        )
        stems = ((self.stem(simplified(word)), simplified(self.stem(word))) for word in words)
        return {plain: other for plain, other in stems if other != plain and other.isalpha()}

    def is_stop_word(self, word: str) -> bool:
        """It must have its accents, unless it is one of the very commonest."""
        if word in ENGLISH or word in self._common_words:
            return True
        filters = self._stop_filters[: self._has_own_filter] if word.isascii() else self._stop_filters
        return any(not stop_filter.analyze(word) for stop_filter in filters)

    def _streams(self, text: str) -> list[str]:
        """Stretches of the first stream and of the second, in turn."""
        chunks = text.encode(errors="replace").translate(_BREAKS).split()
        return "".join(map(self._memory.__getitem__, chunks)).split(_ASIDE)

    def phrase(self, text: str) -> str:
        """The first stream, with one space between the terms."""
        return "".join(self._streams(text)[::2])[:-1]

    def terms(self, text: str) -> str:
        """Both streams, with one space after each term."""
        stretches = self._streams(text)
        return "".join(stretches[::2] + stretches[1::2])

    def take_new_words(self) -> list[str]:
        """The unstemmed words that were first seen since the last call."""
        stems = self._memory.stems
        words, stems.new_words = stems.new_words, []
        return words

    def forget_beyond(self, chunks: int) -> None:
        if len(self._memory) > chunks:
            self._memory = _Memory(self)  # replaced and not cleared, since other threads may be using it


def _word_filter(step: Filter) -> TextAnalyzer:
    return TextAnalyzerBuilder(Tokenizer.raw()).filter(step).build()
