"""Docusaurus."""

import re
from pathlib import Path

from msgspec.structs import replace

from graphwiki.dialects.dialect import Dialect, Fields, read_config
from graphwiki.dialects.syntax import rewrite, without_directives
from graphwiki.model import joined, without_suffix

# Dates and versions, such as 2021-11-notes and 7.0-changes, keep their numbers.
_NUMBER_PREFIX = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_COMMENTED_ID = r"(?:\{/\*|<!--) *+#(?P<id>[^\s*]++) *+(?:\*/\}|-->)[ \t]*+$"


def _route(path: str, fields: Fields) -> str:
    *folders, name = without_suffix(path).split("/")
    stands_for_folder = name.lower() in ("index", "readme", *(folder.lower() for folder in folders[-1:]))
    folder = "/".join(_NUMBER_PREFIX.sub("", folder) for folder in folders)
    slug = fields.get("slug")
    if slug:
        return slug.lstrip("/") if slug.startswith("/") else joined(folder, slug)
    if stands_for_folder:
        return folder and folder + "/"
    return joined(folder, fields.get("id") or _NUMBER_PREFIX.sub("", name))


def _unwrapped(match: re.Match[str]) -> str:
    """An `mdx-code-block` fence holds live MDX."""
    lines = match[0].split("\n")
    is_live = match["info"].strip() == "mdx-code-block" and len(lines) > 1
    return "\n".join(["", *lines[1:-1], ""]) if is_live else match[0]


def _prepare(text: str) -> str:
    text = rewrite(text, _COMMENTED_ID, lambda match: f"{{#{match['id']}}}", fences=_unwrapped)
    return without_directives(text)


def _configure(dialect: Dialect, marker: Path) -> Dialect:
    config = read_config(marker)
    docs = re.search(r"\bdocs:\s*\{((?s:.*?))(?:\b(?:blog|theme|pages):|\Z)", config)
    options = dict(re.findall(r"""\b(path|routeBasePath):\s*['"]([^'"]*)['"]""", docs[1] if docs else ""))
    base = f"/{options.get('routeBasePath', 'docs').strip('/')}".rstrip("/")
    excluded = re.search(r"\bexclude:\s*\[([^\]]*)", docs[1] if docs else "")
    globs = re.findall(r"""['"`]([^'"`]+)['"`]""", excluded[1] if excluded else "")
    dialect = dialect.hiding(*(re.sub(r"\{[^}]*\}", "*", glob) for glob in globs))
    return replace(dialect, content=joined("", options.get("path", "docs")), base=base)


DOCUSAURUS = Dialect(
    name="docusaurus",
    markers=tuple(f"docusaurus.config.{suffix}" for suffix in ("js", "ts", "mjs", "cjs")),
    telltale=r"@theme/|@site/|@docusaurus/|^sidebar_(?:position|label):",
    configure=_configure,
    content="docs",
    other_content=("blog", "i18n", "src", "versioned_docs"),
    static=("static",),
    route=_route,
    base="/docs",
    links_are_urls=True,
    has_sidebar=True,
    generated_routes=r"(?:category|tags|next|blog|search|\d+\.[\w.-]+)(?:/.*)?",
    unpublished=(("_*", "__tests__/"),),
    explicit_ids=True,
    generated_anchors=r"user-content-fn.+",
    prepare=_prepare,
    all_mdx=True,
    paths_from_content=True,
)
