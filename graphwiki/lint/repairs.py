"""What a link that does not work was meant to be."""

import posixpath
import re
from collections.abc import Sequence
from functools import cache
from urllib.parse import quote, unquote

from msgspec.structs import replace

from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.editions import edition_of
from graphwiki.links.anchors import fragment_of
from graphwiki.lint.link_check import CheckedLink
from graphwiki.lint.unbuilt import why_dead
from graphwiki.model import (
    FOLDER_PAGE_NAMES,
    LinkStyle,
    file_stem,
    folder_of,
    is_page_name,
    is_under,
    without_suffix,
)
from graphwiki.suggest import Suggester
from graphwiki.text import folded

_MOST_NAMESAKES = 50
_MOST_ANCHORS_SCANNED = 200


class Repairs:
    """A wiki tends to repeat its faults, so what is worked out for one is kept for the next."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._anchors = corpus.anchor_finder()
        self._files_like = cache(self._find_files_like)
        self._anchors_of = cache(self._gather_anchors)

    def meant_link(self, checked: CheckedLink) -> str | None:
        """The link to the one file that it can have meant, if such a link would work."""
        corpus, (source, link, target, cause) = self._corpus, checked
        if link.style in (LinkStyle.ID, LinkStyle.NAVIGATION, LinkStyle.OWN_URL, LinkStyle.INCLUDE):
            return None
        meant = target.path if cause else self._meant_file(checked)
        if not meant:
            return None
        repaired = replace(link, target=rewritten(corpus, checked, meant))
        found = corpus.resolver.resolve(source, repaired)
        if found.path != meant or (
            cause and why_dead(corpus, source, repaired, found, corpus.sites.of(source))
        ):
            return None
        has_anchor = meant not in corpus.pages or self._anchors.exists(source, repaired, meant) is not False
        return repaired.target if has_anchor else None

    def _meant_file(self, checked: CheckedLink) -> str | None:
        """A file that has moved, or one in the folder that the link names with nearly its name."""
        sites, source = self._corpus.sites, checked.source
        *folders, name = (
            unquote(checked.link.target.partition("#")[0].partition("?")[0])
            .replace("\\", "/")
            .rstrip("/")
            .split("/")
        )
        named = [folded(folder) for folder in folders if folder.strip(".")]
        site, language = sites.of(source), self._edition_name(source)
        namesakes, similar = self._files_like(name)
        fitting = [
            path
            for path in namesakes or similar
            if path != source
            and (
                path not in self._corpus.pages
                or (sites.of(path) is site and self._edition_name(path) in (language, "the original"))
            )
        ]
        # A name that files commonly have is no evidence unless the folder agrees too.
        in_folder = [
            path for path in fitting if named and named[-1] in folded(self._address(path)).split("/")
        ]
        if in_folder or (named and (not namesakes or file_stem(name).lower() in FOLDER_PAGE_NAMES)):
            fitting = in_folder
        if len(fitting) > 1:
            fitting = [path for path in fitting if folder_of(path) == folder_of(source)]
        return fitting[0] if len(fitting) == 1 else None

    def _edition_name(self, path: str) -> str:
        return edition_of(path, self._corpus.sites, self._corpus.directory).name

    def _address(self, path: str) -> str:
        page = self._corpus.pages.get(path)
        return "/".join([folder_of(path), *(page.routes[:1] if page else ())])

    def _find_files_like(self, name: str) -> tuple[Sequence[str], Sequence[str]]:
        directory = self._corpus.directory
        if namesakes := directory.files_named(file_stem(name.removesuffix(".html"))):
            return namesakes if len(namesakes) <= _MOST_NAMESAKES else (), ()
        is_page = is_page_name(name) or "." not in name[-5:] or name.endswith(".html")
        similar = directory.similar_pages(name, 1, partial=False) if is_page else []
        # With another number it is another page, however alike the rest is.
        return (), [
            path
            for path in similar
            if re.findall(r"\d+", file_stem(path)) == re.findall(r"\d+", name) or not re.search(r"\d", name)
        ]

    def meant_anchor(self, checked: CheckedLink) -> str | None:
        """The link with the nearest heading of the page that it points to."""
        link, fragment = checked.link, fragment_of(checked.link)
        known = self._anchors_of(
            checked.target.path,
            link.style in (LinkStyle.WIKI, LinkStyle.PROPERTY) and not fragment.startswith("^"),
        )
        near = known.nearest(fragment.rpartition("#")[2], 1, partial=len(known) <= _MOST_ANCHORS_SCANNED)
        return f"{link.target.partition('#')[0]}#{near[0]}" if near else None

    def _gather_anchors(self, path: str, by_text: bool) -> Suggester:
        wiring = self._corpus.wirings[path]
        known = [heading.text for heading in wiring.headings] if by_text else wiring.anchors
        return Suggester((name, name) for name in known)


def rewritten(corpus: Corpus, checked: CheckedLink, path: str) -> str:
    """The link, in the style that it was written in, but to `path`."""
    source, link = checked.source, checked.link
    written, hash_, fragment = link.target.partition("#")
    page, dialect = corpus.pages.get(path), corpus.sites.of(source).dialect
    if link.style != LinkStyle.MARKDOWN:
        is_bare = "/" not in written and len(corpus.directory.files_named(file_stem(path))) == 1
        name = path.rpartition("/")[2] if is_bare else path
        return (name if is_page_name(written) else without_suffix(name)) + hash_ + fragment
    site = corpus.sites.of(source)
    is_url = dialect.links_are_urls and (not is_page_name(written) or dialect.file_links == "are dead")
    if is_url and page and page.routes:
        route = "/" + page.routes[0]
        if written.startswith("/") or not written.endswith(".html"):
            target = route.removeprefix(site.root_path) if dialect.adds_base else route
        else:
            target = posixpath.relpath(route, "/" + folder_of((corpus.pages[source].routes or ("",))[0]))
    elif written.startswith("/") and not dialect.links_are_urls:
        target = "/" + path
    elif written.startswith("/") and dialect.file_links == "work":
        own = corpus.sites.of(path)
        target = f"{own.base if is_under(written, own.base) else ''}/{corpus.sites.in_content(path)}"
    else:
        target = posixpath.relpath("/" + path, "/" + folder_of(source))
    return "".join(quote(letter) if letter in " ()%#?" else letter for letter in target) + hash_ + fragment
