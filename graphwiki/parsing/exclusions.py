"""Path patterns as people write them in settings."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from graphwiki.errors import BadRequestError
from graphwiki.patterns import Patterns, parse_pattern


def setting_patterns(written: Iterable[str], root: Path, *, ignore_case: bool = False) -> Patterns:
    """`.gitignore` patterns that may also start with `./` or the wiki's own path, or have backslashes.

    Raises:
        BadRequestError: One is not valid, so what it should hide is not known.
    """
    return Patterns.of((line for each in written for line in _readings(each, root)), ignore_case=ignore_case)


def _readings(written: str, root: Path) -> Iterator[str]:
    if re.search("[\0-\x1f]", written):
        raise BadRequestError(
            f"The pattern {written!r} has a backslash escape. Write it in single quotes, or with slashes."
        )
    negation, path = ("!", written[1:]) if written.startswith("!") else ("", written)
    path = re.sub(r"[\\/]+", "/", path)
    top = root.as_posix().rstrip("/") + "/"
    if os.path.normcase(path).startswith(os.path.normcase(top)):
        yield f"{negation}/{path[len(top) :]}"
    readings = [negation + re.sub(r"^(?:\./)+|/(?:\./)+", "/", path)]
    if re.search(r"\\[!#*?\[\] ]", written):
        readings.append(written)  # the backslash may be an escape, as it is to git
    if written.strip() and not written.startswith("#") and not any(map(parse_pattern, readings)):
        raise BadRequestError(f"The pattern {written!r} is not valid. Close its brackets, or escape them.")
    yield from readings
