"""What lint finds."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from graphwiki.results.rows import Rows

Level = Literal["error", "warning", "note"]
LEVELS: tuple[Level, ...] = ("error", "warning", "note")


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    level: Level
    path: str
    line: int
    message: str
    suggestion: str | None


@dataclass(frozen=True, slots=True)
class UncheckedLink:
    path: str
    line: int
    target: str
    is_external: bool


class Report(Rows[Finding]):
    def __init__(
        self, findings: Iterable[Finding], pages: int, checked: int, unchecked: int, hidden_notes: int
    ) -> None:
        super().__init__(findings)
        self.pages = pages
        self.links_checked = checked
        self.links_unchecked = unchecked
        self.hidden_notes = hidden_notes
        self.known = 0
        """How many findings a baseline kept out."""
        self.guess = ""
        """The dialect and the grounds for it, if it is a guess."""
        self.doubt = ""
        """Says what kept a rule from being checked."""
        self.subjects: dict[Finding, tuple[str, str]] = {}
        """For a finding about a link: the link as written, and what is missing."""

    def copy(self, findings: Iterable[Finding] | None = None) -> "Report":
        copy = Report(
            self if findings is None else findings,
            self.pages,
            self.links_checked,
            self.links_unchecked,
            self.hidden_notes,
        )
        copy.known, copy.guess, copy.doubt = self.known, self.guess, self.doubt
        copy.subjects = dict(self.subjects)
        return copy

    @property
    def counts(self) -> Counter[str]:
        """Findings by rule."""
        return Counter(finding.rule for finding in self)

    @property
    def levels(self) -> Counter[str]:
        return Counter(finding.level for finding in self) + Counter(note=self.hidden_notes)
