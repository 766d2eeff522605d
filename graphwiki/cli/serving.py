"""The commands that start the server, and that tell a client how to."""

import gc
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

import click

from graphwiki.cli.options import chosen_folder, folder_argument, sample_option, search_options, together
from graphwiki.cli.output import as_json, write
from graphwiki.errors import NoWikiError
from graphwiki.memory import keep_one_heap, paused_collector
from graphwiki.querylog import QueryLog
from graphwiki.settings import checked_base_url, sample_folder

_LABELLED = re.compile(r"([A-Za-z0-9][\w.-]*)=(.+)", re.ASCII)
_CLIENT_FILES = {
    "claude-desktop": "claude_desktop_config.json, in %APPDATA%\\Claude on Windows or "
    "~/Library/Application Support/Claude on macOS. Then quit Claude Desktop fully and start it again",
    "claude-code": ".mcp.json at the top of your project",
    "cursor": ".cursor/mcp.json in your project or your home folder",
    "vscode": ".vscode/mcp.json in your workspace",
}

_wiki_options = together(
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
    search_options,
)


def _labelled(value: str) -> tuple[str, str]:
    named = _LABELLED.fullmatch(value)
    return (named[1], named[2]) if named and not os.path.isdir(value) else ("", value)


def _chosen(
    folder: str | None, wikis: tuple[str, ...], sample: bool, base_urls: tuple[str, ...]
) -> dict[str, tuple[Path, str | None]]:
    """Each wiki's folder and base URL, by its name. A single wiki needs none."""
    named = dict(map(_labelled, wikis))
    if len(wikis) > 1 and (folder or sample or len(named) < len(wikis) or {"", "page"} & named.keys()):
        raise click.UsageError('Give each wiki a name of its own, other than "page": -w v1=PATH -w v2=PATH.')
    first = next(iter(named), "")
    urls = {label or first: checked_base_url(url) for label, url in map(_labelled, base_urls)}
    if urls.keys() - {first, *named} or len(set(urls.values())) < len(urls):
        raise click.UsageError("Each --base-url must name one of the wikis, and differ from the others.")
    if len(wikis) > 1:
        return {label: (Path(path), urls.get(label)) for label, path in named.items()}
    return {"": (chosen_folder([folder, named.get(first)], sample), urls.get(first))}


@click.command()
@folder_argument
@_wiki_options
@click.option("--http", is_flag=True, help="Serve Streamable HTTP at /mcp, and not stdio.")
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any other needs GRAPHWIKI_TOKEN and --allow-host."
)
@click.option(
    "--port", type=click.IntRange(0, 65_535), default=8000, show_default=True, help="0 picks a free one."
)
@click.option(
    "--allow-host",
    "allowed_hosts",
    multiple=True,
    metavar="NAME",
    help="A name that clients reach the server by.",
)
def serve(
    folder: str | None,
    wikis: tuple[str, ...],
    sample: bool,
    base_urls: tuple[str, ...],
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
    chosen = _chosen(folder, wikis, sample, base_urls)
    log = QueryLog(Path(log_queries)) if log_queries else None
    keep_one_heap()
    with paused_collector():
        import anyio

        from graphwiki.server.app import App
        from graphwiki.server.live import live_wikis

        gc.freeze()
    app = App(live_wikis(chosen, model or semantic, log), has_one_client=not http)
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
    _exit_at_once()


def _exit_at_once() -> None:
    """An ordinary exit would wait for indexing that nobody needs any more."""
    from graphwiki.store.cache import Scratch

    Scratch.remove_all()
    os._exit(0)


@click.command()
@click.argument("client", type=click.Choice(list(_CLIENT_FILES)))
@_wiki_options
@click.option("--name", default="wiki", show_default=True, help="What the client calls the server.")
def config(
    client: str,
    wikis: tuple[str, ...],
    sample: bool,
    base_urls: tuple[str, ...],
    semantic: bool,
    model: str | None,
    log_queries: str | None,
    name: str,
) -> None:
    """Print the entry that connects a client to the wiki. No file is changed.

    Example: graphwiki config claude-desktop --sample
    """
    script = shutil.which("graphwiki", path=sysconfig.get_path("scripts"))
    command = (
        [os.path.abspath(script), "serve"] if script else [sys.executable, "-P", "-m", "graphwiki", "serve"]
    )
    for label, (folder, base_url) in _chosen(None, wikis, sample, base_urls).items():
        if not folder.expanduser().is_dir():
            raise NoWikiError(f"The wiki folder {folder} does not exist. Give it with -w, or try --sample.")
        named = f"{label}=" if label else ""
        command += (
            ["--sample"]
            if folder == sample_folder() and sample
            else ["--wiki", named + os.path.abspath(folder.expanduser())]
        )
        command += ["--base-url", named + base_url] if base_url else []
    command += ["--semantic"] if semantic else []
    command += ["--model", os.path.abspath(model) if os.path.isdir(model) else model] if model else []
    command += ["--log-queries", os.path.abspath(log_queries)] if log_queries else []

    entry: dict[str, object] = {"command": command[0], "args": command[1:]}
    if cache := os.environ.get("GRAPHWIKI_CACHE_DIR"):
        entry["env"] = {"GRAPHWIKI_CACHE_DIR": os.path.abspath(os.path.expanduser(cache))}
    write(
        as_json(
            {"servers": {name: {"type": "stdio", **entry}}}
            if client == "vscode"
            else {"mcpServers": {name: entry}}
        ),
        is_json=True,
    )
    click.echo(f"Merge this into {_CLIENT_FILES[client]}.", err=True)
    if client == "claude-code":
        quoted = subprocess.list2cmdline if os.name == "nt" else shlex.join
        click.echo(f"Or run: {quoted(['claude', 'mcp', 'add', name, '--', *command])}", err=True)
