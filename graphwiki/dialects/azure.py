"""Azure DevOps wikis."""

import os
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.project import Project
from graphwiki.dialects.site import Site
from graphwiki.dialects.syntax import blanked, rewrite
from graphwiki.model import without_suffix

_SYNTAX = r"\[\[_(?:TOC|TOSP)_\]\]|^:::\s*+(?P<kind>mermaid|video|query-table)?.*+|(?<=\S) =\d*+x\d*+(?=\))"

_DEEPEST = 20


def _title(stem: str) -> str:
    return unquote(stem.replace("-", " "))


def _route(path: str, fields: Fields, site: Site) -> str:
    return unquote(without_suffix(path))


def _prepare(text: str) -> str:
    return rewrite(
        text, _SYNTAX, lambda match: "~~~" + (match["kind"] or "") if match[0][0] == ":" else blanked(match)
    )


def _list(project: Project, folder: str, depth: int) -> None:
    for name in re.findall(r"(?m)^[^./\\\n][^/\\\n]*", project.text(f"{folder}/.order")):
        project.orders(folder, [f"{name}.md"], "", depth)
        if depth < _DEEPEST and project.has(f"{folder}/{name}/.order"):
            _list(project, f"{folder}/{name}", depth + 1)


def _sites(project: Project) -> Iterator[Site]:
    """Each folder has an `.order`, and the wiki starts at the highest."""
    if not os.path.exists(posixpath.dirname(project.top) + "/.order"):
        _list(project, project.top, 1)
        yield project.site("")


AZURE = Dialect(
    name="azure",
    markers=(".order",),
    telltale=r"\[\[_TOC_\]\]",
    sites=_sites,
    route=_route,
    has_sidebar=True,
    title_from_name=_title,
    name_is_title=True,
    any_case=True,
    headings_by_text=True,
    anchors_ignore_case=True,
    generated_anchors="user-content-.+",
    prepare=_prepare,
    has_maths=True,
)
