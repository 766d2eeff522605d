"""Markdown as GitHub shows it, in a repository or in a repository's wiki."""

from collections.abc import Iterator

from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.project import Project
from graphwiki.dialects.site import Site
from graphwiki.model import file_stem

_GENERATED_ANCHORS = r"L\d+(?:C\d+)?(?:-L\d+(?:C\d+)?)?|readme|user-content-.+"


def _wiki_route(path: str, fields: Fields, site: Site) -> str:
    return file_stem(path).replace(" ", "-")


def _wiki_title(stem: str) -> str:
    return stem.replace("-", " ")


def _wiki_sites(project: Project) -> Iterator[Site]:
    """A wiki is cloned from a .wiki.git URL. Docsify's sidebar differs from ours only in case."""
    is_clone = project.top.endswith(".wiki") or ".wiki.git" in project.text(".git/config")
    if is_clone or (project.marker != "Home.md" and project.marker in project.names_in("")):
        yield project.site("")


GITHUB = Dialect(
    name="github",
    unpublished=("_drafts/",),
    has_wikilinks=True,
    generated_anchors=_GENERATED_ANCHORS,
    anchors_ignore_case=True,
    has_maths=True,
)

GITHUB_WIKI = Dialect(
    name="github-wiki",
    markers=("_Sidebar.md", "_Footer.md", "Home.md"),
    sites=_wiki_sites,
    route=_wiki_route,
    title_from_name=_wiki_title,
    has_wikilinks=True,
    text_before_pipe=True,
    links_by_name=True,
    generated_anchors=_GENERATED_ANCHORS,
    anchors_ignore_case=True,
    has_maths=True,
)
