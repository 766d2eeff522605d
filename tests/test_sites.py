"""Whole repositories: several sites, their navigation and editions, and conventions that are not known."""

import pickle

import pytest

from graphwiki import Wiki
from graphwiki.dialects import DIALECTS
from tests.support import paths, places, write_files

DOCUSAURUS = {
    "website/docusaurus.config.ts": """
        const docs = {path: '../docs', sidebarPath: './sidebars.json'};
        export default {url: 'https://example.com', baseUrl: '/', presets: [['classic', {docs}]]} satisfies Config;
    """,
    "website/sidebars.json": '{"docs": [\n"soup",\n"stew"]}',
    "website/versions.json": '["2.0", "1.0"]',
    "website/blog/2026-01-02-news.md": "---\nslug: hello\n---\nNews.",
    "website/static/logo.png": "",
    "docs/soup.md": "# Soup\n\n[a](/blog/hello) ![b](/logo.png)\n[c](/blog/gone)\n![d](/gone.png)\n\nSimmer the leeks.",
    "website/versioned_docs/version-2.0/soup.md": "# Soup\n\nSimmer the leeks.",
    "website/versioned_docs/version-1.0/soup.md": "# Soup\n\nSimmer the leeks, leeks and more leeks.",
    ".git/HEAD": "",
}


def test_a_page_has_the_same_findings_from_the_top_and_from_its_content(make_wiki):
    top = make_wiki(DOCUSAURUS)
    assert places(Wiki.open(top), "broken-link") == [
        ("docs/soup.md", 4),
        ("docs/soup.md", 5),
        ("website/sidebars.json", 3),
    ]
    assert places(Wiki.open(top / "docs"), "broken-link") == [
        ("../website/sidebars.json", 3),
        ("soup.md", 4),
        ("soup.md", 5),
    ]


def test_a_target_outside_the_folder_is_looked_for_again_by_each_lint(make_wiki):
    top = make_wiki(DOCUSAURUS)
    wiki = Wiki.open(top / "docs")
    assert ("soup.md", 5) in places(wiki, "broken-link")
    write_files(top, {"website/static/gone.png": ""})
    assert ("soup.md", 5) not in places(wiki, "broken-link")


def test_versions_are_one_hit_and_no_duplicate_titles(open_wiki):
    wiki = open_wiki(DOCUSAURUS)
    hit = wiki.search("leeks")[0]
    assert [each.title for each in wiki.search("leeks")].count("Soup") == 1
    assert (hit.path, hit.marks) == ("docs/soup.md", ("also in 1.0, 2.0",))
    assert wiki.search("leeks 1.0")[0].path == "website/versioned_docs/version-1.0/soup.md"
    assert not places(wiki, "duplicate-title")


def test_folders_show_translations_but_release_notes_stay_apart(open_wiki):
    wiki = open_wiki(
        {
            "en/soup.md": "# Soup\n\nMirepoix and leeks.",
            "fr/soup.md": "# Soupe\n\nMirepoix et poireaux.",
            "releases/1.0/index.md": "# One\n\nFaster ladles.",
            "releases/1.1/index.md": "# Two\n\nFaster ladles.",
        }
    )
    assert paths(wiki.search("mirepoix poireaux")) == ["fr/soup.md"]
    assert len(wiki.search("ladles")) == 2


def test_navigation_gives_titles_and_depth(open_wiki):
    config = "nav:\n- index.md\n- Cooking:\n  - Leek soup: soup.md\n"
    wiki = open_wiki({"mkdocs.yml": config, "docs/index.md": "x", "docs/soup.md": "x", "docs/lost.md": "x"})
    assert wiki.page("docs/soup.md").title == "Leek soup"
    assert dict(wiki.connectivity.depths) == {"docs/index.md": 0, "docs/soup.md": 2}
    assert paths(wiki.lint("orphan")) == ["docs/lost.md"]


def test_an_invalid_nested_configuration_hides_its_own_pages_only(open_wiki):
    wiki = open_wiki({"a.md": "x", "sub/mkdocs.yml": "exclude_docs: [", "sub/docs/b.md": "x"})
    assert (wiki.marks("a.md"), wiki.marks("sub/docs/b.md")) == ((), ("unpublished",))


@pytest.mark.parametrize(
    ("link", "errors", "notices"), [("wiki/Page{}", 0, 1), ("page-{}.md", 12, 0), ("sub/p{}.md", 0, 1)]
)
def test_only_a_form_of_link_that_may_be_a_convention_is_excused(open_wiki, link, errors, notices):
    report = open_wiki({f"sub/p{number}.md": f"[x]({link.format(number)})" for number in range(12)}).lint()
    assert (report.counts["broken-link"], report.counts["unknown-links"]) == (errors, notices)
    assert report.links_unchecked == 12 - errors


def test_a_wiki_with_almost_no_links_is_told_so(open_wiki):
    assert open_wiki({f"p{number}.md": "x" for number in range(30)}).lint().counts["few-links"] == 1


def test_a_guess_is_called_one(open_wiki):
    wiki = open_wiki({"a.md": "## Salt {#nacl}\n\n[x](#nacl)\n[x](gone.md)"})
    assert "a guess" in wiki.info().dialect_reason
    assert "a guess" in wiki.lint().guess
    assert places(wiki, "broken-link", "broken-anchor") == [("a.md", 4)]


def test_full_urls_of_the_site_itself_are_local_links(open_wiki):
    text = "[a](https://example.com/help/b/)\n[a](https://example.com/help/gone/)\n[a](https://example.com/shop/)"
    wiki = open_wiki(
        {"mkdocs.yml": "site_url: https://example.com/help/", "docs/a.md": text, "docs/b.md": "x"}
    )
    assert list(wiki.links("docs/a.md")) == ["docs/b.md"]
    assert places(wiki, "broken-link") == [("docs/a.md", 2)]


@pytest.mark.parametrize(
    "files",
    [
        {".order": "soup\r\ngone\r\n", "soup.md": "x", "lost.md": "x"},
        {
            "next.config.js": "// nextra",
            "content/_meta.js": "export default {soup: 'Soup', gone: 'Gone'}",
            "content/soup.md": "x",
            "content/lost.md": "x",
        },
    ],
    ids=["azure", "nextra"],
)
def test_a_file_that_orders_pages_is_navigation(open_wiki, files):
    report = open_wiki(files).lint(["orphan", "broken-link"])
    assert [finding.path.rpartition("/")[2] for finding in report] == ["lost.md"]


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
def test_a_dialect_can_be_sent_to_a_worker(dialect):
    assert pickle.loads(pickle.dumps(dialect)) == dialect
