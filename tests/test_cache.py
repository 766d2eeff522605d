"""Whatever happens to the cache, the answers are right."""

import errno
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from graphwiki import Wiki
from graphwiki.search.index import IndexWriter
from graphwiki.store import cache as caching
from graphwiki.store.catalog import Catalog
from tests.support import GRAPHWIKI, connected, eventually, numbered_pages, run, server_process, write_files

several_cores = pytest.mark.skipif(os.cpu_count() < 2, reason="workers need two cores")


def answer(root):
    wiki = Wiki.open(root)
    return wiki.search("word3")[0].path, len(wiki.pages()), wiki.lint().links_checked


@pytest.fixture
def root(make_wiki):
    return make_wiki(numbered_pages(20))


RIGHT = ("part3/page3.md", 20, 20)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Large enough to be read by workers."""
    return write_files(tmp_path_factory.mktemp("large"), numbered_pages(1_500, words=300))


def test_the_cache_is_private_and_nothing_is_written_in_the_wiki(root, cache, monkeypatch):
    before = set(root.rglob("*"))
    assert answer(root) == RIGHT
    assert os.name == "nt" or {path.stat().st_mode & 0o777 for path in (cache, *cache.iterdir())} == {0o700}
    monkeypatch.setenv("GRAPHWIKI_CACHE_DIR", str(root / "cache"))
    assert answer(root) == RIGHT
    assert set(root.rglob("*")) == before


def garble_in_place(file):
    """As a failing disk does, leaving the size and the time."""
    status = file.stat()
    file.write_bytes(b"\xc1" * status.st_size)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    "pattern",
    ["pages-*/manifest", "pages-*/shelf", "index-*/manifest", "*/seal", "*/*/meta.json", "*/*/*.idx"],
)
@pytest.mark.parametrize(
    "damage", [lambda file: os.truncate(file, 5), os.unlink, garble_in_place], ids=["cut", "lost", "garbled"]
)
def test_a_damaged_cache_is_rebuilt(root, cache, pattern, damage):
    assert run("search", "word3", "-w", root).returncode == 0
    files = list(cache.glob(f"*/{pattern}"))
    assert files
    for file in files:
        damage(file)
    assert answer(root) == answer(root) == RIGHT


def test_a_cache_from_other_code_is_not_read(root, monkeypatch):
    answer(root)
    monkeypatch.setattr(caching, "_code_version", lambda: 0)
    monkeypatch.setattr(Catalog, "load", lambda generation: pytest.fail("it was read"))
    assert answer(root) == RIGHT


def test_a_cache_that_cannot_be_written_is_worked_without(root, cache):
    cache.write_text("a file where the folder should be", "utf-8")
    assert answer(root) == RIGHT


def test_a_read_only_cache_still_serves(root, cache):
    assert run("search", "word3", "-w", root).returncode == 0
    write_files(root, {"part3/page3.md": "word3 [x](../part4/page4.md)"})
    folders = [path for path in cache.rglob("*") if path.is_dir()]
    for folder in folders:
        folder.chmod(0o500)
    try:
        assert answer(root) == RIGHT
    finally:
        for folder in folders:
            folder.chmod(0o700)


def test_a_full_cache_is_worked_without(root, cache, monkeypatch):
    def no_space(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    start = IndexWriter.__init__
    monkeypatch.setattr(Catalog, "save", no_space)
    monkeypatch.setattr(
        IndexWriter,
        "__init__",
        lambda self, folder, size: (no_space if folder.is_relative_to(cache) else start)(self, folder, size),
    )
    assert answer(root) == RIGHT


def test_a_cache_removed_under_an_open_wiki(root, cache):
    answer(root)
    wiki = Wiki.open(root)
    for word in ("saffron", "turmeric"):
        wiki.prepare()
        shutil.rmtree(cache, ignore_errors=True)
        write_files(root, {"new.md": word})
        wiki = wiki.refresh()
        assert [wiki.search(query)[0].path for query in (word, "word3")] == ["new.md", RIGHT[0]]


def test_old_generations_and_long_unused_wikis_are_removed(root, cache):
    unused, foreign = cache / ("wiki-" + "0" * 16), cache / "someone-elses"
    for folder in (unused, foreign):
        folder.mkdir(parents=True)
        os.utime(folder, (0, time.time() - 31 * 86_400))
    for number in range(4):
        write_files(root, {"part0/page0.md": f"edit {number} [x](../part1/page1.md)"})
        assert run("search", "word3", "-w", root).returncode == 0
    assert (unused.exists(), foreign.exists(), len(list(cache.glob("*/index-*")))) == (False, True, 2)


def test_two_servers_and_a_command_share_a_cold_cache(large, cache):
    def through_a_server():
        with connected(server_process(cache, large)) as session:
            return session.call("search_wiki", query="word3")

    with ThreadPoolExecutor(3) as pool:
        replies = [
            pool.submit(ask)
            for ask in (
                through_a_server,
                through_a_server,
                lambda: run("search", "word3", "-w", large).stdout,
            )
        ]
    assert len({reply.result().strip() for reply in replies}) == 1
    assert answer(large) == (RIGHT[0], 1_500, 1_500)


@several_cores
@pytest.mark.parametrize("stage", ["Reading", "Indexing"])
def test_a_kill_in_mid_index_leaves_no_worker_and_no_harm(large, stage):
    script = "import sys, graphwiki; graphwiki.Wiki.open(sys.argv[1], progress=lambda stage, *_: stage == sys.argv[2] and input('here\\n')).prepare()"
    with subprocess.Popen(
        [sys.executable, "-c", script, large, stage], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        assert process.stdout.readline().strip() == b"here"
        workers = psutil.Process(process.pid).children()
        process.kill()
    assert workers
    eventually(lambda: not any(map(is_alive, workers)))
    assert answer(large) == (RIGHT[0], 1_500, 1_500)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@several_cores
def test_the_server_goes_with_its_client_even_in_mid_index(large):
    with subprocess.Popen([*GRAPHWIKI, "serve", large], stdin=subprocess.PIPE) as server:
        workers = eventually(psutil.Process(server.pid).children)
        server.stdin.close()
        assert server.wait(timeout=10) == 0
    eventually(lambda: not any(map(is_alive, workers)))


def test_a_script_needs_no_main_guard(large, tmp_path):
    script = (
        write_files(
            tmp_path,
            {"script.py": "import sys, graphwiki\nprint(len(graphwiki.Wiki.open(sys.argv[1]).pages()))"},
        )
        / "script.py"
    )
    assert subprocess.check_output([sys.executable, script, large]).split() == [b"1500"]


def test_a_worker_that_cannot_start_costs_only_time(large, monkeypatch):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    assert answer(large) == (RIGHT[0], 1_500, 1_500)
