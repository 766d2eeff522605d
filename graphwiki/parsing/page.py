"""One file's text to everything that is known of it as a page."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphwiki import limits
from graphwiki.dialects.dialect import Dialect, Fields
from graphwiki.dialects.mdx import prepare_mdx
from graphwiki.dialects.site import Site
from graphwiki.dialects.sites import Sites
from graphwiki.dialects.syntax import rewrite, with_citations_escaped
from graphwiki.files import Text
from graphwiki.languages import language_of
from graphwiki.model import (
    ENTRY_PAGE_NAMES,
    Link,
    LinkStyle,
    Page,
    Passage,
    Problem,
    Properties,
    Term,
    Wiring,
    file_stem,
    folder_of,
    is_under,
    joined,
)
from graphwiki.parsing.frontmatter import Frontmatter, split_frontmatter
from graphwiki.parsing.glossary import GlossaryReader, is_glossary_name, page_as_term
from graphwiki.parsing.markdown import MarkdownReader
from graphwiki.parsing.provenance import expiry_problems, is_deprecated, stated_date
from graphwiki.parsing.publication import changes_later, is_unbuilt, is_withheld
from graphwiki.parsing.references import ignored_lines, wiring_of
from graphwiki.text import clipped, composed

_SUMMARY_CHARS = 200
_LANGUAGE_CHARS = 400
_PARAGRAPH = re.compile(r"(?:\A|\n\n)(?!- |\d+\. |\||\s)((?:[^\n]++|\n(?![\n-]))++)")
_SPACES_IN_SYNTAX = r"^(?=[^\n\xa0]{0,80}+\xa0)[ \xa0]*+(?:#{1,6}+|[-*+]|\d++\.|\w++:)[ \xa0]++"
_SPACE_AFTER_A_MARK = re.compile(r"\xa0(?<![^\s#*+.:-]\xa0)")
_CHANGELOG = re.compile(
    r"release[ _-]?notes?|change[ _-]?log|what'?s[ _-]new|doc(?:ument)?[ _-]?history|/releases/.*\d"
    r"|更新日志|发版说明|发布说明|リリースノート"
)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_NOT_TITLES = ("Schema", "Examples", "Computation", "Citations")
"""The Open Knowledge Format gives these sections of a typed page a first-level heading."""
_LINE_OF_LINKS = re.compile(r"[^\w\[]*+(?:\d++\.[^\w\[]*+)?\[|\s*+<Link")


class ParsedPage(NamedTuple):
    page: Page
    wiring: Wiring
    passages: list[Passage]
    properties: Properties


def parse_page(path: str, source: Text, sites: Sites, glossaries: tuple[str, ...] = ()) -> ParsedPage:
    """Parse a page. `glossaries` are files and folders that hold terms whatever their names."""
    site, content_path = sites.of(path), composed(sites.in_content(path))
    dialect = site.dialect
    front, body = prepared(path, source.text, dialect)
    fields, text = front.scalars, source.text.replace("\xa0", " ")

    stem = composed(file_stem(path))
    is_glossary = path in glossaries or any(
        map(is_glossary_name, (stem, fields.get("type", ""), fields.get("title", "")))
    )
    in_glossary = is_glossary_name(folder_of(path).rpartition("/")[2]) or any(
        is_under(folder_of(path), folder) for folder in glossaries
    )
    reader_class = GlossaryReader if is_glossary and not in_glossary else MarkdownReader
    reader = reader_class(body, dialect, first_line := front.source.count("\n") + 1)
    if reader.mistook_maths:
        reader = reader_class(body, dialect, first_line, reads_maths=False)

    name = sites.titles.get(sites.place(path)) or dialect.title_from_name(stem)
    title, title_line = _title(fields, front, [] if dialect.name_is_title else reader.passages, name)
    aliases = (
        ()
        if dialect.redirects_key == "aliases"
        else tuple(alias[: limits.TITLE_CHARS] for alias in front.items("aliases", "alias"))
    )
    terms: Iterator[Term] = iter(())
    if isinstance(reader, GlossaryReader):
        terms = reader.terms(path)
    elif in_glossary:
        terms = page_as_term(path, title, aliases, reader)

    is_left_out = site.leaves_out(content_path)
    shared = {"": [], "labels": reader.anchors.labels, "all": reader.anchors.ids}[dialect.shared_ids]
    page = Page(
        path=path,
        digest=source.digest(),
        chars=len(source.text),
        language=language_of(_first_prose(reader.passages)),
        title=title,
        title_line=title_line,
        type=clipped(
            "source" if sites.sources.holds(path) else fields.get("type") or _top_folder(path, sites),
            limits.TITLE_CHARS,
        ),
        tags=_tags([*front.items("tags", "tag"), *reader.tags]),
        aliases=aliases,
        summary=clipped(fields.get("description") or _opening(reader.passages), _SUMMARY_CHARS),
        is_described="description" in fields,
        routes=() if site is sites.rest and sites.served else routes_of(content_path, front, site),
        ids=(dialect.page_id(content_path, fields),) if dialect.page_id else tuple(shared),
        is_unpublished=is_left_out or is_withheld(front, text, dialect),
        is_unbuilt=is_left_out or is_unbuilt(front, dialect),
        ignored_lines=ignored_lines(text),
        is_deprecated=is_deprecated(front),
        stated_date=stated_date(front),
        stale_after=fields.get("stale_after", "")[: limits.TITLE_CHARS],
        is_changelog=bool(_CHANGELOG.search(f"{title}/{path}".lower())),
        is_log=stem == "log" and any(_DAY.fullmatch(heading.text) for heading in reader.headings[:2]),
        is_empty=not any(each.prose or each.code or each.images for each in reader.passages),
        is_link_list=_is_link_list(stem, body, reader.links),
        has_includes=any(link.style is LinkStyle.INCLUDE for link in reader.links),
        terms=tuple(terms),
        problems=front.problems + expiry_problems(front),
        misread=_misread(source),
        changes_later=changes_later(front, dialect),
    )
    wiring = wiring_of(front, reader, dialect, tuple(url for url, _ in sites.own_urls(site)))
    return ParsedPage(page, wiring, reader.passages, front.properties)


def prepared(path: str, text: str, dialect: Dialect) -> tuple[Frontmatter, str]:
    """The frontmatter, and the body with its dialect's own syntax made CommonMark."""
    front, body = split_frontmatter(text := _with_plain_spaces(composed(text)))
    if dialect.own_properties and not front.source:
        front = Frontmatter(dialect.own_properties(text))
    body = with_citations_escaped(body) if "]](" in body else body
    if dialect.prepare:
        body = dialect.prepare(body)
    return front, prepare_mdx(body) if dialect.all_mdx or path.lower().endswith(".mdx") else body


