"""`PropertyIndex`: every page's values under each key."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import tzinfo
from functools import cache, cached_property, partial
from typing import Any

from graphwiki.corpus.staleness import Freshness
from graphwiki.corpus.tables import PageTables
from graphwiki.corpus.values import Value, value_of
from graphwiki.dates import Period, now, readings
from graphwiki.history.history import Change, History
from graphwiki.model import Properties, leaves
from graphwiki.text import folded

MODIFIED = "modified"
_NO_VALUE = ("", "~", "null")
_NO_NAMES = frozenset[str]()

Column = Mapping[str, tuple[Value, ...]]
"""The pages that have a key, with their values."""


class PropertyIndex:
    """Keys are in lower case, and that of a nested value is like `author.name`."""

    def __init__(self, tables: PageTables, history: History) -> None:
        self._tables, self._history = tables, history
        self._modified: tuple[int, dict[str, tuple[Value, ...]]] = 0, {}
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

    def modified(self, paths: Sequence[str], freshness: Freshness) -> Column:
        """For these pages at least. The dates are kept until a file is touched or git moves on."""
        version, (known_at, known) = self._history.version(), self._modified
        if known_at != version:
            known = {}
        if missing := [path for path in paths if path not in known]:
            as_value = cache(partial(_as_value, zone=now().tzinfo))
            known = known | {
                page.path: as_value(page.stated_date or freshness.last_change(page.path))
                for page in self._tables.pages.values_at(missing)
            }
            self._modified = version, known
        return known


def _as_value(date: tuple[str, str] | Change | None, zone: tzinfo | None) -> tuple[Value, ...]:
    """The date that a page gives itself, or that of its last change. Its text says which."""
    if isinstance(date, Change):
        moment = date.moment_in(zone)
        return (Value(f"{moment.date()} ({date.basis})", _NO_NAMES, None, (Period.at(moment),)),)
    return (
        (Value(f"{date[1]} (its {date[0]} property)", _NO_NAMES, None, tuple(readings(date[1]))),)
        if date
        else ()
    )


def _flattened(properties: Properties, prefix: str) -> Iterator[tuple[str, list[str]]]:
    for written, value in properties.items():
        key = prefix + folded(written)
        if texts := [text for text in leaves(value) if text.strip() not in _NO_VALUE]:
            yield key, texts
        for item in () if prefix else value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                yield from _flattened(item, key + ".")
