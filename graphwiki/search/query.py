"""A query as weighted terms that the wiki has, and the builder that collects them."""

from dataclasses import dataclass, field

from graphwiki.search.bm25 import Bm25Index, rarity
from graphwiki.search.synonyms import Phrase

_MOST_TERMS = 40
_MOST_WORDS = 24  # a set of them has to fit in the digits of a score


@dataclass
class QueryWord:
    """One thing that the query asks about."""

    weight: float
    terms: list[str]
    """Any of these is the word. There are none if the wiki lacks it."""
    is_guessed: bool = False
    """Its terms are completions or a correction."""


@dataclass
class ParsedQuery:
    text: str = ""
    words: list[QueryWord] = field(default_factory=list)
    phrases: dict[Phrase, float] = field(default_factory=dict)
    """Single terms and runs of them, with their weights."""
    rarity: dict[str, float] = field(default_factory=dict)
    """Each single term's inverse document frequency."""
    sequence: list[str] = field(default_factory=list)
    """All its words in order, stop words too, with typos mended."""
    whole: str = ""
    """The terms of all that was typed."""
    names: list[Phrase] = field(default_factory=list)
    """The query whole, and without the stop words at its ends."""
    other_names: list[Phrase] = field(default_factory=list)
    """The synonyms of the last of those."""
    code_names: list[str] = field(default_factory=list)
    """The words that are meant just as they are spelt."""
    required: list[Phrase] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    missing_share: float = 0.0

    def term_weights(self) -> dict[str, float]:
        return {term: self.phrases[(term,)] * each for term, each in self.rarity.items()}


class QueryBuilder:
    def __init__(self, text: str, pages: Bm25Index) -> None:
        self.query = ParsedQuery(text)
        self.words: dict[str, QueryWord] = {}
        """By their first terms."""
        self.rarest = rarity(0.5, pages.sizes.live.documents)
        """The weight of a word that no page has."""
        self._pages = pages

    def add_term(self, term: str, weight: float) -> bool:
        """Give a term at least this weight, and say whether the wiki has it."""
        if term not in self.query.rarity:
            if not (count := self._pages.count(term)):
                return False
            self.query.rarity[term] = rarity(count, self._pages.sizes.live.documents)
        self.add_phrase((term,), weight)
        return True

    def add_phrase(self, phrase: Phrase, weight: float) -> None:
        self.query.phrases[phrase] = max(weight, self.query.phrases.get(phrase, 0.0))

    def add_word(self, terms: list[str]) -> QueryWord:
        """One word that any of these terms stands for. The first must have been added."""
        return self.words.setdefault(terms[0], QueryWord(self.query.rarity[terms[0]], terms))

    def finish(self) -> ParsedQuery:
        self._keep_rarest()
        self.query.words = sorted(self.words.values(), key=lambda word: -word.weight)[:_MOST_WORDS]
        return self.query

    def _keep_rarest(self) -> None:
        if len(self.query.rarity) > _MOST_TERMS:
            by_weight = self.query.term_weights()
            kept = sorted(by_weight, key=lambda term: (-by_weight[term], term))[:_MOST_TERMS]
            self.query.rarity = {term: self.query.rarity[term] for term in kept}
            phrases = [
                (phrase, weight)
                for phrase, weight in self.query.phrases.items()
                if set(kept).issuperset(phrase)
            ]
            self.query.phrases = dict(sorted(phrases, key=lambda item: len(item[0]))[: 2 * _MOST_TERMS])


def runs(terms: list[str], longest: int) -> list[Phrase]:
    """Every run of adjacent terms near the start of a query."""
    count = min(len(terms), 2 * _MOST_TERMS)
    return [
        tuple(terms[start:end])
        for start in range(count)
        for end in range(start + 1, min(start + longest, count) + 1)
    ]
