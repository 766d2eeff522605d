"""Whether a page has fallen behind its sources, or is past its own `stale_after`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from graphwiki.dates import now, readings
from graphwiki.history.history import Basis, Change, Timeline
from graphwiki.model import Page, is_under
from graphwiki.text import inline

if TYPE_CHECKING:
    from graphwiki.corpus.corpus import Corpus

_SECONDS_TO_COPY_A_FOLDER = 60
_FILE_TIMES = (Basis.FILE, Basis.EDIT)


class Staleness(NamedTuple):
    source: str
    """Empty if the page is past its `stale_after`."""
    source_date: str
    page_date: str

    @property
    def mark(self) -> str:
        if self.source:
            return inline(f"stale: {self.source} changed on {self.source_date}")
        return f"stale since {self.page_date}"


class Freshness:
    """Dates for one request. A snapshot cannot hold them, since a commit changes them and no file."""

    def __init__(self, corpus: "Corpus") -> None:
        self._corpus = corpus
        self._timelines: dict[Path, Timeline] = {}
        self._changes: dict[str, Change | None] = {}

    def last_change(self, path: str) -> Change | None:
        if path not in self._changes:
            root, own_path = self._corpus.sites.sources.locate(self._corpus.root, path)
            if root not in self._timelines:
                self._timelines[root] = Timeline(self._corpus.survey.history, root)
            self._changes[path] = self._timelines[root].last_change(own_path)
        return self._changes[path]

    def staleness(self, page: Page, sources: Iterable[str] | None = None) -> Staleness | None:
        """`sources` are those that it cites, for a caller that has them."""
        if page.stale_after and (due := readings(page.stale_after)) and max(due).start <= now():
            return Staleness("", "", page.stale_after)
        cited = self._corpus.cited_by(page.path) if sources is None else sources
        changes = [
            (change, file)
            for each in cited
            for file in self._files_of(each)
            if (change := self.last_change(file))
        ]
        if not changes or not (own := self.last_change(page.path)):
            return None
        later = [each for each in changes if _is_later(each[0], own)]
        if not later:
            return None
        (change, source), page_date = max(later), own.moment
        if page.stated_date:
            stated = max(readings(page.stated_date[1]))
            if change.moment < stated.end:
                return None
            page_date = max(page_date, stated.start)
        return Staleness(source, str(change.moment.date()), str(page_date.date()))

    def _files_of(self, source: str) -> list[str]:
        listing = self._corpus.directory.listing
        if source in listing.other_files or source in listing.pages:
            return [source]
        return (
            [path for path in self._corpus.source_files if is_under(path, source)]
            if source in listing.folders
            else []
        )


def _is_later(source: Change, page: Change) -> bool:
    """Only what is known counts: a clone or a copy gives files new times, and changes nothing."""
    if Basis.CHECKOUT in (source.basis, page.basis) or source.basis is Basis.CUT_OFF:
        return False
    are_file_times = source.basis in _FILE_TIMES and page.basis in _FILE_TIMES
    return source.seconds > page.seconds + _SECONDS_TO_COPY_A_FOLDER * are_file_times
