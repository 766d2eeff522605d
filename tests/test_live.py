"""A running server follows its folder."""

import os
import random
import re
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import anyio
import psutil
import pytest
from mcp.types import ResourceListChangedNotification

from graphwiki.server import live
from graphwiki.server.app import App
from graphwiki.store import parsing
from tests.support import DEADLINE_SECONDS, connected, eventually, numbered_pages, write_files


def finds(session, word, *expected):
    def is_so():
        text = session.result("search_wiki", query=f'"{word}"').content[0].text
        return "wiki: " in text and set(re.findall(r"\*\* \((\S+);", text)) == set(expected)

    return eventually(is_so)


def test_edits_additions_renames_and_deletions_are_followed(serve, make_wiki):
    session = serve(root := make_wiki({"a.md": "apple", "keep.md": "x"}))
    assert finds(session, "apple", "a.md")
    write_files(root, {"a.md": "lemon", "new/deep/b.md": "lemon"})
    assert session.call("get_wiki_page", path="new/deep/b.md") == "lemon"
    assert finds(session, "lemon", "a.md", "new/deep/b.md")
    (root / "new").rename(root / "moved")
    (root / "a.md").unlink()
    assert finds(session, "lemon", "moved/deep/b.md")


def test_the_folder_may_appear_late_and_be_replaced(serve, tmp_path):
    session = serve(root := tmp_path / "wiki")
    assert "does not exist" in session.failure("lint_wiki")
    write_files(root, {"a.md": "apple"})
    assert finds(session, "apple", "a.md")
    shutil.rmtree(root)
    write_files(root, {"b.md": "apple"})
    assert finds(session, "apple", "b.md")
    root.rename(tmp_path / "before")
    write_files(tmp_path / "next", {"c.md": "apple"}).rename(root)
    assert finds(session, "apple", "c.md")
    write_files(root, {"d.md": "apple"})
    assert finds(session, "apple", "c.md", "d.md")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_git_checkout_is_followed(serve, make_wiki):
    root = make_wiki({"a.md": "apple"})
    git = [
        "git",
        "-C",
        root,
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ]
    for step in ("init -b one", "add .", "commit -m one", "checkout -b two", "mv a.md b.md", "commit -m two"):
        subprocess.run([*git, *step.split()], check=True, capture_output=True)
    session = serve(root)
    assert finds(session, "apple", "b.md")
    subprocess.run([*git, "checkout", "one"], check=True, capture_output=True)
    assert finds(session, "apple", "a.md")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_files_do_not_end_the_watch(serve, make_wiki):
    session = serve(root := make_wiki({"a.md": "apple"}))
    assert finds(session, "apple", "a.md")
    write_files(root, {os.fsdecode(b"\xff.md"): "x"})
    os.mkfifo(root / "pipe.md")
    (root / "loop").symlink_to(root)
    for name in ("b.md", "c.md"):
        write_files(root, {name: name[0] + "word"})
        assert finds(session, name[0] + "word", name)


def test_bad_settings_are_reported_until_they_are_mended(serve, make_wiki):
    session = serve(root := make_wiki({"a.md": "apple"}))
    write_files(root, {"graphwiki.toml": "nme = 'x'"})
    eventually(lambda: "Did you mean: name" in session.result("lint_wiki").content[0].text)
    (root / "graphwiki.toml").unlink()
    assert finds(session, "apple", "a.md")


def test_a_handshake_era_client_is_told_of_a_new_list(serve, make_wiki):
    told = threading.Event()

    async def on_message(message):
        if isinstance(message, ResourceListChangedNotification):
            told.set()

    session = serve(root := make_wiki({"a.md": "x"}), mode="legacy", message_handler=on_message)
    assert session.client.server_capabilities.resources.list_changed
    assert len(session.resources()) == 3
    write_files(root, {"b.md": "x"})
    assert told.wait(DEADLINE_SECONDS)
    assert len(session.resources()) == 4


def test_a_listening_client_is_told_of_a_new_list(serve, make_wiki):
    session = serve(root := make_wiki({"a.md": "x"}))
    session.call("search_wiki", query="x")

    async def first_event():
        with anyio.fail_after(DEADLINE_SECONDS):
            async with session.client.listen(resources_list_changed=True) as events:
                write_files(root, {"b.md": "x"})
                return await anext(aiter(events))

    assert type(session.portal.call(first_event)).__name__ == "ResourcesListChanged"


def test_an_early_call_waits_with_progress_and_never_says_no_results(make_wiki, monkeypatch):
    may_go_on, parse_page, reports = threading.Event(), parsing.parse_page, []
    monkeypatch.setattr(parsing, "parse_page", lambda *arguments: may_go_on.wait() and parse_page(*arguments))
    monkeypatch.setattr(live, "PATIENCE_SECONDS", 1.5)

    async def on_progress(progress, total, message):
        reports.append(message)

    app = App(live.live_wikis({"": (make_wiki({"a.md": "apple"}), None)}, False, None), has_one_client=True)
    with connected(app.server, mode="legacy") as session:
        assert len(session.tools()) == 10
        early = session.portal.call(
            partial(
                session.client.call_tool, "search_wiki", {"query": "apple"}, progress_callback=on_progress
            )
        )
        may_go_on.set()
        assert early.is_error
        assert "still being indexed" in early.content[0].text
        assert reports
        assert finds(session, "apple", "a.md")


def test_ten_thousand_mixed_calls_while_files_change(serve, make_wiki):
    pages = numbered_pages(40, words=2) | {"glossary.md": "**Filler**: Padding.\n\n```sh\nfiller\n```\n"}
    session = serve(root := make_wiki(pages), mode="legacy")
    server = next(
        child for child in psutil.Process().children(recursive=True) if str(root) in child.cmdline()
    )
    calls = [
        lambda n: ("search_wiki", {"query": f"word{n} filer"}),
        lambda n: ("search_docs", {"query": f"page {n}"}),
        lambda n: ("get_wiki_page", {"path": f"Page {n}"}),
        lambda n: ("list_wiki_sections", {"section": f"part{n % 7}"}),
        lambda n: ("get_glossary_term", {"term": "filler"}),
        lambda n: ("get_related_pages", {"name": f"Page {n}"}),
        lambda n: ("gather_context", {"query": f"word{n}"}),
        lambda n: ("find_code_examples", {"query": "filler"}),
        lambda n: ("find_path", {"source": f"Page {n}", "target": f"Page {(n + 3) % 40}"}),
        lambda n: ("lint_wiki", {}),
    ]

    def one_call(number):
        rng = random.Random(number)
        if number % 100 == 0:
            path = rng.choice(list(pages))
            write_files(root.parent, {f"{number}.tmp": f"{pages[path]}\nedit{number}\n"})
            (root.parent / f"{number}.tmp").replace(root / path)
        tool, arguments = rng.choice(calls)(rng.randrange(40))
        return session.call(tool, **arguments)

    memory = []
    with ThreadPoolExecutor(6) as pool:
        for start in range(0, 10_000, 1_000):
            assert all(pool.map(one_call, range(start, start + 1_000)))
            memory.append(server.memory_info().rss)
    assert min(memory[-3:]) < max(memory[:4]) * 1.1
