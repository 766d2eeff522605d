"""Links of one form that fail wholesale: a convention that is not known, and not so many faults."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphwiki.corpus.corpus import Corpus
from graphwiki.model import BY_NAME, Link, LinkStyle, file_stem, is_page_name

if TYPE_CHECKING:
    from graphwiki.lint.link_check import CheckedLink

_FEWEST_LINKS = 10
_FEWEST_PAGES = 2
_FEWEST_TARGETS = 5
_FAILING_SHARE = 0.9
_SUFFIX = re.compile(r"\.[A-Za-z]\w{0,6}$")


def may_be_conventional(link: Link) -> bool:
    """A wikilink, a fragment and a relative path to a Markdown file mean the same everywhere."""
    if link.style is LinkStyle.MARKDOWN:
        return link.target[:1] == "/" or not (".md" in link.target or link.target[:1] == "#")
    return link.style not in BY_NAME and link.style is not LinkStyle.NAVIGATION


def _forms(link: Link, has_hooks: bool) -> Iterator[str]:
    """The widest first."""
    path = link.target.partition("#")[0].partition("?")[0]
    suffix = found[0].lower() if (found := _SUFFIX.search(path)) else ""
    if link.style is LinkStyle.OWN_URL:
        yield "full URLs of the site itself"
    elif link.style in (LinkStyle.ID, LinkStyle.INCLUDE, LinkStyle.REF):
        yield f"{link.style.name.lower()} references"
    elif link.style is LinkStyle.MARKDOWN and path:
        kind = f"that end in {suffix}" if suffix else "with no suffix"
        if path.startswith("/"):
            yield f"links from the root {kind}"
            yield f"links under /{path.split('/')[1]}"
        elif has_hooks and path.isalpha():
            yield f'links to "{path}"'
        elif not is_page_name(path):
            yield f"relative links {kind}"


def _are_widespread(links: "list[CheckedLink]") -> bool:
    return len(links) >= _FEWEST_LINKS and len({each.source for each in links}) >= _FEWEST_PAGES


def from_another_folder(corpus: Corpus, broken: "list[CheckedLink]") -> "list[CheckedLink]":
    """Paths that are written from the top, as some tools want, if nearly all those in subfolders are."""

    def is_bare_path(source: str, link: Link) -> bool:
        path = link.target.partition("#")[0]
        is_bare = link.style is LinkStyle.MARKDOWN and is_page_name(path) and path[0] not in "./"
        return is_bare and "/" in source and corpus.sites.of(source) is corpus.sites.rest

    def fits_elsewhere(path: str) -> bool:
        return any(f"/{each}".endswith(f"/{path}") for each in corpus.directory.files_named(file_stem(path)))

    links = [
        each
        for each in broken
        if is_bare_path(each.source, each.link) and fits_elsewhere(each.link.target.partition("#")[0])
    ]
    if not _are_widespread(links):
        return []
    total = sum(
        is_bare_path(source, link) for source, wiring in corpus.wirings.items() for link in wiring.links
    )
    return links if len(links) >= _FAILING_SHARE * total else []


def unknown_forms(
    corpus: Corpus, broken: "list[CheckedLink]", every: list[tuple[str, Link]]
) -> "dict[tuple[str, str], list[CheckedLink]]":
    """Those of all the wiki's broken links that are of such a form, by website and form.

    `every` has each link that `may_be_conventional`, with its page.
    """

    def forms(source: str, link: Link) -> list[tuple[str, str]]:
        site = corpus.sites.of(source)
        return [(f"{site.dialect.name} {site.top}", form) for form in _forms(link, site.dialect.link_hooks)]

    failing: dict[tuple[str, str], list[CheckedLink]] = defaultdict(list)
    for each in broken:
        for form in forms(each.source, each.link):
            failing[form].append(each)
    suspects = {
        form
        for form, links in failing.items()
        if _are_widespread(links)
        and (
            form[1].endswith('"')
            or len({each.link.target.partition("#")[0] for each in links}) >= _FEWEST_TARGETS
        )
    }
    totals = Counter(form for source, link in (every if suspects else ()) for form in forms(source, link))
    unknown: dict[tuple[str, str], list[CheckedLink]] = defaultdict(list)
    for each in broken if suspects else ():
        own = (form for form in forms(each.source, each.link) if form in suspects)
        if first := next((form for form in own if len(failing[form]) >= _FAILING_SHARE * totals[form]), None):
            unknown[first].append(each)
    return {form: links for form, links in unknown.items() if len(links) >= _FEWEST_LINKS}
