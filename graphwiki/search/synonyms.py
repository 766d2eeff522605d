"""Other names for the words of a query: from the glossary, aliases, settings and a short built-in list."""

from collections import defaultdict
from collections.abc import Iterator

from graphwiki.links.corpus import Corpus
from graphwiki.search.analysis import Analyzer
from graphwiki.settings import as_tuple

Phrase = tuple[str, ...]

_DOCUMENTATION_WORDS = (
    ("setup", "set up", "installation"),
    ("config", "configuration", "settings"),
    ("delete", "remove"),
    ("upgrade", "update"),
    ("login", "log in", "sign in"),
    ("logout", "log out", "sign out"),
    ("folder", "directory"),
    ("max", "maximum"),
    ("min", "minimum"),
    ("auth", "authentication"),
    ("docs", "documentation"),
    ("repo", "repository"),
    ("db", "database"),
    ("quickstart", "quick start", "getting started"),
    ("changelog", "release notes"),
    ("shortcut", "hotkey"),
)


def synonym_table(corpus: Corpus, analyzer: Analyzer) -> dict[Phrase, set[Phrase]]:
    table: dict[Phrase, set[Phrase]] = defaultdict(set)
    for group in _groups(corpus):
        phrases = {tuple(analyzer.phrase(name).split()) for name in group[:20]} - {()}
        for phrase in phrases:
            table[phrase] |= phrases - {phrase}
    return dict(table)


def _groups(corpus: Corpus) -> Iterator[tuple[str, ...]]:
    yield from _DOCUMENTATION_WORDS
    yield from ((word, *as_tuple(others)) for word, others in corpus.settings.synonyms.items())
    yield from (term.names for term in corpus.terms if term.other_names)
    yield from ((page.title, *page.aliases) for page in corpus.pages.values() if page.aliases)
