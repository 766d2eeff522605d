"""Bringing the search index and the graph in step with changed pages, in one pass over their text."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec import msgpack

from graphwiki.corpus.changes import Changes
from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.links import link_text
from graphwiki.graph.graph import DegreeTables, Graph
from graphwiki.graph.mentions import MentionTables, MentionUpdate
from graphwiki.graph.names import NameFinder, prose_of
from graphwiki.model import LinkStyle, Page, Passage, Properties, file_stem, is_housekeeping
from graphwiki.search.analyzer import Analyzer
from graphwiki.search.entries import IndexEntry, index_entry
from graphwiki.search.index import IndexUpdate, SearchIndex, can_be_updated
from graphwiki.store.workers import Progress, run_on_pages
from graphwiki.tables.packs import Shelf, decode

_REMEMBERED_CHUNKS = 600_000
_MOST_NAME_LOOKUPS = 500
_SMALL_JOB_BYTES = 200_000
_MOST_DEAD_SHARE = 0.25
_TERMS_TOO_FEW_TO_UPDATE = 20_000
_TERMS_QUICK_TO_PURGE = 300_000
_PASSAGES = msgpack.Decoder(list[Passage])


@dataclass(frozen=True)
class Indexed:
    """What searching and walking need beyond the corpus."""

    index: SearchIndex
    mentions: MentionTables
    degrees: DegreeTables


class _Job(NamedTuple):
    page: Page
    passages: bytes
    properties: Properties
    link_text: str
    related: list[str] | None
    """None if only the mentions are wanted."""


@dataclass
class _Analyse:
    """The task that turns pages into index entries and mentions. It runs in workers."""

    language: str
    names: list[str]

    @cached_property
    def _tools(self) -> tuple[Analyzer, NameFinder]:
        return Analyzer(self.language), NameFinder(self.names)

    def __call__(
        self, jobs: list[_Job]
    ) -> tuple[list[tuple[str, IndexEntry | None, dict[str, int]]], list[str]]:
        """Each page's results, and the words that this process had not seen before."""
        analyzer, finder = self._tools
        results = []
        for page, encoded, properties, text, related in jobs:
            passages = decode(_PASSAGES, encoded)
            entry = (
                None if related is None else index_entry(page, passages, properties, text, related, analyzer)
            )
            results.append(
                (page.path, entry, {} if is_housekeeping(page.path) else finder.in_passages(passages))
            )
        words = analyzer.take_new_words()
        analyzer.forget_beyond(_REMEMBERED_CHUNKS)
        return results, words


def build_index(corpus: Corpus, shelf: Shelf, progress: Progress) -> Indexed:
    return _updated(None, corpus, corpus, Changes({}, dict(corpus.pages.items())), shelf, progress)


def update_index(
    old: Indexed, old_corpus: Corpus, corpus: Corpus, changes: Changes, shelf: Shelf, progress: Progress
) -> Indexed:
    if (
        old_corpus.language != corpus.language
        or not can_be_updated(old.index, shelf)
        or _is_better_rebuilt(old.index, changes)
    ):
        return build_index(corpus, shelf, progress)
    return _updated(old, old_corpus, corpus, changes, shelf, progress)


def _is_better_rebuilt(index: SearchIndex, changes: Changes) -> bool:
    """Only building it whole rids an index of deleted terms and of ballast."""
    live, counted, _ = index.info.pages
    dead = counted.documents - live.documents + len(changes.before) + len(changes.retitled)
    return (
        live.terms < (_TERMS_QUICK_TO_PURGE if changes.removed else _TERMS_TOO_FEW_TO_UPDATE)
        or dead > _MOST_DEAD_SHARE * live.documents
        or any(
            sizes.counted.terms > (1 + 2 * _MOST_DEAD_SHARE) * sizes.live.terms
            for sizes in (index.info.pages, index.info.windows)
        )
    )


def _updated(
    old: Indexed | None,
    old_corpus: Corpus,
    corpus: Corpus,
    changes: Changes,
    shelf: Shelf,
    progress: Progress,
) -> Indexed:
    language = corpus.language
    analyzer = Analyzer(language)
    mentions = MentionUpdate(old.mentions if old else MentionTables(), changes, shelf)
    to_index = changes.after.keys() | changes.retitled
    to_search = (
        mentions.pages_with_lost_names() | _pages_saying(mentions.new_names, old.index, old_corpus, analyzer)
        if old
        else set()
    )
    sizes = {path: corpus.passages.size_of(path) for path in sorted((to_index | to_search) - changes.removed)}
    work = sum(sizes.values())
    if old and work < _SMALL_JOB_BYTES:
        names = mentions.names_possible_in("\n\n".join(prose_of(corpus.passages[path]) for path in sizes))
    else:
        names = mentions.all_names()

    index, words = IndexUpdate(old.index if old else None, changes, shelf, work), set[str]()
    task = _Analyse(language, names)
    for results, new_words in run_on_pages(
        "Indexing",
        task,
        sizes,
        lambda path: _job(corpus, changes.after.get(path) or corpus.pages[path], path in to_index),
        progress,
    ):
        words.update(new_words)
        for path, entry, found in results:
            mentions.set_mentions(path, found)
            if entry:
                index.put(path, entry)
    index.start_committing()
    mention_tables, affected = mentions.finish()
    graph = Graph(corpus, mention_tables, old.degrees if old else DegreeTables())
    degrees = graph.updated_degrees(affected | changes.paths | changes.relinked, shelf)
    old_words = _words_of(old_corpus, changes.before.keys() | changes.retitled)
    return Indexed(index.finish(words, old_words, analyzer), mention_tables, degrees)


def _job(corpus: Corpus, page: Page, is_to_index: bool) -> _Job:
    path, passages = page.path, corpus.passages.encoded(page.path) or b""
    if not is_to_index:
        return _Job(page, passages, {}, "", None)
    properties = corpus.page_tables.properties.get(path) or {}
    links = corpus.wirings[path].links if properties else ()
    related = [file_stem(link.target.partition("#")[0]) for link in links if link.style is LinkStyle.RELATED]
    return _Job(page, passages, properties, link_text(corpus.backlinks(path)), related)


def _words_of(corpus: Corpus, paths: Iterable[str]) -> set[str]:
    task = _Analyse(corpus.language, [])
    return {word for path in paths for word in task([_job(corpus, corpus.pages[path], True)])[1]}


def _pages_saying(names: list[str], index: SearchIndex, corpus: Corpus, analyzer: Analyzer) -> set[str]:
    """The pages that may mention these titles, aliases or terms."""
    if len(names) > _MOST_NAME_LOOKUPS:
        return set(index.tables.indexed)
    phrases = {tuple(analyzer.phrase(name + plural).split()) for name in names for plural in ("", "s")} - {()}
    paths, finder = index.pages_with(phrases) if phrases else set(), NameFinder(names)
    # The index has only stems, so most of these may have other words. Many are better left to the workers.
    return (
        paths
        if len(paths) > _MOST_NAME_LOOKUPS
        else {path for path in paths if finder.in_passages(corpus.passages[path])}
    )
