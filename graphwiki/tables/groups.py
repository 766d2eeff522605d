"""Tables that gather members under labels, such as the pages that have each title."""

from collections import defaultdict
from collections.abc import Iterable

from graphwiki.tables.packs import Shelf
from graphwiki.tables.table import Table

Groups = Table[tuple[str, ...]]
"""Each label's members, in order."""


def no_groups() -> Groups:
    return Table(tuple[str, ...])


def count_of(groups: Groups, label: str) -> int:
    """How many members a label has. MessagePack puts that first, so none of them is decoded."""
    start = (groups.encoded(label) or b"\x90")[:5]
    return start[0] & 0x0F if start[0] < 0xDC else int.from_bytes(start[1 : 3 if start[0] == 0xDC else 5])


class Regrouping:
    """The changes to one such table, collected member by member."""

    def __init__(self) -> None:
        self._left: dict[str, list[str]] = defaultdict(list)
        self._joined: dict[str, list[str]] = defaultdict(list)

    def move(self, member: str, before: Iterable[str], after: Iterable[str]) -> None:
        """Say under which labels a member was, and under which it is now."""
        old, new = set(before), set(after)
        for label in old - new:
            self._left[label].append(member)
        for label in new - old if old else new:
            self._joined[label].append(member)

    @property
    def labels(self) -> set[str]:
        """Those whose members change."""
        return self._left.keys() | self._joined.keys()

    def members(self, groups: Groups, label: str) -> tuple[str, ...]:
        """A label's members after the changes."""
        kept: Iterable[str] | None = groups.get(label)
        if not kept:
            return tuple(sorted(self._joined.get(label, ())))
        if label in self._left:
            left = set(self._left[label])
            kept = (member for member in kept if member not in left)
        return tuple(sorted([*kept, *self._joined.get(label, ())]))

    def applied_to(self, groups: Groups, shelf: Shelf) -> Groups:
        return groups.updated({label: self.members(groups, label) or None for label in self.labels}, shelf)
