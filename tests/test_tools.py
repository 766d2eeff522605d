"""The tools and resources, through a real client."""

import json
import os
import re

import pytest
from inline_snapshot import snapshot
from mcp import MCPError
from mcp.types import ResourceTemplateReference

from tests.support import SAMPLE, all_parts, numbered_pages

REPLY_BYTES = 45_000


def test_tools_are_read_only_and_their_list_is_short(served_sample):
    tools = served_sample.tools()
    assert all(
        tool.annotations.read_only_hint and "wiki" not in tool.input_schema["properties"] for tool in tools
    )
    assert len(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])) < 7_500


def test_instructions_name_the_wiki_its_sections_and_every_tool(served_sample):
    instructions = served_sample.client.instructions
    expected = ["illustration", "architecture, concepts, modules, operations", "before querying live data"]
    assert all(text in instructions for text in (*expected, *(tool.name for tool in served_sample.tools())))
    assert len(instructions) <= 2_048


def test_a_question_for_a_term_gets_the_definition_first_in_a_short_reply(served_sample):
    reply = served_sample.call("search_wiki", query="What's a PDL?")
    assert reply.split("\n\n")[1].startswith("Glossary: **Picking Dedicated Location** (PDL)")
    assert len(reply) <= 3_000


@pytest.mark.parametrize("tags", [["inbound"], "inbound", '["Inbound"]'])
def test_filters_take_what_models_send(served_sample, tags):
    reply = served_sample.call("search_wiki", query="pallet", tags=tags, type="modules", max_results="20")
    found = re.findall(r"\*\* \((\S+);", reply)
    assert "modules/cross-docking.md" in found
    assert all(
        path.startswith("modules/") and "inbound" in (SAMPLE / path).read_text("utf-8") for path in found
    )


def test_related_pages_give_the_reason_and_the_sentence(served_sample):
    assert served_sample.call("get_related_pages", name="Dangerous goods", limit=2) == snapshot("""\
Related to the page Dangerous goods (modules/dangerous-goods.md): 11 in all.

## Pages that refer to it
- **Carrier integration** (modules/carrier-integration.md): lists it under related, links to it, lines 12, 23
  § Choosing a service: It discards services that do not reach the address, would arrive late, or refuse the size or contents, and takes the cheapest of the rest.
- **Glossary** (glossary.md): links to it, line 261
  § Safety Data Sheet (SDS): The supplier's document on a product's hazards and its safe handling, storage and transport. See Dangerous goods.

## Pages that it points to
- **Item** (concepts/item.md): listed under related, linked, lines 9, 23
  § Item data: An item with the storage class HAZARDOUS needs further fields, taken mostly from its safety data sheet (SDS).

[Cut: 8 are left. Go on with get_related_pages(name="Dangerous goods", limit=2, offset=2).]\
""")


def test_a_path_gives_the_sentence_behind_each_hop(served_sample):
    reply = served_sample.call("find_path", source="PDL", target="Yard management")
    assert reply.split("\n\n")[0] == snapshot("""\
## 1. term:Picking Dedicated Location ← concepts/wave.md → concepts/shipping.md → modules/yard-management.md
- concepts/wave.md mentions term:Picking Dedicated Location
  § What release does: It creates urgent replenishment for each PDL that cannot cover the wave.
- concepts/wave.md lists as related concepts/shipping.md
  § What release does: It reserves a staging lane for each load that does not have one.
- concepts/shipping.md lists as related modules/yard-management.md
  § Staging and loading: With yard management, loading cannot begin until the right trailer is recorded at the door.\
""")


def test_context_is_cited_and_within_its_size(served_sample):
    reply = served_sample.call("gather_context", query="why is no putaway location found", max_chars=6_000)
    assert "## Troubleshooting § Putaway errors (operations/troubleshooting.md)" in reply
    assert "## Glossary" in reply
    assert 3_000 < len(reply) <= 6_000


def test_code_examples_are_whole_blocks(served_sample):
    reply = served_sample.call("find_code_examples", query="stock", language="SQL", max_results=1)
    (block,) = re.findall(r"(?s)```sql\n.*?\n```", reply)
    assert any(block in page.read_text("utf-8") for page in SAMPLE.rglob("*.md"))


def test_lint_gives_counts_and_notes_on_request(served_sample):
    assert "0 errors, 0 warnings" in served_sample.call("lint_wiki")
    reply = served_sample.call("lint_wiki", rule="unlinked-mention", path="concepts/putaway.md")
    assert set(re.findall(r"(?m)^- (\S+):\d+: note", reply)) == {"concepts/putaway.md"}


def test_the_overview_and_the_map_start_from_the_wikis_own_pages(served_sample):
    overview, entities = served_sample.read("wiki://overview"), served_sample.read("wiki://entities-map")
    assert (SAMPLE / "_index.md").read_text("utf-8").strip() in overview
    assert "concepts (18), modules (11)" in overview
    assert "## Central pages" in overview
    assert entities.startswith((SAMPLE / "architecture/entities-map.md").read_text("utf-8").strip())
    assert "```mermaid\nflowchart LR\n  subgraph" in entities


def test_every_page_is_a_resource(served_sample):
    listed = {resource.uri: resource for resource in served_sample.resources()}
    assert len(listed) == len([page for page in SAMPLE.rglob("*.md") if page.parent.name != "raw"]) + 2
    page = listed["wiki://page/concepts/putaway.md"]
    assert (page.name, page.mime_type) == ("Putaway", "text/plain")
    assert served_sample.read(page.uri) == (SAMPLE / "concepts/putaway.md").read_text("utf-8")


