"""Astro's Starlight."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from graphwiki.dialects.configuration import Config
from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.project import Project, route_pattern
from graphwiki.dialects.site import Languages, Site
from graphwiki.dialects.slugs import folder_route, github_slug
from graphwiki.dialects.syntax import without_directives
from graphwiki.model import without_suffix


def _route(path: str, fields: Fields, site: Site) -> str:
    if "slug" in fields:
        return f"{site.base}/" + folder_route(fields["slug"], "index").strip("/")
    return folder_route("/".join(map(github_slug, without_suffix(path).split("/"))), "index").strip("/")


def _list(project: Project, items: Config, content: str, depth: int) -> None:
    for item in items:
        project.lists(
            project.marker,
            item.text(item["slug"].text(item["link"].text())),
            "url",
            content,
            item["label"].text(),
            depth,
        )
        _list(project, item["items"], content, depth + 1)


def _plugin_routes(plugins: dict[str, Config]) -> Iterator[str]:
    """Blogs and API references make pages of their own, under a path that their options give."""
    for name, options in plugins.items():
        default = "blog" if "blog" in name.lower() else "api" if re.search("(?i)api|typedoc", name) else ""
        groups = [
            options,
            *(each for argument in getattr(options.value, "arguments", ()) for each in Config(argument)),
        ]
        given = [group[key].text() for group in groups for key in ("base", "output", "prefix")]
        yield from (route_pattern(f"{path}/*") for path in filter(None, given if any(given) else [default]))


def _sites(project: Project) -> Iterator[Site]:
    config, text = project.config(), project.text(project.marker)
    options = config["integrations"].named().get("starlight", Config())
    source = config["srcDir"].text("src")
    content = f"{source}/content/docs"
    codes = tuple(code for code, _ in options["locales"].items())
    default = "" if "root" in codes else options["defaultLocale"].text()
    _list(project, options["sidebar"], content, 1)
    own_pages = (
        route_pattern(name.partition(".")[0] + "/*")
        for name in project.names_in(f"{source}/pages")
        if name[0] != "["
    )
    redirects = (route_pattern(path) for path, _ in config["redirects"].items())
    dialect = replace(
        project.dialect,
        has_maths=bool(re.search("(?i)math|katex", text)),
        file_links="work"
        if re.search("(?i)re(?:mark|hype)[\\w-]*link|relative.?(?:markdown|md)", text)
        else "are dead",
        smart_dashes=config["markdown"]["smartypants"].flag(True),
    )
    yield project.site(
        content,
        config["site"].text().rstrip("/") + "/" + config["base"].text().strip("/"),
        dialect,
        static=(config["publicDir"].text("public"),),
        generated=(
            r"404|sitemap.*\.xml|llms.*\.txt",
            *own_pages,
            *redirects,
            *_plugin_routes(options["plugins"].named()),
        ),
        languages=Languages(
            tuple(code for code in codes if code != "root"), default, prefixes_default=True, falls_back=True
        ),
    )


STARLIGHT = Dialect(
    name="starlight",
    markers=("astro.config.mjs", "astro.config.ts", "astro.config.js", "astro.config.mts"),
    telltale=r"@astrojs/starlight",
    sites=_sites,
    route=_route,
    links_are_urls=True,
    trailing_slash=True,
    other_sources=(".mdoc", "/index.mdoc"),
    has_sidebar=True,
    draft_key="draft",
    unpublished=("_*.*",),
    file_links="are dead",
    smart_dashes=True,
    generated_anchors=r"_top|tab-panel-\d+|user-content-fn.+|footnote-label",
    prepare=without_directives,
)
