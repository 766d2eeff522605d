"""What is stored of a wiki's pages and of the links between them."""

import enum
from dataclasses import dataclass
from typing import Literal

from graphwiki.model import Page, Passage, Properties, Record, Wiring
from graphwiki.parsing.scanner import Stamp
from graphwiki.tables.bundle import Bundle
from graphwiki.tables.groups import Groups, no_groups
from graphwiki.tables.table import Table

Trait = Literal[
    "unreadable",
    "locked",
    "withheld",
    "misread",
    "terms",
    "entry",
    "including",
    "deprecated",
    "expiring",
    "log",
    "changelog",
    "empty",
    "silencing",
]
"""Something that few pages have, so that they are listed under the label `is:TRAIT`."""


class FileKind(enum.IntEnum):
    PAGE = 0
    WITHHELD = 1
    """An unpublished page, where those are not served."""
    OTHER = 2
    FOLDER = 3


class FileRecord(Record, frozen=True):
    """A file as it was when last looked at."""

    kind: FileKind
    stamp: Stamp | None = None
    """None if the file may differ although its stamp does not."""
    failure: str = ""
    """Why it could not be read."""
    is_locked: bool = False
    labels: tuple[str, ...] = ()
    """Those of a withheld page, which has no other record to give them."""


class PageLink(Record, frozen=True):
    """All the links from one page to another."""

    path: str
    """The page at the other end."""
    is_related: bool
    is_in_body: bool
    text: str
    """The links' texts, one to a line."""


@dataclass(frozen=True)
class PageTables(Bundle):
    """What each file says by itself, by its path."""

    files: Table[FileRecord] = Table(FileRecord)
    pages: Table[Page] = Table(Page, remembers=True)
    wirings: Table[Wiring] = Table(Wiring)
    passages: Table[list[Passage]] = Table(list[Passage])
    properties: Table[Properties] = Table(Properties)
    texts: Table[bytes] = Table(bytes)
    """The file itself, in UTF-8 and composed form, with "\\n" for its line ends."""
    labels: Groups = no_groups()
    """The files that have each name, title, route, tag, term or trait."""


@dataclass(frozen=True)
class LinkTables(Bundle):
    """Where the pages' links lead. A page that has none has no entry."""

    outlinks: Table[tuple[PageLink, ...]] = Table(tuple[PageLink, ...])
    backlinks: Table[tuple[PageLink, ...]] = Table(tuple[PageLink, ...])
    """In order of their paths. Logs and lint reports are left out."""
    linkers: Groups = no_groups()
    """The pages with a link that calls its target by each `link_key`, whether or not it leads anywhere."""
    index_pages: Table[bool] = Table(bool)
    citations: Table[tuple[str, ...]] = Table(tuple[str, ...])
    """The sources that each page cites."""
    citers: Groups = no_groups()
    """The pages that cite each source."""
