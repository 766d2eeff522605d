"""Real browsers, and an explorer that is open in one."""

import shutil

import pytest

from graphwiki import Wiki
from graphwiki.view import explorer_page

PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge"),
    "firefox": ("firefox-esr", "firefox"),
}
NO_EMULATION = dict.fromkeys(("color_scheme", "reduced_motion", "forced_colors", "contrast"), "null")
QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request):
    sync_api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not (program := next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)):
        pytest.skip(f"there is no {request.param} on the PATH")
    with sync_api.sync_playwright() as playwright:
        if request.param == "firefox":  # this channel drives an ordinary build, and not Playwright's own
            yield playwright.firefox.launch(executable_path=program, channel="moz-firefox")
        else:
            yield playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)


@pytest.fixture
def explore(browser, make_wiki, tmp_path):
    """Opens a wiki's explorer, and fails the test on any error, refusal by the policy or request."""
    contexts, complaints = [], []

    def open_explorer(files, size=(1400, 850), **options):
        html = explorer_page(
            Wiki.open(make_wiki(files)) if files else Wiki.sample(), **{"with_text": True, **options}
        )
        (file := tmp_path / "explorer.html").write_text(html, "utf-8")
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}, **NO_EMULATION))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))
        page.goto(file.as_uri())
        return Explorer(page)

    yield open_explorer
    for context in contexts:
        context.close()
    assert complaints == []


class Explorer:
    """What is on its canvas is read from the script that paints it."""

    def __init__(self, page):
        self.page = page

    def read(self, expression):
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return self.page.evaluate(expression)

    def nodes(self):
        return self.read(
            """Object.fromEntries(drawing.spots.map(({text, x, y, node: {size, colour, isOrphan, hasError}}) =>
                [text, {x, y, size, colour, isOrphan, hasError}]))"""
        )

    def edges(self):
        ends = "drawing.scene.edges.map(({from, to}) => [wiki.pages[from].title, wiki.pages[to].title])"
        return set(map(tuple, self.read(ends)))

    def on_screen(self, spot):
        canvas = self.page.locator("#graph").bounding_box()
        return canvas["x"] + spot["x"], canvas["y"] + spot["y"]

    def click(self, title):
        self.page.mouse.click(*self.on_screen(self.nodes()[title]))

    def follow(self, name, within="#panel"):
        self.page.locator(within).get_by_role("link", name=name, exact=True).first.click()

    def found(self, text):
        self.page.fill("#find", text)
        return self.page.locator("#found a").all_text_contents()

    def find(self, text):
        self.found(text)
        self.page.press("#find", "Enter")

    def back(self, steps=1):
        self.page.evaluate(
            "(steps) => new Promise((done) => { addEventListener('hashchange', () => done()); history.go(-steps); })",
            steps,
        )

    def text(self, selector):
        self.read("0")
        return self.page.locator(selector).text_content()

    @property
    def title(self):
        return self.text("#panel h2")

    @property
    def focus(self):
        return self.read("document.activeElement.textContent")

    def listed(self, title):
        self.read("0")
        return self.page.get_by_role("region", name=title, exact=True).locator("li").all_text_contents()

    def options(self, name):
        self.read("0")
        return self.page.locator(f"#{name} option").all_text_contents()[1:]
