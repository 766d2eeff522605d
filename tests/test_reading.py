"""Outlines, lines, includes, images, and the links to a section."""

import base64
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphwiki import BadRequestError, NotFoundError, limits
from graphwiki.corpus.headings import Headings
from graphwiki.model import Heading
from tests.support import all_parts, connected, listening, paths, run

PRINTERS = "# Printers\n\n## Laser\n\n### Reset\n\nHold the button.\n\n## Thermal\n\n### Reset\n\nUnplug the ribbon.\n"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


def test_an_outline_gives_levels_lines_and_sizes(serve, make_wiki):
    session = serve(root := make_wiki({"a.md": PRINTERS}))
    outline = session.call("get_wiki_page", path="a", heading="Thermal", outline=True)
    assert outline.split("\n") == [
        "a.md: lines 9-13, 42 characters.",
        "## Thermal (lines 9-13; 42 chars)",
        "### Thermal > Reset (lines 11-13; 30 chars)",
    ]
    assert run("read", "a#Thermal", "--outline", "-w", root).stdout == outline + "\n"
    assert (
        session.call("get_wiki_page", path="a", lines="11-99")
        == "[Lines 11-13 of 13.]\n\n### Reset\n\nUnplug the ribbon."
    )
    assert session.call("get_wiki_page", path="a", heading="Reset").startswith(
        '[This is "Laser > Reset". The page also has "Thermal > Reset".]'
    )


def test_lines_are_those_of_the_file(open_wiki):
    wiki = open_wiki({"a.md": "---\r\na: b\r\n---\r\none\r\ntwo\r\n"})
    assert [wiki.page("a", lines=lines).text for lines in ("4", "4-", "-2", "L2–L3")] == [
        "one",
        "one\ntwo",
        "---\na: b",
        "a: b\n---",
    ]
    for lines, cause in {"6-9": "has lines 1 to 5", "3-2": "has lines 1 to 5", "x": "120-160"}.items():
        with pytest.raises(BadRequestError, match=cause):
            wiki.page("a", lines=lines)


@given(
    st.lists(
        st.tuples(
            st.integers(1, 3), st.sampled_from(["A", "a", "B", "A > B", "A (1)", "A (2)", "", "#", "C#", "C"])
        ),
        max_size=12,
    )
)
def test_every_heading_has_a_name_that_leads_to_it_alone(written):
    headings = Headings(
        [Heading(text, level, text.lower(), line) for line, (level, text) in enumerate(written, 1)]
    )
    assert all(headings.names)
    assert [headings.find(name, "a.md") for name in headings.names] == [
        [number] for number in range(len(written))
    ]


@pytest.mark.parametrize(
    ("marker", "syntax", "shown"),
    [
        (
            ".obsidian/app.json",
            "![[part]]",
            "one\n## Two\nalpha\nbeta ^b\n\n<!-- #region r -->\nlast\n<!-- #endregion r -->",
        ),
        (".obsidian/app.json", "![[part#^b]]", "alpha\nbeta ^b"),
        (
            ".obsidian/app.json",
            "![[part#Two]]",
            "## Two\nalpha\nbeta ^b\n\n<!-- #region r -->\nlast\n<!-- #endregion r -->",
        ),
        ("book.toml", "{{#include part.md:6:7}}", "alpha\nbeta ^b"),
        (".vitepress/config.js", "<!--@include: ./part.md#r-->", "last"),
        (".vitepress/config.js", "<!--@include: ./part.md{4,5}-->", "one\n## Two"),
    ],
)
def test_an_included_page_is_shown_in_its_place(open_wiki, marker, syntax, shown):
    part = "---\na: b\n---\none\n## Two\nalpha\nbeta ^b\n\n<!-- #region r -->\nlast\n<!-- #endregion r -->\n"
    text = f"Before\n\n{syntax}\n\nAfter [link](part.md)\n"
    document = open_wiki(
        {marker: '[book]\nsrc = "."' * (marker == "book.toml"), "a.md": text, "part.md": part}
    ).page("a.md")
    assert document.text == text
    assert re.sub(r"part\.md#.*\]", "part.md]", document.shown.replace(syntax, "X")) == (
        f"Before\n\nX\n[Included from part.md]\n{shown}\n[End of part.md]\n\nAfter [link](part.md)\n"
    )


def test_includes_that_loop_or_multiply_stay_small(open_wiki):
    wiki = open_wiki(
        {"a.md": "![[a]]", **{f"p{number}.md": f"![[p{number + 1}]]\n" * 50 for number in range(8)}}
    )
    assert wiki.page("a").shown == "![[a]]\n[Included here, but not shown: a.md]"
    assert len(wiki.page("p0").shown) < 50_000


def test_a_page_that_is_not_served_is_not_included_and_neither_is_its_image(make_wiki):
    root = make_wiki(
        {"a.md": "![[draft]]", "draft.md": "---\ndraft: true\n---\nswordfish ![[x.png]]", "x.png": PNG}
    )
    with listening(root) as url, connected(url) as session:
        assert session.call("get_wiki_page", path="a") == "![[draft]]"
        assert "No page is called" in session.failure("get_wiki_page", path="x.png")


