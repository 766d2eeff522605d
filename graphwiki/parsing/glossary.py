"""Glossary entries: headings, bold lead-ins, definition lists, table rows and `ABBR — text` lines."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress
from typing import Any, NamedTuple

from msgspec.structs import replace

from graphwiki.dialects.dialect import Dialect
from graphwiki.model import FOLDER_PAGE_NAMES, LinkStyle, Passage, Term, above_each, file_stem
from graphwiki.parsing.markdown import MarkdownReader
from graphwiki.parsing.prose import BLOCK
from graphwiki.text import folded, one_line

_GLOSSARY_WORD = r"glossa(?:ry|r|ire|rio|rium)|glosario|глоссарий|用語集|术语表|術語表|词汇表|용어집"
_GLOSSARY_NAME = re.compile(rf"(?:{_GLOSSARY_WORD})(?:$|[ _-](?:of|and)[ _-])")

# Unicode noncharacters, which are set aside for a program's own use, mark structure in the prose.
_BOLD, _BOLD_END, _CELL, _HEADER, _LINK, _LINK_END = map(chr, range(0xFDD0, 0xFDD6))
_MARKS = re.compile(f"{_LINK}\\d*{_LINK_END}|[{_BOLD}-{_LINK_END}]")
_LINK_NUMBER = re.compile(f"{_LINK}(\\d{{1,9}}){_LINK_END}")
_BULLET = re.compile(r"(?:- |\d+\. )")
_BOLD_LEAD = re.compile(f"{_BOLD}([^{_BOLD_END}]{{1,120}}){_BOLD_END}( ?\\([^()]{{1,80}}\\))?[ :：—–-]*(.*)")
_DASH_LEAD = re.compile(r"((?:[^\s.,;:]{1,40} ){1,6}?)(?:[—–]|--?) (.+)|([A-Z][A-Z0-9/&-]{1,9}): (.+)")
_BRACKETED = re.compile(r"(.+?) ?[(（]([^()（）]+)[)）]|(.+?) [—–] (.+)")
_LETTER_GROUP = re.compile(r"\W*|\w(?:\s*[-–]\s*\w)?")
_APPENDIX = re.compile(r"(?i)see also|sources|references|further reading|related(?: \w+)?")
_LONGEST_NAME = 120


class _Entry(NamedTuple):
    name: str
    lines: list[str]
    expansion: str = ""


def is_glossary_name(name: str) -> bool:
    return bool(_GLOSSARY_NAME.search(name[:_LONGEST_NAME].lower()))


class GlossaryReader(MarkdownReader):
    """Reads a glossary page, keeping the structure that tells its entries apart."""

    openings = MarkdownReader.openings | {"TableHead": f"\n{BLOCK}{_HEADER}"}
    closings = MarkdownReader.closings | {"Strong": _BOLD_END, "TableCell": _CELL}
    on_start = MarkdownReader.on_start | {
        "Strong": lambda reader, details, position: reader._parts.append(_BOLD)
    }

    def __init__(self, body: str, dialect: Dialect, first_line: int, *, reads_maths: bool = True) -> None:
        super().__init__(body, dialect, first_line, reads_maths=reads_maths)
        self._marked = self.passages
        self.passages = list(map(_plain_passage, self._marked))

    def _without_marks(self, text: str) -> str:
        return _MARKS.sub("", text)

    def _record(self, target: str, style: LinkStyle, line: int, text: str, *details: Any) -> None:
        self._parts.append(f"{_LINK}{len(self.links)}{_LINK_END}")
        super()._record(target, style, line, self._without_marks(text), *details)

    def terms(self, path: str) -> Iterator[Term]:
        parts = [(passage, _entries(passage.prose)) for passage in self._marked]
        # A lead-in that recurs, such as "Example:", is a label within definitions.
        uses = Counter(name for _, entries in parts for name in {entry.name for entry in entries})
        has_one_title = sum(passage.level == 1 for passage in self._marked) == 1
        for (passage, found), outer in zip(parts, above_each(self._marked), strict=True):
            entries = [entry for entry in found if uses[entry.name] == 1]
            if _APPENDIX.fullmatch(passage.heading) and passage.prose.startswith("- "):
                continue
            is_title = passage.level == 0 or (passage.level == 1 and has_one_title)
            if not (
                is_title or _LETTER_GROUP.fullmatch(passage.heading) or _is_group(passage, outer, entries)
            ):
                entries = [_Entry(passage.heading, [passage.prose]), *(entries if len(entries) >= 3 else ())]
            for entry in entries:
                if (term := self._term(entry, path, passage)).definition and term.name:
                    yield term

    def _term(self, entry: _Entry, path: str, passage: Passage) -> Term:
        marked = "\n".join(entry.lines)
        numbers = map(int, _LINK_NUMBER.findall(entry.name + marked))
        links = tuple(self.links[number] for number in numbers if number < len(self.links))
        name, *others = _names(self._without_marks(entry.name), self._without_marks(entry.expansion))
        definition = _plain(marked).strip()
        return Term(
            name, tuple(others), definition, path, passage.heading, passage.anchor, passage.line, links
        )


def page_as_term(path: str, title: str, aliases: tuple[str, ...], reader: MarkdownReader) -> Iterator[Term]:
    """The entry of a glossary that has a page per term: the page's opening text."""
    number, opening = next(((n, each) for n, each in enumerate(reader.passages) if each.prose), (0, None))
    if opening and file_stem(path).lower() not in FOLDER_PAGE_NAMES:
        name, *others = _names(title, "")
        links = tuple(link for link in reader.links if link.passage == number)
        yield Term(name, (*others, *aliases), opening.prose, path, "", "", 1, links)