@pytest.mark.parametrize(
    "uri", ["wiki://page/gone.md", "wiki://page/../README.md", "https://example.com/x", "Putaway"]
)
def test_an_unknown_resource_gets_its_eras_error(served_sample, uri):
    with pytest.raises(MCPError) as raised:
        served_sample.read(uri)
    assert raised.value.code == (-32602 if served_sample.client.protocol_version >= "2026" else -32002)


def test_an_unknown_tool_is_a_protocol_error(served_sample):
    with pytest.raises(MCPError, match="The tools: search_wiki") as raised:
        served_sample.result("search")
    assert raised.value.code == -32602


def test_only_what_is_served_is_declared(served_sample):
    offered = served_sample.client.server_capabilities
    assert offered.resources.list_changed
    assert not any([offered.resources.subscribe, offered.tools.list_changed, offered.prompts.list_changed])


def test_the_search_tool_says_what_the_wiki_covers(served_sample, serve, make_wiki):
    description = served_sample.tools()[0].description
    assert all(text in description for text in ("Sample WMS wiki", "invented", "concepts, modules"))
    assert len(description) <= 2_048
    flat = serve(make_wiki({"index.md": "# Bakery\n\nHow we bake bread.", "rye.md": "# Rye loaves"}))
    assert "Bakery: How we bake bread. Its pages: Bakery, Rye loaves." in flat.tools()[0].description


def test_every_completion_can_be_read(serve, make_wiki):
    names = ["C.md", "C#.md", "C#/F#.md", "a b.md", "a%20b.md", "100%.md", "c++ & (d).md", "倉庫.md"]
    names += [] if os.name == "nt" else ["why?.md", "a\nb.md", "a\\b.md"]
    session = serve(make_wiki({name: repr(name) for name in names}))
    reference = ResourceTemplateReference(uri="wiki://page/{+path}")
    offered = session.portal.call(session.client.complete, reference, {"name": "path", "value": ""})
    assert sorted(session.read(f"wiki://page/{path}") for path in offered.completion.values) == sorted(
        map(repr, names)
    )
    assert sorted(session.read(each.uri) for each in session.resources()[2:]) == sorted(map(repr, names))
    assert session.read("wiki://page/C#.md") == "'C#.md'"


def test_a_sites_pages_are_cited_and_read_by_their_public_urls(serve, make_wiki):
    guide = "---\ntitle: Custom Nodes\ndescription: Make your own.\n---\nSee [edges](/docs/guides/edges/).\n"
    pages = {
        "guides/Custom Nodes.mdx": guide,
        "guides/edges.md": "# Edges\n\nJoin custom nodes.\n",
        "_old.md": "# Custom nodes\n",
    }
    session = serve(make_wiki(pages), "--base-url", "https://example.com/docs/")
    results = json.loads(session.call("search_docs", query="custom nodes"))["results"]
    assert results[0] == {
        "title": "Custom Nodes",
        "description": "Make your own.",
        "excerpt": "See edges.",
        "url": "https://example.com/docs/guides/custom-nodes",
    }
    assert [result["url"] for result in results[1:]] == [
        "https://example.com/docs/guides/edges",
        "wiki://page/_old.md",
    ]
    assert [session.read(result["url"]) for result in results[:2]] == list(pages.values())[:2]
    assert session.read(results[2]["url"]) == "# Custom nodes\n[_old.md; unpublished]"
    assert session.call("get_wiki_page", path="https://example.com/docs/guides/edges/#edges").startswith(
        "# Edges"
    )
    assert "notes" in json.loads(session.call("search_docs", query="zzzz"))


def test_cut_replies_lead_on_to_all_the_rest(serve, make_wiki):
    long = "".join(f'## 見出し {number}\n\n"引用" {"本文" * 200}\n\n' for number in range(150))
    flat = {
        f"flat/note{number}.md": f"# Note {number}\n\n[x](gone.md) {'本文' * 100}\n" for number in range(700)
    }
    session = serve(make_wiki({"long.md": long, **flat, **numbered_pages(10)}))

    parts = all_parts(session, "get_wiki_page", path="long.md")
    outline, _, parts[0] = parts[0].partition("\n\n---\n")
    assert outline.split("\n")[1:3] == [
        "## 見出し 0 (lines 1-4; 417 chars)",
        "## 見出し 1 (lines 5-8; 417 chars)",
    ]
    assert "".join(part.partition("\n\n[Cut: ")[0] for part in parts).strip() == long.strip()
    assert session.read("wiki://page/long.md") == long
    assert "- flat/ (700 pages)" in session.call("list_wiki_sections")
    for tool, arguments in (
        ("list_wiki_sections", {"section": "flat"}),
        ("lint_wiki", {"rule": "broken-link"}),
    ):
        assert sorted(
            re.findall(r"flat/note\d+\.md", "".join(all_parts(session, tool, **arguments)))
        ) == sorted(flat)
    assert len({resource.uri for resource in session.resources()}) == 713
    assert len(session.call("search_wiki", query="本文", max_results=100).encode()) <= REPLY_BYTES
    cited = session.call("search_docs", query="本文", limit=100)
    assert len(cited.encode()) <= REPLY_BYTES
    assert "did not fit" in json.loads(cited)["notes"][-1]


def test_the_page_template_completes_paths(served_sample):
    (template,) = served_sample.portal.call(served_sample.client.list_resource_templates).resource_templates
    reference = ResourceTemplateReference(uri=template.uri_template)
    result = served_sample.portal.call(
        served_sample.client.complete, reference, {"name": "path", "value": "concepts/pu"}
    )
    assert result.completion.values == ["concepts/putaway.md"]
