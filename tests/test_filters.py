"""Choosing pages by section, tag, type, property and date."""

import json
import os
import random
import re
from datetime import date, datetime, timedelta
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphwiki import BadRequestError, NotFoundError, Wiki
from graphwiki.dates import readings
from tests.support import all_parts, commit, git, needs_git, paths, posix_only, run, write_files

PAGES = {
    "concepts/bin.md": "---\nStatus: Seed\nrank: 10\ndue: 2026-10-01\nowner: '[[people/Mara]]'\ntags: [urgent]\n---\n# Bin\n\nA pallet rests here.\n",
    "concepts/deep/tote.md": "---\nstatus: [grown, checked]\nrank: 9\ndue: 3 November 2026\ndone: yes\n---\n# Tote\n\nSmaller than a pallet.\n",
    "modules/yard.md": "---\nstatus: seed\nrank: '1,200.5'\ndue: 2025/12/31 23:00\nauthor: {name: Ola}\n---\n# Yard\n\nEach pallet waits in the urgent tag lane.\n",
    "notes.md": "---\nstatus:\n---\n# Notes\n\nA pallet.\n",
}
BIN, TOTE, YARD, NOTES = PAGES


@pytest.fixture
def wiki(open_wiki):
    return open_wiki(PAGES)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (["STATUS = seed"], [BIN, YARD]),
        (['status="checked"'], [TOTE]),
        (["status!=seed"], [TOTE, NOTES]),
        (["status!=retired"], [BIN, TOTE, YARD, NOTES]),
        (["status"], [BIN, TOTE, YARD]),
        (["status=seed", "type=concept"], [BIN]),
        (["rank>9"], [BIN, YARD]),
        (["rank<=10.0"], [BIN, TOTE]),
        (["rank=1200,5"], [YARD]),
        (["rank=7"], []),
        (["due>2026-10-01"], [TOTE]),
        (["due>=Oct 1st, 2026"], [BIN, TOTE]),
        (["due=2026-11"], [TOTE]),
        (["due<2026"], [YARD]),
        (["due=31/12/2025"], [YARD]),
        (["due=2026年10月1日"], [BIN]),
        (["owner=mara"], [BIN]),
        (["done=true"], [TOTE]),
        (["author.name=ola"], [YARD]),
        (["tag=urgent"], [BIN]),
        (["title>t"], [TOTE, YARD]),
    ],
)
def test_conditions_choose_the_same_pages_in_a_list_a_search_and_a_context(wiki, where, expected):
    for found in (
        wiki.pages(where=where),
        wiki.search("pallet", where=where),
        wiki.context("pallet", where=where),
    ):
        assert set(paths(found)) == set(expected)


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("stauts=seed", "The properties: title, type, tags, modified, status, .* Did you mean: status"),
        ("status=sead", "Its values: Seed, grown, checked, seed"),
        ("due>03/04/2026", "could be 3 April or 4 March"),
        ("due>2026-13-01", "cannot be compared with due"),
        ("modified=soon", "cannot be compared with modified"),
        ("rank>2026-01-01", "cannot be compared with rank"),
        ("status:seed", "write KEY=VALUE"),
        ("=seed", "is not a condition"),
        ("rank=>3", "is not a condition"),
    ],
)
def test_a_condition_that_cannot_be_met_says_why(wiki, condition, message):
    with pytest.raises(BadRequestError, match=message):
        wiki.pages(where=[condition])


def test_a_section_is_a_folder_at_any_depth(wiki):
    assert set(paths(wiki.search("pallet", section="concepts"))) == {BIN, TOTE}
    assert (
        paths(wiki.context("pallet", section="concepts\\deep"))
        == paths(wiki.search("pallet", section="deep"))
        == [TOTE]
    )
    with pytest.raises(NotFoundError, match="concepts, modules"):
        wiki.search("pallet", section="recipes")


def test_links_bring_in_no_page_that_the_filters_leave_out(open_wiki):
    wiki = open_wiki({"a/one.md": "A walrus, like [this](../b/two.md).", "b/two.md": "Tusks."})
    assert (
        paths(wiki.context("walrus", section="a"))
        == paths(wiki.search("walrus", section="a"))
        == ["a/one.md"]
    )


