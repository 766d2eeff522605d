"""The shape of a dialect: what the one resolver needs to know of a tool."""

from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec import Struct

from graphwiki.dialects.slugs import github_slug

Fields = Mapping[str, str]
"""A page's frontmatter values that are plain text, by lower-case key."""


def _source_path(path: str, fields: Fields) -> str:
    return path


def read_config(file: Path) -> str:
    """A generator's config file. Only a few ASCII keys are looked for, so any bytes will do."""
    return file.read_text("utf-8-sig", errors="replace") if file.is_file() else ""


class Dialect(Struct, frozen=True, kw_only=True):
    name: str

    # Recognising it
    markers: tuple[str, ...] = ()
    """Files or folders, any of which marks the top of a project."""
    telltale: str = ""
    """A pattern in the text of its pages, for a content folder that is served without its project."""
    configure: Callable[["Dialect", Path], "Dialect"] | None = None
    """Adjusts this description to a project, given the marker file that was found."""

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
    """A generator builds a site, so links can name routes, and a sidebar lists every page."""
    trailing_slash: bool = False
    """Pages are served as folders even where their routes end in no slash."""
    generated_routes: str = ""
    """A pattern of routes that have no source file."""
    unpublished: str = ""
    """A pattern of paths that the site leaves out."""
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
