"""VitePress."""

import re
import unicodedata
from collections.abc import Iterator

from msgspec.structs import replace

from graphwiki.dialects.configuration import Config
from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.project import Project, globs, route_pattern
from graphwiki.dialects.site import Languages, Site
from graphwiki.dialects.slugs import bare_route
from graphwiki.dialects.syntax import (
    CODE_SCHEME,
    TEMPLATED,
    blanked,
    empty_tag,
    include_tag,
    is_destination,
    rewrite,
    without_directives,
)
from graphwiki.model import without_suffix

_CONFIGS = tuple(
    f".vitepress/config{part}.{suffix}" for part in ("", "/index") for suffix in ("ts", "mts", "js", "mjs")
)
_SYNTAX = "|".join(
    [
        r"<!-- *+@include: *+(?P<page>[^\s{#>]+?)(?P<part>[{#][^>\n]*?)? *+-->",
        r"^<<< *+(?P<code>[^\s{#\[]++).*+",
        r"(?i:^\[\[toc\]\])|\{\{[^{}\n]{0,300}+\}\}|<Badge\b[^<>\n]*+>",
    ]
)


def _slug(heading: str) -> str:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", heading))
    slug = re.sub(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""", "-", plain).strip("-")
    return unicodedata.normalize("NFC", re.sub(r"^(?=[0-9])", "_", slug).lower())


def _route(path: str, fields: Fields, site: Site) -> str:
    route = bare_route(without_suffix(path), "index")
    return route if site.options or route[-1:] in "/" else route + ".html"


def _plain(match: re.Match[str]) -> str:
    if match["page"]:
        return include_tag(match["page"], (match["part"] or "").strip("#{}").replace(",", ":"))
    if match["code"]:
        return empty_tag("href", CODE_SCHEME + match["code"])
    return TEMPLATED * is_destination(match) + blanked(match)


def _prepare(text: str) -> str:
    return without_directives(rewrite(text, _SYNTAX, _plain))


def _rewrite(source: str, destination: str) -> tuple[str, str]:
    """Such as `en/:rest*` to `:rest*`."""
    pieces = re.split(r":(\w+)(\*|\+|\(\.\*\))?", source.lstrip("/"))
    names = (
        f"(?P<{name}>{'.*' if many else '[^/]*'})"
        for name, many in zip(pieces[1::3], pieces[2::3], strict=True)
    )
    pattern = "".join(re.escape(text) + name for text, name in zip(pieces[::3], [*names, ""], strict=True))
    return pattern, re.sub(
        r":(\w+)[*+]?",
        lambda name: f"\\g<{name[1]}>" * (name[1] in pieces[1::3]),
        destination.lstrip("/").replace("\\", ""),
    )


def _list(project: Project, file: str, items: Config, content: str, base: str, depth: int) -> None:
    for item in items:
        if "link" in item or "items" in item:
            own_base = item["base"].text(base)
            project.lists(
                file,
                item["link"].text(),
                "url",
                content + "/" + own_base.strip("/"),
                item["text"].text(),
                depth,
            )
            _list(project, file, item["items"], content, own_base, depth + 1)
        else:  # several sidebars, by the path that each is for
            for sidebar in item.values():
                _list(project, file, sidebar, content, base, depth)


def _sites(project: Project) -> Iterator[Site]:
    file = next(filter(project.has, _CONFIGS), _CONFIGS[0])
    config = project.config(file)
    content, locales = config["srcDir"].text("."), dict(config["locales"].items())
    for theme in (each["themeConfig"] for each in (config, *locales.values())):
        for key in ("nav", "sidebar"):
            _list(project, file, theme[key], content, "", 1)
    dynamic = (path[len(project.place(content)) :] for path in project.files_named("[]"))
    yield project.site(
        content,
        config["base"].text(),
        replace(
            project.dialect,
            has_maths=bool(config["markdown"]["math"]),
            headings_by_text="slugify" in config["markdown"]["anchor"],
        ),
        static=(f"{content}/public",),
        generated=(
            r"llms.*\.txt|sitemap\.xml",
            *(route_pattern(path.partition(".paths.")[0]) for path in dynamic),
        ),
        rewrites=tuple(
            _rewrite(source, to.text())
            for source, to in config["rewrites"].items()
            if to.text() and source.count(":") < 5
        ),
        options=(("cleanUrls", ""),) * config["cleanUrls"].flag(),
        unpublished=(globs(config["srcExclude"].texts()),),
        languages=Languages(tuple(code for code in locales if code != "root")),
    )


VITEPRESS = Dialect(
    name="vitepress",
    markers=(".vitepress",),
    telltale=r"^::: ?code-group|^<<< @/",
    sites=_sites,
    route=_route,
    links_are_urls=True,
    has_sidebar=True,
    file_links="are urls",
    adds_base=True,
    checks_includes=True,
    slug=_slug,
    explicit_ids=True,
    generated_anchors="app|VPContent|fn.*",
    prepare=_prepare,
)
