"""Finding what has changed in a folder, and reading just that."""

import time
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec import msgpack

from graphwiki.corpus.changes import Changes
from graphwiki.corpus.labels import labels_of
from graphwiki.corpus.survey import Survey
from graphwiki.corpus.tables import FileKind, FileRecord, PageTables
from graphwiki.dialects.sites import Sites
from graphwiki.errors import LockedError, UnreadableError, panics_as_value_errors
from graphwiki.files import read_text
from graphwiki.links.directory import link_key, withheld_labels
from graphwiki.model import Page, Record
from graphwiki.parsing.scanner import Listing, Stamp
from graphwiki.store.workers import Progress, run_on_pages
from graphwiki.tables.groups import Regrouping
from graphwiki.tables.packs import Shelf
from graphwiki.tables.table import TableWriter
from graphwiki.text import composed

_CLOCK_GRAIN_NS = 2_000_000_000
_OTHER, _FOLDER = FileRecord(FileKind.OTHER), FileRecord(FileKind.FOLDER)


def stale_paths(old: PageTables, listing: Listing, candidates: Iterable[str] | None) -> set[str]:
    """The paths, of those given or of all, whose record does not fit what is listed."""
    if candidates is not None:
        return {path for path in candidates if not _fits(old.files.get(path), path, listing)}
    stamps, recorded = listing.pages, set()
    stale = set()
    for path, record in old.files.items():
        recorded.add(path)
        if not (record.stamp and record.stamp == stamps.get(path)) and not _fits(record, path, listing):
            stale.add(path)
    return (
        stale | (stamps.keys() - recorded) | (listing.other_files - recorded) | (listing.folders - recorded)
    )


def _fits(record: FileRecord | None, path: str, listing: Listing) -> bool:
    if path in listing.pages:
        return record is not None and record.stamp == listing.pages[path]
    return record == _record_unread(path, listing)


def _record_unread(path: str, listing: Listing) -> FileRecord | None:
    """The record of whatever is not a page."""
    return _OTHER if path in listing.other_files else _FOLDER if path in listing.folders else None


class _Outcome(Record, frozen=True):
    """What came of reading a file. With neither a page nor a failure, its text is as it was."""

    path: str
    page: Page | None = None
    wiring: bytes = b""
    passages: bytes = b""
    properties: bytes = b""
    text: bytes = b""
    failure: str = ""
    is_locked: bool = False
    is_gone: bool = False


@dataclass(frozen=True)
class _ReadFiles:
    """The task that parses files, each given with the digest of its last text. It runs in workers."""

    root: Path
    sites: Sites
    glossaries: tuple[str, ...]

    def __call__(self, files: list[tuple[str, bytes]]) -> bytes:
        return msgpack.encode([self._read(path, digest) for path, digest in files])

    def _read(self, path: str, last_digest: bytes) -> _Outcome:
        # A launch that finds nothing changed is spared loading the parsers.
        from graphwiki.parsing.page import parse_page

        try:
            text = read_text(*self.sites.sources.locate(self.root, path))
            if last_digest and text.digest() == last_digest:
                return _Outcome(path)
            with panics_as_value_errors():
                page, wiring, passages, properties = parse_page(path, text, self.sites, self.glossaries)
            encoded = msgpack.encode(properties) if properties else b""
            saved = msgpack.encode(composed(text.text).encode())
            return _Outcome(path, page, msgpack.encode(wiring), msgpack.encode(passages), encoded, saved)
        except FileNotFoundError:
            return _Outcome(path, is_gone=True)
        except UnreadableError as error:
            return _Outcome(path, failure=str(error), is_locked=isinstance(error, LockedError))
        except Exception as error:  # one page that trips a parser must not take the wiki down
            return _Outcome(path, failure=f"The file cannot be parsed: {error!r}.")


