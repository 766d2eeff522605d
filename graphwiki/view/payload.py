"""What the explorer knows of a wiki, as plain data. Pages refer to each other by their place in `pages`."""

from collections import defaultdict
from typing import Any

from graphwiki.view.palette import GREY, PALETTE, RED, TOP_SECTION
from graphwiki.wiki import Wiki

MOST_PAGES_DRAWN = 2_000
"""A wiki with more opens on its clusters."""
_RULES = ("broken-link", "broken-anchor", "orphan", "index-only")


def payload(wiki: Wiki, around: str | None) -> dict[str, Any]:
    centre = wiki.page(around).path if around else None
    shape = wiki.connectivity
    # Logs and reports have no centrality, and come last.
    pages = sorted(wiki.pages(), key=lambda page: -shape.centrality.get(page.path, -1))
    places = {page.path: place for place, page in enumerate(pages)}
    clusters = {cluster.name: place for place, cluster in enumerate(shape.clusters)}
    findings = defaultdict(list)
    for finding in wiki.lint(_RULES):
        findings[finding.path].append((finding.rule, finding.line, finding.message))
    index_pages, centrality, cluster_of = shape.index_pages, shape.centrality, shape.cluster_of
    headings, edges = shape.headings(), defaultdict(list)
    for source, target, kinds in shape.edges():
        edges[source].append((places[target], kinds, source in index_pages))
    return {
        "around": places.get(centre or ""),
        "mostPagesDrawn": MOST_PAGES_DRAWN,
        "colours": {"palette": PALETTE, "grey": GREY, "red": RED},
        "clusters": [
            {"name": name, "links": [(clusters[other], count) for other, count in links.most_common()]}
            for name, links in shape.cluster_links.items()
        ],
        "pages": [
            {
                "path": page.path,
                "title": page.title + "".join(f" ({mark})" for mark in page.marks),
                "summary": page.summary,
                "section": shape.section_of(page.path) or TOP_SECTION,
                "cluster": clusters.get(cluster_of.get(page.path, "")),
                "tags": page.tags,
                "centrality": centrality.get(page.path, 0),
                "headings": headings[page.path],
                "edges": edges.get(page.path, ()),
                "findings": findings.get(page.path, ()),
            }
            for page in pages
        ],
    }
