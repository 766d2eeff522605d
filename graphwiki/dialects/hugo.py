"""Hugo."""

import glob
import re
from collections.abc import Iterator
from urllib.parse import quote

from msgspec.structs import replace

from graphwiki.dialects.configuration import Config
from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.project import Project, route_pattern, url_path
from graphwiki.dialects.site import Languages, Site
from graphwiki.dialects.slugs import folder_route, unmarked_slug
from graphwiki.dialects.syntax import (
    ANY_ID,
    INCLUDE_SCHEME,
    REF_SCHEME,
    TEMPLATED,
    blanked,
    empty_tag,
    is_destination,
    rewrite,
)
from graphwiki.model import folder_of, joined, without_suffix

_SHORTCODE = (
    r"\{\{[<%]\s*+(?P<closing>/)?\s*+(?P<name>[\w./-]++)(?P<arguments>(?:[^{}]|\{(?!\{)|\}(?!\}))*+)\}\}"
)
_FIRST_ARGUMENT = re.compile(r"""["`]([^"`\n]*)|([^\s"`=>%]+)(?=[\s>%])""")
_HOLDS_CODE = re.compile(r"code|highlight|mermaid|katex|math")
_CONFIGS = tuple(
    f"{folder}{name}.{suffix}"
    for folder in ("", "config/_default/")
    for name in ("hugo", "config")
    for suffix in ("toml", "yaml", "yml", "json")
)


def _route(path: str, fields: Fields, site: Site) -> str:
    if "url" in fields:
        return fields["url"]
    options, is_section = dict(site.options), "_index." in path
    route = folder_route(without_suffix(path), "index", "_index")
    folder, _, name = route.rstrip("/").rpartition("/")
    if not is_section and folder and (pattern := options.get("permalink " + folder.partition("/")[0])):
        route = _permalink(pattern, folder, name, fields)
    elif "slug" in fields and not is_section:
        route = joined(folder_of(route.rstrip("/")), fields["slug"]) + "/"
    route = re.sub(r"[^\w./#+~@-]", "", route.replace(" ", "-")).lower()
    return route.rstrip("/") + ".html" if "uglyURLs" in options and not is_section else route


def _permalink(pattern: str, folder: str, name: str, fields: Fields) -> str:
    title, date = fields.get("title", ""), fields.get("date") or "0001-01-01"
    tokens = {
        "year": date[:4],
        "month": date[5:7],
        "day": date[8:10],
        "section": folder.partition("/")[0],
        "sections": folder,
        "title": title,
        "filename": name,
        "contentbasename": name,
        "slug": fields.get("slug", title),
    }
    return (
        re.sub(r":(\w+)", lambda token: tokens.get(token[1], fields.get("slug", name)), pattern).strip("/")
        + "/"
    )


def _prepare(text: str) -> str:
    paired = set(re.findall(r"\{\{[<%]\s*+/\s*+([\w./-]++)", text))

    def plain(match: re.Match[str]) -> str:
        name, argument = match["name"], _FIRST_ARGUMENT.search(match["arguments"])
        first = (argument[1] or argument[2] or "") if argument else ""
        if is_destination(match):
            stand_in = REF_SCHEME + quote(first, safe="/#") if name in ("ref", "relref") else TEMPLATED
        elif name in ("ref", "relref", "include", "readfile"):
            stand_in = empty_tag("href", (REF_SCHEME if name.endswith("ref") else INCLUDE_SCHEME) + first)
        elif name == "figure" and (source := re.search(r'\bsrc="([^"\n]+)', match["arguments"])):
            stand_in = empty_tag("src", source[1])
        elif name in paired and _HOLDS_CODE.search(name) and text.startswith("\n", match.end()):
            is_fence = not match["arguments"].rstrip(">% ").endswith("/")
            stand_in = "`````" + (first if name == "highlight" else "") if is_fence else ""
        elif name not in paired and match[0].startswith("{{%") and not match["arguments"].strip("% "):
            stand_in = empty_tag("id", ANY_ID)  # it can write any Markdown, headings too
        else:
            stand_in = "".join(
                empty_tag("id", id_) for id_ in re.findall(r'\bid="([^"\n]+)', match["arguments"])
            )
        return stand_in + blanked(match)

    return rewrite(text, _SHORTCODE, plain)


def _settings(project: Project) -> Config:
    """The main file, under those in `config/_default`, where a file is named for the key that it holds."""
    settings = dict(project.config(hides_with=("ignorefiles",)).items())
    for name in project.names_in("config/_default"):
        key, own = name.partition(".")[0], project.config(f"config/_default/{name}", ("ignorefiles",))
        settings |= own.items() if key in ("hugo", "config") else {key: own[key] or own}
    return Config({key: each.value for key, each in settings.items()})


