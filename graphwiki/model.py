"""What reading a page yields: frozen data that knows nothing of other pages."""

import enum
import posixpath
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

PAGE_SUFFIXES = (".md", ".mdx", ".markdown")
FOLDER_PAGE_NAMES = ("index", "_index", "readme")
ENTRY_PAGE_NAMES = (*FOLDER_PAGE_NAMES, "home")
_NAVIGATION_FILES = ("/SUMMARY.md", "/_Sidebar.md", "/_Footer.md", "/_sidebar.md", "/_navbar.md")
_TOPS = ("", "wiki/")
"""A compiled wiki is often served from the folder above it, which holds its sources too."""
HOUSEKEEPING_PATHS = tuple(top + name for top in _TOPS for name in ("_log.md", "log.md", "_lint_report.md"))

Properties = dict[str, Any]
"""A page's frontmatter. Each value is text, or a list or mapping of such values."""


def is_page_name(name: str) -> bool:
    return name.lower().endswith(PAGE_SUFFIXES)


def without_suffix(path: str) -> str:
    return path.rpartition(".")[0] if is_page_name(path) else path


def file_stem(path: str) -> str:
    return without_suffix(path.rpartition("/")[2])


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def joined(folder: str, path: str) -> str:
    """The normalised path, which is "" for the root and starts with ".." outside it."""
    if "/" not in path and path[:1] not in (".", "") and folder[-1:] != "/":
        return f"{folder}/{path}" if folder else path
    result = posixpath.normpath(f"{folder or '.'}/{path}")
    return "" if result == "." else result


