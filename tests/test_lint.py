"""Each rule, its settings, and the report's formats."""

import json
import os

import pytest
import yaml
from inline_snapshot import snapshot

from graphwiki import BadRequestError, Wiki
from tests.support import REPOSITORY, SAMPLE, as_with_git, paths, run

FAULTY = {
    "index.md": "# Home\n\n- [Soup](soup.md)\n- [Bread](bread.md)\n- [Terms](glossary.md)\n",
    "soup.md": "# Soup\n\n[stock](stock.md)\n[typo](braed.md)\n[anchor](bread.md#provng)\n[case](Bread.md)\n[[Notes]]\n\nAdd rye flour.\n",
    "bread.md": "---\ntitle: Bread: a guide\n---\n## Proving\n\n[web](https://example.com) [soup](soup.md) and a starter.\n",
    "basics/stock.md": "# Rye flour\n\n[x](../b/Notes.md)\n",
    "a/Notes.md": "# Notes\n",
    "b/Notes.md": "# Notes\n\n[x](../soup.md)\n",
    "glossary.md": "## Starter\nA culture.\n## Lame\nA blade.\n",
    "old.md": b"\0",
    "graphwiki.toml": 'exclude = ["gone/"]',
    "_log.md": "[x](basics/stock.md)\n",
}


def test_each_fault_is_found_at_its_line(open_wiki):
    report = open_wiki(FAULTY).lint(notes=True)
    assert [
        (f"{each.path}:{each.line}", each.level, each.rule, each.suggestion) for each in report
    ] == snapshot(
        [
            ("a/Notes.md:1", "warning", "index-only", None),
            ("a/Notes.md:1", "warning", "duplicate-title", None),
            ("a/Notes.md:1", "note", "dead-end", None),
            ("b/Notes.md:1", "warning", "duplicate-title", None),
            ("b/Notes.md:1", "note", "unreachable", None),
            ("basics/stock.md:1", "warning", "orphan", None),
            ("bread.md:1", "warning", "index-only", None),
            ("bread.md:2", "warning", "frontmatter", None),
            ("glossary.md:1", "warning", "index-only", None),
            ("glossary.md:1", "note", "dead-end", None),
            ("glossary.md:3", "note", "unused-term", None),
            ("graphwiki.toml:1", "warning", "unused-exclude", None),
            ("old.md:1", "error", "unreadable", None),
            ("soup.md:3", "error", "broken-link", "basics/stock.md"),
            ("soup.md:4", "error", "broken-link", "bread.md"),
            ("soup.md:5", "error", "broken-anchor", "bread.md#proving"),
            ("soup.md:6", "warning", "case-mismatch", "bread.md"),
            ("soup.md:7", "warning", "ambiguous-link", "a/Notes"),
            ("soup.md:9", "note", "unlinked-mention", "basics/stock.md"),
        ]
    )
    assert (report.links_checked, report.links_unchecked) == (12, 1)


def test_notes_are_counted_and_shown_on_request(open_wiki):
    wiki = open_wiki(FAULTY)
    assert "note" not in {finding.level for finding in wiki.lint()}
    assert wiki.lint().levels["note"] == len(wiki.lint(["dead-end", "unreachable"])) > 0


def test_a_sidebar_makes_orphans_notes(open_wiki):
    wiki = open_wiki({"mkdocs.yml": "", "docs/index.md": "x", "docs/a.md": "x"})
    assert [(each.path, each.level) for each in wiki.lint("orphan")] == [("docs/a.md", "note")]


def test_a_page_named_index_is_not_an_index_for_its_name(open_wiki):
    wiki = open_wiki({"index.md": "Start with the long story of [our soup](soup.md).", "soup.md": "x"})
    assert not wiki.lint("index-only")


def test_settings_select_relevel_and_ignore(open_wiki):
    settings = """[lint]
select = ["broken-link", "dead-end", "orphan", "duplicate-title"]
levels = { dead-end = "error", orphan = "off" }
ignore = { all = ["a/"], broken-link = ["soup.md"] }"""
    report = open_wiki(FAULTY | {"graphwiki.toml": settings}).lint()
    assert [(each.rule, each.level, each.path) for each in report] == [
        ("duplicate-title", "warning", "b/Notes.md"),
        ("dead-end", "error", "glossary.md"),
    ]
    with pytest.raises(BadRequestError, match="Did you mean: orphan"):
        open_wiki(FAULTY | {"graphwiki.toml": '[lint.levels]\norfan = "off"'}).lint()


def test_linting_builds_no_search_index(make_wiki, cache):
    assert run("lint", make_wiki(FAULTY)).returncode == 1
    assert (bool(list(cache.glob("*/*.pack"))), list(cache.glob("*/*.index"))) == (True, [])


