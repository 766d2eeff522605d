"""A query as typed, to weighted terms that the wiki has. No character is an operator but the quote."""

import math
import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from jellyfish import damerau_levenshtein_distance

from graphwiki.search import weights
from graphwiki.search.analysis import Analyzer, Piece, pieces
from graphwiki.search.index import SearchIndex
from graphwiki.search.synonyms import Phrase

_QUOTED = re.compile(r'(?<!\w)["“„「]([^"“”„「」]{1,300})["”“」]')
_MOST_TERMS = 40
_MOST_REPAIRS = 6
_LONGEST_NAME = 12
_LONGEST_SYNONYM = 6
_COMPLETIONS = 4
_WORDS_BESIDE_A_REQUIRED_PHRASE = 3


@dataclass
class ParsedQuery:
    phrases: dict[Phrase, float] = field(default_factory=dict)
    """Single terms and runs of them, with their weights."""
    rarity: dict[str, float] = field(default_factory=dict)
    """Each single term's inverse document frequency."""
    sequence: list[str] = field(default_factory=list)
    """All its words in order, stop words too, with typos mended."""
    names: list[Phrase] = field(default_factory=list)
    """The query whole, and without the stop words at its ends."""
    required: list[Phrase] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)

    def term_weights(self) -> dict[str, float]:
        return {term: self.phrases[(term,)] * rarity for term, rarity in self.rarity.items()}


class _Word(NamedTuple):
    term: str
    is_stop: bool


