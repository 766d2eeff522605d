"""An answer's material in one call: the best passages, those a hop away, and the terms that they use."""

from collections.abc import Iterator
from typing import NamedTuple

from graphwiki.results import Definition, Extract, Matches
from graphwiki.search.engine import Engine, Found, own_heading
from graphwiki.search.entries import PROPERTIES_WINDOW, Window, windows

PAGES_CONSIDERED = 12
_WINDOWS_PER_PAGE = 4
_LATER_WINDOW_FACTOR = 0.85
_HOP_SOURCES = 2
_HOPS = 2
_HOP_FACTOR = 0.65
_MOST_TERMS = 6
_TERM_SHARE = 0.12
_WHOLE_PASSAGE_SHARE = 0.25
_CITATION_CHARS = 40
_SHORTEST_EXTRACT = 200


class _Candidate(NamedTuple):
    value: float
    path: str
    number: int
    via: str | None


def gather(engine: Engine, found: Found, max_chars: int) -> Matches[Extract]:
    corpus = engine.corpus
    room = (
        max_chars - sum(map(len, found.notes)) - (int(max_chars * _TERM_SHARE) if corpus.terms else 0) - 100
    )
    cut: dict[str, list[Window]] = {}
    taken: set[tuple[str, int, str]] = set()
    extracts: list[Extract] = []
    for _, path, number, via in sorted(_candidates(engine, found), key=lambda each: -each.value):
        if room < _SHORTEST_EXTRACT and extracts:
            break
        if path not in cut:
            cut[path] = list(windows(corpus.passages[path]))
        window = (
            engine.properties(path)
            if number == PROPERTIES_WINDOW
            else next((each for each in cut[path][number:] if each.text), None)
        )
        if window is None:
            continue
        page, whole = corpus.pages[path], window.passage.text
        body = whole if len(whole) <= max_chars * _WHOLE_PASSAGE_SHARE else _balanced(window, whole)
        heading = own_heading(page, window.passage)
        citation = len(page.title) + len(path) + len(heading) + len(via or "") + _CITATION_CHARS
        citation += sum(map(len, corpus.marks(path)))
        if not extracts and len(body) + citation > room:
            body = body[: max(room - citation, 0)].rpartition(" ")[0]
        if (path, window.passage.line, body) not in taken and (len(body) + citation <= room or not extracts):
            taken.add((path, window.passage.line, body))
            room -= len(body) + citation
            extracts.append(
                Extract(
                    path,
                    page.title,
                    heading,
                    body,
                    corpus.urls.of(page, window.passage.anchor if heading else ""),
                    via,
                    body != whole,
                    corpus.marks(path),
                )
            )
    room += int(max_chars * _TERM_SHARE)
    return Matches(
        extracts, found.notes, found.query.missing, _definitions(engine, found.text, extracts, room)
    )


def _balanced(window: Window, whole: str) -> str:
    """A piece of a passage, with any code fence that the cut ran through closed again."""
    opens_in_code = whole.count("```", 0, whole.find(window.text)) % 2
    text = ("```\n" if opens_in_code else "") + window.text.strip("\n")
    return text + "\n```" if text.count("```") % 2 else text


def _candidates(engine: Engine, found: Found) -> Iterator[_Candidate]:
    for position, ranked in enumerate(found.ranked):
        value = ranked.relevance / (1 + position / 10)
        best = ranked.windows[:_WINDOWS_PER_PAGE] or [(1.0, 0)]
        for order, (score, number) in enumerate(best):
            yield _Candidate(
                value * (score / best[0][0]) ** 2 * _LATER_WINDOW_FACTOR**order,
                ranked.path,
                number,
                ranked.via,
            )
        if ranked.is_in_properties and not ranked.windows:
            yield _Candidate(value, ranked.path, PROPERTIES_WINDOW, ranked.via)
        if position == 0 and ranked.windows:
            yield _Candidate(value * _LATER_WINDOW_FACTOR, ranked.path, 0, None)
        if position < _HOP_SOURCES and ranked.windows:
            for path in _linked_from(engine, ranked.path, ranked.windows[0][1], found):
                yield _Candidate(value * _HOP_FACTOR, path, 0, ranked.path)


def _linked_from(engine: Engine, path: str, window: int, found: Found) -> list[str]:
    """The pages that a passage links to and that the search did not find by itself."""
    corpus, line = engine.corpus, engine.window(path, window).passage.line
    passage = next((number for number, each in enumerate(corpus.passages[path]) if each.line == line), None)
    resolver, known = corpus.resolver, {ranked.path for ranked in found.ranked} | corpus.index_pages
    links = [link for link in corpus.wirings[path].links if link.passage == passage and link.text][:20]
    targets = dict.fromkeys(resolver.resolve(path, link).path for link in links)
    return [target for target in targets if target in corpus.pages and target not in known][:_HOPS]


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
