"""An answer's material in one call: the best passages, those a hop away, and the terms that they use."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from graphwiki.corpus.corpus import Corpus
from graphwiki.model import Passage
from graphwiki.results.search import Definition, Extract, Matches
from graphwiki.search import weights
from graphwiki.search.engine import Engine, Found
from graphwiki.search.excerpts import Reading
from graphwiki.search.hits import Reader
from graphwiki.search.ranker import Ranked

_PASSAGES_PER_PAGE = 5
_HOP_SOURCES = 2
_HOPS = 2
_MOST_TERMS = 6
_EXTRACTS_WITH_TERMS = 3
_VIA_CHARS = 15
_TERM_SHARE = 0.1
_OPENING_CHARS = 40
_CITATION_CHARS = 36
_SHORTEST_EXTRACT = 120


class _Candidate(NamedTuple):
    value: float
    page: Ranked
    reading: Reading
    rank: int
    """Among the passages of its page."""


def gather(found: Found, max_chars: int) -> Matches[Extract]:
    engine, reader = found.engine, Reader(found)
    room = (
        max_chars - _OPENING_CHARS - sum(map(len, (*found.notes, found.doubt, engine.corpus.settings.name)))
    )
    extracts: list[Extract] = []
    taken: list[_Candidate] = []
    definitions: list[Definition] = []
    candidates = sorted(_candidates(engine, found, reader), key=lambda each: -each.value)
    largest = max(int(max_chars * weights.LARGEST_EXTRACT), weights.LEAST_FOR_THE_BEST)
    for candidate in candidates:
        share = (candidate.value / candidates[0].value) ** weights.SHRINK
        chars = max(int(largest * share), weights.SMALLEST_EXTRACT)
        if extract := _extract(engine.corpus, reader, candidate, chars, room, is_first=not extracts):
            extracts.append(extract)
            taken.append(candidate)
            room -= _size(extract)
        if len(extracts) == min(_EXTRACTS_WITH_TERMS, len(candidates)) and not definitions and extract:
            definitions = _definitions(
                engine, found.query.text, extracts, min(room, int(max_chars * _TERM_SHARE))
            )
            room -= sum(map(_size_of_definition, definitions))
        if room < _SHORTEST_EXTRACT + _CITATION_CHARS:
            break
    for number, (extract, candidate) in enumerate(zip(extracts, taken, strict=True)):
        most = min(room + len(extract.text), 2 * largest)
        if extract.is_cut and most > len(extract.text) + _SHORTEST_EXTRACT:  # room is left over
            extracts[number] = (
                _extract(engine.corpus, reader, candidate, most, room + _size(extract), is_first=False)
                or extract
            )
            room += _size(extract) - _size(extracts[number])
    quoted = {(extract.path, extract.heading) for extract in extracts}
    return found.matches(extracts, [each for each in definitions if (each.path, each.heading) not in quoted])


def _extract(
    corpus: Corpus, reader: Reader, candidate: _Candidate, chars: int, room: int, *, is_first: bool
) -> Extract | None:
    """The passage whole if it has no more than `chars`, else its best statements. None without the room."""
    _, ranked, reading, rank = candidate
    page, passage = corpus.pages[ranked.path], reading.ranked[rank][1]
    heading = reader.heading(page, passage)
    url = corpus.urls.of(page, passage.anchor if heading else "")
    bare = Extract(
        page.path, page.title, heading, "", url, ranked.via, False, corpus.marks(page.path), passage.line
    )
    chars = min(chars, room - _size(bare))
    if len(passage.text) <= chars:
        return replace(bare, text=passage.text)
    quotations = (
        reading.quote(max(chars, _SHORTEST_EXTRACT), [rank]) if chars >= _SHORTEST_EXTRACT or is_first else []
    )
    for each in quotations:
        cut = replace(bare, text=each.statements.as_markdown(each.chosen), line=each.line, is_cut=True)
        if _size(cut) <= room or is_first:
            return cut
    return None


def _size(extract: Extract) -> int:
    """In a reply."""
    parts = (extract.title, extract.path, extract.heading, extract.text, *extract.marks)
    return sum(map(len, parts)) + _CITATION_CHARS + (len(extract.via) + _VIA_CHARS if extract.via else 0)


def _size_of_definition(term: Definition) -> int:
    return (
        sum(map(len, (term.name, *term.other_names, term.definition, term.path, *term.marks)))
        + _CITATION_CHARS
    )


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
    links = [link for link in reader.links(path) if link.passage == number and link.text][:20]
    return list(dict.fromkeys(filter(None, (corpus.resolver.page_at(path, link) for link in links))))


def _definitions(engine: Engine, text: str, extracts: list[Extract], room: int) -> list[Definition]:
    """The terms in the query, then the rarest of those in the extracts."""
    used = engine.terms_used_in("\n\n".join(extract.text for extract in extracts))
    used.sort(key=lambda term: sum(meaning.uses for meaning in engine.graph.names_of(term.node).values()))
    definitions: list[Definition] = []
    for term in list(dict.fromkeys((*engine.terms_used_in(text), *used)))[: 2 * _MOST_TERMS]:
        definition = engine.glossary.definition(term, "exact", [])
        if _size_of_definition(definition) <= room and len(definitions) < _MOST_TERMS:
            room -= _size_of_definition(definition)
            definitions.append(definition)
    return definitions
