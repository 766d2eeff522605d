"""`Changes`: the one account of what differs between two snapshots."""

from collections.abc import Mapping
from dataclasses import dataclass

from graphwiki.model import Page


@dataclass(frozen=True)
class Changes:
    """The links, the search index and the graph are each brought up to date from this and nothing else."""

    before: Mapping[str, Page]
    """The pages that were edited or removed, as they were."""
    after: Mapping[str, Page]
    """The pages that were edited or added, as they are."""
    link_keys: frozenset[str] = frozenset()
    """The `link_key` of each file name, title or route that came or went. Other links lead where they did."""

    # These two are known once the links have been resolved.
    relinked: frozenset[str] = frozenset()
    """The pages whose links in or out are not what they were, or weigh differently."""
    retitled: frozenset[str] = frozenset()
    """The pages that are now called something else by the links to them."""

    @property
    def paths(self) -> set[str]:
        return self.before.keys() | self.after.keys()

    @property
    def removed(self) -> set[str]:
        return self.before.keys() - self.after.keys()
