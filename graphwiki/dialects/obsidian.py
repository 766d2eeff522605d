"""Obsidian vaults and Foam workspaces."""

from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.syntax import blanked, rewrite
from graphwiki.model import without_suffix


def _published_route(path: str, fields: Fields) -> str:
    return fields.get("permalink", without_suffix(path)).strip("/").replace(" ", "+")


def _without_comments(text: str) -> str:
    return rewrite(text, r"%%(?s:.*?)%%", blanked)


OBSIDIAN = Dialect(
    name="obsidian",
    markers=(".obsidian", ".foam", ".vscode/foam.json"),
    route=_published_route,
    prepare=_without_comments,
    headings_by_text=True,
    inline_tags=True,
    links_by_name=True,
)
