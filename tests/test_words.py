"""Accents, languages, compounds and names in code."""

import pytest

from tests.support import paths, run

PROSE = {
    "portuguese": "O sistema não é usado para as tarefas que são feitas com uma das máquinas da empresa, mas também pode ser. ",
    "french": "Le système est utilisé dans les tâches qui sont faites avec une des machines, et ce n'est pas pour nous. ",
    "german": "Das System ist nicht für die Aufgaben, die mit einer der Maschinen und auch von uns gemacht werden. ",
    "english": "The system is not for the tasks that are done with one of the machines, and it can be used by you. ",
}


@pytest.fixture
def wiki_in(open_wiki):
    """Several pages of plain prose in a language, and some that end with the texts given."""

    def opened(language, **endings):
        pages = dict.fromkeys("uvwxyz", "") | endings
        return open_wiki({f"{name}.md": PROSE[language] * 2 + ending for name, ending in pages.items()})

    return opened


@pytest.mark.parametrize(
    ("language", "written", "typed"),
    [
        ("portuguese", "configurações", "configuração"),
        ("portuguese", "configuração", "configuracao"),
        ("french", "valider", "validée"),
        ("french", "validée", "validee"),
        ("german", "Häuser", "Haus"),
        ("english", "שָׁלוֹם", "שלום"),
        ("english", "שלום", "שָׁלוֹם"),
        ("english", "مُحَمَّد", "محمد"),
        ("english", "за́мок", "замок"),
    ],
)
def test_accents_and_optional_marks_hide_no_form_of_a_word(wiki_in, language, written, typed):
    hits = wiki_in(language, a=written).search(f'"{typed}"')
    assert (paths(hits), hits.missing) == (["a.md"], [])


def test_an_accented_stop_word_is_not_reported_missing(wiki_in):
    hits = wiki_in("german", a="Regale").search("Regale für über")
    assert (paths(hits), hits.missing) == (["a.md"], [])


@pytest.mark.parametrize("language", PROSE)
def test_a_wiki_gets_its_language_with_no_setting(wiki_in, language):
    wiki = wiki_in(language)
    assert wiki.info().language == language
    assert language == "english" or language in run("info", wiki.root).stdout.lower()


def test_the_parts_of_a_compound_are_found_both_ways(wiki_in):
    wiki = wiki_in(
        "german", a="Die Lagerverwaltung.", b="Ein Lager.", c="Die Verwaltung.", d="Der Platz im Regal."
    )
    assert set(paths(wiki.search("Verwaltung"))) == {"a.md", "c.md"}
    assert set(paths(wiki.search("Lager"))) == {"a.md", "b.md"}
    assert paths(wiki.search("Regalplatz")) == ["d.md"]


def test_in_english_the_rest_of_a_compound_must_be_a_word_too(wiki_in):
    wiki = wiki_in("english", a="A cyclecount.", b="A discount.", c="A count.", d="A cycle.")
    assert set(paths(wiki.search("count"))) == {"a.md", "c.md"}


REFERENCE = {
    "while.md": "# while\n\nThe `while` statement makes a loop.",
    "for.md": "# for\n\nThe `for` statement makes a loop, a loop that loops for a while.",
    "with.md": "# with\n\nThe `with` statement extends a scope.",
    "nullish.md": "# Nullish coalescing (??)\n\nThe `??` operator gives a default.",
    "at-import.md": "# @import\n\nThe `@import` rule loads a sheet.",
    "import.md": "# Imports\n\nImporting and imported things: import, import.",
    "rule.md": "# `<hr>`: the thematic break\n\nThe `<hr>` element is a line.",
    "people.md": "# HR\n\nAsk HR, the HR team.",
    "contain.md": "# Containment\n\nThe `contain` property isolates.",
    "container.md": "# Containing\n\nIt contains what is contained.",
}


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("while loop", "while.md"),
        ("with statement", "with.md"),
        ("`for`", "for.md"),
        ("??", "nullish.md"),
        ("@import", "at-import.md"),
        ("<hr>", "rule.md"),
        ("what does <HR /> do", "rule.md"),
        ("`contain`", "contain.md"),
    ],
)
def test_a_name_in_code_finds_its_page(open_wiki, query, path):
    assert open_wiki(REFERENCE).search(query)[0].path == path


def test_a_word_in_backticks_is_never_corrected(open_wiki):
    hits = open_wiki(REFERENCE).search("`statment`")
    assert (paths(hits), hits.missing) == ([], ["statment"])
