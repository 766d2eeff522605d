"""Noticing that a folder may have changed. What did change is found by a scan."""

import logging
import os
import threading
import time
from pathlib import Path

from graphwiki.reading.scan import is_tool_folder

_TICK_MS = 100
_RETRY_SECONDS = 1.0
_RESCAN_SECONDS = 60.0
_log = logging.getLogger(__name__)


class Watcher:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._changed = threading.Event()
        self._stopped = threading.Event()
        threading.Thread(target=self._keep_watching, name="watcher", daemon=True).start()

    def wait(self) -> bool:
        """Block until a scan is due, first of all when the watch is set up. False once stopped."""
        # Network shares can change without an event, so a scan is due now and then anyway.
        self._changed.wait(_RESCAN_SECONDS)
        self._changed.clear()
        return not self._stopped.is_set()

    def stop(self) -> None:
        self._stopped.set()
        self._changed.set()

    def _keep_watching(self) -> None:
        while not self._stopped.is_set():
            try:
                self._watch()
            except Exception as error:  # no folder yet, no watches left, or a name that is not UTF-8
                _log.debug("Cannot watch %s, so it is polled: %r", self._folder, error)
                self._changed.set()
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
            paths = {path for _, path in changes}
            if root in paths or os.stat(self._folder).st_ino != identity:
                return
            if number == 0 or any(
                not any(map(is_tool_folder, Path(path[len(root) :]).parent.parts)) for path in paths
            ):
                self._changed.set()
