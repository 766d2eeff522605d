"""Where pages came from, and when they have gone stale."""

import json
import os
import time
from datetime import date

import pytest

from graphwiki import BadRequestError, NotFoundError, Wiki
from tests.support import (
    commit,
    connected,
    eventually,
    git,
    listening,
    needs_git,
    paths,
    places,
    posix_only,
    run,
    write_files,
)

DAY = 86_400
PROJECT = {
    "raw/manual.md": "# Manual\n\nThe walrus clause. [Gone](/gone) [[Nowhere]]\n",
    "raw/notes/call.txt": "A walrus rang.\n",
    "raw/plan.pdf": "%PDF",
    "raw/new.md": "Not compiled.",
    "raw/assets/figure.png": "",
    "wiki/index.md": "Read [[manual]], [[b]] and [[c]].\n",
    "wiki/manual.md": "---\nsources:\n  - '[[manual]]'\n  - raw/plan.pdf, page 3\n  - an interview\n---\n# Our manual\n\nA walrus.\n",
    "wiki/b.md": "---\nsource: {id: x, url: 'https://www.example.com/a/'}\n---\nAs [the call](../raw/notes/call.txt) says.\n",
    "wiki/c.md": "---\nsources: [raw/manual.md, raw/manuel.md]\n---\nSee [[raw/manual]] and http://example.com/a?utm_source=x#top.\n",
}


@pytest.fixture
def project(tmp_path):
    return write_files(tmp_path / "project", PROJECT)


@pytest.fixture(params=["top", "beside", "elsewhere"])
def layout(request, project):
    """A wiki that can see its sources, and what the paths of its pages and of its sources start with."""
    if request.param == "top":
        return Wiki.open(project), "wiki/", "raw/"
    raw = project / "raw" if request.param == "beside" else (project / "raw").rename(project.parent / "raw")
    return Wiki.open(project / "wiki", sources=raw), "", "../raw/"


def test_sources_are_in_the_graph_and_are_not_pages(layout):
    wiki, top, raw = layout
    assert paths(wiki.pages()) == [f"{top}{name}.md" for name in ("b", "c", "index", "manual")]
    assert wiki.links(f"{top}index.md")[0] == f"{top}manual.md"
    assert wiki.page(f"{top}manual.md").sources == (f"{raw}manual.md", f"{raw}plan.pdf", "an interview")
    assert wiki.graph.nodes[f"source:{raw}notes/call.txt"]["kind"] == "source"
    assert wiki.graph[f"{top}b.md"]["source:https://www.example.com/a"]["kind"] == "cites"
    assert json.loads(wiki.export(kinds=["cites"]))["edges"]
    assert wiki.sources()[0].pages == (f"{top}c.md", f"{top}manual.md")


def test_a_source_or_a_url_gives_the_pages_that_cite_it(layout):
    wiki, top, _ = layout
    assert [(row.path, row.lines) for row in wiki.related("raw/manual.md")] == [
        (f"{top}c.md", (2, 4)),
        (f"{top}manual.md", (3,)),
    ]
    assert paths(wiki.related("plan.pdf")) == [f"{top}manual.md"]
    assert paths(wiki.related("raw/new.md")) == []
    assert [(row.path, row.why) for row in wiki.related("https://example.com/a")] == [
        (f"{top}b.md", "cites it"),
        (f"{top}c.md", "links to it"),
    ]


def test_sources_are_read_and_grepped_but_searched_only_by_section(layout):
    wiki, top, raw = layout
    texts = {f"{raw}manual.md", f"{raw}notes/call.txt"}
    assert wiki.page("raw/notes/call.txt").text == "A walrus rang.\n"
    assert set(paths(wiki.grep("walrus"))) == {f"{top}manual.md", *texts}
    assert (
        set(paths(wiki.grep("walrus", section="raw")))
        == set(paths(wiki.search("walrus", section="raw")))
        == texts
    )
    assert paths(wiki.context("walrus", section="raw/notes")) == [f"{raw}notes/call.txt"]
    assert not texts & set(paths(wiki.search("walrus")))
    assert f"{raw}plan.pdf" in paths(wiki.pages("raw"))
    with pytest.raises(NotFoundError, match="is a PDF document"):
        wiki.page("raw/plan.pdf")


