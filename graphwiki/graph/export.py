"""The graph, or part of it, as GraphML, node-link JSON or Mermaid."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import networkx as nx

from graphwiki.errors import BadRequestError
from graphwiki.graph.edges import EDGE_WEIGHTS, NODE_KINDS
from graphwiki.graph.graph import Graph
from graphwiki.graph.whole import whole_graph
from graphwiki.text import clipped, inline, printable

_MERMAID_ARROWS = {"related": "==>", "link": "-->"}
_MERMAID_LABEL_CHARS = 60


def select(source: Graph, kinds: Collection[str], around: str | None, hops: int) -> "nx.DiGraph[str]":
    """A copy with plain-text attributes, of the chosen kinds, within `hops` edges of `around`.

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
    whole = whole_graph(source, with_headings="heading" in node_kinds)
    nodes = whole.nodes

    def joined_to(node: str, adjacency: Any) -> Iterator[tuple[str, list[str]]]:
        for other, edge in adjacency[node].items():
            kept = [kind for kind in edge["kinds"] if kind in edge_kinds]
            if kept and nodes[other]["kind"] in node_kinds:
                yield other, kept

    chosen = {around} if around else {node for node in nodes if nodes[node]["kind"] in node_kinds}
    frontier = chosen
    for _ in range(hops if around else 0):
        sides = (whole.succ, whole.pred)
        frontier = {
            other for node in frontier for side in sides for other, _ in joined_to(node, side)
        } - chosen
        chosen = chosen | frontier
        if not frontier:
            break

    graph: nx.DiGraph[str] = nx.DiGraph(name=printable(source.corpus.settings.name))
    for node in sorted(chosen):
        attributes = {**nodes[node], "label": nodes[node]["title"]}
        graph.add_node(
            inline(node),
            **{
                key: printable(value) if isinstance(value, str) else value
                for key, value in attributes.items()
            },
        )
    for node in sorted(chosen):
        for other, kept in joined_to(node, whole.succ):
            if other in chosen:
                weight = whole.succ[node][other]["weight"]
                graph.add_edge(inline(node), inline(other), kind=kept[0], kinds=kept, weight=weight)
    return graph


def _ends_of(edge_kinds: set[str]) -> set[str]:
    ends = {"tag": "tag", "contains": "heading", "defines": "term", "cites": "source"}
    return {"page", *(ends[kind] for kind in edge_kinds if kind in ends)}


def as_graphml(graph: "nx.DiGraph[str]") -> str:
    for _, _, edge in graph.edges(data=True):
        edge["kinds"] = " ".join(edge["kinds"])  # GraphML has no lists
    return "\n".join(
        ['<?xml version="1.0" encoding="utf-8"?>', *nx.generate_graphml(graph, prettyprint=False)]
    )


def as_json(graph: "nx.DiGraph[str]") -> str:
    return json.dumps(nx.node_link_data(graph, edges="edges"), ensure_ascii=False)


def as_mermaid(graph: "nx.DiGraph[str]") -> str:
    return mermaid({"": {node: graph.nodes[node]["label"] for node in graph}}, graph.edges.data("kind"))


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
