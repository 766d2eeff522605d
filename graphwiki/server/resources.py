"""The resources: an overview and a map of each wiki, and every page."""

import re
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from mcp import types

from graphwiki.errors import NotFoundError
from graphwiki.replies.pages import warning
from graphwiki.server.live import LiveWiki
from graphwiki.text import inline

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

PAGES_PER_LIST = 250
_COMPLETIONS = 100
_SUMMARIES = {
    "overview": "The wiki's index page, its sections with page counts, and its central pages.",
    "entities-map": "The wiki's main entities by cluster, and how they connect.",
}


def is_summary(live: LiveWiki, uri: str) -> bool:
    return uri.startswith(live.uri_prefix) and uri.removeprefix(live.uri_prefix) in _SUMMARIES


def summaries(live: LiveWiki) -> list[types.Resource]:
    return [
        types.Resource(
            uri=live.uri_prefix + name,
            name=f"{live.label} {name}".strip(),
            description=about,
            mime_type="text/markdown",
        )
        for name, about in _SUMMARIES.items()
    ]


def pages_from(wiki: "Wiki", start: int) -> tuple[list[types.Resource], int | None]:
    """One list's worth of pages, and where the next starts if there is one."""
    pages = wiki.pages(start=start, limit=PAGES_PER_LIST)
    listed = [
        types.Resource(
            uri=page.url,
            name=page.title,
            description="".join(f"({mark}) " for mark in page.marks) + (page.summary or page.title),
            mime_type="text/plain",
        )
        for page in pages
    ]
    return listed, start + len(pages) if start + len(pages) < pages.total else None


def page_template(live: LiveWiki) -> types.ResourceTemplate:
    name = f"{live.label} page".strip()
    return types.ResourceTemplate(
        uri_template=live.uri_prefix + "page/{+path}", name=name, mime_type="text/plain"
    )


def paths_starting(wiki: "Wiki", typed: str) -> types.Completion:
    """The template leaves its value as it is, so what would end or change a URI's path is encoded."""
    pages, start = wiki.pages(typed.rpartition("/")[0]), unquote(typed).lower()
    paths = [
        inline(re.sub("[%#?]", lambda mark: quote(mark[0]), page.path))
        for page in pages
        if page.path.lower().startswith(start)
    ]
    return types.Completion(values=paths[:_COMPLETIONS], total=len(paths), has_more=len(paths) > _COMPLETIONS)


def read(
    live: LiveWiki, wiki: "Wiki", uri: str
) -> list[types.TextResourceContents | types.BlobResourceContents]:
    if is_summary(live, uri):
        from graphwiki.replies.overview import entities_map, overview

        text = overview(wiki) if uri.endswith("overview") else entities_map(wiki)
        return [types.TextResourceContents(uri=uri, mime_type="text/markdown", text=text)]
    if "://" not in uri:
        raise NotFoundError(
            f"{uri[:200]!r} is not a resource's URI. List the resources, or use get_wiki_page."
        )
    try:
        document = wiki.page(re.sub("[#?]", lambda mark: quote(mark[0]), uri))  # as in C#.md
    except NotFoundError:
        document = wiki.page(uri.partition("#")[0])
    texts = [document.text, warning(document).strip()] if document.marks else [document.text]
    return [types.TextResourceContents(uri=uri, mime_type="text/plain", text=text) for text in texts]
