"""Pages' public URLs, and the way back from a URL to its page."""

import re
from collections.abc import Callable
from urllib.parse import quote, unquote

from graphwiki.dialects.sites import Sites
from graphwiki.links.directory import Directory, route_key
from graphwiki.model import Page
from graphwiki.text import composed


class Urls:
    def __init__(
        self, sites: Sites, directory: Directory, uri_prefix: str, is_unlisted: Callable[[str], bool]
    ) -> None:
        self._is_unlisted = is_unlisted
        self._sites = sites
        self._directory = directory
        self._page_uri = f"{uri_prefix}page/"

    def of(self, page: Page, anchor: str = "") -> str:
        """The page's public URL, or its `wiki://` URI where the site does not publish it."""
        fragment, sites = f"#{quote(anchor)}" if anchor else "", self._sites
        if (
            sites.base_url
            and page.routes
            and not (page.is_unpublished or self._is_unlisted(page.path))
            and sites.of(page.path).top == sites.main.top
        ):
            route = page.routes[0]
            if self._directory.page_at_route(route_key(route), sites, sites.main) == page.path:
                url, prefix = next((each for each in sites.given_urls if route.startswith(each[1])), ("", ""))
                if url:
                    path = quote(route.removeprefix(prefix), safe="/+@#")
                    return f"{url}/{path}{'' if '#' in path else fragment}"
        return f"{self._page_uri}{quote(page.path)}{fragment}"

    def page_at(self, url: str) -> str | None:
        """The path that a URL given by `of`, or a link on the public site, stands for."""
        url = re.split(r"#(?!/)|\?", url, maxsplit=1)[0]
        if url.startswith(self._page_uri):
            return unquote(url.removeprefix(self._page_uri))
        sites = self._sites
        routes = map(route_key, sites.routes_at(composed(unquote(url)), sites.main))
        return next(
            filter(None, (self._directory.page_at_route(each, sites, sites.main) for each in routes)), None
        )
