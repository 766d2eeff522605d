"""An answer's material in one call: the best passages, those a hop away, and the terms that they use."""

from collections.abc import Iterator
from typing import NamedTuple

from graphwiki.model import Passage
from graphwiki.results import Definition, Extract, Matches
from graphwiki.search import weights
from graphwiki.search.engine import Engine, Found
from graphwiki.search.excerpts import Reading
from graphwiki.search.hits import Reader
from graphwiki.search.ranker import Ranked

PAGES_CONSIDERED = 12
_PASSAGES_PER_PAGE = 5
_HOP_SOURCES = 2
_HOPS = 2
_MOST_TERMS = 6
_TERM_SHARE = 0.12
_OPENING_CHARS = 150
_CITATION_CHARS = 36
_SHORTEST_EXTRACT = 120


class _Candidate(NamedTuple):
    value: float
    page: Ranked
    reading: Reading
    rank: int
    """Among the passages of its page."""

    @property
    def passage(self) -> Passage:
        return self.reading.ranked[self.rank][1]


def gather(found: Found, max_chars: int) -> Matches[Extract]:
    engine, corpus, reader = found.engine, found.engine.corpus, Reader(found)
    kept_for_terms = int(max_chars * _TERM_SHARE) if corpus.terms else 0
    room = (
        max_chars - sum(map(len, found.notes)) - len(corpus.settings.name) - _OPENING_CHARS - kept_for_terms
    )
    extracts: list[Extract] = []
    candidates = sorted(_candidates(engine, found, reader), key=lambda each: -each.value)
    for value, ranked, reading, rank in candidates:
        page, passage = corpus.pages[ranked.path], reading.ranked[rank][1]
        heading, marks = reader.heading(page, passage), corpus.marks(page.path)
        citation = sum(map(len, (page.title, page.path, heading, ranked.via or "", *marks))) + _CITATION_CHARS
        share = int(max_chars * weights.LARGEST_EXTRACT * value / candidates[0].value)
        chars = min(max(share, weights.SMALLEST_EXTRACT), room - citation)
        if chars < _SHORTEST_EXTRACT and extracts:
            break
        text, line = passage.text, passage.line
        if len(text) > chars:
            (quotation,) = reading.quote(max(chars, _SHORTEST_EXTRACT // 2), [rank])
            text, line = quotation.statements.as_markdown(quotation.chosen), quotation.line
        url = corpus.urls.of(page, passage.anchor if heading else "")
        extracts.append(
            Extract(page.path, page.title, heading, text, url, ranked.via, text != passage.text, marks, line)
        )
        room -= len(text) + citation
    return found.matches(extracts, _definitions(engine, found.text, extracts, room + kept_for_terms))


def _candidates(engine: Engine, found: Found, reader: Reader) -> Iterator[_Candidate]:
    known = {ranked.path for ranked in found.ranked} | engine.corpus.index_pages
    for position, ranked in enumerate(found.ranked):
        value, reading = (ranked.relevance + 1e-3) / (1 + position * weights.LATER_PAGE), reader.read(ranked)
        values = [min(each, 1e3) + 1e-9 for each, _ in reading.ranked[:_PASSAGES_PER_PAGE]]
        best = next((each for each in values if each < 1e3), 1.0)
        for rank, own in enumerate(values):
            yield _Candidate(value * min(own / best, 1) * weights.LATER_PASSAGE**rank, ranked, reading, rank)
        if position < _HOP_SOURCES and values and ranked.windows:
            linked = _linked_from(engine, ranked.path, reading.ranked[0][1], reader)
            for path in [path for path in linked if path not in known and found.allows(path)][:_HOPS]:
                known |= {path}
                if (neighbour := reader.read(hop := Ranked(path, via=ranked.path))).ranked:
                    yield _Candidate(value * weights.A_HOP_AWAY, hop, neighbour, 0)


def _linked_from(engine: Engine, path: str, passage: Passage, reader: Reader) -> list[str]:
    corpus = engine.corpus
    number = next((number for number, each in enumerate(reader.passages(path)) if each is passage), None)
    links = [link for link in corpus.wirings[path].links if link.passage == number and link.text][:20]
    return list(dict.fromkeys(filter(None, (corpus.resolver.page_at(path, link) for link in links))))


def _definitions(engine: Engine, text: str, extracts: list[Extract], room: int) -> list[Definition]:
    """The terms in the query, then the rarest of those in the extracts."""
    used = engine.terms_used_in("\n\n".join(extract.text for extract in extracts[:4]))
    used.sort(key=lambda term: sum(meaning.uses for meaning in engine.graph.names_of(term.node).values()))
    quoted = {(extract.path, extract.heading) for extract in extracts}
    definitions: list[Definition] = []
    for term in dict.fromkeys((*engine.terms_used_in(text), *used)):
        size = len(term.definition) + len(term.path) + sum(map(len, term.names)) + _CITATION_CHARS
        if size <= room and len(definitions) < _MOST_TERMS and (term.path, term.heading) not in quoted:
            room -= size
            definitions.append(engine.glossary.definition(term, "exact", []))
    return definitions
