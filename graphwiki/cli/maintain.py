"""The commands for whoever keeps the wiki."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphwiki.cli.options import folder_argument, format_option, output_option, with_wiki
from graphwiki.cli.output import as_json, show, write
from graphwiki.files import named_folder, real_path
from graphwiki.lint import formats
from graphwiki.lint.baseline import as_baseline
from graphwiki.querylog import find_gaps
from graphwiki.results.rows import as_data
from graphwiki.text import counted

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan", "path": "blue", "quiet": "bright_black"}
_ROWS_AS_JSON = 50


@click.command()
@folder_argument
@click.option("--rule", "rules", multiple=True, help="Only this rule. Repeat it for several.")
@click.option("--path", "under", help="Only this page or section.")
@click.option("--notes", is_flag=True, help="List notes too.")
@click.option("--strict", is_flag=True, help="Exit with 1 on warnings too.")
@click.option(
    "--baseline",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Leave out the findings that this file holds.",
)
@click.option(
    "--write-baseline",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write today's findings to this file, and exit with 0.",
)
@click.option("--unchecked", is_flag=True, help="List the links that were not checked, local and external.")
@click.option(
    "--format",
    "format_",
    type=click.Choice(["text", "json", "markdown", "github"]),
    default="text",
    help="Text by default.",
)
@output_option
@with_wiki
def lint(
    wiki: "Wiki",
    rules: tuple[str, ...],
    under: str | None,
    notes: bool,
    strict: bool,
    baseline: Path | None,
    write_baseline: Path | None,
    unchecked: bool,
    format_: str,
    output: Path | None,
) -> None:
    """Report broken links, orphans and the like. Exits with 1 on errors.

    Example: graphwiki lint docs --format markdown --output docs/_lint_report.md
    """
    names = [name.strip() for rule in rules for name in rule.split(",")]
    report = wiki.lint(names, under, notes=notes, baseline=None if write_baseline else baseline)
    if write_baseline:
        write(as_baseline(report), write_baseline, is_json=True)
        click.echo(f"Wrote {counted(len(report), 'finding')} to {write_baseline}.", err=True)
        return
    prefix, links = _from_working_directory(wiki.root), wiki.unchecked_links(under) if unchecked else None
    if links is not None and format_ not in ("text", "json"):
        raise click.UsageError("--unchecked goes with the text and json formats.")
    listed = "" if links is None else formats.unchecked_as_text(list(links), prefix) + "\n\n"
    if format_ == "text" and output is None:
        click.echo(
            listed + formats.as_text(report, prefix, lambda text, role: click.style(text, fg=_COLOURS[role]))
        )
    else:
        text = {
            "text": lambda: listed + formats.as_text(report, prefix, lambda text, role: text),
            "json": lambda: as_json(
                formats.as_dictionary(report) | ({} if links is None else {"unchecked": as_data(links)})
            ),
            "markdown": lambda: formats.as_markdown(report, wiki.name),
            "github": lambda: formats.as_github(report, prefix),
        }[format_]()
        write(text, output, is_json=format_ == "json")
    if report.guess and format_ == "text":
        click.echo(f"{report.guess} --dialect names another.", err=True)
    if output:
        click.echo(formats.summary(report), err=True)
    if report.levels["error"] or (strict and report.levels["warning"]):
        raise click.exceptions.Exit(1)


def _from_working_directory(root: Path) -> str:
    """What to put before a page's path so that an editor or a CI service can open it."""
    with suppress(ValueError):
        root = root.relative_to(os.path.realpath(os.getcwd()))
    return "" if root == Path() else root.as_posix().rstrip("/") + "/"


@click.command()
@folder_argument
@format_option
@with_wiki
def info(wiki: "Wiki", format_: str) -> None:
    """Say what is in the wiki, what was skipped, and how it hangs together.

    Example: graphwiki info --sample
    """
    from graphwiki.replies import overview

    def data() -> object:
        shape = wiki.connectivity
        lists = ("central", "clusters", "bridges", "islands", "missing_links")
        return (
            as_data(wiki.info())
            | {name: as_data(getattr(shape, name)[:_ROWS_AS_JSON]) for name in lists}
            | {"depths": shape.depths}
        )

    show(format_, lambda: overview.info(wiki), data)


@click.command()
@folder_argument
@click.option("--around", metavar="PAGE", help="Show this page's neighbourhood.")
@click.option(
    "--with-text", is_flag=True, help="Put the pages' text in a file that is written with --output."
)
@output_option
@with_wiki
def view(wiki: "Wiki", around: str | None, with_text: bool, output: Path | None) -> None:
    """Explore and read the wiki in a browser. With --output, only write a file to share.

    Example: graphwiki view --sample
    """
    import tempfile
    import webbrowser

    from graphwiki.view import explorer_page

    page = explorer_page(wiki, around, with_text=with_text or not output, is_local=not output)
    file = output or Path(tempfile.mkdtemp(prefix="graphwiki-"), "explorer.html")
    write(page, file, is_json=True)
    click.echo(f"Wrote {file}", err=True)
    if output is None:
        webbrowser.open(file.as_uri())


@click.command()
@click.option(
    "--format",
    "format_",
    type=click.Choice(["graphml", "json", "mermaid"]),
    help="By default from the file's suffix, else json.",
)
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    help="Only nodes (page, tag, heading, term, source) or edges (related, link, mention, tag, contains, "
    "defines, cites) of this kind. Repeat it for several.",
)
@click.option("--around", metavar="PAGE", help="Only this page's neighbourhood.")
@click.option("--hops", default=1, show_default=True, help="How far the neighbourhood reaches.")
@output_option
@with_wiki
def export(
    wiki: "Wiki",
    format_: str | None,
    kinds: tuple[str, ...],
    around: str | None,
    hops: int,
    output: Path | None,
) -> None:
    """Write the graph as GraphML, node-link JSON or Mermaid.

    Example: graphwiki export --kind page --format graphml --sample
    """
    format_ = format_ or {".graphml": "graphml", ".mmd": "mermaid"}.get(
        output.suffix if output else "", "json"
    )
    write(wiki.export(format_, [name for kind in kinds for name in kind.split(",")], around, hops), output)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(1),
    default=20,
    show_default=True,
    help="The most lines in each list.",
)
@click.option("-w", "--wiki", "folder", metavar="PATH", help="Only the queries that were put to this wiki.")
@format_option
def gaps(file: Path, limit: int, folder: str | None, format_: str) -> None:
    """List what a query log shows was asked most, and what the wiki could not answer.

    Example: graphwiki gaps queries.jsonl
    """
    from graphwiki.replies import overview
    from graphwiki.settings import load_settings

    found = find_gaps(
        file, limit, load_settings(real_path(named_folder(folder)), {}).name if folder else None
    )
    show(format_, lambda: overview.gaps(found), lambda: as_data(found))


COMMANDS = [lint, info, view, export, gaps]