def read_changes(
    old: PageTables, survey: Survey, stale: Collection[str], shelf: Shelf, progress: Progress
) -> tuple[PageTables, Changes]:
    """Read the stale paths. Gives the tables of the pages as they are now, and what differs."""
    bodies = [TableWriter(table, shelf) for table in (old.wirings, old.passages, old.properties, old.texts)]
    records: dict[str, FileRecord | None] = {}
    before: dict[str, Page] = {}
    after: dict[str, Page] = {}
    labels, names = Regrouping(), set[str]()
    started = time.time_ns()
    for outcome in _outcomes(old, survey, stale, progress):
        path = outcome.path
        old_record, old_page = old.files.get(path), old.pages.get(path)
        record, page = records[path], _ = _settled(outcome, old_page, survey, started)
        labels.move(
            path,
            labels_of(path, old_record, old_page, survey.sites),
            labels_of(path, record, page, survey.sites),
        )
        if page != old_page:
            for side, version in ((before, old_page), (after, page)):
                if version:
                    side[path] = version
            for writer, encoded in zip(
                bodies, (outcome.wiring, outcome.passages, outcome.properties, outcome.text), strict=True
            ):
                writer.put(path, (page and encoded) or None)
        if old.files and (was := _names(path, old_record, old_page)) != (now := _names(path, record, page)):
            names.update(was, now, [""] if page or old_page else [])
    changes = Changes(before, after, frozenset(map(link_key, names)))
    wirings, passages, properties, texts = (writer.finish() for writer in bodies)
    pages = old.pages.updated({path: after.get(path) for path in changes.paths}, shelf)
    files, groups = old.files.updated(records, shelf), labels.applied_to(old.labels, shelf)
    return PageTables(files, pages, wirings, passages, properties, texts, groups), changes


def _outcomes(
    old: PageTables, survey: Survey, stale: Collection[str], progress: Progress
) -> Iterator[_Outcome]:
    """One for each stale path, in order."""
    stamps = survey.listing.pages
    paths = sorted(stale)

    def with_digest(path: str) -> tuple[str, bytes]:
        page = old.pages.get(path)
        return path, page.digest if page and not page.changes_later else b""

    task = _ReadFiles(survey.root, survey.sites, survey.settings.glossaries)
    sizes = {path: stamps[path][0] for path in paths if path in stamps}
    batches = run_on_pages("Reading", task, sizes, with_digest, progress)
    read = (outcome for batch in batches for outcome in msgpack.decode(batch, type=list[_Outcome]))
    for path in paths:
        yield next(read) if path in stamps else _Outcome(path, is_gone=True)
    next(read, None)  # lets the workers go


def _settled(
    outcome: _Outcome, old_page: Page | None, survey: Survey, started: int
) -> tuple[FileRecord | None, Page | None]:
    """What is to be recorded of a file, and served."""
    if outcome.is_gone:
        return _record_unread(outcome.path, survey.listing), None
    if outcome.is_locked and old_page:
        return FileRecord(FileKind.PAGE, is_locked=True), old_page
    page = None if outcome.failure else outcome.page or old_page
    if page is None:
        return FileRecord(FileKind.PAGE, None, outcome.failure, outcome.is_locked), None
    listed = survey.listing.pages[outcome.path]
    stamp = None if page.changes_later or _is_too_new(listed, started) else listed
    if page.is_unpublished and survey.hides_unpublished:
        return FileRecord(FileKind.WITHHELD, stamp, labels=tuple(withheld_labels(page))), None
    return FileRecord(FileKind.PAGE, stamp), page


def _is_too_new(stamp: Stamp, started: int) -> bool:
    """A second edit within the grain of the file system's clock could leave the stamp as it is."""
    return any(abs(time_ns - started) < _CLOCK_GRAIN_NS for time_ns in stamp[1:])


def _names(path: str, record: FileRecord | None, page: Page | None) -> tuple[str, ...]:
    """All that decides whether a link leads to a file."""
    if record is None or record.kind is FileKind.WITHHELD:
        return ()
    own = (
        (page.folder, page.title, *page.aliases, *page.routes, *page.ids, "unpublished" * page.is_unpublished)
        if page
        else ()
    )
    return path, "folder" * (record.kind is FileKind.FOLDER) or path, *own
