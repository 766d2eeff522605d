"""Obsidian vaults, Foam workspaces, and Quartz, which publishes a vault."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.project import Project
from graphwiki.dialects.site import Site
from graphwiki.dialects.slugs import bare_route
from graphwiki.dialects.syntax import blanked, rewrite
from graphwiki.model import without_suffix


def _published_route(path: str, fields: Fields, site: Site) -> str:
    return fields.get("permalink", without_suffix(path)).strip("/").replace(" ", "+")


def _without_comments(text: str) -> str:
    return rewrite(text, r"%%(?s:.*?)%%", blanked)


def _quartz_route(path: str, fields: Fields, site: Site) -> str:
    stem = re.sub(r"\s", "-", without_suffix(path)).replace("&", "-and-").replace("%", "-percent")
    return bare_route(re.sub("[?#]", "", stem), "index", "_index")


def _quartz_sites(project: Project) -> Iterator[Site]:
    settings = project.config()["configuration"]
    address = settings["baseUrl"].text()
    ignored = tuple(settings["ignorePatterns"].texts())
    yield project.site(
        "content",
        address and f"https://{address}",
        generated=(r"tags(?:/.*)?|static/.*|\w+\.xml",),
        unpublished=(ignored,),
    )


OBSIDIAN = Dialect(
    name="obsidian",
    markers=(".obsidian", ".foam", ".vscode/foam.json"),
    route=_published_route,
    has_wikilinks=True,
    links_by_name=True,
    headings_by_text=True,
    prepare=_without_comments,
    has_maths=True,
    inline_tags=True,
)

QUARTZ = replace(
    OBSIDIAN,
    name="quartz",
    markers=("quartz.config.ts", "quartz.config.yaml"),
    sites=_quartz_sites,
    route=_quartz_route,
    links_are_urls=True,
    has_sidebar=True,
    draft_key="draft",
    adds_base=True,
    paths_from_content=True,
)
