"""Small wikis with their right answers. A new edge case needs only a new entry in `data/`."""

import json
import tomllib
from pathlib import Path

import pytest

from graphwiki import Wiki
from tests.support import places, write_files

DATA = Path(__file__).with_name("data")
CASES = (
    json.loads((DATA / "cases.json").read_text("utf-8"))
    + json.loads((DATA / "sites.json").read_text("utf-8"))
    + json.loads((DATA / "text.json").read_text("utf-8"))
    + tomllib.loads((DATA / "edges.toml").read_text("utf-8"))["case"]
)
WAYS_TO_SAVE = {
    "as written": lambda text: text,
    "with a BOM and CRLF": lambda text: "\ufeff" + text.removeprefix("\ufeff").replace("\n", "\r\n"),
    "as PowerShell's UTF-16": lambda text: text.removeprefix("\ufeff").replace("\n", "\r\n").encode("utf-16"),
}


def observed(wiki, expected):
    observers = {
        "broken": lambda _: sorted(map(list, set(places(wiki, "broken-link", "broken-anchor")))),
        "orphans": lambda _: [finding.path for finding in wiki.lint() if finding.rule == "orphan"],
        "dialect": lambda _: wiki.info().dialect,
        "links": lambda pages: {page: sorted(wiki.links(page)) for page in pages},
        "title": lambda pages: {page: wiki.page(page).title for page in pages},
        "tags": lambda pages: {page: sorted(wiki.page(page).tags) for page in pages},
        "glossary": lambda terms: {
            term: part if part in wiki.define(term).definition else wiki.define(term).definition
            for term, part in terms.items()
        },
        "top": lambda queries: {query: wiki.search(query)[0].path for query in queries},
    }
    return {key: observers[key](value) for key, value in expected.items()}


@pytest.mark.parametrize("save", WAYS_TO_SAVE.values(), ids=WAYS_TO_SAVE)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case_holds(case, save, tmp_path):
    top = write_files(tmp_path / "project", {name: save(text) for name, text in case["files"].items()})
    expected = case["expect"]
    if "links" in expected:
        expected = expected | {"links": {page: sorted(links) for page, links in expected["links"].items()}}
    assert observed(Wiki.open(top / case.get("root", "")), expected) == expected