def test_the_text_report_gives_places_from_the_working_directory(make_wiki, tmp_path):
    make_wiki(FAULTY)
    assert run("lint", "wiki", "--rule", "broken-link,broken-anchor", cwd=tmp_path).stdout == snapshot("""\
wiki/soup.md:3: error: The link "stock.md" leads to no page or file. Did you mean basics/stock.md? [broken-link]
wiki/soup.md:4: error: The link "braed.md" leads to no page or file. Did you mean bread.md? [broken-link]
wiki/soup.md:5: error: The link "bread.md#provng" names no heading or anchor in bread.md. Did you mean bread.md#proving? [broken-anchor]

broken-link 2, broken-anchor 1
3 errors, 0 warnings, 0 notes in 8 pages; 12 links checked, 1 unchecked.
""")


def test_json_and_github_formats(make_wiki, tmp_path):
    make_wiki({"a,b.md": "[x](100%25.md)\n", "index.md": "The one page that we have is [a](a,b.md)."})
    (finding,) = json.loads(run("lint", "--format", "json", cwd=tmp_path).stdout)["findings"]
    assert finding.keys() == {"rule", "level", "path", "line", "message", "suggestion"}
    assert run("lint", "--format", "github", "--rule", "broken-link", cwd=tmp_path).stdout.split("\n")[
        0
    ] == snapshot(
        '::error file=wiki/a%2Cb.md,line=1,title=broken-link::The link "100%2525.md" leads to no page or file.'
    )


def test_warnings_fail_only_when_strict(make_wiki):
    root = make_wiki({"index.md": "x", "alone.md": "x"})
    assert [run("lint", root, *flags).returncode for flags in ([], ["--strict"])] == [0, 1]


def test_a_markdown_report_in_the_wiki_changes_no_finding(make_wiki):
    root = make_wiki(FAULTY | {"odd.md": "[[a `b` <img src=x>]]"})
    before = list(Wiki.open(root).lint(notes=True))
    run("lint", root, "--format", "markdown", "--output", root / "_lint_report.md")
    after = Wiki.open(root)
    assert "## broken-link (3 errors)" in after.page("_lint_report.md").text
    assert list(after.lint(notes=True)) == before


def test_the_samples_report_is_current_and_clean(sample):
    assert not sample.lint()
    report = run("lint", "--sample", "--format", "markdown").stdout
    assert (SAMPLE / "_lint_report.md").read_text("utf-8") == as_with_git(report)


def test_the_pre_commit_hook_runs_this_command(make_wiki, tmp_path):
    (hook,) = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text("utf-8"))
    program, *arguments = hook["entry"].split()
    result = run(*arguments, *hook["args"], cwd=make_wiki(FAULTY))
    assert (program, hook["pass_filenames"], result.returncode) == ("graphwiki", False, 1)
    assert "soup.md:3" in result.stdout


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="needs file permissions to bind")
def test_a_file_without_read_permission_is_a_finding(make_wiki):
    root = make_wiki({"a.md": "x", "b.md": "x"})
    (root / "b.md").chmod(0)
    assert paths(Wiki.open(root).lint("unreadable")) == ["b.md"]


@pytest.mark.parametrize(
    ("marker", "pages", "broken"), [("hugo.toml", 10, 0), ("hugo.toml", 9, 9), (".git/HEAD", 10, 10)]
)
def test_a_bare_word_that_many_hugo_pages_link_to_is_a_hook(open_wiki, marker, pages, broken):
    wiki = open_wiki({marker: "", **{f"content/p{number}.md": "[term](g)" for number in range(pages)}})
    assert len(wiki.lint("broken-link")) == broken


def test_a_term_that_is_used_only_in_another_form_is_not_unused(open_wiki):
    glossary = "# Glossary\n\n## Policy\n\nA rule.\n\n## Stock count\n\nA check.\n\n## Tote\n\nA box.\n"
    wiki = open_wiki({"glossary.md": glossary, "a.md": "# Stock counting\n\nTwo policies apply."})
    assert [finding.line for finding in wiki.lint("unused-term")] == [11]


@pytest.mark.parametrize(
    ("module", "dead"),
    [
        ("@site/src/components/Table", ["#gone"]),
        ("../Table.astro", ["#gone"]),
        ("@theme/Tabs", ["#retries", "#gone"]),
    ],
)
def test_an_id_that_the_sites_own_component_may_make_is_unchecked(open_wiki, module, dead):
    page = f"import Table from '{module}';\n\n[a](#retries) [b](#gone)\n\n<Table>\n\n| `retries` |\n|---|\n\n</Table>\n"
    report = open_wiki({"docusaurus.config.js": "", "docs/a.mdx": page}).lint("broken-anchor")
    assert [finding.message.split('"')[1] for finding in report] == dead
