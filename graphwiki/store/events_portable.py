"""Notices of change from watchfiles, for macOS and other systems.

They arrive a moment late, and in order. So a marker is written to a private folder that is watched too:
once that is heard of, so is every write before it.
"""

import os
import shutil
import tempfile
import threading
import weakref
from itertools import count
from pathlib import Path

from watchfiles import watch

from graphwiki.files import real_path

_PATIENCE_TICKS = 200


class PortableEvents:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._markers = real_path(tempfile.mkdtemp(prefix="graphwiki-"))
        self._remove_markers = weakref.finalize(self, shutil.rmtree, self._markers, ignore_errors=True)
        self._numbers = count()
        self._stopped = threading.Event()
        self._batches = watch(
            root,
            self._markers,
            watch_filter=None,
            debounce=1,
            step=1,
            stop_event=self._stopped,
            rust_timeout=5,
            yield_on_timeout=True,
            force_polling=False,
        )
        self._next_batch()

    def _next_batch(self) -> set[Path]:
        try:
            return {Path(path) for _, path in next(self._batches)}
        except (RuntimeError, StopIteration) as error:
            raise OSError(repr(error)) from error

    def add(self, folder: str) -> None:
        """The whole tree is watched already."""

    def take(self) -> set[str] | None:
        marker = self._markers / str(next(self._numbers))
        marker.touch()
        heard: set[Path] = set()
        for _ in range(_PATIENCE_TICKS):
            heard |= self._next_batch()
            if marker in heard:
                break
        os.unlink(marker)
        if marker not in heard or self._root in heard:
            return None
        return {path.relative_to(self._root).as_posix() for path in heard if path.is_relative_to(self._root)}

    def close(self) -> None:
        self._stopped.set()
        self._remove_markers()