def test_lint_names_what_is_missing_and_what_is_not_compiled(layout):
    wiki, top, raw = layout
    (finding,) = wiki.lint()
    assert (finding.rule, finding.path, finding.line, finding.suggestion) == (
        "missing-source",
        f"{top}c.md",
        2,
        f"{raw}manual.md",
    )
    assert places(wiki, "uncited-source") == [(f"{raw}new.md", 1)]


def test_sources_beside_the_wiki_are_not_read_unless_the_user_names_them(project):
    write_files(
        project, {".git/HEAD": "", "wiki/b.md": "[[call.txt]] [x](../raw/gone.md) [y](raw/new.md) [[new]]"}
    )
    wiki = Wiki.open(project / "wiki")
    assert (list(wiki.lint()), paths(wiki.grep("walrus"))) == ([], ["manual.md"])
    assert paths(wiki.related("raw/plan.pdf")) == ["manual.md"]
    with pytest.raises(BadRequestError, match="outside the wiki"):
        wiki.page("../raw/manual.md")
    assert f"--sources {project / 'raw'}" in run("info", project / "wiki").stdout
    for setting in ("../raw", (project / "raw").as_posix()):
        write_files(project, {"wiki/graphwiki.toml": f'sources = "{setting}"'})
        with pytest.raises(BadRequestError, match="pass --sources"):
            Wiki.open(project / "wiki")


@posix_only
def test_nothing_hidden_or_beyond_the_sources_folder_is_served(project):
    write_files(
        project,
        {
            "secret.md": "swordfish",
            "raw/.env.txt": "swordfish",
            "raw/.gitignore": "own.md",
            "raw/own.md": "swordfish",
        },
    )
    (project / "raw/link.md").symlink_to(project / "secret.md")
    wiki = Wiki.open(project / "wiki", sources=project / "raw")
    assert not wiki.grep("swordfish")
    for name in ("../secret.md", "../raw/../secret.md", "raw/link.md", "raw/own.md", "raw/.env.txt"):
        with pytest.raises((NotFoundError, BadRequestError)):
            wiki.page(name)
    for folder, cause in ((project, "holds the wiki"), (project / "gone", "does not exist")):
        with pytest.raises(BadRequestError, match=cause):
            Wiki.open(project / "wiki", sources=folder)


def test_an_unpublished_source_is_not_served_over_http(make_wiki):
    root = make_wiki({"a.md": "", "raw/swordfish.md": "---\ndraft: true\n---\nswordfish", "raw/b.md": ""})
    with listening(root) as url, connected(url) as session:
        replies = [
            session.call("lint_wiki", rule="uncited-source"),
            session.call("list_wiki_sections", section="raw"),
        ]
        assert all("raw/b.md" in reply and "swordfish" not in reply for reply in replies)
        assert session.call("grep_wiki", pattern="swordfish") == "No match."
        session.failure("get_wiki_page", path="raw/swordfish.md")


@pytest.mark.parametrize(
    ("settings", "pages"),
    [
        ("", ["sources/b.md"]),
        ('sources = "sources"', ["raw/a.md"]),
        ('sources = ""', ["raw/a.md", "sources/b.md"]),
    ],
)
def test_the_setting_names_the_folder(open_wiki, settings, pages):
    assert paths(open_wiki({"graphwiki.toml": settings, "raw/a.md": "", "sources/b.md": ""}).pages()) == pages


def page_citing(source, *fields):
    return "\n".join(["---", f"sources: [{source}]", *fields, "---", "A walrus."])


@pytest.mark.parametrize(
    ("page_age", "source_age", "stated", "is_stale"),
    [
        (9, 5, "2020-01-01", True),
        (9, 5, "", True),
        (5, 9, "2020-01-01", False),
        (9, 5, str(date.today()), False),
        (0.0002, 0, "2020-01-01", False),
    ],
)
def test_outside_git_the_files_times_decide(make_wiki, page_age, source_age, stated, is_stale):
    root = make_wiki({"a.md": page_citing("raw/s.pdf", f"last_compiled: {stated}"), "raw/s.pdf": ""})
    for name, age in (("a.md", page_age), ("raw/s.pdf", source_age)):
        os.utime(root / name, (0, time.time() - age * DAY))
    assert places(Wiki.open(root), "stale-page") == [("a.md", 2)] * is_stale


