"""Checking every link of a corpus, down to its anchor."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from graphwiki.corpus.corpus import Corpus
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
    unknown_forms: dict[tuple[str, str], list[CheckedLink]] = field(default_factory=dict)
    looked_beyond: bool = False


def check_links(corpus: Corpus, sources: list[str]) -> LinkCheck:
    is_whole = len(sources) == len(corpus.pages)
    check = _checked(
        corpus, corpus.wirings.items() if is_whole else ((path, corpus.wirings[path]) for path in sources)
    )
    if check.broken:
        # A convention shows only in the whole wiki.
        whole = check if is_whole else _checked(corpus, corpus.wirings.items())
        check.unknown_forms = unknown_forms(
            corpus,
            [each for each in whole.broken if not each.cause and may_be_conventional(each.link)],
            whole.unusual,
        )
        if misplaced := from_another_folder(corpus, whole.broken):
            check.unknown_forms["", "paths to pages that are in another folder"] = misplaced
        excused = {each for links in check.unknown_forms.values() for each in links}.intersection(
            check.broken
        )
        check.unchecked += [each for each in check.broken if each in excused]
        check.broken = [each for each in check.broken if each not in excused]
        check.checked -= len(excused)
    if is_whole:
        _check_navigation(corpus, check)
    return check


def _checked(corpus: Corpus, wirings: Iterable[tuple[str, Wiring]]) -> LinkCheck:
    check, beyond, anchors = LinkCheck(), Beyond(corpus), corpus.anchor_finder()
    resolve, pages, found = corpus.resolver.resolve, set(corpus.pages), Verdict.FOUND
    ignored = corpus.settings.lint.ignore_targets
    for source, wiring in wirings:
        check.external += len(wiring.external_links)
        site = corpus.sites.of(source)
        has_build = site.dialect.has_sidebar and not site.is_guess and corpus.is_built(source)
        for link in wiring.links:
            target, faults, cause = resolve(source, link), None, ""
            if target.verdict is not found:
                verdict = beyond.verdict(site, target) if target.verdict is Verdict.BROKEN else target.verdict
                if verdict is found and "#" in link.target:
                    verdict = Verdict.UNCHECKED  # the file is there, but is not read
                faults = (
                    None
                    if verdict is found
                    else check.broken
                    if verdict is Verdict.BROKEN
                    else check.unchecked
                )
            elif has_build and (cause := why_dead(corpus, source, link, target, site)):
                faults = check.broken
            elif "#" in link.target and target.path in pages:
                exists = anchors.exists(source, link, target.path)
                faults = None if exists else check.unchecked if exists is None else check.dead_anchors
            if faults is not None:
                is_for_a_host = _is_for_a_host(corpus, source, link, anchors.hosts_of(source))
                if (
                    is_for_a_host
                    or corpus.is_kept_as_is(source)
                    or any(is_ignored(link.target, pattern) for pattern in ignored)
                ):
                    faults = check.unchecked
                faults.append(CheckedLink(source, link, target, cause))
            if may_be_conventional(link):
                check.unusual.append((source, link))
            check.checked += faults is not check.unchecked
            if target.rivals or target.is_miscased:
                check.doubtful.append(CheckedLink(source, link, target))
    check.looked_beyond = beyond.was_needed
    return check


def _is_for_a_host(corpus: Corpus, source: str, link: Link, hosts: list[str]) -> bool:
    """A page that is pasted into another is read by that one's rules, and from its folder."""
    own = corpus.resolver.resolve(source, link).path
    return any(
        corpus.sites.of(host).dialect.name != corpus.sites.of(source).dialect.name
        or (not own and corpus.resolver.resolve(host, link).path)
        for host in hosts
    )


def is_ignored(target: str, pattern: str) -> bool:
    return fnmatchcase(target, pattern) or fnmatchcase(target.partition("#")[0], pattern)


def _check_navigation(corpus: Corpus, check: LinkCheck) -> None:
    beyond, sites = Beyond(corpus), corpus.sites
    for entry, target in corpus.navigation.resolved():
        is_wanted = not any(is_ignored(entry.target, each) for each in corpus.settings.lint.ignore_targets)
        is_missing = (
            entry.line
            and is_wanted
            and not corpus.is_kept_as_is(sites.path(entry.file))
            and target.verdict is Verdict.BROKEN
        )
        site = sites.of(sites.path(f"{entry.folder}/navigation"))
        if is_missing and beyond.verdict(site, target) is Verdict.BROKEN:
            link = Link(entry.target, LinkStyle.NAVIGATION, entry.line)
            check.broken.append(CheckedLink(sites.path(entry.file), link, target))
            check.checked += 1
    check.looked_beyond |= beyond.was_needed
