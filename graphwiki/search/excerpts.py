"""The statements of a page that answer a query."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import compress
from operator import or_
from typing import NamedTuple

from graphwiki.model import Link, Passage
from graphwiki.search import weights
from graphwiki.search.spotter import Scale, Spotter
from graphwiki.search.statements import GAP, Statements
from graphwiki.text import around

_POINTING_ELSEWHERE = re.compile(
    r"(?i)\W*(?:see also|related(?: (?:\w+ ?){1,2})?|further reading|more (?:information|resources)"
    r"|next steps|links|backlinks|sources|references|(?:table of )?contents|topics|siehe auch|voir aussi"
    r"|véase también|см\. также|関連(?:項目|ページ)|另请参阅|参见)\s*(?::|：|$)"
)
_REFERRAL = re.compile(r"(?:- )?(?:For (?:more |further )?(?:information|details)\b|See\b)")
_SHORTEST_CUT = 70
_TRACE, _LEAD = 1e-9, 1e9
_MOST_MISFITS = 3
_MANY_STATEMENTS = 8
_COST_OF_A_STATEMENT = 2


class Quotation(NamedTuple):
    """Statements from one passage."""

    statements: Statements
    chosen: dict[int, str]
    """By their numbers, the best first."""

    @property
    def line(self) -> int:
        return self.statements.line_of(next(iter(self.chosen)))


_Candidate = tuple[float, int, int, int]
"""A statement's value, negated so that the best sorts first; its passage's rank; its number; its words."""


class Reading:
    """One page, read for one query."""

    def __init__(
        self,
        passages: Sequence[Passage],
        title: str,
        links: Iterable[Link],
        spotter: Spotter,
        lead: Passage | None,
    ) -> None:
        """`lead` is a passage that is known to be the one, since the query names its heading or its page."""
        self._spotter = spotter
        self._link_texts = {link.text for link in links if link.text}
        self._lead = lead
        texts = [each.text for each in passages]
        self._passages = list(compress(passages, texts))
        in_bodies = spotter.words_in(list(filter(None, texts)))
        self._in_title, *self._in_headings = spotter.words_in([title, *_headings_over_text(passages, texts)])
        in_passages = list(map(int.__or__, in_bodies, self._in_headings))
        own = [
            weight * (weights.WORD_IN_TITLE if self._in_title >> number & 1 else 1)
            for number, weight in enumerate(spotter.weights)
        ]
        self._scale = _by_rarity_within(Scale(own), in_passages)
        values = [
            self._value_of(*each) for each in zip(self._passages, in_passages, self._in_headings, strict=True)
        ]
        if (named := self._section_named(reduce(or_, in_passages, 0))) is not None:
            values[named] = max(values) * weights.NAMED_SECTION
        self._named = None if named is None else self._passages[named]
        self._order = sorted(range(len(values)), key=lambda number: -values[number])
        self.ranked = [(values[number], self._passages[number]) for number in self._order]
        """The passages that have text, the best first, each with its value."""

    def _section_named(self, on_the_page: int) -> int | None:
        """The shortest heading that, with the title, has all that the page has of the query."""
        wanted = on_the_page & ~self._in_title
        fits = [
            number for number, words in enumerate(self._in_headings) if wanted and words & wanted == wanted
        ]
        fits = [number for number in fits if not _POINTING_ELSEWHERE.match(self._passages[number].heading)]
        return (
            None
            if self._lead
            else min(fits, key=lambda number: len(self._passages[number].heading), default=None)
        )

    def _value_of(self, passage: Passage, words: int, in_heading: int) -> float:
        if passage is self._lead:
            return math.inf
        value = self._scale[words] + weights.WORD_IN_HEADING * self._scale[in_heading]
        if passage is self._passages[0]:
            value *= weights.FIRST_PASSAGE
        if value and _POINTING_ELSEWHERE.match(passage.heading):
            return value * weights.POINTER
        return value / (1 + len(passage.prose) / weights.LONG_PASSAGE_CHARS)

    def quote(self, chars: int, ranks: Sequence[int], cost_of_a_passage: int = 0) -> list[Quotation]:
        """The best statements of the passages with these ranks, in about so many characters."""
        split = {rank: Statements(self.ranked[rank][1]) for rank in ranks if rank < len(self.ranked)}
        candidates = sorted(
            [each for rank, statements in split.items() for each in self._candidates(rank, statements)]
        )
        chosen: dict[int, dict[int, str]] = {}
        misfits = 0
        for value, rank, number, words in candidates:
            if (
                chars < _SHORTEST_CUT // 2
                or misfits == _MOST_MISFITS
                or value > weights.FAINT_STATEMENT * candidates[0][0]
            ):
                break
            statements, own = split[rank], chosen.get(rank, {})
            if number not in own:
                room = chars - (cost_of_a_passage if chosen and not own else 0)
                if added := self._with_its_setting(statements, number, words, own, room, is_first=not chosen):
                    chosen[rank] = own | added
                    chars = room - sum(len(text) + _COST_OF_A_STATEMENT for text in added.values())
                misfits += not added
        return [Quotation(split[rank], each) for rank, each in chosen.items()]

    def _candidates(self, rank: int, statements: Statements) -> list[_Candidate]:
        passage, scale, texts = statements.passage, self._scale, statements.texts
        if passage is self._lead:
            return [(-_LEAD, rank, number, 0) for number in range(len(texts))]
        in_heading, masks = self._in_headings[self._order[rank]], self._spotter.words_in(texts)
        factor = 1 + weights.PASSAGE_AROUND * self.ranked[rank][0] / (self.ranked[0][0] or 1)
        if _POINTING_ELSEWHERE.match(passage.heading):
            factor *= weights.POINTER
        # What a heading or a title says is told by the statements that follow it.
        in_title = self._in_title if passage is self._passages[0] else 0
        if passage is self._named:
            in_heading, factor = in_heading | self._in_title, factor * weights.NAMED_SECTION
        carried = weights.AFTER_A_HEADING * scale[in_heading] + weights.AFTER_THE_TITLE * scale[in_title]
        carried, candidates = carried or _TRACE * (not any(masks)), []
        if len(masks) > _MANY_STATEMENTS and any(masks):
            scale = _by_rarity_within(scale, masks)
        least = weights.FAINT_STATEMENT * scale[max(masks, default=0)]
        for number, words in enumerate(masks):
            if not (words or carried):
                continue
            text = texts[number]
            own = scale[words] + weights.HEADING_ABOVE * scale[in_heading & ~words] if words else 0.0
            own /= 1 + len(text) / weights.LONG_STATEMENT_CHARS
            if statements.blocks[number]:
                own *= weights.CODE
            elif text.strip("-: \n") in self._link_texts or (own and _POINTING_ELSEWHERE.match(text)):
                candidates.append((-max(own, _TRACE) * weights.POINTER, rank, number, words))
                continue
            elif own and _REFERRAL.match(text):
                own *= weights.REFERRAL
            value = max(own, carried)
            candidates.append((-value * factor, rank, number, words))
            goes_on = (carried > own and text.startswith(("- ", "| "))) or statements.leads_on(number)
            carried = value * (weights.AFTER_A_LEAD_IN if goes_on else weights.AFTER_A_STATEMENT)
            carried *= carried > least
        return candidates

    def _with_its_setting(
        self,
        statements: Statements,
        number: int,
        words: int,
        own: dict[int, str],
        room: int,
        *,
        is_first: bool,
    ) -> dict[int, str]:
        """A statement with those that it makes no sense without, or nothing if they cannot be made to fit."""
        texts = statements.texts
        setting = [*statements.needed_by(number), *[number + 1] * statements.leads_on(number)]
        added = {each: _fitted(texts[each], 0, room // 3) for each in setting if each not in own}
        room -= sum(map(len, added.values()))
        if len(texts[number]) > room:
            if room < _SHORTEST_CUT and not is_first:
                return {}
            position = self._spotter.position_in(texts[number], words)
            return {number: _fitted(texts[number], position, room, statements.is_row(number))} | added
        return {number: texts[number]} | added


def _headings_over_text(passages: Sequence[Passage], texts: list[str]) -> Iterator[str]:
    """For each passage that has text, its heading after those with none that stand right above it."""
    above = ""
    for passage, text in zip(passages, texts, strict=True):
        if text:
            yield f"{above} {passage.heading}"
        above = "" if text else passage.heading


def _by_rarity_within(scale: Scale, parts: list[int]) -> Scale:
    """A word that is in all of a page's passages, or in all of a table's rows, does not tell them apart."""
    counts = Counter(parts).items()
    rarities = [
        math.log(1 + len(parts) / (sum([count for words, count in counts if words >> number & 1]) or 1))
        for number in range(len(scale.weights))
    ]
    typical = sum(rarities) / (len(rarities) or 1) or 1.0
    return Scale([weight * rarity / typical for weight, rarity in zip(scale.weights, rarities, strict=True)])


def _fitted(text: str, position: int, limit: int, is_row: bool = False) -> str:
    """A row that is cut keeps its first cell, which says what it is about."""
    if len(text) <= limit:
        return text
    cut = around(text, position, max(limit, _SHORTEST_CUT // 2))
    first_cell = text[: text.find(" | ", 0, _SHORTEST_CUT) + 3] if is_row and cut.startswith(GAP) else ""
    return first_cell + cut + text[len(text.rstrip()) :]
