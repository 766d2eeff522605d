"""Reading a query as it was typed. No character is an operator but the quote and the backtick."""

import re
from itertools import pairwise
from typing import NamedTuple

from graphwiki.search import asking, weights
from graphwiki.search.analyzer import Analyzer, Piece, pieces, simplified
from graphwiki.search.index import SearchIndex
from graphwiki.search.mending import Mender
from graphwiki.search.names import BACKTICKED, PREFIX, names_in_query
from graphwiki.search.query import ParsedQuery, QueryBuilder, QueryWord, runs
from graphwiki.search.synonyms import Synonyms
from graphwiki.text import composed

_QUOTED = re.compile(r'(?<!\w)["“„「]([^"“”„「」]{1,300})["”“」]')
_MOST_QUOTATIONS = 6
_LONGEST_NAME = 12
_LONGEST_SYNONYM = 6
_WORDS_OF_A_SHORT_QUERY = 2
_WORDS_BESIDE_A_REQUIRED_PHRASE = 3


class _Word(NamedTuple):
    term: str
    is_stop: bool


def _words_of(texts: list[str]) -> set[str]:
    return {word for text in texts for piece in pieces(text) for word in piece.words}


class QueryParser:
    def __init__(self, text: str, analyzer: Analyzer, index: SearchIndex, synonyms: Synonyms) -> None:
        self._analyzer, self._index, self._synonyms = analyzer, index, synonyms
        self._builder = QueryBuilder(text, index.pages)
        self._query, self._words = self._builder.query, self._builder.words
        self._mender = Mender(self._builder, analyzer, index)
        self._typed = pieces(asking.IN_CJK.sub(" ", text)) or pieces(text)
        self._quotations = _QUOTED.findall(text)
        self._query.code_names = names = names_in_query(text, self._typed, index.pages.count)
        self._named_words = _words_of(names)
        self._exact_words = self._named_words | _words_of([*self._quotations, *BACKTICKED.findall(text)])
        self._capitals_stand_out = not text.isupper()
        self._accented_stems = analyzer.accented_stems(text)
        self._as_typed = (
            {simplified(word): word for word in re.findall(r"[^\W\d_]+", composed(text).lower())}
            if not text.isascii()
            else {}
        )
        content = [piece for piece in self._typed if not self._is_stop(piece)]
        self._framing = asking.english_framing(text) - self._exact_words
        if all(piece.written.lower() in self._framing for piece in content):
            self._framing = set()
        self._keeps_stop_words = not (content or names)
        self._word_count = len(self._typed if self._keeps_stop_words else content)
        self._is_short = self._word_count <= _WORDS_OF_A_SHORT_QUERY

    def parse(self) -> ParsedQuery:
        query = self._query
        words = [word for piece in self._typed for word in self._read(piece)]
        query.whole = self._analyzer.phrase(query.text)
        query.sequence = [word.term for word in words]
        self._add_code_names()
        self._add_pairs(words)
        self._add_names(words)
        self._add_synonyms()
        query.other_names = [other for name in query.names[-1:] for other in self._synonyms.of(name)]
        quoted = list(map(pieces, self._quotations))
        for phrase in quoted[:_MOST_QUOTATIONS]:
            self._add_quoted(phrase, self._word_count - sum(map(len, quoted)))
        query.missing_share = len(query.missing) / max(self._word_count, 1)
        return self._builder.finish()

    def _add_code_names(self) -> None:
        rarity = self._query.rarity
        for name in self._query.code_names:
            term, stems = PREFIX + name, self._analyzer.phrase(name).split()
            is_known = self._builder.add_term(term, 1.0)
            for stem in filter(rarity.__contains__, stems if is_known else ()):
                self._query.phrases[stem,] = weights.STEM_OF_A_NAME
                word = self._builder.add_word([stem])
                word.weight = max(word.weight, rarity[term] / len(stems))
            if not stems:
                self._words[term] = QueryWord(rarity.get(term, self._builder.rarest), [term] * is_known)
        if not self._words and not self._query.sequence:
            self._query.notes.append(
                "Symbols are searched for only where a page has them in backticks. Try grep."
            )

    def _is_stop_word(self, word: str) -> bool:
        return word not in self._named_words and self._analyzer.is_stop_word(self._as_typed.get(word, word))

    def _is_stop(self, piece: Piece) -> bool:
        is_abbreviation = (
            self._capitals_stand_out
            and piece.written.isupper()
            and piece.written not in ("A", "I", "AND", "OR")
        )
        return len(piece.words) == 1 and self._is_stop_word(piece.words[0]) and not is_abbreviation

    def _read(self, piece: Piece) -> list[_Word]:
        stem = self._analyzer.stem
        if self._is_stop(piece) and not self._keeps_stop_words:
            return [_Word(stem(piece.words[0]), is_stop=True)]
        if piece.written.lower() in self._framing:
            return [self._read_framing(stem(piece.words[0]))]
        has_part = [self._builder.add_term(stem(part), weights.WORD_PART) for part in piece.parts]
        has_whole = [self._builder.add_term(stem(whole), 1.0) for whole in piece.wholes]
        is_exact = piece.written.isupper() or piece.is_unspaced or any(map(str.isdigit, piece.written))
        may_mend = not (is_exact or (any(has_part) and all(has_part)))
        words = [
            self._read_word(word, piece, may_mend=may_mend and word not in self._exact_words)
            for word in piece.words
        ]

        others = [term for term in map(stem, piece.wholes[:1]) if term in self._query.rarity]
        self._list_words([word.term for word in words if not word.is_stop], piece, others)
        is_known = [word.term in self._query.rarity for word in words if not word.is_stop]
        if piece.wholes and not piece.wholes[0].isalpha():
            is_found = has_whole[0]
        else:
            is_found = any(is_known) if piece.is_unspaced else all(is_known) or any(has_whole)
        if not is_found and not self._synonyms.of(tuple(word.term for word in words)):
            self._mender.report_missing(piece, in_a_short_query=self._is_short)
        return words

    def _read_framing(self, term: str) -> _Word:
        """It helps a little where a page has it, and is not missed where none does."""
        if self._builder.add_term(term, weights.FRAMING):
            self._words.setdefault(
                term, QueryWord(self._query.rarity[term] * weights.FRAMING_IN_COVERAGE, [term])
            )
        return _Word(term, is_stop=False)

    def _list_words(self, terms: list[str], piece: Piece, wholes: list[str]) -> None:
        known = self._query.rarity
        parts = [self._analyzer.stem(part) for part in piece.parts] if not piece.is_unspaced else []
        for number, term in enumerate(terms):
            if term in known:
                self._builder.add_word([term, *wholes])
            elif parts and known.keys() >= set(parts):
                self._words |= {part: QueryWord(known[part], [part]) for part in parts}
            # In unspaced text, a pair between two that are known only spans the end of a word.
            elif not (piece.is_unspaced and known.keys() & terms[max(number - 1, 0) : number + 2]):
                self._words.setdefault(
                    term, QueryWord(known[wholes[0]] if wholes else self._builder.rarest, [*wholes])
                )

    def _read_word(self, word: str, piece: Piece, *, may_mend: bool) -> _Word:
        term = self._analyzer.stem(word)
        if len(piece.words) > 1 and self._is_stop_word(word) and not self._keeps_stop_words:
            return _Word(term, is_stop=True)
        is_known = self._builder.add_term(term, 1.0)
        if (other := self._accented_stems.get(term)) and self._builder.add_term(
            other, weights.OTHER_STEM if is_known else 1.0
        ):
            terms = [term, other] if is_known else [other]
            self._words.setdefault(terms[0], QueryWord(self._query.rarity[other], terms))
            term, is_known = terms[0], True
        if not is_known:
            if may_mend and not self._synonyms.of((term,)):
                term = self._mender.stand_in_for(word, is_alone=self._word_count == 1) or term
        elif may_mend and self._is_short and len(piece.words) == 1:
            self._mender.widen(term, word)
        elif may_mend and self._analyzer.joins_words:
            self._mender.add_compounds(term, word)
        return _Word(term, is_stop=False)

    def _add_pairs(self, words: list[_Word]) -> None:
        for first, second in pairwise(words):
            if (
                not (first.is_stop or second.is_stop)
                and {first.term, second.term} <= self._query.rarity.keys()
            ):
                self._builder.add_phrase((first.term, second.term), weights.WORD_PAIR)

    def _add_names(self, words: list[_Word]) -> None:
        content = [position for position, word in enumerate(words) if not word.is_stop]
        if asking.IN_CJK.search(self._query.text):
            self._query.names = [tuple(self._query.whole.split()[: 2 * _LONGEST_NAME])]
        elif content and content[-1] - content[0] < _LONGEST_NAME:
            trimmed = self._query.sequence[content[0] : content[-1] + 1]
            self._query.names = list(
                dict.fromkeys((tuple(self._query.sequence[: 2 * _LONGEST_NAME]), tuple(trimmed)))
            )

    def _add_synonyms(self) -> None:
        typed = set(self._query.rarity)
        for phrase in runs(self._query.sequence, _LONGEST_SYNONYM):
            if len(phrase) == 1 and phrase[0] not in typed and self._analyzer.is_stop_word(phrase[0]):
                continue
            weight = (
                min(weights.SYNONYM * len(phrase), 1.0) if typed.intersection(phrase) else weights.CORRECTION
            )
            for other in self._synonyms.of(phrase):
                # The words of a longer synonym find its pages, and the phrase scores them.
                are_known = [self._builder.add_term(term, weight / len(other)) for term in other]
                if len(other) > 1 and all(are_known):
                    self._builder.add_phrase(other, weight)
                for word in filter(None, map(self._words.get, phrase if all(are_known) else ())):
                    word.terms.append(max(other, key=self._query.rarity.__getitem__))

    def _add_quoted(self, quoted: list[Piece], other_words: int) -> None:
        phrase = tuple(self._analyzer.stem(word) for piece in quoted for word in piece.words)
        if not phrase:
            return
        if not self._index.has_phrase(phrase):
            if len(phrase) > 1:
                written = " ".join(piece.written for piece in quoted)
                self._query.notes.append(f'No page has the phrase "{written}"; its words were searched for.')
            return
        self._builder.add_phrase(phrase, weights.QUOTED_PHRASE)
        # In a long question or a pasted error, quotes set off a value and are not a demand.
        if other_words <= _WORDS_BESIDE_A_REQUIRED_PHRASE:
            self._query.required.append(phrase)
