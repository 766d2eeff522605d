"""Writing a result to the terminal, where a wiki's text must not act as control codes, or to a file."""

import json
from collections.abc import Callable
from pathlib import Path

import click

from graphwiki.errors import BadRequestError
from graphwiki.text import CONTROL, printable


def as_json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2)


def write(text: str, file: Path | None = None, *, is_json: bool = False) -> None:
    text = CONTROL.sub(lambda mark: f"\\u{ord(mark[0]):04x}", text) if is_json else printable(text)
    if file is None:
        click.echo(text)
        return
    try:
        file.write_text(text + "\n", encoding="utf-8", newline="\n")
    except OSError as error:
        raise BadRequestError(f"Cannot write {file}: {error.strerror}.") from error


def show(format_: str, text: Callable[[], str], data: Callable[[], object]) -> None:
    write(as_json(data()) if format_ == "json" else text(), is_json=format_ == "json")
