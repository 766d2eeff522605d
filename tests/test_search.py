"""Ranking, and queries as people and models type them."""

import pytest

from graphwiki import BadRequestError
from tests.support import numbered_pages, paths

KITCHEN = {
    "callouts.md": "# Callouts\n\nA box that stands out.\n",
    "container.md": "# Container\n\nA labelled tote. It fails with ERR-1042 when it is full.\n",
    "install.md": "# Installation\n\nRun the wizard.\n",
    "refill.md": "---\naliases: [Top-up]\n---\n# Replenishment\n\nRefill each Picking Dedicated Location.\n",
    "sizes.md": "# Sizes\n\nAn SKU has a size, and cold storage has racks.\n",
    "racks.md": "# Racks\n\nStorage is cold. Cold air sinks, so storage at the bottom is cold storage-wise.\n",
    "fridge.md": "# Fridge\n\nKeep the storage cold, very cold.\n",
    "glossary.md": "# Glossary\n\n## Picking Dedicated Location (PDL)\n\nA slot.\n\n## SKU (Stock keeping unit)\n\nAn item.\n",
    "graphwiki.toml": '[synonyms]\nicebox = ["fridge"]\n',
}


@pytest.fixture
def kitchen(open_wiki):
    return open_wiki(KITCHEN)


def test_a_whole_query_ranks_by_the_field_that_it_matches(open_wiki):
    """The later a page should rank, the more often it says the word."""
    pages = {
        "f.md": "---\ntitle: Zebra\n---\nStripes.",
        "e.md": "---\ntitle: Zebra crossing\n---\nzebra",
        "d.md": "---\ntitle: D\ntags: [zebra]\n---\nzebra zebra",
        "c.md": "---\ntitle: C\n---\n## The zebra herd\n\nzebra zebra zebra",
        "b.md": "---\ntitle: B\nrelated: [Zebra]\n---\nzebra zebra zebra zebra",
        "a.md": "---\ntitle: A\n---\n" + "zebra " * 30,
    }
    hits = open_wiki(pages).search("ZEBRA", limit=10)
    assert paths(hits) == list(pages)
    assert [
        weight <= hit.score <= weight + 4 for hit, weight in zip(hits[:5], (100, 50, 40, 30, 25), strict=True)
    ] == [True] * 5
    assert hits[5].score <= 10


@pytest.mark.parametrize(
    ("typed", "meant", "path"),
    [
        ("calouts", "callouts", "callouts.md"),
        ("contianer", "container", "container.md"),
        ("replen", "replenishment", "refill.md"),
    ],
)
def test_typos_and_prefixes_are_mended_openly(kitchen, typed, meant, path):
    hits = kitchen.search(typed)
    assert hits[0].path == path
    assert hits.notes == [f'No page has "{typed}"; searched for "{meant}" instead.']


@pytest.mark.parametrize(
    ("typed", "near"), [('"contianer"', "container"), ("CONTIANER", "CONTAINER"), ("ERR-1043", "ERR-1042")]
)
def test_exact_words_are_never_mended_but_get_a_suggestion(kitchen, typed, near):
    hits = kitchen.search(typed)
    assert hits.missing == [typed.strip('"')]
    assert f'"{near}"' in hits.notes[1]
    assert not any("searched for" in note for note in hits.notes)


def test_a_short_word_in_a_sentence_is_reported_and_not_changed(open_wiki):
    hits = open_wiki({"a.md": "Orders go out in waves to save time."}).search("how to save money on wages")
    assert hits.missing == ["money", "wages"]


def test_a_typo_that_a_page_shares_still_finds_the_word(open_wiki):
    pages = {f"{number}.md": "A container." for number in range(60)}
    hits = open_wiki(pages | {"slip.md": "A contianer."}).search("contianer")
    assert len(hits) == 5
    assert '"container" was searched for too' in hits.notes[0]


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("PDL", "refill.md"),
        ("stock keeping unit", "sizes.md"),
        ("setup", "install.md"),
        ("icebox", "fridge.md"),
        ("top-up", "refill.md"),
    ],
)
def test_synonyms_come_from_the_wiki_the_settings_and_the_list(kitchen, query, path):
    hits = kitchen.search(query, limit=3)
    assert path in paths(hits)
    assert not hits.missing


def test_a_quoted_phrase_is_required_if_any_page_has_it(kitchen):
    assert set(paths(kitchen.search('"cold storage"'))) == {"sizes.md", "racks.md"}
    fallback = kitchen.search('"wizard tote"')
    assert set(paths(fallback)) == {"install.md", "container.md"}
    assert "No page has the phrase" in fallback.notes[0]


def test_a_miss_names_what_is_nearest(kitchen):
    hits = kitchen.search('"Intsallation"')
    assert not hits
    assert "Nearest pages: install.md." in hits.notes


def test_the_language_picks_the_stemmer(open_wiki):
    files = {"a.md": "Los almacenes reciben mercancías.", "b.md": "Otra cosa."}
    assert paths(open_wiki(files, language="es").search('"recibir"')) == ["a.md"]
    assert not open_wiki(files).search('"recibir"')