def _plain(marked: str) -> str:
    return _MARKS.sub("", marked.replace(_CELL, " | ").replace(_HEADER, "| "))


def _plain_passage(passage: Passage) -> Passage:
    """A line that held nothing but marks is now empty, and so has no number."""
    kept = map(_plain, filter(None, passage.prose.split("\n")))
    return replace(passage, prose=_plain(passage.prose), lines=tuple(compress(passage.lines, kept)))


def _entries(prose: str) -> list[_Entry]:
    entries: list[_Entry] = []
    lines = prose.replace("\xa0", " ").split("\n")
    continues = False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if line.startswith(_HEADER):
            continues = False
        elif entry := _entry_starting(line, following):
            entries.append(entry)
            continues = _CELL not in line
        elif continues:
            entries[-1].lines.append(line.removeprefix(": "))
    return entries


def _entry_starting(line: str, following: str) -> _Entry | None:
    if _CELL in line:
        name, *cells = (cell.strip() for cell in line.removeprefix("|").split(_CELL))
        cells = [cell for cell in cells if cell]
        return _Entry(name, [" — ".join(cells)], cells[0]) if cells else None
    if following.startswith(": ") and line and not line.startswith(": "):
        return _Entry(line, [])
    text = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
    if lead := _BOLD_LEAD.match(text):
        return _Entry(lead[1] + (lead[2] or ""), [lead[3]], lead[3])
    if lead := _DASH_LEAD.match(text):
        return _Entry(lead[1] or lead[3], [lead[2] or lead[4]], lead[2] or lead[4])
    return None


def _is_group(passage: Passage, outer: tuple[str, ...], entries: list[_Entry]) -> bool:
    """Whether a heading stands over a run of entries, rather than being a term itself."""
    if not entries or any(map(_LETTER_GROUP.fullmatch, outer[-1:])):
        return False
    opening = _plain(passage.prose[: _LONGEST_NAME + 10]).lstrip("- ")
    if passage.prose.startswith(_HEADER) or opening.startswith(_plain(entries[0].name).strip()):
        is_sentence = re.match(r"[^\n]*?" + _BOLD_END + r" [a-z]", passage.prose)
        return not is_sentence and (
            len(entries) > 1 or folded(_plain(entries[0].name)) not in folded(passage.heading)
        )
    return False


def _names(written: str, opening: str) -> list[str]:
    """An entry's name, then its abbreviation or expansion."""
    name = one_line(written[:_LONGEST_NAME]).strip(" :：")
    if both := _BRACKETED.fullmatch(name):
        return [both[1] or both[3], *filter(None, map(str.strip, re.split(",| / ", both[2] or both[4])))]
    if len(alternatives := re.split(r" / |, |(?<=[a-z]{3})/(?=[A-Za-z]{3})", name)) > 1:
        return [name, *alternatives]
    expansion = re.split(r"[.;:(—]| - ", opening[:_LONGEST_NAME], maxsplit=1)[0].strip()
    return [name, expansion] if _abbreviates(name, expansion) else [name]


def _abbreviates(name: str, phrase: str) -> bool:
    if not name.isupper() or not 2 <= len(phrase.split()) <= len(name) + 2:
        return False
    letters = iter(phrase.upper())
    return all(letter in letters for letter in name if letter.isalpha())
