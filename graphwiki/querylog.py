"""The query log, in JSON Lines, and the gaps in a wiki that it shows."""

import logging
import os
import threading
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from graphwiki.errors import BadRequestError
from graphwiki.text import folded, one_line

_log = logging.getLogger(__name__)


class _Line(msgspec.Struct, kw_only=True):
    version: int = 1
    time: str = ""
    wiki: str = ""
    method: str = ""
    query: str
    hits: list[str] = []
    missing: list[str] = []


class QueryLog:
    def __init__(self, file: Path) -> None:
        self._file = file.absolute()
        self._lock = threading.Lock()
        try:
            self._append(b"")
        except OSError as error:
            raise BadRequestError(f"Cannot write the query log {file}: {error.strerror}.") from error

    def record(self, wiki: str, method: str, query: str, hits: Iterable[str], missing: list[str]) -> None:
        time = datetime.now(UTC).isoformat(timespec="seconds")
        line = _Line(
            time=time,
            wiki=wiki,
            method=method,
            query=query,
            hits=list(dict.fromkeys(hits))[:5],
            missing=missing,
        )
        try:
            self._append(msgspec.json.encode(line) + b"\n")
        except OSError as error:
            _log.warning("A query was not logged: %s", error)

    def _append(self, data: bytes) -> None:
        with (
            self._lock,
            open(self._file, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file,
        ):
            file.write(data)


@dataclass(frozen=True)
class Gaps:
    """Each list has a text and how often it came up, the commonest first."""

    queries: int
    most_asked: list[tuple[str, int]]
    unanswered: list[tuple[str, int]]
    """Queries with no hit, or with words that no page has."""
    missing_words: list[tuple[str, int]]
    skipped_lines: int


def find_gaps(file: str | Path, limit: int = 20, wiki: str | None = None) -> Gaps:
    """Sum up a query log, or its lines for the wiki of one name.

    A query counts as unanswered if it was the last time that it was asked.

    Raises:
        BadRequestError: The file cannot be read, or is not a query log.
    """
    asked: Counter[str] = Counter()
    latest: dict[str, _Line] = {}
    skipped = 0
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as lines:
            for text in filter(str.strip, lines):
                try:
                    line = msgspec.json.decode(text, type=_Line)
                except msgspec.DecodeError:
                    skipped += 1
                    continue
                if wiki in (None, line.wiki):
                    query = one_line(folded(line.query)).rstrip("?")
                    asked[query] += 1
                    latest[query] = line
    except OSError as error:
        raise BadRequestError(f"Cannot read {file}: {error.strerror}.") from error
    if skipped and not asked:
        raise BadRequestError(
            f"{file} is not a query log: expected the UTF-8 JSON Lines that --log-queries writes."
        )
    unanswered = Counter(
        {query: asked[query] for query, line in latest.items() if line.missing or not line.hits}
    )
    missing = Counter(folded(word) for query in unanswered.elements() for word in latest[query].missing)
    return Gaps(
        asked.total(),
        asked.most_common(limit),
        unanswered.most_common(limit),
        missing.most_common(limit),
        skipped,
    )
