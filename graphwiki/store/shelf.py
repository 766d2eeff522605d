"""Where pages' wiring and passages wait, encoded, until they are needed."""

import os
import tempfile
import threading
import weakref
from pathlib import Path
from typing import IO

from graphwiki.errors import DamagedCacheError, GraphwikiError

_IN_MEMORY_BYTES = 8_000_000


class Shelf:
    """A published file, which is only read, and after its end a private one that only grows."""

    def __init__(self, published: Path | None = None) -> None:
        self._lock = threading.Lock()
        self._published = self._keep_open(open(published, "rb", buffering=0)) if published else None  # noqa: SIM115
        self.boundary = self._published.seek(0, os.SEEK_END) if self._published else 0
        self._private = self._keep_open(tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES))  # noqa: SIM115

    def _keep_open(self, file: IO[bytes]) -> IO[bytes]:
        weakref.finalize(self, file.close)
        return file

    def add(self, data: bytes) -> int:
        try:
            with self._lock:
                offset = self._private.seek(0, os.SEEK_END)
                self._private.write(data)
        except OSError as error:
            raise GraphwikiError(f"Cannot write to the temporary folder: {error.strerror}.") from error
        return self.boundary + offset

    def read(self, offset: int, size: int) -> bytes:
        is_published = offset < self.boundary
        file = self._published if self._published and is_published else self._private
        with self._lock:
            file.seek(offset if is_published else offset - self.boundary)
            data = file.read(size)
        if len(data) != size:
            raise DamagedCacheError("The cached text is cut short.")
        return data
