"""`Store`: the source of one wiki's snapshots."""

import logging
import threading
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from zlib import crc32

from graphwiki.corpus.corpus import Survey
from graphwiki.dialects.sample import Sample
from graphwiki.errors import (
    DamagedCacheError,
    GraphwikiError,
    NoWikiError,
    panics_as_value_errors,
)
from graphwiki.files import named_folder, real_path
from graphwiki.history.history import History
from graphwiki.memory import paused_collector
from graphwiki.parsing.scanner import Listing, Scanner
from graphwiki.settings import Settings, load_settings
from graphwiki.store.cache import Cache, Generation, fingerprint
from graphwiki.store.changes import stale_paths
from graphwiki.store.indexing import build_index
from graphwiki.store.snapshot import Snapshot, update
from graphwiki.store.survey import SiteFinder, sampled_sites
from graphwiki.store.workers import Progress
from graphwiki.tables.packs import Shelf, allow_many_open_packs
from graphwiki.text import printable

_HOW_TO_POINT = "Give the folder with -w or WIKI_PATH, or try the illustration with --sample."
_log = logging.getLogger(__name__)


class Store:
    """Looks at the folder, updates the newest contents that it or the cache has, and publishes them."""

    def __init__(
        self,
        folder: Path,
        overrides: Mapping[str, Any],
        progress: Progress | None = None,
        uri_prefix: str = "wiki://",
        *,
        is_public: bool = False,
        on_folder: Callable[[str], None] | None = None,
    ) -> None:
        """A public store leaves out unpublished pages. `on_folder` hears of a folder before it is listed."""
        self.folder = named_folder(folder)
        self.progress = progress or (lambda stage, done, total: None)
        # Programs that read one folder in different ways would otherwise undo each other's work.
        reading = "".join(str(overrides.get(key) or "") for key in ("dialect", "base_url"))
        self.cache = Cache(
            real_path(self.folder),
            "public" * is_public + (reading and f"{crc32(reading.encode(errors='replace')):x}"),
        )
        self.outside_files: list[Path] = []
        """Those outside the root that the latest snapshot depends on."""
        self._overrides, self._uri_prefix = overrides, uri_prefix
        self._is_public, self._on_folder = is_public, on_folder
        self._lock = threading.RLock()
        self._generation = Generation()
        self._latest: Snapshot | None = None
        self._last_scan: tuple[Scanner, Listing] | None = None
        self._has_cache = True
        self._site_finder = SiteFinder()
        self._history = History(real_path(self.folder), self.cache.folder)
        allow_many_open_packs()

    def snapshot(self, touched: Collection[str] | None = None) -> Snapshot:
        """The wiki as it is on disk now. `touched` are read again, and nothing else is looked at.

        Raises:
            NoWikiError: The folder is missing or has no pages.
            BadRequestError: A setting is not valid.
        """
        with self._lock, paused_collector():
            try:
                return self._read_folder(touched)
            except DamagedCacheError:
                return self.rebuilt(self._latest)

    def rebuilt(self, damaged: Snapshot | None) -> Snapshot:
        """A snapshot that owes nothing to the cache, unless another thread has just made one."""
        with self._lock, paused_collector():
            if (
                self._latest is None
                or self._latest is damaged
                or (damaged and self._latest.answers_like(damaged))
            ):
                _log.debug("The cache is damaged, so the wiki is read again.")
                self.cache.discard()
                self._generation, self._latest = Generation(), None
            return self._read_folder(None)

    def indexed(self, snapshot: Snapshot, *, afresh: bool = False) -> Snapshot:
        """The same snapshot with an index. Built `afresh`, that holds no trace of deleted pages."""
        with self._lock, paused_collector():
            latest, survey = self._latest, snapshot.corpus.survey
            if latest is None or not latest.answers_like(snapshot):
                # The cache has moved on, and is no place for text that may have been deleted.
                indexed = build_index(snapshot.corpus, Shelf(None), self.progress)
                return Snapshot(survey, replace(snapshot.contents, indexed=indexed))
            if afresh or not latest.contents.indexed:
                self._write(partial(self._with_index, latest, afresh))
                self._latest = latest = Snapshot(latest.corpus.survey, self._generation.contents)
            return latest

    def _with_index(self, latest: Snapshot, afresh: bool, shelf: Shelf) -> Generation:
        newer = self.cache.newer_generation() if shelf.folder and not afresh else None
        if newer and newer.contents.version == latest.contents.version and newer.contents.indexed:
            return newer
        indexed = build_index(latest.corpus, shelf, self.progress)
        return self._generation._replace(contents=replace(latest.contents, indexed=indexed))

    def _read_folder(self, touched: Collection[str] | None) -> Snapshot:
        root = real_path(self.folder)
        last_scan, self._last_scan = self._last_scan, None  # after a failure, the next scan is a whole one
        settings = load_settings(root, self._overrides)
        scanner, listing, looked_at = self._scan(root, settings, last_scan, touched)
        if not self._generation.key:
            self._generation, looked_at = self.cache.newer_generation() or Generation(), None
        stale = stale_paths(self._generation.contents.pages, listing, looked_at)
        folders = tuple(f"{path}/" for path in touched or () if path in listing.folders)
        forced = {path for path in touched or () if path in listing.pages}
        forced.update(path for path in (listing.pages if folders else ()) if path.startswith(folders))
        survey, sample = self._survey(root, settings, scanner, listing, stale | forced)
        key = fingerprint(
            (survey.sites.identity, settings.glossaries, settings.language, survey.hides_unpublished)
        )

        def next_generation(shelf: Shelf) -> Generation:
            newer = self.cache.newer_generation() if shelf.folder else None
            start = next(
                (each for each in (newer, self._generation) if each and each.key == key), Generation()
            )
            paths = stale if start is self._generation else stale_paths(start.contents.pages, listing, None)
            return Generation(
                key, sample, update(start.contents, survey, paths | forced, shelf, self.progress)
            )

        if stale or forced or key != self._generation.key:
            self._write(next_generation)
        snapshot = Snapshot(survey, self._generation.contents)
        if not (self._latest and self._latest.answers_like(snapshot)):
            _log.debug(
                "Read %d pages of %s as %s (%s).",
                len(snapshot.corpus.pages),
                root,
                survey.sites.main.dialect.name,
                survey.sites.reason,
            )
        self._latest, self._last_scan = snapshot, (scanner, listing)
        return snapshot

    def _scan(
        self,
        root: Path,
        settings: Settings,
        last: tuple[Scanner, Listing] | None,
        touched: Collection[str] | None,
    ) -> tuple[Scanner, Listing, set[str] | None]:
        """With the paths that were looked at, unless that is all of them."""
        if not root.is_dir():
            problem = "is a file, not a folder" if root.exists() else "does not exist"
            raise NoWikiError(f"The wiki folder {printable(str(self.folder))} {problem}. {_HOW_TO_POINT}")
        scanner = Scanner(root, settings.exclude, self._on_folder)
        if touched is not None and last and scanner.has_rules_of(last[0]):
            listing, looked_at = scanner.rescan(last[1], touched)
        else:
            listing, looked_at = scanner.scan(), None
            listing = last[1] if last and last[1] == listing else listing  # snapshots then share one
        if not listing.pages and not listing.unreadable:
            example = "".join(
                f" (skipped, for one: {path}, {why})" for path, why in list(listing.skipped.items())[:1]
            )
            raise NoWikiError(
                f"{printable(str(self.folder))} has no Markdown pages{example}. {_HOW_TO_POINT}"
            )
        return scanner, listing, looked_at

    def _survey(
        self, root: Path, settings: Settings, scanner: Scanner, listing: Listing, stale: set[str]
    ) -> tuple[Survey, Sample | None]:
        known = self._generation.contents.pages.pages
        has_new_paths = any((path in known) != (path in listing.pages) for path in stale)
        discovery = self._site_finder.discover(root, settings, listing, has_new_paths)
        sites, sample = sampled_sites(
            root, settings, discovery, listing, self._generation.sample, stale, has_new_paths
        )
        self.outside_files = [*(file for file, _ in scanner.outside_rules), *discovery.files]
        hides_unpublished = self._is_public and not settings.serve_unpublished
        if self._history.root != root:
            self._history = History(root, self.cache.folder)
        return Survey(
            root,
            settings,
            sites,
            discovery.navigation,
            listing,
            hides_unpublished,
            self._uri_prefix,
            self._history,
        ), sample

    def _write(self, make: Callable[[Shelf], Generation]) -> None:
        """Make the next generation in the cache or, once that has failed, in memory and nameless files."""
        if self._has_cache:
            try:
                with self.cache.locked() as shelf, panics_as_value_errors():
                    generation = make(shelf)
                    self.cache.publish(generation, shelf)
                self._generation = generation
                return
            except GraphwikiError:
                raise
            except (OSError, ValueError) as error:  # tantivy's failures are ValueErrors
                _log.debug("Working without the cache: %r", error)
                self._has_cache = False
        try:
            self._generation = make(Shelf(None))
        except OSError as error:
            self._generation = Generation()  # an index in memory may be half changed
            raise GraphwikiError(f"Cannot write to the cache or the temporary folder: {error}.") from error
