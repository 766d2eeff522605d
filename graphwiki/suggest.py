"""The nearest names to one that was not found."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from jellyfish import damerau_levenshtein_distance

from graphwiki.text import loose

_LONGEST_NAME = 100
_FULL_SCAN_NAMES = 1_000
_END_CHARS = 3


class Suggester:
    """Finds near names among many. Each name stands for a value, such as a page's path."""

    def __init__(self, named_values: Iterable[tuple[str, str]]) -> None:
        self._values: dict[str, list[str]] = defaultdict(list)
        for name, value in named_values:
            self._values[loose(name[:_LONGEST_NAME])].append(value)
        self._by_ends: dict[tuple[int, str], list[str]] = defaultdict(list)
        if len(self._values) > _FULL_SCAN_NAMES:
            for key in self._values:
                self._by_ends[len(key), key[:_END_CHARS]].append(key)
                self._by_ends[-len(key), key[-_END_CHARS:]].append(key)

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
        # A slip seldom spoils both ends of a name, so a long list is searched by its ends.
        lengths = range(len(wanted) - reach, len(wanted) + reach + 1)
        ends = (
            end
            for length in lengths
            for end in ((length, wanted[:_END_CHARS]), (-length, wanted[-_END_CHARS:]))
        )
        letters = set(wanted)
        for key in (
            {key for end in ends for key in self._by_ends.get(end, ())} if self._by_ends else self._values
        ):
            if abs(len(key) - len(wanted)) <= reach and len(letters.symmetric_difference(key)) <= 2 * reach:
                distance = damerau_levenshtein_distance(wanted, key)  # a swap is one slip
                if distance <= reach and distance < len(wanted):
                    yield distance, key


def nearest(name: str, names: Iterable[str], limit: int = 5, *, partial: bool = True) -> list[str]:
    return Suggester((each, each) for each in names).nearest(name, limit, partial=partial)
