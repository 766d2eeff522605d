"""One hit for a page, however many versions and translations it has."""

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.editions import Edition, edition_of

if TYPE_CHECKING:
    from graphwiki.search.ranker import Ranked


def _name(path: str) -> str:
    """What all the editions of a page have in common."""
    return path.rpartition("/")[2].partition(".")[0]


def one_edition_each(
    hits: "Iterable[Ranked]", found: "Iterable[Ranked]", limit: int, corpus: Corpus, query: str
) -> "list[Ranked]":
    """The first `hits`, each in the language that matched best and the newest version that was `found`.

    A version that the query names is shown instead.
    """
    groups: dict[object, list[tuple[Edition, Ranked]]] = {}
    seen: set[str] = set()

    def place(hit: "Ranked") -> None:
        seen.add(hit.path)
        edition = edition_of(hit.path, corpus.sites, corpus.directory)
        is_taken = any(other == edition for other, _ in groups.get(edition.work, ()))
        groups.setdefault(hit.path if is_taken else edition.work, []).append((edition, hit))

    for hit in hits:
        place(hit)
        if len(groups) == limit:
            break
    names = set(map(_name, seen))
    for hit in found:
        if hit.path not in seen and _name(hit.path) in names and not corpus.pages[hit.path].ranks_last:
            place(hit)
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
