"""Replies about a page's neighbours, and the chains between two."""

from typing import TYPE_CHECKING

from graphwiki import limits
from graphwiki.errors import BadRequestError
from graphwiki.replies.budget import fitted, going_on, marked, size
from graphwiki.results.graph import Hop, Relation, Relations
from graphwiki.results.rows import Rows
from graphwiki.text import clipped, inline, listed

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

_LINES_SHOWN = 2_000
_PLACES_SHOWN = 100
_VERBS = {"related": "lists as related", "link": "links to", "mention": "mentions", "defines": "defines"}


def _quoted(heading: str, sentence: str) -> str:
    return f"§ {clipped(heading, 80)}: {sentence}" if heading else sentence


def _relation(relation: Relation) -> str:
    lines = f", {_lines(relation.lines)}" if relation.lines else ""
    line = f"- **{relation.title}** ({marked(relation.path, relation.marks)}): {relation.why}{lines}"
    return f"{line}\n  {_quoted(relation.heading, relation.sentence)}" if relation.sentence else line


def _lines(numbers: tuple[int, ...]) -> str:
    return f"line{'s' * (len(numbers) > 1)} {listed(list(map(str, numbers)), _LINES_SHOWN)}"


def related(wiki: "Wiki", relations: Relations, rest: str) -> str:
    """`rest` says how to get those that come after these."""
    is_bare = not (relations.total or relations.elsewhere)
    head = f"Related to {inline(relations.subject)}: "
    blocks = [
        head
        + ("no page refers to it, and it points to none." if is_bare else f"{relations.total:,} in all."),
        wiki.unread_note,
    ]
    for direction, title in (("in", "Pages that refer to it"), ("out", "Pages that it points to")):
        if lines := [_relation(each) for each in relations if each.direction == direction]:
            blocks.append("\n".join([f"## {title}", *lines]))
    if relations.elsewhere:
        places = [f"{inline(file)}:{line}" for file, line in relations.elsewhere]
        blocks.append(f"Also linked at {listed(places, _PLACES_SHOWN)}.")
    return "\n\n".join(filter(None, [*blocks, rest]))


def related_in_one_reply(wiki: "Wiki", name: str, limit: int, offset: int) -> str:
    """With a lower limit if need be, so that going on skips nothing."""
    while True:
        relations = wiki.related(name, limit, offset)
        if offset and not relations:
            raise BadRequestError(f"There is nothing from offset {offset:,} on.")
        rest = going_on(relations.left, "get_related_pages", name=name, limit=limit, offset=offset + limit)
        reply = related(wiki, relations, rest)
        if size(reply) <= limits.REPLY_BYTES or limit == 1:
            return reply
        limit //= 2


def chains(wiki: "Wiki", found: list[Rows[Hop]], source: str, target: str) -> str:
    if not found:
        ends = inline(f'"{source}" and "{target}"')
        advice = f"Look at the pages related to each. {wiki.unread_note}".strip()
        return f"No chain joins {ends}, index pages aside. {advice}"
    return fitted(
        [],
        [_chain(wiki, number, hops) for number, hops in enumerate(found, 1)],
        lambda left: f"{left} more did not fit.",
    )


def _chain(wiki: "Wiki", number: int, hops: list[Hop]) -> str:
    def shown(node: str) -> str:
        return inline(node) + "".join(f" ({mark})" for mark in wiki.marks(node))

    route = shown(hops[0].source) + "".join(
        f" {'←' if hop.is_reversed else '→'} {shown(hop.target)}" for hop in hops
    )
    lines = [f"## {number}. {route}"]
    for hop in hops:
        writer, written = (hop.target, hop.source) if hop.is_reversed else (hop.source, hop.target)
        lines.append(f"- {shown(writer)} {_VERBS[hop.kind]} {inline(written)}")
        lines += [f"  {_quoted(hop.heading, hop.sentence)}"] if hop.sentence else []
    return "\n".join(lines)
