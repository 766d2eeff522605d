"""A page keeps what its author wrote."""

import pytest

from graphwiki.dialects import DIALECTS
from graphwiki.files import Text
from graphwiki.parsing.page import parse_page
from tests.support import paths, places, sites_of_one


def parsed(text, dialect="github", path="a.md"):
    return parse_page(path, Text(text), sites_of_one(DIALECTS[dialect]))


@pytest.mark.parametrize(
    ("front", "expected"),
    [
        (
            "---\nStatus: seed\nversion: 1.10\nup: [[Salt, pepper]]\ngrid: [[1, 2]]\nowner: {name: Ana, teams: [a, b]}\n---",
            {"Status": "seed", "version": "1.10", "up": "[[Salt, pepper]]", "grid": [["1", "2"]], "owner": {"name": "Ana", "teams": ["a", "b"]}},
        ),
        ("+++\nok = true\nday = 2024-03-01\n[[menu]]\nweight = 3\n+++", {"ok": "true", "day": "2024-03-01", "menu": [{"weight": "3"}]}),
    ],
)  # fmt: skip
def test_all_frontmatter_is_kept_as_written(open_wiki, front, expected):
    wiki = open_wiki({"a.md": f"{front}\n# A"})
    wiki.page("a.md").properties.clear()
    assert wiki.page("a.md").properties == wiki.page("a.md", "A").properties == expected


def test_property_values_and_alt_text_are_searchable(open_wiki):
    wiki = open_wiki(
        {
            "a.md": "---\nowner: {name: Ana Quill}\n---\n# Ovens\n\nThey are hot.",
            "b.md": '# Plans\n\n![A floor plan of the mezzanine](x.png)\n\n<img src="y.png" alt="Loading ramp">\n\n![[z.png|200]]\n\nOur site.',
        }
    )
    for query, path, shown in [
        ('"ana quill"', "a.md", "owner: Ana Quill"),
        ("mezzanine", "b.md", "floor plan"),
        ("ramp", "b.md", "ramp"),
    ]:
        (hit,) = wiki.search(query)
        assert (hit.path, shown in hit.excerpt) == (path, True)
        assert any(shown in extract.text for extract in wiki.context(query))
    assert (wiki.page("b.md").summary, wiki.search("200").missing) == ("Our site.", ["200"])


def test_a_wikilink_in_any_property_is_a_link(open_wiki):
    front = '---\nup: [[b]]\nsee:\n  - "[[c#Care|the care]]"\n  - deep: "after [[gone]]"\n---\n'
    wiki = open_wiki({"a.md": front, "b.md": "", "c.md": "## Care"})
    assert (wiki.links("a.md"), wiki.backlinks("c.md")) == (["b.md", "c.md"], ["a.md"])
    assert places(wiki, "broken-link", "broken-anchor") == [("a.md", 5)]
    assert paths(wiki.related("b.md")) == ["a.md"]


LINED = """\
---
title: line2
---
# line4

line6 [x](b.md)
line7 ![line7](c.png)

| line9 | a |
|---|---|
| line11 | [x](b.md) |
| line12 | b |

- line14
\t- line15

\t  line17

```sh
line20
```
> line22

Line24
------
"""


@pytest.mark.parametrize("path", ["a.md", "glossary.md"])
@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_link_heading_row_and_line_of_prose_knows_its_line(dialect, path):
    _, wiring, passages, _ = parsed(LINED, dialect, path)
    assert ([each.line for each in wiring.headings], [each.line for each in wiring.links]) == (
        [4, 24],
        [6, 7, 11],
    )
    first = passages[0]
    assert first.lines == (6, 7, 9, 11, 12, 14, 15, 17, 22)
    assert all(
        f"line{line}" in text
        for line, text in zip(first.lines, filter(None, first.prose.split("\n")), strict=True)
    )
    assert (first.code[0].line, first.images[0].line) == (20, 7)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_code_is_kept_letter_for_letter(dialect):
    code = "all:\n\tcc\t-o x\n\n\xa0\xa0- [[a]](b.md) %%c%% {{< d >}}\n!!! note\n    import e from 'f'"
    assert parsed(f"```make\n{code}\n```", dialect).passages[0].code[0].text == code


def test_code_in_an_admonition_keeps_its_tabs():
    assert (
        parsed("!!! note\n\n    ```make\n    all:\n    \tcc\tx\n    ```\n", "mkdocs").passages[0].code[0].text
        == "all:\n\tcc\tx"
    )


def test_a_paragraph_above_a_rule_is_cut_as_a_heading_and_kept_as_text(open_wiki):
    wiki = open_wiki({"a.md": "word " * 500 + "saffron\n---\n"})
    assert len(wiki.page("a.md").headings[0]) <= 300
    assert "saffron" in wiki.search("saffron")[0].excerpt


def test_a_page_with_very_many_tags_is_still_filtered_by_each(open_wiki):
    tags = ", ".join(f"t{number}" for number in range(50))
    wiki = open_wiki(
        {"a.md": f"---\ntags: [{tags}]\n---\nx\n\n## Far\n\nsaffron", "b.md": "---\ntags: [b]\n---\nsaffron"}
    )
    assert [(hit.path, hit.heading) for hit in wiki.search('"saffron"', tags=["t49"])] == [("a.md", "Far")]
    assert paths(wiki.search("saffron", tags=["b"])) == ["b.md"]
