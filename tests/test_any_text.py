"""Whatever the text, the readers do not fail, and hostile shapes stay within a cap on time and memory."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphwiki import GraphwikiError, Wiki
from graphwiki.dialects import DIALECTS
from graphwiki.dialects.mdx import prepare_mdx
from graphwiki.files import Text
from graphwiki.links.resolver import Resolver
from graphwiki.model import Link, LinkStyle
from graphwiki.parsing.frontmatter import split_frontmatter
from graphwiki.parsing.page import parse_page
from tests.support import REPOSITORY, SAMPLE, paths, sites_of_one

SYNTAX = [
    *"[]()<>{}|#*`$%\\:\"'-!^&=/.?\t ", "\n", "\n\n", "[[", "]]", "](", "---\n", "+++\n", "```", "    ", "**", "{/*", "*/}",
    "<!--", "-->", "{{<", ">}}", "%%", ":::", "!!! a", "import ", "<A href=", "title: ", "related: ", "tags: ", "../",
    "a.md", "%2", "## ", "|-|\n", " — ", ": ", "a", "ABC", "é", "倉庫", "İ", "C++", "\ufdd4", "&#10;", "[^1]", "{#a}",
    "{%", "%}", "{{", "}}", "{ref}`", "```{note}", "(a)=", "a:: ", "<<< ", "[!INCLUDE ", "{% link ", "--8<-- ", "@site/", "][",
]  # fmt: skip
LETTERS = st.characters(exclude_categories=["Cs"], exclude_characters="\0\r")
texts = st.lists(st.sampled_from(SYNTAX) | st.text(LETTERS, max_size=3), max_size=40).map("".join)
dialects = st.sampled_from(list(DIALECTS.values()))


@given(st.sampled_from(["---", "+++"]), texts)
def test_frontmatter_never_loses_the_body_or_moves_its_lines(fence, block):
    text = f"{fence}\n{block}\n{fence}\nThe body."
    front, body = split_frontmatter(text)
    assert body.endswith("The body.")
    assert body.count("\n") == text.count("\n")
    assert all(1 <= link.line <= text.count("\n") for link in front.links())


@settings(max_examples=400)
@given(dialects, texts)
def test_rewriting_keeps_every_line_in_its_place(dialect, text):
    assert prepare_mdx(text).count("\n") == text.count("\n")
    assert (dialect.prepare or str)(text).count("\n") == text.count("\n")


@settings(max_examples=600)
@given(dialects, st.sampled_from(["a.md", "a.mdx", "glossary.md", "glossary/a.md"]), texts)
def test_any_page_parses(dialect, path, text):
    page, wiring, passages, _ = parse_page(path, Text(text), sites_of_one(dialect))
    assert all(len(each.lines) == len(list(filter(None, each.prose.split("\n")))) for each in passages)
    assert page.title
    assert all(1 <= link.line <= text.count("\n") + 1 for link in wiring.links)
    assert all(term.name and term.definition for term in page.terms)


@settings(max_examples=400)
@given(dialects, st.sampled_from(LinkStyle), texts)
def test_any_link_resolves_to_nothing_outside_the_wiki(sample, dialect, style, target):
    listing = sample.corpus.directory.listing
    resolver = Resolver(sites_of_one(dialect, SAMPLE.as_posix()), sample.corpus.directory)
    found = resolver.resolve("concepts/item.md", Link(target, style, 1)).path
    assert found in {"", *listing.pages, *listing.other_files, *listing.folders}


@settings(max_examples=300)
@given(texts | st.text())
def test_no_punctuation_spoils_a_query(sample, noise):
    marks = "".join(letter for letter in noise if letter.isascii() and not letter.isalnum())
    assert "concepts/putaway.md" in paths(sample.search(f"{marks} putaway {marks}"))
    for ask in (
        sample.search,
        sample.context,
        sample.examples,
        sample.define,
        sample.related,
        sample.page,
        sample.pages,
    ):
        try:
            ask(noise)
        except GraphwikiError as error:
            assert str(error)  # noqa: PT017


HOSTILE_UNITS = [
    "[", "[[a|", "[[a]](", "](", "`", "` ``", "*a", "> ", "- ", "$", "{", "{#", "<a ", '<a "', "<A b={", "{/*", "<!--", "%%", "{{<", "{{< a ",
    "#a ", "# a\n", "^a ", " ", "a", "aB", "a.", "倉", "\n", "```\n", "|a", "**a** b\n", "a — b\n", "!!! a\n    ", "import a\n", ":::[",
    "[a](a.md) ", "[[#^a]] ^b\n", "[a](#b)\n# c\n", "[a](#b) ", "[[a]] ", "[!a] ", "a\n: b\n\n",
]  # fmt: skip
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
from graphwiki import Wiki
wiki = Wiki.open(sys.argv[1], dialect=sys.argv[2])
report = wiki.lint(notes=True)
for query in ("a", "a b " * 2_400, '"a ' * 3_000, "倉" * 9_000, "aB." * 3_000):
    wiki.search(query), wiki.context(query), wiki.examples(query)
for finding in report:
    if finding.rule in ("unreadable", "frontmatter"):
        print(finding.path, finding.message)
"""
capped = pytest.mark.skipif(sys.platform != "linux", reason="sets Linux resource limits")


