"""The source of one wiki's snapshots."""

import logging
import threading
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphwiki.dialects.detection import choose_site, searched_parents
from graphwiki.dialects.guessing import Vote, vote_of
from graphwiki.errors import DamagedCacheError, NoWikiError, UnreadableError
from graphwiki.files import named_folder, read_text, real_path
from graphwiki.links.corpus import Corpus
from graphwiki.memory import paused_collector
from graphwiki.reading.scan import Listing, Scanner, Stamp
from graphwiki.settings import DEFAULT_MODEL, Settings, load_settings
from graphwiki.store.cache import Cache, is_worth_saving
from graphwiki.store.catalog import Catalog, Progress, Update, update_catalog
from graphwiki.store.parsing import ParseFiles
from graphwiki.store.snapshot import Snapshot
from graphwiki.text import printable

if TYPE_CHECKING:
    from graphwiki.graph.network import Network
    from graphwiki.search.index import SearchIndex
    from graphwiki.search.semantic import Embeddings
    from graphwiki.store.indexing import Indexer

_HOW_TO_POINT = "Give the folder with -w or WIKI_PATH, or try the illustration with --sample."
_log = logging.getLogger(__name__)


class Store:
    def __init__(
        self,
        folder: Path,
        overrides: Mapping[str, Any],
        progress: Progress | None = None,
        semantic: bool | str = False,
        uri_prefix: str = "wiki://",
        *,
        is_public: bool = False,
        on_folder: Callable[[str], None] | None = None,
    ) -> None:
        self.folder = named_folder(folder)
        self.outside_files: list[Path] = []
        """Those outside the root that the latest snapshot depends on."""
        self._is_public = is_public
        self._on_folder = on_folder
        self._scanner: Scanner | None = None
        self._votes: dict[str, tuple[Stamp, Vote | None]] = {}
        self._catalog_key: object = None
        self._overrides = overrides
        self._progress = progress or (lambda stage, done, total: None)
        self._uri_prefix = uri_prefix
        self._embeddings = _embeddings(semantic, Cache(self._root())) if semantic else None
        self._waits_for_vectors = True
        self._lock = threading.RLock()
        self._latest: Snapshot | None = None
        self._catalog: Catalog | None = None
        self._parser: ParseFiles | None = None
        self._indexer: Indexer | None = None
        self._network: Network | None = None
        self._listing: Listing | None = None
        self._unsaved = 0

    def snapshot(self, touched: Collection[str] | None = None) -> Snapshot:
        """The wiki as it is on disk now: the very same snapshot as last time if nothing has changed.

        `touched` are the only paths that can have changed, where a watcher knows them.

        Raises:
            NoWikiError: The folder is missing or has no pages.
            BadRequestError: A setting is not valid.
        """
        with self._lock, paused_collector():
            try:
                return self._read_folder(touched)
            except DamagedCacheError:
                return self.rebuild(self._latest)

    def rebuild(self, damaged: Snapshot | None) -> Snapshot:
        """A snapshot that owes nothing to the cache, unless another thread has just made one."""
        with self._lock:
            if self._latest is None or self._latest is damaged:
                _log.debug("The cache is damaged, so the wiki is read again.")
                Cache(self._root()).discard()
                self._latest = self._indexer = self._catalog = None
            return self._read_folder()

    def _root(self) -> Path:
        return real_path(self.folder)

    def _list(
        self, root: Path, settings: Settings, before: Listing | None, touched: Collection[str] | None
    ) -> Listing:
        if not root.is_dir():
            problem = "is a file, not a folder" if root.exists() else "does not exist"
            raise NoWikiError(f"The wiki folder {printable(str(self.folder))} {problem}. {_HOW_TO_POINT}")
        last, self._scanner = self._scanner, Scanner(root, settings.exclude, self._on_folder)
        if touched is None or before is None or last is None or not self._scanner.has_rules_of(last):
            listing = self._scanner.scan()
        else:
            listing = self._scanner.rescan(before, touched)
        if not listing.pages and not listing.unreadable:
            raise NoWikiError(
                f"{printable(str(self.folder))} has no Markdown pages{_skipped(listing)}. {_HOW_TO_POINT}"
            )
        return listing

    def _update_catalog(
        self,
        listing: Listing,
        touched: Collection[str],
        parser: ParseFiles,
        cache: Cache,
        key: tuple[Any, ...],
    ) -> Update:
        before = self._catalog if (parser, key) == (self._parser, self._catalog_key) else None
        is_first = before is None
        names = self._latest.corpus.names if self._latest and not is_first else None
        update = update_catalog(
            before or _cached_catalog(cache, key), names, listing, touched, parser, key[-1], self._progress
        )
        self._catalog, self._parser, self._catalog_key = update.catalog, parser, key
        self._unsaved += update.changes
        if is_worth_saving(self._unsaved, len(update.catalog.entries), is_first=is_first):
            cache.publish("pages", key, update.catalog.save)
            self._unsaved = 0
        return update

    def _read_folder(self, touched: Collection[str] | None = None) -> Snapshot:
        root = self._root()
        before, self._listing = self._listing, None  # after a failure, the next scan is a whole one
        settings = load_settings(root, self._overrides)
        listing = self._list(root, settings, before, touched)
        vote = partial(self._vote, root, listing)
        site, reason, config_files = choose_site(root, listing.pages, vote, settings.dialect)
        assert self._scanner
        rule_files = (file for file, _ in self._scanner.outside_rules)
        self.outside_files = [*rule_files, *config_files, *searched_parents(root)]
        hides_unpublished = self._is_public and not settings.serve_unpublished
        cache, key = Cache(root), (site, settings.glossaries, hides_unpublished)
        parser = ParseFiles(root, site, settings.glossaries)
        update = self._update_catalog(listing, touched or (), parser, cache, key)
        catalog = update.catalog

        state = (
            catalog.version,
            settings,
            reason,
            update.unreadable,
            update.locked,
            update.names.listing.skipped,
        )
        if self._latest is None or self._latest.state != state:
            outlinks = {path: entry.outlinks for path, entry in catalog.entries.items()}
            corpus = Corpus(
                root,
                settings,
                site,
                reason,
                update.names,
                update.resolver,
                update.unreadable,
                update.locked,
                hides_unpublished,
                outlinks,
                catalog,
                self._uri_prefix,
            )
            self._latest = Snapshot(state, corpus, partial(self._index, cache, key, catalog, corpus))
            _log.debug("Read %d pages of %s as %s (%s).", len(corpus.pages), root, site.dialect.name, reason)
        self._listing = listing
        return self._latest

    def _vote(self, root: Path, listing: Listing, path: str) -> Vote | None:
        stamp, vote = self._votes.get(path, (None, None))
        if stamp != listing.pages[path]:
            with suppress(FileNotFoundError, UnreadableError):
                vote = vote_of(read_text(root, path).text)
                self._votes[path] = listing.pages[path], vote
        return vote

    def _index(
        self, cache: Cache, catalog_key: object, catalog: Catalog, corpus: Corpus
    ) -> tuple["SearchIndex", "Network"]:
        # Linting and listing never come here, and so never load tantivy or networkx.
        from graphwiki.graph.building import build_network
        from graphwiki.store.indexing import Indexer

        key = (catalog_key, corpus.settings.language)
        with self._lock:
            if self._indexer is None or self._indexer.key != key:
                self._indexer = Indexer(cache, key, self._progress)
            index, mentions = self._indexer.sync(catalog, corpus)
            self._network = build_network(corpus, mentions, self._network)
            return index, self._network

    def prepare_meaning(self, corpus: Corpus, *, now: bool) -> None:
        """Build the vectors now. Either way, searches no longer wait for them."""
        self._waits_for_vectors = False
        if self._embeddings and now:
            self._embeddings.update(corpus, self._progress)

    def meaning(self, query: str, corpus: Corpus) -> Mapping[str, tuple[float, int]] | None:
        """The pages close to a query in meaning. None while the vectors are being built."""
        if self._embeddings is None:
            return {}
        if self._waits_for_vectors:
            self._embeddings.update(corpus, self._progress)
        return self._embeddings.closest(query, corpus)


def _embeddings(model: bool | str, cache: Cache) -> "Embeddings":
    from graphwiki.search.semantic import Embeddings, Model

    loaded = Model(model if isinstance(model, str) else DEFAULT_MODEL)
    try:
        return Embeddings(loaded, cache.folder())
    except OSError:
        return Embeddings(loaded, None)


def _skipped(listing: Listing) -> str:
    example = next(iter(listing.skipped.items()), None)
    return f" (skipped, for one: {example[0]}, {example[1]})" if example else ""


def _cached_catalog(cache: Cache, key: object) -> Catalog:
    for generation in cache.generations("pages", key):
        with suppress(OSError, DamagedCacheError):
            return Catalog.load(generation)
    return Catalog.empty()
