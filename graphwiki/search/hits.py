"""Ranked pages as hits, each with the part of it that answers."""

from collections.abc import Sequence

from graphwiki.corpus.headings import Headings
from graphwiki.model import Page, Passage
from graphwiki.results import Hit, Matches, place
from graphwiki.search import weights
from graphwiki.search.engine import Found
from graphwiki.search.entries import properties_passage
from graphwiki.search.excerpts import Quotation, Reading
from graphwiki.search.ranker import Ranked
from graphwiki.search.spotter import Spotter
from graphwiki.text import listed

_EDITIONS_NAMED = 4
_COST_OF_A_LABEL = 40


class Reader:
    """Reads the pages that one query found."""

    def __init__(self, found: Found) -> None:
        self._engine, self._corpus, self._query = found.engine, found.engine.corpus, found.query
        self._spotter = Spotter(found.query)
        self._passages: dict[str, list[Passage]] = {}

    def passages(self, path: str) -> list[Passage]:
        if path not in self._passages:
            self._passages[path] = self._corpus.passages[path]
        return self._passages[path]

    def read(self, ranked: Ranked) -> Reading:
        corpus, passages = self._corpus, self.passages(ranked.path)
        lead = self._named_passage(ranked, passages)
        if ranked.is_in_properties:
            passages = [*passages, properties_passage(corpus.page_tables.properties.get(ranked.path) or {})]
        title = " ".join(corpus.pages[ranked.path].names)
        return Reading(passages, title, corpus.wirings[ranked.path].links, self._spotter, lead)

    def _named_passage(self, ranked: Ranked, passages: list[Passage]) -> Passage | None:
        """A page or a section that the query names is told best by its opening."""
        with_text = [each for each in passages if each.prose]
        if ranked.name_match == weights.EXACT_TITLE or not ranked.windows:
            return None if ranked.is_in_properties and not ranked.name_match else next(iter(with_text), None)
        if ranked.name_match != weights.HEADING:
            return None
        name = f" {' '.join(self._query.names[-1])} "
        headed = (each for each in with_text if name in f" {self._engine.analyzer.phrase(each.heading)} ")
        return min(headed, key=lambda passage: len(passage.heading), default=None)

    def heading(self, page: Page, passage: Passage) -> str:
        """The name that reads back to the passage. None is needed for the one under the page's title."""
        if not passage.level or (passage.heading == page.title and passage is self.passages(page.path)[0]):
            return ""
        return Headings(self.passages(page.path)).name_at(passage.line)


def hits(found: Found) -> Matches[Hit]:
    reader, corpus, rows = Reader(found), found.engine.corpus, []
    for rank, ranked in enumerate(found.ranked):
        page = corpus.pages[ranked.path]
        chars, passages = weights.EXCERPTS[min(rank, len(weights.EXCERPTS) - 1)]
        quotations = reader.read(ranked).quote(chars, range(passages), _COST_OF_A_LABEL)
        rows.append(
            Hit(
                path=page.path,
                title=page.title,
                type=page.type,
                summary=page.summary,
                score=round(ranked.score, 2),
                heading=reader.heading(page, quotations[0].statements.passage) if quotations else "",
                excerpt=_excerpt(reader, page, quotations) or page.summary,
                url=corpus.urls.of(page),
                via=ranked.via,
                marks=(*corpus.marks(page.path), *_also_in(ranked.other_editions)),
                line=quotations[0].line if quotations else 1,
                page_chars=page.chars,
                coverage=round(ranked.coverage, 2),
                relevance=round(ranked.relevance, 2),
            )
        )
    return found.matches(rows, found.engine.definitions_asked_for(found.text))


def _excerpt(reader: Reader, page: Page, quotations: list[Quotation]) -> str:
    """A line for each passage. After the first, each says where it is from."""
    lines = [each.statements.as_line(each.chosen) for each in quotations]
    places = [place(reader.heading(page, each.statements.passage), each.line) for each in quotations[1:]]
    return "\n".join([*lines[:1], *map("{}: {}".format, places, lines[1:])])


def _also_in(editions: Sequence[str]) -> list[str]:
    return [f"also in {listed(editions, _EDITIONS_NAMED)}"] if editions else []
