"""The notebook's pictures. Each takes a `Wiki` and returns a matplotlib figure (the `notebook` extra)."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from textwrap import fill

from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path

from graphwiki.results.graph import Hop
from graphwiki.text import counted
from graphwiki.view.figures import bars, chart, label, note
from graphwiki.view.palette import GREY, PALETTE, RED, TOP_SECTION
from graphwiki.wiki import Wiki

PROBLEMS = ("broken-link", "broken-anchor", "orphan", "index-only", "unreachable", "dead-end")
"""The lint rules on how pages are joined."""
_RING_PAGES = 40
_MOST_LEADERS = 7
_DEEPEST = 8


def _share(shown: int, total: int, which: str = "largest") -> str:
    return f" (the {shown} {which} of {total:,})" if shown < total else ""


def _title(wiki: Wiki, node: str) -> str:
    return node.removeprefix("term:") if node.startswith("term:") else wiki.connectivity.describe(node).title


def _colour(wiki: Wiki, node: str) -> str:
    shape = wiki.connectivity
    colours = dict(zip((cluster.name for cluster in shape.clusters), PALETTE, strict=False))
    return colours.get(shape.cluster_of.get(node, ""), GREY)


def sections(wiki: Wiki, limit: int = 15) -> Figure:
    """The number of pages in each of the largest sections."""
    sizes = wiki.info().sections
    rows = [(name or TOP_SECTION, size) for name, size in islice(sizes.items(), limit)]
    return bars(f"Pages by section{_share(len(rows), len(sizes))}", rows)


def depths(wiki: Wiki) -> Figure:
    """How many pages lie at each number of clicks from the index page."""
    info, reached = wiki.info(), wiki.connectivity.depths
    if not info.index_page:
        return note("There is no index page to count clicks from.")
    counts = Counter(min(depth, _DEEPEST) for depth in reached.values())
    rows = [
        (counted(depth, "click") + (" or more" if depth == _DEEPEST else ""), count)
        for depth, count in sorted(counts.items())
    ]
    return bars(
        f"Pages by clicks from {label(info.index_page, 70)}",
        [*rows, ("not reached", info.pages - len(reached))],
        [PALETTE[0]] * len(rows) + [GREY],
    )


def central(wiki: Wiki, limit: int = 12) -> Figure:
    """The pages that others link to and mention most, in their clusters' colours."""
    pages = wiki.connectivity.central[:limit]
    if not pages:
        return note("No page is central: none links to or mentions another.")
    return bars(
        "Central pages: the weight of links and mentions coming in, coloured by cluster",
        [(page.title, page.score) for page in pages],
        [_colour(wiki, page.path) for page in pages],
    )


