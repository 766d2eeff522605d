"""The rule for properties that break a pattern which the other pages keep to."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from jellyfish import damerau_levenshtein_distance

from graphwiki.corpus.corpus import Corpus
from graphwiki.lint.scope import Fault, Scope
from graphwiki.model import FOLDER_PAGE_NAMES, file_stem
from graphwiki.text import folded

_FEWEST_USES_OF_A_VALUE = 8
_PAGES_PER_VALUE = 4
"""With fewer, a key holds names, and not a choice from a few words."""
_FEWEST_PAGES_OF_A_TYPE = 10
_NEARLY_ALL = 0.9
_LENGTHS = range(4, 40)
_NAMES = ("title", "name", "slug", "id", "description", "lang", "language", "locale")
_OPTIONAL = ("aliases", "alias", "related", "cssclasses")


def odd_property(scope: Scope) -> Iterator[Fault]:
    by_value: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    keys: dict[str, set[str]] = {}
    for path, properties in scope.corpus.page_tables.properties.items():
        keys[path] = set(map(str.lower, properties))
        for key, value in properties.items():
            if isinstance(value, str):
                by_value[key.lower()][folded(value.strip())].append(path)
    for key, values in by_value.items():
        if key not in _NAMES and _PAGES_PER_VALUE * len(values) <= sum(map(len, values.values())):
            yield from _misspelt_values(scope.corpus, key, values)
    for type_, paths in by_value.get("type", {}).items():
        ordinary = [path for path in paths if file_stem(path).lower() not in FOLDER_PAGE_NAMES]
        if len(ordinary) >= _FEWEST_PAGES_OF_A_TYPE:
            yield from _missing_keys(type_, {path: keys[path] for path in ordinary})


def _misspelt_values(corpus: Corpus, key: str, values: dict[str, list[str]]) -> Iterator[Fault]:
    words = {
        value: paths
        for value, paths in values.items()
        if len(value) in _LENGTHS and not any(map(str.isdigit, value))
    }
    common = [value for value, paths in words.items() if len(paths) >= _FEWEST_USES_OF_A_VALUE][:100]
    for value, paths in words.items():
        for usual in common if len(paths) <= 2 else ():
            uses = len(values[usual])
            if (
                uses >= _FEWEST_USES_OF_A_VALUE * len(paths)
                and damerau_levenshtein_distance(value, usual) == 1
            ):
                message = f'Its {key} is "{value}", where {uses:,} pages have "{usual}".'
                yield from (Fault(path, corpus.line_of_property(path, key), message, usual) for path in paths)


def _missing_keys(type_: str, keys: dict[str, set[str]]) -> Iterator[Fault]:
    uses = Counter(key for own in keys.values() for key in own)
    for key, count in sorted(uses.items()):
        if _NEARLY_ALL * len(keys) <= count < len(keys) and key not in _OPTIONAL:
            message = f'It has no {key}, which {count:,} of the {len(keys):,} pages of type "{type_}" have.'
            yield from (Fault(path, 1, message) for path, own in keys.items() if key not in own)
