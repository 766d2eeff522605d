"""The files that tables are made of."""

import os
import sys
import tempfile
import threading
import weakref
from array import array
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import IO, Any, TypeVar

import msgspec
from msgspec import msgpack

from graphwiki.errors import DamagedCacheError
from graphwiki.files import open_deletable
from graphwiki.model import Record

Value = TypeVar("Value")

SUFFIX = ".pack"
_ARRAY_OF = b"\xdd"
_HEADER_BYTES = 5
_KEYS_AND_OFFSETS = msgpack.Decoder(tuple[list[str], bytes])


class PackInfo(Record, frozen=True):
    name: str
    first_key: str
    count: int
    values_end: int
    size: int


def decode(decoder: msgpack.Decoder[Value], data: bytes) -> Value:
    try:
        return decoder.decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DamagedCacheError(f"The cache is damaged: {error}.") from error


class Pack:
    """One file, written once: a MessagePack array of values, then their keys and offsets.

    It is held open, so it can still be read after a newer snapshot has deleted it.
    """

    def __init__(self, info: PackInfo, file: IO[bytes]) -> None:
        self.info = info
        self.decoded: dict[str, Any] = {}
        """The values read so far, for a table that remembers them."""
        self._file = file
        self._lock = threading.Lock()
        self._contents: tuple[list[str], array[int]] | None = None
        weakref.finalize(self, file.close)

    @property
    def contents(self) -> "tuple[list[str], array[int]]":
        """The keys in order, and where each one's value starts, with the end of the last."""
        if self._contents is None:
            keys, offsets = decode(_KEYS_AND_OFFSETS, self.read(self.info.values_end, self.info.size))
            # Several tables have the same paths for keys.
            self._contents = list(map(sys.intern, keys)), array("I", offsets)
        return self._contents

    def encoded_items(self) -> Iterator[tuple[str, bytes]]:
        (keys, offsets), values = self.contents, self.read(0, self.info.values_end)
        return zip(keys, map(values.__getitem__, map(slice, offsets, offsets[1:])), strict=True)

    def read(self, start: int, end: int) -> bytes:
        if sys.platform == "win32":
            with self._lock:
                self._file.seek(start)
                data = self._file.read(end - start)
        else:
            data = os.pread(self._file.fileno(), end - start, start)
        if len(data) != end - start:
            raise DamagedCacheError("The cache is cut short.")
        return data


class Shelf:
    """Where packs are put: a folder or, with none, temporary files that have no name and leave no trace."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder

    def put(self, keys: list[str], sizes: list[int], values: bytes | memoryview) -> Pack:
        offsets = array("I", accumulate(sizes, initial=_HEADER_BYTES))
        parts = [_ARRAY_OF + len(keys).to_bytes(4), values, msgpack.encode((keys, offsets.tobytes()))]
        info = PackInfo(os.urandom(8).hex() + SUFFIX, keys[0], len(keys), offsets[-1], sum(map(len, parts)))
        if self.folder:
            with open(self.folder / info.name, "xb") as file:
                file.writelines(parts)
            return self.open(info)
        pack = Pack(info, unnamed := tempfile.TemporaryFile())  # noqa: SIM115
        unnamed.writelines(parts)
        unnamed.flush()
        return pack

    def open(self, info: PackInfo) -> Pack:
        """Raises OSError if it is gone or cut short."""
        assert self.folder
        pack = Pack(info, file := open_deletable(self.folder / info.name))
        if os.fstat(file.fileno()).st_size != info.size:
            raise OSError(f"{info.name} is not whole")
        return pack

    def restore(self, pack: Pack) -> None:
        """Put back a pack that has been deleted from the folder."""
        assert self.folder
        (self.folder / pack.info.name).write_bytes(pack.read(0, pack.info.size))


def allow_many_open_packs() -> None:
    """A large wiki has a few hundred, and macOS starts a process with a limit of 256 open files."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < 4_096:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (4_096 if hard < 0 else min(4_096, hard), hard))
