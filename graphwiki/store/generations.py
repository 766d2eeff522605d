"""`Generations`: one set of pages through time, in the cache or failing that in memory."""

import logging
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from graphwiki.corpus.survey import Survey
from graphwiki.dialects.sample import Sample
from graphwiki.errors import GraphwikiError, panics_as_value_errors
from graphwiki.parsing.scanner import Listing
from graphwiki.store.cache import Cache, Generation, fingerprint
from graphwiki.store.changes import stale_paths
from graphwiki.store.indexing import build_index
from graphwiki.store.snapshot import Snapshot, update
from graphwiki.store.workers import Progress
from graphwiki.tables.packs import Shelf

_log = logging.getLogger(__name__)


class Generations:
    """Updates the newest contents that it or the cache has, and publishes them. Its caller holds a lock."""

    def __init__(self, cache: Cache, progress: Progress) -> None:
        self.current = Generation()
        self.latest: Snapshot | None = None
        self._cache = cache
        self._progress = progress
        self._has_cache = True

    def stale_paths(self, listing: Listing, looked_at: Collection[str] | None) -> set[str]:
        """Those that are not as they were last read, of the ones that were looked at or of all."""
        if not self.current.key:
            self.current, looked_at = self._cache.newer_generation() or Generation(), None
        return stale_paths(self.current.contents.pages, listing, looked_at)

    def advance(self, survey: Survey, sample: Sample | None, stale: set[str], forced: set[str]) -> Snapshot:
        """Read the stale paths, and the `forced` ones even if they seem unchanged."""
        settings = survey.settings
        key = fingerprint(
            (survey.sites.identity, settings.glossaries, settings.language, survey.hides_unpublished)
        )

        def next_generation(shelf: Shelf) -> Generation:
            newer = self._cache.newer_generation() if shelf.folder else None
            start = next((each for each in (newer, self.current) if each and each.key == key), Generation())
            paths = (
                stale if start is self.current else stale_paths(start.contents.pages, survey.listing, None)
            )
            return Generation(
                key, sample, update(start.contents, survey, paths | forced, shelf, self._progress)
            )

        if stale or forced or key != self.current.key:
            self._write(next_generation)
        self.latest = Snapshot(survey, self.current.contents)
        return self.latest

    def discard(self) -> None:
        self._cache.discard()
        self.current, self.latest = Generation(), None

    def indexed(self, snapshot: Snapshot, afresh: bool) -> Snapshot:
        latest = self.latest
        if latest is None or not latest.answers_like(snapshot):
            # The cache has moved on, and is no place for text that may have been deleted.
            indexed = build_index(snapshot.corpus, Shelf(None), self._progress)
            return Snapshot(snapshot.corpus.survey, replace(snapshot.contents, indexed=indexed))
        if afresh or not latest.contents.indexed:
            self._write(partial(self._with_index, latest, afresh))
            self.latest = latest = Snapshot(latest.corpus.survey, self.current.contents)
        return latest

    def _with_index(self, latest: Snapshot, afresh: bool, shelf: Shelf) -> Generation:
        newer = self._cache.newer_generation() if shelf.folder and not afresh else None
        if newer and newer.contents.version == latest.contents.version and newer.contents.indexed:
            return newer
        indexed = build_index(latest.corpus, shelf, self._progress)
        return self.current._replace(contents=replace(latest.contents, indexed=indexed))

    def _write(self, make: Callable[[Shelf], Generation]) -> None:
        """Make the next generation in the cache or, once that has failed, in memory and nameless files."""
        if self._has_cache:
            try:
                with self._cache.locked() as shelf, panics_as_value_errors():
                    generation = make(shelf)
                    self._cache.publish(generation, shelf)
                self.current = generation
                return
            except GraphwikiError:
                raise
            except (OSError, ValueError) as error:  # tantivy's failures are ValueErrors
                _log.debug("Working without the cache: %r", error)
                self._has_cache = False
        try:
            self.current = make(Shelf(None))
        except OSError as error:
            self.current = Generation()  # an index in memory may be half changed
            raise GraphwikiError(f"Cannot write to the cache or the temporary folder: {error}.") from error
