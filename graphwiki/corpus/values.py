"""The values of properties, as things that can be compared."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from graphwiki.dates import Period, readings
from graphwiki.model import file_stem
from graphwiki.text import folded, one_line

_NUMBER = re.compile(
    r"[$€£]?(?P<whole>[+-]?(?:[1-9]\d{0,2}(?:[,_ ']\d{3})+|\d*))"
    r"(?:[.,](?P<fraction>\d+))?(?P<power>e[+-]?\d{1,3})? ?%?"
)
_WIKILINK = re.compile(r"\[\[([^\[\]|#]++)[^\[\]|]*+\|?([^\[\]]*+)\]\]")
_TRUTHS = {"yes": "true", "no": "false"}
_LONGEST_NUMBER = 40


class Value(NamedTuple):
    written: str
    names: frozenset[str]
    """The texts that it equals: `[[People/Mara|M]]` is also `mara` and `m`."""
    number: Decimal | None = None
    periods: tuple[Period, ...] = ()
    """Two if it is an ambiguous date."""

    @property
    def sort_key(self) -> tuple[int, object]:
        # 2026 is a number among numbers, and a date among dates.
        if self.number is not None:
            return 1, self.number
        return (0, self.periods[0].start) if self.periods else (2, folded(self.written))


def value_of(written: str) -> Value:
    text = one_line(written)
    plain, names = text, {_TRUTHS.get(text.lower(), text)}
    if link := _WIKILINK.fullmatch(text):
        plain = link[1].strip()
        names.update(filter(None, (plain, file_stem(plain), link[2].strip())))
    has_digit = any(map(str.isdigit, plain[:_LONGEST_NUMBER]))
    number, periods = (_number(plain), tuple(readings(plain))) if has_digit else (None, ())
    return Value(text, frozenset(map(folded, names)), number, periods)


def _number(text: str) -> Decimal | None:
    plain = unicodedata.normalize("NFKC", text[: _LONGEST_NUMBER + 1]).lower().replace("−", "-")
    if len(text) > _LONGEST_NUMBER or not (match := _NUMBER.fullmatch(plain)):
        return None
    whole = re.sub("[,_ ']", "", match["whole"])
    if not (whole.strip("+-") or match["fraction"]):
        return None
    return Decimal(f"{whole}.{match['fraction'] or 0}{match['power'] or ''}")
