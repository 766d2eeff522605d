"""`Table`, and making the next one from it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from operator import sub
from typing import Any, Generic, TypeVar

from msgspec import msgpack

from graphwiki.model import is_under
from graphwiki.tables.packs import Pack, Shelf, decode

Value = TypeVar("Value")

_PACK_BYTES = 3_000_000
_COST_OF_A_KEY = 300
_TINY_VALUE_BYTES = 100
_MOST_REMEMBERED = 1_000
_READS_THAT_COST_AS_ONE = 4
_decoder = cache(msgpack.Decoder)


class Table(Generic[Value]):
    """An immutable map from text to values, in order of its keys.

    The keys are divided among packs by range. A value is read when it is asked for. A changed table shares
    every pack with the one before it but those that hold a changed key, so nothing dead stays on disk.
    """

    def __init__(self, kind: Any, packs: Iterable[Pack] = (), *, remembers: bool = False) -> None:
        """`kind` is the values' type. Small values that are often asked for are worth remembering."""
        self.packs = tuple(packs)
        self._kind = kind
        self._remembers = remembers
        self._first_keys = [pack.info.first_key for pack in self.packs]

    def with_packs(self, packs: Iterable[Pack]) -> "Table[Value]":
        return Table(self._kind, packs, remembers=self._remembers)

    def pack_number(self, key: str) -> int:
        """Of the pack that holds the key, or would."""
        return bisect_right(self._first_keys, key, 1) - 1

    def encoded(self, key: str) -> bytes | None:
        if not self.packs:
            return None
        pack = self.packs[self.pack_number(key)]
        keys, offsets = pack.contents
        place = bisect_left(keys, key)
        is_there = place < len(keys) and keys[place] == key
        return pack.read(offsets[place], offsets[place + 1]) if is_there else None

    def size_of(self, key: str) -> int:
        """How many bytes a key's value takes."""
        keys, offsets = self.packs[self.pack_number(key)].contents
        place = bisect_left(keys, key)
        return offsets[place + 1] - offsets[place]

    def get(self, key: str) -> Value | None:
        if not self.packs:
            return None
        pack = self.packs[bisect_right(self._first_keys, key, 1) - 1]
        known = pack.decoded
        is_all_known = len(known) == pack.info.count
        value: Value | None = known.get(key)
        if value is not None or is_all_known:
            return value
        if self._remembers and pack.info.values_end < _TINY_VALUE_BYTES * pack.info.count:
            # Reading them all costs no more than reading one in twenty.
            known = pack.decoded = dict(zip(pack.contents[0], self._values_of(pack), strict=True))
            return known.get(key)
        if (encoded := self.encoded(key)) is not None:
            value = decode(_decoder(self._kind), encoded)
            if self._remembers:
                if len(pack.decoded) >= _MOST_REMEMBERED:
                    pack.decoded = {}
                pack.decoded[key] = value
        return value

    def __getitem__(self, key: str) -> Value:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return value

    def __contains__(self, key: str) -> bool:
        keys = self.packs[self.pack_number(key)].contents[0] if self.packs else []
        place = bisect_left(keys, key)
        return place < len(keys) and keys[place] == key

    def __len__(self) -> int:
        return sum(pack.info.count for pack in self.packs)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(pack.contents[0] for pack in self.packs)

    def values(self) -> Iterator[Value]:
        """Far quicker than asking for each."""
        return chain.from_iterable(map(self._values_of, self.packs))

    def items(self) -> Iterator[tuple[str, Value]]:
        return zip(self, self.values(), strict=True)

    def items_under(self, folder: str) -> Iterator[tuple[str, Value]]:
        """Where the keys are paths: those in and under a folder, or the one that it is."""
        packs = (
            self.packs[self.pack_number(folder) : self.pack_number(folder + "0") + 1]
            if folder
            else self.packs
        )
        items = self.with_packs(packs).items()
        return (item for item in items if is_under(item[0], folder)) if folder else items

    def values_at(self, keys: Sequence[str]) -> Iterable[Value]:
        """For keys that it has, in any order. For many, it is quicker to read them all."""
        is_many = len(keys) * _READS_THAT_COST_AS_ONE > len(self)
        return map((dict(self.items()) if is_many else self).__getitem__, keys)

    def values_for(self, keys: Iterable[str]) -> Iterator[Value | None]:
        """For keys that are in order and include all of the table's own, as quickly as `values`."""
        items = self.items()
        own, value = next(items, (None, None))
        for key in keys:
            yield value if key == own else None
            if key == own:
                own, value = next(items, (None, None))

    def _values_of(self, pack: Pack) -> list[Value]:
        values: list[Value] = decode(_decoder(list[self._kind]), pack.read(0, pack.info.values_end))  # type: ignore[name-defined]
        return values

    def differences(self, other: "Table[Value]") -> tuple[list[Value], list[Value]]:
        """The values that each has and the other has not. Packs that they share are not read."""
        ours, theirs = (
            {pair for pack in table.packs if pack not in rest.packs for pair in pack.encoded_items()}
            for table, rest in ((self, other), (other, self))
        )
        return [self[key] for key, _ in sorted(ours - theirs)], [
            other[key] for key, _ in sorted(theirs - ours)
        ]

    def updated(self, changes: Mapping[str, Value | None], shelf: Shelf) -> "Table[Value]":
        """With these values, less the keys that have None."""
        writer, encode = TableWriter(self, shelf), msgpack.Encoder().encode
        for key in sorted(changes):
            value = changes[key]
            writer.put(key, None if value is None else encode(value))
        return writer.finish()


