"""One hit for a page, however many versions and translations it has."""

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.editions import Edition, edition_of

if TYPE_CHECKING:
    from graphwiki.search.ranker import Ranked

_LOOKED_AT_PER_HIT = 6


def one_edition_each(hits: "Iterable[Ranked]", limit: int, corpus: Corpus, query: str) -> "list[Ranked]":
    """In the language that matched best, and in the newest version unless the query names another."""
    groups: dict[object, list[tuple[Edition, Ranked]]] = {}
    for hit in islice(hits, limit * _LOOKED_AT_PER_HIT):
        edition = edition_of(hit.path, corpus.sites, corpus.directory)
        group = groups.setdefault(edition.work, [])
        if any(other == edition for other, _ in group):
            group = groups.setdefault(hit.path, [])
        group.append((edition, hit))
    words = {word.lstrip("v") for word in query.lower().split()}

    def standing(edition: Edition, best: Edition) -> tuple[object, ...]:
        is_named = edition.version.removeprefix("version-").lstrip("v") in words - {""}
        return edition.language == best.language, is_named, edition.newness

    shown = []
    for group in islice(groups.values(), limit):
        best, first = group[0]
        chosen = max(group, key=lambda each: standing(each[0], best))[1]
        chosen.score, chosen.relevance = first.score, first.relevance
        chosen.other_editions = [edition.name for edition, hit in group if hit is not chosen]
        shown.append(chosen)
    return shown
