"""The explorer, as `graphwiki view` writes it and as browsers show it."""

import json
from itertools import combinations

import pytest

from graphwiki import NotFoundError, Wiki, limits
from graphwiki.view import explorer_page
from graphwiki.view.payload import MOST_PAGES_DRAWN, payload
from tests.support import run

BAKERY = {
    "index.md": "# Home\n\n- [Rye](bread/rye.md)\n- [Spelt](bread/spelt.md)\n- [Oven](tools/oven.md)\n"
    "- [Peel](tools/peel.md)\n- [Banneton](tools/banneton.md)\n",
    "bread/rye.md": "---\ntitle: Rye\ndescription: A dark loaf.\ntags: [sour]\n"
    "related: [bread/spelt.md]\n---\n## Mixing\n\nProve it in a banneton for an hour.\n\n"
    "## Baking\n\nBake it in the [oven](../tools/oven.md).\n",
    "bread/spelt.md": "# Spelt\n\nA lighter loaf, made as the [lost recipe](gone.md) used to say.\n",
    "bread/stray.md": "---\ntags: [sour]\n---\n# Stray\n\nNothing leads here.\n",
    "tools/oven.md": "# Oven\n\nHeat it well ahead, and load it with the [peel](peel.md) once it is hot.\n",
    "tools/peel.md": "# Peel\n\nA long paddle.\n",
    "tools/banneton.md": "# Banneton\n\nA cane basket.\n",
}
HOSTILE = [
    "</script><img src=x onerror=\"document.title='run'\">",
    'a"] --> b',
    "<!--<script>",
    "$script ${data} $$",
    "<b>入库</b> &amp;",
]


def test_a_file_to_share_has_text_only_if_asked_and_never_a_local_path(make_wiki, tmp_path):
    root = make_wiki(
        {
            **BAKERY,
            "draft.md": "---\ndraft: true\nsources: [/home/me/a.pdf]\n---\nswordfish\n\n## More swordfish",
        }
    )
    for options, has_text in (((), False), (("--with-text",), True)):
        run("view", root, "--output", tmp_path / "out.html", "--base-url", "https://example.com/w", *options)
        html = (tmp_path / "out.html").read_text("utf-8")
        assert ("for an hour" in html, "https://example.com/w/bread/rye" in html) == (has_text, True)
        assert not any(text in html for text in (tmp_path.name, "file:", "swordfish", "home/me"))
    assert root.as_uri() in explorer_page(Wiki.open(root), with_text=True, is_local=True)


def test_text_is_included_up_to_a_size_and_the_most_central_first(open_wiki, monkeypatch):
    monkeypatch.setattr(limits, "EXPLORER_CHARS", 1_000)
    wiki = open_wiki(
        {**{f"p{number}.md": "[z](z.md)".ljust(100, ".") for number in range(20)}, "z.md": "." * 100}
    )
    pages = payload(wiki, None, with_text=True, is_local=True)["pages"]
    assert (pages[0]["path"], [bool(page["text"]) for page in pages]) == ("z.md", [True] * 10 + [False] * 11)


def test_an_unknown_centre_gets_suggestions(open_wiki):
    with pytest.raises(NotFoundError, match=r"tools/oven\.md"):
        explorer_page(open_wiki(BAKERY), "tools/ovem.md")


def test_every_page_of_the_sample_is_drawn_and_no_labels_overlap(explore):
    explorer = explore(None)
    assert explorer.nodes().keys() == {page.title for page in Wiki.sample().pages()}
    labels = explorer.read("drawing.labels.map(({node, ...box}) => box)")
    assert len(labels) > 30
    for a, b in combinations(labels, 2):
        assert abs(a["x"] - b["x"]) >= (a["width"] + b["width"]) / 2 or abs(a["y"] - b["y"]) >= a["height"]
    explorer.page.mouse.click(*explorer.on_screen(labels[3]))
    assert explorer.title == labels[3]["text"]


def test_a_page_is_read_with_its_links_and_headings(explore):
    long = "# Oven\n\n" + "Warm it.\n\n" * 90 + "## Steam\n\nAdd water.\n\n" + "Wait.\n\n" * 90
    rye = BAKERY["bread/rye.md"].replace("oven.md)", "oven.md#steam)")
    explorer = explore(BAKERY | {"tools/oven.md": long, "bread/rye.md": rye}, is_local=True)
    explorer.click("Rye")
    assert "Prove it in a banneton for an hour." in explorer.text("article")
    assert (explorer.listed("Headings"), explorer.listed("Backlinks")) == (["Mixing", "Baking"], ["Home"])
    assert (
        explorer.page.get_by_role("link", name="Open the file")
        .get_attribute("href")
        .endswith("/wiki/bread/rye.md")
    )
    explorer.follow("oven", "article")
    assert (explorer.title, explorer.focus) == ("Oven", "Steam")
    assert explorer.page.get_by_role("heading", name="Steam").bounding_box()["y"] < 50


