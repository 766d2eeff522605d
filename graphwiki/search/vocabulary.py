"""The wiki's words as they are spelt, for mending typos. The index has only their stems."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from jellyfish import damerau_levenshtein_distance

from graphwiki.tables.packs import Shelf
from graphwiki.tables.table import Table

SHORTEST_WORD = 3
LONGEST_WORD = 40
_LONGEST_CODE = 20

Vocabulary = Table[str]
"""For each length, its words in order, with a line end on both sides of each. A text is quick to search."""


def updated_vocabulary(
    old: Vocabulary, added: Iterable[str], dropped: Iterable[str], shelf: Shelf
) -> Vocabulary:
    by_length: dict[int, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for side, words in enumerate((added, dropped)):
        for word in words:
            if SHORTEST_WORD <= len(word) <= (LONGEST_WORD if word.isalpha() else _LONGEST_CODE):
                by_length[len(word)][side].add(word)
    texts = {}
    for length, (new, gone) in by_length.items():
        # Sorting a list that is nearly in order takes next to no time.
        words = list(dict.fromkeys(sorted([*(old.get(str(length)) or "").split(), *new])))
        words = [word for word in words if word not in gone] if gone else words
        texts[str(length)] = "\n".join(["", *words, ""]) if words else None
    return old.updated(texts, shelf)


def _holding(vocabulary: Vocabulary, length: int, piece: str) -> Iterator[str]:
    text, position = vocabulary.get(str(length)) or "", -1
    while (position := text.find(piece, position + 1)) >= 0:
        start = position - position % (length + 1) + 1
        yield text[start : start + length]


def words_starting(vocabulary: Vocabulary, prefix: str) -> Iterator[str]:
    """The shortest first."""
    for length in range(len(prefix) + 1, LONGEST_WORD + 1):
        yield from _holding(vocabulary, length, "\n" + prefix)


def words_holding(vocabulary: Vocabulary, part: str, fewest_others: int) -> Iterator[str]:
    """Those that have some letters more, the shortest first."""
    for length in range(len(part) + fewest_others, LONGEST_WORD + 1):
        yield from _holding(vocabulary, length, part)


def words_near(vocabulary: Vocabulary, word: str, edits: int) -> list[str]:
    # An edit, even a swap, spoils only one of these pieces, since a letter is left out between them.
    step = (len(word) + 1) / (edits + 1)
    pieces = [word[round(number * step) : round((number + 1) * step) - 1] for number in range(edits + 1)]
    pieces[0], pieces[-1] = "\n" + pieces[0], pieces[-1] + "\n"
    lengths = range(len(word) - edits, len(word) + edits + 1)
    candidates = {
        each for length in lengths for piece in pieces for each in _holding(vocabulary, length, piece)
    }
    letters = set(word)
    return sorted(
        each
        for each in candidates
        if len(letters.symmetric_difference(each)) <= 2 * edits
        and damerau_levenshtein_distance(word, each) <= edits
    )