@needs_git
def test_in_git_only_commits_and_edits_are_changes(tmp_path):
    git(tmp_path, "init", "-q", "top")
    top = tmp_path / "top"
    pages = {f"{name}.md": page_citing(f"raw/{name}.md", "last_compiled: 2020-01-01") for name in "abc"}
    commit(top, "2020-01-02", {**pages, **{f"raw/{name}": "one" for name in pages}})
    wiki = Wiki.open(top)
    assert not wiki.lint("stale-page")
    commit(top, "2021-05-06", {"raw/a.md": "two", "raw/b.md": "two"})
    commit(top, "2021-05-06", {"b.md": pages["b.md"] + " Revised."})
    message = "Its source raw/a.md changed on 2021-05-06, after the page did on 2020-01-02."
    assert [each.message for each in wiki.refresh().lint("stale-page")] == [message]

    git(tmp_path, "clone", "-q", top.as_uri(), "whole")
    git(tmp_path, "clone", "-q", "--depth=1", top.as_uri(), "shallow")
    for clone, stale in (("whole", ["a.md"]), ("shallow", [])):
        os.utime(tmp_path / clone / "raw/c.md", (0, time.time() + DAY))
        assert paths(Wiki.open(tmp_path / clone).lint("stale-page")) == stale
        write_files(tmp_path / clone, {"raw/c.md": "two"})
        assert paths(Wiki.open(tmp_path / clone).lint("stale-page")) == [*stale, "c.md"]


def test_where_git_cannot_be_read_staleness_is_said_to_be_unknown(make_wiki):
    root = make_wiki({".git/HEAD": "", "a.md": page_citing("raw/s.md"), "raw/s.md": ""})
    os.utime(root / "a.md", (0, 0))
    assert not Wiki.open(root).lint("stale-page")
    for command in ("lint", "info"):
        assert "Whether sources changed is not known" in run(command, root).stdout


def test_every_reply_marks_a_stale_page_and_follows_the_sources(project, serve):
    write_files(project, {"wiki/manual.md": page_citing("raw/manual.md")})
    for file in project.rglob("*.*"):
        os.utime(file, (0, time.time() - 9 * DAY))
    session = serve(project / "wiki", "--sources", project / "raw")
    assert "stale" not in session.call("search_wiki", query="walrus")
    write_files(project, {"raw/manual.md": "A narwhal now.", "raw/later/x.txt": "Another narwhal."})
    assert eventually(lambda: "2 lines in 2 pages" in session.call("grep_wiki", pattern="narwhal"))
    for tool in ("search_wiki", "gather_context", "search_docs"):
        assert f"stale: ../raw/manual.md changed on {date.today()}" in session.call(tool, query="walrus")
    assert "stale" in (page := session.call("get_wiki_page", path="manual.md")).partition("\n")[0]
    assert page.endswith("## Sources\n- ../raw/manual.md")
    assert "8 sources, 2 stale pages" in session.read("wiki://overview")


def test_a_deprecated_page_is_marked_and_yields_to_one_that_matches_as_well(open_wiki):
    text = "# Labels\n\nPrint the label."
    links = {f"l{number}.md": "[x](a.md)" for number in range(10)}
    wiki = open_wiki({"a.md": f"---\nstatus: Deprecated\n---\n{text}", "b.md": text, **links})
    for query in ("labels", "print label"):
        assert [(hit.path, hit.marks) for hit in wiki.search(query, limit=2)] == [
            ("b.md", ()),
            ("a.md", ("deprecated",)),
        ]


