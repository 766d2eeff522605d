"""Several tables that are saved and opened together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from graphwiki.tables.packs import Pack, PackInfo, Shelf
from graphwiki.tables.table import Table

Layout = dict[str, list[PackInfo]]
"""Each table's packs, by the table's name."""


@dataclass(frozen=True)
class Bundle:
    """Base of the classes whose fields are all tables, which are empty by default."""

    def _tables(self) -> Mapping[str, Table[Any]]:
        return vars(self)

    def packs(self) -> Iterator[Pack]:
        return (pack for table in self._tables().values() for pack in table.packs)

    def layout(self) -> Layout:
        return {name: [pack.info for pack in table.packs] for name, table in self._tables().items()}

    @classmethod
    def open(cls, layout: Layout, shelf: Shelf) -> Self:
        empty = cls()
        tables = {
            name: table.with_packs(map(shelf.open, layout[name])) for name, table in empty._tables().items()
        }
        return replace(empty, **tables)