def test_inline_base64_is_left_out(serve, make_wiki):
    session = serve(make_wiki({"a.md": f"![c](data:image/png;base64,{'QUJD' * 50_000})\n\nAfter."}))
    assert (
        session.call("get_wiki_page", path="a")
        == "![c](data:image/png;base64,[200,000 characters left out])\n\nAfter."
    )


def test_an_embedded_image_is_shown_and_other_files_are_named(serve, make_wiki):
    files = {
        "img/a b.png": PNG,
        "linked.png": PNG,
        "large.png": PNG + bytes(limits.IMAGE_BYTES),
        "fake.png": b"key",
        "x.pdf": b"%PDF",
    }
    page = "![](img/a%20b.png) [l](linked.png) ![](large.png) ![](fake.png)\n[x](x.pdf)"
    session = serve(make_wiki({"a.md": page, "unused.png": PNG, **files}))
    assert "## Attachments\n- img/a b.png: an image" in session.call("get_wiki_page", path="a")
    caption, image = session.result("get_wiki_page", path="a%20b.png").content
    assert (caption.text, image.mime_type, base64.b64decode(image.data)) == (
        "img/a b.png is an image of 28 bytes, used on a.md.",
        "image/png",
        PNG,
    )
    for name, words in {
        "linked.png": "No page embeds it",
        "large.png": "over the limit",
        "fake.png": "Only PNG",
        "x.pdf": "is a PDF document",
    }.items():
        (content,) = session.result("get_wiki_page", path=name).content
        assert words in content.text
    assert "No page is called" in session.failure("get_wiki_page", path="unused.png")
    assert "(a.md): links to it, line 2" in session.call("get_related_pages", name="x.pdf")


def test_a_rename_can_be_done_from_the_related_pages(open_wiki):
    wiki = open_wiki(
        {
            "mkdocs.yml": "site_name: x\ndocs_dir: .\nnav:\n  - a.md\n",
            "a.md": PRINTERS + "\nSee [above](#thermal).\n",
            "b.md": "[page](a.md)\n\nUse [heat][h].\n\n[again](a.md#thermal)\n\n[H]: a.md#thermal\n",
            "c.md": "[laser](a.md#laser)\n",
            "log.md": "\n[made](a.md#thermal)\n",
        }
    )
    section, page = wiki.related("Printers#Thermal"), wiki.related("a.md")
    assert [(row.path, row.lines, row.sentence) for row in section] == [
        ("b.md", (3, 5, 7), "Use heat."),
        ("a.md", (15,), "See above."),
    ]
    assert section.elsewhere == [("log.md", 2)]
    assert [(row.path, row.lines) for row in page] == [("b.md", (1, 3, 5, 7)), ("c.md", (1,))]
    assert page.elsewhere == [("log.md", 2), ("mkdocs.yml", 4)]
    assert paths(wiki.related("a.md#reset")) == []
    with pytest.raises(NotFoundError, match="has no heading"):
        wiki.related("a.md#inkjet")


@pytest.mark.parametrize(("name", "outward"), [("hub.md", 40), ("hub.md#top", 0), ("blue walrus", 0)])
def test_related_pages_can_be_paged_to_the_end(serve, make_wiki, name, outward):
    sources = {f"in{number}.md": "A blue walrus is [here](hub.md#top)." for number in range(520)}
    targets = {f"out{number}.md": "" for number in range(40)}
    session = serve(
        make_wiki(
            {"hub.md": "# Top\n\n" + " ".join(f"[x]({path})" for path in targets), **sources, **targets}
        )
    )
    found = re.findall(
        r"\*\* \((\S+?)\)", "\n".join(all_parts(session, "get_related_pages", name=name, limit=100))
    )
    assert sorted(found) == sorted([*sources, *list(targets)[:outward]])


def test_a_term_that_only_prose_spells_out_is_labelled_so(open_wiki, serve):
    wiki = open_wiki(
        {
            "a.md": "# Queues\n\nFirst things first. A ClusterQueue (CQ) holds quota. Tidy the desk (ASAP).\n",
            "b.md": "Send it by SFTP (Secure File Transfer Protocol) to the CQ.\n",
            "glossary.md": "## CQRS\n\nA pattern.\n\n## Dock\n\nA door.\n",
        }
    )
    for name in ("CQ", "cq", "CQs", "ClusterQueue"):
        found = wiki.define(name)
        assert (found.name, found.other_names, found.match, found.definition) == (
            "ClusterQueue",
            ("CQ",),
            "prose",
            "A ClusterQueue (CQ) holds quota.",
        )
    assert wiki.define("SFTP").name == "Secure File Transfer Protocol"
    with pytest.raises(NotFoundError):
        wiki.define("ASAP")
    assert serve(wiki.root).call("get_glossary_term", term="CQ").startswith("Not in a glossary.")
