"""The shape of a dialect: what the one resolver needs to know of a tool."""

from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from graphwiki.dialects.slugs import github_slug
from graphwiki.errors import BadRequestError, UnreadableError
from graphwiki.files import decoded, read_bytes

Fields = Mapping[str, str]
"""A page's frontmatter values that are plain text, by lower-case key."""


def _source_path(path: str, fields: Fields) -> str:
    return path


def read_config(file: Path) -> str:
    """A generator's config file, or "" if there is none.

    Raises:
        BadRequestError: It cannot be read, so what it keeps off the site is not known.
    """
    try:
        return decoded(read_bytes(file)).text if file.is_file() else ""
    except (UnreadableError, OSError) as error:
        raise BadRequestError(f"Cannot read {file}. {error}") from error


class Dialect(Struct, frozen=True, kw_only=True):
    name: str

    # Recognising it
    markers: tuple[str, ...] = ()
    """Files or folders, any of which marks the top of a project."""
    telltale: str = ""
    """A pattern in the text of its pages, for a content folder that is served without its project."""
    configure: Callable[["Dialect", Path], "Dialect"] | None = None
    """Adjusts this description to a project, given the marker file that was found."""
    more_config: tuple[str, ...] = ()
    """The files that `configure` read beside the marker."""

    # Folders, from the project's top
    content: str = ""
    other_content: tuple[str, ...] = ()
    """Written in this dialect, but with routes that are not known. Other pages follow GitHub's rules."""
    static: tuple[str, ...] = ()
    """Served as they are, at the site's root."""

    # Routes
    route: Callable[[str, Fields], str] = _source_path
    """A page's URL below `base`, from its path under `content`."""
    base: str = ""
    """The URL path of the content, such as "/docs"."""
    links_are_urls: bool = False
    """A generator builds a site, so links can name routes."""
    has_sidebar: bool = False
    """The site lists every page, so a page that no other links to can still be reached."""
    trailing_slash: bool = False
    """Pages are served as folders even where their routes end in no slash."""
    generated_routes: str = ""
    """A pattern of routes that have no source file."""
    unpublished: tuple[tuple[str, ...], ...] = ()
    """Lists of `.gitignore` patterns. The site leaves out what any list matches under `content`."""
    unpublished_regexes: tuple[str, ...] = ()
    """Searched for in a path from the project's top."""
    publish_dates: tuple[str, ...] = ()
    expiry_dates: tuple[str, ...] = ()
    """Frontmatter keys. A page is published from the first that it has of one, until that of the other."""
    aliases_redirect: bool = False

    # Heading ids
    slug: Callable[[str], str] = github_slug
    repeat_separator: str = "-"
    explicit_ids: bool = False
    """`{#id}` names an anchor."""
    term_ids: bool = False
    """Terms of definition lists are anchors."""
    generated_anchors: str = ""
    anchors_ignore_case: bool = False
    headings_by_text: bool = False
    """A Markdown link may name a heading by its text, as a wikilink does."""

    # Extra syntax
    prepare: Callable[[str], str] | None = None
    """Rewrites the tool's own syntax as CommonMark, keeping every line in its place."""
    all_mdx: bool = False
    inline_tags: bool = False
    text_before_pipe: bool = False
    """Wikilinks are written `[[text|page]]`."""
    links_by_name: bool = False
    """Markdown links are looked up like wikilinks."""
    paths_from_content: bool = False
    """A file path that is not found beside the page is tried from `content`."""
    link_hooks: bool = False
    """A site can give a bare destination, as in `[term](g)`, a meaning of its own."""

    def hiding(self, *patterns: str) -> "Dialect":
        return replace(self, unpublished=(*self.unpublished, patterns)) if patterns else self
