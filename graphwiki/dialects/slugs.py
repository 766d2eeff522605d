"""Ways of turning a heading into an id, and a path into a route, that several tools share."""

import re
import unicodedata
from collections.abc import Mapping

from graphwiki.model import without_suffix

_NOT_IN_SLUG = re.compile(r"[^\w\- ]")
_SOUNDED_MARK = re.compile(
    "VOWEL|ANUSVARA|VISARGA|CANDRABINDU|SARA |MAI HAN|NIKHAHIT|^ARABIC|^HEBREW POINT|LENGTH MARK"
)


def github_slug(heading: str) -> str:
    """Keeps letters, digits and combining marks. Each space becomes a hyphen."""
    return _NOT_IN_SLUG.sub("" if heading.isascii() else _keep_mark, heading.lower()).replace(" ", "-")


def _keep_mark(match: re.Match[str]) -> str:
    return match[0] if unicodedata.category(match[0]) in ("Mn", "Mc", "Me", "Pc") else ""


def unmarked_slug(heading: str) -> str:
    """Like GitHub's, but combining marks and the variation selectors of emoji go too."""
    return _NOT_IN_SLUG.sub("", heading.lower()).replace(" ", "-")


def alphabetic_slug(heading: str) -> str:
    """Like that, but vowel signs stay, as Unicode counts them as alphabetic."""

    def keep(match: re.Match[str]) -> str:
        return _keep_mark(match) if _SOUNDED_MARK.search(unicodedata.name(match[0], "")) else ""

    return _NOT_IN_SLUG.sub(keep, heading.lower()).replace(" ", "-")


def collapsed_slug(heading: str) -> str:
    """Each run of anything but letters and digits becomes one hyphen."""
    return re.sub(r"[\W_]+", "-", heading.lower()).strip("-")


def bare_route(stem: str, *index_names: str) -> str:
    """`a/b` gives `a/b`, and the index page `a/b/index` gives `a/b/`."""
    folder, slash, name = stem.rpartition("/")
    return folder + slash if name.lower() in index_names else stem


def folder_route(stem: str, *index_names: str) -> str:
    """The route of a page that is served as a folder: both of those give `a/b/`."""
    route = bare_route(stem, *index_names)
    return route + "/" if route == stem else route


def html_route(path: str, fields: Mapping[str, str], site: object) -> str:
    return without_suffix(path) + ".html"


def readme_html_route(path: str, fields: Mapping[str, str], site: object) -> str:
    """The route of a page that is served as a file, where a README becomes its folder's index."""
    return re.sub(r"(?i)(?<![^/])readme$", "index", without_suffix(path)) + ".html"