def _content_folders(config: Config) -> Iterator[tuple[str, str, str]]:
    """Each with the path that it is mounted at, and its language if it has only one."""
    for mount in config["module"]["mounts"]:
        top, _, below = mount["target"].text().partition("/")
        if top == "content":
            yield (
                mount["source"].text(),
                url_path(below),
                next(iter(mount["sites"]["matrix"]["languages"].texts()), mount["lang"].text()),
            )
    yield from (
        (own["contentDir"].text(), "", code) for code, own in config["languages"].items() if own["contentDir"]
    )
    yield config["contentDir"].text("content"), "", ""


def _sites(project: Project) -> Iterator[Site]:
    config = _settings(project)
    if (
        "hugo." not in project.marker
        and not ("baseURL" in config or project.has("archetypes") or project.has("layouts"))
    ) or "base_url" in config:
        return
    default, codes = (
        config["defaultContentLanguage"].text("en"),
        tuple(code for code, _ in config["languages"].items()),
    )
    languages = Languages(
        codes or (default,), default, "suffix", config["defaultContentLanguageInSubdir"].flag()
    )
    hooks = glob.glob(f"{glob.escape(project.top)}/layouts/**/render-link*", recursive=True)
    has_hooks = (
        hooks
        or config["theme"]
        or config["module"]["imports"]
        or len(codes) > 1
        or config["markup"]["goldmark"]["renderHooks"]
    )
    extensions = config["markup"]["goldmark"]["extensions"]
    dialect = replace(
        project.dialect,
        file_links="work" if has_hooks else "are dead",
        has_maths=bool(extensions["passthrough"]),
        smart_dashes=extensions["typographer"].flag(not extensions["typographer"]["disable"].flag()),
        publish_dates=() if config["buildFuture"].flag() else project.dialect.publish_dates,
    )
    permalinks = (*config["permalinks"].items(), *config["permalinks"]["page"].items())
    taxonomies = [plural.text() for _, plural in config["taxonomies"].items()] or ["tags", "categories"]
    mounted = (
        mount["source"].text() for mount in config["module"]["mounts"] if mount["target"].text() == "static"
    )
    # What is mounted among the content can come from anywhere, even from another repository.
    grafts = [
        re.escape(without_suffix(base[1:])) + r"(?:[./].*)?"
        for _, base, _ in _content_folders(config)
        if base
    ]
    seen: set[str] = set()
    for folder, base, code in _content_folders(config):
        if project.place(folder) in seen or (
            not code and any(each.startswith(project.place(folder) + "/") for each in seen)
        ):
            continue
        seen.add(project.place(folder))
        yield project.site(
            folder,
            config["baseURL"].text(),
            dialect,
            base=url_path(languages.prefix(code) + base),
            static=(
                "static",
                "assets",
                *mounted,
                *(f"themes/{theme}/static" for theme in config["theme"].texts()),
            ),
            generated=(
                r".*\.(?:xml|txt|json)|.*page/\d+|(?:.*/)?(?:_print|index\.md)",
                *("(?:[a-z-]+/)?" + route_pattern(f"{each}/*") for each in taxonomies),
            ),
            generated_files=tuple(f"(?i:{each})" for each in grafts),
            include_folders=("", "assets"),
            options=(
                *((f"permalink {key}", own.text()) for key, own in permalinks if own.text()),
                *[("uglyURLs", "")] * config["uglyURLs"].flag(),
            ),
            unpublished_regexes=tuple(
                f"(?:{each.removeprefix('content')})"
                for each in project.checked_regexes(config["ignoreFiles"].texts())
            ),
            languages=Languages((), code) if code else languages,
            edition="" if code == default else code,
            original=project.top,
        )


HUGO = Dialect(
    name="hugo",
    markers=_CONFIGS,
    telltale=r"\{\{[<%] *(?:rel)?ref ",
    sites=_sites,
    route=_route,
    links_are_urls=True,
    other_sources=tuple(
        f"{part}.{suffix}" for part in ("", "/index", "/_index") for suffix in ("html", "adoc", "org")
    ),
    has_sidebar=True,
    draft_key="draft",
    publish_dates=("publishdate", "pubdate", "published", "date"),
    expiry_dates=("expirydate", "unpublishdate"),
    redirects_key="aliases",
    any_case=True,
    paths_from_content=True,
    link_hooks=True,
    checks_includes=True,
    slug=unmarked_slug,
    explicit_ids=True,
    term_ids=True,
    smart_dashes=True,
    generated_anchors=r"fn(?:ref)?:.+",
    prepare=_prepare,
)
