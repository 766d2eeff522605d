"""The commands that ask the wiki something."""

from typing import TYPE_CHECKING, Any

import click

from graphwiki.cli.options import format_option, search_options, together, with_wiki
from graphwiki.cli.output import show
from graphwiki.replies import graph as graph_replies
from graphwiki.replies import pages as page_replies
from graphwiki.replies import search as search_replies
from graphwiki.results import Matches, as_data

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

_query = together(
    click.argument(
        "query", nargs=-1, required=True, callback=lambda context, parameter, words: " ".join(words)
    ),
    search_options,
    format_option,
)
_limit = click.option("-n", "--limit", default=5, show_default=True, help="The most results to show.")


def _matches(matches: Matches[Any]) -> dict[str, object]:
    return {"results": as_data(matches), "notes": matches.notes, "definitions": as_data(matches.definitions)}


@click.command()
@_query
@click.option("--tag", "tags", multiple=True, help="Only pages with this tag. Repeat it for any of several.")
@click.option("--type", "type_", help="Only pages of this type.")
@_limit
@with_wiki
def search(
    wiki: "Wiki", query: str, tags: tuple[str, ...], type_: str | None, limit: int, format_: str
) -> None:
    """Find the pages that fit a question or keywords.

    Example: graphwiki search "putaway errors" --sample
    """
    hits = wiki.search(query, tags, type_, limit)
    show(format_, lambda: search_replies.search(wiki.name, query, hits), lambda: _matches(hits))


@click.command()
@click.argument("page")
@click.option("--heading", help="Only the section under this heading.")
@format_option
@with_wiki
def read(wiki: "Wiki", page: str, heading: str | None, format_: str) -> None:
    """Print a page, given its path, title, alias or URL.

    Example: graphwiki read "Reception#ERP messages" --sample
    """
    document = wiki.page(page, heading)
    show(format_, lambda: page_replies.whole_page(wiki, document), lambda: as_data(document))


@click.command("list")
@click.argument("section", required=False)
@format_option
@with_wiki
def list_(wiki: "Wiki", section: str | None, format_: str) -> None:
    """List the pages, by section.

    Example: graphwiki list modules --sample
    """
    pages = wiki.pages(section)
    show(format_, lambda: page_replies.whole_listing(wiki, pages), lambda: {"pages": as_data(list(pages))})


@click.command()
@click.argument("term")
@format_option
@with_wiki
def define(wiki: "Wiki", term: str, format_: str) -> None:
    """Look up a term or an abbreviation in the glossary.

    Example: graphwiki define PDL --sample
    """
    definition = wiki.define(term)
    show(format_, lambda: search_replies.definition(definition, term), lambda: as_data(definition))


@click.command()
@click.argument("name")
@click.option("-n", "--limit", default=15, show_default=True, help="The most referring pages to show.")
@format_option
@with_wiki
def related(wiki: "Wiki", name: str, limit: int, format_: str) -> None:
    """Show where a page, term, tag or phrase comes up.

    Example: graphwiki related Container --sample
    """
    relations = wiki.related(name, limit)
    show(
        format_,
        lambda: graph_replies.related(wiki, relations),
        lambda: {"subject": relations.subject, "results": as_data(relations)},
    )


@click.command()
@_query
@click.option("--max-chars", default=12_000, show_default=True, help="The size of the material.")
@with_wiki
def context(wiki: "Wiki", query: str, max_chars: int, format_: str) -> None:
    """Gather the passages that answer a question.

    Example: graphwiki context "why would a putaway task fail" --sample
    """
    extracts = wiki.context(query, max_chars)
    show(
        format_,
        lambda: search_replies.context(wiki.name, query, extracts, max_chars),
        lambda: _matches(extracts),
    )


@click.command()
@_query
@click.option("--language", help="Only code in this language.")
@_limit
@with_wiki
def examples(wiki: "Wiki", query: str, language: str | None, limit: int, format_: str) -> None:
    """Find code blocks.

    Example: graphwiki examples stock --language sql --sample
    """
    found = wiki.examples(query, language, limit)
    show(format_, lambda: search_replies.examples(wiki.name, query, found), lambda: _matches(found))


@click.command()
@click.argument("source")
@click.argument("target")
@format_option
@with_wiki
def path(wiki: "Wiki", source: str, target: str, format_: str) -> None:
    """Show how two pages or terms connect.

    Example: graphwiki path Reception Shipping --sample
    """
    chains = wiki.path(source, target)
    show(
        format_,
        lambda: graph_replies.chains(wiki, chains, source, target),
        lambda: {"chains": as_data(chains)},
    )


COMMANDS = [search, read, list_, define, related, context, examples, path]
