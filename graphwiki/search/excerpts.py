"""The part of a passage that answers a query."""

from copy import copy

from graphwiki.search.analyzer import simplified
from graphwiki.search.entries import Window
from graphwiki.search.query import ParsedQuery
from graphwiki.text import around, one_line, sentences

_EXCERPT_CHARS = 240
_CODE_FACTOR = 0.6


class TermSpotter:
    """Spots a query's terms by their spelling, which is near enough here and far quicker than stemming."""

    def __init__(self, query: ParsedQuery) -> None:
        by_weight = sorted(query.term_weights().items(), key=lambda item: -item[1])
        self._roots = [(_root(term), weight) for term, weight in by_weight]
        self._typed = {_root(term) for term in query.sequence if term in query.rarity}
        self.total = sum(weight for _, weight in by_weight) or 1.0

    def beyond(self, heading: str) -> "TermSpotter":
        """Words that are in the heading hold for the whole passage, and say little of any one sentence."""
        plain, spotter = f" {simplified(heading)}", copy(self)
        has_all = self._typed and all(root in plain for root in self._typed)
        spotter._roots = (
            [] if has_all else [(root, weight) for root, weight in self._roots if root not in plain]
        )
        return spotter

    def weight_in(self, text: str) -> float:
        plain = f" {simplified(text)}"
        return sum([weight for root, weight in self._roots if root in plain])

    def position_in(self, text: str) -> int:
        """Where the weightiest term stands."""
        plain = f" {simplified(text)}"
        return next((plain.find(root) for root, _ in self._roots if root in plain), 0)


def _root(term: str) -> str:
    """How the term's words begin. A stem can end in a letter that they do not have, as `polici` does."""
    if len(term) <= 3 and term.isascii() and term.isalnum():
        return f" {term}"
    return term.removesuffix("i") if term.isalpha() else simplified(term)


def excerpt(window: Window, spotter: TermSpotter) -> str:
    """The sentence with most of the query in it, and those after it as far as there is room."""
    candidates = [line for line in sentences(window.text) if not line.startswith("```") or "\n" in line]
    if not candidates:
        return ""
    is_code = [bool(window.passage.code) and sentence not in window.passage.prose for sentence in candidates]
    scores = [
        (spotter.weight_in(each) + 0.01) * (_CODE_FACTOR if code else 1)
        for each, code in zip(candidates, is_code, strict=True)
    ]
    best = scores.index(max(scores))
    text = _unfenced(candidates[best])
    position = spotter.position_in(text)
    for following, code in zip(candidates[best + 1 :], is_code[best + 1 :], strict=True):
        is_enough = len(text) > _EXCERPT_CHARS // 2 and len(text) + len(following) >= _EXCERPT_CHARS
        if is_enough or (code and not text.endswith(":")):
            break
        text += (" " if text.endswith((".", "!", "?", ":", ";", "。")) else "; ") + _unfenced(following)
    return around(text, position, _EXCERPT_CHARS)


def _unfenced(text: str) -> str:
    return one_line(" ".join(line for line in text.split("\n") if not line.startswith("```")))
