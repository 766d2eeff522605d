"""The explorer, as `graphwiki view` writes it and as a browser shows it."""

import json
import os
import shutil
import subprocess
import sys
from importlib import metadata
from importlib.util import find_spec
from itertools import combinations

import pytest

from graphwiki import BadRequestError, NotFoundError, Wiki
from graphwiki.view import explorer_page
from graphwiki.view.payload import MOST_PAGES_DRAWN, payload

needs_extra = pytest.mark.skipif(not find_spec("pyvis"), reason="the view extra is not installed")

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


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    names = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
    found = next(filter(None, map(shutil.which, names)), None)
    with sync_api.sync_playwright() as playwright:
        executable = found or playwright.chromium.executable_path
        if not os.path.exists(executable):
            pytest.skip("there is no Chromium on the PATH")
        yield playwright.chromium.launch(executable_path=executable)


class Explorer:
    """An open explorer. What is on its canvas is read from the drawing library."""

    def __init__(self, page):
        self.page = page

    def read(self, expression):
        self.page.locator("#graph[aria-busy=false]").wait_for()
        self.page.evaluate("drawing.network.redraw()")
        return self.page.evaluate(expression)

    def nodes(self):
        return self.read(
            """Object.fromEntries(drawing.scene.nodes.map(({id, text}) => [text, {
                ...drawing.nodes.get(id), ...drawing.network.canvasToDOM(drawing.network.getPosition(id)),
            }]))"""
        )

    def edges(self):
        titles = {node["id"]: title for title, node in self.nodes().items()}
        return {(titles[edge["from"]], titles[edge["to"]]) for edge in self.read("drawing.edges.get()")}

    def position(self, title):
        node, canvas = self.nodes()[title], self.page.locator("#graph").bounding_box()
        return canvas["x"] + node["x"], canvas["y"] + node["y"]

    def click(self, title):
        self.page.mouse.click(*self.position(title))

    def find(self, text):
        self.page.fill("#find", text)
        self.page.press("#find", "Enter")

    def text(self, selector):
        return self.page.locator(selector).text_content()

    def listed(self, title):
        return self.page.get_by_role("region", name=title, exact=True).locator("li").all_text_contents()


@pytest.fixture
def explore(browser, make_wiki, tmp_path):
    """Opens a wiki's explorer offline, and fails the test on any error, refusal by the policy or request."""
    if not find_spec("pyvis"):
        pytest.skip("the view extra is not installed")
    context = browser.new_context(offline=True, viewport={"width": 1400, "height": 850})
    file, complaints = tmp_path / "explorer.html", []

    def open_explorer(files, *options):
        wiki = [make_wiki(files)] if files else ["--sample"]
        subprocess.run(
            [sys.executable, "-m", "graphwiki", "view", *wiki, "--output", file, *options], check=True
        )
        page = context.new_page()
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))
        page.goto(file.as_uri())
        return Explorer(page)

    yield open_explorer
    context.close()
    assert complaints == []


def test_without_the_extra_the_error_says_what_to_install(make_wiki, monkeypatch):
    def missing(name):
        raise metadata.PackageNotFoundError(name)

    wiki = Wiki.open(make_wiki(BAKERY))
    monkeypatch.setattr(metadata, "distribution", missing)
    with pytest.raises(BadRequestError, match=r'pip install "\.\[view\]"'):
        explorer_page(wiki)


