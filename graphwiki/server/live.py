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
from graphwiki.memory import release_memory
from graphwiki.querylog import QueryLog
from graphwiki.settings import load_settings

if TYPE_CHECKING:
    from graphwiki.store.store import Store
    from graphwiki.wiki import Wiki

PATIENCE_SECONDS = 25.0
_POLL_SECONDS = 0.01
_PROGRESS_SECONDS = 0.5
_log = logging.getLogger(__name__)

ReportProgress = Callable[[float, float, str], Awaitable[None]]


@dataclass(eq=False)
class LiveWiki:
    label: str
    folder: Path
    settings: Mapping[str, Any]
    semantic: bool | str
    log: QueryLog | None
    uri_prefix: str

    def __post_init__(self) -> None:
        self._wiki: Wiki | None = None
        self._is_indexed = False
        self._failure: GraphwikiError | None = None
        self._progress = ("Scanning", 0, 0)
        self._stop: Callable[[], None] = lambda: None
        self._has_new_text = threading.Event()

    async def current(self, report: ReportProgress, *, needs_index: bool) -> "Wiki":
        """The latest snapshot, waiting for the first.

        Raises:
            GraphwikiError: The wiki cannot be opened, or is taking long to.
        """
        started = reported = time.monotonic()
        while True:
            if self._failure:
                raise NoWikiError(str(self._failure))
            if self._wiki and (self._is_indexed or not needs_index):
                return self._wiki
            stage, done, total = self._progress
            status = f"{stage}: {done:,} of {total:,} pages" if total else f"{stage} the folder"
            now = time.monotonic()
            if now - started > PATIENCE_SECONDS:
                raise GraphwikiError(
                    f"The wiki is still being indexed ({status}). Make the same call again shortly."
                )
            if now - reported > _PROGRESS_SECONDS:
                reported = now
                await report(now - started, PATIENCE_SECONDS, status)
            await anyio.sleep(_POLL_SECONDS)

    def start(self, on_new_list: Callable[[], None]) -> None:
        """`on_new_list` is called, from another thread, when the list of resources has changed."""
        threading.Thread(target=self._follow, args=(on_new_list,), name="updater", daemon=True).start()
        if self.semantic:
            threading.Thread(target=self._embed, name="embedder", daemon=True).start()

    def stop(self) -> None:
        self._stop()

    def _follow(self, on_new_list: Callable[[], None]) -> None:
        from graphwiki.store.watcher import Watcher

        watcher = Watcher(self.folder)
        self._stop = watcher.stop
        from graphwiki.store.store import Store

        store: Store | None = None
        for touched in watcher.changes():
            before, had_failed = self._wiki, self._failure is not None
            try:
                store = store or Store(
                    self.folder, self.settings, self._note_progress, self.semantic, self.uri_prefix
                )
                self._update(store, touched)
            except Exception as error:
                _log.debug("Cannot open %s.", self.folder, exc_info=True)
                self._wiki, self._is_indexed = None, False
                self._failure = (
                    error
                    if isinstance(error, GraphwikiError)
                    else GraphwikiError(f"Cannot open the wiki: {error!r}.")
                )
            if self._wiki is not before:
                if (before or had_failed) and not (before and self._wiki and self._wiki.lists_like(before)):
                    on_new_list()
                del before
                release_memory()

    def _update(self, store: "Store", touched: set[str] | None) -> None:
        from graphwiki.wiki import Wiki

        wiki = self._wiki.refresh(touched) if self._wiki else Wiki(store, self.log)
        if not self._is_indexed:
            self._wiki, self._failure = wiki, None  # pages can be read while the first index is built
        wiki.prepare(vectors=False)
        self._wiki, self._is_indexed = wiki, True
        self._has_new_text.set()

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
        if done < total and stage != "Embedding":
            self._failure = None  # a folder that was missing is now being read, so calls wait for it


def live_wikis(
    chosen: Mapping[str, tuple[Path, str | None]], semantic: bool | str, log: QueryLog | None
) -> list[LiveWiki]:
    """One for each name's folder and base URL. No two give a page the same URI."""
    wikis: list[LiveWiki] = []
    taken = {base_url for _, base_url in chosen.values()}
    for label, (folder, given) in chosen.items():
        base_url = given
        if given is None and len(chosen) > 1:
            with suppress(GraphwikiError):
                own = load_settings(folder.expanduser(), {}).base_url
                base_url = "" if own in taken else None
                taken.add(own)
        prefix = f"wiki://{label}/" if wikis else "wiki://"
        wikis.append(LiveWiki(label, folder.expanduser(), {"base_url": base_url}, semantic, log, prefix))
    return wikis
