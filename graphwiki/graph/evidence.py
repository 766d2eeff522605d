"""The sentence behind an edge."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import islice

from graphwiki.corpus.corpus import Corpus
from graphwiki.graph.names import find_name, name_pattern
from graphwiki.model import Link, Passage
from graphwiki.text import clipped, sentence_at


class Evidence:
    """Finds where a page says what gave an edge. It reads each page once."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._passages: dict[str, list[Passage]] = {}
        self._links: dict[tuple[str, str], list[Link]] = {}

    def _passages_of(self, path: str) -> list[Passage]:
        if path not in self._passages:
            self._passages[path] = self._corpus.passages[path]
        return self._passages[path]

    def of_edge(self, source: str, target: str, kinds: tuple[str, ...]) -> tuple[str, str]:
        """A heading in `source` and a sentence under it, either of which may be empty."""
        if source not in self._corpus.pages or "defines" in kinds:
            term = self._corpus.terms.at(target if "defines" in kinds else source)[0]
            return term.heading, clipped(term.definition, 240)
        if "link" in kinds and (found := self.of_links(source, self.links(source, target))):
            return found
        return self.of_names(source, self._names_of(target)) if "mention" in kinds else ("", "")

    def of_names(self, path: str, names: list[str]) -> tuple[str, str]:
        passages = self._passages_of(path)
        if found := find_name(passages, names):
            return found[0].heading, sentence_at(found[0].prose, found[1])
        pattern = name_pattern(*names)
        for passage in passages:
            if match := pattern.search(text := f"{passage.heading}\n\n{passage.text}"):
                return passage.heading, sentence_at(text, match.start()).replace("```", "")
        return "", ""

    def _names_of(self, node: str) -> list[str]:
        if page := self._corpus.pages.get(node):
            return [name.partition(" (")[0] for name in page.names[:10]]
        return list(self._corpus.terms.at(node)[0].names)

    def links(self, source: str, target: str) -> list[Link]:
        """Those from one page to another. There are none where either is a term or a tag."""
        if (source, target) not in self._links:
            are_pages = source in self._corpus.pages and target in self._corpus.pages
            self._links[source, target] = self._corpus.links_on(source, target) if are_pages else []
        return self._links[source, target]

    def of_links(self, source: str, links: Iterable[Link]) -> tuple[str, str] | None:
        passages = self._passages_of(source)
        for link in links:
            if 0 <= link.passage < len(passages):
                passage = passages[link.passage]
                position = passage.prose.find(link.text, _start_of_line(passage, link.line))
                return passage.heading, sentence_at(passage.prose, position) if position >= 0 else link.text
        return None

    def of_line(self, path: str, line: int) -> tuple[str, str]:
        """What stands on a line of the prose. Nothing for one of the frontmatter or of code."""
        for passage in self._passages_of(path):
            if line in passage.lines:
                return passage.heading, sentence_at(passage.prose, _start_of_line(passage, line))
        return "", ""


def _start_of_line(passage: Passage, line: int) -> int:
    """Where a line of the file starts in the prose."""
    starts = (each.start() for each in re.finditer(".+", passage.prose))
    return next(islice(starts, max(bisect_right(passage.lines, line) - 1, 0), None), 0)
