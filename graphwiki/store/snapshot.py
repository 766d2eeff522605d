"""`Snapshot`, and `update`, which makes the next one."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.glossary import Glossary
from graphwiki.corpus.links import update_links
from graphwiki.corpus.survey import Survey, directory_of
from graphwiki.corpus.tables import LinkTables, PageTables
from graphwiki.graph.graph import Graph
from graphwiki.links.resolver import Resolver
from graphwiki.search.engine import Engine
from graphwiki.store.changes import read_changes
from graphwiki.store.indexing import Indexed, update_index
from graphwiki.store.workers import Progress
from graphwiki.tables.packs import Shelf

if TYPE_CHECKING:
    import networkx as nx

    from graphwiki.graph.connectivity import Connectivity
    from graphwiki.lint.report import Linter


@dataclass(frozen=True)
class Contents:
    """All that is stored of a wiki. Nothing in it is ever changed."""

    version: str = ""
    """Differs whenever any page or link does."""
    pages: PageTables = PageTables()
    links: LinkTables = LinkTables()
    indexed: Indexed | None = None
    """None until the first search, so that a wiki that is only linted is never indexed."""


class Snapshot:
    """A wiki at one moment: its stored contents, and what is worked out from them on first use."""

    def __init__(self, survey: Survey, contents: Contents) -> None:
        self.contents = contents
        self.corpus = Corpus(survey, contents.pages, contents.links)
        self.glossary = Glossary(self.corpus)

    def answers_like(self, other: "Snapshot") -> bool:
        return self._state() == other._state()

    def _state(self) -> object:
        corpus, survey = self.corpus, self.corpus.survey
        files = (
            corpus.unreadable,
            corpus.locked,
            corpus.directory.listing.skipped,
            survey.source_texts.pages,
        )
        return self.contents.version, survey.root, survey.settings, survey.sites, survey.navigation, files

    @cached_property
    def graph(self) -> Graph:
        """Only an indexed snapshot has this and what follows."""
        assert self.contents.indexed
        return Graph(self.corpus, self.contents.indexed.mentions, self.contents.indexed.degrees)

    @cached_property
    def engine(self) -> Engine:
        assert self.contents.indexed
        return Engine(self.corpus, self.glossary, self.contents.indexed.index, self.graph)

    @cached_property
    def connectivity(self) -> "Connectivity":
        from graphwiki.graph.connectivity import Connectivity

        return Connectivity(self.graph)

    @cached_property
    def frozen_graph(self) -> "nx.DiGraph[str]":
        from graphwiki.graph.frozen import frozen_graph

        return frozen_graph(self.graph)

    @cached_property
    def linter(self) -> "Linter":
        from graphwiki.lint.report import Linter
        from graphwiki.lint.scope import Mentions

        indexed = self.contents.indexed
        return Linter(self.corpus, Mentions(indexed.mentions, self.engine.pages_saying) if indexed else None)


def update(
    previous: Contents, survey: Survey, stale: Collection[str], shelf: Shelf, progress: Progress
) -> Contents:
    """Read the stale paths, and let the one set of changes drive the links, the index and the graph."""
    pages, changes = read_changes(previous.pages, survey, stale, shelf, progress)
    if not (changes.paths or changes.link_keys) and previous.version:
        return Contents(previous.version, pages, previous.links, previous.indexed)
    resolver = Resolver(survey.sites, directory_of(survey, pages))
    links, changes = update_links(previous.links, previous.pages, pages, changes, resolver, shelf)
    indexed = previous.indexed
    if indexed and (changes.paths or changes.relinked):
        before, after = Corpus(survey, previous.pages, previous.links), Corpus(survey, pages, links)
        indexed = update_index(indexed, before, after, changes, shelf, progress)
    return Contents(os.urandom(8).hex(), pages, links, indexed)
