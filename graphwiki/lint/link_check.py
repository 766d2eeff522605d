"""Checking every link of a corpus, down to its anchor."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from graphwiki.corpus.corpus import Corpus
from graphwiki.links.target import Target, Verdict
from graphwiki.model import Link, LinkStyle, Wiring

_HOOK_PAGES = 10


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


def check_links(corpus: Corpus, sources: list[str]) -> LinkCheck:
    check, anchors, resolve, pages = (
        LinkCheck(),
        corpus.anchor_finder(),
        corpus.resolver.resolve,
        set(corpus.pages),
    )
    broken, unchecked = Verdict.BROKEN, Verdict.UNCHECKED
    is_whole = len(sources) == len(pages)
    for source, wiring in (
        corpus.wirings.items() if is_whole else ((path, corpus.wirings[path]) for path in sources)
    ):
        check.unchecked += wiring.external_links
        for link in wiring.links:
            target = resolve(source, link)
            if target.verdict is broken:
                check.broken.append(CheckedLink(source, link, target))
            elif target.verdict is unchecked:
                check.unchecked += 1
                continue
            elif "#" in link.target and target.path in pages:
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
        _excuse_hooks(check, corpus.wirings.values())
    return check


def _excuse_hooks(check: LinkCheck, wirings: Iterable[Wiring]) -> None:
    """A bare word that many pages give as a destination is the site's own convention, not a slip."""
    pages_using = Counter(
        word
        for wiring in wirings
        for word in {
            link.target for link in wiring.links if link.style == LinkStyle.MARKDOWN and link.target.isalpha()
        }
    )
    broken = [each for each in check.broken if pages_using[each.link.target] < _HOOK_PAGES]
    excused = len(check.broken) - len(broken)
    check.broken, check.checked, check.unchecked = broken, check.checked - excused, check.unchecked + excused
