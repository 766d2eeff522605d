"""The examples in the docs work, and the docs cover what the code has."""

import re
import shlex

import pytest

from graphwiki import Wiki
from graphwiki.cli import commands
from graphwiki.dialects import DIALECTS
from graphwiki.lint.rules import RULES
from graphwiki.settings import Settings
from tests.support import REPOSITORY, SAMPLE, run

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def examples(language):
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, block in enumerate(
            re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))
        )
    ]


@pytest.mark.parametrize("transcript", examples("console"))
def test_commands_succeed_and_print_what_is_shown(transcript, tmp_path):
    for command, shown in re.findall(r"(?m)^\$ graphwiki (.*)\n((?:(?!\$ ).*\n)*)", transcript):
        result = run(*shlex.split(command), cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        assert result.stdout.startswith(shown)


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
