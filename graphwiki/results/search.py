"""What a query or a pattern finds."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from graphwiki.results.rows import Marks, Row, Rows


@dataclass(frozen=True, slots=True)
class Occurrence:
    path: str
    line: int
    text: str
    marks: Marks


class Occurrences(Rows[Occurrence]):
    """Matching lines."""

    def __init__(
        self,
        rows: Iterable[Occurrence],
        total: int,
        pages: int,
        notes: Iterable[str],
        shortened: Callable[[str, int], str],
    ) -> None:
        super().__init__(rows, total)
        self.pages = pages
        self.notes = list(notes)
        self.shortened = shortened
        """Cuts a row's text to a length, around its match."""


@dataclass(frozen=True, slots=True)
class Hit:
    path: str
    title: str
    type: str
    summary: str
    score: float
    heading: str
    excerpt: str
    url: str
    via: str | None
    """The better hit through whose edge this one was reached, if the graph brought it in."""
    marks: Marks
    line: int
    """That of the excerpt's best sentence."""
    page_chars: int
    coverage: float
    """The share of the query that its best passage has, from 0 to 1. Rare words count for more."""
    relevance: float
    """By words and links, as a share of the best hit's."""


def place(heading: str, line: int) -> str:
    """How an excerpt says where it is from."""
    return f"§ {heading} (line {line})" if heading else f"Line {line}"


@dataclass(frozen=True, slots=True)
class Definition:
    name: str
    other_names: tuple[str, ...]
    definition: str
    path: str
    heading: str
    url: str
    links: tuple[str, ...]
    match: Literal["exact", "abbreviation", "partial", "prose"]
    also: tuple[str, ...]
    """Other entries that fit the name."""
    marks: Marks


class Matches(Rows[Row]):
    """What a query found, with what a reader should know of how it was understood."""

    def __init__(
        self,
        rows: Iterable[Row] = (),
        notes: Iterable[str] = (),
        missing: Iterable[str] = (),
        definitions: Iterable[Definition] = (),
        *,
        doubt: str = "",
        total: int | None = None,
        filters: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(rows, total)
        self.filters = filters
        """If the query had no words, the arguments with which `Wiki.pages` lists all that it stands for."""
        self.doubt = doubt
        """Says that the wiki seems not to cover the query, if that is so."""
        self.notes = list(notes)
        self.missing = list(missing)
        """Words of the query that occur nowhere in the wiki."""
        self.definitions = list(definitions)

    @property
    def is_weak(self) -> bool:
        return bool(self.doubt)

    def only(self, rows: Iterable[Row]) -> "Matches[Row]":
        return Matches(rows, self.notes, self.missing, self.definitions, doubt=self.doubt)


@dataclass(frozen=True, slots=True)
class Extract:
    """A passage, cited."""

    path: str
    title: str
    heading: str
    text: str
    url: str
    via: str | None
    is_cut: bool
    marks: Marks
    line: int


@dataclass(frozen=True, slots=True)
class Example:
    path: str
    title: str
    heading: str
    lead_in: str
    language: str
    code: str
    included_from: str
    """Where a site generator fetches the code. `code` is then empty."""
    url: str
    marks: Marks
