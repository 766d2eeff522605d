"""Whether a page's frontmatter keeps it off the site."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from graphwiki.dialects.dialect import Dialect
from graphwiki.parsing.frontmatter import Frontmatter

_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
_FLAGS = {"draft": _YES, "private": _YES, "publish": _NO, "published": _NO, "dg-publish": _NO}
_WRITTEN_FLAG = re.compile(rf"""(?im)^[ \t{{]*+["']?({"|".join(_FLAGS)})["']? *+[:=] *+["']?(\w++)""")
_OPENING_BLOCK = re.compile(r"\s*+(?:---|\+\+\+|\{)[^\n]*+(?:\n.++){0,200}+")


def is_withheld(front: Frontmatter, text: str, dialect: Dialect) -> bool:
    flags = list(front.scalars.items())
    if front.problems or not front.source:
        # Frontmatter that cannot be parsed still says what its author wanted.
        opening = _OPENING_BLOCK.match(text)
        flags += _WRITTEN_FLAG.findall(front.source or (opening[0] if opening else ""))
    if any(value.lower() in _FLAGS.get(key.lower(), ()) for key, value in flags):
        return True
    return is_unbuilt(front, dialect)


def is_unbuilt(front: Frontmatter, dialect: Dialect) -> bool:
    """Whether the generator itself leaves the page out for what its frontmatter says."""
    if front.scalars.get(dialect.draft_key, "").lower() in _FLAGS.get(dialect.draft_key, ()):
        return True
    start, end = _dates(front, dialect)
    return bool((start and start > datetime.now(UTC)) or (end and end < datetime.now(UTC)))


def changes_later(front: Frontmatter, dialect: Dialect) -> bool:
    """Whether the page is due to be published or to expire."""
    return any(date and date > datetime.now(UTC) for date in _dates(front, dialect))


def _dates(front: Frontmatter, dialect: Dialect) -> tuple[datetime | None, datetime | None]:
    return _date(front, dialect.publish_dates), _date(front, dialect.expiry_dates)


def _date(front: Frontmatter, keys: tuple[str, ...]) -> datetime | None:
    for key in filter(front.values.__contains__, keys):
        with suppress(ValueError):
            date = datetime.fromisoformat(str(front.values[key]))
            return date if date.tzinfo else date.replace(tzinfo=UTC)
    return None
