"""The commands that ask the wiki something."""

from typing import TYPE_CHECKING, Any

import click

from graphwiki.cli.options import format_option, search_options, together, with_wiki
from graphwiki.cli.output import show
from graphwiki.errors import NotAPageError
from graphwiki.replies import graph as graph_replies
from graphwiki.replies import lists as list_replies
from graphwiki.replies import pages as page_replies
from graphwiki.replies import search as search_replies
from graphwiki.results.rows import as_data
from graphwiki.results.search import Matches

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

_query = together(
    click.argument("query", nargs=-1, callback=lambda context, parameter, words: " ".join(words)),
    search_options,
    format_option,
)
_limit = click.option("-n", "--limit", default=5, show_default=True, help="The most results to show.")
_section = click.option("--section", metavar="FOLDER", help="Only pages in and under this folder.")
_where = click.option(
    "--where",
    multiple=True,
    metavar="CONDITION",
    help='Only pages that meet it, such as status=seed or "modified>=this week". Repeat it for several.',
)
_tags_and_type = together(
    click.option(
        "--tag", "tags", multiple=True, help="Only pages with this tag. Repeat it for any of several."
    ),
    click.option("--type", help="Only pages of this type."),
)


def _matches(matches: Matches[Any]) -> dict[str, object]:
    return {
        "results": as_data(matches),
        "is_weak": matches.is_weak,
        "notes": matches.notes,
        "definitions": as_data(matches.definitions),
    }


@click.command()
@_query
@_tags_and_type
@_section
@_where
@_limit
@with_wiki
def search(wiki: "Wiki", query: str, limit: int, format_: str, **filters: Any) -> None:
    """Find the pages that fit a question or keywords.

    Example: graphwiki search "putaway errors" --sample
    """
    hits = wiki.search(query, limit=limit, **filters)

    def text() -> str:
        if hits.filters:
            return list_replies.whole_listing(wiki, wiki.pages(**hits.filters), is_chosen=True)
        return search_replies.search(wiki.name, query, hits, limit)

    show(format_, text, lambda: _matches(hits))


@click.command()
@click.argument("pattern")
@click.option("--regex", is_flag=True, help="Read the pattern as ripgrep would.")
@_section
@format_option
@with_wiki
def grep(wiki: "Wiki", pattern: str, regex: bool, section: str | None, format_: str) -> None:
    """Find every line that has a string. Case is ignored unless it has a capital.

    Example: graphwiki grep "ASN" --section concepts --sample
    """
    found = wiki.grep(pattern, regex, section)
    show(
        format_,
        lambda: list_replies.whole_grep(found),
        lambda: {
            "results": as_data(found),
            "total": found.total,
            "notes": found.notes,
        },
    )


@click.command()
@click.argument("page")
@click.option("--heading", help="Only the section under this heading.")
@click.option("--lines", metavar="FIRST-LAST", help="Only these lines.")
@click.option("--outline", is_flag=True, help="Only the headings, with their lines and sizes.")
@format_option
@with_wiki
def read(
    wiki: "Wiki", page: str, heading: str | None, lines: str | None, outline: bool, format_: str
) -> None:
    """Print a page, given its path, title, alias or URL.

    Example: graphwiki read "Reception#ERP messages" --sample
    """
    try:
        document = wiki.page(page, heading, lines=lines)
    except NotAPageError:
        file = wiki.attachment(page)
        show(
            format_,
            lambda: page_replies.attachment(file),
            lambda: {key: value for key, value in as_data(file).items() if key != "image"},
        )
        return
    show(
        format_,
        lambda: (
            page_replies.whole_outline(document)
            if outline
            else page_replies.whole_page(wiki, document, bool(lines))
        ),
        lambda: as_data(document),
    )


@click.command("list")
@click.argument("section", required=False)
@_tags_and_type
@_where
@click.option("--sort", metavar="KEY", help="In order of this property, or with -KEY the greatest first.")
@format_option
@with_wiki
def list_(wiki: "Wiki", section: str | None, format_: str, **choice: Any) -> None:
    """List the pages: by section, or by tag, type, property or date.

    Example: graphwiki list modules --sort -modified --sample
    """
    pages = wiki.pages(section, **choice)
    show(
        format_,
        lambda: list_replies.whole_listing(wiki, pages, any(choice.values())),
        lambda: {"pages": as_data(list(pages)), "notes": pages.notes},
    )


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
@click.option("--offset", default=0, help="How many of them to pass over.")
@format_option
@with_wiki
def related(wiki: "Wiki", name: str, limit: int, offset: int, format_: str) -> None:
    """Show where a page, PAGE#HEADING, source, URL, term, tag or phrase comes up.

    Example: graphwiki related Container --sample
    """
    relations = wiki.related(name, limit, offset)
    rest = f"{relations.left:,} are left. Go on with --offset {offset + limit}." if relations.left else ""
    show(
        format_,
        lambda: graph_replies.related(wiki, relations, rest),
        lambda: {
            "subject": relations.subject,
            "results": as_data(relations),
            "total": relations.total,
            "elsewhere": relations.elsewhere,
        },
    )


@click.command()
@_query
@_section
@_where
@click.option("--max-chars", default=12_000, show_default=True, help="The size of the material.")
@with_wiki
def context(wiki: "Wiki", query: str, max_chars: int, format_: str, **filters: Any) -> None:
    """Gather the passages that answer a question.

    Example: graphwiki context "why would a putaway task fail" --sample
    """
    extracts = wiki.context(query, max_chars, **filters)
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


COMMANDS = [search, grep, read, list_, define, related, context, examples, path]
