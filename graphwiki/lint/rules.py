"""The rules. To add one, write a function from a `Scope` to its faults and list it in `RULES`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from graphwiki.corpus.editions import edition_of
from graphwiki.graph.edges import GENERIC_NAME_USES
from graphwiki.graph.names import name_key
from graphwiki.links.anchors import fragment_of
from graphwiki.lint import upkeep
from graphwiki.lint.odd_properties import odd_property
from graphwiki.lint.repairs import Repairs, rewritten
from graphwiki.lint.scope import Fault, Scope
from graphwiki.model import FOLDER_PAGE_NAMES, Link, LinkStyle, file_stem, is_housekeeping
from graphwiki.results.lint import Level
from graphwiki.settings import SETTINGS_FILE, line_in_settings
from graphwiki.text import clipped, folded

_KINDS = {
    LinkStyle.RELATED: "related entry",
    LinkStyle.INCLUDE: "include",
    LinkStyle.ID: "reference",
    LinkStyle.NAVIGATION: "navigation entry",
}
_PAGES_THAT_NEED_LINKS = 20
_FEW_LINKED = 0.05


def _shown(link: Link) -> str:
    target = clipped(link.target, 200)
    return (
        f"[[{target}]]"
        if link.style in (LinkStyle.WIKI, LinkStyle.PROPERTY)
        else f'The {_KINDS.get(link.style, "link")} "{target}"'
    )


def _broken_link(scope: Scope) -> Iterator[Fault]:
    repairs = Repairs(scope.corpus)
    for each in scope.links.broken:
        link, target = each.link, each.target
        missing = next(
            iter((*target.routes, *target.places)), target.path or folded(link.target.partition("#")[0])
        )
        message = f"{_shown(link)} {each.cause or 'leads to no page or file'}."
        yield Fault(
            each.source, link.line, message, repairs.meant_link(each), link.target, missing + each.cause
        )


def _unknown_links(scope: Scope) -> Iterator[Fault]:
    for (_, form), links in scope.links.unknown_forms.items():
        example = links[0]
        message = (
            f'{len(links):,} {form} lead nowhere, such as "{clipped(example.link.target, 200)}". '
            "That is nearly all of them, so they are counted as unchecked: "
            "either the site has a rule that is not known here, or they are all broken."
        )
        yield Fault(example.source, example.link.line, message)


def _few_links(scope: Scope) -> Iterator[Fault]:
    corpus = scope.corpus
    linked = len(scope.linked_pages | corpus.navigation.depths.keys())
    if len(corpus.pages) >= _PAGES_THAT_NEED_LINKS and linked < _FEW_LINKED * len(corpus.pages):
        message = (
            f"Links lead to only {linked:,} of {len(corpus.pages):,} pages. "
            f"If there are more, {corpus.sites.main.dialect.name} is the wrong dialect."
        )
        yield Fault(next(iter(corpus.entry_pages or corpus.pages)), 1, message)


def _broken_anchor(scope: Scope) -> Iterator[Fault]:
    repairs = Repairs(scope.corpus)
    for each in scope.links.dead_anchors:
        where = "this page" if each.target.path == each.source else each.target.path
        what = "block" if fragment_of(each.link).startswith("^") else "heading or anchor"
        yield Fault(
            each.source,
            each.link.line,
            f"{_shown(each.link)} names no {what} in {where}.",
            repairs.meant_anchor(each),
            each.link.target,
            f"{each.target.path}#{fragment_of(each.link)}",
        )


def _unreadable(scope: Scope) -> Iterator[Fault]:
    corpus = scope.corpus
    return (
        Fault(path, problem.line, problem.message)
        for path, problem in corpus.unread.items()
        if path not in corpus.locked or path not in corpus.pages
    )


def _unused_exclude(scope: Scope) -> Iterator[Fault]:
    for pattern in scope.corpus.unused_excludes:
        message = f'The exclude "{pattern}" matches nothing, so it hides nothing.'
        yield Fault(SETTINGS_FILE, line_in_settings(scope.corpus.root, pattern), message)


def _orphan(scope: Scope) -> Iterator[Fault]:
    return (
        Fault(path, 1, f"No other page links to this one. {scope.corpus.unread_note}".strip())
        for path in scope.ordinary_pages
        if path not in scope.linked_pages
    )


def _index_only(scope: Scope) -> Iterator[Fault]:
    corpus = scope.corpus
    ordinary = set(scope.ordinary_pages) - corpus.index_pages
    for path, links in corpus.link_tables.backlinks.items() if corpus.index_pages else ():
        if path in ordinary and all(link.path in corpus.index_pages for link in links):
            yield Fault(
                path, 1, f"Only index pages link to this one: {', '.join(link.path for link in links[:3])}."
            )


def _ambiguous_link(scope: Scope) -> Iterator[Fault]:
    for each in scope.links.doubtful:
        if each.target.rivals:
            path, rivals = each.target.path, ", ".join(each.target.rivals)
            message = f"{_shown(each.link)} is taken for {path}, but also fits {rivals}."
            yield Fault(each.source, each.link.line, message, rewritten(scope.corpus, each, each.target.path))


def _frontmatter(scope: Scope) -> Iterator[Fault]:
    return (
        Fault(page.path, problem.line, problem.message)
        for page in scope.corpus.pages.values()
        for problem in page.problems
    )


def _duplicate_title(scope: Scope) -> Iterator[Fault]:
    pages, described = scope.corpus.pages, scope.corpus.page_tables.properties
    namesakes: dict[str, list[str]] = defaultdict(list)
    for page in pages.values():
        # A bare listing of a folder has the heading of its first group for a title.
        if not (
            page.is_log
            or (page.is_link_list and file_stem(page.path) == "index" and page.path not in described)
        ):
            namesakes[folded(page.title)].append(page.path)
    by_edition: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for title, paths in namesakes.items():
        for path in paths if len(paths) > 1 else ():
            edition, site = (
                edition_of(path, scope.corpus.sites, scope.corpus.directory),
                scope.corpus.sites.of(path),
            )
            by_edition[title, site.content, edition.name].append(path)
    for (title, *_), paths in by_edition.items():
        if len(paths) > 1 and title not in FOLDER_PAGE_NAMES:
            for path in paths:
                other = paths[1] if path == paths[0] else paths[0]
                more = f" and {len(paths) - 2:,} more" if len(paths) > 2 else ""
                yield Fault(
                    path,
                    pages[path].title_line,
                    f'The title "{pages[path].title}" is also that of {other}{more}.',
                )


def _case_mismatch(scope: Scope) -> Iterator[Fault]:
    for each in scope.links.doubtful:
        if each.target.is_miscased:
            message = f"{_shown(each.link)} differs in case from {each.target.path}, so it breaks on Linux."
            yield Fault(each.source, each.link.line, message, rewritten(scope.corpus, each, each.target.path))


def _unreachable(scope: Scope) -> Iterator[Fault]:
    corpus = scope.corpus
    for path in scope.ordinary_pages if corpus.entry_pages else ():
        if path not in corpus.depths and path in scope.linked_pages:
            yield Fault(path, 1, f"No chain of links leads here from {corpus.entry_pages[0]}.")


def _dead_end(scope: Scope) -> Iterator[Fault]:
    linking = frozenset(scope.corpus.link_tables.outlinks)
    return (
        Fault(path, 1, "This page links to no other.")
        for path in scope.paths
        if path not in linking and not is_housekeeping(path)
    )


def _unlinked_mention(scope: Scope) -> Iterator[Fault]:
    corpus, tables = scope.corpus, scope.mentions.tables
    pages = {
        name: meaning.nodes[0]
        for name, meaning in tables.meanings.items()
        if 0 < meaning.uses <= GENERIC_NAME_USES and meaning.nodes[0] in corpus.pages
    }
    for path in scope.paths:
        if named := [
            (name, line) for name, line in (tables.mentions.get(path) or {}).items() if name in pages
        ]:
            linked = {path, *(link.path for link in corpus.outlinks(path))}
            for name, line in named:
                if pages[name] not in linked:
                    linked.add(pages[name])
                    yield Fault(
                        path, line, f'"{name}" is mentioned, but its page is never linked.', pages[name]
                    )


def _unused_term(scope: Scope) -> Iterator[Fault]:
    corpus, mentions = scope.corpus, scope.mentions

    @cache
    def is_used(name: str, glossary: str) -> bool:
        def is_elsewhere(paths: Iterable[str]) -> bool:
            return any(path != glossary and not is_housekeeping(path) for path in paths)

        as_spelt = mentions.tables.mentioners.get(name_key(name)) or ()
        return is_elsewhere(as_spelt) or is_elsewhere(mentions.pages_saying(name))

    for term in corpus.terms.all:
        if not any(is_used(name, term.path) for name in term.names):
            yield Fault(
                term.path,
                term.line,
                f'No other page uses the term "{term.name}". {corpus.unread_note}'.strip(),
            )


class Rule(NamedTuple):
    level: Level
    check: Callable[[Scope], Iterator[Fault]]
    level_with_sidebar: Level | None = None
    """Its level where a site generator lists every page anyway."""
    reads_mentions: bool = False
    """Mentions are found in indexing, so as a note it runs only when notes are asked for."""


RULES = {
    "broken-link": Rule("error", _broken_link),
    "broken-anchor": Rule("error", _broken_anchor),
    "unreadable": Rule("error", _unreadable),
    "orphan": Rule("warning", _orphan, level_with_sidebar="note"),
    "index-only": Rule("warning", _index_only, level_with_sidebar="note"),
    "ambiguous-link": Rule("warning", _ambiguous_link),
    "unknown-links": Rule("warning", _unknown_links),
    "few-links": Rule("warning", _few_links),
    "frontmatter": Rule("warning", _frontmatter),
    "duplicate-title": Rule("warning", _duplicate_title),
    "unused-exclude": Rule("warning", _unused_exclude),
    "case-mismatch": Rule("warning", _case_mismatch),
    "stale-page": Rule("warning", upkeep.stale_page),
    "missing-source": Rule("warning", upkeep.missing_source),
    "not-in-index": Rule("warning", upkeep.not_in_index),
    "uncited-source": Rule("note", upkeep.uncited_source),
    "odd-property": Rule("note", odd_property),
    "unreachable": Rule("note", _unreachable),
    "dead-end": Rule("note", _dead_end),
    "unlinked-mention": Rule("note", _unlinked_mention, reads_mentions=True),
    "unused-term": Rule("note", _unused_term, reads_mentions=True),
}