def test_an_open_knowledge_format_bundle_needs_no_settings(open_wiki):
    def concept(*fields):
        return "\n".join(
            [
                "---",
                "type: Table",
                "generated: { by: 'human:x', at: 2026-05-28T14:30:00Z }",
                *fields,
                "---",
                "# Schema",
                "",
            ]
        )

    log = "# Directory Update Log\n\n## 2026-05-22\n* **Update**: Added.\n"
    sources = "sources:\n" + "".join(
        f"  - id: x\n    resource: {each}\n"
        for each in ("/refs/policy.md", "all queries in project X", "../refs/gone.md")
    )
    wiki = open_wiki(
        {
            "index.md": "# Contents\n\n* [Tables](tables/)\n* [References](refs/)\n",
            "tables/index.md": "# Contents\n\n* [Orders](orders.md)\n* [Users](users.md)\n",
            "refs/index.md": "# Contents\n\n* [Policy](policy.md)\n",
            "tables/orders.md": concept(sources) + "Joins [users](/tables/users.md).",
            "tables/users.md": concept(f"stale_after: {date.today()}") + "Has [orders](./orders.md).",
            "refs/policy.md": concept("stale_after: 2999-01-01"),
            "tables/log.md": log,
            "refs/log.md": log,
        }
    )
    assert [(each.rule, each.path, each.line) for each in wiki.lint()] == [
        ("missing-source", "tables/orders.md", 10),
        ("stale-page", "tables/users.md", 4),
    ]
    assert wiki.graph["tables/orders.md"]["refs/policy.md"]["kinds"] == ("link", "cites")
    assert wiki.pages(where=["modified=2026-05"]).total == 3


def test_a_stale_after_that_cannot_be_read_is_reported(open_wiki):
    wiki = open_wiki({"a.md": "---\nstale_after: 03/04/2999\n---\n", "b.md": "---\nstale_after: soon\n---\n"})
    assert [each.message.partition('" is ')[2][:9] for each in wiki.lint("frontmatter")] == [
        "ambiguous",
        "not a dat",
    ]


@pytest.mark.parametrize(("listed", "missing"), [(12, []), (11, ["p11.md"]), (6, [])])
def test_a_page_is_missing_from_an_index_that_lists_nearly_all(open_wiki, listed, missing):
    index = "".join(f"- [[p{number}]]\n" for number in range(listed))
    assert (
        paths(
            open_wiki(
                {"index.md": index, "log.md": "", **{f"p{number}.md": "" for number in range(12)}}
            ).lint("not-in-index")
        )
        == missing
    )


def test_a_property_that_breaks_the_pattern_is_noted(open_wiki):
    pages = {
        f"p{number}.md": f"---\ntype: module\nowner: o{number}\nrelease: v2.{number > 0:d}.x\n---\n"
        for number in range(30)
    }
    wiki = open_wiki(
        {
            **pages,
            "slip.md": "---\nowner: x\ntype: modlue\n---\n",
            "bare.md": "---\ntype: Module\nrelease: v2.1.x\n---\n",
            "other.md": "---\ntype: guide\n---\n",
        }
    )
    assert [(each.path, each.line, each.message) for each in wiki.lint("odd-property")] == [
        ("bare.md", 1, 'It has no owner, which 30 of the 31 pages of type "module" have.'),
        ("slip.md", 3, 'Its type is "modlue", where 31 pages have "module".'),
    ]


def test_the_upkeep_prompt_names_real_tools_and_rules(served_sample):
    (prompt,) = served_sample.portal.call(served_sample.client.list_prompts).prompts
    (message,) = served_sample.portal.call(served_sample.client.get_prompt, prompt.name).messages
    for rule in ("stale-page", "uncited-source", "unlinked-mention"):
        assert f'lint_wiki(rule="{rule}")' in message.content.text
        assert "0 errors" in served_sample.call("lint_wiki", rule=rule)


def test_config_carries_the_sources_and_the_dialect(project):
    entry = json.loads(
        run("config", "cursor", "-w", "wiki", "--sources", "raw", "--dialect", "obsidian", cwd=project).stdout
    )
    assert entry["mcpServers"]["wiki"]["args"][-4:] == [
        "--sources",
        str(project / "raw"),
        "--dialect",
        "obsidian",
    ]
