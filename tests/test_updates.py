"""After any edits, a refreshed wiki is the same as one built afresh."""

import os
import random
import time
from pathlib import Path

import pytest

from graphwiki import BadRequestError, NotFoundError, Wiki
from graphwiki.parsing import page, scanner
from graphwiki.store import indexing
from graphwiki.tables import table
from tests.support import locked, numbered_pages, paths, write_files

WORDS = ["oven", "peel", "tray", "rye flour", "starter", "FIFO", "crumb", "倉庫"]
NAMES = ["index", "oven", "peel", "a/tray", "a/index", "b/tray", "b/Rye flour", "glossary", "_log"]


def random_page(rng):
    def link():
        name = rng.choice(NAMES)
        forms = [
            f"[[{rng.choice(WORDS)}]]",
            f"[[{name}]]",
            f"[{rng.choice(WORDS)}](</{name}.md#oven>)",
            f"[x](<../{name}/>)",
            "[x](a/)",
            "![x](/pic.png)",
        ]
        return rng.choice(forms)

    keys = [
        f"title: {rng.choice(WORDS)}",
        f"aliases: [{rng.choice(WORDS)}]",
        "tags: [hot]",
        f"related: [{rng.choice(NAMES)}]",
        f"slug: {rng.choice(NAMES)}",
        f"up: '[[{rng.choice(NAMES)}]]'",
        "draft: true",
    ]
    sections = [
        f"## {rng.choice(WORDS)}\n\n{' '.join(rng.sample(WORDS, 2))} {link()}"
        for _ in range(rng.randint(0, 3))
    ]
    return "\n".join(["---", *rng.sample(keys, rng.randint(0, 3)), "---", *sections])


def random_edit(rng, root):
    existing = sorted(root.rglob("*.md"))
    file, other = rng.choice(existing), root / f"{rng.choice(NAMES)}.md"
    new_folders = [] if other.parent.exists() else [other.parent]
    other.parent.mkdir(exist_ok=True)
    edits = [
        lambda: file.write_text(random_page(rng), "utf-8"),
        lambda: other.write_text(random_page(rng), "utf-8"),
        lambda: file.replace(other),
        lambda: len(existing) > 2 and file.unlink(),
        lambda: file.write_bytes(rng.choice([b"\xff oven", b"\0"])),
        lambda: (root / "pic.png").unlink() if (root / "pic.png").exists() else (root / "pic.png").touch(),
    ]
    rng.choice(edits)()
    return {path.relative_to(root).as_posix() for path in (file, other, *new_folders, root / "pic.png")}


def everything(wiki):
    return {
        "nodes": dict(wiki.graph.nodes.data()),
        "edges": {(source, target): edge for source, target, edge in wiki.graph.edges.data()},
        "incoming": {node: set(sources) for node, sources in wiki.graph.pred.items()},
        "findings": list(wiki.lint(notes=True)),
        "related": {path: list(wiki.related(path)) for path in paths(wiki.pages())},
        "pages": list(wiki.pages()),
        "matches": {
            word: {(hit.path, hit.excerpt) for hit in wiki.search(word, limit=100)}
            for word in [*WORDS, "startre"]
        },
    }


@pytest.mark.parametrize("seed", range(12))
def test_a_refreshed_wiki_equals_a_fresh_build(seed, tmp_path, monkeypatch):
    if seed % 2:  # a wiki this small would have its index built whole each time
        monkeypatch.setattr(indexing, "_is_better_rebuilt", lambda index, changes: False)
        monkeypatch.setattr(table, "_PACK_BYTES", 700)
    rng, dialect = random.Random(seed), ["github", "obsidian", "starlight"][seed % 3]
    root = write_files(tmp_path / "wiki", {f"{name}.md": random_page(rng) for name in rng.sample(NAMES, 5)})
    wiki = Wiki.open(root, dialect=dialect)
    for step in range(15):
        touched = {path for _ in range(rng.randint(1, 2)) for path in random_edit(rng, root)}
        wiki = wiki.refresh(rng.choice([touched, None])) if step % 5 else Wiki.open(root, dialect=dialect)
        updated = everything(wiki)
        with monkeypatch.context() as patch:
            patch.setenv("GRAPHWIKI_CACHE_DIR", str(tmp_path / f"fresh-{step}"))
            assert updated == everything(Wiki.open(root, dialect=dialect))


