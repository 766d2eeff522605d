"""A running server follows its folder."""

import errno
import os
import random
import re
import shutil
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import anyio
import psutil
import pytest
from mcp.types import ResourceListChangedNotification

from graphwiki.parsing.scanner import Scanner
from graphwiki.server import live
from graphwiki.server.app import App
from graphwiki.store import changes, watcher
from tests.support import (
    DEADLINE_SECONDS,
    RawServer,
    connected,
    eventually,
    git,
    linux_only,
    needs_git,
    numbered_pages,
    posix_only,
    write_files,
)


def finds(session, word, *expected):
    """Asked once: a call must see every write before it."""
    return set(re.findall(r"\*\* \((\S+);", session.call("search_wiki", query=f'"{word}"'))) == set(expected)


def in_process(root):
    return connected(App(live.live_wikis({"": (root, None, None)}, False, None), has_one_client=True).server)


def test_each_call_sees_the_write_before_it(serve, make_wiki):
    session = serve(root := make_wiki({"index.md": "x"}))
    for number in range(20):
        write_files(root, {f"part{number // 5}/page.md": f"marker{number}x [gone](gone{number}.md)"})
        if number % 2:
            assert f"gone{number}.md" in session.call("lint_wiki")
        else:
            assert finds(session, f"marker{number}x", f"part{number // 5}/page.md")


def test_a_quiet_folder_is_not_looked_at(make_wiki, monkeypatch):
    monkeypatch.setattr(watcher, "_stamp", lambda file: 0)  # other programs write in the folders above
    with in_process(make_wiki({"a.md": "apple"})) as session:
        assert finds(session, "apple", "a.md")
        monkeypatch.setattr(Scanner, "__init__", lambda *arguments: pytest.fail("it was scanned"))
        assert all(finds(session, "apple", "a.md") for _ in range(5))


def test_lint_is_current_where_no_event_arrives(make_wiki, monkeypatch):
    monkeypatch.setattr(watcher.Watcher, "take", lambda self: None)  # as on a network share
    with in_process(root := make_wiki({"index.md": "x"})) as session:
        assert "0 errors" in session.call("lint_wiki")
        write_files(root, {"index.md": "[x](gone.md)"})
        assert "1 error" in session.call("lint_wiki")


@linux_only
def test_too_few_watches_cost_only_time(make_wiki, monkeypatch):
    from inotify_simple import INotify

    def add_watch(self, name, mask, real=INotify.add_watch):
        if name.endswith("part3"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(self, name, mask)

    monkeypatch.setattr(INotify, "add_watch", add_watch)
    with in_process(root := make_wiki(numbered_pages(7))) as session:
        for number in range(7):
            write_files(root, {(path := f"part{number}/page{number}.md"): f"edit{number}x"})
            assert finds(session, f"edit{number}x", path)


@linux_only
def test_symlinked_and_unreadable_folders_leave_the_rest_heard(make_wiki):
    root = make_wiki({f"v{number}/a.md": "old" for number in range(8)} | {"shut/a.md": "old"})
    for number in range(8):
        (root / f"latest{number}").symlink_to(f"v{number}")
    (root / "twin.md").symlink_to("v0/a.md")
    (root / "shut").chmod(0)
    with in_process(root) as session:
        for number in range(7, 0, -1):
            write_files(root, {f"v{number}/a.md": f"edit{number}x"})
            assert finds(session, f"edit{number}x", f"v{number}/a.md")
        (root / "shut").chmod(0o700)
        write_files(root, {"v0/a.md": "saffron", "shut/a.md": "saffron"})
        assert finds(session, "saffron", "v0/a.md", "twin.md", "shut/a.md")


@posix_only
def test_the_events_that_macos_uses_miss_no_write(make_wiki, monkeypatch):
    from graphwiki.store.events_portable import PortableEvents

    monkeypatch.setattr(watcher, "_system_events", PortableEvents)
    with in_process(root := make_wiki({"a.md": "x"})) as session:
        for number in range(10):
            write_files(root, {"a.md": f"edit{number}x"})
            assert finds(session, f"edit{number}x", "a.md")


def test_rules_above_the_folder_are_followed(serve, tmp_path):
    top = write_files(tmp_path / "top", {".git/info/exclude": "", "docs/a.md": "apple", "docs/b.md": "apple"})
    session = serve(top / "docs")
    assert finds(session, "apple", "a.md", "b.md")
    write_files(top, {".git/info/exclude": "a.md"})
    assert finds(session, "apple", "b.md")
    write_files(top, {"mkdocs.yml": "exclude_docs: b.md"})
    assert "b.md; unpublished" in session.call("search_wiki", query="apple")


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_stops_the_server_and_leaves_nothing_behind(make_wiki, tmp_path, name):
    root, temporary = make_wiki({"a.md": "apple"}), tmp_path / "temporary"
    temporary.mkdir()
    env = os.environ | {"GRAPHWIKI_CACHE_DIR": str(root / "cache"), "TMPDIR": str(temporary)}
    number = getattr(signal, name)
    with RawServer(root, env=env, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as server:
        assert "a.md" in str(server.ask("tools/call", name="search_wiki", arguments={"query": "apple"}))
        server.send_signal(number)
        server.wait(10)
    assert list(temporary.iterdir()) == []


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


@needs_git
def test_a_git_checkout_is_followed(serve, make_wiki):
    root = make_wiki({"a.md": "apple"})
    for step in ("init -b one", "add .", "commit -m one", "checkout -b two", "mv a.md b.md", "commit -m two"):
        git(root, *step.split())
    session = serve(root)
    assert finds(session, "apple", "b.md")
    git(root, "checkout", "one")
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
    assert "Did you mean: name" in session.failure("search_wiki", query="apple")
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
    may_go_on, read_text, reports = threading.Event(), changes.read_text, []
    monkeypatch.setattr(
        changes, "read_text", lambda *arguments: may_go_on.wait(DEADLINE_SECONDS) and read_text(*arguments)
    )
    monkeypatch.setattr(live, "PATIENCE_SECONDS", 1.5)

    async def on_progress(progress, total, message):
        reports.append(message)

    app = App(
        live.live_wikis({"": (make_wiki({"a.md": "apple"}), None, None)}, False, None), has_one_client=True
    )
    with connected(app.server, mode="legacy") as session:
        assert "search_wiki" in [tool.name for tool in session.tools()]
        early = session.portal.call(
            partial(
                session.client.call_tool, "search_wiki", {"query": "apple"}, progress_callback=on_progress
            )
        )
        may_go_on.set()
        assert early.is_error
        assert "still being indexed" in early.content[0].text
        assert reports
        assert eventually(lambda: not session.result("search_wiki", query="apple").is_error)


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
            with suppress(PermissionError):  # Windows cannot replace a file while it is being read
                (root.parent / f"{number}.tmp").replace(root / path)
        tool, arguments = rng.choice(calls)(rng.randrange(40))
        return session.call(tool, **arguments)

    memory = []
    with ThreadPoolExecutor(6) as pool:
        for start in range(0, 10_000, 1_000):
            assert all(pool.map(one_call, range(start, start + 1_000)))
            memory.append(server.memory_info().rss)
    assert min(memory[-3:]) < max(memory[:4]) * 1.1
