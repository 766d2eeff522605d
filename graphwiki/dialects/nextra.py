"""Nextra."""

import os
import re
from collections.abc import Iterator

from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.project import Project, route_pattern, url_path
from graphwiki.dialects.site import Languages, Site
from graphwiki.dialects.slugs import folder_route
from graphwiki.dialects.syntax import ANY_ID, empty_tag, rewrite
from graphwiki.model import without_suffix

_SYNTAX = r"\[#(?P<id>[^\]\s]++)\][ \t]*+$|<(?:TSDoc|APIDocs|MDXRemote)\b"


def _route(path: str, fields: Fields, site: Site) -> str:
    ungrouped = re.sub(r"\([^/]*\)/", "", without_suffix(path))
    return folder_route(ungrouped, "page" if site.content.endswith("/app") else "index").rstrip("/")


def _prepare(text: str) -> str:
    return rewrite(
        text,
        _SYNTAX,
        lambda match: f"{{#{match['id']}}}" if match["id"] else empty_tag("id", ANY_ID) + match[0],
    )


def _coded_routes(app: str) -> Iterator[str]:
    """Those of pages that are written in code. The one that serves the Markdown is passed over."""
    for folder, _, names in os.walk(app):
        if "mdxPath" not in folder and any(re.match(r"(?:page|route)\.[jt]sx?$", name) for name in names):
            yield route_pattern(re.sub(r"/\([^/]*\)", "", folder[len(app) :].replace("\\", "/")))


def _list(project: Project, folder: str, depth: int) -> None:
    """A `_meta` file names and orders the pages of its folder."""
    names = project.names_in(folder)
    for meta in (name for name in names if re.fullmatch(r"_meta\.(?:[jt]sx?|json)", name)):
        for key, entry in project.config(f"{folder}/{meta}").items():
            spellings = (
                f"{key}{part}.{suffix}" for part in ("", "/page", "/index") for suffix in ("mdx", "md")
            )
            project.orders(folder, spellings, entry.text(entry["title"].text()), depth)
    for inner in (f"{folder}/{name}" for name in names if "." not in name):
        if os.path.isdir(inner) and not os.path.islink(inner):
            _list(project, inner, depth + 1)


def _sites(project: Project) -> Iterator[Site]:
    if "nextra" not in project.text(project.marker):
        return
    config = project.config()
    source = "src/" if project.has("src/app") or project.has("src/pages") else ""
    redirects = (
        route_pattern(each["source"].text()) for key in ("redirects", "rewrites") for each in config[key]
    )
    generated = (*redirects, *sorted(_coded_routes(project.place(f"{source}app"))))
    codes, default = tuple(config["i18n"]["locales"].texts()), config["i18n"]["defaultLocale"].text()
    for folder in ("content", "pages", "app"):
        is_flat = folder == "pages" and not project.has(f"{source}pages/{default}")
        content = project.place(source * project.has(source + folder) + folder)
        _list(project, content, 1)
        yield project.site(
            content,
            config["basePath"].text(),
            base=url_path(config["contentDirBasePath"].text()) if folder == "content" else "",
            static=("public",),
            generated=generated,
            languages=Languages(codes, default, "suffix" if is_flat else "folder", falls_back=True)
            if folder != "app"
            else Languages(),
        )


NEXTRA = Dialect(
    name="nextra",
    markers=tuple(f"next.config.{suffix}" for suffix in ("mjs", "js", "ts")),
    telltale=r"""from ['"]nextra""",
    sites=_sites,
    route=_route,
    links_are_urls=True,
    other_sources=tuple(f"{part}.{suffix}" for part in ("", "/index") for suffix in ("tsx", "jsx", "js")),
    has_sidebar=True,
    adds_base=True,
    explicit_ids=True,
    generated_anchors=r"user-content-fn.+",
    prepare=_prepare,
    has_maths=True,
)
