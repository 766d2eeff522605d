"""Whatever happens to the cache, the answers are right."""

import errno
import gc
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from graphwiki import Wiki
from graphwiki.search import bm25
from graphwiki.store import cache as caching
from graphwiki.tables.packs import Shelf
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
    ["manifest", "*.pack", "*/*/meta.json", "*/*/*.idx", "*/*/*.term"],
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


def test_any_one_garbled_pack_is_got_over(root, cache, tmp_path):
    assert run("search", "word3", "-w", root).returncode == 0
    shutil.copytree(cache, tmp_path / "sound")
    for number, file in enumerate(sorted((tmp_path / "sound").glob("*/*.pack"))):
        copy = shutil.copytree(tmp_path / "sound", tmp_path / f"copy{number}")
        garble_in_place(copy / file.relative_to(tmp_path / "sound"))
        os.environ["GRAPHWIKI_CACHE_DIR"] = str(copy)
        assert answer(root) == RIGHT


def test_a_cache_that_another_version_of_a_library_wrote_is_not_read(root, tmp_path, monkeypatch):
    answer(root)
    monkeypatch.syspath_prepend(write_files(tmp_path / "site", {"pyromark-99.0.dist-info/METADATA": ""}))
    monkeypatch.setattr(caching, "_writer_version", caching._writer_version.__wrapped__)
    stages = []
    Wiki.open(root, progress=lambda stage, done, total: stages.append((stage, total))).prepare()
    assert stages == [("Reading", 20), ("Indexing", 20)]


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
        for folder in filter(os.path.exists, folders):
            folder.chmod(0o700)


@pytest.mark.parametrize("place", [(Shelf, "put"), (bm25, "_commit"), (caching, "_replace")])
def test_a_full_cache_is_worked_without(root, monkeypatch, place):
    def no_space_once(*arguments):
        monkeypatch.setattr(*place, real)
        raise OSError(errno.ENOSPC, "No space left on device")

    real = getattr(*place)
    monkeypatch.setattr(*place, no_space_once)
    wiki = Wiki.open(root)
    wiki.prepare()
    write_files(root, {"new.md": "saffron"})
    assert [wiki.refresh().search(query)[0].path for query in ("saffron", "word3")] == ["new.md", RIGHT[0]]


def test_a_cache_removed_under_an_open_wiki(root, cache):
    answer(root)
    wiki = Wiki.open(root)
    for word in ("saffron", "turmeric"):
        wiki.prepare()
        shutil.rmtree(cache, ignore_errors=True)
        write_files(root, {"new.md": word})
        wiki = wiki.refresh()
        assert [wiki.search(query)[0].path for query in (word, "word3")] == ["new.md", RIGHT[0]]


def test_long_unused_wikis_are_removed(root, cache):
    unused, foreign = cache / ("wiki-" + "0" * 16), cache / "someone-elses"
    for folder in (unused, foreign):
        folder.mkdir(parents=True)
        os.utime(folder, (0, time.time() - 31 * 86_400))
    assert answer(root) == RIGHT
    assert (unused.exists(), foreign.exists()) == (False, True)


def test_the_cache_does_not_grow_with_edits(make_wiki, cache):
    wiki, sizes = Wiki.open(root := make_wiki(numbered_pages(100, words=100))), []
    for number in range(60):
        write_files(root, {"log.md": f"mark{number}x " + "ordinary words " * 2_000})
        wiki = wiki.refresh(["log.md"])
        assert wiki.search(f"mark{number}x")[0].path == "log.md"
        if os.name == "nt":  # which keeps an index for as long as an old snapshot maps it
            gc.collect()
        sizes.append(sum(file.stat().st_size for file in cache.rglob("*") if file.is_file()))
    assert max(sizes[30:]) < 1.2 * max(sizes[:30])
    assert '"mark1x"' in wiki.search("mark1x").notes[0]


@pytest.mark.parametrize("pages", [2, 1_200])
@pytest.mark.parametrize("removal", [os.unlink, lambda file: file.write_text("x"), lambda file: file.with_name(".gitignore").write_text("pay.md")])  # fmt: skip
def test_text_that_is_gone_leaves_the_cache(make_wiki, cache, pages, removal):
    secret = "---\ntitle: Zebrasecret\nkey: zebrasecret\n---\n## zebrasecret\n[zebrasecret](part0/page0.md) zebrasecret"
    root = make_wiki(numbered_pages(pages, words=100) | {"pay.md": secret})
    assert "pay.md" in run("search", "zebrasecret", "-w", root).stdout
    removal(root / "pay.md")
    run("list", "-w", root)
    assert [
        file.name for file in cache.rglob("*") if file.is_file() and b"ebrasecret" in file.read_bytes()
    ] == []


def test_purging_drops_a_removed_pages_terms(make_wiki):
    wiki = Wiki.open(root := make_wiki(numbered_pages(1_200, words=100) | {"pay.md": "zebra"}))
    wiki.prepare()
    (root / "pay.md").unlink()
    wiki = wiki.refresh()
    assert wiki._indexed.engine.index.windows.may_have("zebra", "text")
    wiki.purge()
    assert not Wiki.open(root)._indexed.engine.index.windows.may_have("zebra", "text")


def test_two_processes_take_turns_at_one_cache(make_wiki):
    root = make_wiki(numbered_pages(100, words=100))
    wikis = [Wiki.open(root), Wiki.open(root)]
    for number in range(8):
        write_files(root, {f"new{number}.md": f"mark{number}x"})
        wiki = wikis[number % 3 % 2] = wikis[number % 3 % 2].refresh()
        assert [wiki.search(f"mark{each}x")[0].path for each in (0, number)] == ["new0.md", f"new{number}.md"]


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


EXITING_IN_MID_START = """
import sys, threading, time
from graphwiki.children import exit_at_once, start_child

def slow_start(event, _):
    if event == "subprocess.Popen":
        has_begun.set()
        time.sleep(0.5)

has_begun = threading.Event()
sys.addaudithook(slow_start)
options = {"command": [sys.executable, "-c", "print('ran')"], "stdout": sys.stdout}
threading.Thread(target=start_child, kwargs=options).start()
has_begun.wait()
exit_at_once()
"""


def test_an_exit_waits_for_a_child_that_is_being_started():
    done = subprocess.run([sys.executable, "-c", EXITING_IN_MID_START], capture_output=True, check=True)
    assert done.stdout.strip() == b"ran"


def test_a_script_needs_no_main_guard(large, tmp_path):
    script = (
        write_files(
            tmp_path,
            {"script.py": "import sys, graphwiki\nprint(len(graphwiki.Wiki.open(sys.argv[1]).pages()))"},
        )
        / "script.py"
    )
    assert subprocess.check_output([sys.executable, script, large]).split() == [b"1500"]


@several_cores
def test_a_worker_that_cannot_start_costs_only_time_and_is_reported(large, monkeypatch, caplog):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    assert answer(large) == (RIGHT[0], 1_500, 1_500)
    assert "A worker failed" in caplog.text
