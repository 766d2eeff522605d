"""The shape of a dialect: what the one parser and the one resolver need to know of a tool."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from graphwiki.dialects.slugs import github_slug
from graphwiki.model import Properties

if TYPE_CHECKING:
    from graphwiki.dialects.project import Project
    from graphwiki.dialects.site import Site

Fields = Mapping[str, str]
"""A page's frontmatter values that are plain text, by lower-case key."""


def source_route(path: str, fields: Fields, site: "Site") -> str:
    return path


class Dialect(Struct, frozen=True, kw_only=True):
    """A tool's rules. A project's configuration can change some of them for its own sites."""

    name: str

    # Recognising it
    markers: tuple[str, ...] = ()
    """Files or folders, any of which may mark the top of a project."""
    telltale: str = ""
    """A pattern in the text of its pages, for a content folder that is served without its project."""
    sites: "Callable[[Project], Iterable[Site]] | None" = None
    """Reads a project's configuration. It gives no site if the marker proves to be another tool's."""

    # Pages
    route: "Callable[[str, Fields, Site], str]" = source_route
    """A page's URL below its site's base, from its path under the content folder."""
    page_id: Callable[[str, Fields], str] | None = None
    """What the navigation calls a page, from the same."""
    links_are_urls: bool = False
    """A link that does not name a Markdown file is a URL on the built site."""
    trailing_slash: bool = False
    """Pages are served as folders even where their routes end in no slash."""
    other_sources: tuple[str, ...] = ()
    """Endings, such as ".rst", of files that become pages too."""
    has_sidebar: bool = False
    """The site lists every page, so a page that no other links to can still be reached."""
    unpublished: tuple[str, ...] = ()
    """`.gitignore` patterns of what the site leaves out."""
    draft_key: str = ""
    """The frontmatter flag that keeps a page out of the build."""
    publish_dates: tuple[str, ...] = ()
    expiry_dates: tuple[str, ...] = ()
    """Frontmatter keys. A page is published from the first that it has of one, until that of the other."""
    redirects_key: str = ""
    """The frontmatter key that lists a page's former URLs."""
    title_from_name: Callable[[str], str] = str
    name_is_title: bool = False
    """A first heading is not the page's title."""

    # Links
    file_links: Literal["work", "work if relative", "are urls", "are dead"] = "work"
    """What becomes of a link to a page's Markdown file. As a URL, only its suffix is changed."""
    adds_base: bool = False
    """The tool puts the site's base path before a link that starts with a slash."""
    any_case: bool = False
    has_wikilinks: bool = False
    """Elsewhere `[[x]]` is text, unless it names a page."""
    text_before_pipe: bool = False
    """Wikilinks are written `[[text|page]]`."""
    links_by_name: bool = False
    """Markdown links are looked up like wikilinks."""
    links_make_pages: bool = False
    """A wikilink to a page with no file is in order."""
    paths_from_content: bool = False
    """A relative path that is not found beside the page is tried from the content folder."""
    link_hooks: bool = False
    """A site can give a bare destination, as in `[term](g)`, a meaning of its own."""
    shared_ids: Literal["", "labels", "all"] = ""
    """Which of a page's ids any other page can link to without naming the page."""
    checks_includes: bool = False

    # Heading ids
    slug: Callable[[str], str] = github_slug
    repeat_separator: str = "-"
    explicit_ids: bool = False
    """`{#id}` names an anchor."""
    term_ids: bool = False
    """Terms of definition lists are anchors."""
    smart_dashes: bool = False
    """Two or three hyphens become a dash before the id is made."""
    generated_anchors: str = ""
    anchors_ignore_case: bool = False
    headings_by_text: bool = False
    """A Markdown link may name a heading by its text, or by an id with other punctuation."""

    # Extra syntax
    prepare: Callable[[str], str] | None = None
    """Rewrites the tool's own syntax as CommonMark, keeping every line in its place."""
    own_properties: Callable[[str], Properties] | None = None
    """Reads what the tool has in place of frontmatter."""
    all_mdx: bool = False
    has_maths: bool = False
    inline_tags: bool = False