def test_every_state_survives_back_forward_and_reload(explore):
    explorer = explore(BAKERY)
    explorer.page.select_option("#section", "bread")
    explorer.click("Rye")
    explorer.follow("Oven")
    explorer.read("0")
    explorer.page.reload()
    assert (explorer.title, explorer.text("#trail strong")) == ("Oven", "Around Oven")
    explorer.back()
    assert (explorer.title, explorer.nodes().keys()) == ("Rye", {"Rye", "Spelt", "Stray"})
    explorer.page.keyboard.press("Escape")
    assert explorer.title == "Overview"
    explorer.back()
    explorer.page.click("#close")
    assert explorer.title == "Overview"
    explorer.back(3)
    assert len(explorer.nodes()) == len(BAKERY)
    explorer.back(-2)
    assert explorer.title == "Rye"


def test_a_list_keeps_its_place_and_the_focus_is_never_dropped(explore):
    explorer = explore({f"p{number:03}.md": f"# Page {number}" for number in range(120)})
    explorer.page.get_by_role("button", name="Show more").first.press("Enter")
    assert explorer.focus == "Page 10"
    explorer.page.get_by_role("link", name="Page 100").first.press("Enter")
    assert (explorer.title, explorer.read("document.activeElement.tagName")) == ("Page 100", "H2")
    explorer.page.keyboard.press("Escape")
    assert explorer.focus == "Page 100"
    assert 0 < explorer.read("document.activeElement.getBoundingClientRect().y") < 850
    explorer.find("Page 7")
    explorer.page.press("#overview", "Enter")
    assert explorer.title == "Overview"


def test_mentions_and_index_edges_are_counted_until_they_are_asked_for(explore):
    explorer = explore(BAKERY)
    written = {("Rye", "Spelt"), ("Rye", "Oven"), ("Oven", "Peel")}
    assert (explorer.edges(), explorer.text("#status")) == (
        written,
        "7 pages. 6 edges are hidden by the filters.",
    )
    explorer.page.check("#mention")
    assert explorer.edges() == written | {("Rye", "Banneton")}
    explorer.page.check("#index")
    assert explorer.text("#status") == "7 pages."


def test_filters_follow_each_other_keep_the_colours_and_can_be_cleared(explore):
    explorer = explore(BAKERY)
    explorer.page.select_option("#colour", "section")
    colours = {title: node["colour"] for title, node in explorer.nodes().items()}
    assert colours["Rye"] == colours["Stray"] != colours["Oven"] == colours["Peel"]
    explorer.page.select_option("#tag", "sour")
    assert explorer.options("section") == ["bread (2)"]
    explorer.page.select_option("#problem", "orphan")
    assert {title: node["colour"] for title, node in explorer.nodes().items()} == {"Stray": colours["Stray"]}
    assert explorer.options("tag") == ["sour (1)"]
    explorer.page.click("#clear")
    assert len(explorer.nodes()) == len(BAKERY)


@pytest.mark.parametrize("settings", ["", '[lint.levels]\norphan = "off"\ndead-end = "error"'])
def test_the_problems_are_those_of_lint(explore, tmp_path, settings):
    explorer = explore(
        BAKERY | {"graphwiki.toml": settings, "old.md": b"\0", "raw/new.md": "", "a.md": "[x](tools/ovem.md)"}
    )
    report = Wiki.open(tmp_path / "wiki").lint()
    assert [title for title, node in explorer.nodes().items() if node["isOrphan"]] == (
        [] if settings else ["a", "Stray"]
    )
    explorer.page.click("#problems")
    for rule, level in {(each.rule, each.level) for each in report}:
        assert len(explorer.listed(f"{level}: {rule}")) == report.counts[rule]
    assert explorer.page.locator("#panel li").count() == len(report)
    assert explorer.listed("error: broken-link")[0].endswith("Suggestion: tools/oven.md")
    explorer.follow("Show the notes")
    assert explorer.listed("note: uncited-source") == [
        "raw/new.md:1No page cites this source. " + Wiki.open(tmp_path / "wiki").unread_note
    ]


def test_find_is_forgiving(explore):
    titles = {
        "a": "Putaway",
        "b": "Wave",
        "c": "Café",
        "d": "ＳＫＵ list",
        "e": "パレット",
        "f": "Cycle count",
    }
    files = {f"{name}.md": f"# {title}" for name, title in titles.items()}
    explorer = explore(files | {"f.md": "---\naliases: [Stock-take]\n---\n# Cycle count\n\n[x](b.md)"})
    typed = {
        "putawy": "a",
        "put-away": "a",
        "waves": "b",
        "cafe": "c",
        "sku": "d",
        "ﾊﾟﾚｯﾄ": "e",
        "ぱれっと": "e",
        "stocktake": "f",
        "cont cycle": "f",
    }
    assert {text: explorer.found(text)[0] for text in typed} == {
        text: titles[name] for text, name in typed.items()
    }
    assert explorer.found("wave") == ["Wave", "Wave, Cycle count"]
    explorer.page.dispatch_event("#find", "keydown", {"key": "Enter", "isComposing": True})
    assert explorer.title == "Overview"
    explorer.page.press("#find", "ArrowDown")
    explorer.page.press("#find", "Enter")
    assert explorer.nodes().keys() == {"Wave", "Cycle count"}
    assert (explorer.found("croissant"), explorer.text("#found")) == ([], "No page or cluster has that name.")


