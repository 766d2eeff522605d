"""The wiki's own words that a typed word may stand for."""

from jellyfish import damerau_levenshtein_distance

from graphwiki.search.analysis import Analyzer
from graphwiki.search.index import SearchIndex

_SHORTEST_WORD = 3
_LONGEST_WORD = 40
_TWO_EDITS_FROM = 7
_WORDS_TRIED = 60
_COMPLETIONS = 4


class Speller:
    def __init__(self, analyzer: Analyzer, index: SearchIndex) -> None:
        self._analyzer = analyzer
        self._index = index

    def page_count(self, word: str) -> int:
        return self._index.page_count(self._analyzer.stem(word))

    def completions(self, word: str) -> list[str]:
        """The commonest words that begin with this one, one for each stem but its own."""
        if len(word) < _SHORTEST_WORD or not word.isalpha():
            return []
        longer = filter(str.isalpha, self._index.words_starting(word, _WORDS_TRIED))
        by_stem = {self._analyzer.stem(each): each for each in sorted(longer, key=len, reverse=True)}
        by_stem.pop(self._analyzer.stem(word), None)
        counts = {each: count for each in by_stem.values() if (count := self.page_count(each))}
        return sorted(counts, key=lambda each: (-counts[each], each))[:_COMPLETIONS]

    def near_words(self, word: str) -> list[str]:
        """Words within an edit, or failing that two, the commonest first."""
        if not _SHORTEST_WORD <= len(word) <= _LONGEST_WORD:
            return []
        for edits in (1, 2) if len(word) >= _TWO_EDITS_FROM else (1,):
            others = set(self._index.words_near(word, edits, _WORDS_TRIED)) - {word}
            if counts := {near: count for near in others if (count := self.page_count(near))}:
                return sorted(
                    counts, key=lambda near: (-counts[near], damerau_levenshtein_distance(word, near), near)
                )
        return []

    def correction(self, word: str) -> str | None:
        return next((near for near in self.near_words(word) if _is_slip(word, near)), None)


def _is_slip(word: str, near: str) -> bool:
    """A typo seldom changes the first letter, and a short word is as likely another real word."""
    if len(word) < 5:
        return len(word) == 4 and near[0] == word[0] and (sorted(near) == sorted(word) or len(near) > 4)
    return near.isalpha() and (near[0] == word[0] or near[:2] == word[1::-1] or len(word) >= 8)
