"""Ways of turning a heading into an id, and a path into a route, that several tools share."""

import re
import unicodedata
from collections.abc import Mapping

from graphwiki.model import without_suffix

_NOT_IN_SLUG = re.compile(r"[^\w\- ]")


def github_slug(heading: str) -> str:
    """Keeps letters, digits and combining marks. Each space becomes a hyphen."""
    return _NOT_IN_SLUG.sub("" if heading.isascii() else _keep_mark, heading.lower()).replace(" ", "-")


def _keep_mark(match: re.Match[str]) -> str:
    return match[0] if unicodedata.category(match[0]) in ("Mn", "Mc", "Me", "Pc") else ""


def unmarked_slug(heading: str) -> str:
    """Like GitHub's, but combining marks and the variation selectors of emoji go too."""
    return _NOT_IN_SLUG.sub("", heading.lower()).replace(" ", "-")


def folder_route(stem: str, *index_names: str) -> str:
    """The route of a page that is served as a folder: `a/b` and `a/b/index` both give `a/b/`."""
    folder, slash, name = stem.rpartition("/")
    return folder + slash if name.lower() in index_names else stem + "/"


def html_route(path: str, fields: Mapping[str, str]) -> str:
    """The route of a page that is served as a file, where a README becomes its folder's index."""
    return re.sub(r"(?i)(?<![^/])readme$", "index", without_suffix(path)) + ".html"


def url_path(url: str) -> str:
    """The path of a URL, without its last slash."""
    return re.sub(r"^[^/]*(?://[^/]*)?|/$", "", url)
