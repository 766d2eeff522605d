"""Replies about the wiki as a whole: the overview, the entities map, `info` and `gaps`."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from graphwiki import limits
from graphwiki.errors import GraphwikiError
from graphwiki.querylog import Gaps
from graphwiki.replies.budget import call, cut, link, size, taken
from graphwiki.replies.pages import warning
from graphwiki.results.pages import Info
from graphwiki.text import clipped, counted, inline
from graphwiki.wiki import Wiki

_AUTHORED_BYTES = 18_000
_AUTHORED_MAP = "architecture/entities-map.md"
_CENTRAL_PAGES = 12
_MAP_CLUSTERS = 10
_MAP_PAGES_PER_CLUSTER = 4
_MAP_EDGES_PER_PAGE = 2
_ITEMS_SHOWN = 8


def _counts(counts: Mapping[str, int], most: int) -> str:
    shown = ", ".join(
        f"{clipped(name, 80) or '(top)'} ({count:,})" for name, count in islice(counts.items(), most)
    )
    return shown + (f" and {len(counts) - most:,} more" if len(counts) > most else "")


def _size(wiki: Wiki, info: Info) -> str:
    pages, links = counted(info.pages, "page"), counted(info.links, "link")
    size = f"{pages}, {links} between them, {counted(info.terms, 'glossary term')}."
    folders = inline("".join(f" Source files are in {folder}/." for folder in info.source_folders))
    sources = f" {counted(info.sources, 'source')}, {counted(info.stale_pages, 'stale page')}.{folders}"
    return f"{size}{sources * bool(info.sources or info.stale_pages)} {wiki.corpus.history_note}".rstrip()


def _authored(wiki: Wiki, path: str | None) -> str:
    """A page that the wiki's authors wrote for the purpose, if there is one."""
    with suppress(GraphwikiError):
        document = wiki.page(path or "")
        text = cut(document.shown, _AUTHORED_BYTES)
        rest = call("get_wiki_page", path=document.path, offset=len(text))
        return (
            warning(document)
            + text.rstrip()
            + ("" if text == document.shown else f"\n\n[Cut. Go on with {rest}.]")
            + "\n\n---"
        )
    return ""


def overview(wiki: Wiki) -> str:
    info = wiki.info()
    central = [
        f"- {link(page.title, page.path, wiki.marks(page.path))}: {clipped(page.summary, 120)}"
        for page in wiki.connectivity.most_central(_CENTRAL_PAGES)
    ]
    paragraphs = [
        f"# {info.name}",
        cut(wiki.settings.instructions, 4_000),
        _authored(wiki, info.index_page),
        f"{_size(wiki, info)} {wiki.unread_note}".strip(),
        f"## Pages by section\n{_counts(info.sections, 60)}",
        info.tags and f"## Tags\n{_counts(info.tags, 30)}",
        info.properties and f"## Properties, to filter and sort by\n{_counts(info.properties, 30)}",
        central and "\n".join(["## Central pages", *central]),
    ]
    return "\n\n".join(str(paragraph) for paragraph in paragraphs if paragraph)


def entities_map(wiki: Wiki) -> str:
    from graphwiki.graph.export import mermaid

    connectivity = wiki.connectivity
    clusters = connectivity.clusters[:_MAP_CLUSTERS]
    head = [_authored(wiki, _AUTHORED_MAP), f"# {wiki.name}: the map that its links and mentions give"]
    if not clusters:
        return "\n\n".join(
            [*filter(None, head), "No page links to or mentions another, so there is nothing to map yet."]
        )
    leaders = {cluster.name: cluster.pages[:_MAP_PAGES_PER_CLUSTER] for cluster in clusters}
    pages = {path: connectivity.describe(path) for paths in leaders.values() for path in paths}
    edges = connectivity.strongest_edges(
        [path for paths in leaders.values() for path in paths], _MAP_EDGES_PER_PAGE
    )
    diagram = mermaid(
        {name: {path: pages[path].title for path in paths} for name, paths in leaders.items()}, edges
    )
    head += [
        f"The leading pages of the largest clusters ({len(clusters)} of {len(connectivity.clusters):,}). "
        "A thick arrow is a related entry, a thin one a link, a dotted one a mention.",
        f"```mermaid\n{diagram}\n```",
    ]
    cluster_links = connectivity.cluster_links
    blocks = []
    for cluster in clusters:
        lines = [f"## {inline(cluster.name)} ({counted(cluster.size, 'page')})"]
        for path in leaders[cluster.name]:
            targets = ", ".join(pages[target].title for source, target, _ in edges if source == path)
            about = [clipped(pages[path].summary, 120), f"Points to: {targets}." if targets else ""]
            page = link(pages[path].title, path, wiki.marks(path))
            lines.append(f"- {page}: {' '.join(filter(None, about))}".removesuffix(": "))
        if near := cluster_links.get(cluster.name):
            nearest = "; ".join(f"{inline(name)} ({count:,})" for name, count in near.most_common(3))
            lines.append(f"Most edges to: {nearest}.")
        blocks.append("\n".join(lines))
    room = limits.REPLY_BYTES - sum(map(size, head))
    return "\n\n".join([*filter(None, head), *taken(blocks, room)])


