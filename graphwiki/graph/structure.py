"""Clusters and betweenness, on pages that are numbered.

networkx has both, but at 30,000 pages its general versions take several times as long as these.
The tests compare the two.
"""

import random
from collections.abc import Sequence

Neighbours = Sequence[dict[int, float]]
"""For each node, the weight between it and each other node that it is joined to."""

_SEED = 1
_SETTLED_SHARE = 0.2
_MOST_SWEEPS = 8


def communities(neighbours: Neighbours) -> list[list[int]]:
    """By the Louvain method: nodes join their best neighbours, the groups become nodes, and so on."""
    members = [[node] for node in range(len(neighbours))]
    degrees = [sum(weights.values()) for weights in neighbours]
    while len(set(homes := _best_homes(neighbours, degrees))) < len(homes):
        numbers = {home: number for number, home in enumerate(dict.fromkeys(homes))}
        homes = [numbers[home] for home in homes]
        groups: list[list[int]] = [[] for _ in numbers]
        joined: list[dict[int, float]] = [{} for _ in numbers]
        totals = [0.0] * len(numbers)
        for node, home in enumerate(homes):
            groups[home] += members[node]
            totals[home] += degrees[node]
            weights = joined[home]
            for other, weight in neighbours[node].items():
                if (far := homes[other]) != home:
                    weights[far] = weights.get(far, 0.0) + weight
        members, neighbours, degrees = groups, joined, totals
    return members


def _best_homes(neighbours: Neighbours, degrees: list[float]) -> list[int]:
    """Move each node to the group where it adds most to the modularity, until few want to move."""
    homes, totals, whole = list(range(len(degrees))), list(degrees), sum(degrees)
    order = [node for node, weights in enumerate(neighbours) if weights]
    random.Random(_SEED).shuffle(order)
    for _ in range(_MOST_SWEEPS):
        moves = 0
        for node in order:
            own, share = homes[node], degrees[node] / whole
            pulls = {own: 1e-9}
            for other, weight in neighbours[node].items():
                home = homes[other]
                pulls[home] = pulls[home] + weight if home in pulls else weight
            totals[own] -= degrees[node]
            best, best_gain = own, -whole
            for home, pull in pulls.items():
                if (gain := pull - share * totals[home]) > best_gain:
                    best, best_gain = home, gain
            totals[best] += degrees[node]
            homes[node], moves = best, moves + (best != own)
        if moves <= (_SETTLED_SHARE * len(order) if len(order) > 1_000 else 0):
            break
    return homes


def betweenness(neighbours: Sequence[Sequence[int]], edge_visits: int) -> dict[int, float]:
    """The share of shortest routes that pass each node, by Brandes's method.

    Routes are followed from a fixed sample of the nodes, as large as so many visits of an edge allow.
    """
    nodes = [node for node, others in enumerate(neighbours) if others]
    count = min(len(nodes), max(6, edge_visits // (sum(map(len, neighbours)) + 1)))
    scores = [0.0] * len(neighbours)
    for source in random.Random(_SEED).sample(nodes, count):
        layers, seen = [{source: 1.0}], {source}
        while layer := _next_layer(neighbours, layers[-1], seen):
            layers.append(layer)
        passed: dict[int, float] = {}
        for layer in layers[:0:-1]:
            onward = (
                {node: sum(filter(None, map(passed.get, neighbours[node]))) for node in layer}
                if passed
                else {}
            )
            for node, share in onward.items():
                scores[node] += layer[node] * share
            passed = {node: 1 / routes + onward.get(node, 0.0) for node, routes in layer.items()}
    pairs = count * (len(nodes) - 1) * (len(nodes) - 2) / len(nodes) if len(nodes) > 2 else 0
    return {node: scores[node] / pairs for node in nodes if scores[node]}


def _next_layer(
    neighbours: Sequence[Sequence[int]], layer: dict[int, float], seen: set[int]
) -> dict[int, float]:
    """The nodes one step further out, each with the number of shortest routes to it."""
    reached = set[int]().union(*map(neighbours.__getitem__, layer)) - seen
    seen |= reached
    return {node: sum(filter(None, map(layer.get, neighbours[node]))) for node in reached}