def run_capped(root, dialect="github"):
    command = [sys.executable, "-c", CAPPED, root, dialect]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True, cwd=REPOSITORY).stdout


@capped
@pytest.mark.parametrize("dialect", ["obsidian", "docusaurus", "mkdocs", "hugo"])
def test_hostile_repetition_is_read_within_the_cap(make_wiki, dialect):
    """At this size, quadratic work on any one of them would pass the cap."""
    pages = {
        f"{number}-glossary.md": unit * (100_000 // len(unit)) for number, unit in enumerate(HOSTILE_UNITS)
    }
    assert run_capped(make_wiki(pages), dialect) == ""


@capped
def test_input_past_a_limit_is_refused_and_the_page_kept_where_it_can_be(make_wiki):
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 15))
    root = make_wiki(
        {
            "big.md": "x" * 10_000_001,
            "bomb.md": f"---\n{bomb}tags: *a14\nrelated: *a14\n---\n",
            "deep.md": f"---\ntitle: Kept\nx: {'[' * 300}{']' * 300}\n---\n",
            "deeper.md": f"---\nx: {'[' * 30_000}\n---\n",
            "dotted.md": f"+++\n{'a.' * 30_000}b = 1\n+++\n",
            "long.md": f"---\ntitle: Kept too\nx: {'y' * 200_000}\n---\n",
        }
    )
    refusals = dict(line.split(" ", 1) for line in run_capped(root).splitlines())
    limits = {
        "big.md": "10,000,000 bytes",
        "deep.md": "limit of 20",
        "deeper.md": "nest",
        "dotted.md": "8,000 characters",
        "long.md": "100,000 characters",
    }
    assert {path: limit in refusals[path] for path, limit in limits.items()} == dict.fromkeys(refusals, True)
    assert [Wiki.open(root).page(path).title for path in ("deep.md", "long.md")] == ["Kept", "Kept too"]


PARTS = "## x\ny\n" * 10_000
WORDS = " ".join(f"w{number}x" for number in range(12_000))
REPEATED_INTO_EACH_PASSAGE = {
    "heading": f"{WORDS}\n===\n{PARTS}",
    "aliases": f"---\naliases: [{WORDS.replace('0x', '0x,')}]\n---\n{PARTS}",
    "tags": WORDS.replace("w", "#w") + f"\n{PARTS}",
    "type": f"---\ntype: {WORDS}\n---\n{PARTS}",
    "languages": "".join(f"```l{number}\n{'a ' * 100}\n```\n" for number in range(5_000)),
    "anchors": "".join(f"## Release 1.{number}\n[x](#release-2{number}x)\n" for number in range(10_000)),
    "terms": "".join(f"## Term w{number}x\n\nSee term w{number + 1}x.\n" for number in range(10_000)),
}


@capped
@pytest.mark.parametrize("text", REPEATED_INTO_EACH_PASSAGE.values(), ids=REPEATED_INTO_EACH_PASSAGE)
def test_a_page_costs_in_proportion_to_its_size(make_wiki, cache, text):
    assert run_capped(make_wiki({"glossary.md": text}), "obsidian") == ""
    assert sum(file.stat().st_size for file in cache.rglob("*")) < 60 * len(text)


@capped
def test_thousands_of_namesakes_are_told_apart_within_the_cap(make_wiki):
    pages = {
        f"a{number}/x/task.md": f"# Task\n\n[[y/task]] [[a{number + 1}/x/task]] [[x]]"
        for number in range(6_000)
    }
    assert run_capped(make_wiki(pages), "obsidian") == ""
