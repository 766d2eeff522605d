"""The one resolver. It gives the graph its edges and lint its findings."""

import re
from pathlib import Path
from urllib.parse import unquote

from graphwiki.dialects.site import Site
from graphwiki.links.by_name import ByName
from graphwiki.links.by_path import ByPath
from graphwiki.links.directory import Directory
from graphwiki.links.target import BROKEN, UNCHECKED, Target
from graphwiki.model import BY_NAME, Link, LinkStyle, folder_of
from graphwiki.text import composed

_TEMPLATED = re.compile(r"\{[{%]|\$\{|<%|\{\w++\}|^[@$]\w++/|^~/")
_PLAIN_NAME = re.compile(r"[\w./-]+", re.ASCII).fullmatch
_MARKDOWN = LinkStyle.MARKDOWN


class Resolver:
    """Resolves links against one set of files, and remembers its answers."""

    def __init__(self, root: Path, site: Site, directory: Directory) -> None:
        self._site = site
        self._directory = directory
        self._files = directory.listing.pages
        self._by_name = ByName(root, site, directory)
        self._by_path = ByPath(site, directory, self._by_name)
        self._depends_on_page = site.dialect.links_are_urls
        self._known: dict[tuple[str, str, int], Target] = {}

    def resolve(self, source: str, link: Link) -> Target:
        """The file that a link on the page `source` leads to. Its fragment is not looked at."""
        written = link.target.partition("#")[0]
        if not written or written[0] == "?":
            return Target(source)
        if (
            link.style is _MARKDOWN
            and _PLAIN_NAME(written)
            and (beside := source[: source.rfind("/") + 1] + written) in self._files
        ):
            return Target(beside)  # most links, so these are not worth remembering
        origin = source if self._depends_on_page and written[0] != "/" else source.rpartition("/")[0]
        target = self._known.get(key := (origin, written, link.style))
        if target is None:
            target = self._known[key] = self._resolve(source, written.rstrip(), link.style)
        return target

    def page_at(self, source: str, link: Link) -> str | None:
        """The page that a link leads to, if it leads to one that is served."""
        path = self.resolve(source, link).path
        return path if path in self._directory.pages else None

    def _resolve(self, source: str, written: str, style: LinkStyle) -> Target:
        dialect, path = self._site.dialect_of(source), composed(unquote(written.partition("?")[0]))
        if not path:
            return UNCHECKED
        if style == LinkStyle.MARKDOWN:
            target = self._by_path.resolve(source, path, dialect)
        elif style in BY_NAME:
            target = self._by_name.resolve(folder_of(source), written.replace("\\", "/"), dialect)
            if target is BROKEN and style == LinkStyle.RELATED:
                target = UNCHECKED if "://" in written else self._by_path.resolve(source, path, dialect)
        else:
            in_content = path.removeprefix("@site/").removeprefix(dialect.content + "/")
            target = self._by_name.resolve(folder_of(source), in_content, dialect)
        if target is BROKEN and (style == LinkStyle.INCLUDE or _TEMPLATED.search(written)):
            return UNCHECKED
        return target
