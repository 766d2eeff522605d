"""The tools. Each is a struct of its arguments, whose docstring the model reads, and a `reply` method."""

import inspect
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple

import msgspec
from msgspec import Meta, Struct

from graphwiki import limits
from graphwiki.errors import BadRequestError, NotAPageError
from graphwiki.replies import graph, lint, lists, pages, search
from graphwiki.suggest import nearest

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

Query = Annotated[str, Meta(description='A question, keywords, a "phrase", an error or an identifier')]
Count = Annotated[int, Meta(ge=1, le=limits.RESULTS)]
Offset = Annotated[int, Meta(ge=0)]
Folder = Annotated[str, Meta(description="Only this folder")]
Tags = Annotated[tuple[str, ...], Meta(description="Any one of these")]
Conditions = Annotated[
    tuple[str, ...],
    Meta(description='All must hold: "status=seed", "rank>2", "owner", "modified>=7 days ago"'),
]


class Picture(NamedTuple):
    caption: str
    media_type: str
    data: bytes


class Tool(Struct, frozen=True):
    tool_name: ClassVar[str]
    needs_index: ClassVar[bool] = True
    rescans: ClassVar[bool] = False
    """It looks at every file first, since a network share may not report a change."""

    def reply(self, wiki: "Wiki") -> str | Picture:
        raise NotImplementedError


class SearchWiki(Tool, frozen=True):
    """Search the wiki. Start here for any question that it may cover. Gives the best pages with the
    sentences that answer, or says that it does not cover the question."""

    tool_name = "search_wiki"
    query: Query = ""
    tags: Tags = ()
    type: str = ""
    section: Folder = ""
    where: Conditions = ()
    max_results: Count = search.USUAL_HITS

    def reply(self, wiki: "Wiki") -> str:
        hits = wiki.search(
            self.query, self.tags, self.type, self.max_results, section=self.section, where=self.where
        )
        if hits.filters:
            return lists.chosen_pages(wiki, hits.filters, 0)
        return search.search(wiki.name, self.query, hits, self.max_results)


class GrepWiki(Tool, frozen=True):
    """Find every line that has an exact string or fits a pattern, with its path and line, and the total.
    Ignores case unless the pattern has a capital."""

    tool_name, needs_index = "grep_wiki", False
    pattern: str
    regex: Annotated[bool, Meta(description="Read it as ripgrep would")] = False
    section: Annotated[str, Meta(description="Only this folder or page")] = ""
    offset: Offset = 0

    def reply(self, wiki: "Wiki") -> str:
        asked: dict[str, Any] = {"pattern": self.pattern, "regex": self.regex, "section": self.section}
        found = wiki.grep(**asked, start=self.offset, limit=lists.LINES_PER_REPLY)
        return lists.grep(found, asked, self.offset)


class GetWikiPage(Tool, frozen=True):
    """Read a page, one section or some lines of it, or its outline. Given the path of an image that a page
    embeds, shows the image."""

    tool_name, needs_index = "get_wiki_page", False
    path: Annotated[str, Meta(description="A path, a title, an alias or a URL")]
    heading: Annotated[str, Meta(description="Only this section, named as in a hit")] = ""
    lines: Annotated[str, Meta(description="Such as 120-160")] = ""
    outline: Annotated[bool, Meta(description="Only its headings, with lines and sizes")] = False
    offset: Offset = 0

    def reply(self, wiki: "Wiki") -> str | Picture:
        try:
            document = wiki.page(self.path, self.heading, lines=self.lines)
        except NotAPageError:
            file = wiki.attachment(self.path)
            caption = pages.attachment(file)
            return Picture(caption, file.media_type, file.image) if file.image else caption
        if self.outline:
            return pages.outline(document, self.lines, self.offset)
        return pages.page(wiki, document, self.lines, self.offset)


class ListWikiSections(Tool, frozen=True):
    """List pages by folder, tag, type, property or date, with a line on each. With no arguments, gives your
    bearings."""

    tool_name, needs_index = "list_wiki_sections", False
    section: Folder = ""
    tags: Tags = ()
    type: str = ""
    where: Conditions = ()
    sort: Annotated[str, Meta(description="A property. -modified gives the newest first")] = ""
    offset: Offset = 0

    def reply(self, wiki: "Wiki") -> str:
        choice = {"tags": self.tags, "type": self.type, "where": self.where, "sort": self.sort}
        if any(choice.values()):
            return lists.chosen_pages(wiki, {"section": self.section, **choice}, self.offset)
        return lists.listing(wiki, self.section, self.offset)


class GetGlossaryTerm(Tool, frozen=True):
    """Look up a term or an abbreviation in the glossary, or where a page spells it out."""

    tool_name, needs_index = "get_glossary_term", False
    term: str

    def reply(self, wiki: "Wiki") -> str:
        return search.definition(wiki.define(self.term), self.term)


