"""Markdown as GitHub shows it, in a repository or in a repository's wiki."""

from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.model import file_stem

_GENERATED_ANCHORS = r"L\d+(?:C\d+)?(?:-L\d+(?:C\d+)?)?|readme|user-content-.+"


def _wiki_route(path: str, fields: Fields) -> str:
    return file_stem(path).replace(" ", "-")


GITHUB = Dialect(
    name="github",
    unpublished=(("_drafts/",),),
    generated_anchors=_GENERATED_ANCHORS,
    anchors_ignore_case=True,
)

GITHUB_WIKI = Dialect(
    name="github-wiki",
    markers=("_Sidebar.md", "_Footer.md"),
    route=_wiki_route,
    generated_anchors=_GENERATED_ANCHORS,
    anchors_ignore_case=True,
    text_before_pipe=True,
    links_by_name=True,
)
