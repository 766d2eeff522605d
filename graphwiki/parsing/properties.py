"""A page's frontmatter as plain data: text, lists and mappings, within limits."""

import re
from itertools import islice
from typing import Any

from graphwiki import limits
from graphwiki.model import Properties

_COST_OF_A_VALUE = 2


def plain_properties(values: dict[Any, Any], source: str) -> Properties:
    """YAML aliases can repeat a value without end, so the whole may be only a few times its `source`."""
    room = 4 * len(source) + limits.FRONTMATTER_ITEMS
    wikilinks = {
        " ".join(name.split()) for name in re.findall(r"\[\[([^\[\]\n]++)\]\]", source.replace(",", " "))
    }

    def plain(value: Any, depth: int) -> Any:
        nonlocal room
        room -= _COST_OF_A_VALUE
        if room < 0 or depth > limits.FRONTMATTER_DEPTH:
            return ""
        if isinstance(value, dict):
            return {plain(key, depth + 1): plain(each, depth + 1) for key, each in value.items() if room > 0}
        if isinstance(value, list) and not (name := _unquoted_wikilink(value, wikilinks)):
            return [plain(each, depth + 1) for each in islice(value, limits.FRONTMATTER_ITEMS) if room > 0]
        text = f"[[{name}]]" if isinstance(value, list) else _as_written(value)
        room -= len(text)
        return text

    # Plain values go first, so that a title is kept whatever a bomb of aliases uses up.
    in_turn = sorted(values, key=lambda key: isinstance(values[key], list | dict))
    made = {key: plain(values[key], 0) for key in in_turn}
    return {str(key): made[key] for key in values}


def _unquoted_wikilink(value: list[Any], wikilinks: set[str]) -> str:
    """YAML reads an unquoted [[Salt, pepper]] as a list in a list."""
    inner = value[0] if len(value) == 1 and isinstance(value[0], list) else ()
    name = ", ".join(inner) if len(inner) <= 10 and all(isinstance(each, str) for each in inner) else ""
    is_written = " ".join(name.replace(",", " ").split()) in wikilinks
    return name if is_written and not re.fullmatch(r"[\d.-]+(?:, [\d.-]+)+", name) else ""


def _as_written(value: object) -> str:
    """TOML has types of its own."""
    if isinstance(value, bool):
        return str(value).lower()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
