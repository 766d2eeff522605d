"""Every line of the files that has a string or fits a pattern.

The engine is Rust's `regex`, which ripgrep uses too, as pydantic-core exposes it. It never backtracks: a
call costs at most the pattern's size times the text's. Both are bounded here, and so is the time in all.
"""

import math
import re
import time
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count

from pydantic_core import SchemaError, SchemaValidator, core_schema

from graphwiki import limits
from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.staleness import Freshness
from graphwiki.errors import BadRequestError
from graphwiki.results.search import Occurrence, Occurrences
from graphwiki.text import around, composed, lines_of

_MOST_WORK_IN_A_CALL = 100_000_000
_LARGEST_PATTERN = 3_000
_SPECIAL = re.compile(r"[\\.+*?()|\[\]{}^$]")
_NOT_A_LETTER = re.compile(r"\\[pPxuU]\{[^}]*\}|\\[pP].|\\x..|\\.|\(\?P?<\w+>|\(\?[a-zA-Z-]+")
_ASSERTION = re.compile(r"(\\b\{[a-z-]+\}|\\[bBAz<>])|\\.")
_REPEAT = re.compile(r"\\[pPxuU]\{[^}]*\}|\\.|([)*+?]|(?<=\}))?\s*\{\s*(\d+)\s*,?\s*(\d*)\s*\}")


class Pattern:
    """Ignores case unless it has a capital.

    Raises:
        BadRequestError: It is not valid, or could take too long.
    """

    def __init__(self, written: str, *, is_regex: bool) -> None:
        if not written or len(written) > limits.NAME_CHARS or "\n" in written:
            raise BadRequestError(f"The pattern must be one line of 1 to {limits.NAME_CHARS:,} characters.")
        source = composed(written if is_regex else _SPECIAL.sub(r"\\\g<0>", written))
        flags = "(?m)" if any(map(str.isupper, _NOT_A_LETTER.sub("", source))) else "(?mi)"
        if (size := _size(source) if is_regex else 1) > _LARGEST_PATTERN:
            raise BadRequestError("The pattern repeats too much to be quick. Use smaller counts, or * and +.")
        self._most_bytes = _MOST_WORK_IN_A_CALL // size
        self._line = _validator(_fitting(flags + source))
        self._lines = _validator(
            core_schema.list_schema(
                core_schema.with_default_schema(_fitting(flags + source), default=None, on_error="default")
            )
        )
        # Whole files are only ruled out, so this may match too much. A word boundary would be slow in them.
        self._file = _validator(
            _fitting(flags + _ASSERTION.sub(lambda each: "(?:)" if each[1] else each[0], source))
        )

    def matches(self, files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, list[int], list[str]]]:
        """Each file that has any: its path, the numbers of those lines, and all its lines."""
        deadline = time.monotonic() + limits.GREP_SECONDS
        for path, data in files:
            is_small = len(data) <= self._most_bytes
            if not is_small or self._file.isinstance_python(data):
                lines = lines_of(data.decode()) if data else []
                if is_small:
                    verdicts = self._lines.validate_python(lines)
                    fits = [each is not None for each in verdicts] if "" in verdicts else verdicts
                else:
                    fits = [self._fits_in_time(line, path, deadline) for line in lines]
                if numbers := list(compress(count(1), fits)):
                    yield path, numbers, lines
            _refuse_after(deadline)

    def _fits_in_time(self, line: str, path: str, deadline: float) -> bool:
        _refuse_after(deadline)
        if len(line) > self._most_bytes:
            raise BadRequestError(
                f"The pattern could take too long on a line of {len(line):,} characters in {path}. "
                "Shorten the pattern, or give a section."
            )
        return self._line.isinstance_python(line)

    def shortened(self, line: str, limit: int) -> str:
        """The part of a long line in which its first match ends."""
        if len(line) <= limit:
            return line.strip()
        # The engine tells only whether there is a match, so the shortest start that has one is looked for.
        end = bisect_left(range(len(line)), True, key=lambda each: self._line.isinstance_python(line[:each]))
        return around(line, max(end - limit // 4, 0), limit)


def grep(
    places: Sequence[tuple[Corpus, str]], pattern: Pattern, start: int, limit: int | None
) -> Occurrences:
    """The lines in and under each corpus's folder, or in one page, in order of their paths."""
    rows, total, pages = list[Occurrence](), 0, 0
    for corpus, folder in places:
        freshness = Freshness(corpus)
        for path, numbers, lines in pattern.matches(corpus.page_tables.texts.items_under(folder)):
            if wanted := numbers[
                max(start - total, 0) : None if limit is None else max(start + limit - total, 0)
            ]:
                marks = corpus.marks(path, freshness)
                rows += [Occurrence(path, number, lines[number - 1], marks) for number in wanted]
            total, pages = total + len(numbers), pages + 1
    notes = filter(None, (corpus.unread_note for corpus, _ in places))
    return Occurrences(rows, total, pages, notes, pattern.shortened)


def _fitting(pattern: str) -> core_schema.CoreSchema:
    return core_schema.str_schema(pattern=pattern, regex_engine="rust-regex")


def _validator(schema: core_schema.CoreSchema) -> SchemaValidator:
    try:
        return SchemaValidator(schema, core_schema.CoreConfig(cache_strings=False))
    except (SchemaError, UnicodeError) as error:
        cause = str(error).rpartition("rror: ")[2].strip().rstrip(".")
        raise BadRequestError(f"The pattern is not valid: {cause}. The syntax is ripgrep's.") from error


def _size(pattern: str) -> int:
    """At least as many steps as it has once its counted repetitions are written out."""
    repeats = [
        (each[1] is not None, int(each[3] or each[2]) or 1) for each in _REPEAT.finditer(pattern) if each[2]
    ]
    own = len(pattern) + sum(times for is_of_group, times in repeats if not is_of_group)
    return own * math.prod(times for is_of_group, times in repeats if is_of_group)


def _refuse_after(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise BadRequestError(
            f"Stopped after {limits.GREP_SECONDS} seconds. Simplify the pattern, or give a section."
        )
