"""A query as typed, to weighted terms that the wiki has. No character is an operator but the quote."""

import math
import re
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from typing import NamedTuple

from graphwiki.languages import COMPOUNDING
from graphwiki.search import weights
from graphwiki.search.analyzer import Analyzer, Piece, pieces, simplified
from graphwiki.search.bm25 import rarity
from graphwiki.search.index import SearchIndex
from graphwiki.search.names import PREFIX, marked_names, name_of
from graphwiki.search.speller import Speller
from graphwiki.search.synonyms import Phrase, Synonyms
from graphwiki.text import composed

_QUOTED = re.compile(r'(?<!\w)["“„「]([^"“”„「」]{1,300})["”“」]')
_ASKING_IN_CJK = re.compile(
    "为什么|為什麼|是什么|什么是|什么|什麼|怎么办|怎么样|怎么|怎麼|怎样|如何|是否|能否|有哪些|哪些|请问|[吗嗎呢](?![^\\W])"
    "|(?:とは何|とは|は何)?(?:ですか|ますか|でしょうか)|とは(?![^\\W])|どうすれば|どのように|なぜ"
)
"""Words that only make it a question. Their pairs of letters would be rare terms."""
_BACKTICKED = re.compile("`+([^`]{1,300}+)`+")
_KEYWORDS = frozenset("and as do for from having if in is on or then this when where while with".split())  # noqa: SIM905
"""Stop words that are also keywords in programming languages."""
_KINDS_OF_KEYWORD = ("loop", "statement", "keyword", "operator", "clause")
_WORDS_OF_A_BRIEF_QUERY = 2
_MOST_TERMS = 40
_MOST_WORDS = 24  # a set of them has to fit in the digits of a score
_MOST_REPAIRS = 6
_LONGEST_NAME = 12
_LONGEST_SYNONYM = 6
_PAGES_WITH_A_TYPO = 3
_LIKELIER_SPELLING = 50
_WORDS_BESIDE_A_REQUIRED_PHRASE = 3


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


class _Word(NamedTuple):
    term: str
    is_stop: bool


