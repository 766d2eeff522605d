"""Naming clusters and islands."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from graphwiki.corpus.corpus import Corpus


@dataclass(frozen=True, slots=True)
class Group:
    """A cluster or an island."""

    name: str
    size: int
    pages: tuple[str, ...]
    """The most central first."""


def named_groups(
    memberships: Iterable[Iterable[str]], corpus: Corpus, centrality: Mapping[str, float]
) -> list[Group]:
    """The largest first."""
    ordered = [
        sorted(members, key=lambda path: (path in corpus.index_pages, -centrality[path], path))
        for members in memberships
    ]
    ordered.sort(key=lambda members: (-len(members), members[0]))
    uses: Counter[str] = Counter()
    groups = []
    for members in ordered:
        uses[name := _name(members, corpus)] += 1
        groups.append(
            Group(name if uses[name] == 1 else f"{name} ({uses[name]})", len(members), tuple(members))
        )
    return groups


def _name(members: list[str], corpus: Corpus) -> str:
    """The leading pages, after a tag or a section where most members have it and few others do."""
    titles, filing = list(dict.fromkeys(corpus.pages[path].title for path in members[:5])), corpus.filing
    if len(members) <= 2:
        return ", ".join(titles)
    tags = Counter(tag for path in (members if filing.tags else ()) for tag in corpus.pages[path].tags)
    sections = Counter(map(filing.top_section, members))
    for counts, totals in ((tags, filing.tags), (sections, filing.sections)):
        for label, count in counts.most_common(3):
            if count > 2 and count * 2 > max(len(members), totals.get(label, len(corpus.pages) * 2)):
                return f"{label}: {titles[0]}"
    return ", ".join(titles[:2])
