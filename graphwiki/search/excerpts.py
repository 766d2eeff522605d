"""The part of a passage that answers a query."""

from graphwiki.search.analysis import Analyzer
from graphwiki.search.documents import Window
from graphwiki.text import around, one_line, sentences

EXCERPT_CHARS = 240
_CODE_FACTOR = 0.6


def excerpt(window: Window, term_weights: dict[str, float], analyzer: Analyzer) -> str:
    """The sentence with most of the query in it, and those after it as far as there is room."""
    candidates = [line for line in sentences(window.text) if not line.startswith("```") or "\n" in line]
    if not candidates:
        return ""
    is_code = [bool(window.passage.code) and sentence not in window.passage.prose for sentence in candidates]
    wanted = frozenset(term_weights)
    scores = [
        sum(map(term_weights.__getitem__, sorted(wanted.intersection(terms)))) * (_CODE_FACTOR if code else 1)
        for terms, code in zip(analyzer.terms_of_each(candidates), is_code, strict=True)
    ]
    best = scores.index(max(scores))
    text = _unfenced(candidates[best])
    position = _first_match(text, term_weights, analyzer) if len(text) > EXCERPT_CHARS else 0
    for following, code in zip(candidates[best + 1 :], is_code[best + 1 :], strict=True):
        is_enough = len(text) > EXCERPT_CHARS // 2 and len(text) + len(following) >= EXCERPT_CHARS
        if is_enough or (code and not text.endswith(":")):
            break
        text += (" " if text.endswith((".", "!", "?", ":", "。")) else "; ") + _unfenced(following)
    return around(text, position, EXCERPT_CHARS)


def _unfenced(text: str) -> str:
    return one_line(" ".join(line for line in text.split("\n") if not line.startswith("```")))


def _first_match(text: str, term_weights: dict[str, float], analyzer: Analyzer) -> int:
    """Where the weightiest term of the query stands in a long sentence."""
    chunks = text.split(" ")
    best_weight, best_position, position = 0.0, 0, 0
    for chunk, terms in zip(chunks, analyzer.terms_of_each(chunks), strict=True):
        for term in terms:
            if term_weights.get(term, 0.0) > best_weight:
                best_weight, best_position = term_weights[term], position + max(chunk.lower().find(term), 0)
        position += len(chunk) + 1
    return best_position
