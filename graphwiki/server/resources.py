"""The resources: an overview and a map of each wiki, and every page."""

from typing import TYPE_CHECKING

from mcp import types

from graphwiki.errors import NotFoundError
from graphwiki.server.live import LiveWiki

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
            uri=page.url, name=page.title, description=page.summary or page.title, mime_type="text/plain"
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
    pages = wiki.pages(typed.rpartition("/")[0])
    paths = [page.path for page in pages if page.path.lower().startswith(typed.lower())]
    return types.Completion(values=paths[:_COMPLETIONS], total=len(paths), has_more=len(paths) > _COMPLETIONS)


def read(live: LiveWiki, wiki: "Wiki", uri: str) -> types.TextResourceContents:
    if is_summary(live, uri):
        from graphwiki.replies.describing import entities_map, overview

        text = overview(wiki) if uri.endswith("overview") else entities_map(wiki)
        return types.TextResourceContents(uri=uri, mime_type="text/markdown", text=text)
    if "://" not in uri:
        raise NotFoundError(
            f"{uri[:200]!r} is not a resource's URI. List the resources, or use get_wiki_page."
        )
    return types.TextResourceContents(
        uri=uri, mime_type="text/plain", text=wiki.page(uri.partition("#")[0]).text
    )
