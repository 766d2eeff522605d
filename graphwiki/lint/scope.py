"""What the rules look at."""

from functools import cached_property
from typing import NamedTuple

from graphwiki.corpus.corpus import Corpus
from graphwiki.graph.mentions import MentionTables
from graphwiki.lint.link_check import LinkCheck, check_links
from graphwiki.model import is_housekeeping


class Fault(NamedTuple):
    path: str
    line: int
    message: str
    suggestion: str | None = None
    link: str = ""
    missing: str = ""
    """The same for all links to one missing target."""


class Scope:
    """The pages that findings are wanted for. What several rules share is worked out when one first asks."""

    def __init__(self, corpus: Corpus, mentions: MentionTables | None, paths: list[str]) -> None:
        self.corpus = corpus
        self.paths = paths
        self._mentions = mentions

    @property
    def mentions(self) -> MentionTables:
        """Only for a rule that says that it reads them."""
        assert self._mentions
        return self._mentions

    @cached_property
    def links(self) -> LinkCheck:
        return check_links(self.corpus, self.paths)

    @cached_property
    def linked_pages(self) -> frozenset[str]:
        return frozenset(self.corpus.link_tables.backlinks)

    @cached_property
    def ordinary_pages(self) -> list[str]:
        """Those that links should lead to: not entry pages, logs, or what a site lists or leaves out."""
        corpus, spared = self.corpus, set(self.corpus.entry_pages)
        spared.update(corpus.navigation.depths)
        if any(site.dialect.has_sidebar for site in (*corpus.sites.served, corpus.sites.rest)):
            unpublished = (page.path for page in corpus.pages.values() if page.is_unpublished)
            spared.update(path for path in unpublished if corpus.sites.of(path).dialect.has_sidebar)
        return [path for path in self.paths if path not in spared and not is_housekeeping(path)]
