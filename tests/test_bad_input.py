"""Bad arguments and bad files get a clear message, and everything else is still served."""

import json
import os
import subprocess
import sys

import pytest

from graphwiki import BadRequestError, NotFoundError, NoWikiError, Wiki
from tests.support import GRAPHWIKI, paths, write_files

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs symlinks and named pipes")


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("search_wiki", {"query": "  "}, "The query is empty"),
        ("search_wiki", {"query": "x" * 10_001}, "limit of 10,000 characters"),
        ("search_wiki", {}, "missing required field `query`"),
        ("search_wiki", {"query": "x", "type": "modul"}, "types: concept, module"),
        ("search_wiki", {"query": "x", "tags": ["inbond"]}, "Did you mean: inbound"),
        ("search_wiki", {"query": "x", "tag": "inbound"}, "no argument 'tag'"),
        ("search_wiki", {"query": "x", "max_results": 0}, ">= 1"),
        ("search_docs", {"query": "x", "limit": 10**10}, "<= 100"),
        ("get_wiki_page", {"path": "concepts/contianer.md"}, "Did you mean: concepts/container.md"),
        ("get_wiki_page", {"path": "../README.md"}, "outside the wiki"),
        ("get_wiki_page", {"path": "concepts\\..\\..\\README.md"}, "outside the wiki"),
        ("get_wiki_page", {"path": "/etc/passwd"}, "outside the wiki"),
        ("get_wiki_page", {"path": "C:\\Windows\\win.ini"}, "outside the wiki"),
        ("get_wiki_page", {"path": "graphwiki.toml"}, "No page is called"),
        ("get_wiki_page", {"path": "a\0b"}, "No page is called"),
        ("get_wiki_page", {"path": "Putaway", "heading": "Strategys"}, "Did you mean: Strategies"),
        ("get_wiki_page", {"path": "Putaway", "offset": 10**6}, "offset must be"),
        ("list_wiki_sections", {"section": "modulez"}, "architecture, concepts, modules, operations"),
        ("get_glossary_term", {"term": "Replenishmnet"}, "Did you mean: Replenishment"),
        ("get_related_pages", {"name": "Contianer"}, "Did you mean: concepts/container.md"),
        ("find_code_examples", {"query": "x", "language": "cobol"}, "The wiki's languages: "),
        ("find_path", {"source": "Putaway", "target": "concepts/putaway.md"}, "two different"),
        ("lint_wiki", {"rule": "orphans"}, "Did you mean: orphan"),
        ("search", {}, "Unknown tool"),
    ],
)
def test_a_bad_call_says_what_is_wrong(served_sample, tool, arguments, message):
    assert message in served_sample.failure(tool, **arguments)


def test_a_missing_or_empty_folder_is_never_replaced_by_the_sample(serve, tmp_path):
    with pytest.raises(NoWikiError, match="does not exist"):
        Wiki.open(tmp_path / "gone")
    assert "does not exist" in serve(tmp_path / "gone").failure("search_wiki", query="putaway")
    (tmp_path / "empty").mkdir()
    session = serve(tmp_path / "empty")
    assert "has no Markdown pages" in session.failure("list_wiki_sections")
    assert len(session.resources()) == 2


def test_unreadable_pages_are_named_and_the_rest_is_served(serve, make_wiki):
    files = {
        "good.md": "# Good\n\nsaffron [x](latin.md)\n",
        "latin.md": "# A\n\ncafé".encode("cp1252"),
        "wide.md": "# B".encode("utf-16-le"),
    }
    session = serve(make_wiki(files | {"front.md": "---\ntitle: A: b\n---\nsaffron\n"}))
    reply = session.call("search_wiki", query="saffron")
    assert all(text in reply for text in ("good.md", "**A: b**", "2 pages could not be read"))
    assert "not UTF-8 (byte 0xe9 on line 3)" in session.failure("get_wiki_page", path="latin.md")
    assert "2 pages could not be read" in session.failure("get_wiki_page", path="gone.md")
    report = session.call("lint_wiki")
    assert all(text in report for text in ("unreadable 2", "UTF-16", "front.md:2: warning [frontmatter]"))
    assert "broken-link" not in report


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_reported(serve, tmp_path):
    root = write_files(
        tmp_path / os.fsdecode(b"w\xff"), {"a.md": "# A\n", os.fsdecode(b"caf\xe9.md"): "# B\n"}
    )
    session = serve(root)
    assert "caf\ufffd.md:1: error [unreadable] The name is not UTF-8" in session.call("lint_wiki")
    assert "a.md" in session.call("search_wiki", query="A")


