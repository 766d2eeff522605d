"""What a link that does not work was meant to be."""

import posixpath
from urllib.parse import quote, unquote

from graphwiki.links.checking import CheckedLink, fragment_of
from graphwiki.links.corpus import Corpus
from graphwiki.model import LinkStyle, file_stem, folder_of, is_page_name, without_suffix
from graphwiki.suggest import nearest
from graphwiki.text import folded

_MOST_NAMESAKES = 3


def meant_link(corpus: Corpus, checked: CheckedLink) -> str | None:
    """The link to a file of the same name that has moved, else to a page with nearly that name."""
    written = unquote(checked.link.target.partition("#")[0].partition("?")[0]).replace("\\", "/").rstrip("/")
    names = corpus.names
    candidates = names.by_file_name.get(folded(file_stem(written.removesuffix(".html"))))
    if not candidates and (is_page_name(written) or "." not in written[-5:] or written.endswith(".html")):
        candidates = names.similar_pages(written, _MOST_NAMESAKES, partial=False)
    others = [path for path in candidates or () if path != checked.source]
    if not others or len(others) > _MOST_NAMESAKES:
        return None
    closest = max(others, key=lambda path: len(posixpath.commonprefix([path, checked.source])))
    return rewritten(corpus, checked, closest)


def rewritten(corpus: Corpus, checked: CheckedLink, path: str) -> str:
    """The link, in the style that it was written in, but to `path`."""
    source, link, _ = checked
    written, hash_, fragment = link.target.partition("#")
    page, dialect = corpus.pages.get(path), corpus.site.dialect
    if link.style != LinkStyle.MARKDOWN:
        is_bare = "/" not in written and len(corpus.names.by_file_name[folded(file_stem(path))]) == 1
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


def meant_anchor(corpus: Corpus, checked: CheckedLink) -> str | None:
    """The link with the nearest heading of the page that it points to."""
    link, path = checked.link, checked.target.path
    fragment = fragment_of(link)
    by_text = link.style == LinkStyle.WIKI and not fragment.startswith("^")
    known = corpus.pages[path].headings if by_text else corpus.wiring(path).anchors
    near = nearest(fragment.rpartition("#")[2], known, 1)
    return f"{link.target.partition('#')[0]}#{near[0]}" if near else None
