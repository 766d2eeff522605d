"""The command that starts the server."""

import gc
import os
import re
import signal
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click

from graphwiki.children import exit_at_once
from graphwiki.cli.options import (
    chosen_folder,
    dialect_option,
    folder_argument,
    sample_option,
    search_options,
    together,
)
from graphwiki.files import named_folder, real_path
from graphwiki.process import keep_one_heap, paused_collector
from graphwiki.querylog import QueryLog
from graphwiki.settings import checked_base_url, named_sources

_LABELLED = re.compile(r"([A-Za-z0-9][\w.-]*)=(.+)", re.ASCII)

wiki_options = together(
    click.option(
        "-w",
        "--wiki",
        "wikis",
        multiple=True,
        metavar="[NAME=]PATH",
        help="The wiki's folder. Repeat it, with names, to serve several.",
    ),
    sample_option,
    click.option(
        "--base-url",
        "base_urls",
        multiple=True,
        metavar="[NAME=]URL",
        help="Where the pages are published. Without a name, the first wiki's.",
    ),
    click.option(
        "--sources",
        multiple=True,
        metavar="[NAME=]FOLDER",
        help="The raw sources that the wiki is compiled from. Without a name, the first wiki's.",
    ),
    dialect_option,
    search_options,
)


class ChosenWiki(NamedTuple):
    folder: Path
    base_url: str | None = None
    sources: Path | None = None


def _labelled(value: str) -> tuple[str, str]:
    named = _LABELLED.fullmatch(value)
    return (named[1], named[2]) if named and not os.path.isdir(value) else ("", value)


def chosen_wikis(
    folder: str | None,
    wikis: tuple[str, ...],
    sample: bool,
    base_urls: tuple[str, ...],
    sources: tuple[str, ...],
) -> dict[str, ChosenWiki]:
    """By their names. A single wiki needs none."""
    named = dict(map(_labelled, wikis))
    if len(wikis) > 1 and (folder or sample or len(named) < len(wikis) or {"", "page"} & named.keys()):
        raise click.UsageError('Give each wiki a name of its own, other than "page": -w v1=PATH -w v2=PATH.')
    first = next(iter(named), "")
    urls = {label or first: checked_base_url(url) for label, url in map(_labelled, base_urls)}
    if urls.keys() - {first, *named} or len(set(urls.values())) < len(urls):
        raise click.UsageError("Each --base-url must name one of the wikis, and differ from the others.")
    raw = {label or first: path for label, path in map(_labelled, sources)}
    if raw.keys() - {first, *named} or len(raw) < len(sources):
        raise click.UsageError("Each --sources must name one of the wikis, and a wiki can have only one.")
    folders = (
        {label: Path(path) for label, path in named.items()}
        if len(wikis) > 1
        else {first: chosen_folder([folder, named.get(first)], sample)}
    )
    return {
        label * (len(wikis) > 1): ChosenWiki(
            path,
            urls.get(label),
            named_sources(raw[label], real_path(named_folder(path))) if raw.get(label) else None,
        )
        for label, path in folders.items()
    }


@click.command()
@folder_argument
@wiki_options
@click.option("--http", is_flag=True, help="Serve Streamable HTTP at /mcp, and not stdio.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other needs --allow-host.")
@click.option(
    "--port", type=click.IntRange(0, 65_535), default=8000, show_default=True, help="0 picks a free one."
)
@click.option(
    "--allow-host",
    "allowed_hosts",
    multiple=True,
    metavar="NAME",
    help="A name that clients reach the server by. Needs GRAPHWIKI_TOKEN.",
)
def serve(
    folder: str | None,
    wikis: tuple[str, ...],
    sample: bool,
    base_urls: tuple[str, ...],
    sources: tuple[str, ...],
    dialect: str | None,
    semantic: bool,
    model: str | None,
    log_queries: str | None,
    http: bool,
    host: str,
    port: int,
    allowed_hosts: tuple[str, ...],
) -> None:
    """Serve the wiki to an MCP client, following edits as they are saved.

    Example: graphwiki serve docs --base-url https://example.com/docs
    """
    chosen = chosen_wikis(folder, wikis, sample, base_urls, sources)
    log = QueryLog(Path(log_queries)) if log_queries else None
    # Left to themselves, these would wait for a line of input, or end the process without tidying up.
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda number, frame: exit_at_once())
    keep_one_heap()
    with paused_collector():
        import anyio

        from graphwiki.server.app import App
        from graphwiki.server.live import live_wikis

        gc.freeze()
    app = App(
        live_wikis(chosen, model or semantic, log, dialect=dialect, is_public=http), has_one_client=not http
    )
    with suppress(KeyboardInterrupt):
        if http:
            from graphwiki.server.http import http_app, listen, run

            served, listener = http_app(app, host, allowed_hosts), listen(host, port)
            click.echo(
                f"Serving on http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/mcp",
                err=True,
            )
            run(served, listener)
        else:
            anyio.run(app.run_stdio)
    exit_at_once()
