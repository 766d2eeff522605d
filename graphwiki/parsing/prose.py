"""Putting a passage's prose together, while keeping track of the line that each piece came from."""

import re
from collections.abc import Callable
from itertools import accumulate, chain, compress, islice, repeat
from operator import add

BLOCK = "\0"
"""Stands in the text where a paragraph, list item or table row starts. No file's text has it."""

_CALLOUT = re.compile(r"\[![\w-]++\][+-]? *+(.*+)")
_BLANK_LINES = re.compile("\n\n\n+")


class Prose:
    """The prose of one passage. The walk through a page adds to `parts` and `starts` directly."""

    def __init__(self, source: bytes, without_anchors: Callable[[str], str]) -> None:
        self.parts: list[str] = []
        self.starts: list[int] = []
        """For each `BLOCK` in `parts`, its position in the source."""
        self.length = 0
        self._source = source
        self._without_anchors = without_anchors
        self._line = 1
        self._position = 0
        self._pieces: list[str] = []
        self._lines: list[int] = []

    def line_at(self, position: int) -> int:
        if position >= self._position:
            self._line += self._source.count(b"\n", self._position, position)
        else:
            self._line -= self._source.count(b"\n", position, self._position)
        self._position = position
        return self._line

    def flush(self) -> None:
        """Finish the text so far, as before a code block."""
        if not self.parts:
            return
        marked = "".join(self.parts)
        self.parts.clear()
        blocks = self._without_anchors(_CALLOUT.sub(r"\1", marked) if "[!" in marked else marked).split(BLOCK)
        whole = "".join(blocks)
        if text := whole.strip():
            numbers = self._line_numbers(blocks)
            skipped = whole.count("\n", 0, whole.find(text[0]))
            self._lines += compress(islice(numbers, skipped, None), text.split("\n"))
            text = _BLANK_LINES.sub("\n\n", text) if "\n\n\n" in text else text
            self._pieces.append(text)
            self.length += len(text) + 2
        self.starts.clear()

    def _line_numbers(self, blocks: list[str]) -> "chain[int]":
        """The source line of each line of the text. This runs for every block of a wiki, hence no loop."""
        starts = [self._position, *self.starts]
        firsts = list(
            accumulate(map(self._source.count, repeat(b"\n"), starts, self.starts), initial=self._line)
        )
        if self.starts and self.starts[0] < self._position:  # a link in the text has been placed already
            shift = self._source.count(b"\n", self.starts[0], self._position)
            firsts = [line - shift for line in firsts]
        self._position, self._line = starts[-1], firsts[-1]
        blocks[-1] += "\n"
        return chain.from_iterable(map(range, firsts, map(add, firsts, map(str.count, blocks, repeat("\n")))))

    def take(self) -> tuple[str, tuple[int, ...]]:
        """The passage's prose, and the source line of each of its lines that is not empty."""
        self.flush()
        taken = "\n\n".join(self._pieces), tuple(self._lines)
        self._pieces, self._lines, self.length = [], [], 0
        return taken
