"""The nearest names to one that was not found."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from jellyfish import damerau_levenshtein_distance

from graphwiki.text import loose

_LONGEST_NAME = 100
_FULL_SCAN_NAMES = 200
_NEIGHBOURS = 40


class Suggester:
    """Finds near names among many. Each name stands for a value, such as a page's path."""

    def __init__(self, named_values: Iterable[tuple[str, str]]) -> None:
        self._values: dict[str, list[str]] = defaultdict(list)
        for name, value in named_values:
            self._values[loose(name[:_LONGEST_NAME])].append(value)
        self._forwards = sorted(self._values)
        self._backwards = (
            sorted(key[::-1] for key in self._values) if len(self._values) > _FULL_SCAN_NAMES else []
        )

    def __len__(self) -> int:
        return len(self._values)

    def nearest(self, name: str, limit: int = 5, *, partial: bool = True) -> list[str]:
        """Values whose names are a few edits from `name`, then with `partial` those that contain it."""
        wanted = loose(name[:_LONGEST_NAME])
        ranked = sorted(self._within_reach(wanted))
        if partial and len(wanted) >= 3:
            ranked += sorted((len(key), key) for key in self._values if wanted in key)
        values = (value for _, key in ranked[: limit * 2] for value in self._values[key][:limit])
        return list(dict.fromkeys(values))[:limit]

    def _within_reach(self, wanted: str) -> Iterator[tuple[int, str]]:
        reach = 1 if len(wanted) < 5 else 2 if len(wanted) < 12 else 3
        letters = set(wanted)
        for key in self._candidates(wanted):
            if abs(len(key) - len(wanted)) <= reach and len(letters.symmetric_difference(key)) <= 2 * reach:
                distance = damerau_levenshtein_distance(wanted, key)  # a swap is one slip
                if distance <= reach and distance < len(wanted):
                    yield distance, key

    def _candidates(self, wanted: str) -> Iterable[str]:
        """A slip seldom spoils both ends of a name, so a long list is tried only near each end's place."""
        if not self._backwards:
            return self._forwards
        return {
            *_neighbours(self._forwards, wanted),
            *(key[::-1] for key in _neighbours(self._backwards, wanted[::-1])),
        }


def _neighbours(keys: list[str], key: str) -> list[str]:
    place = bisect_left(keys, key)
    return keys[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]


def nearest(name: str, names: Iterable[str], limit: int = 5, *, partial: bool = True) -> list[str]:
    return Suggester((each, each) for each in names).nearest(name, limit, partial=partial)
