"""A query as typed, to weighted terms that the wiki has. No character is an operator but the quote."""

import math
import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from graphwiki.search import weights
from graphwiki.search.analyzer import Analyzer, Piece, pieces
from graphwiki.search.bm25 import rarity
from graphwiki.search.index import SearchIndex
from graphwiki.search.speller import Speller
from graphwiki.search.synonyms import Phrase, Synonyms

_QUOTED = re.compile(r'(?<!\w)["“„「]([^"“”„「」]{1,300})["”“」]')
_MOST_TERMS = 40
_MOST_WORDS = 24  # a set of them has to fit in the digits of a score
_MOST_REPAIRS = 6
_LONGEST_NAME = 12
_LONGEST_SYNONYM = 6
_PAGES_WITH_A_TYPO = 3
_LIKELIER_SPELLING = 50
_WORDS_BESIDE_A_REQUIRED_PHRASE = 3


@dataclass
class QueryWord:
    """One thing that the query asks about."""

    weight: float
    terms: list[str]
    """Any of these is the word. There are none if the wiki lacks it."""
    is_guessed: bool = False
    """Its terms are completions or a correction."""


@dataclass
class ParsedQuery:
    words: list[QueryWord] = field(default_factory=list)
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
    missing_share: float = 0.0

    def term_weights(self) -> dict[str, float]:
        return {term: self.phrases[(term,)] * each for term, each in self.rarity.items()}


class _Word(NamedTuple):
    term: str
    is_stop: bool


