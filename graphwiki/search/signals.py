"""A closer look at the leading pages: what their sentences, titles and links say of a query."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from graphwiki.corpus.corpus import Corpus
from graphwiki.model import Link, Page, Passage
from graphwiki.search import weights
from graphwiki.search.analyzer import Analyzer, simplified
from graphwiki.search.entries import PROPERTIES_WINDOW, passage_number, window_at
from graphwiki.search.matcher import WindowScore
from graphwiki.search.names import has_name
from graphwiki.search.query import ParsedQuery
from graphwiki.search.spotter import Spotter

_QUALIFIER = re.compile(r" ?[(（][^()]*[)）]$")
_SENTENCE_ENDS = (". ", ".\n", "\n\n", "\n- ", "\n| ", "。")


class Signals(NamedTuple):
    """Each is from 0 to about 1. docs/ranking.md explains them."""

    votes: float
    sentence: float
    title: float
    opening: float
    second_hop: float
    name: float

    @property
    def bonus(self) -> float:
        return sum(map(float.__mul__, weights.SIGNALS, self))


class PageTexts:
    """The passages and links of pages, each read once for a query."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._passages: dict[str, list[Passage]] = {}
        self._links: dict[str, tuple[Link, ...]] = {}

    def passages(self, path: str) -> list[Passage]:
        if path not in self._passages:
            self._passages[path] = self._corpus.passages[path]
        return self._passages[path]

    def links(self, path: str) -> tuple[Link, ...]:
        if path not in self._links:
            self._links[path] = self._corpus.wirings[path].links
        return self._links[path]


class CloseReading:
    """Reads the best windows when it is made."""

    def __init__(
        self,
        query: ParsedQuery,
        analyzer: Analyzer,
        corpus: Corpus,
        texts: PageTexts,
        windows: Sequence[WindowScore],
    ) -> None:
        self._query, self._analyzer, self._corpus, self._texts = query, analyzer, corpus, texts
        self._spotter = Spotter(query)
        self._share = self._spotter.shares()
        self._stems, self._typed = set(query.sequence), f" {simplified(query.text)} "
        self._sentences: dict[str, set[int]] = {}
        """For each page that was read, the query's words in each of its sentences, with its heading's."""
        self._read: dict[str, str] = {}
        self.votes: dict[str, float] = {}
        self.first_voters: dict[str, str] = {}
        best = [each for each in windows if each[2] != PROPERTIES_WINDOW][: weights.WINDOWS_READ]
        texts_read = [self._in_sentences(path, window) for _, path, window in best]
        masks, start = self._spotter.words_in_parts("\0".join(texts_read)), 0
        for (score, path, window), text in zip(best, texts_read, strict=True):
            in_heading, *own = masks[start : (start := start + text.count("\0") + 1)]
            self._sentences.setdefault(path, set()).update([each | in_heading for each in set(own)])
            self._read[path] = self._read.get(path, "") + text
            self._count_votes(path, window, score / (best[0][0] or 1), text, own)

    def _in_sentences(self, path: str, number: int) -> str:
        """A window's heading and sentences, with NUL between them. This is rough, and quick."""
        passage, text = window_at(self._texts.passages(path), number)
        for end in _SENTENCE_ENDS:
            text = text.replace(end, " \0 ")
        return f" {passage.heading} \0 {text} "

    def _count_votes(self, path: str, window: int, strength: float, text: str, masks: list[int]) -> None:
        """A link is a vote for its target, by as much as the sentence around it matches."""
        passage, body, best = passage_number(window), text.index("\0"), dict[str, float]()
        for link in self._texts.links(path):
            if link.passage == passage and link.text and (position := text.find(link.text, body)) >= 0:
                share = self._share[masks[text.count("\0", body, position) - 1]]
                if share > weights.FAINTEST_VOTE and (target := self._corpus.resolver.page_at(path, link)):
                    best[target] = max(best.get(target, 0.0), share)
        for target, share in best.items():
            if target != path:
                self.first_voters.setdefault(target, path)
                self.votes[target] = self.votes.get(target, 0.0) + strength * share**2

    def signals(
        self, pages: Sequence[Page], words: Mapping[str, int], pointed_to: Collection[str]
    ) -> list[Signals]:
        """`words` are those in each page's best window. The first page is the best, and points to others."""
        masks = self._spotter.words_in(
            [text for page in pages for text in (" ".join(page.names), page.summary)]
        )
        share, found = self._share, []
        for page, in_title, in_opening in zip(pages, masks[::2], masks[1::2], strict=True):
            own = words.get(page.path, 0)
            # A window that was not read is taken to have most of its words in one sentence.
            sentences = [share[each | in_title] for each in self._sentences.get(page.path, ())] or [
                share[own] * weights.UNREAD
            ]
            title = self._share_of_title(page) if self._may_be_mostly_typed(page, in_title) else 0.0
            found.append(
                Signals(
                    votes=math.log1p(self.votes.get(page.path, 0.0)),
                    sentence=max(sentences),
                    title=title**3,
                    opening=share[in_opening] * title,
                    second_hop=share[own & ~words[pages[0].path]] * (page.path in pointed_to),
                    name=self._share_of_names(page) if self._query.code_names else 0.0,
                )
            )
        return found

    @staticmethod
    def _may_be_mostly_typed(page: Page, words: int) -> bool:
        return words.bit_count() * 3 > page.title.partition(" (")[0].count(" ")

    def _share_of_title(self, page: Page) -> float:
        """How much of its title is in the query. A word counts for less in another form."""
        title = _QUALIFIER.sub("", page.title) or page.title
        words = [word for word in simplified(title).split() if not self._analyzer.is_stop_word(word)]
        stems = self._analyzer.phrase(" ".join(words)).split()
        if not (found := sum(map(self._stems.__contains__, stems))):
            return 0.0
        inflected = sum(word.isascii() and f" {word} " not in self._typed for word in words) - (
            len(stems) - found
        )
        return (found - weights.OTHER_FORM * max(inflected, 0)) / len(stems)

    def _share_of_names(self, page: Page) -> float:
        title, text = " ".join(page.names), f"{page.summary} {self._read.get(page.path, '')}"
        shares = [
            1.0 if has_name(title, name) else weights.NAME_IN_TEXT * has_name(text, name)
            for name in self._query.code_names
        ]
        return sum(shares) / len(shares)
