"""The first reply shows the answer, or says that there is none."""

import json

import pytest

from tests.support import paths

FILLER = "".join(f"Nothing of note happens in aisle {number}. " for number in range(60))
ROWS = "".join(f"| setting_{number} | {number} | Governs a lane |\n" for number in range(300))


@pytest.mark.parametrize(
    ("text", "query", "wanted"),
    [
        (
            f"{FILLER}\n\nCan a tote be frozen?\n\nYes, down to minus thirty.\n\n{FILLER}",
            "frozen tote",
            "Can a tote be frozen? Yes, down to minus thirty.",
        ),
        (
            f"{FILLER}\n\nWho signs?\n\nThe harbourmaster does.\n\n{FILLER}",
            "harbourmaster",
            "Who signs? The harbourmaster does.",
        ),
        (
            f"{FILLER}\n\nThe sorter takes:\n\n- cartons\n- bags\n\n{FILLER}",
            "sorter",
            "The sorter takes: cartons; bags",
        ),
        (f"{FILLER}\n\nNever stack these:\n\n- cartons\n- drums\n", "drums", "Never stack these: … drums"),
        (
            f"| Name | Default | Use |\n|-|-|-|\n{ROWS}| purge_delay | 15 | Waits |\n{ROWS}",
            "purge_delay",
            "| Name | Default | Use | … | purge_delay | 15 | Waits |",
        ),
        (
            f"{FILLER}\n\nRun the reindexer with:\n\n```sh\nwms --again\n```\n",
            "reindexer",
            "Run the reindexer with: wms --again",
        ),
    ],
)
def test_a_sentence_comes_with_what_it_needs(open_wiki, text, query, wanted):
    assert open_wiki({"a.md": f"# Page\n\n{text}"}).search(query)[0].excerpt.startswith(wanted)


@pytest.mark.parametrize("chars", [500, 2_000, 12_000])
def test_context_keeps_a_row_s_header_and_fits_its_size(open_wiki, chars):
    wiki = open_wiki(
        {"a.md": f"| Name | Default | Use |\n|-|-|-|\n{ROWS}| purge_delay | 15 | Waits |\n{ROWS}"}
    )
    (extract,) = wiki.context("purge_delay", chars)
    assert extract.text.startswith("| Name | Default | Use |\n…\n| purge_delay | 15 | Waits |")
    assert (extract.line, extract.is_cut) == (303, True)
    assert len(extract.text) < chars


@pytest.mark.parametrize(
    "pointers",
    [
        "## See also\n\n- Dock doors and ramps\n",
        "## More\n\n- [Dock doors and ramps](b.md)\n",
        "See also: dock doors and ramps.\n",
    ],
)
def test_a_list_of_other_pages_is_never_the_excerpt_when_prose_matches(open_wiki, pointers):
    wiki = open_wiki({"a.md": f"# Yard\n\n## Night\n\nThe doors shut at ten.\n\n{pointers}"})
    assert wiki.search("ramps dock doors")[0].excerpt == "The doors shut at ten."


def test_a_hit_gives_its_line_its_size_and_a_heading_that_reads_back(open_wiki, serve):
    long = "Why " + "on earth " * 25 + "does it jam"
    sections = "".join(
        f"## {heading}\n\nOne.\nTwo word{number}.\n\n"
        for number, heading in enumerate([long, long, "Page", "", "Fix", "fix"])
    )
    wiki = open_wiki({"a.md": (text := f"---\na: b\n---\n# Page\n\n{sections}")})
    session = serve(wiki.root)
    for number in range(6):
        (hit,) = wiki.search(f"word{number}")
        assert (text.split("\n")[hit.line - 1], hit.page_chars) == (f"Two word{number}.", len(text))
        assert wiki.page(hit.path, hit.heading).text.count("word") == 1
        assert f"word{number}" in wiki.page(hit.path, hit.heading).text
        assert f"§ {hit.heading} (line {hit.line})" in session.call("search_wiki", query=f"word{number}")


def test_hits_far_behind_are_left_out_unless_more_are_asked_for(serve, make_wiki):
    others = {f"p{number}.md": "The lane is swept daily." for number in range(8)}
    session = serve(make_wiki({"a.md": "The walrus has a lane of its own.", **others}))
    assert session.call("search_wiki", query="walrus lane").count("**") == 2
    assert session.call("search_wiki", query="walrus lane", max_results=9).count("**") == 18


