"""mdBook."""

import re
from pathlib import Path

from msgspec.structs import replace

from graphwiki.dialects.dialect import Dialect, read_config
from graphwiki.dialects.slugs import html_route, unmarked_slug
from graphwiki.dialects.syntax import INCLUDE_SCHEME, empty_tag, rewrite
from graphwiki.model import joined

_INCLUDE = r"(?<!\\)\{\{ *+#include ++(?P<file>[^\s:}]++)[^}\n]{0,200}+\}\}"


def _prepare(text: str) -> str:
    return rewrite(text, _INCLUDE, lambda match: empty_tag("href", INCLUDE_SCHEME + match["file"]))


def _configure(dialect: Dialect, marker: Path) -> Dialect:
    config = read_config(marker)
    source = re.search(r"""(?m)^src *= *["']([^"']*)""", config)
    redirects = re.findall(r"""(?m)^["']/([^"'#]+)\.html["'] *=""", config)
    return replace(
        dialect,
        content=joined("", source[1]) if source else "src",
        generated_routes="|".join([dialect.generated_routes, *map(re.escape, redirects)]),
    )


MDBOOK = Dialect(
    name="mdbook",
    markers=("book.toml",),
    configure=_configure,
    content="src",
    route=html_route,
    links_are_urls=True,
    has_sidebar=True,
    generated_routes="|print",
    slug=unmarked_slug,
    explicit_ids=True,
    term_ids=True,
    generated_anchors=r"footnote-.+",
    prepare=_prepare,
)
