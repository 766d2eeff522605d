"""The tools. Each is a struct of its arguments, whose docstring the model reads, and a `reply` method."""

import inspect
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

import msgspec
from msgspec import Meta, Struct

from graphwiki import limits
from graphwiki.errors import BadRequestError
from graphwiki.replies import graph, lint, pages, search
from graphwiki.suggest import nearest

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

Query = Annotated[
    str, Meta(description='Keywords, a whole question, a "quoted phrase", an error or an identifier')
]
Count = Annotated[int, Meta(ge=1, le=limits.RESULTS)]
Offset = Annotated[int, Meta(ge=0, description="Where to go on from, as a cut reply says")]


class Tool(Struct, frozen=True):
    tool_name: ClassVar[str]
    needs_index: ClassVar[bool] = True
    rescans: ClassVar[bool] = False
    """It looks at every file first, since a network share may not report a change."""

    def reply(self, wiki: "Wiki") -> str:
        raise NotImplementedError


class SearchWiki(Tool, frozen=True):
    """Search the wiki. Start here for any question that it may cover. Gives the best pages, each with its
    summary and the passage that answers, and a glossary definition where the query asks for one."""

    tool_name = "search_wiki"
    query: Query
    tags: Annotated[tuple[str, ...], Meta(description="Only pages with any one of these tags")] = ()
    type: Annotated[str, Meta(description="Only pages of this type, such as concept")] = ""
    max_results: Count = 5

    def reply(self, wiki: "Wiki") -> str:
        return search.search(
            wiki.name, self.query, wiki.search(self.query, self.tags, self.type, self.max_results)
        )


class GetWikiPage(Tool, frozen=True):
    """Read a page as saved, or the part under one heading, followed by its related pages."""

    tool_name, needs_index = "get_wiki_page", False
    path: Annotated[str, Meta(description="A path such as concepts/container.md, a title, an alias or a URL")]
    heading: Annotated[str, Meta(description="Only this heading's section")] = ""
    offset: Offset = 0

    def reply(self, wiki: "Wiki") -> str:
        return pages.page(wiki, wiki.page(self.path, self.heading), self.offset)


class ListWikiSections(Tool, frozen=True):
    """List pages by section, with a line on each. Use it to get your bearings, or to list all of one kind.
    A large wiki gives folders with counts, to open in turn."""

    tool_name, needs_index = "list_wiki_sections", False
    section: Annotated[str, Meta(description="A folder, such as modules. Leave out for all")] = ""
    offset: Offset = 0

    def reply(self, wiki: "Wiki") -> str:
        return pages.listing(wiki, self.section, self.offset)


class GetGlossaryTerm(Tool, frozen=True):
    """Look up a term or an abbreviation in the glossary: its definition and the pages that it links to."""

    tool_name, needs_index = "get_glossary_term", False
    term: str

    def reply(self, wiki: "Wiki") -> str:
        return search.definition(wiki.define(self.term), self.term)


class GetRelatedPages(Tool, frozen=True):
    """Find everywhere a thing comes up: the pages that list it as related, link to it or mention it, each
    with the sentence. For a page, also what it points to."""

    tool_name = "get_related_pages"
    name: Annotated[str, Meta(description="A page, a glossary term, a tag or any phrase")]
    limit: Count = 15

    def reply(self, wiki: "Wiki") -> str:
        return graph.related(wiki, wiki.related(self.name, self.limit))


class SearchDocs(Tool, frozen=True):
    """The same search as JSON, for citing: title, description, excerpt and url. Each url can be read as a
    resource, or with get_wiki_page."""

    tool_name = "search_docs"
    query: Query
    limit: Count = 10

    def reply(self, wiki: "Wiki") -> str:
        return search.citations(wiki.search(self.query, limit=self.limit))


class GatherContext(Tool, frozen=True):
    """Get the material for an answer in one call: the best passages whole, those a link away, and the
    glossary terms that they use, each cited. Best for a question that spans pages."""

    tool_name = "gather_context"
    query: Query
    max_chars: Annotated[int, Meta(ge=500, le=limits.CONTEXT_CHARS)] = 12_000

    def reply(self, wiki: "Wiki") -> str:
        return search.context(wiki.name, self.query, wiki.context(self.query, self.max_chars), self.max_chars)


class FindCodeExamples(Tool, frozen=True):
    """Find whole code blocks, each with its page, its heading and the sentence that leads into it."""

    tool_name = "find_code_examples"
    query: Query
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
    """Check the wiki for broken links, dead anchors, orphans and the like: counts by rule, then findings."""

    tool_name, needs_index, rescans = "lint_wiki", False, True
    rule: Annotated[str, Meta(description="Only this rule, such as broken-link or orphan")] = ""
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
        # Some clients send a list as its JSON text.
        given["tags"] = [tag for tag in tags.split(",") if tag.strip()]
        with suppress(ValueError, RecursionError):
            given["tags"] = json.loads(tags) if tags.startswith("[") else given["tags"]
    try:
        return msgspec.convert(given, TOOLS[name], strict=False)
    except msgspec.ValidationError as error:
        raise BadRequestError(
            f"Bad argument for {name}: {str(error).replace('`$.', '`')}. It takes: {', '.join(known)}."
        ) from error