class QueryParser:
    def __init__(
        self, text: str, analyzer: Analyzer, index: SearchIndex, synonyms: dict[Phrase, set[Phrase]]
    ) -> None:
        self._analyzer = analyzer
        self._index = index
        self._repairs = 0
        self.query = ParsedQuery()
        quoted = [pieces(match) for match in _QUOTED.findall(text)]
        protected = {word for phrase in quoted for piece in phrase for word in piece.words}
        typed = pieces(text)
        content = [piece for piece in typed if not self._is_stop(piece)] or typed
        self._keeps_stop_words = content is typed
        self._is_short = len(content) <= 2
        words = [word for piece in typed for word in self._read(piece, protected, synonyms)]
        self.query.sequence = [word.term for word in words]
        self._add_pairs(words)
        self._add_names(words)
        self._add_synonyms(synonyms)
        for phrase in quoted[:_MOST_REPAIRS]:
            self._add_quoted(phrase, len(content) - sum(map(len, quoted)))
        self._keep_rarest()

    def _is_stop(self, piece: Piece) -> bool:
        is_abbreviation = (
            piece.written.isupper() and len(piece.written) > 1 and piece.written not in ("AND", "OR")
        )
        return len(piece.words) == 1 and self._analyzer.is_stop_word(piece.words[0]) and not is_abbreviation

    def _add_term(self, term: str, weight: float) -> bool:
        """Give a term at least this weight, and say whether the wiki has it."""
        if term not in self.query.rarity:
            if not (count := self._index.page_count(term)):
                return False
            self.query.rarity[term] = math.log(1 + (len(self._index.numbers) - count + 0.5) / (count + 0.5))
        self._add_phrase((term,), weight)
        return True

    def _add_phrase(self, phrase: Phrase, weight: float) -> None:
        self.query.phrases[phrase] = max(weight, self.query.phrases.get(phrase, 0.0))

    def _read(self, piece: Piece, protected: set[str], synonyms: dict[Phrase, set[Phrase]]) -> list[_Word]:
        stem = self._analyzer.stem
        if self._is_stop(piece) and not self._keeps_stop_words:
            return [_Word(stem(piece.words[0]), True)]
        has_part = [self._add_term(stem(part), weights.WORD_PART) for part in piece.parts]
        has_whole = [self._add_term(stem(whole), 1.0) for whole in piece.wholes]
        words = []
        for word in piece.words:
            term: str | None = stem(word)
            is_stop = len(piece.words) > 1 and self._analyzer.is_stop_word(word)
            if not is_stop and not self._add_term(stem(word), 1.0):
                is_exact = word in protected or piece.written.isupper() or not word.isalpha() or any(has_part)
                term = None if is_exact or piece.is_unspaced or (term,) in synonyms else self._repaired(word)
            elif self._is_short and word not in protected and len(piece.words) == 1:
                self._add_completions(word, weights.COMPLETION)
            words.append(_Word(term or stem(word), is_stop))
        absent = [word for word in words if not word.is_stop and word.term not in self.query.rarity]
        is_identifier = piece.wholes and not piece.wholes[0].isalpha()
        if (
            (not has_whole[0])
            if is_identifier
            else len(absent) == len(words) or (absent and not piece.is_unspaced)
        ):
            if tuple(word.term for word in words) not in synonyms:
                self._report_missing(piece)
        return words

    def _repaired(self, word: str) -> str | None:
        """Stand in for a word that no page has: by words that it begins, else by one that it nearly is."""
        self._repairs += 1
        if self._repairs > _MOST_REPAIRS:
            return None
        completions = self._add_completions(word, weights.CORRECTION)
        stand_ins = completions or [near for near in self._near_words(word) if _is_slip(word, near)][:1]
        if not stand_ins:
            return None
        self._add_term(term := self._analyzer.stem(stand_ins[0]), weights.CORRECTION)
        self.query.notes.append(
            f"Searched for {', '.join(map(_quote, stand_ins))} instead of {_quote(word)}."
        )
        return term

    def _add_completions(self, word: str, weight: float) -> list[str]:
        if len(word) < 3 or not word.isalpha():
            return []
        longer = [each for each in self._index.words_starting(word, 60) if each.isalpha()]
        by_term = {self._analyzer.stem(each): each for each in sorted(longer, key=len, reverse=True)}
        by_term.pop(self._analyzer.stem(word), None)
        counts = {term: count for term in by_term if (count := self._index.page_count(term))}
        commonest = sorted(counts, key=lambda term: (-counts[term], term))[:_COMPLETIONS]
        for term in commonest:
            # A rare word would otherwise outscore the common one that was more likely meant.
            most = max(counts[commonest[0]], self._index.page_count(self._analyzer.stem(word)))
            self._add_term(term, weight * math.sqrt(counts[term] / most))
        return [by_term[term] for term in commonest]

    def _near_words(self, word: str) -> list[str]:
        """Words of the wiki within an edit or two, the nearest and commonest first."""
        if not 3 <= len(word) <= 40:
            return []
        for edits in (1, 2) if len(word) >= 8 else (1,):
            counts = {
                near: self._index.page_count(self._analyzer.stem(near))
                for near in self._index.words_near(word, edits, 50)
            }
            if found := [near for near, count in counts.items() if count and near != word]:
                return sorted(
                    found, key=lambda near: (damerau_levenshtein_distance(word, near), -counts[near], near)
                )
        return []

    def _report_missing(self, piece: Piece) -> None:
        if piece.written in self.query.missing or len(self.query.missing) >= _MOST_REPAIRS * 2:
            return
        self.query.missing.append(piece.written[:100])
        if self._is_short or not piece.written.isalpha():
            near = self._near_words((piece.wholes or piece.words)[0])[:3] if not piece.is_unspaced else []
            if near := [word.upper() if piece.written.isupper() else word for word in near]:
                self.query.notes.append(
                    f"Nearest to {_quote(piece.written)}: {', '.join(map(_quote, near))}."
                )

    def _add_pairs(self, words: list[_Word]) -> None:
        for first, second in pairwise(words):
            if (
                not (first.is_stop or second.is_stop)
                and {first.term, second.term} <= self.query.rarity.keys()
            ):
                self._add_phrase((first.term, second.term), weights.WORD_PAIR)

    def _add_names(self, words: list[_Word]) -> None:
        content = [position for position, word in enumerate(words) if not word.is_stop]
        if content and content[-1] - content[0] < _LONGEST_NAME:
            trimmed = self.query.sequence[content[0] : content[-1] + 1]
            self.query.names = list(
                dict.fromkeys((tuple(self.query.sequence[: 2 * _LONGEST_NAME]), tuple(trimmed)))
            )

    def _add_synonyms(self, synonyms: dict[Phrase, set[Phrase]]) -> None:
        for phrase in runs(self.query.sequence, _LONGEST_SYNONYM):
            is_content = (
                len(phrase) > 1 or phrase in self.query.phrases or not self._analyzer.is_stop_word(phrase[0])
            )
            for other in synonyms.get(phrase, ()) if is_content else ():
                if len(other) == 1:
                    self._add_term(other[0], weights.SYNONYM)
                elif all([self._add_term(term, 0.01) for term in other]):  # noqa: C419
                    self._add_phrase(other, weights.SYNONYM)

    def _add_quoted(self, quoted: list[Piece], other_words: int) -> None:
        phrase = tuple(self._analyzer.stem(word) for piece in quoted for word in piece.words)
        if not phrase:
            return
        if not self._index.passages.top(self._index.passages.words(phrase), 1):
            if len(phrase) > 1:
                written = " ".join(piece.written for piece in quoted)
                self.query.notes.append(
                    f"No page has the phrase {_quote(written)}; its words were searched for."
                )
            return
        self._add_phrase(phrase, weights.QUOTED_PHRASE)
        # In a long question or a pasted error, quotes set off a value and are not a demand.
        if other_words <= _WORDS_BESIDE_A_REQUIRED_PHRASE:
            self.query.required.append(phrase)

    def _keep_rarest(self) -> None:
        if len(self.query.rarity) > _MOST_TERMS:
            by_weight = self.query.term_weights()
            kept = sorted(by_weight, key=lambda term: (-by_weight[term], term))[:_MOST_TERMS]
            self.query.rarity = {term: self.query.rarity[term] for term in kept}
            phrases = [
                (phrase, weight)
                for phrase, weight in self.query.phrases.items()
                if set(kept).issuperset(phrase)
            ]
            self.query.phrases = dict(sorted(phrases, key=lambda item: len(item[0]))[: 2 * _MOST_TERMS])


def runs(terms: list[str], longest: int) -> list[Phrase]:
    """Every run of adjacent terms near the start of a query."""
    count = min(len(terms), 2 * _MOST_TERMS)
    return [
        tuple(terms[start:end])
        for start in range(count)
        for end in range(start + 1, min(start + longest, count) + 1)
    ]


def _is_slip(word: str, near: str) -> bool:
    """A typo seldom changes the first letter, and a short word is as likely another real word."""
    if len(word) < 5:
        return len(word) == 4 and near[0] == word[0] and (sorted(near) == sorted(word) or len(near) > 4)
    return near.isalpha() and (near[0] == word[0] or near[:2] == word[1::-1] or len(word) >= 8)


def _quote(word: str) -> str:
    return f'"{word}"'
