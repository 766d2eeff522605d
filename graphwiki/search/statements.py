"""A passage as statements: its sentences, list items, table rows and lines of code."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from graphwiki.model import CodeBlock, Passage
from graphwiki.text import one_line

_STATEMENT = re.compile(
    r"\| [^\n]*+\s*+|(?=.)(?:\d++\. )?"
    r"(?:[^.!?。！？\n]++|[.!?](?!\s++(?![a-z]))|\n(?!\n| *+- | *+\d++\. |\||: ))*+(?s:.?)\s*+"
)
_ITEM = re.compile(r"- |\d++\. ")
_REFERRING_BACK = re.compile(r"(?:These|Those|They|It|Its|That|Otherwise|Instead|However)\b")
_ENDS_A_SENTENCE = (".", "!", "?", ":", ";", ",", "。", "：", "？", "！", "|", "…")
_FURTHEST_LEAD_IN = 200
GAP = "…"


class Statements:
    """Each is known by its number."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.texts: list[str] = []
        """With the white space that follows each."""
        self.blocks: list[CodeBlock | None] = []
        """For each, the code block that it is in."""
        start = 0
        for block in passage.code:
            self._add_prose(passage.prose[start : block.offset])
            self._add([line + "\n" for line in block.text.split("\n")] if block.text else [], block)
            start = block.offset
        self._add_prose(passage.prose[start:])
        self._add([f"Image: {image.alt_text}\n\n" for image in passage.images], None)

    def _add_prose(self, prose: str) -> None:
        if prose := prose.strip():
            self._add(_STATEMENT.findall(prose + "\n\n"), None)

    def _add(self, texts: list[str], block: CodeBlock | None) -> None:
        self.texts += texts
        self.blocks += [block] * len(texts)

    def is_row(self, number: int) -> bool:
        return self.texts[number].startswith("| ") and not self.blocks[number]

    def _is_item(self, number: int) -> bool:
        return bool(_ITEM.match(self.texts[number])) and not self.blocks[number]

    def leads_on(self, number: int) -> bool:
        """Whether it is a question, a lead-in or a term, which says little without what follows."""
        texts = self.texts
        if number + 1 == len(texts) or self.blocks[number]:
            return False
        return texts[number].rstrip()[-1:] in "?？:：" or texts[number + 1][:2] == ": "

    def needed_by(self, number: int) -> list[int]:
        """What must stand before it: a table's header, a list's lead-in, or the question that it answers."""
        texts, before = self.texts, number - 1
        if self.is_row(number):
            header = number
            while header and self.is_row(header - 1) and not texts[header - 1].endswith("\n\n"):
                header -= 1
            return [header] * (header < number)
        if self._is_item(number):
            while before > max(number - _FURTHEST_LEAD_IN, 0) and not self.leads_on(before):
                if texts[before].endswith("\n\n") and not self._is_item(before + 1):
                    break
                before -= 1
        is_needed = before >= 0 and (self.leads_on(before) or _REFERRING_BACK.match(texts[number]))
        return [before] if is_needed else []

    def line_of(self, number: int) -> int:
        """In the file."""
        passage, text = self.passage, self.texts[number].strip()
        if block := self.blocks[number]:
            return block.line + number - next(n for n, each in enumerate(self.blocks) if each is block)
        if (position := passage.prose.find(text)) < 0:
            return next(
                (image.line for image in passage.images if text.endswith(image.alt_text)), passage.line
            )
        earlier = sum(map(bool, passage.prose[:position].split("\n")[:-1]))
        return passage.lines[earlier] if earlier < len(passage.lines) else passage.line

    def as_line(self, chosen: dict[int, str]) -> str:
        """Some of them, each perhaps cut short, as running text."""
        parts: list[str] = []
        last = -1
        for number in sorted(chosen):
            if parts and number > last + 1 and not parts[-1].endswith(GAP):
                parts.append(f" {GAP} ")
            elif parts:
                is_joined = (
                    parts[-1].endswith(_ENDS_A_SENTENCE) or self.blocks[last] or chosen[number][0] == ":"
                )
                parts.append(" " if is_joined else "; ")
            text = one_line(chosen[last := number])
            parts.append(text if self.blocks[number] else text.removeprefix("- "))
        return "".join(parts)

    def as_markdown(self, chosen: dict[int, str]) -> str:
        """The same with their lines and fences."""
        parts: list[str] = []
        for run in _runs(sorted(chosen)):
            parts += [f"{GAP}\n"] * bool(parts)
            for _, members in groupby(run, key=lambda number: id(self.blocks[number])):
                numbers = list(members)
                text, block = "".join(map(chosen.__getitem__, numbers)), self.blocks[numbers[0]]
                parts.append(CodeBlock(block.language, text.rstrip(), 0).fenced() + "\n\n" if block else text)
            parts[-1] = parts[-1].rstrip() + "\n"
        return "".join(parts).rstrip()


def _runs(numbers: Sequence[int]) -> Iterator[list[int]]:
    for _, run in groupby(enumerate(numbers), key=lambda placed: placed[1] - placed[0]):
        yield [number for _, number in run]
