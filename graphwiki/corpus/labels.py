"""The labels under which a file can be looked up."""

from collections.abc import Iterator

from graphwiki.corpus.tables import FileKind, FileRecord, Trait
from graphwiki.dialects.sites import Sites
from graphwiki.links.directory import file_labels, page_labels, source_labels
from graphwiki.model import Page, Term, is_entry_page, is_navigation
from graphwiki.text import loose


def term_key(name: str) -> str:
    """Case, spaces and hyphens make no difference, but `C#` is not `C++`."""
    return loose(name.replace("+", "plus").replace("#", "sharp"))


def term_keys(term: Term) -> list[str]:
    return [term_key(name) for name in (*term.names, " ".join(term.names))]


def labels_of(path: str, record: FileRecord | None, page: Page | None, sites: Sites) -> Iterator[str]:
    if record is None or record.kind is FileKind.FOLDER:
        return
    if record.kind is FileKind.WITHHELD:
        yield from ("is:withheld", *record.labels)
        return
    yield from (
        source_labels(path)
        if record.kind is FileKind.OTHER and sites.sources.holds(path)
        else file_labels(path)
    )
    if record.failure:
        yield "is:unreadable"
    if record.is_locked:
        yield "is:locked"
    if page:
        yield from page_labels(page)
        yield from (f"tag:{tag}" for tag in page.tags)
        yield from (f"term:{key}" for term in page.terms for key in term_keys(term))
        if page.language:
            yield f"language:{page.language}"
        yield from (f"is:{trait}" for trait, applies in _traits(page, sites).items() if applies)


def _traits(page: Page, sites: Sites) -> dict[Trait, object]:
    path = page.path
    return {
        "terms": page.terms,
        "including": page.has_includes,
        "deprecated": page.is_deprecated,
        "expiring": page.stale_after,
        "changelog": page.is_changelog,
        "empty": page.is_empty,
        "silencing": page.ignored_lines,
        "log": page.is_log,
        "misread": page.misread,
        "entry": is_entry_page(path) or is_navigation(path) or is_entry_page(sites.in_content(path)),
    }
