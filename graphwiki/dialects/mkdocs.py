"""MkDocs, with the Python-Markdown extensions that its sites commonly use."""

import fnmatch
import re
import unicodedata
from pathlib import Path

from msgspec.structs import replace

from graphwiki import limits
from graphwiki.dialects.configuration import checked_regexes, load_config, strings
from graphwiki.dialects.dialect import Dialect, Fields, read_config
from graphwiki.dialects.slugs import folder_route, html_route, unmarked_slug, url_path
from graphwiki.dialects.syntax import INCLUDE_SCHEME, blanked, empty_tag, rewrite
from graphwiki.model import joined, without_suffix

_HIDING_KEYS = ("exclude_docs", "draft_docs", "exclude", "inherit")
_MOST_INHERITED = 10
_ICON = re.compile(r"(?<![\w:]):[a-z][a-z0-9_+-]*+:(?![\w:])")
_BLOCK_OPENER = re.compile(r"""( *+)(!!!|\?\?\?\+?|===[!+]*+) ++(?=\S)[^"]*+(?:"(.*)")?""")
_FENCE_LINE = re.compile(r" *+(`{3,}+|~{3,}+)([^`]*+)$")
_SYNTAX = "|".join(
    [
        r"""^[ \t]*+-++8<-++ ++["'](?P<snippet>[^"'\n]++)["']""",
        r"<!-- \w++:\w++ (?P<hook_argument>[\w.-]++) -->",
        r"<\w++[^<>]{0,300}? markdown\b[^<>]{0,300}+>",
    ]
)


def _unicode_slug(heading: str) -> str:
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", _ICON.sub("", heading)).strip().lower())


def _ascii_slug(heading: str) -> str:
    return _unicode_slug(unicodedata.normalize("NFKD", heading).encode("ascii", "ignore").decode())


def _pymdownx_slug(heading: str) -> str:
    return unmarked_slug(_ICON.sub("", heading).strip())


def _directory_route(path: str, fields: Fields) -> str:
    return folder_route(without_suffix(path), "index", "readme")


def _tab_anchors(title: str, heading: str) -> str:
    slug = _pymdownx_slug(title)
    return empty_tag("id", slug) + empty_tag("id", f"{_ascii_slug(heading)}-{slug}")


def _without_block_indents(text: str) -> str:
    """Bring what admonitions and tabs hold out to their own level, where it is not taken for code."""
    lines: list[str] = []
    open_blocks: list[int] = []
    fence, fence_start, heading = "", 0, ""
    for written in text.split("\n"):
        line = written.expandtabs(4)
        while open_blocks and line.strip() and not line.startswith(" " * open_blocks[-1]):
            open_blocks.pop()
            if fence:  # left open by its block, which to Python-Markdown makes it no fence
                fence = lines[fence_start] = ""
        if fence_line := _FENCE_LINE.match(line):
            if not fence:
                fence, fence_start = fence_line[1], len(lines)
            elif fence_line[1].startswith(fence) and not fence_line[2].strip():
                fence = ""
        opener = None if fence else _BLOCK_OPENER.match(line)
        if opener:
            title = opener[3] or ""
            line = opener[1] + title + (_tab_anchors(title, heading) if opener[2].startswith("=") else "")
        elif not fence and line.startswith("#"):
            heading = line.partition(" {")[0].partition(" <")[0].strip("# ")[: limits.TITLE_CHARS]
        lines.append(_outdented(line if opener else written, 4 * len(open_blocks)))
        if opener:
            open_blocks.append(len(opener[1]) + 4)
    return "\n".join(lines)


def _outdented(line: str, columns: int) -> str:
    """Without so many columns of indentation. Any other tab stays, as code may need it."""
    taken = position = 0
    while taken < columns and position < len(line):
        taken, position = taken // 4 * 4 + 4 if line[position] == "\t" else taken + 1, position + 1
    return line[position:]


def _plain(match: re.Match[str]) -> str:
    if match["snippet"]:
        return empty_tag("href", INCLUDE_SCHEME + match["snippet"].partition(":")[0])
    if match["hook_argument"]:
        # A build hook's shortcode, which mostly renders its argument with that for an id.
        return empty_tag("id", match["hook_argument"])
    anchor = re.search(r"""\bid=["']([^"'\n]+)""", match[0])
    return (empty_tag("id", anchor[1]) if anchor else "") + blanked(match)


def _prepare(text: str) -> str:
    return rewrite(_without_block_indents(text), _SYNTAX, _plain)


def _with_exclusions(dialect: Dialect, marker: Path) -> Dialect:
    files, settings = [marker], load_config(marker, _HIDING_KEYS)
    while (parent := settings.pop("INHERIT", None)) and len(files) < _MOST_INHERITED:
        files.append(files[-1].parent / str(parent))
        settings = load_config(files[-1], _HIDING_KEYS) | settings
    plugins = settings.get("plugins") or []
    options = (
        each.get("exclude")
        for each in ([plugins] if isinstance(plugins, dict) else plugins)
        if isinstance(each, dict)
    )
    excluded = next((each for each in options if isinstance(each, dict)), {})
    # The exclude plugin's stars match slashes too.
    regexes = [fnmatch.translate(glob) for glob in strings(excluded.get("glob"))]
    content = re.escape(joined("", str(settings.get("docs_dir", "docs"))))
    dialect = replace(
        dialect,
        more_config=tuple(map(str, files[1:])),
        unpublished_regexes=tuple(
            f"^{content}/(?:{regex.removeprefix('^')})"
            for regex in (*regexes, *checked_regexes(marker, excluded.get("regex")))
        ),
    )
    left_out, drafts = ("\n".join(strings(settings.get(key))).splitlines() for key in _HIDING_KEYS[:2])
    return dialect.hiding("/templates/", *left_out).hiding(*drafts)


def _configure(dialect: Dialect, marker: Path) -> Dialect:
    config = read_config(marker)
    keys = dict(re.findall(r"""(?m)^(\w+): *["']?([^\s"'#]+)""", config))
    toc = re.search(r"(?m)^( *)(?:- )?toc: *\n((?:\1  .*\n?|\n)*)", config)
    slugify = toc[2] if toc else ""
    slug = _pymdownx_slug if "pymdownx" in slugify else _unicode_slug if "unicode" in slugify else _ascii_slug
    return replace(
        _with_exclusions(dialect, marker),
        content=joined("", keys.get("docs_dir", "docs")),
        base=url_path(keys.get("site_url", "")),
        route=html_route if keys.get("use_directory_urls", "").lower() == "false" else _directory_route,
        slug=slug,
    )


MKDOCS = Dialect(
    name="mkdocs",
    markers=("mkdocs.yml", "mkdocs.yaml"),
    telltale=r"^(?:!!!|\?\?\?) \w",
    configure=_configure,
    content="docs",
    route=_directory_route,
    links_are_urls=True,
    has_sidebar=True,
    generated_routes=r"sitemap\.xml|feed_\w+\.\w+",
    slug=_ascii_slug,
    repeat_separator="_",
    explicit_ids=True,
    generated_anchors=r"__(?:tabbed|codelineno|span)[_-].+|fn(?:ref)?:.+|\+.+",
    prepare=_prepare,
)
