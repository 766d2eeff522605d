"""`Survey`: what is known of a wiki's folder before any page is read."""

from dataclasses import dataclass
from pathlib import Path

from graphwiki.corpus.tables import PageTables
from graphwiki.dialects.project import NavigationEntry
from graphwiki.dialects.sites import Sites
from graphwiki.history.history import History
from graphwiki.links.directory import Directory
from graphwiki.parsing.scanner import UNPUBLISHED, Listing
from graphwiki.settings import Settings


@dataclass(frozen=True)
class Survey:
    root: Path
    settings: Settings
    sites: Sites
    navigation: tuple[NavigationEntry, ...]
    listing: Listing
    hides_unpublished: bool
    uri_prefix: str
    history: History
    source_texts: Listing
    """The sources that can be read. In `listing` they are among the other files."""


def directory_of(survey: Survey, tables: PageTables) -> Directory:
    listing = survey.listing.without(frozenset(tables.labels.get("is:withheld") or ()), UNPUBLISHED)
    return Directory(tables.pages, tables.labels, listing)
