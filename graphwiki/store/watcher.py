"""Noticing which paths in a folder were touched. What became of them is found by a scan."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from queue import Empty, SimpleQueue

from graphwiki.reading.scan import is_tool_folder

_TICK_MS = 100
_RETRY_SECONDS = 1.0
_RESCAN_SECONDS = 60.0
_log = logging.getLogger(__name__)


class Watcher:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._batches: SimpleQueue[set[str] | None] = SimpleQueue()
        self._stopped = threading.Event()
        threading.Thread(target=self._keep_watching, name="watcher", daemon=True).start()

    def changes(self) -> Iterator[set[str] | None]:
        """Each batch of touched paths, or None when anything may have changed, as it may at first."""
        rescan_at = time.monotonic() + _RESCAN_SECONDS
        while not self._stopped.is_set():
            try:
                batches = [self._batches.get(timeout=max(rescan_at - time.monotonic(), 0))]
            except Empty:  # network shares can change without an event
                batches = [None]
            while not self._batches.empty():
                batches.append(self._batches.get())
            if None in batches:
                rescan_at = time.monotonic() + _RESCAN_SECONDS
            if not self._stopped.is_set():
                yield None if None in batches else {path for batch in batches for path in batch or ()}

    def stop(self) -> None:
        self._stopped.set()
        self._batches.put(None)

    def _keep_watching(self) -> None:
        while not self._stopped.is_set():
            try:
                self._watch()
            except Exception as error:  # no folder yet, no watches left, or a name that is not UTF-8
                _log.debug("Cannot watch %s, so it is polled: %r", self._folder, error)
                self._batches.put(None)
                time.sleep(_RETRY_SECONDS)

    def _watch(self) -> None:
        """Watch until the folder is replaced, which leaves a watch alive but deaf."""
        from watchfiles import watch

        root = os.path.realpath(self._folder)
        identity = os.stat(root).st_ino
        batches = watch(
            root,
            watch_filter=None,
            debounce=500,
            step=20,
            stop_event=self._stopped,
            rust_timeout=_TICK_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for number, changes in enumerate(batches):
            paths = [Path(os.path.relpath(path, root)) for _, path in changes]
            if Path() in paths or os.stat(self._folder).st_ino != identity:
                return
            touched = {path.as_posix() for path in paths if not any(map(is_tool_folder, path.parent.parts))}
            if number == 0 or touched:
                self._batches.put(touched if number else None)
