"""Nothing that was meant to be hidden is served."""

import json
import os
import random

import pytest
from mcp import MCPError

from graphwiki import BadRequestError, GraphwikiError, NotFoundError, Wiki
from graphwiki.parsing.scanner import Scanner
from tests.support import connected, git, listening, needs_git, paths, posix_only, run, write_files

NAMES = ["a", "b", "ab", "Ab", "z", "a b", "é", "build", "[a]", "#a", "!a", "a-b"]
PIECES = [
    *NAMES, *NAMES, "*", "*", "*.md", "*.md", "a.md", "?", "??", "?.md", "a*", "*b*", "*a*b*", "[a-c]", "[!a]*", "[^ab].md", "[z-a]*", "[]a]*",
    "[a-]*", "[[:alpha:]]*", "[[:upper:][:digit:]]*", "[[:nope:]]", "[a", "\\[a\\]", "\\#a*", "\\!a", "a\\ b*", "**", "**", "***", "build\\", "",
]  # fmt: skip
ODD_LINES = [b"# n\xf3minas", b"build\\", b"!", b"/", b"", b"   ", b"*\n!*/\n!*.md", b"!*/"]


def random_rules(rng):
    def line():
        if rng.random() < 0.15:
            return rng.choice(ODD_LINES)
        body = "/".join(rng.choices(PIECES, k=rng.choice([1, 1, 1, 2, 2, 3])))
        start, end = rng.choice(["", "", "", "/", "!", "!", "!/"]), rng.choice(["", "", "", "/", " ", "\r"])
        return (start + body + end).encode()

    return rng.choice([b"", b"", b"\xef\xbb\xbf"]) + b"\n".join(line() for _ in range(rng.randint(1, 5)))


@needs_git
@pytest.mark.parametrize("seed", range(8))
def test_what_git_ignores_is_not_served(seed, tmp_path):
    rng = random.Random(seed)
    pages = {"docs/" + "/".join(rng.choices(NAMES, k=rng.randint(1, 4))) + ".md" for _ in range(80)}
    top = write_files(tmp_path / "top", dict.fromkeys(pages, ""))
    git(top, "init")
    holders = ["", "docs/", *(os.path.dirname(page) + "/" for page in rng.sample(sorted(pages), 4))]
    for _ in range(25):
        rules = {
            file: random_rules(rng)
            for file in (".git/info/exclude", *(f"{each}.gitignore" for each in holders))
        }
        write_files(top, rules)
        listed = git(top, "ls-files", "-z", "--others", "--exclude-standard").decode().split("\0")
        expected, scanner = pages.intersection(listed), Scanner(top, ())
        assert set(scanner.scan().pages) == expected, rules
        assert {page for page in pages if page in Scanner(top, ()).examine(page).pages} == expected
        if "docs" in scanner.scan().folders:
            assert {f"docs/{page}" for page in Scanner(top / "docs", ()).scan().pages} == expected, rules


def served(root, **options):
    return sorted(paths(Wiki.open(root, **options).pages()))


@pytest.mark.parametrize(
    "rules",
    [
        b"b.md\n" + "hr/\r\n".encode("utf-16-le"),
        "b.md\r\nhr/\r\n".encode("utf-16"),
        "*\r\n!a.md\r\n".encode("utf-16"),
    ],
)
def test_rules_that_powershell_wrote_hide_what_they_name(make_wiki, rules):
    assert served(make_wiki({".gitignore": rules, "a.md": "", "b.md": "", "hr/c.md": ""})) == ["a.md"]


@pytest.mark.parametrize("rule", ["docs/", "*", "/site", "site/**"])
def test_a_named_folder_is_served_though_a_rule_above_ignores_it(tmp_path, rule):
    files = {
        ".git/HEAD": "",
        ".gitignore": f"{rule}\n*.pay.md",
        "site/docs/d/a.md": "",
        "site/docs/b.pay.md": "",
    }
    assert served(write_files(tmp_path, files) / "site/docs") == ["d/a.md"]


def test_the_users_own_rules_and_a_worktrees_are_kept(tmp_path):
    files = {
        "main/.git/info/exclude": "b.md",
        "main/.git/config": f'[core]\n\tignorecase = true\n\texcludesFile = "{tmp_path.as_posix()}/mine"',
        "main/.git/worktrees/w/commondir": "../..\n",
        "mine": "C.MD",
        "w/.git": "gitdir: ../main/.git/worktrees/w\n",
    }
    write_files(tmp_path, files | dict.fromkeys(["w/a.md", "w/b.md", "w/c.md"], ""))
    assert served(tmp_path / "w") == ["a.md"]


