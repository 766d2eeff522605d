"""Bringing a search index, and the mentions found with it, in step with a catalog."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from graphwiki.graph.mentions import MentionFinder, possible_in, prose_of
from graphwiki.links.corpus import Corpus
from graphwiki.model import LinkStyle, Page, Record, Wiring, file_stem, is_housekeeping
from graphwiki.search import weights
from graphwiki.search.analysis import Analyzer
from graphwiki.search.documents import Documents, documents
from graphwiki.search.index import IndexWriter, SearchIndex
from graphwiki.store.catalog import Catalog, Progress, decode_passages, in_batches, work_in
from graphwiki.store.workers import run_batches

_REMEMBERED_CHUNKS = 400_000
_MOST_NAME_LOOKUPS = 500
_SMALL_JOB_BYTES = 300_000


class _Indexed(Record, frozen=True):
    number: int
    fingerprint: int
    mentions: str


class Manifest(Struct, frozen=True):
    catalog_version: str = ""
    pages: dict[str, _Indexed] = {}
    names: str = ""
    """Those that the mentions were looked for under, one to a line."""
    uses: dict[str, int] = {}
    """How many pages mention each name."""
    removed: int = 0


class _Source(NamedTuple):
    page: Page
    passages: bytes
    link_text: str
    related: list[str] | None
    """None if only the mentions are wanted."""


@dataclass
class _Analyse:
    """The task that turns pages into documents and mentions."""

    language: str
    names: list[str]

    @cached_property
    def _tools(self) -> tuple[Analyzer, MentionFinder]:
        return Analyzer(self.language), MentionFinder(self.names)

    def __call__(self, sources: list[_Source]) -> tuple[list[tuple[str, Documents | None, str]], list[str]]:
        analyzer, finder = self._tools
        results = []
        for page, encoded, link_text, related in sources:
            passages = decode_passages(encoded)
            mentions = finder.find(prose_of(passages))
            prepared = None if related is None else documents(page, passages, link_text, related, analyzer)
            results.append((page.path, prepared, "\n".join(mentions)))
        words = analyzer.take_new_words()
        analyzer.forget_beyond(_REMEMBERED_CHUNKS)
        return results, words


def reindex(
    old: Manifest,
    old_index: Callable[[], SearchIndex],
    folder: Path,
    catalog: Catalog,
    corpus: Corpus,
    names: list[str],
    progress: Progress,
) -> tuple[Manifest, int]:
    """Change the index in `folder`. Gives its new manifest, and how many pages had to be read."""
    link_texts = _link_texts(corpus)
    fingerprints = {
        path: zlib.crc32(link_texts.get(path, "").encode()) << 32 | int.from_bytes(entry.digest[:4])
        for path, entry in catalog.entries.items()
    }
    pages = {path: each for path, each in old.pages.items() if fingerprints.get(path) == each.fingerprint}
    outdated, to_index = old.pages.keys() - pages.keys(), fingerprints.keys() - pages.keys()
    changed_names = set(names).symmetric_difference(old.names.splitlines()) if pages else set()
    to_rescan = pages.keys() & _pages_saying(changed_names, old_index(), corpus) if changed_names else set()
    sizes = {path: catalog.entries[path].passages_size for path in sorted(to_index | to_rescan)}

    def source(path: str) -> _Source:
        related = _related_names(catalog.wiring(path)) if path in to_index else None
        return _Source(corpus.pages[path], catalog.encoded_passages(path), link_texts.get(path, ""), related)

    work, wanted = work_in(sizes.values()), names
    if work < _SMALL_JOB_BYTES:
        wanted = possible_in("\n".join(prose_of(catalog.passages(path)) for path in sizes), names)
    uses = Counter(old.uses)
    uses.subtract(name for path in outdated | to_rescan for name in old.pages[path].mentions.split("\n"))
    writer = IndexWriter(folder, work)
    for path in outdated:
        writer.remove(old.pages[path].number)
    batches = (list(map(source, batch)) for batch in in_batches(sizes.items()))
    number, done = max((each.number for each in old.pages.values()), default=0), 0
    for results, words in run_batches(_Analyse(corpus.settings.language, wanted), batches, work):
        writer.add_words(words)
        for path, prepared, mentions in results:
            if prepared:
                writer.add(number := number + 1, prepared)
            pages[path] = _Indexed(number if prepared else pages[path].number, fingerprints[path], mentions)
            uses.update(mentions.split("\n"))
        progress("Indexing", done := done + len(results), len(sizes))
    writer.commit()
    return Manifest(catalog.version, pages, "\n".join(names), dict(+uses), old.removed + len(outdated)), len(
        sizes
    )


def _link_texts(corpus: Corpus) -> dict[str, str]:
    """What other pages call each page."""
    texts: dict[str, list[str]] = defaultdict(list)
    for source, outlinks in corpus.outlinks.items():
        if not is_housekeeping(source):
            for outlink in outlinks:
                if outlink.text and len(texts[outlink.target]) < weights.LINK_TEXTS_KEPT:
                    texts[outlink.target].append(outlink.text)
    return {path: "\n".join(each) for path, each in texts.items()}


def _related_names(wiring: Wiring) -> list[str]:
    return [
        file_stem(link.target.partition("#")[0]) for link in wiring.links if link.style == LinkStyle.RELATED
    ]


def _pages_saying(names: set[str], index: SearchIndex, corpus: Corpus) -> set[str]:
    """The pages whose mentions may differ because these titles, aliases or terms came or went."""
    if len(names) > _MOST_NAME_LOOKUPS:
        return set(index.numbers)
    analyzer = Analyzer(corpus.settings.language)
    phrases = {tuple(analyzer.phrase(name + plural).split()) for name in names for plural in ("", "s")}
    return index.pages_with(phrases - {()})
