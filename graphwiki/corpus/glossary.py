"""Looking up glossary terms."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.labels import term_key
from graphwiki.corpus.lookup import pages_called
from graphwiki.errors import NotFoundError
from graphwiki.model import Term
from graphwiki.results.search import Definition
from graphwiki.suggest import Suggester
from graphwiki.text import folded, is_abbreviation, singulars

_OTHERS_SHOWN = 8


class Glossary:
    """The terms of one snapshot, by their names."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def exact(self, name: str) -> list[Term]:
        """The entries with this name or its singular. Those whose main name it is come first."""
        key = term_key(name)
        if terms := self._corpus.terms.called(name):
            return sorted(terms, key=lambda term: (term.name != name, term_key(term.name) != key))
        for form in singulars(name) or singulars(name.lower()):
            # "SKUs" is a plural, but neither "HTTPS" nor "https" is.
            terms = [
                term
                for term in self._corpus.terms.called(form)
                if any(
                    each == form or not is_abbreviation(each)
                    for each in term.names
                    if term_key(each) == term_key(form)
                )
            ]
            if terms:
                return sorted(terms, key=lambda term: term_key(term.name) != term_key(form))
        return []

    def define(self, name: str, in_prose: Callable[[str], list[Term]]) -> Definition:
        """Raises NotFoundError, with suggestions, if no entry fits even in part, nor any prose."""
        if terms := self.exact(name):
            is_main_name = term_key(terms[0].name) in map(
                term_key, (name, *singulars(name.lower()))
            ) or term_key(name).startswith(term_key(terms[0].name) + term_key(" ".join(terms[0].other_names)))
            return self.definition(terms[0], "exact" if is_main_name else "abbreviation", terms[1:])
        if terms := in_prose(name):
            return self.definition(terms[0], "prose", terms[1:])
        wanted = f" {folded(name)}"
        terms = [
            term
            for term in self._corpus.terms.all
            if any(wanted in f" {folded(each)}" for each in term.names)
        ]
        if terms:
            terms.sort(key=lambda term: (wanted not in f" {folded(term.name)}", len(term.name)))
            return self.definition(terms[0], "partial", terms[1:])
        cause = (
            f'"{name}" is not in the glossary.' if self._corpus.terms.all else "This wiki has no glossary."
        )
        pages = pages_called(self._corpus, name)
        advice = f"Read the page by that name: {pages[0]}." if pages else "Search for it instead."
        raise NotFoundError(f"{cause} {advice} {self._corpus.unread_note}".strip(), self.similar(name))

    def similar(self, name: str) -> list[str]:
        return self._suggester.nearest(name)

    @cached_property
    def _suggester(self) -> Suggester:
        return Suggester((name, name) for term in self._corpus.terms.all for name in term.names)

    def definition(
        self, term: Term, match: Literal["exact", "abbreviation", "partial", "prose"], others: list[Term]
    ) -> Definition:
        return Definition(
            name=term.name,
            other_names=term.other_names,
            definition=term.definition,
            path=term.path,
            heading=term.heading,
            url=self._corpus.urls.of(self._corpus.pages[term.path], term.anchor),
            links=tuple(self._corpus.terms.linked_from(term)),
            match=match,
            also=tuple(f"{other.name} ({other.path})" for other in others[:_OTHERS_SHOWN]),
            marks=self._corpus.marks(term.path),
        )
