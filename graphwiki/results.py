"""What `Wiki` returns. Lists of these go straight into `pandas.DataFrame`, and show as tables in Jupyter."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from html import escape
from typing import Any, Literal, TypeVar

Row = TypeVar("Row")
Level = Literal["error", "warning", "note"]
LEVELS: tuple[Level, ...] = ("error", "warning", "note")
Marks = tuple[str, ...]
"""What a reader should know of the page that a result comes from, such as that it is unpublished."""
_ROWS_SHOWN = 30


def html_table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    def cell(value: object) -> str:
        text = (
            ", ".join(map(str, value))
            if isinstance(value, list | tuple)
            else ""
            if value is None
            else str(value)
        )
        # Jupyter would typeset the text between two dollar signs.
        return f'<td style="text-align:left">{escape(text).replace("$", "<span>$</span>")}</td>'

    head = "".join(f'<th style="text-align:left">{escape(name)}</th>' for name in header)
    body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


class Rows(list[Row]):
    """A list of results. `total` counts those that a limit left out too."""

    def __init__(self, rows: Iterable[Row] = (), total: int | None = None) -> None:
        super().__init__(rows)
        self.total = len(self) if total is None else total

    def _repr_html_(self) -> str:
        shown: list[Any] = self[:_ROWS_SHOWN]
        if not shown:
            return "<p>None.</p>"
        names = [each.name for each in fields(shown[0]) if any(getattr(row, each.name) for row in shown)]
        table = html_table(names, ([getattr(row, name) for name in names] for row in shown))
        return table + (f"<p>{len(shown)} of {self.total:,}</p>" if self.total > len(shown) else "")


@dataclass(frozen=True, slots=True)
class PageInfo:
    path: str
    title: str
    type: str
    tags: tuple[str, ...]
    summary: str
    url: str
    marks: Marks
    properties: dict[str, Any] = field(hash=False)
    """In a list, those that a condition or the order named."""


class Section(Rows[PageInfo]):
    """The pages in and under a folder. Unless they are sorted: its own first, then folder by folder."""

    def __init__(
        self,
        pages: Iterable[PageInfo],
        total: int,
        path: str,
        subsections: Mapping[str, int],
        notes: list[str],
    ) -> None:
        super().__init__(pages, total)
        self.path = path
        self.subsections = subsections
        """The folders in it, with their numbers of pages."""
        self.notes = notes


@dataclass(frozen=True, slots=True)
class OutlineEntry:
    heading: str
    """It leads back to this very section, even if the page repeats the heading's text."""
    level: int
    line: int
    last_line: int
    chars: int


@dataclass(frozen=True, slots=True)
class Document(PageInfo):
    """Its `properties` are all its frontmatter, as written: text, or lists and mappings of it."""

    text: str
    """The file as saved, or the part of it that was asked for."""
    shown: str
    """The same with included pages in their places, and without inline base64."""
    lines: tuple[int, int]
    """The first and the last of `text`."""
    line_count: int
    """Of the whole file."""
    outline: tuple[OutlineEntry, ...]
    namesakes: tuple[str, ...]
    """The other sections that `heading` fits as well."""
    sources: tuple[str, ...]
    """What it cites, in its frontmatter or by a link into a sources folder."""
    attachments: tuple[tuple[str, str], ...]
    """The path and kind of each other file that the text embeds or links to."""
    heading: str
    headings: tuple[str, ...]
    related: tuple[tuple[str, str], ...]
    """The path and title of each page under `related`, then of those that the text links to."""


@dataclass(frozen=True, slots=True)
class Attachment:
    path: str
    kind: str
    """Such as "a PDF document"."""
    size: int
    pages: tuple[str, ...]
    """Those that embed it or link to it."""
    media_type: str
    image: bytes = field(repr=False)
    why_not_shown: str
    """Empty if `image` has the file's content."""


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    """A path or a URL."""
    kind: Literal["file", "url", "unseen"]
    """An unseen source is a path at which no file is served."""
    pages: tuple[str, ...]
    """Those that cite it."""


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


@dataclass(frozen=True, slots=True)
class Relation:
    path: str
    title: str
    direction: Literal["in", "out"]
    """In: this page refers to the subject. Out: the subject points to it."""
    why: str
    heading: str
    sentence: str
    marks: Marks
    lines: tuple[int, ...]
    """Every line with such a link, on the page that has the link."""


class Relations(Rows[Relation]):
    def __init__(
        self,
        rows: Iterable[Relation],
        total: int,
        subject: str,
        left: int,
        elsewhere: Iterable[tuple[str, int]],
    ) -> None:
        super().__init__(rows, total)
        self.left = left
        """How many come after these."""
        self.elsewhere = list(elsewhere)
        """The files and lines of links that give no row: in logs, navigation files and the page itself."""
        self.subject = subject
        """What the name was taken to be."""


@dataclass(frozen=True, slots=True)
class Hop:
    source: str
    target: str
    kind: str
    is_reversed: bool
    """The edge runs from `target` to `source`, and the sentence is in `target`."""
    heading: str
    sentence: str
    marks: Marks
    """Those of the page that the sentence is in."""


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    level: Level
    path: str
    line: int
    message: str
    suggestion: str | None


@dataclass(frozen=True, slots=True)
class UncheckedLink:
    path: str
    line: int
    target: str
    is_external: bool


class Report(Rows[Finding]):
    def __init__(
        self, findings: Iterable[Finding], pages: int, checked: int, unchecked: int, hidden_notes: int
    ) -> None:
        super().__init__(findings)
        self.pages = pages
        self.links_checked = checked
        self.links_unchecked = unchecked
        self.hidden_notes = hidden_notes
        self.known = 0
        """How many findings a baseline kept out."""
        self.guess = ""
        """The dialect and the grounds for it, if it is a guess."""
        self.subjects: dict[Finding, tuple[str, str]] = {}
        """For a finding about a link: the link as written, and what is missing."""

    def copy(self, findings: Iterable[Finding] | None = None) -> "Report":
        copy = Report(
            self if findings is None else findings,
            self.pages,
            self.links_checked,
            self.links_unchecked,
            self.hidden_notes,
        )
        copy.known, copy.guess, copy.subjects = self.known, self.guess, dict(self.subjects)
        return copy

    @property
    def counts(self) -> Counter[str]:
        """Findings by rule."""
        return Counter(finding.rule for finding in self)

    @property
    def levels(self) -> Counter[str]:
        return Counter(finding.level for finding in self) + Counter(note=self.hidden_notes)


@dataclass(frozen=True, slots=True)
class Info:
    name: str
    root: str
    pages: int
    links: int
    terms: int
    sources: int
    """The files in the sources folders, and whatever else pages cite."""
    stale_pages: int
    source_folders: tuple[str, ...]
    has_unseen_sources: bool
    """There is a `raw` folder beside the wiki, which is read only if the user names it."""
    language: str
    """The one whose stemmer and stop words are used."""
    dialect: str
    dialect_reason: str
    index_page: str | None
    sections: Mapping[str, int]
    types: Mapping[str, int]
    tags: Mapping[str, int]
    properties: Mapping[str, int]
    skipped: Mapping[str, str]
    unreadable: Mapping[str, str]
    unused_excludes: tuple[str, ...]


def as_data(result: Any) -> Any:
    """A result as plain lists and dictionaries, ready for JSON."""
    return [as_data(row) for row in result] if isinstance(result, list) else asdict(result)
