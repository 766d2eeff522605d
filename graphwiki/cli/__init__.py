"""The commands. Each reads its arguments, calls `Wiki` and shows the result."""

import gc
import io
import logging
import os
import signal
import sys
from typing import Any

import click

from graphwiki import __version__
from graphwiki.cli import config, maintain, query, serve
from graphwiki.errors import GraphwikiError, NotFoundError, UnreadableError
from graphwiki.settings import load_dotenv
from graphwiki.text import printable


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GraphwikiError as error:
            click.echo(f"graphwiki: {printable(str(error))}", err=True)
            ctx.exit(1 if isinstance(error, NotFoundError | UnreadableError) else 2)


@click.group(
    cls=_Commands,
    commands=[serve.serve, *query.COMMANDS, *maintain.COMMANDS, config.config],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="graphwiki")
def commands() -> None:
    """Search, read, walk and lint a folder of Markdown, or serve it to Claude.

    The wiki is the folder given with -w, else WIKI_PATH (from the environment or .env), else ./wiki.

    \b
    Try: graphwiki search "what is a PDL" --sample
    """
    load_dotenv()
    logging.basicConfig(stream=sys.stderr, format="graphwiki: %(message)s")
    if os.environ.get("DEBUG", "").lower() in ("true", "1", "yes"):
        logging.getLogger("graphwiki").setLevel(logging.DEBUG)


def main() -> None:
    # Windows gives a pipe its legacy code page, which cannot hold most wikis.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # A command that is told to stop then tidies up, as it does after Ctrl+C.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGTERM))
    try:
        commands(prog_name="graphwiki", windows_expand_args=False)
    finally:
        gc.freeze()  # spares a last collection, which on a large wiki is a noticeable wait