def test_rules_that_cannot_be_read_hide_their_folder(make_wiki):
    root = make_wiki({"a.md": "", "hr/b.md": "", "hr/.gitignore": "#" * 10_000_001})
    assert served(root) == ["a.md"]
    assert "What .gitignore hides cannot be known" in Wiki.open(root).info().unreadable["hr"]
    with pytest.raises(BadRequestError, match="Nothing in"):
        Wiki.open(root / "hr")


def test_no_rule_takes_long_to_match(make_wiki):
    rules = "*a" * 40 + "*b.md\n" + "**/a*/" * 20 + "b.md"
    assert len(served(make_wiki({".gitignore": rules, "a/" * 25 + "a" * 60 + ".md": ""}))) == 1


@pytest.mark.parametrize(
    "pattern", ["./hr/", "hr\\private", ".\\hr\\private\\", "hr//private", "{root}/hr", "hr\\*\\*.md"]
)
def test_an_exclude_works_as_it_is_meant(make_wiki, pattern):
    root = make_wiki({"a.md": "", "hr/private/pay.md": ""})
    wiki = Wiki.open(root, exclude=[pattern.format(root=root)])
    assert (paths(wiki.pages()), wiki.info().unused_excludes) == (["a.md"], ())


def test_skipped_pages_say_why(open_wiki):
    files = {
        "graphwiki.toml": 'exclude = ["raw/"]',
        ".gitignore": "*.tmp.md\n",
        "sub/.gitignore": "!keep.tmp.md\n",
    }
    wiki = open_wiki(files | dict.fromkeys(["a.md", "raw/b.md", "c.tmp.md", "sub/keep.tmp.md"], "text"))
    assert paths(wiki.pages()) == ["a.md", "sub/keep.tmp.md"]
    assert wiki.info().skipped == {"raw": "matches exclude", "c.tmp.md": "matches .gitignore"}


def test_an_exclude_that_matches_nothing_is_named(make_wiki):
    settings = 'name = "x"\nexclude = [\n"hr/",\n"*.pay.md",\n"privat/",\n]'
    root = make_wiki({"graphwiki.toml": settings, "index.md": "", "hr/a.pay.md": "", "private/index.md": ""})
    assert [(each.path, each.line) for each in Wiki.open(root).lint("unused-exclude")] == [
        ("graphwiki.toml", 5)
    ]
    assert all('"privat/" matches nothing' in run(command, root).stdout for command in ("info", "lint"))


@posix_only
@pytest.mark.parametrize("target", [".env", ".git/config", "ignored/a.md", "excluded.md", "through/a.md"])
def test_a_symlink_to_a_hidden_file_is_not_served(make_wiki, target):
    hidden = dict.fromkeys([".env", ".git/config", "ignored/a.md", "excluded.md"], "saffron")
    root = make_wiki(hidden | {".gitignore": "ignored/", "a.md": "x", "late.md": "x"})
    (root / "through").symlink_to("ignored")
    (root / "early.md").symlink_to(target)
    wiki = Wiki.open(root, exclude=["excluded.md"])
    (root / "late.md").unlink()
    (root / "late.md").symlink_to(target)
    assert not wiki.search("saffron")
    for name in ("early.md", "late.md"):
        with pytest.raises(NotFoundError, match="is not served"):
            wiki.page(name)


@pytest.mark.parametrize(
    "name", ["HR/pay.md", "hr./pay.md", "hr /pay.md", "a/../hr/pay.md", "hr\\pay.md", "hr/pay.md::$DATA"]
)
def test_no_spelling_reaches_an_excluded_page(open_wiki, name):
    with pytest.raises(GraphwikiError):
        open_wiki({"a/a.md": "x", "hr/pay.md": "saffron"}, exclude=["/hr/"]).page(name)


