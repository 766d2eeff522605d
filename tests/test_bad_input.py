"""Bad arguments and bad files get a clear message, and everything else is still served."""

import os
import sys

import pytest

from graphwiki import BadRequestError, NotFoundError, NoWikiError, Wiki
from tests.support import RawServer, paths, posix_only, write_files


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("search_wiki", {"query": "  "}, "The query is empty"),
        ("search_wiki", {"query": "x" * 10_001}, "limit of 10,000 characters"),
        ("search_wiki", {}, "The query is empty"),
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
    files = {"good.md": "# Good\n\nsaffron [x](wide.md)\n", "wide.md": "# B".encode("utf-16-le")}
    session = serve(make_wiki(files | {"front.md": "---\ntitle: A: b\n---\nsaffron\n"}))
    reply = session.call("search_wiki", query="saffron")
    assert all(text in reply for text in ("good.md", "**A: b**", "1 page could not be read in full: wide.md"))
    assert "full of NUL bytes" in session.failure("get_wiki_page", path="wide.md")
    report = session.call("lint_wiki")
    assert all(text in report for text in ("unreadable 1", "UTF-16", "front.md:2: warning [frontmatter]"))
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


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('exclud = ["x"]', "Did you mean: exclude"),
        ("[lint]\nlevel = {}", "Did you mean: levels"),
        ('[synonyms]\na = ["b"]\nexclude = ["hr/"]', r"'exclude' stands under \[synonyms\]"),
        ('[lint]\nexclude = ["hr/"]', "Move it above the first"),
        ('[lint.ignore]\nall = ["a"]\nexclude = ["hr/"]', r"under \[lint.ignore\]"),
        ('exclude = ["hr\\team"]', "backslash escape"),
        ('exclude = ["hr[1/"]', "Close its brackets"),
        ("name = 5", "Expected `str`"),
        ("name = ", "not valid TOML"),
        ('dialect = "troff"', "Known: mkdocs"),
        ('language = "klingon"', "Unknown language"),
        ('base_url = "example.com"', "https://host/path"),
        ('name = "é"'.encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_bad_setting_is_refused(open_wiki, settings, message):
    with pytest.raises(BadRequestError, match=message):
        open_wiki({"a.md": "x", "graphwiki.toml": settings})


def test_stdout_carries_only_the_protocol_even_when_debugging():
    with RawServer("--sample", env=os.environ | {"DEBUG": "true"}) as server:
        server.ask("tools/call", name="search_wiki", arguments={"query": "putaway"})
        rest, log = server.communicate(timeout=30)
    assert (rest, server.returncode) == ("", 0)
    assert "Read 40 pages" in log
