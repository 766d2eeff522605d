"""Spotting a query's words by their spelling, which is near enough and far quicker than stemming."""

from collections.abc import Sequence

from graphwiki.search.analyzer import simplified
from graphwiki.search.query import ParsedQuery

_SHORTEST_ROOT_INSIDE_A_WORD = 5


class Spotter:
    """A set of words is a bit mask, in which each word of the query has a bit."""

    def __init__(self, query: ParsedQuery) -> None:
        self.weights = [word.weight for word in query.words]
        self._roots = [
            (root, 1 << number)
            for number, word in enumerate(query.words)
            for root in set(map(_root, word.terms))
        ]

    def shares(self) -> "Scale":
        """The scale on which the whole query weighs 1."""
        total = sum(self.weights) or 1.0
        return Scale([weight / total for weight in self.weights])

    def words_in(self, texts: Sequence[str]) -> list[int]:
        """For each of many texts, which is far quicker than for one at a time."""
        return self.words_in_parts(" \0 ".join(texts)) if texts else []

    def words_in_parts(self, text: str) -> list[int]:
        """For each part of a text that has NUL between them."""
        whole = f" {simplified(text)} "
        plain = whole.split("\0")
        masks = [0] * len(plain)
        for root, bit in self._roots:
            if root in whole:
                for number in [number for number, part in enumerate(plain) if root in part]:
                    masks[number] |= bit
        return masks

    def position_in(self, text: str, words: int) -> int:
        """Where the weightiest of some words stands."""
        plain = f" {simplified(text)} "
        found = (
            (self.weights[bit.bit_length() - 1], plain.find(root)) for root, bit in self._roots if bit & words
        )
        return max((each for each in found if each[1] >= 0), default=(0, 0))[1]


class Scale(dict[int, float]):
    """The weight of each set of words."""

    def __init__(self, weights: Sequence[float]) -> None:
        self.weights = weights

    def __missing__(self, words: int) -> float:
        weight = self[words] = sum([each for number, each in enumerate(self.weights) if words >> number & 1])
        return weight


def _root(term: str) -> str:
    """How the term's words begin. A stem can end in a letter that they do not have, as `polici` does."""
    root = simplified(term)
    if not root.isascii():
        return root
    if root.isdigit() or len(root) < 3:
        return f" {root} "
    root = root.removesuffix("i") if root.isalpha() and len(root) > 3 else root
    return root if len(root) >= _SHORTEST_ROOT_INSIDE_A_WORD else f" {root}"
