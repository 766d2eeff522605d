"""Replies about a page's neighbours, and the chains between two."""

from graphwiki.replies.fitting import fitted
from graphwiki.results import Hop, Relation, Relations, Rows
from graphwiki.text import clipped

_VERBS = {"related": "lists as related", "link": "links to", "mention": "mentions", "defines": "defines"}


def _quoted(heading: str, sentence: str) -> str:
    return f"§ {clipped(heading, 80)}: {sentence}" if heading else sentence


def _relation(relation: Relation) -> str:
    line = f"- **{relation.title}** ({relation.path}): {relation.why}"
    return f"{line}\n  {_quoted(relation.heading, relation.sentence)}" if relation.sentence else line


def related(relations: Relations) -> str:
    blocks = []
    for direction, title in (("in", "Pages that refer to it"), ("out", "Pages that it points to")):
        if lines := [_relation(each) for each in relations if each.direction == direction]:
            blocks += [f"## {title}", *lines]
    if relations.total > len(relations):
        blocks.append(
            f"The strongest {len(relations)} of {relations.total:,} are shown. A higher limit gives more."
        )
    head = f"Related to {relations.subject}" + (
        "" if relations else ": no page refers to it, and it points to none."
    )
    return fitted([head], blocks, lambda left: f"{left} more did not fit.").replace("\n\n- ", "\n- ")


def chains(found: list[Rows[Hop]], source: str, target: str) -> str:
    if not found:
        return (
            f'No chain joins "{source}" and "{target}", index pages aside. Look at the pages related to each.'
        )
    return fitted(
        [],
        [_chain(number, hops) for number, hops in enumerate(found, 1)],
        lambda left: f"{left} more did not fit.",
    )


def _chain(number: int, hops: list[Hop]) -> str:
    route = hops[0].source + "".join(f" {'←' if hop.is_reversed else '→'} {hop.target}" for hop in hops)
    lines = [f"## {number}. {route}"]
    for hop in hops:
        writer, written = (hop.target, hop.source) if hop.is_reversed else (hop.source, hop.target)
        lines.append(f"- {writer} {_VERBS[hop.kind]} {written}")
        lines += [f"  {_quoted(hop.heading, hop.sentence)}"] if hop.sentence else []
    return "\n".join(lines)