def _top_folder(path: str, sites: Sites) -> str:
    """Beside a sources folder, `wiki/` holds all the pages and so tells nothing."""
    first, slash, _ = (path.removeprefix("wiki/") if sites.sources.inside else path).partition("/")
    return first if slash else ""


def _misread(source: Text) -> Problem | None:
    cause = f"The file is not UTF-8 (byte {source.bad_byte:#x} on line {source.bad_line})"
    message = f"{cause}, so some of its letters are lost. Save it as UTF-8."
    return Problem(source.bad_line, message) if source.bad_line else None


def _with_plain_spaces(text: str) -> str:
    """Text pasted from a browser has no-break spaces, which stop a bullet, a heading or a key being one."""
    return (
        rewrite(text, _SPACES_IN_SYNTAX, lambda syntax: syntax[0].replace("\xa0", " "))
        if "\xa0" in text and _SPACE_AFTER_A_MARK.search(text)
        else text
    )


def _title(fields: Fields, front: Frontmatter, passages: list[Passage], stem: str) -> tuple[str, int]:
    if "title" in fields:
        return clipped(fields["title"], limits.TITLE_CHARS), front.line_of("title")
    first_h1 = next((passage for passage in passages if passage.level == 1 and passage.heading), None)
    return (
        (clipped(first_h1.heading, limits.TITLE_CHARS), first_h1.line)
        if first_h1 and not ("type" in fields and first_h1.heading in _NOT_TITLES)
        else (clipped(stem, limits.TITLE_CHARS) or stem, 1)
    )


def _tags(written: list[str]) -> tuple[str, ...]:
    tags = (tag.strip("# ").lower() for item in written for tag in item.split(" #"))
    return tuple(dict.fromkeys(tag[: limits.TITLE_CHARS] for tag in tags if tag))


def _first_prose(passages: list[Passage]) -> str:
    return " ".join(passage.prose[:_LANGUAGE_CHARS] for passage in passages[:5])[:_LANGUAGE_CHARS]


def _opening(passages: list[Passage]) -> str:
    """The first paragraph, passing over a badge or a date line where a sentence follows it."""
    prose = next((passage.prose for passage in passages if passage.prose), "")
    for paragraph in _PARAGRAPH.finditer(prose, 0, 5_000):
        if len(paragraph[1]) > 40 or paragraph[1].rstrip().endswith((".", "。", "!", "?")):
            return paragraph[1]
    return prose.lstrip("-| ")


def routes_of(content_path: str, front: Frontmatter, site: Site) -> tuple[str, ...]:
    route = site.route_of(content_path, front.scalars)[: limits.NAME_CHARS]
    redirects = front.items(site.dialect.redirects_key)
    beside = folder_of(route.rstrip("/"))
    return (
        route,
        *(joined(site.root_path[1:] if alias.startswith("/") else beside, alias) for alias in redirects),
    )


def _is_link_list(stem: str, body: str, links: list[Link]) -> bool:
    """Whether most of the text is on lines that open with a link to another page."""
    linking = {link.line for link in links if link.style != LinkStyle.INCLUDE and link.target[:1] != "#"}
    fewest = 1 if stem.lower() in ENTRY_PAGE_NAMES else 5
    if len(linking) < fewest or len(linking) * 1_000 < len(body):
        return False
    lines = {number: line for number, line in enumerate(body.split("\n"), 1) if line and line[0] != "#"}
    listed = [line for number, line in lines.items() if number in linking and _LINE_OF_LINKS.match(line)]
    return len(listed) >= fewest and sum(map(len, listed)) >= 0.6 * sum(map(len, lines.values()))