UNPUBLISHED = {
    "draft": ({}, "---\ndraft: true\n---\n"),
    "toml": ({}, "+++\ndraft = true\n+++\n"),
    "publish": ({}, "---\npublish: false\n---\n"),
    "jekyll": ({}, "---\nPublished: no\n---\n"),
    "invalid": ({}, "---\ntitle: a: b\ndraft: true # for now\n---\n"),
    "unclosed": ({}, "---\ndraft: true\n\n"),
    "json": ({}, '{\n  "draft": true\n}\n'),
    "exclude_docs": ({"mkdocs.yml": "exclude_docs: |\n  *.md\n  !a.md\nx: !ENV [A, b]"}, ""),
    "draft_docs": ({"mkdocs.yml": "INHERIT: base.yml", "base.yml": "draft_docs: hr/"}, ""),
    "plugin": ({"mkdocs.yml": "plugins:\n- search\n- exclude:\n    glob: ['*pay*']"}, ""),
    "docusaurus": (
        {
            "docusaurus.config.js": "export default {presets: [['classic', {docs: {exclude: ['**/hr/*.{md,mdx}']}}]]}"
        },
        "",
    ),
    "ignoreFiles": ({"hugo.toml": "contentDir = 'docs'\nignoreFiles = ['pay\\.md$']"}, ""),
    "future": ({"hugo.toml": "contentDir = 'docs'"}, "---\npublishDate: 2999-01-01\n---\n"),
    "expired": ({"hugo.toml": "contentDir = 'docs'"}, "+++\nexpiryDate = 2001-01-01T10:00:00Z\n+++\n"),
}


@pytest.mark.parametrize(("config", "front"), UNPUBLISHED.values(), ids=UNPUBLISHED)
def test_a_page_that_its_site_leaves_out_is_marked(tmp_path, config, front):
    write_files(tmp_path, config | {"docs/a.md": "---\ndraft: false\n---\n", "docs/hr/pay.md": front + "x"})
    assert [page.marks for page in Wiki.open(tmp_path / "docs").pages()] == [(), ("unpublished",)]


def test_a_site_whose_hiding_rules_cannot_be_read_is_not_served(open_wiki):
    with pytest.raises(BadRequestError, match="the pages that it hides are not known"):
        open_wiki({"mkdocs.yml": "exclude_docs: [", "docs/a.md": "x"})


DRAFTS = {
    "index.md": "# Home\n\nSee the [plan](secret/glossary.md), [[Bonus plan]] and [more](more.md).",
    "more.md": "# More\n",
    "secret/glossary.md": "---\ntitle: Bonus plan\ndraft: true\n---\n## Saffron\n\nA saffron [bonus](../more.md) [x](gone.md).\n\n```sh\nsaffron\n```\n",
}
CALLS = [
    *(
        (tool, {"query": "saffron"})
        for tool in ("search_wiki", "search_docs", "gather_context", "find_code_examples")
    ),
    ("get_wiki_page", {"path": "secret/glossary.md"}),
    ("get_wiki_page", {"path": "Bonus plan", "heading": "Saffron"}),
    ("get_wiki_page", {"path": "index.md"}),
    ("list_wiki_sections", {}),
    ("get_glossary_term", {"term": "Saffron"}),
    ("get_related_pages", {"name": "more.md"}),
    ("get_related_pages", {"name": "Bonus plan"}),
    ("find_path", {"source": "index.md", "target": "Bonus plan"}),
    ("lint_wiki", {}),
]


def test_every_reply_over_stdio_marks_an_unpublished_page(serve, make_wiki):
    session = serve(make_wiki(DRAFTS))
    replies = [session.call(tool, **arguments) for tool, arguments in CALLS]
    replies += map(session.read, ("wiki://page/secret/glossary.md", "wiki://overview", "wiki://entities-map"))
    assert [
        reply for reply in (*replies, session.resources()[-1].description) if "unpublished" not in reply
    ] == []


def test_over_http_an_unpublished_page_is_served_only_if_a_setting_asks(make_wiki):
    root = make_wiki(DRAFTS)
    Wiki.open(root).prepare()  # a cache that holds the draft
    with listening(root) as url, connected(url) as session:
        replies = [session.result(tool, **arguments).content[0].text for tool, arguments in CALLS]
        replies += map(session.read, ("wiki://overview", "wiki://entities-map"))
        assert [
            reply for reply in replies if "A saffron" in reply or "gone.md" in reply or "```sh" in reply
        ] == []
        assert "secret" not in session.client.instructions + session.tools()[0].description + str(
            session.resources()
        )
        assert "0 errors" in session.call("lint_wiki")
        with pytest.raises(MCPError):
            session.read("wiki://page/secret/glossary.md")
        write_files(root, {"more.md": "---\npublish: false\n---\n"})
        assert "is not served: unpublished" in session.failure("get_wiki_page", path="more.md")
        write_files(root, {"graphwiki.toml": "serve_unpublished = true"})
        assert json.loads(session.call("search_docs", query="saffron"))["results"][-1]["marks"] == [
            "unpublished"
        ]
