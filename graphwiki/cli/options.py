"""The options that commands share, and opening the wiki that they name."""

import gc
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from pathlib import Path
from typing import Any

import click

from graphwiki.settings import DEFAULT_MODEL, default_folder, sample_folder

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

_PAGES_WORTH_A_BAR = {"Reading": 1_000, "Indexing": 1_000, "Embedding": 20}


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


folder_argument = click.argument("folder", required=False)
sample_option = click.option(
    "--sample", is_flag=True, help="Use the bundled illustration of a warehouse wiki."
)
dialect_option = click.option(
    "--dialect", metavar="NAME", help="Read links as this tool does, such as mkdocs."
)
sources_option = click.option(
    "--sources", metavar="FOLDER", help="The raw sources that the wiki is compiled from."
)
format_option = click.option(
    "--format", "format_", type=click.Choice(["text", "json"]), default="text", help="Text by default."
)
output_option = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."
)
search_options = together(
    click.option("--semantic", is_flag=True, help="Search by meaning too (needs the semantic extra)."),
    click.option(
        "--model", metavar="ID|FOLDER", help=f"The model for --semantic.  [default: {DEFAULT_MODEL}]"
    ),
    click.option(
        "--log-queries", metavar="FILE", help="Append each query to this file, for the gaps command."
    ),
)


def chosen_folder(named: list[str | None], sample: bool) -> Path:
    folders = [*(Path(name) for name in named if name), *([sample_folder()] if sample else [])]
    if len(folders) > 1:
        raise click.UsageError("Name the wiki once: as the argument, with -w, or with --sample.")
    return folders[0] if folders else default_folder()


def with_wiki(command: Command) -> Command:
    """Adds the options that choose a wiki, and passes the opened wiki in their place."""

    @click.option("-w", "--wiki", "wiki_option", metavar="PATH", help="The wiki's folder.")
    @sample_option
    @click.option("--base-url", metavar="URL", help="Where the pages are published.")
    @dialect_option
    @sources_option
    @wraps(command)
    def opening(
        wiki_option: str | None, sample: bool, base_url: str | None, dialect: str | None, **arguments: Any
    ) -> None:
        # A command is over too soon to gain from collecting cycles, and loses much time to it.
        gc.disable()
        from graphwiki.wiki import Wiki

        folder = chosen_folder([arguments.pop("folder", None), wiki_option], sample)
        semantic = arguments.pop("semantic", False)
        wiki: Wiki = Wiki.open(
            folder,
            base_url=base_url,
            dialect=dialect,
            sources=arguments.pop("sources"),
            semantic=arguments.pop("model", None) or semantic,
            log_queries=arguments.pop("log_queries", None),
            progress=_ProgressBars() if sys.stderr.isatty() else _ProgressLines(),
        )
        command(wiki, **arguments)

    return opening


class _ProgressLines:
    """For a log. Only embedding takes long enough to need it."""

    def __init__(self) -> None:
        self._tenths = 0

    def __call__(self, stage: str, done: int, total: int) -> None:
        if stage == "Embedding" and total >= _PAGES_WORTH_A_BAR[stage] and 10 * done // total > self._tenths:
            self._tenths = 10 * done // total
            click.echo(f"{stage}: {done:,} of {total:,} pages", err=True)


class _ProgressBars:
    def __init__(self) -> None:
        self._open = ExitStack()
        self._bar: Any = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        if total < _PAGES_WORTH_A_BAR[stage]:
            return
        if self._bar is None or self._bar.label != stage:
            self._open.close()
            self._bar = self._open.enter_context(
                click.progressbar(length=total, label=stage, file=sys.stderr, show_pos=True)
            )
        self._bar.update(done - self._bar.pos)
        if done == total:
            self._open.close()