def _listed(title: str, lines: Iterable[str], total: int) -> str:
    shown = [f"  {inline(line)}" for line in islice(lines, _ITEMS_SHOWN)]
    more = [f"  and {total - len(shown):,} more"] if total > len(shown) else []
    return "\n".join([f"{title}:" if shown else f"{title}: none", *shown, *more])


def info(wiki: Wiki) -> str:
    facts, shape = wiki.info(), wiki.connectivity
    clicks = counted(max(shape.depths.values(), default=0), "click")
    depth = f"{counted(len(shape.depths), 'page')} within {clicks} of {facts.index_page}"
    lines = [
        f"{facts.name} ({facts.root})",
        _size(wiki, facts),
        f"Language: {facts.language} ({'by its settings' if wiki.settings.language else 'by its text'})",
        f"Dialect: {facts.dialect} ({facts.dialect_reason})",
        *(
            f"{title}: {_counts(counts, 12)}"
            for title, counts in (
                ("Sections", facts.sections),
                ("Types", facts.types),
                ("Tags", facts.tags),
                ("Properties", facts.properties),
            )
            if counts
        ),
        f"Depth: {depth if facts.index_page else 'there is no index page to count from'}",
        *[
            "Links into the raw folder beside the wiki are unchecked. To read it, pass --sources "
            + str(Path(facts.root).parent / "raw")
        ]
        * facts.has_unseen_sources,
        *(f'The exclude "{pattern}" matches nothing.' for pattern in facts.unused_excludes),
    ]
    lists = [
        _listed("Skipped", (f"{path}: {why}" for path, why in facts.skipped.items()), len(facts.skipped)),
        _listed(
            "Unreadable", (f"{path}: {why}" for path, why in facts.unreadable.items()), len(facts.unreadable)
        ),
        _listed(
            "Central pages",
            (
                f"{each.path} ({counted(each.backlinks, 'backlink')})"
                for each in shape.most_central(_ITEMS_SHOWN)
            ),
            0,
        ),
        _listed(
            "Clusters",
            (f"{each.name} ({counted(each.size, 'page')})" for each in shape.clusters),
            len(shape.clusters),
        ),
        _listed("Bridges", (f"{each.path} joins {' / '.join(each.joins[:2])}" for each in shape.bridges), 0),
        _listed(
            "Islands",
            (f"{each.pages[0]} ({counted(each.size, 'page')})" for each in shape.islands),
            len(shape.islands),
        ),
        _listed(
            "Links worth adding",
            (f"{each.source} → {each.target}: {each.why}" for each in shape.missing_links),
            0,
        ),
    ]
    return "\n\n".join(["\n".join(map(inline, lines)), *lists])


def gaps(found: Gaps) -> str:
    tables = {
        "Asked most": found.most_asked,
        "Not answered": found.unanswered,
        "Words that no page has": found.missing_words,
    }
    blocks = [
        "\n".join(
            [f"## {title}", *([f"{count:>5}  {clipped(text, 150)}" for text, count in rows] or ["None."])]
        )
        for title, rows in tables.items()
    ]
    skipped = f" ({counted(found.skipped_lines, 'damaged line')} skipped)" if found.skipped_lines else ""
    return "\n\n".join([f"Queries logged: {found.queries:,}{skipped}", *blocks])
