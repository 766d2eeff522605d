"""The wiki's own words that a typed word may stand for."""

from itertools import islice

from jellyfish import levenshtein_distance

from graphwiki.search.analyzer import Analyzer
from graphwiki.search.index import SearchIndex
from graphwiki.search.vocabulary import LONGEST_WORD, SHORTEST_WORD, words_near, words_starting

_WORDS_TRIED = 60
_COMPLETIONS = 4


class Speller:
    def __init__(self, analyzer: Analyzer, index: SearchIndex) -> None:
        self._analyzer = analyzer
        self._index = index

    def page_count(self, word: str) -> int:
        return self._index.pages.count(self._analyzer.stem(word))

    def completions(self, word: str) -> list[str]:
        """The commonest words that begin with this one, one for each stem but its own."""
        if len(word) < SHORTEST_WORD or not word.isalpha():
            return []
        longer = islice(
            filter(str.isalpha, words_starting(self._index.tables.vocabulary, word)), _WORDS_TRIED
        )
        by_stem = {self._analyzer.stem(each): each for each in sorted(longer, key=len, reverse=True)}
        by_stem.pop(self._analyzer.stem(word), None)
        counts = {each: count for each in by_stem.values() if (count := self.page_count(each))}
        return sorted(counts, key=lambda each: (-counts[each], each))[:_COMPLETIONS]

    def near_words(self, word: str, most_edits: int = 2) -> list[str]:
        """Words within an edit, or failing that two, the commonest first."""
        if not SHORTEST_WORD <= len(word) <= LONGEST_WORD:
            return []
        for edits in range(1, min(most_edits, 2 if len(word) >= 7 else 1) + 1):
            others = set(words_near(self._index.tables.vocabulary, word, edits)[:_WORDS_TRIED]) - {word}
            if counts := {near: count for near in others if (count := self.page_count(near))}:
                return sorted(
                    counts, key=lambda near: (-counts[near], levenshtein_distance(word, near), near)
                )
        return []

    def correction(self, word: str, *, is_alone: bool) -> str | None:
        """The word that this is likely a slip for. Among other words, it is more often just absent."""
        candidates = self.near_words(word, 2 if is_alone or len(word) >= 10 else 1)
        is_short = len(word) < (5 if is_alone else 6)
        return next((near for near in candidates if _is_slip(word, near, is_short)), None)


def _is_slip(word: str, near: str, is_short: bool) -> bool:
    """A typo seldom changes the first letter. In a short word, another letter makes another real word."""
    if is_short:
        return (
            len(word) >= 4 and near[0] == word[0] and (sorted(near) == sorted(word) or len(near) > len(word))
        )
    return near.isalpha() and (near[0] == word[0] or near[:2] == word[1::-1] or len(word) >= 8)
