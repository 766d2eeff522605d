"""Ranked pages as hits, each with the part of it that answers."""

from collections.abc import Sequence

from graphwiki.corpus.headings import Headings
from graphwiki.model import Page, Passage
from graphwiki.results.search import Hit, Matches, place
from graphwiki.search import weights
from graphwiki.search.engine import Found
from graphwiki.search.entries import passage_number, searchable_properties
from graphwiki.search.excerpts import Quotation, Reading
from graphwiki.search.ranker import Ranked
from graphwiki.search.spotter import Spotter
from graphwiki.text import listed

_EDITIONS_NAMED = 4
_COST_OF_A_LABEL = 40
_FEW_PASSAGES = 3


class Reader:
    """Reads the pages that one query found."""

    def __init__(self, found: Found) -> None:
        self._engine, self._corpus, self._query = found.engine, found.engine.corpus, found.query
        self._spotter = Spotter(found.query)
        self.passages, self.links = found.texts.passages, found.texts.links

    def read(self, ranked: Ranked, *, is_whole: bool = True) -> Reading:
        """Unless it is read whole, only its opening and the passages that the index found are."""
        corpus, passages = self._corpus, self.passages(ranked.path)
        lead = self._named_passage(ranked, passages)
        if not (is_whole or lead) and len(passages) > _FEW_PASSAGES:
            numbers = {0, 1, *(passage_number(window) for _, window in ranked.windows[:_FEW_PASSAGES])}
            passages = [passages[number] for number in sorted(numbers)]
        title = corpus.pages[ranked.path].title
        if ranked.is_in_properties:
            passages = [*passages, self._matching_properties(ranked, title)]
        return Reading(passages, title, self.links(ranked.path), self._spotter, lead)

    def _matching_properties(self, ranked: Ranked, title: str) -> Passage:
        """Where the text matches too, one that only repeats the title is not worth showing."""
        values = searchable_properties(self._corpus.page_tables.properties.get(ranked.path) or {})
        in_title, *masks = self._spotter.words_in([title, *values.values()])
        shown = in_title if ranked.windows else 0
        lines = [
            f"- {key}: {text}"
            for (key, text), words in zip(values.items(), masks, strict=True)
            if words & ~shown
        ]
        return Passage("", 0, "", 1, "\n".join(lines), (), (), ())

    def _named_passage(self, ranked: Ranked, passages: list[Passage]) -> Passage | None:
        """A page or a section that the query names is told best by its opening."""
        with_text = [each for each in passages if each.prose]
        if ranked.name_match == weights.EXACT_TITLE or not ranked.windows:
            return None if ranked.is_in_properties and not ranked.name_match else next(iter(with_text), None)
        phrase, whole = self._engine.analyzer.phrase, self._query.whole
        if ranked.name_match == weights.QUESTION:
            asked = (each for each in with_text if phrase(each.heading).endswith(whole))
            return next(asked, None)
        if ranked.name_match != weights.HEADING:
            return None
        name = f" {' '.join(self._query.names[-1] if self._query.names else [whole])} "
        headed = (each for each in with_text if name in f" {phrase(each.heading)} ")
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
        quotations = reader.read(ranked, is_whole=rank < weights.HITS_READ_WHOLE).quote(
            chars, range(passages), _COST_OF_A_LABEL
        )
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
    return found.matches(rows, found.engine.definitions_asked_for(found.query.text))


def _excerpt(reader: Reader, page: Page, quotations: list[Quotation]) -> str:
    """A line for each passage. After the first, each says where it is from."""
    lines = [each.statements.as_line(each.chosen) for each in quotations]
    places = [place(reader.heading(page, each.statements.passage), each.line) for each in quotations[1:]]
    return "\n".join([*lines[:1], *map("{}: {}".format, places, lines[1:])])


def _also_in(editions: Sequence[str]) -> list[str]:
    return [f"also in {listed(editions, _EDITIONS_NAMED)}"] if editions else []
