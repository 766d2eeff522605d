"""Jekyll, as GitHub Pages and Just the Docs use it."""

import re
from collections.abc import Iterator

from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.project import Project, globs
from graphwiki.dialects.site import Site
from graphwiki.dialects.slugs import folder_route, readme_html_route
from graphwiki.dialects.syntax import REF_SCHEME, TEMPLATED, blanked, is_destination, rewrite
from graphwiki.model import without_suffix

_OWN_KEYS = (
    "theme",
    "remote_theme",
    "baseurl",
    "plugins",
    "markdown",
    "collections",
    "permalink",
    "defaults",
    "title",
)
_POST = re.compile(r"(?:.*/)?_posts/(?:.*/)?(\d{4})-(\d\d)-(\d\d)-(.+)")
_STYLES = {
    "date": "/:categories/:year/:month/:day/:title.html",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "none": "/:categories/:title.html",
}
_BASE = r"(?:\{\{-? *+site\.(?:url|baseurl|github\.url) *+-?\}\})++"
_LIQUID = "|".join(
    [
        r"\{%-? *+(?P<block>comment|raw) *+-?%\}(?P<inside>(?s:.*?))(?:\{%-? *+end(?P=block) *+-?%\}|\Z)",
        rf"(?:{_BASE}/?)?\{{%-? *+(?:link|post_url) ++(?P<file>[^\s%{{}}]++) *+-?%\}}",
        r"""\{\{-? *+["'](?P<url>[^"'\n]++)["'] *+\| *+"""
        r"""(?:relative_url|absolute_url|prepend: *+site\.baseurl) *+-?\}\}""",
        rf"(?P<base>{_BASE})/?",
        r"\{%-? *+(?P<code>(?:end)?highlight)(?P<language> \w++)?[^%\n]*+%\}",
        r"\{%[^%]{0,1000}+%\}|\{\{[^{}\n]{0,300}+\}\}|^ *+[*-] TOC *+$|^1\. TOC *+$|\{:toc\}",
    ]
)


def _route(path: str, fields: Fields, site: Site) -> str:
    options, stem = dict(site.options), without_suffix(path)
    style = options.get("", "date")
    collection, _, in_collection = stem.partition("/")
    tokens = {"collection": collection[1:], "path": in_collection, "categories": "", "output_ext": ".html"}
    tokens["title"] = tokens["name"] = tokens["slug"] = fields.get("slug") or stem.rpartition("/")[2]
    if post := _POST.fullmatch(stem):
        name = fields.get("slug") or post[4]
        categories = (fields.get("categories") or fields.get("category", "")).lower().replace(" ", "/")
        tokens |= {
            "year": post[1],
            "month": post[2],
            "day": post[3],
            "title": name,
            "slug": name,
            "categories": categories,
        }
        pattern = _STYLES.get(style, style)
    else:
        is_pretty = style == "pretty" or style.endswith("/")
        pattern = options.get(collection, "") or ("/:collection/:path" + ("/" if is_pretty else ".html")) * (
            collection in options
        )
        if not pattern and "permalink" not in fields:
            return (
                folder_route(stem, "index", "readme") if is_pretty else readme_html_route(path, fields, site)
            )
    route = re.sub(
        r":([a-z_]+)", lambda token: tokens.get(token[1], token[0]), fields.get("permalink", pattern)
    )
    return re.sub("/+", "/", "/" + re.sub(r"/index/$", "/", route))


def _prepare(text: str) -> str:
    def plain(match: re.Match[str]) -> str:
        if match["block"] == "raw":
            return match["inside"]
        if match["file"]:
            return REF_SCHEME + match["file"]
        if match["code"]:
            return "`````" + (match["language"] or "").strip()
        own = match["url"] and "/" + match["url"].lstrip("/")
        return own or ("/" if match["base"] else TEMPLATED * is_destination(match) + blanked(match))

    return rewrite(text, _LIQUID, plain)


def _sites(project: Project) -> Iterator[Site]:
    config = project.config(hides_with=("exclude",))
    if any(key in config for key in _OWN_KEYS) and "source_dir" not in config:  # which would be Hexo
        collections = {
            f"_{name}": own["permalink"].text() for name, own in config["collections"].named().items()
        }
        included = (
            f"!{name}/"
            for name in (
                "_posts",
                *collections,
                *config["include"].texts(),
                config["collections_dir"].text("_"),
            )
        )
        yield project.site(
            config["source"].text("."),
            config["url"].text() + "/" + config["baseurl"].text().strip("/"),
            options=(("", config["permalink"].text("date")), *collections.items()),
            generated=(
                r"(?:feed|sitemap)\.xml|(?:.*/)?(?:tags?|categor(?:y|ies)|page\d+)(?:/.*)?|assets/(?:css|js)/.*",
            ),
            unpublished=(("_*/", *included), globs(config["exclude"].texts())),
        )


JEKYLL = Dialect(
    name="jekyll",
    markers=("_config.yml", "_config.yaml"),
    telltale=r"\{% (?:link|post_url) |\{\{ *site\.baseurl",
    sites=_sites,
    route=_route,
    links_are_urls=True,
    other_sources=(".html", "/index.html"),
    has_sidebar=True,
    draft_key="published",
    redirects_key="redirect_from",
    adds_base=True,
    explicit_ids=True,
    generated_anchors=r"fn(?:ref)?:.+|markdown-toc.*|main-content",
    prepare=_prepare,
)
