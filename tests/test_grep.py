"""Exact strings and patterns, in the files as saved."""

import json
import random
import re

import pytest

from graphwiki import BadRequestError, Wiki, limits
from tests.support import all_parts, connected, listening, run

PAGES = {
    "a.md": "---\ncode: ERR-7\n---\r\n# Alpha\r\n\r\n<!-- err-7 -->\r\nCall `f(x)` in the cafe\u0301.\r\n",
    "b/b.md": "Étage\n\n```\nErr-77\n```".encode("utf-16"),
    "b2/c.md": "ERR-7 and ERR-7",
}


def lines(found):
    return [(row.path, row.line) for row in found]


@pytest.mark.parametrize(
    ("pattern", "options", "expected"),
    [
        ("err-7", {}, [("a.md", 2), ("a.md", 6), ("b/b.md", 4), ("b2/c.md", 1)]),
        ("ERR-7", {}, [("a.md", 2), ("b2/c.md", 1)]),
        ("err-7", {"section": "b"}, [("b/b.md", 4)]),
        ("err-7", {"section": "b2/c.md"}, [("b2/c.md", 1)]),
        ("f(x)", {}, [("a.md", 7)]),
        ("café", {}, [("a.md", 7)]),
        ("étage", {}, [("b/b.md", 1)]),
        (r"\berr\W7$", {"regex": True}, [("a.md", 2), ("b2/c.md", 1)]),
        (r"\A\w+\z", {"regex": True}, [("b/b.md", 1)]),
        ("^$", {"regex": True}, [("a.md", 5), ("b/b.md", 2)]),
        (r"alpha\s+<", {"regex": True}, []),
    ],
)
def test_what_is_found(open_wiki, pattern, options, expected):
    found = open_wiki(PAGES).grep(pattern, **options)
    assert (lines(found), found.total) == (expected, len(expected))


def test_it_agrees_with_python_s_own_engine(open_wiki):
    choose = random.Random(1)
    files = {f"p{number:02}.md": "".join(choose.choices("abAé .\n", k=80)) + "\n" for number in range(20)}
    wiki = open_wiki(files)
    for _ in range(150):
        pattern = "".join(
            choose.choices(["a", "b+", "A", "é", r"\b", r"\.", ".", "^", "$", r"\W", "(a|b){2}", " "], k=3)
        )
        fits = re.compile(pattern, 0 if "A" in pattern else re.IGNORECASE).search
        expected = [
            (path, number, line)
            for path, text in files.items()
            for number, line in enumerate(text.split("\n")[:-1], 1)
            if fits(line)
        ]
        assert [(row.path, row.line, row.text) for row in wiki.grep(pattern, regex=True)] == expected, pattern


def test_no_pattern_runs_for_long(open_wiki, monkeypatch):
    wiki = open_wiki({"a.md": "a" * 400_000 + "!\n"})
    assert not wiki.grep("(a+)+$", regex=True)
    for pattern, cause in {
        "(a{100}){100}": "repeats too much",
        "(?x)(a{100}) {100}": "repeats too much",
        "a{900}b": "could take too long on a line of 400,001 characters in a.md",
        r"(a)\1": "backreferences are not supported",
        "(": "unclosed group",
    }.items():
        with pytest.raises(BadRequestError, match=cause):
            wiki.grep(pattern, regex=True)
    monkeypatch.setattr(limits, "GREP_SECONDS", -1)
    with pytest.raises(BadRequestError, match="Stopped after"):
        wiki.grep("a")


def test_replies_are_short_and_lead_on_to_every_line(serve, make_wiki):
    root = make_wiki({"long.md": "word " * 5_000 + "needle " + "word " * 5_000, "many.md": "a.b\n" * 250})
    session = serve(root)
    assert session.call("grep_wiki", pattern="absent") == "No match."
    reply = session.call("grep_wiki", pattern="needle")
    assert reply.startswith("1 line in 1 page.\nlong.md\n1: …")
    assert "needle" in reply
    assert len(reply) < 300
    replies = all_parts(session, "grep_wiki", pattern=r"a\.b", regex=True)
    assert re.findall(r"(?m)^(\d+): a\.b", "\n".join(replies)) == [str(line) for line in range(1, 251)]
    assert json.loads(run("grep", "a.b", "-w", root, "--format", "json").stdout)["total"] == 250
    (root / "many.md").write_text("absent")
    assert session.call("grep_wiki", pattern="absent") == "1 line in 1 page.\nmany.md\n1: absent"


def test_nothing_that_is_not_served_is_searched(make_wiki):
    secret = "swordfish"
    root = make_wiki(
        {
            "a.md": "",
            "draft.md": f"---\ndraft: true\n---\n{secret}",
            ".gitignore": "b.md",
            "b.md": secret,
            ".env": secret,
        }
    )
    assert [(row.path, row.marks) for row in Wiki.open(root).grep(secret)] == [("draft.md", ("unpublished",))]
    with listening(root) as url, connected(url) as session:
        assert session.call("grep_wiki", pattern=secret) == "No match."
