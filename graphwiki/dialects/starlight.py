"""Astro's Starlight."""

import re
from pathlib import Path

from msgspec.structs import replace

from graphwiki.dialects.dialect import Dialect, Fields, read_config
from graphwiki.dialects.slugs import folder_route, github_slug
from graphwiki.dialects.syntax import without_directives
from graphwiki.model import without_suffix


def _route(path: str, fields: Fields) -> str:
    slug = fields.get("slug") or "/".join(map(github_slug, without_suffix(path).split("/")))
    return folder_route(slug, "index").strip("/")


def _configure(dialect: Dialect, marker: Path) -> Dialect:
    config = read_config(marker)
    base = re.search(r"""\bbase:\s*['"`]/?([^'"`$]*?)/?['"`]""", config)
    redirects = re.findall(r"""['"]/([^'"\[]+?)/?['"]\s*:""", config)
    own_pages = [page.name.partition(".")[0] for page in (marker.parent / "src/pages").glob("*")]
    generated = [rf"{re.escape(route)}(?:/.*)?" for route in sorted(own_pages + redirects)]
    return replace(
        dialect,
        base=f"/{base[1]}".rstrip("/") if base else "",
        generated_routes="|".join([dialect.generated_routes, *generated]),
    )


STARLIGHT = Dialect(
    name="starlight",
    markers=("astro.config.mjs", "astro.config.ts", "astro.config.js", "astro.config.mts"),
    telltale=r"@astrojs/starlight",
    configure=_configure,
    content="src/content/docs",
    static=("public",),
    route=_route,
    links_are_urls=True,
    has_sidebar=True,
    trailing_slash=True,
    generated_routes=r"404|sitemap.*\.xml",
    unpublished=(("_*.*",),),
    generated_anchors=r"_top|tab-panel-\d+|user-content-fn.+",
    prepare=without_directives,
)