def test_the_excerpt_is_the_answering_sentence_in_prose(open_wiki):
    filler = "Nothing of note happens here. " * 100
    text = f"# Oven\n\n## Care\n\n{filler}Clean the **burner** with a [soft brush](b.md) and `soap`. {filler}"
    (hit,) = open_wiki({"a.md": text}).search("how do I clean a burner")
    assert hit.heading == "Care"
    assert hit.excerpt.startswith("Clean the burner with a soft brush and soap.")
    assert len(hit.excerpt) <= 400


def test_the_graph_brings_in_the_second_hop_and_says_so(open_wiki):
    pages = {
        "film.md": "# Harbour Lights\n\nA film directed by Ada Quill.",
        "ada.md": "# Ada Quill\n\nShe came from Leeds.",
    }
    wiki = open_wiki(pages | numbered_pages(5))
    question = "Where was the director of Harbour Lights born?"
    assert [(hit.path, hit.via) for hit in wiki.search(question)] == [
        ("film.md", None),
        ("ada.md", "film.md"),
    ]
    assert paths(wiki.search(question, use_graph=False)) == ["film.md"]
    assert paths(wiki.context(question)) == ["film.md", "ada.md"]


def test_the_text_of_inbound_links_finds_a_page(open_wiki):
    wiki = open_wiki({"a.md": "See the [rota](b.md).", "b.md": "# Shifts\n\nWho works when."})
    assert "b.md" in paths(wiki.search("rota", use_graph=False))


def test_logs_and_drafts_rank_last(open_wiki):
    wiki = open_wiki(
        {"_log.md": "# Saffron", "b.md": "---\ndraft: true\n---\n# Saffron", "c.md": "Some saffron."}
    )
    assert wiki.search("saffron")[0].path == "c.md"


def test_a_page_needs_any_one_tag_and_the_type(open_wiki):
    tags = {"notes/a.md": "red", "notes/b.md": "blue/dark", "notes/c.md": "green", "other/d.md": "red"}
    wiki = open_wiki({path: f"---\ntags: {tag}\n---\nPaint [a](/notes/c.md)." for path, tag in tags.items()})
    assert set(paths(wiki.search("paint", tags=["red", "#Blue"], type="note"))) == {
        "notes/a.md",
        "notes/b.md",
    }
    with pytest.raises(BadRequestError, match="from 1 to 100"):
        wiki.search("paint", limit=0)


def test_examples_are_filtered_by_language_and_name_included_code(open_wiki):
    wiki = open_wiki(
        {
            "a.md": "# Labels\n\n## Printing\n\nFirst this. Print a label so:\n\n```py\nlabel.print()\n```\n\n```js\nprint(label)\n```\n",
            "b.mdx": '# Label demo\n\nPrint a label.\n\n<CodeSnippet path="demo/label.ts" />\n',
            "c.md": "# Print a label\n\nNo code.\n",
        }
    )
    found = [
        (each.path, each.heading, each.lead_in, each.code, each.included_from)
        for each in wiki.examples("print label", "python")
    ]
    assert found == [
        ("a.md", "Printing", "Print a label so:", "label.print()", ""),
        ("b.mdx", "", "Print a label.", "", "demo/label.ts"),
    ]


def test_definitions_say_how_they_matched(kitchen):
    matches = {
        name: (found.name, found.match)
        for name in ("pdl", "Stock Keeping Unit", "SKUs", "dedicated")
        if (found := kitchen.define(name))
    }
    assert matches == {
        "pdl": ("Picking Dedicated Location", "abbreviation"),
        "Stock Keeping Unit": ("SKU", "abbreviation"),
        "SKUs": ("SKU", "exact"),
        "dedicated": ("Picking Dedicated Location", "partial"),
    }


def test_of_two_equal_pages_the_better_linked_comes_first(open_wiki):
    fans = {f"fan{number}.md": "[](b.md)" for number in range(3)}
    wiki = open_wiki({"a.md": "Some saffron.", "b.md": "Some saffron."} | fans)
    assert paths(wiki.search("saffron"))[:2] == ["b.md", "a.md"]
    assert paths(wiki.search("saffron", use_graph=False)) == ["a.md", "b.md"]


def test_words_side_by_side_beat_the_same_words_apart(open_wiki):
    wiki = open_wiki({"a.md": "Cold rooms need storage.", "b.md": "Rooms need cold storage."})
    assert paths(wiki.search("cold storage")) == ["b.md", "a.md"]


def test_context_follows_a_link_in_the_best_passage(open_wiki):
    """The page has so many stronger edges that ranking alone does not bring the target in."""
    others = [f"other{number}.md" for number in range(15)]
    page = f"---\nrelated: {others}\n---\n## Care\n\nClean the burner. See [here](how.md).\n\n## More\n\n"
    files = {"a.md": page + " ".join(f"[x]({path})" for path in others), "how.md": "Use a soft brush."}
    wiki = open_wiki(files | dict.fromkeys(others, "Nothing."))
    assert "how.md" not in paths(wiki.search("clean burner", limit=20))
    assert ("how.md", "a.md") in [(each.path, each.via) for each in wiki.context("clean burner")]