class TableWriter(Generic[Value]):
    """Makes the next table from changes that are given in order of their keys, holding little in memory."""

    def __init__(self, before: Table[Value], shelf: Shelf) -> None:
        self._before = before
        self._shelf = shelf
        self._packs: list[Pack] = []
        self._number = 0
        self._copied: int | None = None
        """How many keys of that pack of the old table are dealt with, if it is being rewritten."""
        self._keys: list[str] = []
        self._sizes: list[int] = []
        self._values = bytearray()

    def put(self, key: str, encoded: bytes | memoryview | None) -> None:
        """None removes the key."""
        if self._before.packs:
            if self._before.encoded(key) == encoded:
                return
            self._pass_over(key)
        if encoded is not None:
            self._keys.append(key)
            self._sizes.append(len(encoded))
            self._values += encoded
            if len(self._values) + _COST_OF_A_KEY * len(self._keys) > 2 * _PACK_BYTES:
                self._write()

    def finish(self) -> Table[Value]:
        self._leave_pack()
        self._write()
        packs = (*self._packs, *self._before.packs[self._number :])
        return self._before if packs == self._before.packs else self._before.with_packs(packs)

    def _pass_over(self, key: str) -> None:
        """Keep all that the old table has before this key, and drop what it has under it."""
        number = self._before.pack_number(key)
        if number != self._number:
            self._leave_pack()
            self._packs += self._before.packs[self._number : number]
            self._number = number
        keys = self._before.packs[number].contents[0]
        self._copy(bisect_left(keys, key))
        self._copied = bisect_right(keys, key)

    def _copy(self, end: int) -> None:
        pack, start = self._before.packs[self._number], self._copied or 0
        keys, offsets = pack.contents
        self._keys += keys[start:end]
        self._sizes += map(sub, offsets[start + 1 : end + 1], offsets[start:end])
        self._values += pack.read(offsets[start], offsets[end])

    def _leave_pack(self) -> None:
        if self._copied is not None:
            self._copy(self._before.packs[self._number].info.count)
            self._write()
            self._number, self._copied = self._number + 1, None

    def _write(self) -> None:
        """One pack or, if it would be too large, two: a pack that has just been split has room to grow."""
        keys, sizes, values = self._keys, self._sizes, memoryview(self._values)
        self._keys, self._sizes, self._values = [], [], bytearray()
        half = len(keys) // 2 if len(values) + _COST_OF_A_KEY * len(keys) > 2 * _PACK_BYTES else 0
        middle = sum(sizes[:half])
        for part in (
            (keys[:half], sizes[:half], values[:middle]),
            (keys[half:], sizes[half:], values[middle:]),
        ):
            if part[0]:
                self._packs.append(self._shelf.put(*part))
