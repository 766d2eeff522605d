"""Where reference links are defined. The parser gives their targets, but not the lines that hold those."""

import re

from graphwiki.text import one_line

_DEFINITION = re.compile(r"[\s>*+-]*+\[([^\[\]]{1,999}+)\]:")


def label_key(label: str) -> str:
    return one_line(label).casefold()


def definition_lines(body: str) -> dict[str, int]:
    """By `label_key`. Of two definitions the first counts."""
    lines: dict[str, int] = {}
    for number, line in enumerate(body.split("\n"), 1):
        if "]:" in line and (definition := _DEFINITION.match(line)):
            lines.setdefault(label_key(definition[1]), number)
    return lines
