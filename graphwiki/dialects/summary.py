"""The `SUMMARY.md` that mdBook and GitBook have for a table of contents."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from graphwiki.dialects.project import NavigationEntry, Project


def read_summary(project: Project, content: str) -> None:
    file = project.place(f"{content}/SUMMARY.md")
    # It is a page too, whose links are checked as any page's are.
    project.navigation += [
        NavigationEntry(file, 0, unquote(target), "file", project.place(content), title, depth)
        for target, title, depth in _chapters(project.text(file))
    ]


@lru_cache(maxsize=16)
def _chapters(text: str) -> list[tuple[str, str, int]]:
    return list(_links(text)) if text else []


def _links(text: str) -> Iterator[tuple[str, str, int]]:
    import pyromark

    depth, target, title = 0, "", ""
    event: Any
    for event in pyromark.events(text):
        ((kind, details),) = event.items() if isinstance(event, dict) else (("", ""),)
        if kind in ("Text", "Code"):
            title += details
        elif kind in ("Start", "End") and "List" in details and isinstance(details, dict):
            depth += 1 if kind == "Start" else -1
        elif kind == "Start" and isinstance(details, dict) and "Link" in details:
            target, title = details["Link"]["dest_url"], ""
        elif kind == "End" and details == "Link" and target:
            yield target, title, max(depth, 1)