@pytest.mark.parametrize(
    "query",
    ["stripe payments", "how do I rotate TLS certificates on the ingress", "sourdough starter", "zzzz"],
)
def test_what_the_wiki_does_not_cover_is_weak(sample, query):
    assert sample.search(query).is_weak
    assert sample.context(query).is_weak


@pytest.mark.parametrize(
    "query", ["putaway", "contianer", "replen", "what is a PDL", "why would a putaway task fail", "PUT-101"]
)
def test_what_it_covers_is_not(sample, query):
    assert not sample.search(query).is_weak


def test_a_correction_does_not_hide_that_the_wiki_lacks_the_subject(open_wiki, serve):
    wiki = open_wiki(
        {
            **{f"p{number}.md": "# Strip\n\nStrip the label." for number in range(6)},
            "pay.md": "Payments are made monthly.",
        }
    )
    session = serve(wiki.root)
    reply = session.call("search_wiki", query="stripe payments")
    assert reply.startswith("wiki: The wiki does not seem to cover this")
    assert len(reply) < 600
    assert (
        "does not seem to cover"
        in json.loads(session.call("search_docs", query="stripe payments"))["notes"][0]
    )


def test_a_score_means_the_same_from_query_to_query(sample):
    whole, part = (
        sample.search(query)[0] for query in ("tote carton label scanning", "task waiting for a walrus")
    )
    assert (whole.coverage, whole.score) == (1, 10)
    assert part.score == pytest.approx(10 * part.coverage, abs=0.1)
    assert part.coverage < 0.6


@pytest.mark.parametrize(
    "query",
    [
        "Wie wird die Ware eingelagert?",
        "¿Cómo se recibe la mercancía en el almacén?",
        "入荷はどうしますか",
        "как принять товар",
    ],
)
def test_a_question_in_another_language_is_told_which_to_use(sample, query):
    assert "translate the query into English" in " ".join(sample.search(query).notes)


def test_the_wiki_s_own_language_is_the_one_that_is_named(open_wiki):
    wiki = open_wiki({"a.md": "Die Ware wird mit dem Stapler in das Regal gestellt."})
    assert "into German" in " ".join(wiki.search("how do I store the goods").notes)
    assert paths(found := wiki.search("wie wird die Palette in das Regal gestellt")) == ["a.md"]
    assert "translate" not in " ".join(found.notes)


def test_english_words_in_code_do_not_hide_that_the_wiki_is_in_another_language(open_wiki):
    prose = "Die Ware wird mit dem Stapler in das Regal gestellt, und der Auftrag ist dann erledigt."
    wiki = open_wiki(
        {
            "sync.md": f"# Sync\n\n{prose}\n\n```\nsync --vault main --offline\n```\n",
            "mobil.md": f"# Mobil\n\n{prose}\n\n```\nlist devices --all\n```\n",
            "fehler.md": f"# Fehler\n\n{prose}\n\n```\nthe disk of this host is full\n```\n",
        }
    )
    found = wiki.search("how do I sync the vault to all offline devices")
    assert not found.is_weak
    assert "into German" in " ".join(found.notes)
    assert wiki.search("the disk of this host is full").notes == []


@pytest.mark.parametrize("query", ["Who supplies Le Comptoir De La Plaine?", "Does José do a shift?"])
def test_a_foreign_name_does_not_change_the_language_of_a_question(sample, query):
    assert "translate" not in " ".join(sample.search(query).notes)


def test_english_that_shares_its_small_words_with_portuguese_is_still_english(sample):
    assert "translate" not in " ".join(sample.search("does she do a zeppelin count").notes)


def test_of_a_pages_properties_only_those_that_match_are_quoted(open_wiki):
    page = "---\nsources: [oven.pdf]\nowner: Mara\nstatus: seed\n---\n# Oven\n\nThe oven is hot."
    wiki = open_wiki({"a.md": page})
    assert wiki.search("oven heat")[0].excerpt == "The oven is hot."
    assert wiki.search("Mara")[0].excerpt == "owner: Mara"


@pytest.mark.parametrize(
    "question",
    [
        "how long do we proof sourdough",
        "can you explain how proofing works",
        "give me an example of proofing",
        "is it possible to proof sourdough",
    ],
)
def test_words_that_only_frame_a_question_are_not_missed(open_wiki, question):
    hits = open_wiki({"a.md": "# Sourdough\n\n## Proofing\n\nIt takes 14 hours.", "b.md": "Rye."}).search(
        question
    )
    assert (hits[0].path, hits.is_weak, hits.missing) == ("a.md", False, [])
