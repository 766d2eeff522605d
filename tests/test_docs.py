"""The examples in the docs work, and the docs cover what the code has."""

import re
import shlex

import pytest

from graphwiki import Wiki
from graphwiki.cli import commands
from graphwiki.dialects import DIALECTS
from graphwiki.lint.rules import RULES
from graphwiki.settings import Settings
from tests.support import REPOSITORY, SAMPLE, as_with_git, run, write_files

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def examples(language):
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, block in enumerate(
            re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))
        )
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_commands_print_what_is_shown(page, tmp_path):
    """In order, with the files that the page shows on the way."""
    steps = r"(?m)`(?P<file>[\w/]+\.md)`:\n\n```markdown\n(?P<text>(?s:.*?))^```|^\$ graphwiki (?P<command>.*)\n(?P<shown>(?:(?!\$ |```).*\n)*)"
    for step in re.finditer(steps, page.read_text("utf-8")):
        if step["file"]:
            write_files(tmp_path, {step["file"]: step["text"]})
        else:
            result = run(*shlex.split(step["command"]), cwd=tmp_path)
            assert result.returncode == (": error: " in step["shown"]), result.stderr
            assert as_with_git(result.stdout).startswith(step["shown"])


def test_the_readmes_first_command_is_followed_by_its_own_output():
    readme = PAGES[0].read_text("utf-8")
    command, shown = re.search(r"(?s)bin/graphwiki (.*?)\n```\n\n```text\n(.*?)```", readme).groups()
    assert run(*shlex.split(command)).stdout == shown
    assert f"\\graphwiki {command}\n" in readme


@pytest.mark.parametrize("code", examples("python"))
def test_python_examples_run(code):
    names = {}
    exec(code, names)
    assert names["Wiki"] is Wiki


@pytest.mark.parametrize("settings", examples("toml"))
def test_settings_are_accepted(settings, open_wiki):
    assert not open_wiki({"graphwiki.toml": settings, "index.md": "[x](index.md)"}).lint().levels["error"]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("lint", RULES),
        ("dialects", DIALECTS),
        ("cli", commands.commands),
        ("cli", Settings.__struct_fields__),
    ],
)
def test_everything_is_documented(page, names):
    text = (REPOSITORY / "docs" / f"{page}.md").read_text("utf-8")
    assert [name for name in names if not re.search(rf"(?m)(^|`|\[){name}\b", text)] == []


def test_the_sample_says_everywhere_that_it_is_an_illustration(sample):
    assert "illustration" in sample.name
    assert "EasyWMS" in sample.settings.instructions
    frontmatters = [page.read_text("utf-8").split("---")[1] for page in SAMPLE.rglob("*.md")]
    assert all("illustration" in text.lower() for text in frontmatters)
    assert sample.info().terms >= 50
