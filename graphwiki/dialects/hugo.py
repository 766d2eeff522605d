"""Hugo."""

import re
from pathlib import Path
from urllib.parse import quote

from msgspec.structs import replace

from graphwiki.dialects.configuration import checked_regexes, load_config
from graphwiki.dialects.dialect import Dialect, Fields, read_config
from graphwiki.dialects.slugs import folder_route, unmarked_slug, url_path
from graphwiki.dialects.syntax import INCLUDE_SCHEME, REF_SCHEME, blanked, empty_tag, rewrite
from graphwiki.model import folder_of, joined, without_suffix

_SHORTCODE = (
    r"\{\{[<%]\s*+(?P<closing>/)?\s*+(?P<name>[\w./-]++)(?P<arguments>(?:[^{}]|\{(?!\{)|\}(?!\}))*+)\}\}"
)
_FIRST_ARGUMENT = re.compile(r"""["`]([^"`\n]*)|([^\s"`=>%]+)(?=[\s>%])""")
_HOLDS_CODE = re.compile(r"code|highlight|mermaid|katex|math")


def _route(path: str, fields: Fields) -> str:
    if "url" in fields:
        return fields["url"].lstrip("/")
    route = folder_route(without_suffix(path), "index", "_index")
    if "slug" in fields and "_index." not in path:
        route = joined(folder_of(route.rstrip("/")), fields["slug"]) + "/"
    return re.sub(r"[^\w./#+~@-]", "", route.replace(" ", "-")).lower()


def _prepare(text: str) -> str:
    paired = set(re.findall(r"\{\{[<%]\s*+/\s*+([\w./-]++)", text))

    def plain(match: re.Match[str]) -> str:
        name, argument = match["name"], _FIRST_ARGUMENT.search(match["arguments"])
        first = (argument[1] or argument[2] or "") if argument else ""
        before = text[max(match.start() - 3, 0) : match.start()]
        if before.endswith(("](", '="', "]: ")):
            stand_in = REF_SCHEME + quote(first, safe="/#") if name in ("ref", "relref") else "{{}}"
        elif name in ("ref", "relref"):
            stand_in = empty_tag("href", REF_SCHEME + first)
        elif name in ("include", "readfile"):
            stand_in = empty_tag("href", INCLUDE_SCHEME + first)
        elif name in paired and _HOLDS_CODE.search(name) and text.startswith("\n", match.end()):
            is_fence = not match["arguments"].rstrip(">% ").endswith("/")
            stand_in = "`````" + (first if name == "highlight" else "") if is_fence else ""
        else:
            stand_in = ""
        return stand_in + blanked(match)

    return rewrite(text, _SHORTCODE, plain)


def _configure(dialect: Dialect, marker: Path) -> Dialect:
    config = read_config(marker)
    pairs = re.findall(r"""(?im)^\s*"?(baseURL|contentDir)"? *[=:] *["']?([^\s"',]+)""", config)
    keys = {key.lower(): value for key, value in reversed(pairs)}
    # Dated permalinks and language prefixes make routes that file names do not tell.
    rerouted = re.search(r"(?im)^\W*(?:permalinks|languages)\b", config)
    settings = {key.lower(): value for key, value in load_config(marker, hides_with=("ignorefiles",)).items()}
    return replace(
        dialect,
        unpublished_regexes=checked_regexes(marker, settings.get("ignorefiles")),
        publish_dates=() if str(settings.get("buildfuture")).lower() == "true" else dialect.publish_dates,
        content=joined("", keys.get("contentdir", "content")),
        base=url_path(keys.get("baseurl", "")),
        generated_routes=dialect.generated_routes
        + (r"|(?:.*/)?\d{4}/.*|[a-z]{2}(?:[/-].*)?" if rerouted else ""),
    )


HUGO = Dialect(
    name="hugo",
    markers=(
        *(
            f"{folder}hugo.{suffix}"
            for folder in ("", "config/_default/")
            for suffix in ("toml", "yaml", "json")
        ),
        "config/_default/config.toml",
        "config.toml",
    ),
    telltale=r"\{\{[<%] *(?:rel)?ref ",
    configure=_configure,
    content="content",
    static=("static", "assets"),
    route=_route,
    links_are_urls=True,
    has_sidebar=True,
    generated_routes=r"(?:tags|categories)(?:/.*)?|.*\.xml",
    publish_dates=("publishdate", "pubdate", "published", "date"),
    expiry_dates=("expirydate", "unpublishdate"),
    aliases_redirect=True,
    slug=unmarked_slug,
    explicit_ids=True,
    term_ids=True,
    generated_anchors=r"fn(?:ref)?:.+",
    prepare=_prepare,
    link_hooks=True,
)
