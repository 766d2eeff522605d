"""`Headings`: a name for each of a page's sections that leads back to it alone."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from graphwiki.errors import NotFoundError
from graphwiki.model import Heading, Passage, outer_headings
from graphwiki.results.pages import OutlineEntry
from graphwiki.suggest import nearest
from graphwiki.text import listed, loose

_NAMES_SHOWN = 60


class Headings:
    def __init__(self, headings: Sequence[Heading | Passage]) -> None:
        """Passages will do for the headings that they stand under."""
        self._all = [each for each in headings if each.level]
        self._texts = [each.text if isinstance(each, Heading) else each.heading for each in self._all]

    @property
    def anchors(self) -> list[str]:
        return [each.anchor for each in self._all]

    def _chains(self) -> list[tuple[str, ...]]:
        levelled = zip((each.level for each in self._all), self._texts, strict=True)
        return [(*outer, text) for outer, text in zip(outer_headings(levelled), self._texts, strict=True)]

    @cached_property
    def names(self) -> list[str]:
        """The text where that is unique, else `Outer > Text`, else `Text (2)`."""
        uses = Counter(self._texts)
        if len(uses) == len(self._texts) and "" not in uses:
            return self._texts
        within = [" > ".join(chain[-2:]) for chain in self._chains()]
        uses_within, taken, numbers = Counter(within), set(self._texts), Counter[str]()
        names = []
        for text, longer in zip(self._texts, within, strict=True):
            name = text if text and uses[text] == 1 else ""
            if not name and text and uses_within[longer] == 1 and longer not in taken:
                name = longer
            while not name or (name != text and name in taken):
                numbers[text] += 1
                name = f"{text} ({numbers[text]})".lstrip()
            taken.add(name)
            names.append(name)
        return names

    def name_at(self, line: int) -> str:
        """That of the section which a line is in, or "" above the first."""
        return next((self.names[n] for n in reversed(range(len(self._all))) if self._all[n].line <= line), "")

    def find(self, heading: str, path: str) -> list[int]:
        """The numbers of the sections that a name, a text or an id fits.

        Raises:
            NotFoundError: There is none.
        """
        if heading in self.names:
            return [self.names.index(heading)]
        wanted = heading.lstrip("# ")
        if wanted in self._texts:
            return [number for number, text in enumerate(self._texts) if text == wanted]
        last_part = loose(wanted.replace("#", " > ").rpartition(" > ")[2])
        fits = (
            [number for number, each in enumerate(self._all) if each.anchor == wanted]
            or [number for number, text in enumerate(self._texts) if loose(text) == loose(wanted)]
            or [number for number, name in enumerate(self.names) if loose(name) == loose(wanted)]
            or [
                number
                for number, chain in enumerate(self._chains())
                if loose(chain[-1]) == last_part and loose(" ".join(chain)).endswith(loose(wanted))
            ]
        )
        if not fits:
            known = (
                f"Its headings: {listed(self.names, _NAMES_SHOWN, '; ')}."
                if self._all
                else "It has no headings."
            )
            raise NotFoundError(f'{path} has no heading "{wanted}". {known}', nearest(wanted, self.names, 3))
        return fits

    def outline(self, lines: list[str]) -> list[OutlineEntry]:
        """`lines` are those of the file. A section takes in those under it."""
        ends, open_sections = [len(lines)] * len(self._all), list[int]()
        for number, heading in enumerate(self._all):
            while open_sections and self._all[open_sections[-1]].level >= heading.level:
                ends[open_sections.pop()] = heading.line - 1
            open_sections.append(number)
        chars_before = [0, *accumulate(len(line) + 1 for line in lines)]
        return [
            OutlineEntry(
                name, each.level, each.line, end, chars_before[end] - chars_before[min(each.line - 1, end)]
            )
            for name, each, end in zip(self.names, self._all, ends, strict=True)
        ]
