"""Whether a link's fragment names something in the page that it leads to."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import unquote

from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.sites import Sites
from graphwiki.dialects.syntax import ANY_ID
from graphwiki.links.resolver import Resolver
from graphwiki.model import BY_NAME, Heading, Link, LinkStyle, Wiring, is_page_name
from graphwiki.tables.table import Table
from graphwiki.text import composed, folded, loose

_PAGES_REMEMBERED = 2_000
_TEMPLATED_FRAGMENT = re.compile(r"\{[{%]|\$\{|^[/!]")


def fragment_of(link: Link) -> str:
    fragment = link.target.partition("#")[2]
    if link.style in (LinkStyle.WIKI, LinkStyle.PROPERTY):
        return fragment.strip()
    return composed(unquote(fragment.partition(":~:")[0])) if "%" in fragment or ":" in fragment else fragment


def _as_written(name: str) -> str:
    """Wikilinks name a heading by its text, whose punctuation they may drop, and a block by its id."""
    return folded(name) if name.startswith("^") else loose(name)


class _PageAnchors:
    """The ids of one page, each with its heading if it has one."""

    def __init__(self, wiring: Wiring, dialect: Dialect) -> None:
        self.dialect = dialect
        self._headings = wiring.headings[::-1]
        self._by_id: dict[str, Heading | None] = dict.fromkeys(wiring.anchors)
        self.open_ended = tuple(id_[:-1] for id_ in wiring.anchors if id_.endswith(ANY_ID))
        """How the ids start that only the build knows."""
        self._by_id.update([(heading.anchor, heading) for heading in self._headings])

    @cached_property
    def _by_text(self) -> dict[str, Heading | None]:
        by_id = {_as_written(id_): heading for id_, heading in self._by_id.items()}
        return by_id | {_as_written(heading.text): heading for heading in self._headings}

    def find(self, fragment: str, link: Link) -> tuple[bool, Heading | None]:
        for id_ in (fragment, fragment.lower()) if self.dialect.anchors_ignore_case else (fragment,):
            if id_ in self._by_id:
                return True, self._by_id[id_]
        if link.style in BY_NAME or self.dialect.headings_by_text:
            chain = [_as_written(part) for part in fragment.split("#") if part.strip()]
            for names in ([_as_written(fragment)], chain):
                if all(name in self._by_text for name in names):
                    return True, self._by_text[names[-1]] if names else None
        return False, None


class AnchorFinder:
    """Looks fragments up in the pages of a wiki, of which those in `including` paste in others."""

    def __init__(
        self, wirings: Table[Wiring], including: Sequence[str], sites: Sites, resolver: Resolver
    ) -> None:
        self._wirings = wirings
        self._including = including
        self._sites = sites
        self._resolver = resolver
        self._anchors: dict[str, _PageAnchors] = {}
        self._families: dict[tuple[str, bool], tuple[list[str], bool]] = {}

    def _of(self, path: str) -> _PageAnchors:
        if path not in self._anchors:
            if len(self._anchors) > _PAGES_REMEMBERED:
                self._anchors.clear()
            self._anchors[path] = _PageAnchors(self._wirings[path], self._sites.of(path).dialect)
        return self._anchors[path]

    def heading(self, link: Link, path: str) -> Heading | None:
        """The heading of the page at `path` that the link names."""
        return self._of(path).find(fragment, link)[1] if (fragment := fragment_of(link)) else None

    def exists(self, source: str, link: Link, path: str) -> bool | None:
        """Whether the page has the link's anchor. None if it takes in a page that cannot be seen."""
        fragment = fragment_of(link)
        if not fragment or self._has(path, fragment, link):
            return True
        others, is_complete = self._family(path, is_own_link=path == source)
        if any(self._has(other, fragment, link) for other in others):
            return True
        is_complete &= not any(fragment.startswith(self._of(each).open_ended) for each in (path, *others))
        return False if is_complete and not _TEMPLATED_FRAGMENT.search(fragment) else None

    def hosts_of(self, path: str) -> list[str]:
        """The pages that this one is pasted into."""
        return self._hosts.get(path, [])

    def _has(self, path: str, fragment: str, link: Link) -> bool:
        anchors = self._of(path)
        generated = anchors.dialect.generated_anchors
        return (
            anchors.find(fragment, link)[0]
            or bool(generated and re.fullmatch(generated, fragment))
            or (fragment.lower() == "top" and link.style != LinkStyle.WIKI)
        )

    def _family(self, path: str, is_own_link: bool) -> tuple[list[str], bool]:
        """The other pages that are shown together with this one, and whether those are all of them."""
        if (path, is_own_link) not in self._families:
            included, is_complete = self._included([path])
            # A partial's own anchors are looked for in the pages that it becomes part of.
            hosts = self._included(self.hosts_of(path))[0] if is_own_link else []
            self._families[path, is_own_link] = [*included[1:], *hosts], is_complete
        return self._families[path, is_own_link]

    def _included(self, paths: list[str]) -> tuple[list[str], bool]:
        """These pages with those pasted into them at any depth, and whether all could be seen."""
        found, seen, is_complete = list(paths), set(paths), True
        for page in found:
            for part in self._parts.get(page, ()):
                is_complete &= part is not None
                if part is not None and part not in seen:
                    seen.add(part)
                    found.append(part)
        return found, is_complete

    @cached_property
    def _parts(self) -> dict[str, list[str | None]]:
        parts: dict[str, list[str | None]] = defaultdict(list)
        include = LinkStyle.INCLUDE
        for source in self._including:
            for link in self._wirings[source].links:
                if link.style is include:
                    path = self._resolver.resolve(source, link).path
                    if path in self._wirings:
                        parts[source].append(path)
                    elif is_page_name(link.target):
                        parts[source].append(None)
        return parts

    @cached_property
    def _hosts(self) -> dict[str | None, list[str]]:
        hosts: dict[str | None, list[str]] = defaultdict(list)
        for host, parts in self._parts.items():
            for part in parts:
                hosts[part].append(host)
        return hosts
