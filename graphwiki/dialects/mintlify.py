"""Mintlify."""

import re
from collections.abc import Iterator

from graphwiki.dialects.configuration import Config
from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.project import Project, route_pattern
from graphwiki.dialects.site import Languages, Site
from graphwiki.dialects.slugs import collapsed_slug, folder_route
from graphwiki.dialects.syntax import empty_tag, rewrite
from graphwiki.model import without_suffix

_TITLED = (
    r"""<(?P<tag>Accordion|Step|Tab|Update|\w++Field)\s[^<>]{0,500}?"""
    r"""\b(?:title|label|name|path|query|body|header)=["'](?P<title>[^"'\n]++)"""
)


def _route(path: str, fields: Fields, site: Site) -> str:
    return folder_route(without_suffix(path), "index").rstrip("/")


def _anchored(match: re.Match[str]) -> str:
    prefix = "param-" if match["tag"].endswith("Field") else ""
    return empty_tag("id", prefix + collapsed_slug(match["title"])) + match[0]


def _prepare(text: str) -> str:
    return rewrite(text, _TITLED, _anchored)


def _list(project: Project, group: Config, depth: int) -> Iterator[str]:
    """Notes the pages at any depth, and gives the languages."""
    for key, value in (pair for each in group for pair in each.items()):
        if key == "language":
            yield value.text()
        for page in value.texts() if key == "pages" else ():
            if not re.match(r"(?:\S+ )?[A-Z]+ /", page):  # an operation of an API
                project.lists(project.marker, page, "url", "", depth=depth)
        yield from _list(project, value, depth + (key == "pages")) if depth < 20 else ()


def _sites(project: Project) -> Iterator[Site]:
    config = project.config()
    if "navigation" in config and ("name" in config or "mintlify" in config["$schema"].text()):
        codes = tuple(_list(project, config["navigation"], 1))
        has_api = re.search('"(?:open|async)api"', project.text(project.marker))
        redirects = (route_pattern(each["source"].text()) for each in config["redirects"])
        yield project.site(
            "",
            generated=("", r"llms.*\.txt", *redirects, *["(?:.*/)?(?:api|ref)[^/]*/.*"] * bool(has_api)),
            unpublished=(tuple(project.text(".mintignore").splitlines()),),
            languages=Languages(codes[1:]),
        )


MINTLIFY = Dialect(
    name="mintlify",
    markers=("docs.json", "mint.json"),
    telltale=r"<(?:CardGroup|AccordionGroup|ParamField|ResponseField)\b",
    sites=_sites,
    route=_route,
    links_are_urls=True,
    has_sidebar=True,
    adds_base=True,
    explicit_ids=True,
    headings_by_text=True,
    generated_anchors=r"(?:param|parameter|body|response)-.+",
    prepare=_prepare,
    all_mdx=True,
    has_maths=True,
)
