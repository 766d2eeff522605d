"""What a link that does not work was meant to be."""

import posixpath
from functools import cache
from urllib.parse import quote, unquote

from graphwiki.corpus.corpus import Corpus
from graphwiki.links.anchors import fragment_of
from graphwiki.lint.link_check import CheckedLink
from graphwiki.model import LinkStyle, file_stem, folder_of, is_page_name, without_suffix
from graphwiki.suggest import Suggester

_MOST_NAMESAKES = 6
_MOST_ANCHORS_SCANNED = 200


class Repairs:
    """A wiki tends to repeat its faults, so what is worked out for one is kept for the next."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._files_like = cache(self._find_files_like)
        self._anchors_of = cache(self._gather_anchors)

    def meant_link(self, checked: CheckedLink) -> str | None:
        """The link to a file of the same name that has moved, else to a page with nearly that name."""
        written = unquote(checked.link.target.partition("#")[0].partition("?")[0])
        candidates = self._files_like(written.replace("\\", "/").rstrip("/").rpartition("/")[2])
        others = [path for path in candidates if path != checked.source]
        closest = max(
            others, key=lambda path: len(posixpath.commonprefix([path, checked.source])), default=None
        )
        return rewritten(self._corpus, checked, closest) if closest else None

    def _find_files_like(self, name: str) -> list[str]:
        directory = self._corpus.directory
        if namesakes := directory.files_named(file_stem(name.removesuffix(".html"))):
            return list(namesakes) if len(namesakes) <= _MOST_NAMESAKES else []
        is_page = is_page_name(name) or "." not in name[-5:] or name.endswith(".html")
        return directory.similar_pages(name, 1, partial=False) if is_page else []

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
    source, link, _ = checked
    written, hash_, fragment = link.target.partition("#")
    page, dialect = corpus.pages.get(path), corpus.site.dialect
    if link.style != LinkStyle.MARKDOWN:
        is_bare = "/" not in written and len(corpus.directory.files_named(file_stem(path))) == 1
        name = path.rpartition("/")[2] if is_bare else path
        return (name if is_page_name(written) else without_suffix(name)) + hash_ + fragment
    if (
        dialect.links_are_urls
        and page
        and page.routes
        and not is_page_name(written)
        and not written.endswith(".html")
    ):
        target = f"{dialect.base}/{page.routes[0]}"
    elif written.startswith("/") and not dialect.links_are_urls:
        target = "/" + path
    else:
        target = posixpath.relpath("/" + path, "/" + folder_of(source))
    return "".join(quote(letter) if letter in " ()%#?" else letter for letter in target) + hash_ + fragment
