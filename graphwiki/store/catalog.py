"""The parsed pages of a wiki with their resolved links, and how they follow the folder."""

import time
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct, msgpack
from msgspec.structs import force_setattr, replace

from graphwiki.errors import DamagedCacheError
from graphwiki.links.corpus import Outlink, resolve_outlinks
from graphwiki.links.names import Names, link_key
from graphwiki.links.resolver import Resolver
from graphwiki.model import Page, Passage, Record, Wiring
from graphwiki.reading.scan import UNPUBLISHED, Listing, Stamp
from graphwiki.store.parsing import Parsed, ParseFiles
from graphwiki.store.shelf import Shelf
from graphwiki.store.workers import run_batches

Progress = Callable[[str, int, int], None]
"""Told the stage's name, and how many of how many pages are done."""
Decoded = TypeVar("Decoded")

_BATCH_BYTES = 600_000
_COPY_BYTES = 1_000_000
_COST_OF_A_FILE = 1_000
_CLOCK_GRAIN_NS = 2_000_000_000
_WIRING = msgpack.Decoder(Wiring)
_PASSAGES = msgpack.Decoder(list[Passage])
_PARSED = msgpack.Decoder(list[Parsed])


class Entry(Record, frozen=True):
    stamp: Stamp | None
    """None if the file was so new that another edit could have left the stamp as it was."""
    digest: bytes
    page: Page
    offset: int
    wiring_size: int
    passages_size: int
    link_keys: str
    """What its links call their targets, one to a line."""
    outlinks: tuple[Outlink, ...] = ()


class _Manifest(Struct):
    version: str
    surroundings: list[str]
    entries: list[Entry]


@dataclass(frozen=True, eq=False)
class Catalog:
    version: str
    """Differs whenever any page or link does."""
    surroundings: list[str]
    """The folders and the files other than the pages, which links also depend on."""
    entries: dict[str, Entry]
    shelf: Shelf

    @classmethod
    def empty(cls) -> "Catalog":
        return cls("", [], {}, Shelf())

    @classmethod
    def load(cls, generation: Path) -> "Catalog":
        manifest = _decoded(msgpack.Decoder(_Manifest), (generation / "manifest").read_bytes())
        entries = {entry.page.path: entry for entry in manifest.entries}
        for entry in manifest.entries:
            for outlink in entry.outlinks:  # one string for each path, and not one for each link
                force_setattr(outlink, "target", entries[outlink.target].page.path)
        return cls(manifest.version, manifest.surroundings, entries, Shelf(generation / "shelf"))

    def save(self, generation: Path) -> None:
        """Write the live pages alone. Those that lie together on the shelf are copied together."""
        moved, runs, position = [], [[0, 0]], 0
        for entry in self.entries.values():
            size = entry.wiring_size + entry.passages_size
            if (
                entry.offset != sum(runs[-1])
                or runs[-1][1] > _COPY_BYTES
                or entry.offset == self.shelf.boundary
            ):
                runs.append([entry.offset, 0])
            runs[-1][1] += size
            moved.append(entry if entry.offset == position else replace(entry, offset=position))
            position += size
        with open(generation / "shelf", "wb") as file:
            file.writelines(self.shelf.read(offset, size) for offset, size in runs)
        (generation / "manifest").write_bytes(
            msgpack.encode(_Manifest(self.version, self.surroundings, moved))
        )

    def wiring(self, path: str) -> Wiring:
        entry = self.entries[path]
        return _decoded(_WIRING, self.shelf.read(entry.offset, entry.wiring_size))

    def digest(self, path: str) -> bytes:
        return self.entries[path].digest

    def encoded_passages(self, path: str) -> bytes:
        entry = self.entries[path]
        return self.shelf.read(entry.offset + entry.wiring_size, entry.passages_size)

    def passages(self, path: str) -> list[Passage]:
        return decode_passages(self.encoded_passages(path))


def decode_passages(encoded: bytes) -> list[Passage]:
    return _decoded(_PASSAGES, encoded)


def _decoded(decoder: msgpack.Decoder[Decoded], data: bytes) -> Decoded:
    try:
        return decoder.decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DamagedCacheError(f"The cache is damaged: {error}.") from error


def in_batches(sizes: Iterable[tuple[str, int]]) -> Iterator[list[str]]:
    batch, load = [], 0
    for path, size in sizes:
        batch.append(path)
        load += size + _COST_OF_A_FILE
        if load >= _BATCH_BYTES:
            yield batch
            batch, load = [], 0
    if batch:
        yield batch


def work_in(sizes: Iterable[int]) -> int:
    return sum(size + _COST_OF_A_FILE for size in sizes)


@dataclass(frozen=True)
class Update:
    catalog: Catalog
    names: Names
    resolver: Resolver
    unreadable: dict[str, str]
    locked: frozenset[str]
    changes: int
    """How many entries differ from the catalog before."""


