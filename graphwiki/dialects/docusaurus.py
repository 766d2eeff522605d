"""Docusaurus."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from graphwiki.dialects.configuration import Config
from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.project import Project, globs, route_pattern, url_path
from graphwiki.dialects.site import Languages, Site
from graphwiki.dialects.slugs import bare_route
from graphwiki.dialects.syntax import rewrite, without_directives
from graphwiki.model import joined, without_suffix

# Dates and versions, such as 2021-11-notes and 7.0-changes, keep their numbers.
_NUMBER_PREFIX = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_DATED = re.compile(r"(.*?)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?(.*?)(?:/index)?")
_COMMENTED_ID = r"(?:\{/\*|<!--) *+#(?P<id>[^\s*]++) *+(?:\*/\}|-->)[ \t]*+$"


def _route(path: str, fields: Fields, site: Site) -> str:
    stem, slug, kind = without_suffix(path), fields.get("slug", ""), dict(site.options).get("plugin", "docs")
    if kind != "docs":
        dated = _DATED.fullmatch(stem) if kind == "blog" else None
        return slug.strip("/") or (dated.expand(r"\2/\3/\4/\1\5") if dated else bare_route(stem, "index"))
    *folders, name = stem.split("/")
    folder = "/".join(_NUMBER_PREFIX.sub("", folder) for folder in folders)
    if slug:
        return slug.lstrip("/") if slug.startswith("/") else joined(folder, slug)
    if name.lower() in ("index", "readme", *(folder.lower() for folder in folders[-1:])):
        return folder and folder + "/"
    return joined(folder, fields.get("id") or _NUMBER_PREFIX.sub("", name))


def _id(path: str, fields: Fields) -> str:
    """What a sidebar calls a page."""
    *folders, name = (_NUMBER_PREFIX.sub("", part) for part in without_suffix(path).split("/"))
    return "/".join([*folders, fields.get("id", name)])


def _unwrapped(match: re.Match[str]) -> str:
    """An `mdx-code-block` fence holds live MDX."""
    lines = match[0].split("\n")
    is_live = match["info"].strip() == "mdx-code-block" and len(lines) > 1
    return "\n".join(["", *lines[1:-1], ""]) if is_live else match[0]


def _prepare(text: str) -> str:
    return without_directives(
        rewrite(text, _COMMENTED_ID, lambda match: f"{{#{match['id']}}}", fences=_unwrapped)
    )


def _list(project: Project, file: str, items: Config, content: str, depth: int) -> Iterator[str]:
    """Notes a sidebar's pages, and gives the routes of the index pages that it asks for."""
    for item in items:
        if "type" not in item and not item.text():  # categories in short, by their labels
            for inner in item.values():
                yield from _list(project, file, inner, content, depth + 1)
            continue
        project.lists(
            file,
            item.text(item["id"].text(item["link"]["id"].text())),
            "id",
            content,
            item["label"].text(),
            depth,
        )
        yield from item["link"]["slug"].texts()
        yield from _list(project, file, item["items"], content, depth + 1)


def _docs_sites(project: Project, options: Config, website: Site, locales: list[str]) -> Iterator[Site]:
    """The docs of one plugin, in each version and language."""
    name = options["id"].text("default")
    prefix, suffix = ("", "") if name == "default" else (f"{name}_", f"-{name}")
    current, base = (
        project.place(options["path"].text("docs")),
        url_path(options["routeBasePath"].text("docs")),
    )
    released = project.config(f"{prefix}versions.json").texts()
    last = options["lastVersion"].text(released[0] if released else "current")
    for version in ("current", *released):
        own, is_current = f"version-{version}", version == "current"
        content = current if is_current else project.place(f"{prefix}versioned_docs/{own}")
        path = options["versions"][version]["path"].text(
            "" if version == last else "next" if is_current else version
        )
        sidebar = (
            options["sidebarPath"].text() if is_current else f"{prefix}versioned_sidebars/{own}-sidebars.json"
        )
        indexes = list(_list(project, sidebar, project.config(sidebar), content, 0)) if sidebar else []
        own_base = url_path(f"{base}/{path}")
        site = replace(
            website,
            content=content,
            base=own_base,
            generated=(
                *website.generated,
                *(route_pattern(f"{own_base}/{each.strip('/')}") for each in indexes),
            ),
            unpublished=(globs(options["exclude"].texts()),),
            edition="" if is_current else version,
            original=current,
        )
        yield site
        for code in locales:
            folder = project.place(
                f"i18n/{code}/docusaurus-plugin-content-docs{suffix}/{version if is_current else own}"
            )
            edition = f"{code} {site.edition}".strip()
            yield replace(
                site,
                content=folder,
                base=f"/{code}{own_base}",
                edition=edition,
                languages=Languages((), code, falls_back=True),
            )


def _sites(project: Project) -> Iterator[Site]:
    config = project.config()
    preset = next(iter(config["presets"].named().values()), Config())
    plugins = [each.plugin() for each in config["plugins"]]
    own = [(kind, preset[kind]) for kind in ("docs", "blog", "pages") if preset[kind].value is not False]
    own = [
        (found[1], options)
        for name, options in plugins
        if (found := re.search("content-(docs|blog|pages)", name))
    ] + own
    redirects = (
        path for _, options in plugins for each in options["redirects"] for path in each["from"].texts()
    )
    made = (
        f"{options['routeBasePath'].text(options['out'].text('api'))}/*"
        for name, options in plugins
        if re.search("typedoc|openapi", name)
    )
    website = project.site(
        "",
        config["url"].text().rstrip("/") + "/" + config["baseUrl"].text().strip("/"),
        replace(project.dialect, has_maths="math" in project.text(project.marker).lower()),
        static=config["staticDirectories"].texts() or ["static"],
        generated=(
            r"(?:.*/)?(?:(?:category|tags|page|authors)(?:/.*)?|search|archive|\w+\.xml)|blog",
            *map(route_pattern, (*redirects, *made)),
        ),
    )
    locales = [
        code for code in project.names_in("i18n") if code != config["i18n"]["defaultLocale"].text("en")
    ]
    for kind, options in own:
        if kind == "docs":
            yield from _docs_sites(project, options, website, locales)
        else:
            content = project.place(options["path"].text("src/pages" if kind == "pages" else kind))
            base = url_path(options["routeBasePath"].text("" if kind == "pages" else kind))
            yield replace(website, content=content, base=base, options=(("plugin", kind),))


DOCUSAURUS = Dialect(
    name="docusaurus",
    markers=tuple(f"docusaurus.config.{suffix}" for suffix in ("js", "ts", "mjs", "cjs")),
    telltale=r"@theme/|@site/|@docusaurus/|^sidebar_(?:position|label):",
    sites=_sites,
    route=_route,
    page_id=_id,
    links_are_urls=True,
    other_sources=tuple(f"{part}.{suffix}" for part in ("", "/index") for suffix in ("js", "tsx", "jsx")),
    has_sidebar=True,
    draft_key="draft",
    unpublished=("_*", "__tests__/"),
    adds_base=True,
    any_case=True,
    paths_from_content=True,
    checks_includes=True,
    explicit_ids=True,
    generated_anchors=r"user-content-fn.+",
    prepare=_prepare,
    all_mdx=True,
)
