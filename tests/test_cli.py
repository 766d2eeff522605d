"""The commands, as processes."""

import json
import os
import subprocess
from urllib.parse import quote

import networkx as nx
import pytest

from graphwiki.cli import commands
from tests.support import GRAPHWIKI, numbered_pages, posix_only, run, write_files

ASKING = [
    (["search", "putaway", "errors"], "operations/troubleshooting.md"),
    (["read", "concepts\\putaway.md"], "# Putaway"),
    (["list", "module"], "modules/slotting.md"),
    (["define", "pdl"], "Picking Dedicated Location"),
    (["related", "ASN"], "concepts/reception.md"),
    (["context", "putaway errors"], "PUT-101"),
    (["examples", "stock", "--language", "sql"], "SELECT"),
    (["path", "Reception", "Shipping"], "concepts/shipping.md"),
    (["info"], "github"),
]


@pytest.mark.parametrize(("arguments", "expected"), ASKING, ids=[arguments[0] for arguments, _ in ASKING])
def test_each_command_prints_text_and_json(arguments, expected):
    text, data = run(*arguments, "--sample"), run(*arguments, "--sample", "--format", "json")
    assert (text.returncode, text.stderr) == (0, "")
    assert expected in text.stdout
    assert expected in str(json.loads(data.stdout))


def test_each_command_has_an_example_and_takes_a_wiki():
    for name, command in commands.commands.items():
        assert f"Example: graphwiki {name}" in command.help
        assert any("-w" in parameter.opts for parameter in command.params)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["read", "nothing", "--sample"], 1),
        (["define", "zzz", "--sample"], 1),
        (["search", "x"], 2),
        (["search", "", "--sample"], 2),
        (["list", "--sample", "-w", "x"], 2),
    ],
)
def test_failures_have_their_exit_codes_and_no_traceback(arguments, code, tmp_path):
    result = run(*arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (code, "")
    assert result.stderr
    assert "Traceback" not in result.stderr


def test_the_folder_is_the_argument_then_the_environment_then_dotenv_then_wiki(tmp_path):
    write_files(tmp_path, {f"{name}/a.md": "x" for name in ("wiki", "dot env", "variable", "argument")})

    def chosen(*arguments, **env):
        return run("list", *arguments, cwd=tmp_path, env=os.environ | env).stdout.partition(":")[0]

    assert chosen() == "wiki"
    write_files(tmp_path, {".env": "\ufeffWIKI_PATH=./dot env\r\nDEBUG=false\r\n"})
    assert [chosen(), chosen(WIKI_PATH="variable"), chosen("-w", "argument", WIKI_PATH="variable")] == [
        "dot env",
        "variable",
        "argument",
    ]


@pytest.mark.parametrize(
    "content", [b"NAME=caf\xe9\n", b"\0\0\1", b'A="unclosed\nDEBUG=no', b'WIKI_PATH="C:\\new"']
)
def test_another_projects_dotenv_stops_nothing(tmp_path, content):
    result = run("list", "--sample", cwd=write_files(tmp_path, {".env": content}))
    assert (result.returncode, result.stderr) == (0, "")


def test_the_quote_that_powershell_leaves_after_a_folder_is_dropped(make_wiki):
    assert "a.md" in run("list", "-w", f'{make_wiki({"a.md": "x"})}"').stdout


@posix_only
@pytest.mark.parametrize("odd", ["\n", "\r", "\u2028", "\x85", "\uffff"])
def test_odd_names_and_headings_break_no_line_and_no_graphml(make_wiki, odd):
    name = f"x{odd}::forged"
    page = "---\ntitle: Saffron\n---\n## A \uffff\x0b b\n\nsaffron [x](../a.md) [[gone]]\n\n```sh\nsaffron\n```\n"
    root = make_wiki(
        {f"{name}/{name}.md": page, "::forged.md": "[[gone]]", "a.md": "On saffron.", f"{name}.md": b"\0"}
    )
    asked = [[command, "saffron"] for command in ("search", "context", "examples", "related")]
    for arguments in (
        *asked,
        ["path", "a.md", "Saffron"],
        ["list"],
        ["info"],
        ["lint", "--notes"],
        ["lint", "--format", "github"],
    ):
        result = run(*arguments, "-w", ".", cwd=root)
        assert quote(odd) in result.stdout
        assert not [line for line in result.stdout.splitlines() if line.startswith("::forged")]
    assert (
        len(
            nx.parse_graphml(
                run("export", "--format", "graphml", "--kind", "page,heading", "-w", root).stdout
            )
        )
        == 4
    )
    assert "saffron" in run("read", f"x{quote(odd)}::forged/x{quote(odd)}::forged.md", "-w", root).stdout


def test_a_windows_path_in_double_quotes_is_explained(tmp_path):
    write_files(tmp_path, {".env": 'WIKI_PATH="C:\\new\\wiki"\n'})
    assert "Remove its double quotes" in run("list", cwd=tmp_path).stderr


def test_a_legacy_console_encoding_loses_no_text(make_wiki):
    result = run(
        "read",
        "倉庫",
        "-w",
        make_wiki({"倉庫.md": "Größe → 棚"}),
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert result.stdout == "Größe → 棚\n"


@pytest.mark.parametrize(
    "arguments", [["read", "a.md"], ["search", "saffron"], ["lint"], ["read", "a.md", "--format", "json"]]
)
def test_a_wiki_cannot_steer_the_terminal(make_wiki, arguments):
    root = make_wiki({"a.md": "# A \x1b]0;owned\x07\n\nsaffron \x9b2J [[x\x1b(0]]"})
    output = run(*arguments, "-w", root).stdout
    assert output
    assert not set(output) & set("\x1b\x07\x9b")


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_and_colours(make_wiki):
    import pty

    terminal, device = pty.openpty()
    root = make_wiki(numbered_pages(1_000, words=1) | {"a.md": "[x](gone.md)"})
    subprocess.run(
        [*GRAPHWIKI, "lint", root, "--rule", "broken-link"], stdout=device, stderr=device, check=False
    )
    shown = os.read(terminal, 65_536).decode()
    os.close(device)
    os.close(terminal)
    assert "1001/1001" in shown
    assert "\x1b[31merror" in shown


def test_logged_queries_show_the_gaps(serve, tmp_path):
    log = tmp_path / "queries.jsonl"
    session = serve("--sample", "--log-queries", log)
    for query in ("putaway", "Putaway?", "forklift insurance"):
        session.call("search_wiki", query=query)
    session.failure("get_glossary_term", term="XYZ")
    run("search", "putaway", "--sample", "--log-queries", log)
    with open(log, "a", encoding="utf-8") as file:
        file.write('{"query": "cut sho')
    gaps = json.loads(run("gaps", log, "--format", "json").stdout)
    assert (gaps["queries"], gaps["most_asked"][0], gaps["skipped_lines"]) == (5, ["putaway", 3], 1)
    assert gaps["unanswered"] == [["forklift insurance", 1], ["xyz", 1]]
    assert "1  insurance" in run("gaps", log).stdout


def test_a_version_1_log_is_read(tmp_path):
    line = '{"version":1,"time":"2027-01-02T09:00:00+00:00","wiki":"w","method":"search","query":"q","hits":[],"missing":["q"]}\n'
    write_files(tmp_path, {"log.jsonl": line})
    assert json.loads(run("gaps", tmp_path / "log.jsonl", "--format", "json").stdout)["missing_words"] == [
        ["q", 1]
    ]