def test_a_list_is_sorted_by_value_and_shows_what_was_asked_about(wiki):
    assert paths(wiki.pages(sort="rank")) == [TOTE, BIN, YARD, NOTES]
    pages = wiki.pages(where=["status"], sort="-due")
    assert [(page.path, page.properties) for page in pages[:2]] == [
        (TOTE, {"status": "grown, checked", "due": "3 November 2026"}),
        (BIN, {"status": "Seed", "due": "2026-10-01"}),
    ]
    assert wiki.info().properties["status"] == 3


def test_a_page_with_an_ambiguous_date_is_named_only_where_the_reading_matters(open_wiki):
    wiki = open_wiki({"a.md": "---\ndue: 03/04/2026\n---\n", "b.md": "---\ndue: 2026-05-01\n---\n"})
    assert paths(sure := wiki.pages(where=["due>2026-01-01"])) == ["a.md", "b.md"]
    assert paths(unsure := wiki.pages(where=["due>2026-03-20"])) == ["b.md"]
    assert not sure.notes
    assert unsure.notes[0].startswith('1 page left out (a.md): "03/04/2026" is ambiguous')


@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)))
def test_every_spelling_of_a_day_is_that_day(day):
    forms = [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y%m%d",
        "%d.%m.%Y",
        "%d %B %Y",
        "%b %d, %Y",
        "%a, %d %b %Y",
        "%Y-%m-%dT09:30:00+02:00",
    ]
    assert {each.start.date() for form in forms for each in readings(day.strftime(form))} == {day}
    assert all(readings(day.strftime(form)) for form in forms)
    assert len(readings(day.strftime("%d/%m/%Y"))) == 1 + (day.day <= 12 and day.day != day.month)


def test_filters_alone_list_their_pages(wiki, serve):
    assert paths(wiki.search("tag:urgent")) == paths(wiki.search("", tags=["urgent"])) == [BIN]
    assert paths(wiki.search("type:module pallet")) == [YARD]
    assert wiki.search("", where=["status"], limit=1).total == 3
    assert YARD in paths(wiki.search("tag:lane"))
    session = serve(wiki.root)
    assert (
        session.call("search_wiki", where="status=seed", type="concept")
        == session.call("list_wiki_sections", where='["status=seed"]', type="concept")
        == "wiki: 1 page\n- Bin (concepts/bin.md; concepts; status: Seed): A pallet rests here."
    )
    assert "status (3), rank (3)" in session.read("wiki://overview")


def test_a_long_sorted_list_goes_on_to_its_end(serve, make_wiki):
    session = serve(make_wiki({f"p{number}.md": f"---\nrank: {number}\n---\nText." for number in range(250)}))
    replies = all_parts(session, "list_wiki_sections", where=["rank>=20"], sort="-rank")
    ranks = [
        int(line.partition("rank: ")[2].partition(")")[0])
        for line in "\n".join(replies).split("\n")
        if line.startswith("- ")
    ]
    assert ranks == list(range(249, 19, -1))


def test_the_command_line_takes_the_same_filters(wiki):
    def found(key, *arguments):
        return [
            row["path"]
            for row in json.loads(run(*arguments, "-w", wiki.root, "--format", "json").stdout)[key]
        ]

    assert found("pages", "list", "--where", "rank", "--sort", "-rank", "--type", "concept") == [BIN, TOTE]
    assert found("results", "search", "pallet", "--section", "concepts", "--where", "rank<10") == [TOTE]
    assert found("results", "context", "pallet", "--where", "author") == [YARD]
    assert BIN in run("search", "--tag", "urgent", "-w", wiki.root).stdout


def dates_of_change(wiki):
    return {page.path: page.properties["modified"] for page in wiki.pages(sort="-modified")}


def test_modified_is_a_page_s_own_date_or_else_its_file_s(make_wiki):
    root = make_wiki({"own.md": "---\nlast_updated: 2020-02-03\n---\n", "old.md": "", "new.md": ""})
    os.utime(root / "old.md", (0, (long_ago := datetime.now() - timedelta(days=30)).timestamp()))
    wiki = Wiki.open(root)
    assert list(dates_of_change(wiki).items())[1:] == [
        ("old.md", f"{long_ago.date()} (file time)"),
        ("own.md", "2020-02-03 (its last_updated property)"),
    ]
    for recent in ("modified>=this week", "modified>7 days ago", "modified>=7d"):
        assert paths(wiki.pages(where=[recent])) == ["new.md"]


