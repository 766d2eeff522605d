"""Pages' public URLs, and the way back from a URL to its page."""

import re
from urllib.parse import quote, unquote

from graphwiki.dialects.site import Site
from graphwiki.dialects.slugs import url_path
from graphwiki.links.directory import Directory, route_key
from graphwiki.model import Page, is_under
from graphwiki.text import composed


class Urls:
    def __init__(self, site: Site, directory: Directory, base_url: str, uri_prefix: str) -> None:
        self._site = site
        self._directory = directory
        self._page_uri = f"{uri_prefix}page/"
        # A base URL may be given without the site's base path.
        base, given = site.dialect.base, url_path(base_url)
        self._site_url = (
            base_url + base.removeprefix(given) if base_url and is_under(base, given) else base_url
        )

    def of(self, page: Page, anchor: str = "") -> str:
        """The page's public URL, or its `wiki://` URI where the site does not publish it."""
        fragment = f"#{quote(anchor)}" if anchor else ""
        is_published = self._site_url and page.routes and not page.is_unpublished
        if not is_published or self._directory.page_at_route(route_key(page.routes[0])) != page.path:
            return f"{self._page_uri}{quote(page.path)}{fragment}"
        route = page.routes[0]
        if not self._site.dialect.content:
            # Without a generator, the base URL is that of the served folder and not of its repository.
            route = route.removeprefix(self._site.offset + "/")
        return f"{self._site_url}/{quote(route, safe='/+@')}{fragment}"

    def page_at(self, url: str) -> str | None:
        """The path that a URL given by `of`, or a link on the public site, stands for."""
        url = re.split("[#?]", url, maxsplit=1)[0]
        if url.startswith(self._page_uri):
            return unquote(url.removeprefix(self._page_uri))
        if not (self._site_url and is_under(url, self._site_url)):
            return None
        route = route_key(composed(unquote(url.removeprefix(self._site_url))))
        return self._directory.page_at_route(route) or self._directory.page_at_route(
            route_key(self._site.from_top(route))
        )
