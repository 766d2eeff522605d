"""The one resolver. It gives the graph its edges and lint its findings."""

import re
from urllib.parse import unquote

from graphwiki.dialects.site import Site
from graphwiki.dialects.sites import Sites, place_in
from graphwiki.dialects.syntax import ANY_ID, TEMPLATED
from graphwiki.links.by_name import ByName
from graphwiki.links.by_path import PROJECT_ALIAS, ByPath
from graphwiki.links.by_source import BySource
from graphwiki.links.by_url import ByUrl, is_attachment
from graphwiki.links.directory import Directory
from graphwiki.links.target import BROKEN, UNCHECKED, Target, Verdict, spellings
from graphwiki.model import BY_NAME, Link, LinkStyle, folder_of, is_page_name, is_under
from graphwiki.text import composed

_TEMPLATED = re.compile(rf"\{{[{{%]|\$\{{|<%|\{{\w++\}}|^[@$](?!site/)\w++/|{TEMPLATED}")
_PLAIN_NAME = re.compile(r"[\w./-]+", re.ASCII).fullmatch
_MARKDOWN = LinkStyle.MARKDOWN


class Resolver:
    """Resolves links against one set of files, and remembers its answers."""

    def __init__(self, sites: Sites, directory: Directory) -> None:
        self._sites = sites
        self._directory = directory
        self._files = directory.listing.pages
        self._by_name = ByName(sites, directory)
        self._by_path = ByPath(sites, directory, self._by_name)
        self._by_url = ByUrl(sites, directory, self._by_path)
        self.sources, self.by_source = sites.sources, BySource(sites, directory)
        self._has_sources = bool(sites.sources.paths or sites.sources.has_unseen)
        every = (*sites.found, sites.rest)
        self._depends_on_page = any(site.dialect.links_are_urls for site in every)
        self._depends_on_name = any(
            site.languages.written_in == "suffix" and site.languages.codes[1:] for site in every
        )
        self._known: dict[tuple[str, str, int, bool], Target] = {}

    def resolve(self, source: str, link: Link) -> Target:
        """The file that a link on the page `source` leads to. Its fragment is not looked at."""
        written = link.target.partition("#")[0]
        if not written or written[0] == "?":
            return Target(source)
        if (
            link.style is _MARKDOWN
            and _PLAIN_NAME(written)
            and (beside := source[: source.rfind("/") + 1] + written) in self._files
            and not self._depends_on_name
        ):
            return Target(beside)  # most links, so these are not worth remembering
        is_own = self._depends_on_name or (self._depends_on_page and written[0] != "/")
        target = self._known.get(
            key := (source if is_own else source.rpartition("/")[0], written, link.style, link.is_citation)
        )
        if target is None:
            target = self._page_or_source(source, written.rstrip(), link)
            is_templated = target.verdict is Verdict.BROKEN and _TEMPLATED.search(written)
            target = self._known[key] = UNCHECKED if is_templated else target
        return target

    def page_at(self, source: str, link: Link) -> str | None:
        """The page that a link leads to, if it leads to one that is served."""
        path = self.resolve(source, link).path
        return path if path in self._directory.pages else None

    def _page_or_source(self, source: str, written: str, link: Link) -> Target:
        """A `sources` entry means a source if it can, and any other link a page."""
        if link.style is LinkStyle.SOURCE and "://" in written:
            return UNCHECKED
        target = self._resolve(source, written, link.style)
        if not self._has_sources or (target.path and not link.is_citation):
            return target
        by_name = link.is_citation or link.style in BY_NAME
        in_sources = self.by_source.resolve(source, composed(unquote(written)), by_name=by_name)
        return in_sources if in_sources and (in_sources.path or not target.path) else target

    def _entry(self, source: str, path: str, site: Site) -> Target:
        """From the page, else from the root. A bare word is a description, and not a page's name."""
        if not re.search(r"/|\.\w+$", path):
            return BROKEN
        beside, from_root = (
            spellings(place_in(self._sites.place(each), path)) for each in (folder_of(source), "")
        )
        places = [*beside, *from_root] if path[0] != "/" else from_root
        return self._by_path.first_file(places) or self._by_path.missing(
            site, [*places, place_in(site.top, path)]
        )

    def _resolve(self, source: str, written: str, style: LinkStyle) -> Target:
        site, path = self._sites.of(source), composed(unquote(written.partition("?")[0]))
        if not path:
            return UNCHECKED
        if style is LinkStyle.SOURCE:
            return self._entry(source, path.replace("\\", "/"), site)
        if style in BY_NAME:
            return self._named(source, written, style, site)
        if style is LinkStyle.ID:
            return self._page_with_id(path, site) or (
                UNCHECKED if site.is_guess or site.generates(f"#{path}") else BROKEN
            )
        if style is LinkStyle.OWN_URL:
            route = next(iter(self._sites.routes_at(path, site)), None)
            return (
                UNCHECKED if route is None else self._by_url.resolve(source, f"/{route}", site, is_whole=True)
            )
        if style is LinkStyle.MARKDOWN:
            target = self._linked(source, path, site)
            if target.verdict is Verdict.BROKEN and "%" in written:
                # Some tools keep the escapes in file names.
                escaped = self._linked(source, written, site)
                return escaped if escaped.path else target
            return target
        is_include = style is LinkStyle.INCLUDE
        target = self._by_path.resolve(source, path, site, is_include=is_include)
        if target.verdict is not Verdict.BROKEN:
            return target
        is_checked = site.dialect.checks_includes or not is_include
        if is_include and is_checked and not site.dialect.link_hooks:
            return target  # only Hugo finds an included page by its name
        named = self._by_name.resolve(folder_of(source), path, site)
        return named if named is not BROKEN else target if is_checked else UNCHECKED

    def _linked(self, source: str, path: str, site: Site) -> Target:
        if site.dialect.links_are_urls and not is_page_name(path) and not PROJECT_ALIAS.match(path):
            target = self._by_url.resolve(source, path, site)
            if target.verdict is Verdict.BROKEN and site.dialect.links_by_name:
                named = self._by_name.resolve(folder_of(source), path, site)
                return target if named is BROKEN else named
            return target
        target = self._by_path.resolve(source, path, site)
        if (
            target.verdict is Verdict.BROKEN
            and site is self._sites.rest
            and self._may_be_for_a_site(source, path)
        ):
            return UNCHECKED
        if (
            target.verdict is Verdict.BROKEN
            and site.dialect.shared_ids == "labels"
            and not is_page_name(path)
        ):
            return self._page_with_id(path, site) or (UNCHECKED if site.generates(f"#{path}") else target)
        return target

    def _may_be_for_a_site(self, source: str, path: str) -> bool:
        """A project's other pages may be pasted into its site, or be samples of one."""
        sites = [site for site in self._sites.found if is_under(self._sites.place(source), site.top)]
        if path.startswith("/") and not is_attachment(path):
            return any(site.dialect.links_are_urls for site in sites)
        codes = {code for site in sites for code in site.languages.codes}
        return len(codes) > 1 and not codes.isdisjoint(re.split("[/.]", source))

    def _named(self, source: str, written: str, style: LinkStyle, site: Site) -> Target:
        target = self._by_name.resolve(folder_of(source), written.replace("\\", "/"), site)
        if target is not BROKEN:
            return target
        if style is LinkStyle.RELATED:
            return UNCHECKED if "://" in written else self._linked(source, composed(unquote(written)), site)
        is_fault = site.dialect.has_wikilinks and not site.dialect.links_make_pages
        return BROKEN if is_fault and not site.generates(written.strip("/")) else UNCHECKED

    def _page_with_id(self, name: str, site: Site) -> Target | None:
        parts = name.split(".")[:20]
        # An API page stands for all that is in its module.
        for each in (name, *(".".join(parts[:end]) + ANY_ID for end in range(len(parts), 0, -1))):
            for path in self._directory.pages_with_id(each):
                if self._sites.of(path).top == site.top:
                    return Target(path)
        return None
