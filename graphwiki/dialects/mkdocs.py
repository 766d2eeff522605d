"""MkDocs, and Zensical, which reads the same settings."""

import fnmatch
import re
from collections.abc import Iterator

from msgspec.structs import replace

from graphwiki.dialects.configuration import Config
from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.project import Project, route_pattern
from graphwiki.dialects.python_markdown import (
    ascii_slug,
    prepare,
    prepare_with_autorefs,
    pymdownx_slug,
    unicode_slug,
)
from graphwiki.dialects.site import Languages, Site
from graphwiki.dialects.slugs import folder_route, readme_html_route
from graphwiki.model import without_suffix

_HIDING_KEYS = ("exclude_docs", "draft_docs", "exclude", "inherit")
_MOST_INHERITED = 10
_MAKES_PAGES = re.compile("gen-files|monorepo|multirepo|api-autonav|autoapi|mkdoxy|mkapi|simple")


def _directory_route(path: str, fields: Fields, site: Site) -> str:
    return folder_route(without_suffix(path), "index", "readme")


def _merged(parent: object, own: object) -> object:
    if not (isinstance(parent, dict) and isinstance(own, dict)):
        return own
    return parent | {key: _merged(parent.get(key), value) for key, value in own.items()}


def _settings(project: Project, file: str, depth: int = 0) -> Config:
    config = project.config(file, _HIDING_KEYS)
    config = config["project"] or config if file.endswith(".toml") else config
    if (parent := config["INHERIT"].text()) and depth < _MOST_INHERITED:
        return Config(_merged(_settings(project, f"{file}/../{parent}", depth + 1).value or {}, config.value))
    return config


def _list(project: Project, items: Config, content: str, depth: int) -> None:
    for item in items:
        for title, target in list(item.items()) or [("", item)]:
            if target.text().endswith(".md") and not re.search("[*|]", target.text()):
                project.lists(project.marker, target.text(), "file", content, title, depth)
            elif not target.text():
                _list(project, target, content, depth + 1)


def _configured(config: Config, extensions: dict[str, Config], plugins: dict[str, Config]) -> Dialect:
    toc, names = extensions.get("toc", Config()), " ".join([*plugins, *extensions])
    slugify = toc["slugify"].text(toc["slugify"]["!"].text())
    has_autorefs = "autorefs" in plugins or "mkdocstrings" in plugins
    finds_by_name = bool(re.search("ezlinks|autolinks|roamlinks|obsidian", names))
    takes_absolute = "relative_to_docs" in str(config["validation"].value) or re.search(
        "abs|site-urls", " ".join(plugins)
    )
    return replace(
        MKDOCS,
        route=_directory_route if config["use_directory_urls"].flag(True) else readme_html_route,
        slug=pymdownx_slug if "pymdownx" in slugify else unicode_slug if "unicode" in slugify else ascii_slug,
        # With another separator or letter case, only the words of an id can be checked.
        headings_by_text=toc["separator"].text("-") != "-"
        or ("pymdownx" in slugify and "lower" not in str(toc["slugify"].value)),
        smart_dashes="smarty" in extensions,
        has_maths="pymdownx.arithmatex" in extensions,
        file_links="work" if takes_absolute or finds_by_name else "work if relative",
        has_wikilinks=finds_by_name or "wikilink" in names,
        links_by_name=finds_by_name,
        shared_ids="all" if has_autorefs else "",
        prepare=prepare_with_autorefs if has_autorefs else prepare,
        checks_includes="pymdownx.snippets" in extensions,
    )


def _languages(i18n: Config) -> Languages:
    named = {each["locale"].text(): each for each in i18n["languages"] if "locale" in each} or dict(
        i18n["languages"].items()
    )
    default = next(
        (code for code, own in named.items() if own["default"].flag()), i18n["default_language"].text()
    )
    is_by_folder = i18n["docs_structure"].text() == "folder"
    return Languages(
        tuple(named),
        default,
        "folder" if is_by_folder else "suffix",
        falls_back=i18n["fallback_to_default"].flag(True),
    )


def _sites(project: Project) -> Iterator[Site]:
    config = _settings(project, project.marker)
    plugins = {name.removeprefix("material/"): own for name, own in config["plugins"].named().items()}
    extensions = {
        name.removeprefix("markdown.extensions."): own
        for name, own in config["markdown_extensions"].named().items()
    }
    extensions |= {f"pymdownx.{name}": own for name, own in config["markdown_extensions"]["pymdownx"].items()}
    content, nothing = config["docs_dir"].text("docs"), Config()
    _list(project, config["nav"], content, 1)
    excluded = plugins.get("exclude", nothing)
    regexes = (
        *map(fnmatch.translate, excluded["glob"].texts()),
        *project.checked_regexes(excluded["regex"].texts()),
    )
    moved = [without_suffix(old) for old, _ in plugins.get("redirects", nothing)["redirect_maps"].items()]
    blog = [plugins["blog"]["blog_dir"].text("blog") + "/*"] if "blog" in plugins else []
    api = [r"#[\w.]+"] * ("mkdocstrings" in plugins)
    yield project.site(
        content,
        config["site_url"].text(),
        _configured(config, extensions, plugins),
        static=config["theme"]["custom_dir"].texts(),
        generated=(
            r"sitemap\.xml|feed_\w+\.\w+|llms.*\.txt|.*\.inv",
            *map(route_pattern, (*moved, *blog)),
            *api,
            *project.other_versions(content),
        ),
        generated_files=(r"(?:.*/)?(?:reference|api)[^/]*/.*",) * any(map(_MAKES_PAGES.fullmatch, plugins))
        + (".*",) * bool({"monorepo", "multirepo"} & plugins.keys()),
        include_folders=(*extensions.get("pymdownx.snippets", nothing)["base_path"].texts(), "."),
        unpublished=tuple(tuple("\n".join(config[key].texts()).splitlines()) for key in _HIDING_KEYS[:2]),
        unpublished_regexes=tuple(f"^/(?:{regex.removeprefix('^')})" for regex in regexes),
        languages=_languages(plugins.get("i18n", nothing)),
    )


MKDOCS = Dialect(
    name="mkdocs",
    markers=("mkdocs.yml", "mkdocs.yaml", "zensical.toml", "zensical.yml"),
    telltale=r"^(?:!!!|\?\?\?) \w",
    sites=_sites,
    route=_directory_route,
    links_are_urls=True,
    other_sources=(".ipynb",),
    has_sidebar=True,
    unpublished=("/templates/",),
    slug=ascii_slug,
    repeat_separator="_",
    explicit_ids=True,
    generated_anchors=r"__(?:tabbed|codelineno|span)[_-].+|fn(?:ref)?:.+|\+.+",
    prepare=prepare,
)
