"""What a team needs in order to run lint on every commit."""

import json

import pytest

from tests.support import places, run, write_files


def test_only_new_findings_fail_with_a_baseline(make_wiki, tmp_path):
    root = make_wiki({"index.md": "[x](gone.md)"})
    assert run("lint", "wiki", "--write-baseline", "known.json", cwd=tmp_path).returncode == 0
    assert json.loads((tmp_path / "known.json").read_text("utf-8")) == {
        "version": 1,
        "findings": [{"path": "index.md", "rule": "broken-link", "link": "gone.md"}],
    }
    write_files(root, {"index.md": "# Moved\n\n[x](gone.md)"})
    assert run("lint", "wiki", "--baseline", "known.json", cwd=tmp_path).returncode == 0
    write_files(root, {"index.md": "[x](new.md)\n[x](gone.md)\n[x](gone.md)"})
    failed = run("lint", "wiki", "--baseline", "known.json", "--format", "json", cwd=tmp_path)
    assert failed.returncode == 1
    assert [finding["line"] for finding in json.loads(failed.stdout)["findings"]] == [1, 3]


@pytest.mark.parametrize(
    ("text", "cause"), [('{"version": 2}', "has version 2"), ("[", "Cannot read the baseline")]
)
def test_a_baseline_that_cannot_be_read_is_an_error(make_wiki, tmp_path, text, cause):
    make_wiki({"index.md": "x"})
    write_files(tmp_path, {"known.json": text})
    refused = run("lint", "wiki", "--baseline", "known.json", cwd=tmp_path)
    assert refused.returncode == 2
    assert cause in refused.stderr


def test_links_are_ignored_by_comment_and_by_target(open_wiki):
    lines = [
        "[a](one.md) <!-- graphwiki-ignore -->",
        "<!-- graphwiki-ignore -->",
        "[a](two.md)",
        "[a](three.md) `<!-- graphwiki-ignore -->`",
        "[a](api/four.md#x)",
    ]
    files = {"index.md": "\n".join(lines), "old.md": "<!-- graphwiki-ignore-file -->\n\n[a](five.md)"}
    wiki = open_wiki(files | {"graphwiki.toml": "[lint]\nignore_targets = ['api/*']"})
    assert [(finding.path, finding.line) for finding in wiki.lint()] == [("index.md", 4)]


def test_unchecked_links_are_listed_local_first(make_wiki, tmp_path):
    make_wiki({"index.md": "[a](https://example.com)\n[a](../elsewhere.md)"})
    assert run("lint", "wiki", "--unchecked", cwd=tmp_path).stdout.startswith(
        "Local links that were not checked: 1\nwiki/index.md:2: ../elsewhere.md\n\n"
        "External links that were not checked: 1\nwiki/index.md:1: https://example.com\n"
    )


def test_the_text_report_has_one_entry_for_a_missing_target(make_wiki, tmp_path):
    make_wiki({"index.md": "[a](gone.md)", "sub/b.md": "[a](../gone.md)"})
    lines = run("lint", "wiki", "--rule", "broken-link", cwd=tmp_path).stdout.splitlines()
    assert lines[:2] == [
        'wiki/index.md:1: error: The link "gone.md" leads to no page or file. [broken-link]',
        "    also wiki/sub/b.md:1",
    ]


def test_the_dialect_can_be_named(make_wiki, tmp_path):
    make_wiki({"index.md": "[a](b.md)", "sub/b.md": "x"})
    assert run("lint", "wiki", cwd=tmp_path).returncode == 1
    assert run("lint", "wiki", "--dialect", "obsidian", cwd=tmp_path).returncode == 0


def test_a_log_has_no_findings(open_wiki):
    assert not places(open_wiki({"index.md": "x", "log.md": "[[Renamed since]]"}), "broken-link")


@pytest.mark.parametrize(
    ("link", "suggestion"),
    [
        ("/docs/braed", "/docs/bread"),
        ("/docs/braed.md", "/docs/bread.md"),
        ("cli/index.md", None),
        ("bred.md#gone", None),
    ],
)
def test_a_suggestion_is_right_or_absent(open_wiki, link, suggestion):
    files = {
        "docusaurus.config.js": "",
        "docs/a.md": f"[x]({link})",
        "docs/bread.md": "x",
        "docs/pans/index.md": "x",
    }
    assert [finding.suggestion for finding in open_wiki(files).lint("broken-link")] == [suggestion]
