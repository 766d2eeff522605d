"""What a walk of the graph finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from graphwiki.results.rows import Marks, Rows


@dataclass(frozen=True, slots=True)
class Relation:
    path: str
    title: str
    direction: Literal["in", "out"]
    """In: this page refers to the subject. Out: the subject points to it."""
    why: str
    heading: str
    sentence: str
    marks: Marks
    lines: tuple[int, ...]
    """Every line with such a link, on the page that has the link."""


class Relations(Rows[Relation]):
    def __init__(
        self,
        rows: Iterable[Relation],
        total: int,
        subject: str,
        left: int,
        elsewhere: Iterable[tuple[str, int]],
    ) -> None:
        super().__init__(rows, total)
        self.left = left
        """How many come after these."""
        self.elsewhere = list(elsewhere)
        """The files and lines of links that give no row: in logs, navigation files and the page itself."""
        self.subject = subject
        """What the name was taken to be."""


@dataclass(frozen=True, slots=True)
class Hop:
    source: str
    target: str
    kind: str
    is_reversed: bool
    """The edge runs from `target` to `source`, and the sentence is in `target`."""
    heading: str
    sentence: str
    marks: Marks
    """Those of the page that the sentence is in."""