def test_pages_with_one_title_are_told_apart(explore):
    assert explore({"v1/intro.md": "# Start", "v2/intro.md": "# Start"}).nodes().keys() == {
        "Start (v1)",
        "Start (v2)",
    }


def test_the_graph_zooms_and_can_be_dragged_but_not_out_of_sight(explore):
    explorer = explore(BAKERY)
    mouse, before = explorer.page.mouse, explorer.nodes()["Oven"]
    x, y = explorer.on_screen(before)
    for start, end in (((x, y), (x + 60, y)), ((250, 840), (1390, 100))):
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=5)
        mouse.up()
        if start == (x, y):
            assert explorer.nodes()["Oven"]["x"] == pytest.approx(before["x"] + 60, abs=3)
    assert any(0 < node["x"] < 820 and 0 < node["y"] < 780 for node in explorer.nodes().values())
    scale = explorer.read("drawing.camera.scale")
    explorer.page.click("#zoom-in")
    assert (explorer.read("drawing.camera.scale") > scale, explorer.title) == (True, "Overview")


def test_a_phone_shows_the_graph_first_and_a_page_where_it_can_be_seen(explore):
    explorer = explore(None, size=(390, 720))
    graph = explorer.page.locator("#graph").bounding_box()
    assert graph["y"] < 250
    assert graph["height"] > 180
    before = explorer.nodes()
    for name, x in (("pointerdown", 100), ("pointermove", 300), ("pointerup", 300)):
        explorer.page.dispatch_event(
            "#graph", name, {"pointerType": "touch", "pointerId": 7, "clientX": x, "clientY": 300}
        )
    assert explorer.nodes() == before
    explorer.click("Putaway")
    assert explorer.title == "Putaway"
    assert explorer.page.locator("#panel h2").bounding_box()["y"] < 150
    assert explorer.read("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
        390,
        720,
    ]


def test_around_opens_on_a_neighbourhood(explore):
    explorer = explore(BAKERY, around="Oven")
    assert explorer.nodes().keys() == {"Oven", "Rye", "Peel", "Home"}
    explorer.follow("Whole wiki ›", "#trail")
    explorer.read("0")
    explorer.page.reload()
    assert len(explorer.nodes()) == len(BAKERY)


def test_the_theme_can_be_switched(explore):
    explorer = explore({"only.md": "# Only\n"})
    before = explorer.read("drawing.theme")
    explorer.page.click("#theme")
    assert explorer.read("drawing.theme") != before


def test_hostile_text_stays_text(explore):
    body = (
        "[a](javascript:alert(1)) ![b](https://example.com/x.png) <iframe src=x></iframe>\n\n<script>x()</script>\n\n"
        + "> " * 900
    )
    files = {
        f"{number}.md": f"---\ntitle: {json.dumps(title)}\ntags: [{json.dumps(title)}]\n---\n{title}\n\n{body}"
        for number, title in enumerate(HOSTILE)
    }
    explorer = explore(files | {"graphwiki.toml": f"name = {json.dumps('</title>' + HOSTILE[0])}"})
    for title in HOSTILE:
        explorer.find(title)
        assert explorer.title == title
        assert "<script>x()</script>" in explorer.text("article") or title == "<!--<script>"
        assert explorer.page.locator("img, b, iframe, article :is(script, a)").count() == 0
    assert explorer.page.title().endswith(f"</title>{HOSTILE[0]} · graphwiki")


def test_a_large_wiki_opens_on_its_clusters_and_shows_the_mentions_that_join_them(explore):
    size = MOST_PAGES_DRAWN // 12 + 1
    files = {
        f"part{part}/{number}.md": f"# Page {part}x{number}\n\nThis leans on Page {part}x0.\n"
        for part in range(12)
        for number in range(size)
    }
    explorer = explore(files)
    assert explorer.text("#status").startswith(f"{len(files):,} pages are too many to draw")
    explorer.click("part3: Page 3x0")
    assert f"The 150 most central of {size} pages" in explorer.text("#status")
    assert len(explorer.edges()) == 149
    explorer.find("Page 7x99")
    assert explorer.nodes().keys() == {"Page 7x99", "Page 7x0"}
    explorer.follow("part7: Page 7x0 ›", "#trail")
    assert {title.partition("x")[0] for title in explorer.nodes()} == {"Page 7"}
