"""What the explorer knows of a wiki, as plain data. Pages refer to each other by their place in `pages`."""

from collections import Counter, defaultdict
from typing import Any

from graphwiki import limits
from graphwiki.corpus.corpus import Corpus
from graphwiki.model import Page, without_suffix
from graphwiki.results.lint import LEVELS
from graphwiki.results.pages import PageInfo
from graphwiki.results.rows import as_data
from graphwiki.text import folded
from graphwiki.view.palette import GREY, PALETTE, RED, TOP_SECTION
from graphwiki.view.rendering import Renderer
from graphwiki.wiki import Wiki

MOST_PAGES_DRAWN = 2_000
"""A wiki with more opens on its clusters."""
_NOTES_PER_RULE = 1_000


def payload(wiki: Wiki, around: str | None, *, with_text: bool, is_local: bool) -> dict[str, Any]:
    """One that is not local is for sharing, and has no path of this machine and no unpublished text."""
    centre = wiki.page(around).path if around else None
    shape, corpus = wiki.connectivity, wiki.corpus
    # Logs and reports have no centrality, and come last.
    pages = sorted(wiki.pages(), key=lambda page: -shape.centrality.get(page.path, -1))
    places = {page.path: place for place, page in enumerate(pages)}
    clusters = {cluster.name: place for place, cluster in enumerate(shape.clusters)}
    edges = defaultdict(list)
    for source, target, kinds in shape.edges():
        edges[source].append((places[target], kinds))
    renderer, labels = Renderer(corpus), _labels(pages)
    readable = _readable(corpus, [*filter(None, [centre]), *places], is_local) if with_text else set()

    def described(page: PageInfo, record: Page) -> dict[str, Any]:
        headings = renderer.headings(page.path)
        is_open = is_local or not record.is_unpublished
        named = zip(headings.names, headings.anchors, strict=True) if is_open else ()
        sources = corpus.cited_by(page.path) if is_open else ()
        return {
            "path": page.path,
            "title": page.title,
            "label": labels[page.path] + "".join(f" ({mark})" for mark in record.marks),
            "aliases": record.aliases,
            "marks": page.marks,
            "summary": page.summary if is_open else "",
            "url": page.url if page.url.startswith("http") else "",
            "section": shape.section_of(page.path) or TOP_SECTION,
            "cluster": clusters.get(shape.cluster_of.get(page.path, "")),
            "tags": page.tags,
            "centrality": shape.centrality.get(page.path, 0),
            "isIndex": page.path in corpus.index_pages,
            "headings": [each for each in named if each[0] != page.title],
            "edges": edges.get(page.path, ()),
            "sources": [name for name in sources if is_local or not _may_be_a_local_path(corpus, name)],
            "text": renderer.render(page.path) if page.path in readable else None,
        }

    return {
        "around": centre,
        "folder": wiki.root.as_uri().rstrip("/") + "/" if is_local else "",
        "whyNoText": "Its text was left out of this file."
        if with_text
        else "This file was made without --with-text.",
        "mostPagesDrawn": MOST_PAGES_DRAWN,
        "colours": {"palette": PALETTE, "grey": GREY, "red": RED},
        "clusters": [
            {"name": name, "links": [clusters[other] for other, _ in links.most_common()]}
            for name, links in shape.cluster_links.items()
        ],
        "pages": list(map(described, pages, corpus.pages.values_at(list(places)))),
        **_findings(wiki),
    }


def _may_be_a_local_path(corpus: Corpus, source: str) -> bool:
    """A source that is not served may be written with its author's own folders."""
    return (
        source not in corpus.directory.listing.other_files
        and not source.startswith("http")
        and source not in corpus.pages
    )


def _readable(corpus: Corpus, paths: list[str], is_local: bool) -> set[str]:
    """As many pages as fit, the first ones first. An unpublished page's text is never shared."""
    room, chosen = limits.EXPLORER_CHARS, set()
    for page in corpus.pages.values_at(list(dict.fromkeys(paths))):
        if page.chars <= min(room, limits.EXPLORER_CHARS // 10) and (is_local or not page.is_unpublished):
            room -= page.chars
            chosen.add(page.path)
    return chosen


def _labels(pages: list[PageInfo]) -> dict[str, str]:
    """A title that several pages have is followed by as much of each one's path as tells them apart."""
    by_title, labels = defaultdict(list), {}
    for page in pages:
        by_title[folded(page.title)].append(page)
    for namesakes in by_title.values():
        parts = [without_suffix(page.path).split("/") for page in namesakes]
        shared = set(parts[0]).intersection(*parts)
        own = ["/".join(part for part in each if part not in shared) for each in parts]
        uses = Counter(own)
        for page, name in zip(namesakes, own, strict=True):
            told = name if name and uses[name] == 1 else page.path
            labels[page.path] = f"{page.title} ({told})" if len(namesakes) > 1 else page.title
    return labels


def _findings(wiki: Wiki) -> dict[str, Any]:
    counts, kept = Counter[tuple[str, str]](), []
    for finding in wiki.lint(notes=True):
        counts[kind := (finding.level, finding.rule)] += 1
        if finding.level != "note" or counts[kind] <= _NOTES_PER_RULE:
            kept.append(as_data(finding) | {"message": finding.message.replace(str(wiki.root), ".")})
    kinds = sorted(counts, key=lambda kind: (list(map(str, LEVELS)).index(kind[0]), kind[1]))
    return {
        "findings": kept,
        "findingCounts": [
            {"level": level, "rule": rule, "count": counts[level, rule]} for level, rule in kinds
        ],
    }
