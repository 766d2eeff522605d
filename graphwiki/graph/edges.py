"""The kinds of node and edge, and what an edge weighs."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

NODE_KINDS = ("page", "tag", "heading", "term", "source")
EDGE_WEIGHTS = {
    "related": 1.0,
    "link": 1.0,
    "cites": 0.5,
    "mention": 0.5,
    "defines": 0.5,
    "tag": 0.25,
    "contains": 0.1,
}
"""From the strongest kind down. An edge of several kinds weighs their sum."""
INDEX_PAGE_FACTOR = 0.1
USES_AT_FULL_WEIGHT = 50
GENERIC_NAME_USES = 200
"""A name such as "Overview", which more pages use, is no reason to add a link or to join two pages."""


class Edge(NamedTuple):
    kinds: tuple[str, ...]
    weight: float
    uses: int = 0
    """For a mention, how many pages use the name."""


@lru_cache(maxsize=8_192)
def attributes(edge: Edge) -> dict[str, Any]:
    """As networkx is given them. It makes a copy for each edge."""
    return {"kind": edge.kinds[0], "kinds": edge.kinds, "weight": edge.weight}


def plain_edge(*kinds: str) -> Edge:
    return Edge(kinds, round(sum(EDGE_WEIGHTS[kind] for kind in kinds), 4))


def mention_weight(uses: int) -> float:
    """A name that very many pages use says less each time, though the sum of its mentions still grows."""
    excess = max(uses / USES_AT_FULL_WEIGHT, 1.0)
    return EDGE_WEIGHTS["mention"] * (1 + math.log(excess)) / excess


@lru_cache(maxsize=8_192)
def page_edge(is_related: bool, is_in_body: bool, uses: int, is_from_index: bool) -> Edge:
    """`uses` is that of the rarest name by which the target is mentioned, or 0 if it is not."""
    kinds = ("related",) * is_related + ("link",) * is_in_body
    weight = sum(EDGE_WEIGHTS[kind] for kind in kinds) + (mention_weight(uses) if uses else 0.0)
    return Edge(
        kinds + ("mention",) * bool(uses),
        round(weight * (INDEX_PAGE_FACTOR if is_from_index else 1), 5),
        uses,
    )