def update_catalog(
    old: Catalog,
    old_names: Names | None,
    listing: Listing,
    touched: Collection[str],
    parse: ParseFiles,
    hides_unpublished: bool,
    progress: Progress,
) -> Update:
    """The catalog of the listed files. Only those that were touched, or whose stamp differs, are read."""
    entries: dict[str, Entry] = {}
    unreadable = dict(listing.unreadable)
    stale: dict[str, int] = {}
    folders = tuple(f"{path}/" for path in touched if path in listing.folders)

    def is_touched(path: str) -> bool:
        return path in touched or path.startswith(folders)

    for path, stamp in listing.pages.items():
        if (entry := old.entries.get(path)) and entry.stamp == stamp and not is_touched(path):
            entries[entry.page.path] = entry
        else:
            stale[path] = stamp[0]

    edited, locked, withheld = set(), set(), set()
    settled_before = time.time_ns() - _CLOCK_GRAIN_NS
    for parsed, offset in _parse_all(stale, old, parse, progress):
        path = parsed.page.path if parsed.page else parsed.path
        listed = listing.pages[path]
        trusted = None if settled_before < max(listed[1:]) < settled_before + 2 * _CLOCK_GRAIN_NS else listed
        if parsed.is_locked:
            locked.add(path)
        if parsed.is_locked and path in old.entries:
            entries[path] = replace(old.entries[path], stamp=None)
        elif parsed.failure:
            unreadable[path] = parsed.failure
        elif parsed.page and parsed.page.is_unpublished and hides_unpublished:
            withheld.add(path)
        elif parsed.page is None:
            entries[path] = replace(old.entries[path], stamp=trusted)
        else:
            entries[path] = Entry(
                None if parsed.page.changes_later else trusted,
                b"" if parsed.page.changes_later else parsed.digest,
                parsed.page,
                offset,
                parsed.wiring_size,
                parsed.passages_size,
                parsed.link_keys,
            )
            edited.add(path)

    entries = dict(sorted(entries.items()))
    listing = listing.without(withheld, UNPUBLISHED)
    surroundings = sorted((*listing.other_files, *listing.folders, *unreadable))
    names = Names({path: entry.page for path, entry in entries.items()}, listing)
    gone = old.entries.keys() - entries.keys()
    moved_around = (
        set(surroundings).symmetric_difference(old.surroundings)
        if surroundings != old.surroundings
        else set()
    )
    is_same = not (edited or gone or moved_around)
    catalog = Catalog(old.version if is_same else uuid.uuid4().hex, surroundings, entries, old.shelf)

    changed_keys = _changed_link_keys(old, entries, edited | gone, moved_around) if old.entries else set()
    if old_names and old.entries and not changed_keys:
        names.keep_tables_of(old_names)
    resolver = Resolver(parse.root, parse.site, names)
    in_doubt = (
        {path for path, entry in entries.items() if not changed_keys.isdisjoint(entry.link_keys.split("\n"))}
        if changed_keys
        else set()
    )
    for path in edited | in_doubt:
        outlinks = resolve_outlinks(path, catalog.wiring(path).links, resolver, names.pages)
        entries[path] = replace(entries[path], outlinks=outlinks)
    restamped = sum(entries[path] != old.entries.get(path) for path in stale if path in entries)
    return Update(
        catalog,
        names,
        resolver,
        dict(sorted(unreadable.items())),
        frozenset(locked),
        restamped + len(gone) + len(moved_around),
    )


def _changed_link_keys(
    old: Catalog, entries: dict[str, Entry], pages: set[str], other_files: set[str]
) -> set[str]:
    """The names that have come or gone with these pages and files. Other links lead where they did."""
    keys = set(map(link_key, other_files))
    for path in pages:
        before, after = (_names_of(catalog.get(path)) for catalog in (old.entries, entries))
        if before != after:
            keys.update(map(link_key, (*before, *after, "")))
    return keys


def _names_of(entry: Entry | None) -> tuple[str, ...]:
    if entry is None:
        return ()
    page = entry.page
    return page.path, page.section, page.title, *page.aliases, *page.routes, "draft" * page.is_unpublished


def _parse_all(
    sizes: dict[str, int], old: Catalog, parse: ParseFiles, progress: Progress
) -> Iterator[tuple[Parsed, int]]:
    """Each outcome, with the place on the shelf where its page was put."""
    batches = (
        [(path, old.entries[path].digest if path in old.entries else b"") for path in batch]
        for batch in in_batches(sorted(sizes.items()))
    )
    done = 0
    for outcomes, bodies in run_batches(parse, batches, work_in(sizes.values())):
        offset = old.shelf.add(bodies)
        for parsed in _PARSED.decode(outcomes):
            yield parsed, offset
            offset += parsed.wiring_size + parsed.passages_size
            done += 1
        progress("Reading", done, len(sizes))
