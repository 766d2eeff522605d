"""The graph, or part of it, as GraphML, node-link JSON or Mermaid."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from html import escape
from typing import Any, NamedTuple

import msgspec

from graphwiki.errors import BadRequestError
from graphwiki.graph.edges import EDGE_WEIGHTS, NODE_KINDS, Edge
from graphwiki.graph.graph import Graph
from graphwiki.graph.whole import whole_graph
from graphwiki.model import Record
from graphwiki.process import paused_collector
from graphwiki.text import clipped, inline, printable

_GRAPHML_KEYS = {
    "graph": {"name": "string"},
    "node": dict.fromkeys(("kind", "title", "label", "type", "marks"), "string") | {"line": "long"},
    "edge": {"kind": "string", "kinds": "string", "weight": "double"},
}
_MERMAID_ARROWS = {"related": "==>", "link": "-->"}
_MERMAID_LABEL_CHARS = 60


class _Link(Record, frozen=True, array_like=False):
    kind: str
    kinds: tuple[str, ...]
    weight: float
    source: str
    target: str


class Selected(NamedTuple):
    """Part of the graph, with nothing but plain text in it."""

    name: str
    nodes: dict[str, dict[str, Any]]
    links: list[_Link]


@paused_collector()
def select(graph: Graph, kinds: Collection[str], around: str | None, hops: int) -> Selected:
    """The nodes and edges of the chosen kinds, within `hops` edges of `around`.

    Raises:
        BadRequestError: A kind is unknown.
    """
    if unknown := [kind for kind in kinds if kind not in NODE_KINDS and kind not in EDGE_WEIGHTS]:
        raise BadRequestError(
            f"Unknown kind {unknown[0]!r}. Nodes: {', '.join(NODE_KINDS)}. Edges: {', '.join(EDGE_WEIGHTS)}."
        )
    # "tag" names both a node and an edge, and counts as an edge only beside other edges.
    edge_kinds = set(kinds) & EDGE_WEIGHTS.keys() if set(kinds) - set(NODE_KINDS) else set(EDGE_WEIGHTS)
    node_kinds = set(kinds) & set(NODE_KINDS) if set(kinds) - EDGE_WEIGHTS.keys() else _ends_of(edge_kinds)
    nodes, edges = whole_graph(graph, with_headings="heading" in node_kinds)

    @cache
    def kept(edge: Edge) -> tuple[str, ...]:
        return tuple(kind for kind in edge.kinds if kind in edge_kinds)

    chosen = {node for node, own in nodes.items() if own["kind"] in node_kinds or node == around}
    if around:
        pairs = [
            (source, target)
            for source in chosen
            for target, edge in edges.get(source, {}).items()
            if target in chosen and kept(edge)
        ]
        chosen = _within(hops, around, pairs)
    ids = {node: inline(node) for node in sorted(chosen)}
    links = [
        _Link(own[0], own, edge.weight, source_id, ids[target])
        for source, source_id in ids.items()
        for target, edge in edges.get(source, {}).items()
        if target in ids and (own := kept(edge))
    ]
    name = printable(graph.corpus.settings.name)
    return Selected(name, {id_: _plain(nodes[node]) for node, id_ in ids.items()}, links)


def _within(hops: int, centre: str, pairs: list[tuple[str, str]]) -> set[str]:
    reached = {centre}
    for _ in range(hops):
        pairs_near = [pair for pair in pairs if (pair[0] in reached) != (pair[1] in reached)]
        if not pairs_near:
            break
        reached.update(*pairs_near)
    return reached


def _plain(node: dict[str, Any]) -> dict[str, Any]:
    own = {key: printable(value) if isinstance(value, str) else value for key, value in node.items()}
    return own | {"label": own["title"]}


def _ends_of(edge_kinds: set[str]) -> set[str]:
    ends = {"tag": "tag", "contains": "heading", "defines": "term", "cites": "source"}
    return {"page", *(ends[kind] for kind in edge_kinds if kind in ends)}


def as_graphml(part: Selected) -> str:
    """networkx's own writer takes five times as long, since it makes a tree of every element first."""

    def data(owner: str, values: Mapping[str, Any]) -> str:
        return "".join(
            [f'<data key="{owner}-{key}">{escape(str(each))}</data>' for key, each in values.items()]
        )

    @cache
    def edge_data(kinds: tuple[str, ...], weight: float) -> str:
        return data("edge", {"kind": kinds[0], "kinds": " ".join(kinds), "weight": weight})  # it has no lists

    ids = {node: escape(node) for node in part.nodes}
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(
            f'<key id="{owner}-{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>'
            for owner, keys in _GRAPHML_KEYS.items()
            for key, kind in keys.items()
        ),
        f'<graph edgedefault="directed">{data("graph", {"name": part.name})}',
        *(f'<node id="{ids[node]}">{data("node", own)}</node>' for node, own in part.nodes.items()),
        *(
            f'<edge source="{ids[link.source]}" target="{ids[link.target]}">'
            f"{edge_data(link.kinds, link.weight)}</edge>"
            for link in part.links
        ),
        "</graph></graphml>",
    ]
    return "\n".join(lines)


def as_json(part: Selected) -> str:
    """In networkx's node-link form."""
    nodes = [own | {"id": node} for node, own in part.nodes.items()]
    whole = {"directed": True, "multigraph": False, "graph": {"name": part.name}}
    return msgspec.json.encode(whole | {"nodes": nodes, "edges": part.links}).decode()


def as_mermaid(part: Selected) -> str:
    labels = {node: own["label"] for node, own in part.nodes.items()}
    return mermaid({"": labels}, ((link.source, link.target, link.kind) for link in part.links))


FORMATS = {"graphml": as_graphml, "json": as_json, "mermaid": as_mermaid}


def mermaid(groups: Mapping[str, Mapping[str, str]], edges: Iterable[tuple[str, str, str]]) -> str:
    """A flowchart of labelled nodes by group ("" for none), and edges with their kinds."""
    lines = ["flowchart LR"]
    ids: dict[str, str] = {}
    for number, (group, labels) in enumerate(groups.items()):
        lines += [f"  subgraph g{number}[{_label(group)}]"] if group else []
        for node, label in labels.items():
            ids[node] = f"n{len(ids)}"
            lines.append(f"  {'  ' if group else ''}{ids[node]}[{_label(label)}]")
        lines += ["  end"] if group else []
    lines += [
        f"  {ids[source]} {_MERMAID_ARROWS.get(kind, '-.->')} {ids[target]}" for source, target, kind in edges
    ]
    return "\n".join(lines)


def _label(text: str) -> str:
    """Mermaid reads quotes, HTML, Markdown and directives in a label, but not its own entity codes."""
    return (
        '"'
        + re.sub(
            r"[^\w ,.()/'…-]", lambda mark: f"#{ord(mark[0])};", clipped(text, _MERMAID_LABEL_CHARS) or " "
        )
        + '"'
    )