@needs_extra
def test_the_explorer_imports_neither_matplotlib_nor_the_package_that_ships_its_library(make_wiki):
    script = (
        "import sys, graphwiki.view; graphwiki.view.explorer_page(graphwiki.Wiki.open(sys.argv[1]));"
        "print(sorted({'matplotlib', 'pyvis'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, make_wiki(BAKERY)], text=True) == "[]\n"


def test_an_unknown_centre_gets_suggestions(make_wiki):
    with pytest.raises(NotFoundError, match=r"tools/oven\.md"):
        payload(Wiki.open(make_wiki(BAKERY)), "tools/ovem.md")


def test_sections_are_those_that_info_counts(make_wiki):
    wiki = Wiki.open(make_wiki({f"docs/{path}": text for path, text in BAKERY.items()}))
    sections = [page["section"] for page in payload(wiki, None)["pages"]]
    assert {name: sections.count(name) for name in sections} == wiki.info().sections


def test_every_page_of_the_sample_is_drawn_and_no_labels_overlap(explore):
    explorer = explore(None)
    assert explorer.nodes().keys() == {page.title for page in Wiki.sample().pages()}
    labels = explorer.read("drawing.labels")
    assert len(labels) > 30
    for a, b in combinations(labels, 2):
        assert abs(a["x"] - b["x"]) >= (a["width"] + b["width"]) / 2 or abs(a["y"] - b["y"]) >= a["height"]


def test_a_click_shows_summary_headings_links_and_backlinks(explore):
    explorer = explore(BAKERY)
    explorer.click("Rye")
    assert explorer.text("#panel h2") == "Rye"
    assert explorer.text("#panel > p") == "A dark loaf."
    assert explorer.listed("Headings") == ["Mixing", "Baking"]
    assert sorted(explorer.listed("Links")) == ["Oven", "Spelt"]
    assert explorer.listed("Backlinks") == ["Home"]
    assert explorer.listed("Mentions without a link") == ["Banneton"]

    explorer.page.locator("#panel").get_by_role("button", name="Oven").click()
    assert explorer.text("#panel h2") == "Oven"


def test_mentions_and_index_edges_are_hidden_until_asked_for(explore):
    explorer = explore(BAKERY)
    written = {("Rye", "Spelt"), ("Rye", "Oven"), ("Oven", "Peel")}
    assert explorer.edges() == written
    explorer.page.check("#mention")
    assert explorer.edges() == written | {("Rye", "Banneton")}
    explorer.page.uncheck("#mention")
    explorer.page.uncheck("#link")
    assert explorer.edges() == {("Rye", "Spelt")}
    explorer.page.check("#link")
    explorer.page.check("#index")
    assert explorer.edges() - written == {
        ("Home", title) for title in ("Rye", "Spelt", "Oven", "Peel", "Banneton")
    }


def test_pages_are_filtered_by_section_tag_and_problem(explore):
    explorer = explore(BAKERY)
    explorer.page.select_option("#section", "bread")
    assert explorer.nodes().keys() == {"Rye", "Spelt", "Stray"}
    explorer.page.select_option("#tag", "sour")
    assert explorer.nodes().keys() == {"Rye", "Stray"}
    explorer.page.select_option("#problem", "isOrphan")
    assert explorer.nodes().keys() == {"Stray"}
    explorer.page.select_option("#section", "tools")
    assert explorer.nodes() == {}
    assert explorer.text("#status") == "Whole wiki: 0 of 7 pages pass the filters."


def test_orphans_and_broken_links_are_marked(explore):
    explorer = explore(BAKERY)
    nodes, red = explorer.nodes(), explorer.read("red")
    assert [title for title, node in nodes.items() if node["shape"] == "diamond"] == ["Stray"]
    assert [title for title, node in nodes.items() if node["color"]["border"] == red] == ["Spelt"]
    explorer.click("Spelt")
    assert explorer.listed("Problems") == ['Line 3: The link "gone.md" leads to no page or file.']


def test_size_follows_centrality_and_colour_the_section(explore):
    explorer = explore(BAKERY)
    explorer.page.select_option("#colour", "section")
    nodes = explorer.nodes()
    assert nodes["Oven"]["size"] > nodes["Rye"]["size"] > nodes["Home"]["size"]
    colours = {title: node["color"]["background"] for title, node in nodes.items()}
    assert colours["Rye"] == colours["Stray"] != colours["Oven"] == colours["Peel"]


def test_the_graph_zooms_and_a_node_can_be_dragged(explore):
    explorer = explore(BAKERY)
    (x, y), mouse = explorer.position("Oven"), explorer.page.mouse
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 60, y, steps=30)
    mouse.up()
    assert explorer.position("Oven")[0] == pytest.approx(x + 60, abs=10)

    scale = explorer.read("drawing.network.getScale()")
    explorer.page.dispatch_event("#graph canvas", "wheel", {"deltaY": -100, "clientX": x, "clientY": y})
    assert explorer.read("drawing.network.getScale()") > scale


def test_find_selects_the_best_match_or_says_there_is_none(explore):
    explorer = explore(BAKERY)
    explorer.find("PEE")
    assert explorer.text("#panel h2") == "Peel"
    explorer.find("croissant")
    assert explorer.text("#found") == "No title or path has those words."


def test_around_opens_on_a_neighbourhood(explore):
    explorer = explore(BAKERY, "--around", "Oven")
    assert explorer.nodes().keys() == {"Oven", "Rye", "Peel", "Home"}
    assert explorer.text("#status") == "Around Oven: 4 pages."
    explorer.page.click("#back")
    assert len(explorer.nodes()) == len(BAKERY)


def test_the_theme_follows_the_system_and_the_button(explore):
    explorer = explore(BAKERY)
    light = explorer.read("drawing.theme")
    explorer.page.emulate_media(color_scheme="dark")
    explorer.page.locator("html.dark").wait_for()
    assert explorer.read("drawing.theme") != light
    explorer.page.click("#theme")
    assert explorer.read("drawing.theme") == light


def test_hostile_text_stays_text(explore):
    files = {
        f"{number}.md": f"---\ntitle: {json.dumps(title)}\ntags: [{json.dumps(title)}]\n---\n"
        f"On to the [next]({(number + 1) % len(HOSTILE)}.md).\n"
        for number, title in enumerate(HOSTILE)
    }
    explorer = explore(files | {"graphwiki.toml": f"name = {json.dumps('</title>' + HOSTILE[0])}"})
    for title in HOSTILE:
        explorer.find(title)
        assert explorer.text("#panel h2") == title
    assert explorer.page.title() == f"</title>{HOSTILE[0]} · graphwiki"
    assert explorer.page.locator("img, b").count() == 0


def test_a_wiki_of_one_page_is_drawn(explore):
    assert explore({"only.md": "# Only\n"}).nodes().keys() == {"Only"}


def test_a_large_wiki_opens_on_its_clusters_and_any_page_can_be_reached(explore):
    size = MOST_PAGES_DRAWN // 10 + 1
    files = {
        f"part{part}/{number}.md": f"# Page {part}x{number}\n\nThis page leans on [another](0.md).\n"
        for part in range(10)
        for number in range(size)
    }
    explorer = explore(files)
    assert explorer.text("#status").startswith(f"{len(files):,} pages are too many to draw")
    assert len(explorer.nodes()) == 10

    explorer.click("part3: Page 3x0")
    assert f"the 150 most central of {size} pages" in explorer.text("#status")
    assert {title.partition("x")[0] for title in explorer.nodes()} == {"Page 3"}

    explorer.find("Page 7x99")
    assert explorer.nodes().keys() == {"Page 7x99", "Page 7x0"}
