"""Checking every link of a corpus, down to its anchor."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from graphwiki.links.corpus import Corpus
from graphwiki.links.target import Target, Verdict
from graphwiki.model import Link, LinkStyle, Wiring, is_page_name
from graphwiki.text import composed, folded, loose

_HOOK_PAGES = 10
_TEMPLATED_FRAGMENT = re.compile(r"\{[{%]|\$\{|^[/!]")


class CheckedLink(NamedTuple):
    source: str
    link: Link
    target: Target


@dataclass
class LinkCheck:
    checked: int = 0
    unchecked: int = 0
    broken: list[CheckedLink] = field(default_factory=list)
    dead_anchors: list[CheckedLink] = field(default_factory=list)
    doubtful: list[CheckedLink] = field(default_factory=list)
    """Links that work, but are ambiguous or in the wrong letter case."""


def fragment_of(link: Link) -> str:
    fragment = link.target.partition("#")[2]
    if link.style == LinkStyle.WIKI:
        return fragment.strip()
    return composed(unquote(fragment.partition(":~:")[0])) if "%" in fragment or ":" in fragment else fragment


def check_links(corpus: Corpus, sources: list[str]) -> LinkCheck:
    check, resolver, anchors = LinkCheck(), corpus.resolver, _Anchors(corpus)
    for source in sources:
        wiring = anchors.wirings[source]
        check.unchecked += wiring.external_links
        for link in wiring.links:
            target = resolver.resolve(source, link)
            if target.verdict is Verdict.BROKEN:
                check.broken.append(CheckedLink(source, link, target))
            elif target.verdict is Verdict.UNCHECKED:
                check.unchecked += 1
                continue
            elif "#" in link.target and target.path in corpus.pages:
                exists = anchors.exists(source, link, target.path)
                if exists is None:
                    check.unchecked += 1
                    continue
                if not exists:
                    check.dead_anchors.append(CheckedLink(source, link, target))
            check.checked += 1
            if target.rivals or target.is_miscased:
                check.doubtful.append(CheckedLink(source, link, target))
    if corpus.site.dialect.link_hooks:
        _excuse_hooks(check, anchors.wirings)
    return check


def _excuse_hooks(check: LinkCheck, wirings: dict[str, Wiring]) -> None:
    """A bare word that many pages give as a destination is the site's own convention, not a slip."""
    pages_using = Counter(
        word
        for wiring in wirings.values()
        for word in {
            link.target for link in wiring.links if link.style == LinkStyle.MARKDOWN and link.target.isalpha()
        }
    )
    broken = [each for each in check.broken if pages_using[each.link.target] < _HOOK_PAGES]
    excused = len(check.broken) - len(broken)
    check.broken, check.checked, check.unchecked = broken, check.checked - excused, check.unchecked + excused


def _as_written(name: str) -> str:
    """Wikilinks name a heading by its text, whose punctuation they may drop, and a block by its id."""
    return folded(name) if name.startswith("^") else loose(name)


class _Anchors:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.wirings = {path: corpus.wiring(path) for path in corpus.pages}
        self._ids: dict[str, frozenset[str]] = {}
        self._written_names: dict[str, frozenset[str]] = {}

    def exists(self, source: str, link: Link, path: str) -> bool | None:
        """Whether the page has the link's anchor. None if it takes in a page that cannot be seen."""
        fragment = fragment_of(link)
        if not fragment or self._has(path, fragment, link):
            return True
        included, is_complete = self._included(path)
        # A partial's own anchors are looked for in the pages that it becomes part of.
        hosts = self._hosts.get(path, []) if path == source else []
        others = [*included, *hosts, *(part for host in hosts for part in self._included(host)[0])]
        if any(self._has(other, fragment, link) for other in others):
            return True
        return False if is_complete and not _TEMPLATED_FRAGMENT.search(fragment) else None

    def _has(self, path: str, fragment: str, link: Link) -> bool:
        if path not in self._ids:
            self._ids[path] = frozenset(self.wirings[path].anchors)
        ids = self._ids[path]
        if fragment in ids:
            return True
        dialect = self._corpus.site.dialect_of(path)
        if dialect.anchors_ignore_case and fragment.lower() in ids:
            return True
        if link.style in (LinkStyle.WIKI, LinkStyle.RELATED) or dialect.headings_by_text:
            if path not in self._written_names:
                self._written_names[path] = frozenset(
                    map(_as_written, (*self._corpus.pages[path].headings, *ids))
                )
            names, chain = self._written_names[path], filter(str.strip, fragment.split("#"))
            if _as_written(fragment) in names or names.issuperset(map(_as_written, chain)):
                return True
        is_generated = dialect.generated_anchors and re.fullmatch(dialect.generated_anchors, fragment)
        return bool(is_generated) or (fragment.lower() == "top" and link.style != LinkStyle.WIKI)

    def _included(self, path: str) -> tuple[list[str], bool]:
        """The pages pasted into this one at any depth, and whether those are all of them."""
        found, is_complete = [path], True
        for page in found:
            for part in self._parts.get(page, ()):
                is_complete &= part is not None
                if part is not None and part not in found:
                    found.append(part)
        return found[1:], is_complete

    @cached_property
    def _parts(self) -> dict[str, list[str | None]]:
        resolver = self._corpus.resolver
        parts: dict[str, list[str | None]] = defaultdict(list)
        for source, wiring in self.wirings.items():
            for link in wiring.links:
                if link.style == LinkStyle.INCLUDE:
                    path = resolver.resolve(source, link).path
                    if path in self._corpus.pages:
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
