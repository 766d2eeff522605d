"""Replies to a query: hits, context, code examples and definitions."""

import json

from graphwiki import limits
from graphwiki.model import CodeBlock
from graphwiki.replies.budget import call, cut, fitted, marked, taken
from graphwiki.results import Definition, Example, Extract, Hit, Matches
from graphwiki.text import clipped, counted, inline

_SUMMARY_CHARS = 150
_DEFINITION_CHARS = 400
_CODE_BYTES = 20_000
_NOTHING = "Try other words, fewer filters, or list the sections."


def _opening(wiki_name: str, count: int, noun: str, query: str) -> str:
    asked = f'"{clipped(query, 100)}"'
    return (
        f"{wiki_name}: {counted(count, noun)} for {asked}"
        if count
        else f"{wiki_name}: nothing matches {asked}. {_NOTHING}"
    )


def _source(result: Definition | Extract | Example) -> str:
    return f"({marked(result.path, result.marks)})"


def _term(definition: Definition) -> str:
    others = f" ({', '.join(definition.other_names)})" if definition.other_names else ""
    return f"**{definition.name}**{others}"


def search(wiki_name: str, query: str, hits: Matches[Hit]) -> str:
    definitions = [
        f"Glossary: {_term(each)}: {clipped(each.definition, _DEFINITION_CHARS)} {_source(each)}"
        for each in hits.definitions
    ]
    head = [_opening(wiki_name, len(hits), "page", query), " ".join(hits.notes), *definitions]
    blocks = [_hit(rank, hit) for rank, hit in enumerate(hits, 1)]
    return fitted(
        head, blocks, lambda left: f"{left} more did not fit. Narrow the query, or filter by tag or type."
    )


def _hit(rank: int, hit: Hit) -> str:
    facts = [
        marked(hit.path, hit.marks),
        hit.type,
        f"score {hit.score:g}",
        f"by the graph, from {inline(hit.via)}" if hit.via else "",
    ]
    lines = [f"{rank}. **{hit.title}** ({'; '.join(filter(None, facts))})"]
    if hit.summary and not hit.excerpt.startswith(hit.summary[:40]):
        lines.append(clipped(hit.summary, _SUMMARY_CHARS))
    if hit.excerpt:
        lines.append(f"> § {clipped(hit.heading, 80)}: {hit.excerpt}" if hit.heading else f"> {hit.excerpt}")
    return "\n   ".join(lines)


def citations(hits: Matches[Hit]) -> str:
    """The hits as JSON."""
    results = [
        {"title": hit.title, "description": hit.summary, "excerpt": hit.excerpt, "url": hit.url}
        | ({"marks": hit.marks} if hit.marks else {})
        for hit in hits
    ]
    kept = len(
        taken((json.dumps(result, ensure_ascii=False) for result in results), limits.REPLY_BYTES - 8_000)
    )
    notes = [
        *([] if hits else [f"Nothing matches. {_NOTHING}"]),
        *hits.notes,
        *(
            f"{each.name}: {clipped(each.definition, _DEFINITION_CHARS)} ({marked(each.url, each.marks)})"
            for each in hits.definitions
        ),
        *([f"{len(results) - kept} more did not fit. Narrow the query."] if kept < len(results) else []),
    ]
    return json.dumps({"results": results[:kept], **({"notes": notes} if notes else {})}, ensure_ascii=False)


def _citation(result: Extract | Example) -> str:
    return f"## {result.title}{f' § {result.heading}' if result.heading else ''} {_source(result)}"


def _extract(extract: Extract) -> str:
    remarks = [
        f"reached from {inline(extract.via)}" if extract.via else "",
        "in part" if extract.is_cut else "",
    ]
    return ", ".join(filter(None, [_citation(extract), *remarks])) + "\n" + extract.text


def context(wiki_name: str, query: str, extracts: Matches[Extract], max_chars: int) -> str:
    blocks = list(map(_extract, extracts))
    if extracts.definitions:
        blocks.append(
            "\n".join(
                [
                    "## Glossary",
                    *(f"- {_term(each)}: {each.definition} {_source(each)}" for each in extracts.definitions),
                ]
            )
        )
    head = [_opening(wiki_name, len(extracts), "passage", query), " ".join(extracts.notes)]
    return fitted(head, blocks, lambda left: f"{left} more did not fit. Ask again with a narrower query.")[
        :max_chars
    ]


def examples(wiki_name: str, query: str, found: Matches[Example]) -> str:
    written = [each for each in found if each.code]
    blocks = list(map(_example, written))
    if included := [
        f"- {_citation(each).removeprefix('## ')}: {each.included_from}" for each in found if not each.code
    ]:
        blocks.append(
            "\n".join(
                ["These pages match too, but their code is included from files outside the wiki:", *included]
            )
        )
    head = [_opening(wiki_name, len(found), "example", query), " ".join(found.notes)]
    return fitted(
        head, blocks, lambda left: f"{left} more did not fit. Narrow the query, or give a language."
    )


def _example(example: Example) -> str:
    code = cut(example.code, _CODE_BYTES)
    rest = call("get_wiki_page", path=example.path, heading=example.heading)
    lines = [_citation(example), example.lead_in, CodeBlock(example.language, code, 0).fenced()]
    return "\n".join(filter(None, [*lines, f"The block goes on: {rest}" if code != example.code else ""]))


def definition(found: Definition, asked: str) -> str:
    text = cut(found.definition, 20_000)
    place = marked(f"{found.path} § {found.heading}" if found.heading else found.path, found.marks)
    lines = [
        f'Partial match: no entry is called "{clipped(asked, 100)}".\n' if found.match == "partial" else "",
        f"{_term(found)}\n{text}{'' if text == found.definition else ' …'}\n",
        f"Defined in: {place}",
        inline(f"Links to: {', '.join(found.links[:30])}") if found.links else "",
        inline(f"Also: {'; '.join(found.also)}") if found.also else "",
    ]
    return "\n".join(filter(None, lines))