@posix_only
def test_nothing_outside_the_root_is_served(make_wiki, tmp_path):
    write_files(tmp_path / "outside", {"secret.md": "# Secret\n\nsaffron\n"})
    root = make_wiki(
        {"a.md": "# A\n\n[s](leak.md)\n", "sub/secret.md": "# Inside\n", ".hidden/h.md": "saffron"}
    )
    (root / "leak.md").symlink_to(tmp_path / "outside/secret.md")
    (root / "door").symlink_to(tmp_path / "outside")
    (root / "loop").symlink_to(root)
    (root / "self.md").symlink_to("self.md")
    (root / "twin.md").symlink_to("a.md")
    os.mkfifo(root / "pipe.md")
    wiki = Wiki.open(root)
    assert paths(wiki.pages()) == ["a.md", "twin.md", "sub/secret.md"]
    assert wiki.info().skipped.keys() == {"leak.md", "door", "loop", "self.md", "pipe.md", ".hidden"}
    assert not wiki.search("saffron")
    for name in ("leak.md", "door/secret.md", "pipe.md", ".hidden/h.md"):
        with pytest.raises(NotFoundError, match="is not served"):
            wiki.page(name)

    (root / "sub").rename(tmp_path / "moved")
    (root / "sub").symlink_to(tmp_path / "outside")
    with pytest.raises(BadRequestError, match="symlink out of the wiki"):
        wiki.page("sub/secret.md")


def test_excluded_and_ignored_pages_are_left_out(open_wiki):
    files = {
        "graphwiki.toml": 'exclude = ["raw/"]',
        ".gitignore": "*.tmp.md\n",
        "sub/.gitignore": "!keep.tmp.md\n",
    }
    wiki = open_wiki(files | dict.fromkeys(["a.md", "raw/b.md", "c.tmp.md", "sub/keep.tmp.md"], "text"))
    assert paths(wiki.pages()) == ["a.md", "sub/keep.tmp.md"]
    assert wiki.info().skipped == {"raw": "matches exclude", "c.tmp.md": "matches .gitignore"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('exclud = ["x"]', "Did you mean: exclude"),
        ("[lint]\nlevel = {}", "Did you mean: levels"),
        ("name = 5", "Expected `str`"),
        ("name = ", "not valid TOML"),
        ('dialect = "jekyll"', "Known: mkdocs"),
        ('language = "klingon"', "Unknown language"),
        ('base_url = "example.com"', "https://host/path"),
        ('name = "é"'.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_setting_is_refused(open_wiki, settings, message):
    with pytest.raises(BadRequestError, match=message):
        open_wiki({"a.md": "x", "graphwiki.toml": settings})


def test_stdout_carries_only_the_protocol_even_when_debugging():
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "0"},
    }
    requests = [
        ("initialize", hello),
        ("tools/call", {"name": "search_wiki", "arguments": {"query": "putaway"}}),
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [*GRAPHWIKI, "serve", "--sample"], env=os.environ | {"DEBUG": "true"}, encoding="utf-8", **pipes
    ) as server:
        for number, (method, params) in enumerate(requests):
            print(
                json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            assert json.loads(server.stdout.readline())["id"] == number
        rest, log = server.communicate(timeout=30)
    assert (rest, server.returncode) == ("", 0)
    assert "Read 40 pages" in log
