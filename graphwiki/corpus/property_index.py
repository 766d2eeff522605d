"""`PropertyIndex`: every page's values under each key."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Any

from graphwiki.corpus.staleness import Freshness
from graphwiki.corpus.tables import PageTables
from graphwiki.corpus.values import Value, value_of
from graphwiki.dates import Period, readings
from graphwiki.model import Properties, leaves
from graphwiki.text import folded

MODIFIED = "modified"
_NO_VALUE = ("", "~", "null")

Column = Mapping[str, tuple[Value, ...]]
"""The pages that have a key, with their values."""


class PropertyIndex:
    """Keys are in lower case, and that of a nested value is like `author.name`."""

    def __init__(self, tables: PageTables) -> None:
        self._tables = tables
        self._columns: dict[str, Column] = {}

    @cached_property
    def _written(self) -> dict[str, dict[str, list[str]]]:
        by_key: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for path, properties in self._tables.properties.items():
            for key, texts in _flattened(properties, ""):
                by_key[key].setdefault(path, []).extend(texts)
        return dict(by_key)

    @cached_property
    def keys(self) -> dict[str, int]:
        """Each key's number of pages, the commonest first."""
        return dict(Counter({key: len(pages) for key, pages in self._written.items()}).most_common())

    def column(self, key: str) -> Column:
        """A page has a title, a type and tags even where its frontmatter does not give them."""
        if key not in self._columns:
            pages, parse = self._tables.pages, cache(value_of)
            written: Mapping[str, Any] = self._written.get(key, {})
            if key == "tags":
                written = {page.path: page.tags for page in pages.values() if page.tags}
            elif key in ("title", "type"):
                written = {page.path: [text] for page in pages.values() if (text := getattr(page, key))}
            self._columns[key] = {path: tuple(map(parse, texts)) for path, texts in written.items()}
        return self._columns[key]

    def modified(self, path: str, freshness: Freshness) -> tuple[Value, ...]:
        """The latest date that the page gives itself, else that of its last change. Its text says which."""
        if stated := self._tables.pages[path].stated_date:
            key, written = stated
            return (Value(f"{written} (its {key} property)", frozenset(), None, tuple(readings(written))),)
        if not (change := freshness.last_change(path)):
            return ()
        moment = change.moment
        return (Value(f"{moment.date()} ({change.basis})", frozenset(), None, (Period.at(moment),)),)


def _flattened(properties: Properties, prefix: str) -> Iterator[tuple[str, list[str]]]:
    for written, value in properties.items():
        key = prefix + folded(written)
        if texts := [text for text in leaves(value) if text.strip() not in _NO_VALUE]:
            yield key, texts
        for item in () if prefix else value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                yield from _flattened(item, key + ".")
