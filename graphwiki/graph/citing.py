"""The pages that cite a source, or that have a URL anywhere in them."""

import re

from graphwiki.corpus.citations import is_url, source_of, url_key
from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.lookup import pages_called
from graphwiki.corpus.sources import citing_pages, sources_called
from graphwiki.dialects.sources import without_steps
from graphwiki.errors import NotFoundError
from graphwiki.graph.evidence import Evidence
from graphwiki.graph.linking import relation
from graphwiki.model import Link, LinkStyle, is_under, without_suffix
from graphwiki.results.graph import Relation, Relations
from graphwiki.text import lines_of

_URL_IN_TEXT = re.compile(
    r"""https?://(?:[^\s<>"'`()\[\]]|\([^\s()]*+\))*[^\s<>"'`()\[\].,;:!?*](?:\([^\s()]*+\))?"""
)


def pages_citing(corpus: Corpus, name: str, part: range) -> Relations | None:
    """None if the name is neither a source nor a URL, or is a page's.

    Raises:
        NotFoundError: It fits several sources.
    """
    if not re.search(r"[./\\:]", name) or pages_called(corpus, name):
        return None
    names, is_address = sources_called(corpus, name), "://" in name and not name.startswith("wiki://")
    if not (names or is_address):
        return None
    if not is_url(name) and len({without_suffix(without_steps(each)) for each in names}) > 1:
        raise NotFoundError(f'"{name}" fits {len(names)} sources, so give a path.', names[:20])
    links = {
        path: [link for link in corpus.wirings[path].links if _cites(corpus, path, link, names)]
        for path in sorted({path for each in names for path in citing_pages(corpus, each)})
    }
    citing = set(links)
    for path, lines in _lines_with_url(corpus, name).items() if is_address else ():
        links.setdefault(path, []).extend(Link(name, LinkStyle.MARKDOWN, line) for line in lines)
    evidence, paths = Evidence(corpus), list(links)

    def row(path: str) -> Relation:
        found = evidence.of_links(path, links[path]) or evidence.of_line(path, links[path][-1].line)
        return relation(
            corpus, path, "in", "cites it" if path in citing else "links to it", found, links[path]
        )

    subject = f"the URL {name}" if is_address else f"the source {names[0]}"
    return Relations(
        map(row, paths[part.start : part.stop]), len(paths), subject, len(paths[part.stop :]), []
    )


def _cites(corpus: Corpus, path: str, link: Link, names: list[str]) -> bool:
    source = source_of(path, link, corpus.resolver)
    return bool(source) and any(is_under(name, source) for name in names)


def _lines_with_url(corpus: Corpus, url: str) -> dict[str, list[int]]:
    key = url_key(url)
    # The URL's last plain word is in every spelling of it, and rules out most files at once.
    word = [b"://", *re.findall(rb"[A-Za-z0-9]{3,}", key.partition("/")[2].encode())][-1]
    found = {
        path: [
            number
            for number, line in enumerate(lines_of(text.decode()), 1)
            if word.decode() in line and key in map(url_key, _URL_IN_TEXT.findall(line))
        ]
        for path, text in corpus.page_tables.texts.items()
        if word in text
    }
    return {path: lines for path, lines in found.items() if lines}
