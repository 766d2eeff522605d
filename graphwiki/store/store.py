"""`Store`: the source of one wiki's snapshots."""

import logging
import os
import threading
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any
from zlib import crc32

from graphwiki.corpus.survey import Survey
from graphwiki.dialects.sample import Sample
from graphwiki.dialects.sources import SourceFolders
from graphwiki.errors import DamagedCacheError, NoWikiError
from graphwiki.files import named_folder, real_path
from graphwiki.history.history import History
from graphwiki.parsing.scanner import Listing, Scanner
from graphwiki.process import paused_collector
from graphwiki.settings import Settings, load_settings, named_sources
from graphwiki.store.cache import Cache
from graphwiki.store.generations import Generations
from graphwiki.store.snapshot import Snapshot
from graphwiki.store.sources import scan_outside, source_folders, split_listing, survey_of_sources
from graphwiki.store.survey import SiteFinder, sampled_sites
from graphwiki.store.workers import Progress
from graphwiki.tables.packs import allow_many_open_packs
from graphwiki.text import printable

_HOW_TO_POINT = "Give the folder with -w or WIKI_PATH, or try the illustration with --sample."
_log = logging.getLogger(__name__)


class Store:
    """Looks at the folder, and has what changed read."""

    def __init__(
        self,
        folder: Path,
        overrides: Mapping[str, Any],
        progress: Progress | None = None,
        uri_prefix: str = "wiki://",
        *,
        sources: str | os.PathLike[str] | None = None,
        is_public: bool = False,
        on_folder: Callable[[str], None] | None = None,
        on_source_folder: Callable[[str], None] | None = None,
    ) -> None:
        """A public store leaves out unpublished pages. `on_folder` hears of a folder before it is listed."""
        self.folder = named_folder(folder)
        self.progress = progress or (lambda stage, done, total: None)
        root = real_path(self.folder)
        self._given_sources = named_sources(sources, root) if sources and root.is_dir() else None
        # Programs that read one folder in different ways would otherwise undo each other's work.
        reading = "".join(
            str(each or "")
            for each in (overrides.get("dialect"), overrides.get("base_url"), self._given_sources)
        )
        variant = "public" * is_public + (reading and f"{crc32(reading.encode(errors='replace')):x}")
        self.cache = Cache(root, variant)
        self._pages = Generations(self.cache, self.progress)
        self._sources = Generations(Cache(root, f"{variant} sources"), self.progress)
        self.outside_files: list[Path] = []
        """Those outside the root that the latest snapshot depends on."""
        self._overrides, self._uri_prefix = overrides, uri_prefix
        self._is_public, self._on_folder = is_public, on_folder
        self._lock = threading.RLock()
        self._on_source_folder = on_source_folder
        self._outside = Listing()
        self._last_scan: tuple[Scanner, Listing] | None = None
        self._site_finder = SiteFinder()
        self._history = History(self.cache.folder)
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
                return self.rebuilt(self._pages.latest)

    def rebuilt(self, damaged: Snapshot | None) -> Snapshot:
        """A snapshot that owes nothing to the cache, unless another thread has just made one."""
        with self._lock, paused_collector():
            latest = self._pages.latest
            if latest is None or latest is damaged or (damaged and latest.answers_like(damaged)):
                _log.debug("The cache is damaged, so the wiki is read again.")
                self._pages.discard()
                self._sources.discard()
            return self._read_folder(None)

    def indexed(self, snapshot: Snapshot, *, afresh: bool = False) -> Snapshot:
        """The same snapshot with an index. Built `afresh`, that holds no trace of deleted pages."""
        with self._lock, paused_collector():
            return self._pages.indexed(snapshot, afresh)

    def sources_of(self, snapshot: Snapshot, *, indexed: bool = False) -> Snapshot:
        """A snapshot whose pages are the readable sources. They are read only when one is first wanted."""
        with self._lock, paused_collector():
            survey, latest = survey_of_sources(snapshot.corpus.survey), self._sources.latest
            if latest is None or latest.corpus.survey != survey:
                latest = self._sources.advance(
                    survey, None, self._sources.stale_paths(survey.listing, None), set()
                )
            return self._sources.indexed(latest, afresh=False) if indexed else latest

    def _read_folder(self, touched: Collection[str] | None) -> Snapshot:
        root = real_path(self.folder)
        last_scan, self._last_scan = self._last_scan, None  # after a failure, the next scan is a whole one
        settings = load_settings(root, self._overrides)
        scanner, whole, looked_at = self._scan(root, settings, last_scan, touched)
        sources = source_folders(root, settings.sources, self._given_sources, whole)
        if looked_at is None:
            self._outside = scan_outside(sources, self._on_source_folder)
        listing, texts = split_listing(root, sources, whole, self._outside)
        before = self._pages.latest
        stale = self._pages.stale_paths(
            listing, looked_at if before and before.corpus.sites.sources == sources else None
        )
        folders = tuple(f"{path}/" for path in touched or () if path in listing.folders)
        forced = {path for path in touched or () if path in listing.pages}
        forced.update(path for path in (listing.pages if folders else ()) if path.startswith(folders))
        survey, sample = self._survey(root, settings, scanner, listing, sources, texts, stale | forced)
        if stale or forced:
            self._history.note_touched_files()
        snapshot = self._pages.advance(survey, sample, stale, forced)
        if not (before and before.answers_like(snapshot)):
            site, count = survey.sites.main, len(snapshot.corpus.pages)
            _log.debug("Read %d pages of %s as %s (%s).", count, root, site.dialect.name, survey.sites.reason)
        self._last_scan = scanner, whole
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
        self,
        root: Path,
        settings: Settings,
        scanner: Scanner,
        listing: Listing,
        sources: SourceFolders,
        texts: Listing,
        stale: set[str],
    ) -> tuple[Survey, Sample | None]:
        last = self._pages.current
        has_new_paths = any((path in last.contents.pages.pages) != (path in listing.pages) for path in stale)
        discovery = self._site_finder.discover(root, settings, listing, sources, has_new_paths)
        sites, sample = sampled_sites(root, settings, discovery, listing, last.sample, stale, has_new_paths)
        sites.sources = sources
        self.outside_files = [*(file for file, _ in scanner.outside_rules), *discovery.files]
        hides_unpublished = self._is_public and not settings.serve_unpublished
        return Survey(
            root,
            settings,
            sites,
            discovery.navigation,
            listing,
            hides_unpublished,
            self._uri_prefix,
            self._history,
            texts,
        ), sample
