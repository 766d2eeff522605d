"""Checking every link of a corpus, down to its anchor."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from graphwiki.corpus.corpus import Corpus
from graphwiki.dialects.mdx import possible_ids
from graphwiki.dialects.site import Site
from graphwiki.links.anchors import fragment_of
from graphwiki.links.target import Target, Verdict
from graphwiki.lint.beyond import Beyond
from graphwiki.lint.conventions import from_another_folder, may_be_conventional, unknown_forms
from graphwiki.lint.unbuilt import why_dead
from graphwiki.model import Link, LinkStyle, Wiring


class CheckedLink(NamedTuple):
    source: str
    link: Link
    target: Target
    cause: str = ""
    """Why it is dead, although its file is there."""


@dataclass
class LinkCheck:
    checked: int = 0
    external: int = 0
    unchecked: list[CheckedLink] = field(default_factory=list)
    """Local links of which nothing can be said."""
    broken: list[CheckedLink] = field(default_factory=list)
    dead_anchors: list[CheckedLink] = field(default_factory=list)
    doubtful: list[CheckedLink] = field(default_factory=list)
    """Links that work, but are ambiguous or in the wrong letter case."""
    unusual: list[tuple[str, Link]] = field(default_factory=list)
    """Links, sound or not, whose form may be a convention."""
    unknown_forms: dict[tuple[str, str], list[CheckedLink]] = field(default_factory=dict)
    looked_beyond: bool = False

    def excuse(self, links: set[CheckedLink]) -> None:
        excused = [each for each in self.broken if each in links]
        self.broken = [each for each in self.broken if each not in links]
        self.unchecked += excused
        self.checked -= len(excused)


def check_links(corpus: Corpus, sources: list[str]) -> LinkCheck:
    if len(sources) == len(corpus.pages):
        checker = _Checker(corpus)
        check = whole = checker.check_pages(corpus.wirings.items())
        checker.check_navigation()
    else:
        check = _Checker(corpus).check_pages((path, corpus.wirings[path]) for path in sources)
        # A convention shows only in the whole wiki.
        whole = _Checker(corpus).check_pages(corpus.wirings.items()) if check.broken else check
    missing = [each for each in whole.broken if not each.cause]
    check.unknown_forms = unknown_forms(
        corpus, [each for each in missing if may_be_conventional(each.link)], whole.unusual
    )
    if misplaced := from_another_folder(corpus, missing):
        check.unknown_forms["", "paths to pages that are in another folder"] = misplaced
    check.excuse({each for links in check.unknown_forms.values() for each in links})
    return check


class _Checker:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._check = LinkCheck()
        self._beyond = Beyond(corpus)
        self._anchors = corpus.anchor_finder()
        self._possible_ids = cache(lambda path: possible_ids(corpus.page_tables.texts[path].decode()))

    def check_pages(self, wirings: Iterable[tuple[str, Wiring]]) -> LinkCheck:
        corpus, check = self._corpus, self._check
        resolve, pages = corpus.resolver.resolve, set(corpus.pages)
        has_sources = bool(corpus.sites.sources.paths)
        for source, wiring in wirings:
            check.external += len(wiring.external_links)
            check.checked += len(wiring.links)
            site = corpus.sites.of(source)
            has_build = site.dialect.has_sidebar and not site.is_guess and corpus.is_built(source)
            for link in wiring.links:
                target = resolve(source, link)
                if link.is_citation and (link.style is LinkStyle.SOURCE or (has_sources and not target.path)):
                    check.checked -= 1  # another rule judges these
                    continue
                if not target.path:
                    self._look_further(CheckedLink(source, link, target), site)
                elif has_build and (cause := why_dead(corpus, source, link, target, site)):
                    self._note(check.broken, CheckedLink(source, link, target, cause))
                elif "#" in link.target and target.path in pages:
                    self._check_anchor(source, link, target)
                if target.rivals or target.is_miscased:
                    check.doubtful.append(CheckedLink(source, link, target))
                if may_be_conventional(link):
                    check.unusual.append((source, link))
        return check

    def check_navigation(self) -> None:
        sites, navigation = self._corpus.sites, self._corpus.navigation
        for entry, target in navigation.resolved():
            if entry.line:
                self._check.checked += 1
                if not target.path:
                    link = Link(entry.target, LinkStyle.NAVIGATION, entry.line)
                    site = sites.of(navigation.source_of(entry))
                    self._look_further(CheckedLink(sites.path(entry.file), link, target), site)

    def _look_further(self, each: CheckedLink, site: Site) -> None:
        """For a link that leads to nothing that is served."""
        verdict = each.target.verdict
        if verdict is Verdict.BROKEN:
            verdict = self._beyond.verdict(site, each.target)
            self._check.looked_beyond = self._beyond.was_needed
        if verdict is Verdict.BROKEN:
            self._note(self._check.broken, each)
        elif verdict is Verdict.UNCHECKED or "#" in each.link.target:  # a file out there is not read
            self._note(self._check.unchecked, each)

    def _check_anchor(self, source: str, link: Link, target: Target) -> None:
        if not (exists := self._anchors.exists(source, link, target.path)):
            is_dead = exists is False and fragment_of(link) not in self._possible_ids(target.path)
            among = self._check.dead_anchors if is_dead else self._check.unchecked
            self._note(among, CheckedLink(source, link, target))

    def _note(self, among: list[CheckedLink], each: CheckedLink) -> None:
        if among is self._check.unchecked or self._is_excused(each):
            self._check.unchecked.append(each)
            self._check.checked -= 1
        else:
            among.append(each)

    def _is_excused(self, each: CheckedLink) -> bool:
        corpus, written = self._corpus, each.link.target
        return (
            corpus.is_kept_as_is(each.source)
            or any(self._is_for(host, each) for host in self._anchors.hosts_of(each.source))
            or any(
                fnmatchcase(written, pattern) or fnmatchcase(written.partition("#")[0], pattern)
                for pattern in corpus.settings.lint.ignore_targets
            )
        )

    def _is_for(self, host: str, each: CheckedLink) -> bool:
        """A page that is pasted into another is read by that one's rules, and from its folder."""
        sites = self._corpus.sites
        if sites.of(host).dialect.name != sites.of(each.source).dialect.name:
            return True
        return not each.target.path and bool(self._corpus.resolver.resolve(host, each.link).path)
