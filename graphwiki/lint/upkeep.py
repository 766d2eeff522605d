"""The rules for a wiki that is compiled from sources: what is stale, missing, uncited or unlisted."""

from collections.abc import Iterator

from graphwiki.corpus.citations import is_url, source_of
from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.sources import citing_pages, is_material
from graphwiki.links.target import Target, Verdict
from graphwiki.lint.beyond import Beyond
from graphwiki.lint.scope import Fault, Scope
from graphwiki.model import Link, LinkStyle, folder_of, is_navigation, is_under
from graphwiki.suggest import Suggester
from graphwiki.text import clipped

_FEWEST_PAGES_LISTED = 7
_NEARLY_ALL = 0.85


def stale_page(scope: Scope) -> Iterator[Fault]:
    corpus = scope.corpus
    for path, stale in corpus.stale_pages(scope.under).items():
        if stale.source:
            links = (
                link
                for link in corpus.wirings[path].links
                if is_under(stale.source, source_of(path, link, corpus.resolver) or "/")
            )
            after = f"after the page did on {stale.page_date}"
            message = f"Its source {stale.source} changed on {stale.source_date}, {after}."
            yield Fault(path, next(links).line, message)
        else:
            yield Fault(
                path,
                corpus.line_of_property(path, "stale_after"),
                f"Its stale_after, {stale.page_date}, has passed.",
            )


def missing_source(scope: Scope) -> Iterator[Fault]:
    corpus, listing = scope.corpus, scope.corpus.directory.listing
    unseen = (
        pages
        for name, pages in corpus.link_tables.citers.items()
        if name not in listing.other_files and name not in listing.pages and not is_url(name)
    )
    beyond, names = Beyond(corpus), None
    for path in sorted({path for pages in unseen for path in pages}):
        for link in corpus.wirings[path].links:
            if link.is_citation and not is_url(link.target) and source_of(path, link, corpus.resolver):
                target = corpus.resolver.resolve(path, link)
                if (
                    _should_be_seen(corpus, link, target)
                    and beyond.verdict(corpus.sites.of(path), target) is Verdict.BROKEN
                ):
                    names = names or Suggester(
                        (each.rpartition("/")[2], each) for each in corpus.source_files
                    )
                    near = names.nearest(link.target.rpartition("/")[2], 2, partial=False)
                    message = f'The source "{clipped(link.target, 200)}" is not there.'
                    yield Fault(
                        path,
                        link.line,
                        message,
                        near[0] if len(near) == 1 else None,
                        link.target,
                        link.target,
                    )


def _should_be_seen(corpus: Corpus, link: Link, target: Target) -> bool:
    """Without a sources folder, only a path into one of the wiki's own folders can be judged."""
    if target.verdict is not Verdict.BROKEN:
        return False
    if corpus.sites.sources.paths:
        return True
    folders = (folder_of(corpus.sites.path(place)) for place in target.places)
    return (
        link.style is LinkStyle.SOURCE
        and link.target[0] in "./"
        and any(folder and corpus.directory.has_folder(folder) for folder in folders)
    )


def uncited_source(scope: Scope) -> Iterator[Fault]:
    corpus, cited = scope.corpus, set(scope.corpus.link_tables.citers)
    return (
        Fault(path, 1, f"No page cites this source. {corpus.unread_note}".strip())
        for path in corpus.source_files
        if path not in cited
        and is_material(path)
        and not citing_pages(corpus, path)
        and path not in scope.withheld_sources
    )


def not_in_index(scope: Scope) -> Iterator[Fault]:
    corpus = scope.corpus
    for index in corpus.entry_pages:
        if not (is_navigation(index) or corpus.sites.of(index).dialect.has_sidebar):
            listed = _listed_by(corpus, index)
            expected = [path for path in corpus.linkable_pages if is_under(path, folder_of(index))]
            missing = [path for path in expected if path not in listed and path not in corpus.index_pages]
            count = len(expected) - len(missing)
            if count >= max(_FEWEST_PAGES_LISTED, _NEARLY_ALL * len(expected)):
                message = f"{index} lists {count:,} of the {len(expected):,} pages, but not this one."
                yield from (
                    Fault(path, 1, message)
                    for path in missing
                    if not (corpus.pages[path].is_unpublished or path in corpus.pages_with("deprecated"))
                )
                return


def _listed_by(corpus: Corpus, index: str) -> set[str]:
    """An index may leave a folder to that folder's own index."""
    listed, indexes = {index}, [index]
    for each in indexes:
        for path in {link.path for link in corpus.outlinks(each)} - listed:
            listed.add(path)
            indexes += [path] * (path in corpus.index_pages)
    return listed
