"""The line of a file on which a mention stands. Parsed prose keeps only the line of its heading."""

from contextlib import suppress
from functools import cached_property
from itertools import islice

from graphwiki.errors import UnreadableError
from graphwiki.files import read_text
from graphwiki.graph.mentions import find_name, name_pattern
from graphwiki.links.corpus import Corpus
from graphwiki.model import Passage


class MentionLines:
    def __init__(self, corpus: Corpus, path: str) -> None:
        self._corpus = corpus
        self._path = path

    @cached_property
    def _passages(self) -> list[Passage]:
        return self._corpus.passages(self._path)

    @cached_property
    def _lines(self) -> list[str]:
        with suppress(FileNotFoundError, UnreadableError):
            return read_text(self._corpus.root, self._path).text.split("\n")
        return []

    def of(self, name: str) -> int:
        found = find_name(self._passages, [name])
        if found is None:
            return 1
        passage, pattern, start = found[0], name_pattern(name), name[:2].lower()
        lines = islice(enumerate(self._lines, 1), passage.line - 1 + bool(passage.level), None)
        return next(
            (number for number, line in lines if start in line.lower() and pattern.search(line)), passage.line
        )
