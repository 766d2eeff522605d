"""What else to search for when a typed word is not quite one of the wiki's. Each guess is told in a note."""

import math

from graphwiki.search import weights
from graphwiki.search.analyzer import Analyzer, Piece
from graphwiki.search.index import SearchIndex
from graphwiki.search.query import QueryBuilder, QueryWord
from graphwiki.search.speller import Speller

_MOST_REPAIRS = 6
_MOST_MISSING = 12
_PAGES_WITH_A_TYPO = 3
_LIKELIER_SPELLING = 50
_SUGGESTIONS = 3


class Mender:
    def __init__(self, builder: QueryBuilder, analyzer: Analyzer, index: SearchIndex) -> None:
        self._builder, self._query = builder, builder.query
        self._stem, self._index = analyzer.stem, index
        self._joins_words = analyzer.joins_words
        self._speller = Speller(analyzer, index)
        self._repairs = 0

    def stand_in_for(self, word: str, *, is_alone: bool) -> str | None:
        """For a word that no page has: the term of a word that it begins, is part of or nearly is."""
        self._repairs += 1
        if self._repairs > _MOST_REPAIRS:
            return None
        compounds = self._speller.compounds(word)
        if compounds and self._joins_words:
            return self._builder.add_word(self._add_alternatives(word, compounds, 1.0)).terms[0]
        stand_ins = self._speller.completions(word) or compounds
        if not stand_ins:
            if not (near := self._speller.correction(word, is_alone=is_alone)):
                return self._split(word)
            stand_ins = [near]
        terms = self._add_alternatives(word, stand_ins, weights.CORRECTION)
        self._builder.words.setdefault(terms[0], QueryWord(self._builder.rarest, terms, is_guessed=True))
        self._note_stand_ins(word, stand_ins)
        return terms[0]

    def _split(self, word: str) -> str | None:
        """A compound that the wiki writes as two words."""
        if not (parts := self._speller.parts(word)):
            return None
        terms = tuple(map(self._stem, parts))
        # Many a word is two others by chance, so in most languages the wiki must have them side by side.
        if not (self._joins_words or self._index.has_phrase(terms)):
            return None
        for term in terms:
            self._builder.add_term(term, weights.CORRECTION)
            self._builder.add_word([term])
        self._builder.add_phrase(terms, weights.CORRECTION)
        self._note_stand_ins(word, [" ".join(parts)])
        return terms[-1]

    def _note_stand_ins(self, word: str, stand_ins: list[str]) -> None:
        self._query.notes.append(f'No page has "{word}"; searched for {_quoted(stand_ins)} instead.')

    def add_compounds(self, term: str, word: str) -> None:
        self._builder.add_word([term]).terms += self._add_alternatives(
            word, self._speller.compounds(word), weights.COMPOUND
        )

    def widen(self, term: str, word: str) -> None:
        """A word that some page has may still be part of another, or a typo that the page shares."""
        own = self._builder.add_word([term])
        own.terms += self._add_alternatives(word, self._speller.completions(word), weights.COMPLETION)
        self.add_compounds(term, word)
        count = self._speller.page_count(word)
        near = self._speller.correction(word, is_alone=False) if 0 < count <= _PAGES_WITH_A_TYPO else None
        if near and self._speller.page_count(near) >= _LIKELIER_SPELLING * count:
            self._builder.add_term(self._stem(near), 1.0)
            own.terms.append(self._stem(near))
            self._query.notes.append(f'"{word}" is rare here, so "{near}" was searched for too.')

    def _add_alternatives(self, word: str, others: list[str], weight: float) -> list[str]:
        """Gives their terms."""
        counts = {each: self._speller.page_count(each) for each in (word, *others)}
        for other in others:
            # A rare word would otherwise outscore the common one that was more likely meant.
            self._builder.add_term(
                self._stem(other), weight * math.sqrt(counts[other] / max(counts.values()))
            )
        return list(map(self._stem, others))

    def report_missing(self, piece: Piece, *, in_a_short_query: bool) -> None:
        written = piece.written[:100]
        if written in self._query.missing or len(self._query.missing) >= _MOST_MISSING:
            return
        self._query.missing.append(written)
        is_worth_a_suggestion = not piece.is_unspaced and (in_a_short_query or not written.islower())
        if is_worth_a_suggestion and (near := self._speller.near_words((piece.wholes or piece.words)[0])):
            shown = [word.upper() if written.isupper() else word for word in near[:_SUGGESTIONS]]
            self._query.notes.append(f'Nearest to "{written}": {_quoted(shown)}.')


def _quoted(words: list[str]) -> str:
    return ", ".join(f'"{word}"' for word in words)
