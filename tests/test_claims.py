"""What is called exact, a mention, absent or the dialect is so."""

import random

import pytest

from graphwiki import NotFoundError, Wiki
from tests.support import paths, write_files

GLOSSARY = "# Glossary\n\n" + "".join(
    f"## {name}\n\nSomething.\n\n" for name in ("HTTP", "CAN", "Plan", "PDL", "Box", "Policy")
)


@pytest.mark.parametrize(
    ("asked", "term"),
    [("HTTPS", None), ("https", None), ("planes", None), ("SCAN", None), ("PDLs", "PDL"), ("pdl", "PDL"), ("plans", "Plan"), ("BOXES", "Box"), ("policies", "Policy")],
)  # fmt: skip
def test_only_a_name_or_its_plural_is_exact(open_wiki, asked, term):
    wiki = open_wiki({"glossary.md": GLOSSARY})
    assert [each.name for each in wiki.search(f"what is {asked}").definitions] == [term] * bool(term)
    if term:
        assert wiki.define(asked).match == "exact"
    else:
        with pytest.raises(NotFoundError):
            wiki.define(asked)


def test_swapped_letters_are_one_slip(open_wiki):
    wiki = open_wiki({"glossary.md": GLOSSARY})
    for ask in (wiki.define, wiki.related):
        with pytest.raises(NotFoundError, match="Did you mean: PDL"):
            ask("PLD")
    assert '"PDL"' in wiki.search("PLD").notes[1]


def test_an_abbreviation_is_meant_only_whole_and_in_capitals(open_wiki):
    pages = {
        "no.md": "Use HTTPS or http. You can press SCAN or CANCEL.",
        "yes.md": "You can SCAN. Two CANs speak HTTP.",
    }
    wiki = open_wiki(pages | {"glossary.md": GLOSSARY})
    assert (set(wiki.graph["no.md"]), set(wiki.graph["yes.md"])) == (set(), {"term:CAN", "term:HTTP"})
    for name in ("CAN", "can", "HTTP"):
        found = {each.path: each.sentence for each in wiki.related(name)}
        assert (found.keys(), found["yes.md"]) == ({"glossary.md", "yes.md"}, "Two CANs speak HTTP.")
    assert paths(open_wiki({"a.md": "It is a WHO rule.", "b.md": "Who knows."}).related("WHO")) == ["a.md"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_utf16_reads_as_a_clean_file_does(open_wiki, encoding):
    text = "---\r\ntitle: Crème 倉庫\r\n---\r\nsaffron\r\n"
    mark = "" if encoding == "utf-16" else "\ufeff"
    files = {"index.md": text, "graphwiki.toml": 'name = "Almacén"'}
    wiki = open_wiki({name: (mark + content).encode(encoding) for name, content in files.items()})
    assert (wiki.name, wiki.search("saffron")[0].title, list(wiki.lint())) == ("Almacén", "Crème 倉庫", [])
    assert wiki.page("index.md").text == text.replace("\r", "")


def test_a_legacy_page_is_served_marked_and_named_in_every_claim_of_absence(serve, make_wiki):
    files = {
        "index.md": "# Home",
        "alone.md": "# Alone",
        "old.md": "# Pallets\n\nA café’s limit is 900 kg.".encode("cp1252"),
    }
    session = serve(make_wiki(files))
    assert "(old.md; not UTF-8, so read in part" in session.call("search_wiki", query="limit")
    assert session.call("get_wiki_page", path="old.md").endswith("A caf\ufffd\ufffds limit is 900 kg.")
    assert "old.md:3: error [unreadable] The file is not UTF-8 (byte 0xe9 on line 3)" in session.call(
        "lint_wiki"
    )
    calls = [
        *(
            (tool, {"query": "zzz"})
            for tool in ("search_wiki", "search_docs", "gather_context", "find_code_examples")
        ),
        ("get_wiki_page", {"path": "zzz"}),
        ("get_glossary_term", {"term": "zzz"}),
        ("get_related_pages", {"name": "zzz"}),
        ("get_related_pages", {"name": "alone.md"}),
        ("find_path", {"source": "Home", "target": "Alone"}),
        ("list_wiki_sections", {}),
        ("lint_wiki", {"rule": "orphan"}),
    ]
    for tool, arguments in calls:
        reply = session.result(tool, **arguments).content[0].text
        assert "could not be read in full: old.md" in reply
        assert "Nowhere in the wiki" not in reply


UNRELATED = ["# About\n", "!!! note\n    a\n\n!!! note\n    b\n", "[[a]] " * 500, "[a](/b/c) " * 500]


@pytest.mark.parametrize(
    ("link", "dialect"),
    [("[x](p{}.md)", "github"), ("[[p{}]]", "obsidian"), ("[x](/docs/p{}/)", "starlight")],
)
def test_an_unrelated_page_does_not_change_the_dialect(make_wiki, link, dialect):
    rng = random.Random(1)
    root = make_wiki({f"p{number}.md": link.format((number + 1) % 130) for number in range(130)})
    wiki = Wiki.open(root)
    for name in ("about", "docs", "zz", "a", "p5x", "docs/index"):
        write_files(root, {f"{name}.md": rng.choice(UNRELATED)})
        wiki = wiki.refresh()
        assert (wiki.info().dialect, wiki.links("p0.md")) == (dialect, ["p1.md"])