def test_an_old_snapshot_goes_on_answering_as_it_was(make_wiki):
    root = make_wiki({"a.md": "saffron"})
    old = Wiki.open(root)
    assert old.refresh() is old
    write_files(root, {"a.md": "turmeric"})
    new = old.refresh()
    assert [(len(wiki.search("saffron")), len(wiki.search("turmeric"))) for wiki in (new, old)] == [
        (0, 1),
        (1, 0),
    ]


def test_an_edit_that_keeps_size_and_time_is_seen(make_wiki):
    root = make_wiki({"a.md": "apple"})
    wiki, before = Wiki.open(root), (root / "a.md").stat()
    write_files(root, {"a.md": "lemon"})
    os.utime(root / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert paths(wiki.refresh().search("lemon")) == paths(Wiki.open(root).search("lemon")) == ["a.md"]


def test_only_changed_files_are_parsed_again(make_wiki, monkeypatch):
    root = make_wiki(numbered_pages(10))
    Wiki.open(root)
    parsed, parse_page = [], page.parse_page
    monkeypatch.setattr(
        page, "parse_page", lambda path, *rest: parsed.append(path) or parse_page(path, *rest)
    )
    write_files(root, {"part1/page1.md": "# New"})
    assert Wiki.open(root).page("New").path == "part1/page1.md"
    assert parsed == ["part1/page1.md"]


def test_a_page_is_never_stale(make_wiki):
    root = make_wiki({"a.md": "# Old", "b.md": "# B"})
    wiki = Wiki.open(root)
    write_files(root, {"a.md": "# New\n\n[b](b.md)", "c.md": "# Added"})
    assert (wiki.page("a.md").title, wiki.page("a.md").related, wiki.page("c.md").text) == (
        "New",
        (("b.md", "B"),),
        "# Added",
    )
    (root / "b.md").unlink()
    with pytest.raises(NotFoundError, match="moved or deleted"):
        wiki.page("b.md")


def test_a_file_that_vanishes_or_cannot_be_opened_after_the_scan(make_wiki, monkeypatch):
    root, real_open = make_wiki({"a.md": "x", "gone.md": "x", "locked.md": "saffron"}), os.open
    faults = {
        "gone.md": FileNotFoundError(2, "gone"),
        "locked.md": PermissionError(13, "In use by another process"),
    }

    def flaky_open(name, *rest, **options):
        if fault := faults.get(os.path.basename(name)):
            raise fault
        return real_open(name, *rest, **options)

    monkeypatch.setattr(os, "open", flaky_open)
    wiki = Wiki.open(root)
    assert paths(wiki.pages()) == ["a.md"]
    assert wiki.info().unreadable == {"locked.md": "The file cannot be opened: In use by another process."}
    faults.clear()
    assert paths(wiki.refresh().search("saffron")) == ["locked.md"]


def test_a_locked_page_keeps_its_last_text(make_wiki):
    wiki = Wiki.open(root := make_wiki({"a.md": "# A\n\nsaffron"}))
    write_files(root, {"a.md": "turmeric"})
    with locked(root / "a.md"):
        wiki = wiki.refresh()
        assert [(hit.path, hit.marks) for hit in wiki.search("saffron")] == [
            ("a.md", ("locked, so as last read",))
        ]
        assert wiki.page("a.md").text == "# A\n\nsaffron"
        assert "could not be read in full: a.md" in wiki.search("turmeric").notes[1]
        assert not wiki.lint("unreadable")
    assert [(hit.path, hit.marks) for hit in wiki.refresh().search("turmeric")] == [("a.md", ())]


@pytest.mark.parametrize(
    "spelt",
    [lambda root: str(root / "d/a.md"), lambda root: root / "d", lambda root: "./d/a.md", lambda root: "d\\a.md", lambda root: Path("d/a.md"), lambda root: "wiki/d/a.md"],
)  # fmt: skip
def test_refresh_rereads_a_path_however_it_is_spelt(make_wiki, spelt, monkeypatch):
    monkeypatch.setattr(scanner, "stamp_of", lambda status: (5, 0, 0))  # no stamp shows the edit
    wiki = Wiki.open(root := make_wiki({"d/a.md": "apple"}))
    monkeypatch.chdir(root.parent)
    write_files(root, {"d/a.md": "lemon"})
    assert paths(wiki.refresh([spelt(root)]).search("lemon")) == ["d/a.md"]
    with pytest.raises(BadRequestError, match="outside the wiki"):
        wiki.refresh([root.parent / "other.md"])


def test_a_half_written_file_is_whole_once_it_is_finished(make_wiki):
    whole = "---\ntitle: Crème\n---\nsaffron".encode()
    wiki = Wiki.open(root := make_wiki({"a.md": "x"}))
    for end in (0, 6, 14, 18, len(whole)):
        write_files(root, {"b.md": whole[:end]})
        wiki = wiki.refresh()
        assert paths(wiki.search("x")) == ["a.md"]
    assert (wiki.search("saffron")[0].title, list(wiki.lint(["unreadable", "frontmatter"]))) == ("Crème", [])


def test_new_settings_take_effect(make_wiki):
    wiki = Wiki.open(root := make_wiki({"a.md": "#hot", "b.md": "x"}))
    write_files(root, {"graphwiki.toml": 'name = "Named"\ndialect = "obsidian"\nexclude = ["b.md"]'})
    assert (wiki.refresh().name, [each.tags for each in wiki.refresh().pages()]) == ("Named", [("hot",)])


@pytest.mark.parametrize(("age_seconds", "word"), [(0, "lemon"), (10, "apple")])
def test_a_stamp_is_trusted_only_if_the_file_was_two_seconds_old(make_wiki, monkeypatch, age_seconds, word):
    """As on a file system with a coarse clock, where a second edit leaves the stamp as it was."""
    then = time.time_ns() - age_seconds * 10**9
    monkeypatch.setattr(scanner, "stamp_of", lambda status: (5, then, then))
    wiki = Wiki.open(root := make_wiki({"a.md": "apple"}))
    write_files(root, {"a.md": "lemon"})
    assert wiki.refresh().pages()[0].summary == word


def test_a_page_becomes_an_index_when_the_pages_that_it_lists_appear(make_wiki):
    listed = ["out.md", *(f"d/p{number}.md" for number in range(4))]
    root = make_wiki({"d/list.md": "".join(f"- [x](/{path})\n" for path in listed), "out.md": ""})
    wiki = Wiki.open(root)
    assert wiki.graph["d/list.md"]["out.md"]["weight"] == 1
    write_files(root, dict.fromkeys(listed, ""))
    assert wiki.refresh().graph["d/list.md"]["out.md"]["weight"] == 0.1


def test_a_folder_ranks_the_same_whatever_its_history(tmp_path, monkeypatch):
    rng = random.Random(1)
    words = [f"w{number}x" for number in range(300)]

    def text(length):
        return " ".join(rng.choices(words, [1 / (rank + 3) for rank in range(300)], k=length))

    def some_page():
        parts = (
            f"## {text(2)}\n\n{text(rng.choice([10, 40, 400]))} [{text(1)}](p{rng.randrange(150)}.md)"
            for _ in range(rng.randint(1, 4))
        )
        return f"---\ntitle: {text(2)}\nstatus: {text(1)}\n---\n" + "\n\n".join(parts)

    monkeypatch.setattr(indexing, "_is_better_rebuilt", lambda index, changes: False)
    root = write_files(tmp_path / "wiki", {f"p{number}.md": some_page() for number in range(150)})
    wiki = Wiki.open(root)
    wiki.prepare()
    for _ in range(25):
        touched = [root / f"p{rng.randrange(170)}.md" for _ in range(4)]
        for file in touched:
            file.unlink(missing_ok=True) if rng.random() < 0.3 else file.write_text(some_page(), "utf-8")
        wiki = wiki.refresh(touched)
    monkeypatch.setenv("GRAPHWIKI_CACHE_DIR", str(tmp_path / "fresh"))
    fresh = Wiki.open(root)
    answers = [
        (wiki.search(query), fresh.search(query)) for query in [text(rng.randint(1, 5)) for _ in range(200)]
    ]
    # Scores that are equal to six places can still round apart.
    assert sum(paths(ours) != paths(theirs) for ours, theirs in answers) <= 2
    for ours, theirs in answers:
        assert [hit.score for hit in ours] == pytest.approx([hit.score for hit in theirs], abs=0.011)
