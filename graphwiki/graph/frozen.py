"""The networkx graph that `Wiki.graph` gives. Callers share it, so nothing in it can be changed."""

from typing import Any

import networkx as nx

from graphwiki.graph.edges import attributes
from graphwiki.graph.graph import Graph
from graphwiki.graph.whole import whole_graph
from graphwiki.process import paused_collector
from graphwiki.sealed import Sealed


class _Attributes(dict[str, Any]):
    __slots__ = ()


class _SealedAttributes(Sealed[str, Any]):
    __slots__ = ()

    def _error(self) -> Exception:
        return nx.NetworkXError("The wiki's graph is frozen. Change a copy: graph.copy().")


@paused_collector()
def frozen_graph(graph: Graph) -> "nx.DiGraph[str]":
    nodes, edges = whole_graph(graph, with_headings=True)
    whole: Any = nx.DiGraph()
    whole.node_attr_dict_factory = whole.edge_attr_dict_factory = _Attributes
    whole.add_nodes_from(nodes.items())
    whole.add_edges_from(
        (source, target, attributes(edge)) for source, own in edges.items() for target, edge in own.items()
    )
    for *_, own in (*whole.nodes.data(), *whole.edges.data()):
        own.__class__ = _SealedAttributes
    whole.graph = _SealedAttributes(name=graph.corpus.settings.name)
    frozen: nx.DiGraph[str] = nx.freeze(whole)
    return frozen
