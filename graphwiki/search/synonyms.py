"""Other names for the words of a query: from the glossary, aliases, settings and a short built-in list."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from graphwiki.corpus.changes import Changes
from graphwiki.model import Page
from graphwiki.search.analyzer import Analyzer
from graphwiki.settings import Settings, as_tuple
from graphwiki.tables.groups import Groups, Regrouping
from graphwiki.tables.packs import Shelf

Phrase = tuple[str, ...]

_DOCUMENTATION_WORDS = (
    ("setup", "set up", "installation"),
    ("setup", "quick start", "quickstart", "getting started"),
    ("config", "configuration", "settings"),
    ("delete", "remove"),
    ("hide", "exclude"),
    ("upgrade", "update"),
    ("login", "log in", "sign in"),
    ("logout", "log out", "sign out"),
    ("folder", "directory"),
    ("max", "maximum", "limit", "quota"),
    ("min", "minimum"),
    ("auth", "authentication"),
    ("docs", "documentation"),
    ("repo", "repository"),
    ("db", "database"),
    ("quickstart", "quick start", "getting started"),
    ("changelog", "release notes"),
    ("shortcut", "hotkey"),
)
_LONGEST_GROUP = 20


def _phrases(group: Iterable[str], analyzer: Analyzer) -> list[str]:
    return sorted({analyzer.phrase(name) for name in islice(group, _LONGEST_GROUP)} - {""})


def updated_synonyms(old: Groups, changes: Changes, analyzer: Analyzer, shelf: Shelf) -> Groups:
    """The wiki's own synonyms. Under each phrase is each group that has it: its page, then its phrases."""

    def groups(page: Page | None) -> set[str]:
        named = (page.names, *(term.names for term in page.terms)) if page else ()
        return {
            "\0".join([page.path, *_phrases(names, analyzer)]) for names in named if page and len(names) > 1
        }

    regrouping = Regrouping()
    for path in changes.paths:
        before, after = groups(changes.before.get(path)), groups(changes.after.get(path))
        for group in before - after:
            regrouping.move(group, group.split("\0")[1:], [])
        for group in after - before:
            regrouping.move(group, [], group.split("\0")[1:])
    return regrouping.applied_to(old, shelf)


class Synonyms:
    def __init__(self, of_pages: Groups, settings: Settings, analyzer: Analyzer) -> None:
        self._of_pages = of_pages
        self._given: dict[str, set[str]] = defaultdict(set)
        for group in (
            *_DOCUMENTATION_WORDS,
            *((word, *as_tuple(others)) for word, others in settings.synonyms.items()),
        ):
            for phrase in (phrases := _phrases(group, analyzer)):
                self._given[phrase].update(phrases)

    def of(self, phrase: Phrase) -> list[Phrase]:
        text = " ".join(phrase)
        groups = (self._of_pages.get(text) or ())[:_LONGEST_GROUP]
        others = {other for group in groups for other in group.split("\0")[1:]}.union(
            self._given.get(text, ())
        )
        return [tuple(other.split()) for other in sorted(others - {text})] if others else []
