"""A wiki's glossary entries, by name and by node."""

from functools import cached_property

from graphwiki.corpus.labels import term_key, term_keys
from graphwiki.corpus.links import resolve_outlinks
from graphwiki.corpus.tables import PageTables
from graphwiki.links.resolver import Resolver
from graphwiki.model import Term


class Terms:
    def __init__(self, tables: PageTables, resolver: Resolver) -> None:
        self._pages, self._labels, self._resolver = tables.pages, tables.labels, resolver
        self._glossaries: dict[str, dict[str, list[Term]]] = {}

    @cached_property
    def all(self) -> list[Term]:
        return [term for path in self._labels.get("is:terms") or () for term in self._pages[path].terms]

    def called(self, name: str) -> list[Term]:
        """The entries that have this name, whatever its case, spaces and hyphens."""
        key = term_key(name)
        return [term for path in self._labels.get(f"term:{key}") or () for term in self._by_key(path)[key]]

    def _by_key(self, path: str) -> dict[str, list[Term]]:
        if path not in self._glossaries:
            by_key: dict[str, list[Term]] = {}
            for term in self._pages[path].terms:
                for key in set(term_keys(term)):
                    by_key.setdefault(key, []).append(term)
            self._glossaries[path] = by_key
        return self._glossaries[path]

    def at(self, node: str) -> list[Term]:
        """The entries, one or more, that a node of the graph stands for."""
        return [term for term in self.called(node.removeprefix("term:")) if term.node == node]

    def linked_from(self, term: Term) -> list[str]:
        return [link.path for link in resolve_outlinks(term.path, term.links, self._resolver)]
