"""What decides the order of pages, beyond their words' scores."""

import pytest

from tests.support import numbered_pages, paths

FILLER = "Nothing of note is said in this sentence. " * 30
QUESTION = "Why is a given page not published"


def test_a_link_in_a_matching_sentence_votes_for_its_target(open_wiki):
    text = "# Tips\n\nTo shrink a large archive, see [this](a.md). For colours, see [that](b.md).\n"
    twins = {"b.md": "# One\n\nAn archive tool.", "z.md": "# Two\n\nAn archive tool."}
    for target in twins:
        (other,) = twins.keys() - {target}
        wiki = open_wiki(twins | {"tips.md": text.replace("b.md", other).replace("a.md", target)})
        assert paths(wiki.search("shrink a large archive")) == ["tips.md", target, other]


def test_words_in_one_sentence_beat_the_same_words_in_several(open_wiki):
    wiki = open_wiki(
        {
            "a.md": "Valves are red. Pumps are old. Leaks are bad.",
            "b.md": "Leaks pumps valves are. Red are old. Are bad.",
        }
    )
    assert paths(wiki.search("valves pumps leaks")) == ["b.md", "a.md"]


@pytest.mark.parametrize(
    "form",
    [
        "## {}?\n\nIt is a draft.",
        "{}?\n: It is a draft.",
        "**{}?**\n\nIt is a draft.",
        "**Q: {}?**\nIt is a draft.",
    ],
)
def test_a_question_that_a_page_has_word_for_word_comes_first(open_wiki, form):
    rivals = {
        f"{number}.md": f"# Published page {number}\n\n" + "A given page is published. " * 5
        for number in range(9)
    }
    wiki = open_wiki(
        rivals | {"faq.md": f"# Help\n\n{FILLER}\n\n{form.format(QUESTION)}\n\n## More\n\n{FILLER}"}
    )
    first = wiki.search(QUESTION.lower())[0]
    assert first.path == "faq.md"
    assert "It is a draft." in first.excerpt


def test_the_section_that_the_query_names_wins_within_a_page(open_wiki):
    text = (
        "# Btrfs\n\n## Cannot delete snapshot\n\nA btrfs snapshot that you restore, or a snapshot of a btrfs snapshot, is busy.\n\n"
        "## Restore from snapshot\n\nBoot the rescue disk and move the subvolume.\n"
    )
    assert (
        open_wiki({"a.md": text}).search("how to restore a btrfs snapshot")[0].heading
        == "Restore from snapshot"
    )


def test_setup_finds_the_installation_page_before_pages_that_say_the_word(open_wiki):
    others = {f"{number}.md": f"# Plugin {number}\n\n## Setup\n\nThe setup is easy." for number in range(6)}
    assert (
        open_wiki(others | {"start.md": "# Installation\n\nRun the wizard."}).search("setup")[0].path
        == "start.md"
    )


@pytest.mark.parametrize("query", ["pallet label", "how is stock reserved for an order", "count"])
def test_the_first_five_do_not_depend_on_the_limit(sample, query):
    five = paths(sample.search(query))
    for limit in (1, 3, 10, 100):
        assert paths(sample.search(query, limit=limit))[:5] == five[:limit]


def test_release_notes_yield_unless_the_query_asks_for_news(open_wiki):
    wiki = open_wiki(
        {
            "changelog.md": "The node version added is twenty.",
            "z.md": "The node version added is twenty, at least.",
        }
    )
    assert paths(wiki.search("required node version")) == ["z.md", "changelog.md"]
    assert paths(wiki.search("when was node twenty added"))[0] == "changelog.md"


def test_a_page_with_no_text_yields_to_one_that_explains(open_wiki):
    stub = "---\ntitle: Mermaid diagrams\nredirect: /guide\n---\n"
    guide = f"# Mermaid diagrams and formulas\n\nTo add Mermaid diagrams, use a code block. {FILLER}"
    wiki = open_wiki({"a.md": stub, "guide.md": guide} | numbered_pages(5))
    assert paths(wiki.search("how do I add Mermaid diagrams"))[0] == "guide.md"


def test_a_former_url_among_the_aliases_is_no_synonym_of_the_title(open_wiki):
    wiki = open_wiki(
        {"a.md": "---\ntitle: Cloud\naliases: [/legal/privacy]\n---\nHello.", "b.md": "Legal privacy."}
    )
    assert paths(wiki.search("cloud")) == ["a.md"]
