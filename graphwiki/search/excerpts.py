"""The part of a passage that answers a query."""

from graphwiki.search.analysis import Analyzer
from graphwiki.search.documents import Window
from graphwiki.text import around, one_line, sentences

EXCERPT_CHARS = 240


def excerpt(window: Window, term_weights: dict[str, float], analyzer: Analyzer) -> str:
    """The sentence with most of the query in it, and those after it as far as there is room."""
    candidates = [line for line in sentences(window.text) if not line.startswith("```") or "\n" in line]
    scores = [_score(sentence, window, term_weights, analyzer) for sentence in candidates]
    if not candidates:
        return ""
    best = scores.index(max(scores))
    text = _unfenced(candidates[best])
    position = _first_match(text, term_weights, analyzer) if len(text) > EXCERPT_CHARS else 0
    for following in map(_unfenced, candidates[best + 1 :]):
        if len(text) > EXCERPT_CHARS // 2 and len(text) + len(following) >= EXCERPT_CHARS:
            break
        text += (" " if text.endswith((".", "!", "?", ":", "。")) else "; ") + following
    return around(text, position, EXCERPT_CHARS)


def _score(sentence: str, window: Window, term_weights: dict[str, float], analyzer: Analyzer) -> float:
    score = sum(term_weights[term] for term in term_weights.keys() & analyzer.terms(sentence).split())
    is_code = window.passage.code and sentence not in window.passage.prose
    return score * (0.6 if is_code else 1.0)


def _unfenced(text: str) -> str:
    return one_line(" ".join(line for line in text.split("\n") if not line.startswith("```")))


def _first_match(text: str, term_weights: dict[str, float], analyzer: Analyzer) -> int:
    """Where the weightiest term of the query stands in a long sentence."""
    best_weight, best_position, position = 0.0, 0, 0
    for chunk in text.split(" "):
        for term in term_weights.keys() & analyzer.terms(chunk).split():
            if term_weights[term] > best_weight:
                best_weight, best_position = term_weights[term], position + max(chunk.lower().find(term), 0)
        position += len(chunk) + 1
    return best_position
