"""What the rules look at."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import NamedTuple

from graphwiki.corpus.corpus import Corpus
from graphwiki.graph.mentions import MentionTables
from graphwiki.lint.link_check import LinkCheck, check_links
from graphwiki.model import is_under


class Fault(NamedTuple):
    path: str
    line: int
    message: str
    suggestion: str | None = None
    link: str = ""
    missing: str = ""
    """The same for all links to one missing target."""


class Mentions(NamedTuple):
    """What indexing found."""

    tables: MentionTables
    pages_saying: Callable[[str], Collection[str]]
    """The pages that have a name anywhere, with any ending."""


class Scope:
    """The pages that findings are wanted for. What several rules share is worked out when one first asks."""

    def __init__(
        self, corpus: Corpus, mentions: Mentions | None, under: str, withheld_sources: Collection[str]
    ) -> None:
        self.corpus = corpus
        self.under = under
        self.paths = [path for path in corpus.pages if is_under(path, under)]
        self.withheld_sources = withheld_sources
        self._mentions = mentions

    @property
    def mentions(self) -> Mentions:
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
        return [path for path in self.corpus.linkable_pages if is_under(path, self.under)]
