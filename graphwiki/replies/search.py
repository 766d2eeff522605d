"""Replies to a query: hits, context, code examples and definitions."""

import json
from typing import Any

from graphwiki import limits
from graphwiki.model import CodeBlock
from graphwiki.replies.budget import call, cut, fitted, marked, taken
from graphwiki.results.search import Definition, Example, Extract, Hit, Matches, place
from graphwiki.text import clipped, counted, inline

USUAL_HITS = 5
_CHARS_PER_HIT = 500
"""Summaries are added while the reply stays within this."""
_FAR_BEHIND = 0.35
_NAME_MATCH = 10
_WEAK_HITS = 3
_WEAK_EXCERPT_CHARS = 200
_SUMMARY_CHARS = 150
_DEFINITION_CHARS = 400
_LIST_BYTES = 5_000
_CODE_BYTES = 20_000
_NOTHING = "Try other words, fewer filters, or list the sections."


def _opening(wiki_name: str, matches: Matches[Any], noun: str, query: str) -> str:
    """With the notes. That the wiki does not cover the query comes before anything else."""
    if not matches:
        lead = [
            f'nothing matches "{clipped(query, 100)}". {_NOTHING}' if query else "no page fits the filters."
        ]
    else:
        of = f" of {matches.total:,}" if matches.total > len(matches) else ""
        lead = [matches.doubt or f"{counted(len(matches), noun)}{of}."]
    return f"{wiki_name}: {' '.join([*lead, *matches.notes])}"


def _source(result: Definition | Extract | Example) -> str:
    return f"({marked(result.path, result.marks)})"


def _term(definition: Definition) -> str:
    others = f" ({', '.join(definition.other_names)})" if definition.other_names else ""
    return f"**{definition.name}**{others}"


def search(wiki_name: str, query: str, hits: Matches[Hit], limit: int) -> str:
    """Unless more than the usual number were asked for, those far behind the best are left out."""
    if limit <= USUAL_HITS and hits:
        least = _FAR_BEHIND * hits[0].relevance
        kept = [hit for hit in hits if hit.relevance >= least or hit.score > _NAME_MATCH]
        hits = hits.only(kept[:_WEAK_HITS] if hits.is_weak else kept)
    definitions = [
        f"Glossary: {_term(each)}: {clipped(each.definition, _DEFINITION_CHARS)} {_source(each)}"
        for each in hits.definitions
    ]
    head = [_opening(wiki_name, hits, "page", query), *definitions]
    blocks = [_hit(rank, hit, hits.is_weak) for rank, hit in enumerate(hits, 1)]
    room = _CHARS_PER_HIT * max(limit, USUAL_HITS) - sum(
        len(line) + 1 for block in [head, *blocks] for line in block
    )
    for block, hit in zip(blocks, hits, strict=True):
        summary = clipped(hit.summary, _SUMMARY_CHARS)
        if summary and not hits.is_weak and summary[:40] not in hit.excerpt and len(summary) < room:
            block.insert(1, summary)
            room -= len(summary) + 1
    return fitted(
        head,
        ["\n".join(block) for block in blocks],
        lambda left: f"{left} more did not fit. Narrow the query.",
    )


def _hit(rank: int, hit: Hit, is_weak: bool) -> list[str]:
    facts = [
        marked(hit.path, hit.marks),
        "" if hit.path.startswith(f"{hit.type}/") else hit.type,
        f"{hit.page_chars / 1000:.0f}k chars" if hit.page_chars >= 1_000 else f"{hit.page_chars} chars",
        f"by the graph, from {inline(hit.via)}" if hit.via else f"{hit.coverage:.0%} match",
    ]
    first, *others = hit.excerpt.split("\n")
    if is_weak:
        first, others = clipped(first, _WEAK_EXCERPT_CHARS), []
    quoted = [f"{place(hit.heading, hit.line)}: {first}", *others] if first else []
    return [f"{rank}. **{hit.title}** ({'; '.join(filter(None, facts))})", *(f"> {line}" for line in quoted)]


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
        *(filter(None, [hits.doubt]) if hits else [f"Nothing matches. {_NOTHING}"]),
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
        f"line {extract.line}",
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
    head = [_opening(wiki_name, extracts, "passage", query)]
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
    head = [_opening(wiki_name, found, "example", query)]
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
    source = marked(f"{found.path} § {found.heading}" if found.heading else found.path, found.marks)
    lines = [
        f'Partial match: no entry is called "{clipped(asked, 100)}".\n' if found.match == "partial" else "",
        "Not in a glossary. A page's prose spells it out:\n" if found.match == "prose" else "",
        f"{_term(found)}\n{text}{'' if text == found.definition else ' …'}\n",
        f"Defined in: {source}",
        cut(inline(f"Links to: {', '.join(found.links[:30])}"), _LIST_BYTES) if found.links else "",
        cut(inline(f"Also: {'; '.join(found.also)}"), _LIST_BYTES) if found.also else "",
    ]
    return "\n".join(filter(None, lines))
