"""In every dialect, sound links raise no alarm and planted faults are found on their lines."""

import posixpath
import random
from typing import NamedTuple

import pytest

from graphwiki import Wiki
from graphwiki.dialects import DIALECTS
from tests.support import places, write_files


class Tool(NamedTuple):
    marker: str
    content: str
    anchor: str
    """Its id for the heading "Salt & pepper"."""
    links: list[str]
    """Templates of a link to a page and a fragment."""
    url: str
    """Of the page herbs/wild-thyme.md."""
    config: str = ""


BY_FILE = "[x]({relative}.md{fragment})"
TOOLS = {
    "github": Tool(".git/HEAD", "", "salt--pepper", [BY_FILE, '<a href="/{stem}.md{fragment}">x</a>'], "herbs/wild-thyme.md"),
    "github-wiki": Tool("_Footer.md", "", "salt--pepper", ["[x]({name}{fragment})", "[[x|{name}{fragment}]]"], "wild-thyme"),
    "obsidian": Tool(".obsidian/app.json", "", "Salt%20&%20pepper", ["[x]({name}.md{fragment})", BY_FILE], "herbs/wild-thyme"),
    "mkdocs": Tool("mkdocs.yml", "docs", "salt-pepper", [BY_FILE, "[x](../{relative}/{fragment})"], "herbs/wild-thyme/"),
    "starlight": Tool("astro.config.mjs", "src/content/docs", "salt--pepper", ["[x](/{stem}/{fragment})", "[x](../{relative}{fragment})"], "herbs/wild-thyme"),
    "docusaurus": Tool("docusaurus.config.js", "docs", "salt--pepper", [BY_FILE, "[x](/docs/{stem}{fragment})"], "docs/herbs/wild-thyme"),
    "mdbook": Tool("book.toml", "src", "salt--pepper", [BY_FILE, "[x]({relative}.html{fragment})"], "herbs/wild-thyme.html"),
    "hugo": Tool("hugo.toml", "content", "salt--pepper", ["[x](/{stem}/{fragment})", '[x]({{{{< ref "/{stem}.md{fragment}" >}}}})'], "herbs/wild-thyme/"),
    "vitepress": Tool(".vitepress/config.ts", "", "salt-pepper", [BY_FILE, "[x](/{stem}{fragment})", "[x](./{relative}.html{fragment})"], "herbs/wild-thyme.html"),
    "nextra": Tool("next.config.mjs", "content", "salt--pepper", [BY_FILE, "[x](/{stem}{fragment})"], "herbs/wild-thyme", "import nextra from 'nextra'"),
    "mintlify": Tool("docs.json", "", "salt-pepper", ["[x](/{stem}{fragment})"], "herbs/wild-thyme", '{"name": "Herbs", "navigation": {}}'),
    "myst": Tool("conf.py", "", "salt--pepper", [BY_FILE], "herbs/wild-thyme.html", "extensions = ['myst_parser']"),
    "docfx": Tool("docfx.json", "", "salt--pepper", [BY_FILE, "[x](~/{stem}.md{fragment})"], "herbs/wild-thyme.html", '{"build": {"content": [{"files": ["**/*.md"]},]}}'),
    "gitbook": Tool(".gitbook.yaml", "", "salt-and-pepper", [BY_FILE], "herbs/wild-thyme"),
    "quartz": Tool("quartz.config.ts", "content", "salt--pepper", ["[[{name}{fragment}]]", BY_FILE], "herbs/wild-thyme"),
    "logseq": Tool("logseq/config.edn", "pages", "salt--pepper", [BY_FILE], "#/page/wild-thyme"),
    "jekyll": Tool("_config.yml", "", "salt--pepper", [BY_FILE, "[x]({{% link {stem}.md %}}{fragment})"], "herbs/wild-thyme.html", "theme: minima"),
    "azure": Tool(".order", "", "salt-%26-pepper", [BY_FILE, "[x](/{stem}{fragment})"], "herbs/wild-thyme"),
}  # fmt: skip
SETTINGS_FOR_A_LINK = [
    "{}",
    "- {}",
    "> {}",
    "Some **bold {}** text.",
    "| a |\n|---|\n| {} |",
    "A line\nand {}.",
]
DISTRACTIONS = ["```\n[x](gone.md)\n```", "`[[gone]]`", "<!-- [x](gone.md) -->", "$a[i](j)$", "Prose."]


def test_every_dialect_is_tried():
    assert TOOLS.keys() == DIALECTS.keys()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", TOOLS)
def test_planted_faults_are_found_and_nothing_else(name, seed, tmp_path):
    tool, rng = TOOLS[name], random.Random(seed)
    stems = [posixpath.join(rng.choice(["", "herbs", "herbs/dry"]), f"page-{number}") for number in range(8)]
    files, faults, targets = {}, set(), {}
    for stem in stems:
        chosen = rng.sample([other for other in stems if other != stem], 3)
        wanted = [(other, rng.choice(["", f"#{tool.anchor}"]), False) for other in chosen]
        wanted += [("herbs/no-such-page", "", True), (chosen[0], "#no-such-anchor", True)]
        rng.shuffle(wanted)
        text = "---\ntags: [x]\n---\n\n## Salt & pepper\n"
        for target, fragment, is_fault in wanted:
            relative = posixpath.relpath("/" + target, "/" + posixpath.dirname(stem))
            link = rng.choice(tool.links).format(
                stem=target, name=posixpath.basename(target), relative=relative, fragment=fragment
            )
            setting = rng.choice(SETTINGS_FOR_A_LINK)
            text += (
                f"\n{rng.choice(DISTRACTIONS)}\n\n"
                + setting.format(link.replace("|", "\\|") if "|" in setting else link)
                + "\n"
            )
            faults |= {(f"{stem}.md", text.count("\n"))} if is_fault else set()
        files[f"{stem}.md"], targets[f"{stem}.md"] = text, {f"{other}.md" for other in chosen}
    content = write_files(write_files(tmp_path / "top", {tool.marker: tool.config}) / tool.content, files)

    from_content, from_top = Wiki.open(content), Wiki.open(tmp_path / "top")
    assert from_content.info().dialect == from_top.info().dialect == name
    assert set(places(from_content, "broken-link", "broken-anchor")) == faults
    assert set(places(from_top, "broken-link", "broken-anchor")) == {
        (posixpath.join(tool.content, path), line) for path, line in faults
    }
    assert {path: set(from_content.links(path)) for path in files} == targets


@pytest.mark.parametrize("name", TOOLS)
def test_routes_give_public_urls_that_lead_back(name, tmp_path):
    tool = TOOLS[name]
    root = write_files(
        write_files(tmp_path / "top", {tool.marker: tool.config}) / tool.content, {"herbs/wild-thyme.md": "x"}
    )
    wiki = Wiki.open(root, base_url="https://example.com")
    assert wiki.page("herbs/wild-thyme.md").url == f"https://example.com/{tool.url}"
    assert wiki.page(f"https://example.com/{tool.url}").path == "herbs/wild-thyme.md"


def test_the_setting_overrules_the_markers(open_wiki):
    files = {".obsidian/app.json": "", "a.md": "[x](b.md)", "sub/b.md": "x"}
    assert not places(open_wiki(files), "broken-link")
    assert places(open_wiki(files, dialect="github"), "broken-link") == [("a.md", 1)]
