"""Replies about a page's neighbours, and the chains between two."""

from typing import TYPE_CHECKING

from graphwiki.replies.budget import fitted, marked
from graphwiki.results import Hop, Relation, Relations, Rows
from graphwiki.text import clipped, inline

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

_VERBS = {"related": "lists as related", "link": "links to", "mention": "mentions", "defines": "defines"}


def _quoted(heading: str, sentence: str) -> str:
    return f"§ {clipped(heading, 80)}: {sentence}" if heading else sentence


def _relation(relation: Relation) -> str:
    line = f"- **{relation.title}** ({marked(relation.path, relation.marks)}): {relation.why}"
    return f"{line}\n  {_quoted(relation.heading, relation.sentence)}" if relation.sentence else line


def related(wiki: "Wiki", relations: Relations) -> str:
    blocks = []
    for direction, title in (("in", "Pages that refer to it"), ("out", "Pages that it points to")):
        if lines := [_relation(each) for each in relations if each.direction == direction]:
            blocks += [f"## {title}", *lines]
    if relations.total > len(relations):
        blocks.append(
            f"The strongest {len(relations)} of {relations.total:,} are shown. A higher limit gives more."
        )
    head = f"Related to {inline(relations.subject)}" + (
        "" if relations else ": no page refers to it, and it points to none."
    )
    return fitted([head, wiki.unread_note], blocks, lambda left: f"{left} more did not fit.").replace(
        "\n\n- ", "\n- "
    )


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
