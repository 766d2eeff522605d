"""A condition on a property, such as `status=seed` or `modified>=this week`."""

import operator
import re
from typing import Any, NamedTuple

from graphwiki.corpus.lookup import checked
from graphwiki.corpus.values import Value, value_of
from graphwiki.dates import Period, ambiguity, relative_period
from graphwiki.errors import BadRequestError
from graphwiki.text import folded

_CONDITION = re.compile(r"([^=!<>]*+(?:!(?!=)[^=!<>]*+)*+)(?:(!=|>=|<=|==?|>|<)(.*))?", re.DOTALL)
_COMPARISONS = {"=": operator.eq, ">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_FORMS = "Write KEY=VALUE (or !=, >, >=, <, <=), or KEY alone for the pages that have it."


class Condition(NamedTuple):
    key: str
    comparison: str
    """Empty if the key only has to be there. `!=` is `=`, negated."""
    value: Value
    is_negated: bool

    def is_met_by(self, value: Value) -> bool | None:
        """None if that depends on how an ambiguous date is read."""
        wanted = self.value
        if not self.comparison:
            return True
        compare: Any = _COMPARISONS[self.comparison]
        if value.number is not None and wanted.number is not None:
            return bool(compare(value.number, wanted.number))
        if value.periods and wanted.periods:
            verdicts = {bool(compare(_order(each, wanted.periods[0]), 0)) for each in value.periods}
            return verdicts.pop() if len(verdicts) == 1 else None
        if self.comparison == "=":
            return not value.names.isdisjoint(wanted.names)
        return not (self.is_measured or is_measured(value)) and compare(
            folded(value.written), folded(wanted.written)
        )

    @property
    def is_measured(self) -> bool:
        return is_measured(self.value)


def is_measured(value: Value) -> bool:
    return value.number is not None or bool(value.periods)


def _order(first: Period, second: Period) -> int:
    """0 if they overlap, so that a day equals its month."""
    return (first.start >= second.end) - (first.end <= second.start)


def parse_condition(written: str) -> Condition:
    """Raises BadRequestError if it is not one, or its date is ambiguous."""
    match = _CONDITION.fullmatch(checked(written, "condition"))
    key, comparison, text = (
        (match[1].strip(), match[2] or "", (match[3] or "").strip()) if match else ("", "", "")
    )
    if not key or (comparison and (not text or text[0] in "=<>")):
        raise BadRequestError(f'"{written}" is not a condition. {_FORMS}')
    value = value_of(text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text)
    if len(value.periods) > 1:
        raise BadRequestError(ambiguity(value.written, value.periods))
    if period := relative_period(value.written):
        value = value._replace(periods=(period,))
    return Condition(key, "=" if comparison in ("!=", "==") else comparison, value, comparison == "!=")
