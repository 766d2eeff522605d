"""Logseq graphs."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.project import Project, globs
from graphwiki.dialects.site import Site
from graphwiki.dialects.syntax import NAME_SCHEME, blanked, empty_tag, rewrite
from graphwiki.model import Properties, file_stem

_PAGE_PROPERTIES = re.compile(r"\s*+(?:- )?(?: *+[\w-]++:: ?.*+\n?)*+")
_PROPERTY = re.compile(r"([\w-]++):: ?(.*+)")
_SYNTAX = "|".join(
    [
        r"^[ \t]*+(?:- )?[\w.-]++::(?: (?P<value>.*+)|$)",
        r"\{\{(?:embed (?P<embedded>\[\[[^\]\n]++\]\]))?[^{}\n]*+\}\}",
        r"(?<=\]\()\(\([0-9a-f-]{36}\)\)(?P<block>)",
        r"\(\([0-9a-f-]{36}\)\)|\{:(?:height|width)[^{}\n]*+\}",
        r"#\+(?:BEGIN|END)_\w++|:(?:LOGBOOK|END):|CLOCK: \[.*+",
        r"\[(?P<label>[^\[\]\n]++)\]\(\[\[(?P<page>[^\]\n]++)\]\]\)",
    ]
)


def _title(stem: str) -> str:
    return unquote(stem.replace("___", "/"))


def _route(path: str, fields: Fields, site: Site) -> str:
    return "#/page/" + fields.get("title", _title(file_stem(path))).lower()


def _properties(text: str) -> Properties:
    opening = _PAGE_PROPERTIES.match(text)
    values = dict(_PROPERTY.findall(opening[0] if opening else ""))
    # These are lists of names, with or without brackets. Links in them are found in the text.
    return {key: re.sub(r"\[\[|\]\]", "", value) for key, value in values.items()}


def _plain(match: re.Match[str]) -> str:
    if match["page"]:
        return f"[[{match['page']}|{match['label']}]]"
    if match["block"] is not None:
        return "#"
    if match["embedded"]:
        return f"!{match['embedded']}"
    names = re.findall(r"\[\[([^\[\]|]++)\]\]", match["value"] or "")
    return "".join(empty_tag("href", NAME_SCHEME + name.strip()) for name in names) + blanked(match)


def _prepare(text: str) -> str:
    return rewrite(text, _SYNTAX, _plain)


def _sites(project: Project) -> Iterator[Site]:
    hidden = re.search(r"(?m)^[^;\n]*:hidden\s*\[([^\]]*)", project.text(project.marker))
    left_out = globs(re.findall(r'"([^"]+)"', hidden[1] if hidden else ""))
    yield project.site("", unpublished=((*left_out, "/logseq/"),))


LOGSEQ = Dialect(
    name="logseq",
    markers=("logseq/config.edn",),
    sites=_sites,
    route=_route,
    title_from_name=_title,
    name_is_title=True,
    has_wikilinks=True,
    links_make_pages=True,
    paths_from_content=True,
    headings_by_text=True,
    prepare=_prepare,
    own_properties=_properties,
    has_maths=True,
    inline_tags=True,
)