def _ring(count: int) -> list[tuple[float, float]]:
    """Clockwise from the top, at even heights, so that level labels never meet."""
    places = []
    for side, rows in ((1, math.ceil(count / 2)), (-1, count // 2)):
        heights = (side * (1 - (2 * row + 1) / rows) for row in range(rows))
        places += [(side * math.sqrt(1 - 0.9 * height**2), height) for height in heights]
    return places


def clusters(wiki: Wiki) -> Figure:
    """The leading pages of the largest clusters in a ring, each with its two strongest edges to the rest."""
    shape = wiki.connectivity
    shown = shape.clusters[: len(PALETTE)]
    if not shown:
        return note("There are no clusters: no page links to or mentions another.")
    leaders = min(_MOST_LEADERS, _RING_PAGES // len(shown))
    paths = [path for cluster in shown for path in cluster.pages[:leaders]]
    places = dict(zip(paths, _ring(len(paths)), strict=True))
    highest = max(shape.centrality[path] for path in paths)
    title = f"Clusters{_share(len(shown), len(shape.clusters))}: their leading pages and strongest edges"
    with chart(title, 0.6 + 0.13 * len(paths) + 0.12 * len(shown)) as (figure, axes):
        for source, target, _ in shape.strongest_edges(paths, per_page=2):
            (x1, y1), (x2, y2) = places[source], places[target]
            bend = ((x1 + x2) / 4, (y1 + y2) / 4)
            curve = Path([(x1, y1), bend, (x2, y2)], [Path.MOVETO, Path.CURVE3, Path.CURVE3])
            axes.add_patch(PathPatch(curve, fill=False, color=_colour(wiki, source), alpha=0.55))
        for path, (x, y) in places.items():
            area = 25 + 150 * shape.centrality[path] / highest
            axes.scatter(x, y, s=area, color=_colour(wiki, path), zorder=2)
            text = label(_title(wiki, path), 34)
            axes.text(x + math.copysign(0.09, x), y, text, ha="left" if x > 0 else "right", va="center")
        keys = [Patch(color=colour) for colour in PALETTE[: len(shown)]]
        names = [f"{label(cluster.name, 48)} ({cluster.size:,})" for cluster in shown]
        figure.legend(keys, names, loc="outside lower center", ncols=2, frameon=False)
        axes.set(xlim=(-2.5, 2.5), ylim=(-1.05, 1.05), xticks=[], yticks=[])
    return figure


def section_links(wiki: Wiki, limit: int = 12) -> Figure:
    """A grid of the links from section to section, for those with the most links to and from others."""
    links = wiki.connectivity.section_links
    if not links:
        return note("There are no links, index pages aside.")
    crossing: Counter[str] = Counter()
    for (source, target), count in links.items():
        crossing.update({source: count, target: count} if source != target else {})
    sizes = wiki.info().sections
    if not crossing:
        rows = [(name or TOP_SECTION, count) for (name, _), count in islice(links.items(), limit)]
        share = _share(len(rows), len(sizes), "most linked")
        return bars(f"No link leaves its section. Links within each{share}", rows)
    names = sorted(sizes, key=lambda name: -crossing[name])[:limit]
    grid = [[links.get((source, target), 0) for target in names] for source in names]
    labels = [label(name or TOP_SECTION, 30) for name in names]
    title = f"Links from each row's section to each column's{_share(len(names), len(sizes), 'most linked')}"
    with chart(title, 1 + 0.36 * len(names)) as (figure, axes):
        shade = PowerNorm(0.5, vmin=0, vmax=max(map(max, grid)))
        axes.imshow(grid, cmap="Blues", norm=shade, aspect="auto")
        axes.set_xticks(range(len(names)), labels, rotation=30, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(names)), labels)
        for row, counts in enumerate(grid):
            for column, count in enumerate(counts):
                ink = "white" if shade(count) > 0.6 else "black"
                axes.text(column, row, f"{count:,}" if count else "", ha="center", va="center", color=ink)
    return figure


def sources(wiki: Wiki, limit: int = 12) -> Figure:
    """The sources that most pages cite."""
    cited = [source for source in wiki.sources() if source.pages]
    if not cited:
        return note("No page cites a source.")
    rows = [(source.name, len(source.pages)) for source in cited[:limit]]
    return bars(f"Pages that cite each source{_share(len(rows), len(cited), 'most cited')}", rows)


def problems(wiki: Wiki) -> Figure:
    """The number of findings under each rule of `PROBLEMS`, with errors in red."""
    report = wiki.lint(PROBLEMS)
    counts, errors = report.counts, {finding.rule for finding in report if finding.level == "error"}
    if not report:
        return note("No link is broken, and no page is orphaned, out of reach or a dead end.")
    return bars(
        "Broken links and poorly joined pages",
        [(rule, counts[rule]) for rule in PROBLEMS],
        [RED if rule in errors else PALETTE[1] for rule in PROBLEMS],
    )


def chains(wiki: Wiki, found: Sequence[Sequence[Hop]]) -> Figure:
    """The chains that `wiki.path` found, side by side. An arrow starts at the page that makes the edge."""
    if not found:
        return note("No chain of links or mentions joins the two.")
    longest = max(map(len, found))
    with chart("The strongest chains, the best on the left", 0.6 + 0.85 * longest) as (figure, axes):
        for column, hops in enumerate(found):
            nodes = [hops[0].source, *(hop.target for hop in hops)]
            for row, node in enumerate(nodes):
                box = {"boxstyle": "round,pad=0.4", "fc": "white", "ec": _colour(wiki, node), "lw": 2}
                text = fill(label(_title(wiki, node), 60), 32, max_lines=2, placeholder="…")
                axes.text(column, row, text, ha="center", va="center", bbox=box)
            for row, hop in enumerate(hops):
                arrow = {"arrowstyle": "<|-" if hop.is_reversed else "-|>", "color": "dimgrey"}
                axes.annotate("", (column, row + 0.74), (column, row + 0.26), arrowprops=arrow)
                axes.text(column + 0.04, row + 0.5, hop.kind, va="center", color="dimgrey")
        axes.set(xlim=(-0.5, len(found) - 0.5), ylim=(longest + 0.4, -0.4), xticks=[], yticks=[])
    return figure
