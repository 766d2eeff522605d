"""The command that tells a client how to start the server."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import click

from graphwiki.cli.serve import chosen_wikis, wiki_options
from graphwiki.errors import NoWikiError
from graphwiki.files import named_folder
from graphwiki.settings import sample_folder, variable

_CLIENT_FILES = {
    "claude-desktop": "{desktop_file}. Then quit Claude Desktop fully and start it again",
    "claude-code": ".mcp.json at the top of your project",
    "cursor": ".cursor/mcp.json in your project or your home folder",
    "vscode": ".vscode/mcp.json in your workspace",
}


@click.command()
@click.argument("client", type=click.Choice(list(_CLIENT_FILES)))
@wiki_options
@click.option("--name", default="wiki", show_default=True, help="What the client calls the server.")
def config(
    client: str,
    wikis: tuple[str, ...],
    sample: bool,
    base_urls: tuple[str, ...],
    sources: tuple[str, ...],
    dialect: str | None,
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
    for label, (folder, base_url, raw) in chosen_wikis(None, wikis, sample, base_urls, sources).items():
        if not named_folder(folder).is_dir():
            raise NoWikiError(f"The wiki folder {folder} does not exist. Give it with -w, or try --sample.")
        named = f"{label}=" if label else ""
        command += (
            ["--sample"]
            if folder == sample_folder() and sample
            else ["--wiki", named + os.path.abspath(named_folder(folder))]
        )
        command += ["--base-url", named + base_url] if base_url else []
        command += ["--sources", f"{named}{raw}"] if raw else []
    command += ["--dialect", dialect] if dialect else []
    command += ["--semantic"] if semantic else []
    command += ["--model", os.path.abspath(model) if os.path.isdir(model) else model] if model else []
    command += ["--log-queries", os.path.abspath(log_queries)] if log_queries else []

    cache = variable("GRAPHWIKI_CACHE_DIR")
    env = {"GRAPHWIKI_CACHE_DIR": os.path.abspath(os.path.expanduser(cache))} if cache else {}
    entry = {"command": command[0], "args": command[1:], **({"env": env} if env else {})}
    servers = (
        {"servers": {name: {"type": "stdio", **entry}}}
        if client == "vscode"
        else {"mcpServers": {name: entry}}
    )
    # In ASCII, since Windows PowerShell misreads UTF-8 in a pipe.
    click.echo(json.dumps(servers, indent=2))
    click.echo(f"Merge this into {_CLIENT_FILES[client].format(desktop_file=_desktop_file())}.", err=True)
    if client == "claude-code":
        quoted = subprocess.list2cmdline if os.name == "nt" else shlex.join
        variables = [word for pair in env.items() for word in ("--env", "=".join(pair))]
        click.echo(f"Or run: {quoted(['claude', 'mcp', 'add', name, *variables, '--', *command])}", err=True)


def _desktop_file() -> Path:
    """Installed as an MSIX package, Claude Desktop has a folder of its own and may ignore the usual one."""
    local, roaming = os.environ.get("LOCALAPPDATA"), os.environ.get("APPDATA")
    if local and (packages := sorted(Path(local, "Packages").glob("Claude_*"))):
        folder = packages[0] / "LocalCache" / "Roaming"
    elif roaming:
        folder = Path(roaming)
    elif sys.platform == "darwin":
        folder = Path.home() / "Library" / "Application Support"
    else:
        folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return folder / "Claude" / "claude_desktop_config.json"
