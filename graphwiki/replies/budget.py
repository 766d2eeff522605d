"""Keeping a reply within its size, and saying how to get the rest."""

import json
from collections.abc import Callable, Iterable

from graphwiki import limits
from graphwiki.text import inline

_ROOM_FOR_THE_HINT = 1_500


def size(text: str) -> int:
    """In bytes as sent, which for quotes and line ends is more than as read."""
    return len(json.dumps(text, ensure_ascii=False).encode(errors="replace"))


def taken(blocks: Iterable[str], budget: int) -> list[str]:
    """The first blocks that fit in the budget."""
    kept = []
    for block in blocks:
        budget -= size(block) + 2
        if budget < 0:
            break
        kept.append(block)
    return kept


def cut(text: str, budget: int = limits.REPLY_BYTES - _ROOM_FOR_THE_HINT) -> str:
    """The start of a text that fits in the budget, up to a line's end where one is near."""
    part = text[:budget]
    while (used := size(part)) > budget:
        part = part[: len(part) * budget // used - 1]
    line_end = part.rfind("\n") + 1
    return part[:line_end] if len(part) < len(text) and line_end > len(part) * 0.8 else part


def within_the_limit(reply: str) -> str:
    """Each kind of reply fits itself. This is for what none foresaw, such as a list of enormous paths."""
    return reply if len(reply) <= limits.REPLY_BYTES else cut(reply) + "\n[Cut: the reply was too long.]"


def fitted(head: Iterable[str], blocks: list[str], rest: Callable[[int], str]) -> str:
    """Paragraphs and as many blocks as fit. `rest` is told how many were left out, and says what to do."""
    paragraphs = [cut(paragraph, 5_000) for paragraph in head if paragraph]
    kept = taken(blocks, limits.REPLY_BYTES - _ROOM_FOR_THE_HINT - sum(map(size, paragraphs)))
    return "\n\n".join(
        [*paragraphs, *kept, *([rest(len(blocks) - len(kept))] if len(kept) < len(blocks) else [])]
    )


def call(tool: str, **arguments: object) -> str:
    """A tool call as a model would write it."""
    given = ", ".join(
        f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in arguments.items() if value
    )
    return inline(f"{tool}({given})")


def marked(path: str, marks: Iterable[str] = ()) -> str:
    """A page's path as a reply shows it, with what a reader should know of the page."""
    return "; ".join([inline(path), *marks])


def link(title: str, path: str, marks: tuple[str, ...] = ()) -> str:
    escaped = "".join(f"\\{letter}" if letter in "[]\\" else letter for letter in title)
    target = f"<{inline(path)}>" if any(letter in path for letter in " ()") else inline(path)
    return f"[{escaped}]({target})" + (f" ({'; '.join(marks)})" if marks else "")


def going_on(left: int, tool: str, **arguments: object) -> str:
    """What a cut list ends with. Nothing if nothing is left."""
    return f"[Cut: {left:,} are left. Go on with {call(tool, **arguments)}.]" if left else ""
