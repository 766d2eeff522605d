"""What the rules look at. Each part is worked out when a rule first asks for it."""

from functools import cached_property
from typing import NamedTuple

from graphwiki.graph.mentions import MentionFinder, mentionable_names, prose_of
from graphwiki.links.checking import LinkCheck, check_links
from graphwiki.links.corpus import Corpus
from graphwiki.model import is_housekeeping


class Fault(NamedTuple):
    path: str
    line: int
    message: str
    suggestion: str | None = None


class Subject:
    def __init__(self, corpus: Corpus, paths: list[str]) -> None:
        self.corpus = corpus
        self.paths = paths
        """The pages that findings are wanted for."""

    @cached_property
    def links(self) -> LinkCheck:
        return check_links(self.corpus, self.paths)

    @cached_property
    def ordinary_pages(self) -> list[str]:
        """Those that other pages should lead to: not entry pages, logs, or what the site leaves out."""
        corpus, entries = self.corpus, set(self.corpus.entry_pages)
        unpublished = {
            path
            for path in self.paths
            if corpus.pages[path].is_unpublished and corpus.site.dialect.links_are_urls
        }
        return [
            path
            for path in self.paths
            if path not in entries and path not in unpublished and not is_housekeeping(path)
        ]

    @cached_property
    def mentions(self) -> dict[str, list[tuple[str, tuple[str, ...]]]]:
        """For each page, the names in its prose with the nodes that they stand for."""
        named = mentionable_names(self.corpus)
        finder = MentionFinder(named)
        paths = [path for path in self.corpus.pages if not is_housekeeping(path)]
        return {
            path: [(name, named[name]) for name in finder.find(prose_of(self.corpus.passages(path)))]
            for path in paths
        }
