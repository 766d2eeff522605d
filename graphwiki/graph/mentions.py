"""Which pages mention which names, and what each name stands for."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from graphwiki.corpus.changes import Changes
from graphwiki.graph.edges import GENERIC_NAME_USES
from graphwiki.graph.names import is_distinctive, name_key, openings_in, openings_of_name
from graphwiki.model import Page, Record
from graphwiki.tables.bundle import Bundle
from graphwiki.tables.groups import Groups, Regrouping, no_groups
from graphwiki.tables.packs import Shelf
from graphwiki.tables.table import Table

_QUALIFIER = re.compile(r" \([^()]*\)$")
_OWN, _SHORTENED, _TERM = "123"


class Meaning(Record, frozen=True):
    nodes: tuple[str, ...]
    """One page at most, and then any glossary terms."""
    uses: int
    """How many pages mention the name."""


@dataclass(frozen=True)
class MentionTables(Bundle):
    holders: Groups = no_groups()
    """For each name, the claims to it: see `claims`."""
    meanings: Table[Meaning] = Table(Meaning, remembers=True)
    """For each name that stands for anything."""
    openings: Groups = no_groups()
    """Those names by their first words, so that a few pages can be searched without loading them all."""
    mentions: Table[dict[str, int]] = Table(dict[str, int])
    """For each page, the names in its prose with the first line of each."""
    mentioners: Groups = no_groups()


def claims(page: Page) -> Iterator[tuple[str, str]]:
    """Each name that a page gives a meaning, with how strong its claim is and the node that it is for."""
    for name in () if page.ranks_last else map(name_key, page.names):
        yield name, _OWN + page.path
        if name.endswith(")"):
            yield _QUALIFIER.sub("", name), _SHORTENED + page.path
    for term in page.terms:
        yield from ((name_key(name), f"{_TERM}{term.node}\0{page.path}") for name in term.names)


def _nodes(holders: tuple[str, ...]) -> tuple[str, ...]:
    """A title that several pages have stands for none of them."""
    own, shortened, terms = (
        [each[1:] for each in holders if each[0] == kind] for kind in (_OWN, _SHORTENED, _TERM)
    )
    pages = own or shortened
    return (*(pages if len(pages) == 1 else ()), *dict.fromkeys(term.partition("\0")[0] for term in terms))


class MentionUpdate:
    """Makes the next tables in two steps, between which the pages that need it are searched for names."""

    def __init__(self, old: MentionTables, changes: Changes, shelf: Shelf) -> None:
        self._old, self._changes, self._shelf = old, changes, shelf
        self._holders, self._openings = Regrouping(), Regrouping()
        self._mentioners = Regrouping()
        self._mentions: dict[str, dict[str, int] | None] = {}
        for path in changes.paths:
            before, after = (
                set(claims(page)) if page else set()
                for page in (changes.before.get(path), changes.after.get(path))
            )
            for name, claim in before - after:
                self._holders.move(claim, [name], [])
            for name, claim in after - before:
                self._holders.move(claim, [], [name])
        self._nodes = {
            name: _nodes(self._holders.members(old.holders, name))
            for name in self._holders.labels
            if is_distinctive(name)
        }
        self.new_names = [name for name, nodes in self._nodes.items() if nodes and name not in old.meanings]
        self._lost_names = [name for name, nodes in self._nodes.items() if not nodes and name in old.meanings]
        for name in self.new_names:
            self._openings.move(name, [], openings_of_name(name))
        for name in self._lost_names:
            self._openings.move(name, openings_of_name(name), [])
        self._new_openings = self._openings.applied_to(old.openings, shelf)

    def pages_with_lost_names(self) -> set[str]:
        """Where a name has gone, a shorter one inside it may now count."""
        return {path for name in self._lost_names for path in self._old.mentioners.get(name) or ()}

    def all_names(self) -> list[str]:
        return sorted({*self._old.meanings, *self.new_names}.difference(self._lost_names))

    def names_possible_in(self, prose: str) -> list[str]:
        return sorted(
            {name for opening in openings_in(prose) for name in self._new_openings.get(opening) or ()}
        )

    def set_mentions(self, path: str, mentions: Mapping[str, int]) -> None:
        self._mentioners.move(path, self._old.mentions.get(path) or (), mentions)
        self._mentions[path] = dict(mentions) or None

    def finish(self) -> tuple[MentionTables, set[str]]:
        """The new tables, and the nodes whose mentions in or out may differ."""
        old, shelf = self._old, self._shelf
        for path in self._changes.removed:
            self.set_mentions(path, {})
        users = {name: self._mentioners.members(old.mentioners, name) for name in self._mentioners.labels}
        meanings: dict[str, Meaning | None] = {}
        affected = set(self._mentions)
        for name in users.keys() | self._nodes.keys():
            before = old.meanings.get(name) or Meaning((), 0)
            nodes = self._nodes.get(name, before.nodes)
            after = Meaning(nodes, len(users[name]) if name in users else before.uses)
            meanings[name] = after if nodes else None
            affected.update(nodes, before.nodes)
            if nodes != before.nodes or (after.uses > GENERIC_NAME_USES) != (before.uses > GENERIC_NAME_USES):
                affected.update(old.mentioners.get(name) or ())
        tables = MentionTables(
            self._holders.applied_to(old.holders, shelf),
            old.meanings.updated(meanings, shelf),
            self._new_openings,
            old.mentions.updated(self._mentions, shelf),
            old.mentioners.updated({name: paths or None for name, paths in users.items()}, shelf),
        )
        return tables, affected


def names_for(node: str, pages: Iterable[Page], meanings: Table[Meaning]) -> dict[str, Meaning]:
    """The names that stand for a node, given the pages that can have named it."""
    own = {name for page in pages for name, claim in claims(page) if claim[1:].partition("\0")[0] == node}
    return {
        name: meaning for name in sorted(own) if (meaning := meanings.get(name)) and node in meaning.nodes
    }