def is_under(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def is_navigation(path: str) -> bool:
    return f"/{path}".endswith(_NAVIGATION_FILES)


def is_entry_page(path: str) -> bool:
    return path[: path.rfind("/") + 1] in _TOPS and file_stem(path).lower() in ENTRY_PAGE_NAMES


def is_housekeeping(path: str) -> bool:
    """Logs and reports name every page without saying anything of them."""
    return path.lower() in HOUSEKEEPING_PATHS


def leaves(value: Any) -> Iterator[str]:
    """Every text in a property's value."""
    if isinstance(value, str):
        yield value
    else:
        for each in value.values() if isinstance(value, dict) else value:
            yield from leaves(each)


class Record(Struct, frozen=True, array_like=True, gc=False):
    """Base of the cached records: compact, and never part of a reference cycle."""


class LinkStyle(enum.IntEnum):
    MARKDOWN = 0
    """A path or URL, in Markdown or HTML."""
    WIKI = 1
    RELATED = 2
    REF = 3
    """A generator's own reference to a source file, such as Hugo's `ref`."""
    INCLUDE = 4
    """Another file, rendered as part of this page."""
    PROPERTY = 5
    """A wikilink in a property other than `related`."""
    ID = 6
    """A label or an id, on whichever page has it."""
    OWN_URL = 7
    """A full URL on the wiki's own website."""
    NAVIGATION = 8
    """An entry in a site's configuration."""
    SOURCE = 9
    """An entry under `sources` that is not a wikilink: a path, a URL or a description."""


BY_NAME = frozenset((LinkStyle.WIKI, LinkStyle.RELATED, LinkStyle.PROPERTY))
"""The styles that name a page and a heading as a reader would."""


class Link(Record, frozen=True, omit_defaults=True):
    target: str
    """As written, fragment included."""
    style: LinkStyle
    line: int
    text: str = ""
    passage: int = -1
    """The number of the passage that it is in, or -1 in the frontmatter."""
    is_embed: bool = False
    """Its target is shown in its place, as an image or an include is."""
    definition_line: int = 0
    """For `[text][label]`, where the label is given its target."""
    part: str = ""
    """For an include of less than a whole file: `FIRST:LAST` of its lines, or a region's name."""
    is_citation: bool = False
    """It is an entry under `sources`."""


class Problem(Record, frozen=True):
    line: int
    message: str


class Heading(Record, frozen=True):
    text: str
    level: int
    anchor: str
    line: int


class Image(Record, frozen=True):
    alt_text: str
    line: int


class Wiring(Record, frozen=True):
    """Where a page points, and what in it can be pointed at."""

    links: tuple[Link, ...]
    external_links: tuple[tuple[str, int], ...]
    """Each URL, with its line."""
    anchors: tuple[str, ...]
    headings: tuple[Heading, ...]


class CodeBlock(Record, frozen=True):
    language: str
    text: str
    offset: int
    """Where the block stands in its passage's prose."""
    line: int = 0
    source: str = ""
    """The file that a generator would paste here. The block then has no text."""

    def fenced(self) -> str:
        fence = "```"
        while fence in self.text:
            fence *= 2
        return f"{fence}{self.language}\n{self.text}\n{fence}" if self.text else ""


class Passage(Record, frozen=True):
    """The text under one heading, without markup."""

    heading: str
    level: int
    """0 above the first heading."""
    anchor: str
    line: int
    prose: str
    """A paragraph's lines are as in the file. Each list item and table row has a line of its own."""
    lines: tuple[int, ...]
    """For each line of the prose that is not empty, its line in the file."""
    code: tuple[CodeBlock, ...]
    images: tuple[Image, ...]
    code_words: str = ""
    """The short words that it has in backticks, its heading too, with spaces between them."""

    @property
    def text(self) -> str:
        """The prose with the code blocks in their places, and then what its images show."""
        if not (self.code or self.images):
            return self.prose
        pieces, start = [], 0
        for block in self.code:
            pieces += [self.prose[start : block.offset].strip(), block.fenced()]
            start = block.offset
        pieces += [self.prose[start:].strip(), *(f"Image: {image.alt_text}" for image in self.images)]
        return "\n\n".join(filter(None, pieces))


def outer_headings(headings: Iterable[tuple[int, str]]) -> Iterator[tuple[str, ...]]:
    """For each level and heading, those that it stands under, the outermost first."""
    levels: list[int] = []
    outer: tuple[str, ...] = ()
    for level, heading in headings:
        depth = bisect_left(levels, level)
        yield outer[:depth]
        if level:
            levels[depth:], outer = [level], (*outer[:depth], heading)


def above_each(passages: Iterable[Passage]) -> Iterator[tuple[str, ...]]:
    return outer_headings((passage.level, passage.heading) for passage in passages)


class Term(Record, frozen=True):
    """A glossary entry."""

    name: str
    other_names: tuple[str, ...]
    """Its abbreviation or expansion."""
    definition: str
    path: str
    heading: str
    anchor: str
    line: int
    links: tuple[Link, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.other_names)

    @property
    def node(self) -> str:
        return f"term:{self.name}"


class Page(Record, frozen=True):
    """What lists and searches need of a page. Its wiring, passages and properties are kept apart."""

    path: str
    digest: bytes
    """Differs whenever the file's text does."""
    chars: int
    language: str
    """That of its prose, or "" where that does not show."""
    title: str
    title_line: int
    type: str
    tags: tuple[str, ...]
    aliases: tuple[str, ...]
    summary: str
    is_described: bool
    """The summary is from the frontmatter, and not part of the text."""
    routes: tuple[str, ...]
    """Its URL's path, then those that redirect to it. Empty outside the site."""
    ids: tuple[str, ...]
    """What the navigation, or a link that names no page, can call it."""
    is_unpublished: bool
    """It is not meant for the public, as a draft or by a rule."""
    is_unbuilt: bool
    """Its generator knows that too, and leaves it out."""
    ignored_lines: tuple[int, ...]
    """Where a comment turns lint off. 0 stands for the whole page."""
    is_deprecated: bool
    stated_date: tuple[str, str] | None
    """The key and the text of the date on which it says that it last changed."""
    stale_after: str
    is_changelog: bool
    """It is one, or a set of release notes. Those mention every feature and explain none."""
    is_log: bool
    """It is a `log.md` of dated entries, in any folder."""
    is_empty: bool
    """It has no text but its headings, as a redirect or a stub has."""
    is_link_list: bool
    has_includes: bool
    terms: tuple[Term, ...]
    problems: tuple[Problem, ...]
    """What is wrong with its frontmatter."""
    misread: Problem | None
    """Where the file first fails to be UTF-8."""
    changes_later: bool
    """It is due to be published or to expire, so it has to be read again though nothing touches it."""

    @property
    def folder(self) -> str:
        return folder_of(self.path)

    @property
    def names(self) -> tuple[str, ...]:
        """An alias that starts with a slash is a former URL, and not something that the page is called."""
        return (self.title, *[alias for alias in self.aliases if alias[0] != "/"])

    @property
    def marks(self) -> tuple[str, ...]:
        marks = {
            "unpublished": self.is_unpublished,
            "deprecated": self.is_deprecated,
            "not UTF-8, so read in part": self.misread,
        }
        return tuple(mark for mark, applies in marks.items() if applies)

    @property
    def ranks_last(self) -> bool:
        return self.is_unpublished or self.is_log or is_housekeeping(self.path)
