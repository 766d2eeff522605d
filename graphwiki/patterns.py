"""Path patterns, matched as git matches those of a `.gitignore`: byte by byte, the last one winning."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphwiki.text import composed

_TOKEN = re.compile(
    rb"(?s)\*+|\\.|\[[!^]?+(?:\[:[^\]]*:\]|\\.|.)(?:\[:[^\]]*:\]|\\.|[^\]])*+\]|.",
)
_SET_MEMBER = re.compile(rb"(?s)\[:([^\]]*):\]|\\?(.)(?:-\\?(.))?")
_TRAILING_SPACES = re.compile(r"(?s)((?:\\.|[^\\])*?) *")
_NAMED_SETS = {
    b"alnum": rb"0-9A-Za-z", b"alpha": rb"A-Za-z", b"blank": rb" \t", b"cntrl": rb"\0-\x1f\x7f",
    b"digit": rb"0-9", b"graph": rb"!-~", b"lower": rb"a-z", b"print": rb" -~", b"punct": rb"!-/:-@\[-`{-~",
    b"space": rb" \t\n\r", b"upper": rb"A-Z", b"xdigit": rb"0-9A-Fa-f",
}  # fmt: skip


class Pattern(NamedTuple):
    regex: bytes
    is_negated: bool
    is_for_folders: bool
    is_anchored: bool
    """It is matched against the whole path, and not only its last part."""
    last_byte: bytes
    """What any match ends in, in lower case, or nothing if that varies."""


def parse_pattern(line: str) -> Pattern | None:
    """None for a blank line, a comment, or a pattern that is not valid and so matches nothing."""
    if line.endswith(" ") and (trimmed := _TRAILING_SPACES.fullmatch(line)):
        line = trimmed[1]
    glob = _as_bytes(line.removeprefix("!").removesuffix("/"))
    tokens = _TOKEN.findall(glob.removeprefix(b"/"))
    if not tokens or line.startswith("#") or b"[" in tokens or b"\\" in tokens:
        return None
    try:
        regex = _path_regex(tokens)
    except KeyError:  # no set has that name
        return None
    last_byte = b"" if tokens[-1][:1] in b"*?[" else glob[-1:].lower()
    return Pattern(regex, line.startswith("!"), line.endswith("/"), b"/" in glob, last_byte)


def _as_bytes(text: str) -> bytes:
    return text.encode() if text.isascii() else composed(text).encode(errors="surrogateescape")


def _path_regex(tokens: list[bytes]) -> bytes:
    """Whatever follows a wildcard is taken at its first fit, so that no pattern makes the match backtrack."""
    runs: list[list[bytes]] = [[]]  # of names, between the `**`s
    names = _split(tokens, (b"/", b"\\/"))
    for number, name in enumerate(names, 1):
        if len(name) == 1 and name[0].startswith(b"**"):
            runs.append([rb"[^/]+"] if number == len(names) else [])
        else:
            runs[-1].append(_name_regex(name))
    *earlier, last = runs
    if not earlier:
        return b"/".join(last)
    first, *middle = (b"".join(name + b"/" for name in run) for run in earlier)
    skipping = b"".join(rb"(?>(?:[^/]*+/)*?%b)" % run for run in middle)
    return first + skipping + rb"(?:[^/]*+/)*" + b"/".join(last)


def _name_regex(tokens: list[bytes]) -> bytes:
    stars = {token for token in tokens if token.startswith(b"*")}
    first, *rest = (b"".join(map(_byte_regex, piece)) for piece in _split(tokens, stars))
    middle = b"".join(rb"(?>[^/]*?%b)" % piece for piece in rest[:-1])
    return first + middle + (rb"[^/]*" + rest[-1] if rest else b"")


def _split(tokens: list[bytes], separators: Iterable[bytes]) -> list[list[bytes]]:
    pieces: list[list[bytes]] = [[]]
    for token in tokens:
        if token in separators:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return pieces


def _byte_regex(token: bytes) -> bytes:
    if token == b"?":
        return rb"[^/]"
    if not token.startswith(b"["):
        return re.escape(token[-1:])
    is_negated = token[1:2] in b"!^"
    members = (
        rb"\x%02x-\x%02x" % (low[0], max(low, high)[0]) if low else _NAMED_SETS[name]
        for name, low, high in _SET_MEMBER.findall(token[1 + is_negated : -1])
    )
    return rb"(?!/)[%b%b]" % (b"^" * is_negated, b"".join(members))


class Patterns:
    def __init__(self, patterns: Iterable[Pattern | None], *, ignore_case: bool = False) -> None:
        self.patterns = [pattern for pattern in patterns if pattern]
        self._flags = re.IGNORECASE if ignore_case else re.NOFLAG
        self._candidates: dict[tuple[bytes, bool], list[tuple[Pattern, re.Pattern[bytes]]]] = {}

    @classmethod
    def of(cls, lines: Iterable[str], *, ignore_case: bool = False) -> "Patterns":
        return cls(map(parse_pattern, lines), ignore_case=ignore_case)

    def matching(self, path: str, is_folder: bool) -> Iterator[Pattern]:
        """The patterns that match this very path, the last one first."""
        whole = _as_bytes(path)
        name, kind = whole.rpartition(b"/")[2], (whole[-1:].lower(), is_folder)
        if kind not in self._candidates:
            # Nearly all paths end alike, which rules out most of a long list once and for all.
            self._candidates[kind] = [
                (pattern, re.compile(pattern.regex, self._flags))
                for pattern in reversed(self.patterns)
                if pattern.last_byte in (b"", kind[0]) and (is_folder or not pattern.is_for_folders)
            ]
        for pattern, regex in self._candidates[kind]:
            if regex.fullmatch(whole if pattern.is_anchored else name):
                yield pattern

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Whether this very path is matched or brought back. None if no pattern speaks of it."""
        pattern = next(self.matching(path, is_folder), None)
        return pattern and not pattern.is_negated

    def covers(self, path: str) -> bool:
        """Whether a file is matched by the patterns for itself or, failing those, for the nearest folder."""
        verdict = self.verdict(path, False) if self.patterns else False
        while verdict is None and (path := path.rpartition("/")[0]):
            verdict = self.verdict(path, True)
        return bool(verdict)
