"""GitBook."""

import re
from collections.abc import Iterator

from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.project import Project
from graphwiki.dialects.site import Site
from graphwiki.dialects.slugs import folder_route
from graphwiki.dialects.summary import read_summary
from graphwiki.dialects.syntax import INCLUDE_SCHEME, blanked, empty_tag, rewrite
from graphwiki.model import without_suffix

_TAG = r"\{%-?\s*+(?P<name>[\w-]++)(?P<arguments>[^%]{0,2000}+(?:%(?!\})[^%]{0,2000}+){0,50}+)%\}"
_ARGUMENT = re.compile(r'(?:([\w-]+)=)?"([^"\n]*)"')


def _slug(heading: str) -> str:
    slug = re.sub(r"[^\w.]+", "-", re.sub("['’]", "", heading.lower().replace("&", "and"))).strip("-.")
    return f"id-{slug}" if slug[:1].isdigit() else slug


def _route(path: str, fields: Fields, site: Site) -> str:
    return folder_route(without_suffix(path), "readme").rstrip("/")


def _plain(match: re.Match[str]) -> str:
    name, arguments = match["name"], dict(_ARGUMENT.findall(match["arguments"]))
    target = (
        INCLUDE_SCHEME + arguments.get("", "")
        if name == "include"
        else arguments.get("page") or arguments.get("src")
    )
    return (empty_tag("href", target) if target else arguments.get("title", "")) + blanked(match)


def _prepare(text: str) -> str:
    return rewrite(text, _TAG, _plain)


def _sites(project: Project) -> Iterator[Site]:
    content = project.config(".gitbook.yaml")["root"].text(".")
    if project.has(f"{content}/SUMMARY.md") or project.marker.endswith("ml"):
        read_summary(project, content)
        yield project.site(content)


GITBOOK = Dialect(
    name="gitbook",
    markers=(".gitbook.yaml", ".gitbook.yml", ".gitbook", "book.json"),
    telltale=r"\{% (?:endhint|endtabs|content-ref|page-ref) ",
    sites=_sites,
    route=_route,
    slug=_slug,
    explicit_ids=True,
    headings_by_text=True,
    generated_anchors=r"user-content-fn.+",
    prepare=_prepare,
)