class GetRelatedPages(Tool, frozen=True):
    """Find the pages that link to, cite or mention a thing, each with the sentence and every line that links.
    For a page, also what it points to."""

    tool_name = "get_related_pages"
    name: Annotated[
        str, Meta(description="A page, page#heading, source, URL, attachment, term, tag or phrase")
    ]
    limit: Count = 15
    offset: Offset = 0

    def reply(self, wiki: "Wiki") -> str:
        return graph.related_in_one_reply(wiki, self.name, self.limit, self.offset)


class SearchDocs(Tool, frozen=True):
    """The same search as JSON, for citing: title, description, excerpt and url."""

    tool_name = "search_docs"
    query: str
    limit: Count = 10

    def reply(self, wiki: "Wiki") -> str:
        return search.citations(wiki.search(self.query, limit=self.limit))


class GatherContext(Tool, frozen=True):
    """Get the material for an answer in one call: the best passages, those a link away, and the
    glossary terms that they use, each cited. Best for a question that spans pages."""

    tool_name = "gather_context"
    query: str
    section: Folder = ""
    where: Annotated[tuple[str, ...], Meta(description="As in search_wiki")] = ()
    max_chars: Annotated[int, Meta(ge=500, le=limits.CONTEXT_CHARS)] = 12_000

    def reply(self, wiki: "Wiki") -> str:
        chars = min(self.max_chars, limits.REPLY_BYTES)
        extracts = wiki.context(self.query, chars, section=self.section, where=self.where)
        return search.context(wiki.name, self.query, extracts, chars)


class FindCodeExamples(Tool, frozen=True):
    """Find whole code blocks, each with its page, its heading and the sentence that leads into it."""

    tool_name = "find_code_examples"
    query: str
    language: Annotated[str, Meta(description="Only blocks in this language, such as sql")] = ""
    max_results: Count = 5

    def reply(self, wiki: "Wiki") -> str:
        return search.examples(
            wiki.name, self.query, wiki.examples(self.query, self.language, self.max_results)
        )


class FindPath(Tool, frozen=True):
    """Show how two things connect: the strongest short chains between them, with the sentence behind each
    hop."""

    tool_name = "find_path"
    source: Annotated[str, Meta(description="A page or a glossary term")]
    target: Annotated[str, Meta(description="Another page or term")]

    def reply(self, wiki: "Wiki") -> str:
        return graph.chains(wiki, wiki.path(self.source, self.target), self.source, self.target)


class LintWiki(Tool, frozen=True):
    """Check the wiki for broken links, orphans, stale pages and the like: counts by rule, then findings."""

    tool_name, needs_index, rescans = "lint_wiki", False, True
    rule: Annotated[str, Meta(description="Only this rule, such as broken-link or stale-page")] = ""
    path: Annotated[str, Meta(description="Only this page or folder")] = ""
    offset: Offset = 0

    def reply(self, wiki: "Wiki") -> str:
        report = wiki.lint([self.rule] if self.rule else [], self.path)
        return lint.lint(wiki, report, self.rule, self.path, self.offset)


TOOLS = {tool.tool_name: tool for tool in Tool.__subclasses__()}


def description(tool: type[Tool]) -> str:
    return " ".join((inspect.getdoc(tool) or "").split())


def input_schema(tool: type[Tool], wikis: list[str]) -> dict[str, Any]:
    schema = msgspec.json.schema(tool)["$defs"][tool.__name__]
    properties = {
        name: {key: value for key, value in details.items() if key != "default" or value}
        for name, details in schema["properties"].items()
    }
    if len(wikis) > 1:
        properties["wiki"] = {"type": "string", "enum": wikis, "default": wikis[0]}
    return {
        "type": "object",
        "properties": properties,
        **({"required": schema["required"]} if schema["required"] else {}),
    }


def _sent_as_json(text: str) -> object:
    """Some clients send a list as its JSON text."""
    with suppress(ValueError, RecursionError):
        if text.startswith("["):
            return json.loads(text) or [""]
    return None


def parse_call(name: str, arguments: Mapping[str, Any]) -> Tool:
    """Raises BadRequestError for an unknown, missing or ill-typed argument."""
    known = TOOLS[name].__struct_fields__
    given = {key: value for key, value in arguments.items() if value is not None}
    if unknown := next((key for key in given if key not in known), None):
        raise BadRequestError(
            f"{name} has no argument {unknown[:50]!r}. It takes: {', '.join(known)}.",
            nearest(unknown, known, 1),
        )
    if isinstance(tags := given.get("tags"), str):
        given["tags"] = _sent_as_json(tags) or [tag for tag in tags.split(",") if tag.strip()]
    if isinstance(where := given.get("where"), str):
        given["where"] = _sent_as_json(where) or [where]
    if isinstance(given.get("lines"), int):
        given["lines"] = str(given["lines"])
    try:
        return msgspec.convert(given, TOOLS[name], strict=False)
    except msgspec.ValidationError as error:
        raise BadRequestError(
            f"Bad argument for {name}: {str(error).replace('`$.', '`')}. It takes: {', '.join(known)}."
        ) from error
