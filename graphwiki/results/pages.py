"""What reading and listing give."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from graphwiki.results.rows import Marks, Rows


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
