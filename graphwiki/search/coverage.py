"""How much of a query a passage has, and what to say when none has enough."""

import re
from collections.abc import Sequence

from graphwiki.languages import language_of
from graphwiki.search import weights
from graphwiki.search.query import ParsedQuery
from graphwiki.search.spotter import Spotter

_PART_OF_A_NAME = re.compile(r" [A-Z][a-z]+\b")
"""The "Le" and "De" of a name do not make a question French."""


def coverage(query: ParsedQuery, words: int) -> float:
    """The share of the query's weight in a set of its words. A word that no page has is the weightiest.

    A stand-in for such a word counts only beside all the others, which then bear the guess out.
    """
    present = [word for number, word in enumerate(query.words) if words >> number & 1]
    guess = weights.CORRECTION if len(present) == len(query.words) else 0.0
    weight = sum(word.weight * (guess if word.is_guessed else 1) for word in present)
    return weight / sum(word.weight for word in query.words) if present else 0.0


def is_weak(query: ParsedQuery, best: float, titles: Sequence[str]) -> bool:
    """Whether the wiki seems not to cover a query, given its first hits' best coverage and their titles."""
    if best >= weights.NEVER_WEAK or not titles:
        return not titles
    in_a_title = max(coverage(query, words) for words in Spotter(query).words_in(titles))
    # By chance alone, some passage has a good share of a short query.
    needed = weights.WEAK_BELOW + weights.WEAK_IF_SHORT / max(len(query.words), 1)
    return best + weights.COVERED_BY_A_TITLE * in_a_title < needed


def weak_note(best: float, is_filtered: bool) -> str:
    subject = "The pages that the filters leave do" if is_filtered else "The wiki does"
    return f"{subject} not seem to cover this: the best passage has {best:.0%} of the query."


def translation_note(query: ParsedQuery, best: float, languages: Sequence[str]) -> str:
    """For a query that is not in any of the wiki's languages."""
    # A pasted error message is in another language too, but a page has nearly all of it.
    if best >= weights.NEVER_WEAK and not query.missing:
        return ""
    own = language_of(_PART_OF_A_NAME.sub(" ", query.text))
    # Kanji alone cannot be told from Chinese.
    if not (own and languages) or own in languages or (own == "chinese" and "japanese" in languages):
        return ""
    main = languages[0].title()
    return f"The wiki is {'mostly ' * (len(languages) > 1)}in {main}: translate the query into {main}."