@needs_git
def test_in_a_repository_modified_is_the_last_commit_that_changed_the_text(tmp_path):
    git(tmp_path, "init", "-q", "top")
    top = tmp_path / "top"
    commit(
        top, "2020-01-01", {f"wiki/{name}.md": f"{name}\n" for name in ("kept", "changed", "edited", "first")}
    )
    commit(top, "2021-01-01", {"wiki/changed.md": "again\n"})
    git(top, "mv", "wiki/first.md", "wiki/moved.md")
    commit(top, "2022-01-01")
    write_files(top, {"wiki/edited.md": "by hand\n", "wiki/kept.md": "kept\r\n", "wiki/new.md": "new\n"})
    wiki, today = Wiki.open(top / "wiki"), f"{date.today()} (file time, not committed)"
    assert dates_of_change(wiki) == {
        "kept.md": "2020-01-01 (last commit)",
        "moved.md": "2020-01-01 (last commit)",
        "changed.md": "2021-01-01 (last commit)",
        "edited.md": today,
        "new.md": today,
    }
    commit(top, "2023-01-01")
    assert dates_of_change(wiki)["edited.md"] == "2023-01-01 (last commit)"


@needs_git
@posix_only
def test_no_program_that_a_repository_names_is_run(tmp_path):
    top, program = tmp_path / "top", tmp_path / "program"
    git(tmp_path, "init", "-q", "top")
    commit(top, "2020-01-01", {"a.md": "a\n", ".gitattributes": "* filter=x diff=x\n"})
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    for key in (
        "core.fsmonitor",
        "core.pager",
        "filter.x.clean",
        "diff.x.textconv",
        "diff.external",
        "gpg.program",
    ):
        git(top, "config", key, str(program))
    git(top, "config", "log.showSignature", "true")
    os.utime(top / "a.md")
    assert dates_of_change(Wiki.open(top)) == {"a.md": "2020-01-01 (last commit)"}
    assert not (tmp_path / "ran").exists()


@needs_git
def test_dates_of_change_agree_with_git_through_merges_and_rewrites(tmp_path):
    choose, top = random.Random(3), tmp_path / "top"
    git(tmp_path, "init", "-q", "-b", "main", "top")
    days = (str(date(2020, 1, 1) + timedelta(days=number)) for number in count())

    def edit(names):
        day = next(days)
        commit(top, day, {f"{choose.choice(names)}.md": day})

    edit("a")
    wiki = Wiki.open(top)
    for step in range(12):
        if step % 4 == 1:
            git(top, "checkout", "-q", "-B", "side")
            edit(["é x", "d/e"])
            git(top, "checkout", "-q", "main")
            edit("abc")
            git(top, "merge", "-q", "side", "-m", "Merge", date=f"{next(days)}T12:00:00")
        elif step % 4 == 3:
            git(top, "reset", "-q", "--hard", "HEAD~")
        edit("abc")
        found = dates_of_change(wiki := wiki.refresh())
        assert found == {
            path: git(top, "log", "-1", "--format=%cs (last commit)", "--", path).decode().strip()
            for path in found
        }


@needs_git
def test_a_running_server_dates_pages_anew_after_a_touch_or_a_commit(make_wiki, serve):
    root = make_wiki({"a.md": "A", "b.md": "B"})
    git(root, "init", "-q")
    session = serve(root)

    def newest_first():
        return re.findall(
            r"(\w)\.md; modified: (\d{4})", session.call("list_wiki_sections", sort="-modified")
        )

    for name, year in (("a", 2011), ("b", 2012), ("a", 2013)):
        os.utime(root / f"{name}.md", (0, datetime(year, 6, 1).timestamp()))
        assert (name, str(year)) in newest_first()
    commit(root, "2015-06-01")
    assert newest_first() == [("a", "2015"), ("b", "2015")]
