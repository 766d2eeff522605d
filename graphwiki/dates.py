"""Dates, in the spellings that people type."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from functools import lru_cache
from typing import NamedTuple

_MONTHS = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_YEAR, _MONTH, _DAY = r"(?P<year>\d{4})", r"(?P<month>\d\d?)", r"(?P<day>\d\d?)"
_NAMED_MONTH, _ORDINAL = rf"(?P<month>{_MONTHS})\.?", rf"{_DAY}(?:st|nd|rd|th|\.)?"
_SLASHED_YEAR = r"(?P<year>\d{4}|\d\d)"
_CLOCK = (
    r"(?:(?:t|,? (?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?P<half>[ap]m)? ?(?P<zone>z|utc|gmt|[+-]\d\d(?::?\d\d)?)?(?: [a-z]{3,4})?)?"
)
_SPELLINGS = (
    rf"{_YEAR}(?:(?:[-/.]|[年년] ?){_MONTH}(?:(?:[-/.]|[月월] ?){_DAY}[日일]?{_CLOCK}|[月월])?)?",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"(?:{_ORDINAL}[ -](?:of )?)?{_NAMED_MONTH},?[ -]{_YEAR}{_CLOCK}",
    rf"{_NAMED_MONTH} {_ORDINAL},? {_YEAR}{_CLOCK}",
    rf"{_DAY}\. ?{_MONTH}\. ?{_YEAR}{_CLOCK}",
    rf"{_DAY}[-/]{_MONTH}[-/]{_SLASHED_YEAR}{_CLOCK}",
    rf"{_MONTH}[-/]{_DAY}[-/]{_SLASHED_YEAR}{_CLOCK}",
)
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
_AGO = r"-?(\d{1,4}) ?(d|w|m|y)(?:ays?|eeks?|onths?|ears?)?(?: ago)?"
_DAYS_IN = {"d": 1, "w": 7, "m": 30, "y": 365}
_NAMED_DAYS = {"today": 0, "yesterday": -1, "tomorrow": 1}
_LONGEST_DATE = 60


class Period(NamedTuple):
    """A year, a month, a day or a second. `end` is the first moment after it."""

    start: datetime
    end: datetime

    @classmethod
    def at(cls, moment: datetime) -> "Period":
        return cls(moment, moment + timedelta(seconds=1))


def now() -> datetime:
    return datetime.now().astimezone()


@lru_cache(maxsize=4_096)
def readings(written: str) -> Sequence[Period]:
    """Empty if it is no date, and two if it is like 03/04/2026. Without a zone, it is in local time."""
    if len(written) > _LONGEST_DATE:
        return ()
    text = re.sub(_WEEKDAY, "", unicodedata.normalize("NFKC", written).lower().strip())
    return tuple(dict.fromkeys(_periods(text)))


def _periods(text: str) -> Iterator[Period]:
    for spelling in _SPELLINGS:
        if match := re.fullmatch(spelling, text):
            with suppress(ValueError, OverflowError):
                yield _period(match.groupdict())


def _period(parts: dict[str, str | None]) -> Period:
    year = int(parts["year"] or 0) + 2000 * (len(parts["year"] or "") == 2)
    if not (name := parts["month"]):
        return _months(year, 1, 12)
    month = int(name) if name.isdigit() else 1 + "janfebmaraprmayjunjulaugsepoctnovdec".index(name[:3]) // 3
    if not parts["day"]:
        return _months(year, month, 1)
    day = date(year, month, int(parts["day"]))
    if not parts.get("hour"):
        return _days(day, 1)
    hour, minute, second = (int(parts[name] or 0) for name in ("hour", "minute", "second"))
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] == "pm")
    return Period.at(datetime.combine(day, time(hour, minute, second), _zone(parts["zone"]) or now().tzinfo))


def _zone(written: str | None) -> timezone | None:
    if not written:
        return None
    digits = re.sub(r"\D", "", written).ljust(4, "0")
    offset = timedelta(hours=int(digits[:2]), minutes=int(digits[2:]))
    return timezone(-offset if written[0] == "-" else offset)


def _days(first: date, count: int) -> Period:
    start = datetime.combine(first, time(), now().tzinfo)
    return Period(start, start + timedelta(days=count))


def _months(year: int, month: int, count: int) -> Period:
    first, (years, following) = date(year, month, 1), divmod(month - 1 + count, 12)
    return _days(first, (date(year + years, following + 1, 1) - first).days)


def relative_period(written: str) -> Period | None:
    """For "today", "7 days ago", "7d" or "last week". A week starts on Monday."""
    text, today = written.lower().strip(), now().date()
    if text in _NAMED_DAYS:
        return _days(today + timedelta(days=_NAMED_DAYS[text]), 1)
    if ago := re.fullmatch(_AGO, text):
        return _days(date.fromordinal(max(today.toordinal() - int(ago[1]) * _DAYS_IN[ago[2]], 2)), 1)
    if not (named := re.fullmatch("(this|last)[ _-](week|month|year)", text)):
        return None
    back = int(named[1] == "last")
    if named[2] == "week":
        return _days(today - timedelta(days=today.weekday() + 7 * back), 7)
    if named[2] == "year":
        return _months(today.year - back, 1, 12)
    year, month = divmod(today.year * 12 + today.month - 1 - back, 12)
    return _months(year, month + 1, 1)


def ambiguity(written: str, periods: Sequence[Period]) -> str:
    """What to say of a date that has two readings."""
    first, second = (f"{each.start.day} {each.start:%B}" for each in periods)
    return f'"{written}" is ambiguous: it could be {first} or {second}. Write it as YYYY-MM-DD.'
