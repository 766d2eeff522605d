"""The wiki's own words that a typed word may stand for."""

from collections.abc import Iterable
from itertools import islice

from jellyfish import levenshtein_distance

from graphwiki.search.analyzer import Analyzer
from graphwiki.search.index import SearchIndex
from graphwiki.search.vocabulary import LONGEST_WORD, SHORTEST_WORD, words_holding, words_near, words_starting

_WORDS_TRIED = 60
_COMPLETIONS = 4
_COMPOUNDS = 8
_SHORTEST_PART = 4
_SHORTEST_REST = 3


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
        return self._commonest_first(by_stem.values())[:_COMPLETIONS]

    def _commonest_first(self, words: Iterable[str]) -> list[str]:
        counts = {each: count for each in words if (count := self.page_count(each))}
        return sorted(counts, key=lambda each: (-counts[each], each))

    def compounds(self, word: str) -> list[str]:
        """The commonest words that this is a part of.

        In a language that writes its compounds as one word, any ending will do. Otherwise the rest must be
        a word too, so that "count" finds "cyclecount" and not "discount".
        """
        stem, found = self._analyzer.stem(word), {}
        if len(word) < _SHORTEST_PART or not word.isalpha() or not word.startswith(stem[:-1]):
            return []
        root = stem if word.startswith(stem) else stem[:-1]
        for whole in islice(
            words_holding(self._index.tables.vocabulary, root, _SHORTEST_REST), _WORDS_TRIED * 3
        ):
            start = whole.find(root)
            before, after = whole[:start], whole[start + len(word) :]
            is_last = self._analyzer.stem(whole[start:]) == stem
            if (is_last and len(before) >= _SHORTEST_REST and self._analyzer.joins_words) or (
                (not before or self._is_a_part(before))
                and (before if is_last else whole.startswith(word, start) and self._is_a_part(after))
            ):
                found[self._analyzer.stem(whole)] = whole
        return self._commonest_first(found.values())[:_COMPOUNDS]

    def parts(self, word: str) -> list[str]:
        """Two words of the wiki that this one is made of, the most even pair."""
        places = sorted(
            range(_SHORTEST_PART, min(len(word), LONGEST_WORD) - _SHORTEST_PART + 1),
            key=lambda place: abs(2 * place - len(word)),
        )
        for place in places:
            if self._is_a_word(word[place:]) and (
                first := next(filter(self._is_a_word, self._unjoined(word[:place])), "")
            ):
                return [first, word[place:]]
        return []

    def _is_a_part(self, letters: str) -> bool:
        return any(map(self._is_a_word, self._unjoined(letters)))

    def _unjoined(self, letters: str) -> list[str]:
        """Such languages may put an s at the joint."""
        return (
            [letters, letters.removesuffix("s"), letters.removeprefix("s")]
            if self._analyzer.joins_words
            else [letters]
        )

    def _is_a_word(self, letters: str) -> bool:
        return (
            len(letters) >= _SHORTEST_PART
            and not self._analyzer.is_stop_word(letters)
            and self.page_count(letters) > 0
        )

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