class QueryParser:
    def __init__(self, text: str, analyzer: Analyzer, index: SearchIndex, synonyms: Synonyms) -> None:
        self._analyzer = analyzer
        self._index = index
        self._synonyms = synonyms
        self._speller = Speller(analyzer, index)
        self._repairs = 0
        self._words: dict[str, QueryWord] = {}
        self._rarest = rarity(0.5, index.pages.sizes.live.documents)
        self._capitals_stand_out = not text.isupper()
        self.query = ParsedQuery()
        quoted = [pieces(match) for match in _QUOTED.findall(text)]
        self._quoted_words = {word for phrase in quoted for piece in phrase for word in piece.words}
        typed = pieces(text)
        content = [piece for piece in typed if not self._is_stop(piece)] or typed
        self._keeps_stop_words = content is typed
        self._word_count = len(content)
        self._is_short = len(content) <= 2
        words = [word for piece in typed for word in self._read(piece)]
        self.query.sequence = [word.term for word in words]
        self._add_pairs(words)
        self._add_names(words)
        self._add_synonyms()
        for phrase in quoted[:_MOST_REPAIRS]:
            self._add_quoted(phrase, len(content) - sum(map(len, quoted)))
        self._keep_rarest()
        self.query.words = sorted(self._words.values(), key=lambda word: -word.weight)[:_MOST_WORDS]
        self.query.missing_share = len(self.query.missing) / max(self._word_count, 1)

    def _is_stop(self, piece: Piece) -> bool:
        is_abbreviation = (
            self._capitals_stand_out
            and piece.written.isupper()
            and piece.written not in ("A", "I", "AND", "OR")
        )
        return len(piece.words) == 1 and self._analyzer.is_stop_word(piece.words[0]) and not is_abbreviation

    def _add_term(self, term: str, weight: float) -> bool:
        """Give a term at least this weight, and say whether the wiki has it."""
        if term not in self.query.rarity:
            if not (count := self._index.pages.count(term)):
                return False
            self.query.rarity[term] = rarity(count, self._index.pages.sizes.live.documents)
        self._add_phrase((term,), weight)
        return True

    def _add_phrase(self, phrase: Phrase, weight: float) -> None:
        self.query.phrases[phrase] = max(weight, self.query.phrases.get(phrase, 0.0))

    def _read(self, piece: Piece) -> list[_Word]:
        stem = self._analyzer.stem
        if self._is_stop(piece) and not self._keeps_stop_words:
            return [_Word(stem(piece.words[0]), is_stop=True)]
        has_part = [self._add_term(stem(part), weights.WORD_PART) for part in piece.parts]
        has_whole = [self._add_term(stem(whole), 1.0) for whole in piece.wholes]
        is_exact = piece.written.isupper() or piece.is_unspaced or any(map(str.isdigit, piece.written))
        may_mend = not (is_exact or (any(has_part) and all(has_part)))
        words = [
            self._read_word(word, piece, may_mend=may_mend and word not in self._quoted_words)
            for word in piece.words
        ]

        others = [term for term in map(stem, piece.wholes[:1]) if term in self.query.rarity]
        self._list_words([word.term for word in words if not word.is_stop], piece, others)
        is_known = [word.term in self.query.rarity for word in words if not word.is_stop]
        if piece.wholes and not piece.wholes[0].isalpha():
            is_found = has_whole[0]
        else:
            is_found = any(is_known) if piece.is_unspaced else all(is_known) or any(has_whole)
        if not is_found and not self._synonyms.of(tuple(word.term for word in words)):
            self._report_missing(piece)
        return words

    def _list_words(self, terms: list[str], piece: Piece, wholes: list[str]) -> None:
        known = self.query.rarity
        parts = [self._analyzer.stem(part) for part in piece.parts] if not piece.is_unspaced else []
        for number, term in enumerate(terms):
            if term in known:
                self._words.setdefault(term, QueryWord(known[term], [term, *wholes]))
            elif parts and known.keys() >= set(parts):
                self._words |= {part: QueryWord(known[part], [part]) for part in parts}
            # In unspaced text, a pair between two that are known only spans the end of a word.
            elif not (piece.is_unspaced and known.keys() & terms[max(number - 1, 0) : number + 2]):
                self._words.setdefault(
                    term, QueryWord(known[wholes[0]] if wholes else self._rarest, [*wholes])
                )

    def _read_word(self, word: str, piece: Piece, *, may_mend: bool) -> _Word:
        term = self._analyzer.stem(word)
        if len(piece.words) > 1 and self._analyzer.is_stop_word(word) and not self._keeps_stop_words:
            return _Word(term, is_stop=True)
        if not self._add_term(term, 1.0):
            if may_mend and not self._synonyms.of((term,)):
                term = self._stand_in_for(word) or term
        elif may_mend and self._is_short and len(piece.words) == 1:
            self._widen(word)
        return _Word(term, is_stop=False)

    def _stand_in_for(self, word: str) -> str | None:
        """For a word that no page has: the words that it begins, else one that it nearly is."""
        self._repairs += 1
        if self._repairs > _MOST_REPAIRS:
            return None
        stand_ins = self._speller.completions(word)
        if not stand_ins:
            if not (near := self._speller.correction(word, is_alone=self._word_count == 1)):
                return None
            stand_ins = [near]
        self._add_alternatives(word, stand_ins, weights.CORRECTION)
        terms = [self._analyzer.stem(each) for each in stand_ins]
        self._words.setdefault(terms[0], QueryWord(self._rarest, terms, is_guessed=True))
        searched = ", ".join(map(_quote, stand_ins))
        self.query.notes.append(f"No page has {_quote(word)}; searched for {searched} instead.")
        return terms[0]

    def _widen(self, word: str) -> None:
        """A word that some page has may still be the start of another, or a typo that the page shares."""
        self._add_alternatives(word, completions := self._speller.completions(word), weights.COMPLETION)
        terms = [self._analyzer.stem(each) for each in (word, *completions)]
        own = self._words.setdefault(terms[0], QueryWord(self.query.rarity[terms[0]], terms))
        count = self._speller.page_count(word)
        near = self._speller.correction(word, is_alone=False) if count <= _PAGES_WITH_A_TYPO else None
        if near and self._speller.page_count(near) >= _LIKELIER_SPELLING * count:
            self._add_term(self._analyzer.stem(near), 1.0)
            own.terms.append(self._analyzer.stem(near))
            self.query.notes.append(f"{_quote(word)} is rare here, so {_quote(near)} was searched for too.")

    def _add_alternatives(self, word: str, others: list[str], weight: float) -> None:
        counts = {each: self._speller.page_count(each) for each in (word, *others)}
        for other in others:
            # A rare word would otherwise outscore the common one that was more likely meant.
            self._add_term(
                self._analyzer.stem(other), weight * math.sqrt(counts[other] / max(counts.values()))
            )

    def _report_missing(self, piece: Piece) -> None:
        written = piece.written[:100]
        if written in self.query.missing or len(self.query.missing) >= _MOST_REPAIRS * 2:
            return
        self.query.missing.append(written)
        is_worth_a_suggestion = not piece.is_unspaced and (self._is_short or not written.islower())
        if is_worth_a_suggestion and (near := self._speller.near_words((piece.wholes or piece.words)[0])[:3]):
            shown = (_quote(word.upper() if written.isupper() else word) for word in near)
            self.query.notes.append(f"Nearest to {_quote(written)}: {', '.join(shown)}.")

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

    def _add_synonyms(self) -> None:
        typed = set(self.query.rarity)
        for phrase in runs(self.query.sequence, _LONGEST_SYNONYM):
            if len(phrase) == 1 and phrase[0] not in typed and self._analyzer.is_stop_word(phrase[0]):
                continue
            weight = (
                min(weights.SYNONYM * len(phrase), 1.0) if typed.intersection(phrase) else weights.CORRECTION
            )
            for other in self._synonyms.of(phrase):
                # The words of a longer synonym find its pages, and the phrase scores them.
                are_known = [self._add_term(term, weight / len(other)) for term in other]
                if len(other) > 1 and all(are_known):
                    self._add_phrase(other, weight)
                for word in filter(None, map(self._words.get, phrase if all(are_known) else ())):
                    word.terms.append(max(other, key=self.query.rarity.__getitem__))

    def _add_quoted(self, quoted: list[Piece], other_words: int) -> None:
        phrase = tuple(self._analyzer.stem(word) for piece in quoted for word in piece.words)
        if not phrase:
            return
        if not self._index.windows.top(self._index.windows.words(phrase), 1):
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


def _quote(word: str) -> str:
    return f'"{word}"'
