"""A served wiki, which is opened in the background and then follows its folder."""

import logging
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anyio

from graphwiki.errors import GraphwikiError, NoWikiError
from graphwiki.files import named_folder, real_path
from graphwiki.process import release_memory
from graphwiki.querylog import QueryLog
from graphwiki.settings import load_settings
from graphwiki.store.watcher import Watcher

if TYPE_CHECKING:
    from graphwiki.store.meaning import MeaningSearch
    from graphwiki.store.store import Store
    from graphwiki.wiki import Wiki

PATIENCE_SECONDS = 25.0
_PROGRESS_SECONDS = 0.5
_TICK_SECONDS = 0.1
_QUIET_SECONDS = 0.5
_RESCAN_SECONDS = 60.0  # network shares can change without an event
_RESCAN_WHILE_DEAF_SECONDS = 2.0
_EVERYTHING = frozenset({""})
_log = logging.getLogger(__name__)

ReportProgress = Callable[[float, float, str], Awaitable[None]]


@dataclass(eq=False)
class LiveWiki:
    """Each batch of changes gets a number, and a call waits until the latest one is in the wiki."""

    label: str
    folder: Path
    settings: Mapping[str, Any]
    semantic: bool | str
    log: QueryLog | None
    uri_prefix: str
    is_public: bool
    """It is served over HTTP, so pages that the site does not publish are left out."""
    sources: Path | None = None

    def __post_init__(self) -> None:
        is_outside = self.sources and not self.sources.is_relative_to(real_path(self.folder))
        self._source_watcher = Watcher(self.sources) if self.sources and is_outside else None
        self._watcher = Watcher(self.folder)
        self._store: Store | None = None
        self._meaning: MeaningSearch | None = None
        self._wiki: Wiki | None = None
        self._failure: GraphwikiError | None = None
        self._progress = ("Scanning", 0, 0)
        self._state = threading.Condition()
        self._touched: set[str] = {""}
        self._noticed, self._read, self._indexed = 1, 0, 0
        self._is_stopped = False
        self._has_new_text = threading.Event()

    async def current(self, report: ReportProgress, *, needs_index: bool, rescans: bool = False) -> "Wiki":
        """The wiki with every write so far. `rescans` finds those too that a network share does not report.

        Raises:
            GraphwikiError: The wiki cannot be opened, or is taking long to.
        """
        wiki = self._wiki
        needs_scan = rescans or self._failure or (wiki and self._is_deaf)
        wanted = self._notice(_EVERYTHING if needs_scan else (wiki and wiki.locked_pages) or None)

        def is_done() -> bool:
            return (self._indexed if needs_index else self._read) >= wanted

        def wait() -> bool:
            with self._state:
                return self._state.wait_for(is_done, _PROGRESS_SECONDS)

        started = time.monotonic()
        while not (is_done() or await anyio.to_thread.run_sync(wait, abandon_on_cancel=True)):
            stage, done, total = self._progress
            status = f"{stage}: {done:,} of {total:,} pages" if done < total else "Scanning the folder"
            if (waited := time.monotonic() - started) > PATIENCE_SECONDS:
                raise GraphwikiError(
                    f"The wiki is still being indexed ({status}). Make the same call again shortly."
                )
            await report(waited, PATIENCE_SECONDS, status)
        with self._state:
            if self._wiki is None:
                raise NoWikiError(str(self._failure))
            return self._wiki

    def _notice(self, more: frozenset[str] | None = None) -> int:
        """Take in what the watcher has heard, and give the number of the latest batch."""
        with self._state:
            heard = self._watcher.take()
            if self._source_watcher and self._source_watcher.take() is not None:
                more = _EVERYTHING
            if heard is not None or more is not None:
                self._touched.update(heard or (), more or ())
                self._noticed += 1
                self._state.notify_all()
            return self._noticed

    @property
    def _watchers(self) -> list[Watcher]:
        return list(filter(None, (self._watcher, self._source_watcher)))

    @property
    def _is_deaf(self) -> bool:
        return any(watcher.is_deaf for watcher in self._watchers)

    def start(self, on_new_list: Callable[[], None]) -> None:
        """`on_new_list` is called, from another thread, when the list of resources has changed."""
        threading.Thread(target=self._follow, args=(on_new_list,), name="updater", daemon=True).start()
        if self.semantic:
            threading.Thread(target=self._embed, name="embedder", daemon=True).start()

    def stop(self) -> None:
        self._is_stopped = True
        for watcher in self._watchers:
            watcher.stop()

    def _follow(self, on_new_list: Callable[[], None]) -> None:
        scanned_at = changed_at = time.monotonic()
        needs_tidying = False
        while not self._is_stopped:
            with self._state:
                self._state.wait_for(lambda: self._noticed > self._indexed, _TICK_SECONDS)
                number = self._notice()
                touched, self._touched = self._touched, set()
            now, is_asked = time.monotonic(), number > self._indexed
            period = _RESCAN_WHILE_DEAF_SECONDS if self._is_deaf else _RESCAN_SECONDS
            if is_asked or now > scanned_at + period:
                touched |= _EVERYTHING if self._failure or now > scanned_at + period else set()
                needs_tidying = True
                if self._update(number, touched, on_new_list):
                    changed_at = time.monotonic()
                if "" in touched:
                    scanned_at = time.monotonic()
            elif needs_tidying and now > max(changed_at, scanned_at) + _QUIET_SECONDS:
                needs_tidying = False
                release_memory()
            elif self._wiki and now > changed_at + _RESCAN_SECONDS:
                changed_at, needs_tidying = now, True
                with suppress(GraphwikiError):
                    self._wiki.purge()

    def _update(self, number: int, touched: set[str], on_new_list: Callable[[], None]) -> bool:
        """Says whether anything changed."""
        before, is_first = self._wiki, not self._indexed
        try:
            wiki = self._refreshed(touched)
            if not self._indexed or self._failure:
                self._publish(wiki, None, number, self._indexed)  # pages can be read before the first index
            wiki.prepare(vectors=False)
            self._publish(wiki, None, number, number)
            self._has_new_text.set()
        except Exception as error:
            _log.debug("Cannot open %s.", self.folder, exc_info=True)
            is_ours = isinstance(error, GraphwikiError)
            failure = GraphwikiError(str(error) if is_ours else f"Cannot open the wiki: {error!r}.")
            self._publish(None, failure, number, number)
        after = self._wiki
        if after is not before and not is_first and not (before and after and after.lists_like(before)):
            on_new_list()
        return after is not before

    def _refreshed(self, touched: set[str]) -> "Wiki":
        from graphwiki.store.meaning import MeaningSearch
        from graphwiki.store.store import Store
        from graphwiki.wiki import Wiki

        if "" in touched:
            for watcher in self._watchers:
                watcher.start()
        self._store = self._store or Store(
            self.folder,
            self.settings,
            self._note_progress,
            self.uri_prefix,
            is_public=self.is_public,
            sources=self.sources,
            on_folder=self._watcher.add,
            on_source_folder=self._source_watcher.add if self._source_watcher else None,
        )
        if self.semantic and not self._meaning:
            self._meaning = MeaningSearch(self.semantic, self._store)
        wiki = self._wiki.refresh(touched) if self._wiki else Wiki(self._store, self.log, self._meaning)
        # A file outside the root may have changed between being read and being followed.
        return wiki.refresh(()) if self._watcher.also_follow(self._store.outside_files) else wiki

    def _publish(self, wiki: "Wiki | None", failure: GraphwikiError | None, read: int, indexed: int) -> None:
        with self._state:
            self._wiki, self._failure, self._read, self._indexed = wiki, failure, read, indexed
            self._state.notify_all()

    def _embed(self) -> None:
        while self._has_new_text.wait():
            self._has_new_text.clear()
            try:
                if wiki := self._wiki:
                    wiki.prepare()
            except GraphwikiError as error:
                _log.warning("Search by meaning is not up to date: %s", error)

    def _note_progress(self, stage: str, done: int, total: int) -> None:
        self._progress = (stage, done, total)


def live_wikis(
    chosen: Mapping[str, tuple[Path, str | None, Path | None]],
    semantic: bool | str,
    log: QueryLog | None,
    *,
    dialect: str | None = None,
    is_public: bool = False,
) -> list[LiveWiki]:
    """One for each name's folder, base URL and sources. No two give a page the same URI."""
    wikis: list[LiveWiki] = []
    taken = {base_url for _, base_url, _ in chosen.values()}
    for label, (written, given, sources) in chosen.items():
        folder, base_url = named_folder(written), given
        if given is None and len(chosen) > 1:
            with suppress(GraphwikiError):
                own = load_settings(folder, {}).base_url
                base_url = "" if own in taken else None
                taken.add(own)
        prefix = f"wiki://{label}/" if wikis else "wiki://"
        wikis.append(
            LiveWiki(
                label,
                folder,
                {"base_url": base_url, "dialect": dialect},
                semantic,
                log,
                prefix,
                is_public,
                sources,
            )
        )
    return wikis
