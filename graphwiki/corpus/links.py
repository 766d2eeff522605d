"""Bringing the tables of links in step with changed pages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import attrgetter

from graphwiki.corpus.changes import Changes
from graphwiki.corpus.citations import sources_cited
from graphwiki.corpus.tables import LinkTables, PageLink, PageTables
from graphwiki.links.directory import link_key
from graphwiki.links.resolver import Resolver
from graphwiki.model import Link, LinkStyle, Page, Wiring, is_housekeeping, is_navigation, is_under
from graphwiki.tables.groups import Regrouping
from graphwiki.tables.packs import Shelf

_LINK_TEXTS_KEPT = 100


def resolve_outlinks(source: str, links: Iterable[Link], resolver: Resolver) -> tuple[PageLink, ...]:
    found: dict[str, list[Link]] = {}
    for link in links:
        if link.target[:1] != "#" and (path := resolver.page_at(source, link)) and path != source:
            found.setdefault(path, []).append(link)
    return tuple([_joined(path, each) for path, each in found.items()])


def _joined(path: str, links: list[Link]) -> PageLink:
    if len(links) == 1:
        is_related = links[0].style is LinkStyle.RELATED
        return PageLink(path, is_related, not is_related, links[0].text)
    are_related = [link.style is LinkStyle.RELATED for link in links]
    texts = dict.fromkeys([link.text for link in links if link.text])
    return PageLink(path, any(are_related), not all(are_related), "\n".join(texts))


def link_text(backlinks: Iterable[PageLink]) -> str:
    """What other pages call a page."""
    return "\n".join([link.text for link in backlinks if link.text][:_LINK_TEXTS_KEPT])


def update_links(
    old: LinkTables,
    old_pages: PageTables,
    pages: PageTables,
    changes: Changes,
    resolver: Resolver,
    shelf: Shelf,
) -> tuple[LinkTables, Changes]:
    """The new tables, and the changes with what they did to the links."""
    in_doubt = {path for key in changes.link_keys for path in old.linkers.get(key) or ()}
    linkers, citers = Regrouping(), Regrouping()
    citations: dict[str, tuple[str, ...] | None] = {}
    outlinks: dict[str, tuple[PageLink, ...] | None] = {}
    incoming: dict[str, dict[str, PageLink | None]] = defaultdict(dict)
    index_pages: dict[str, bool | None] = {}
    relinked: set[str] = set()
    for path in sorted(in_doubt | changes.paths):
        wiring, page = pages.wirings.get(path), changes.after.get(path) or pages.pages.get(path)
        linkers.move(path, _link_keys(old_pages.wirings.get(path)), _link_keys(wiring))
        before, after = (
            old.outlinks.get(path) or (),
            resolve_outlinks(path, wiring.links, resolver) if wiring else (),
        )
        if before != after:
            outlinks[path] = after or None
            for target, link in _changed_backlinks(path, before, after):
                incoming[target][path] = link
        cited = sources_cited(path, wiring.links, resolver) if wiring and not is_housekeeping(path) else ()
        if cited != (cited_before := old.citations.get(path) or ()):
            citations[path] = cited or None
            citers.move(path, cited_before, cited)
        is_index = page is not None and _is_index_page(page, after)
        if is_index != (path in old.index_pages):
            index_pages[path] = is_index or None
            relinked.update([path, *(link.path for link in after)])

    backlinks: dict[str, tuple[PageLink, ...] | None] = {}
    retitled = set()
    for target, links in incoming.items():
        before = old.backlinks.get(target) or ()
        kept = (link for link in before if link.path not in links)
        after = tuple(sorted([*kept, *filter(None, links.values())], key=attrgetter("path")))
        backlinks[target] = after or None
        if target not in changes.after and link_text(before) != link_text(after):
            retitled.add(target)
    tables = LinkTables(
        old.outlinks.updated(outlinks, shelf),
        old.backlinks.updated(backlinks, shelf),
        linkers.applied_to(old.linkers, shelf),
        old.index_pages.updated(index_pages, shelf),
        old.citations.updated(citations, shelf),
        citers.applied_to(old.citers, shelf),
    )
    relinked.update(outlinks, backlinks)
    return tables, replace(
        changes, relinked=frozenset(relinked), retitled=frozenset(retitled - changes.removed)
    )


def _link_keys(wiring: Wiring | None) -> list[str]:
    links = wiring.links if wiring else ()
    return [link_key(link.target.partition("#")[0]) for link in links if link.target[:1] != "#"]


def _changed_backlinks(
    source: str, before: tuple[PageLink, ...], after: tuple[PageLink, ...]
) -> Iterator[tuple[str, PageLink | None]]:
    """Each page that `source` now links to differently, with its backlink if it still has one."""
    if not is_housekeeping(source):
        old = {link.path: link for link in before}
        for link in after:
            if not old or old.pop(link.path, None) != link:
                yield link.path, PageLink(source, link.is_related, link.is_in_body, link.text)
        yield from ((path, None) for path in old)


def _is_index_page(page: Page, outlinks: tuple[PageLink, ...]) -> bool:
    """A navigation file, or a page that is mostly a list of links into its own folder."""
    if page.is_link_list and sum(is_under(link.path, page.folder) for link in outlinks) * 2 > len(outlinks):
        return True
    return is_navigation(page.path)
