"""Links worth adding."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations

_SMALL_HUB = 25
_FEWEST_SHARED = 3
_CANDIDATES = 2_000
_MENTIONS = ("", "mentions it", "they mention each other")


@dataclass(frozen=True, slots=True)
class MissingLink:
    source: str
    target: str
    why: str
    score: float


def missing_links(
    paths: Sequence[str], linked: Sequence[set[int]], edges: Iterable[tuple[int, int]]
) -> list[MissingLink]:
    """Pairs with no link either way that mention each other or share neighbours, the likeliest first.

    Pages are numbered by their place in `paths`. `linked` has each one's neighbours by links alone.
    """
    mentions: dict[tuple[int, int], int] = {}
    for source, target in edges:
        if target not in linked[source]:
            if (target, source) in mentions:
                mentions[target, source] = 2
            else:
                mentions[source, target] = 1
    mentions |= {
        pair: 0
        for pair in _with_shared_neighbours(linked)
        if pair not in mentions and pair[::-1] not in mentions
    }
    scored = []
    for (source, target), count in mentions.items():
        score, why = count / 4, _MENTIONS[count]
        if shared := len(linked[source] & linked[target]):
            overlap = shared / (len(linked[source]) + len(linked[target]) - shared)
            score = round(score + overlap * shared / (shared + 2), 3)
            why = f"{why}, {shared} shared neighbours".lstrip(", ") if shared > 1 else why
        scored.append((-score, source, target, why))
    return [
        MissingLink(paths[source], paths[target], why, -score)
        for score, source, target, why in sorted(scored)
    ]


def _with_shared_neighbours(linked: Sequence[set[int]]) -> Iterator[tuple[int, int]]:
    """Sharing a hub means little, and counting its pairs takes quadratic time."""
    few = (
        [other for other in sorted(others) if len(linked[other]) >= _FEWEST_SHARED]
        for others in linked
        if len(others) <= _SMALL_HUB
    )
    shared = Counter(chain.from_iterable(combinations(others, 2) for others in few))
    unlinked = [
        pair for pair, count in shared.items() if count >= _FEWEST_SHARED and pair[1] not in linked[pair[0]]
    ]
    yield from heapq.nsmallest(_CANDIDATES, unlinked, key=lambda pair: (-shared[pair], pair))