class QueryParser:
    def __init__(self, text: str, analyzer: Analyzer, index: SearchIndex, synonyms: Synonyms) -> None:
        self._analyzer = analyzer
        self._index = index
        self._synonyms = synonyms
        self._speller = Speller(analyzer, index)
        self._repairs = 0
        self._words: dict[str, QueryWord] = {}
        self._rarest = rarity(0.5, index.pages.sizes.live.documents)
        self._capitals_stand_out = not text.isupper()
        self.query = ParsedQuery(text)
        quoted = [pieces(match) for match in _QUOTED.findall(text)]
        self._quoted_words = {word for phrase in quoted for piece in phrase for word in piece.words}
        self._accented_stems = analyzer.accented_stems(text)
        self._as_typed = (
            {simplified(word): word for word in re.findall(r"[^\W\d_]+", composed(text).lower())}
            if not text.isascii()
            else {}
        )
        typed = pieces(_ASKING_IN_CJK.sub(" ", text)) or pieces(text)
        self.query.whole = analyzer.phrase(text)
        self.query.code_names = names = self._code_names(text, typed)
        self._named_words = {word for name in names for piece in pieces(name) for word in piece.words}
        self._quoted_words |= {
            word for span in _BACKTICKED.findall(text) for piece in pieces(span) for word in piece.words
        }
        self._quoted_words |= self._named_words
        content = [piece for piece in typed if not self._is_stop(piece)] or (typed if not names else [])
        self._keeps_stop_words = content is typed
        self._word_count = len(content)
        self._is_short = len(content) <= 2
        words = [word for piece in typed for word in self._read(piece)]
        self.query.sequence = [word.term for word in words]
        self._add_code_names()
        self._add_pairs(words)
        self._add_names(words)
        self._add_synonyms()
        self.query.other_names = [other for name in self.query.names[-1:] for other in synonyms.of(name)]
        for phrase in quoted[:_MOST_REPAIRS]:
            self._add_quoted(phrase, len(content) - sum(map(len, quoted)))
        self._keep_rarest()
        self.query.words = sorted(self._words.values(), key=lambda word: -word.weight)[:_MOST_WORDS]
        self.query.missing_share = len(self.query.missing) / max(self._word_count, 1)

    def _code_names(self, text: str, typed: list[Piece]) -> list[str]:
        """Those in backticks or angle brackets, and symbols and keywords that the wiki has in backticks."""
        names = [name_of(span) for span in _BACKTICKED.findall(text)]
        names += [name for name in marked_names(text) if name[0] == "<"]
        guesses = [
            *marked_names(text),
            *(name_of(each) for each in text.split() if not re.search(r"\w", each)),
        ]
        is_brief = len(text.split()) <= _WORDS_OF_A_BRIEF_QUERY
        guesses = [name for name in guesses if is_brief or len(name) > 1]
        for piece, following in zip_longest(typed, typed[1:]):
            if piece.words[0] in _KEYWORDS and len(piece.words) == 1:
                is_said = following and following.words[0].removesuffix("s") in _KINDS_OF_KEYWORD
                (names if is_said else guesses).extend(piece.words * bool(is_said or len(typed) == 1))
        names += [name for name in guesses if name and self._index.pages.count(PREFIX + name)]
        return list(dict.fromkeys(filter(None, names)))[:_MOST_REPAIRS]

    def _add_code_names(self) -> None:
        for name in self.query.code_names:
            term, stems = PREFIX + name, self._analyzer.phrase(name).split()
            is_known = self._add_term(term, 1.0)
            for stem in filter(self.query.rarity.__contains__, stems if is_known else ()):
                self.query.phrases[stem,] = weights.STEM_OF_A_NAME
                self._words[stem].weight = max(self._words[stem].weight, self.query.rarity[term] / len(stems))
            if not stems:
                self._words[term] = QueryWord(self.query.rarity.get(term, self._rarest), [term] * is_known)
        if not self._words and not self.query.sequence:
            self.query.notes.append(
                "Symbols are searched for only where a page has them in backticks. Try grep."
            )

    def _is_stop_word(self, word: str) -> bool:
        return word not in self._named_words and self._analyzer.is_stop_word(self._as_typed.get(word, word))

    def _is_stop(self, piece: Piece) -> bool:
        is_abbreviation = (
            self._capitals_stand_out
            and piece.written.isupper()
            and piece.written not in ("A", "I", "AND", "OR")
        )
        return len(piece.words) == 1 and self._is_stop_word(piece.words[0]) and not is_abbreviation

    def _add_term(self, term: str, weight: float) -> bool:
        """Give a term at least this weight, and say whether the wiki has it."""
        if term not in self.query.rarity:
            if not (count := self._index.pages.count(term)):
                return False
            self.query.rarity[term] = rarity(count, self._index.pages.sizes.live.documents)
        self._add_phrase((term,), weight)
        return True

    def _add_phrase(self, phrase: Phrase, weight: float) -> None:
        self.query.phrases[phrase] = max(weight, self.query.phrases.get(phrase, 0.0))

    def _read(self, piece: Piece) -> list[_Word]:
        stem = self._analyzer.stem
        if self._is_stop(piece) and not self._keeps_stop_words:
            return [_Word(stem(piece.words[0]), is_stop=True)]
        has_part = [self._add_term(stem(part), weights.WORD_PART) for part in piece.parts]
        has_whole = [self._add_term(stem(whole), 1.0) for whole in piece.wholes]
        is_exact = piece.written.isupper() or piece.is_unspaced or any(map(str.isdigit, piece.written))
        may_mend = not (is_exact or (any(has_part) and all(has_part)))
        words = [
            self._read_word(word, piece, may_mend=may_mend and word not in self._quoted_words)
            for word in piece.words
        ]

        others = [term for term in map(stem, piece.wholes[:1]) if term in self.query.rarity]
        self._list_words([word.term for word in words if not word.is_stop], piece, others)
        is_known = [word.term in self.query.rarity for word in words if not word.is_stop]
        if piece.wholes and not piece.wholes[0].isalpha():
            is_found = has_whole[0]
        else:
            is_found = any(is_known) if piece.is_unspaced else all(is_known) or any(has_whole)
        if not is_found and not self._synonyms.of(tuple(word.term for word in words)):
            self._report_missing(piece)
        return words

    def _list_words(self, terms: list[str], piece: Piece, wholes: list[str]) -> None:
        known = self.query.rarity
        parts = [self._analyzer.stem(part) for part in piece.parts] if not piece.is_unspaced else []
        for number, term in enumerate(terms):
            if term in known:
                self._words.setdefault(term, QueryWord(known[term], [term, *wholes]))
            elif parts and known.keys() >= set(parts):
                self._words |= {part: QueryWord(known[part], [part]) for part in parts}
            # In unspaced text, a pair between two that are known only spans the end of a word.
            elif not (piece.is_unspaced and known.keys() & terms[max(number - 1, 0) : number + 2]):
                self._words.setdefault(
                    term, QueryWord(known[wholes[0]] if wholes else self._rarest, [*wholes])
                )

    def _read_word(self, word: str, piece: Piece, *, may_mend: bool) -> _Word:
        term = self._analyzer.stem(word)
        if len(piece.words) > 1 and self._is_stop_word(word) and not self._keeps_stop_words:
            return _Word(term, is_stop=True)
        is_known = self._add_term(term, 1.0)
        if (other := self._accented_stems.get(term)) and self._add_term(
            other, weights.OTHER_STEM if is_known else 1.0
        ):
            terms = [term, other] if is_known else [other]
            self._words.setdefault(terms[0], QueryWord(self.query.rarity[other], terms))
            term, is_known = terms[0], True
        if not is_known:
            if may_mend and not self._synonyms.of((term,)):
                term = self._stand_in_for(word) or term
        elif may_mend and self._is_short and len(piece.words) == 1:
            self._widen(term, word)
        elif may_mend and self._analyzer.language in COMPOUNDING:
            self._add_forms(term, word, self._speller.compounds(word), weights.COMPOUND)
        return _Word(term, is_stop=False)

    def _stand_in_for(self, word: str) -> str | None:
        """For a word that no page has: the words that it begins, else one that it nearly is."""
        self._repairs += 1
        if self._repairs > _MOST_REPAIRS:
            return None
        compounds = self._speller.compounds(word)
        if compounds and self._analyzer.language in COMPOUNDING:
            self._add_alternatives(word, compounds, 1.0)
            terms = [self._analyzer.stem(each) for each in compounds]
            self._words.setdefault(terms[0], QueryWord(self.query.rarity[terms[0]], terms))
            return terms[0]
        stand_ins = self._speller.completions(word) or compounds
        if not stand_ins:
            if not (near := self._speller.correction(word, is_alone=self._word_count == 1)):
                return self._split(word)
            stand_ins = [near]
        self._add_alternatives(word, stand_ins, weights.CORRECTION)
        terms = [self._analyzer.stem(each) for each in stand_ins]
        self._words.setdefault(terms[0], QueryWord(self._rarest, terms, is_guessed=True))
        searched = ", ".join(map(_quote, stand_ins))
        self.query.notes.append(f"No page has {_quote(word)}; searched for {searched} instead.")
        return terms[0]

    def _split(self, word: str) -> str | None:
        """A compound that the wiki writes as two words."""
        if not (parts := self._speller.parts(word)):
            return None
        terms = [self._analyzer.stem(part) for part in parts]
        # Many a word is two others by chance, so in most languages the wiki must have them side by side.
        if self._analyzer.language not in COMPOUNDING and not self._index.windows.top(
            self._index.windows.words(tuple(terms)), 1
        ):
            return None
        for term in terms:
            self._add_term(term, weights.CORRECTION)
            self._words.setdefault(term, QueryWord(self.query.rarity[term], [term]))
        self._add_phrase(tuple(terms), weights.CORRECTION)
        self.query.notes.append(
            f"No page has {_quote(word)}; searched for {_quote(' '.join(parts))} instead."
        )
        return terms[-1]

    def _add_forms(self, term: str, word: str, others: list[str], weight: float) -> QueryWord:
        """Longer words that count for one which the wiki has."""
        self._add_alternatives(word, others, weight)
        own = self._words.setdefault(term, QueryWord(self.query.rarity[term], [term]))
        own.terms += map(self._analyzer.stem, others)
        return own

    def _widen(self, term: str, word: str) -> None:
        """A word that some page has may still be part of another, or a typo that the page shares."""
        self._add_forms(term, word, self._speller.completions(word), weights.COMPLETION)
        own = self._add_forms(term, word, self._speller.compounds(word), weights.COMPOUND)
        count = self._speller.page_count(word)
        near = self._speller.correction(word, is_alone=False) if 0 < count <= _PAGES_WITH_A_TYPO else None
        if near and self._speller.page_count(near) >= _LIKELIER_SPELLING * count:
            self._add_term(self._analyzer.stem(near), 1.0)
            own.terms.append(self._analyzer.stem(near))
            self.query.notes.append(f"{_quote(word)} is rare here, so {_quote(near)} was searched for too.")

    def _add_alternatives(self, word: str, others: list[str], weight: float) -> None:
        counts = {each: self._speller.page_count(each) for each in (word, *others)}
        for other in others:
            # A rare word would otherwise outscore the common one that was more likely meant.
            self._add_term(
                self._analyzer.stem(other), weight * math.sqrt(counts[other] / max(counts.values()))
            )

    def _report_missing(self, piece: Piece) -> None:
        written = piece.written[:100]
        if written in self.query.missing or len(self.query.missing) >= _MOST_REPAIRS * 2:
            return
        self.query.missing.append(written)
        is_worth_a_suggestion = not piece.is_unspaced and (self._is_short or not written.islower())
        if is_worth_a_suggestion and (near := self._speller.near_words((piece.wholes or piece.words)[0])[:3]):
            shown = (_quote(word.upper() if written.isupper() else word) for word in near)
            self.query.notes.append(f"Nearest to {_quote(written)}: {', '.join(shown)}.")

    def _add_pairs(self, words: list[_Word]) -> None:
        for first, second in pairwise(words):
            if (
                not (first.is_stop or second.is_stop)
                and {first.term, second.term} <= self.query.rarity.keys()
            ):
                self._add_phrase((first.term, second.term), weights.WORD_PAIR)

    def _add_names(self, words: list[_Word]) -> None:
        content = [position for position, word in enumerate(words) if not word.is_stop]
        if _ASKING_IN_CJK.search(self.query.text):
            self.query.names = [tuple(self.query.whole.split()[: 2 * _LONGEST_NAME])]
        elif content and content[-1] - content[0] < _LONGEST_NAME:
            trimmed = self.query.sequence[content[0] : content[-1] + 1]
            self.query.names = list(
                dict.fromkeys((tuple(self.query.sequence[: 2 * _LONGEST_NAME]), tuple(trimmed)))
            )

    def _add_synonyms(self) -> None:
        typed = set(self.query.rarity)
        for phrase in runs(self.query.sequence, _LONGEST_SYNONYM):
            if len(phrase) == 1 and phrase[0] not in typed and self._analyzer.is_stop_word(phrase[0]):
                continue
            weight = (
                min(weights.SYNONYM * len(phrase), 1.0) if typed.intersection(phrase) else weights.CORRECTION
            )
            for other in self._synonyms.of(phrase):
                # The words of a longer synonym find its pages, and the phrase scores them.
                are_known = [self._add_term(term, weight / len(other)) for term in other]
                if len(other) > 1 and all(are_known):
                    self._add_phrase(other, weight)
                for word in filter(None, map(self._words.get, phrase if all(are_known) else ())):
                    word.terms.append(max(other, key=self.query.rarity.__getitem__))

    def _add_quoted(self, quoted: list[Piece], other_words: int) -> None:
        phrase = tuple(self._analyzer.stem(word) for piece in quoted for word in piece.words)
        if not phrase:
            return
        if not self._index.windows.top(self._index.windows.words(phrase), 1):
            if len(phrase) > 1:
                written = " ".join(piece.written for piece in quoted)
                self.query.notes.append(
                    f"No page has the phrase {_quote(written)}; its words were searched for."
                )
            return
        self._add_phrase(phrase, weights.QUOTED_PHRASE)
        # In a long question or a pasted error, quotes set off a value and are not a demand.
        if other_words <= _WORDS_BESIDE_A_REQUIRED_PHRASE:
            self.query.required.append(phrase)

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


def _quote(word: str) -> str:
    return f'"{word}"'
