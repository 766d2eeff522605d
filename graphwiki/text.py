"""Small operations on plain text."""

import re
import unicodedata
from collections.abc import Sequence

UNSPACED = (
    "\u0e00-\u0eff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
    "\U00020000-\U0002ffff"
)
"""Thai, Lao, kana, Han and Hangul, as ranges for a character class: scripts whose words run together."""

_SENTENCE_END = re.compile(
    r"[.!?。！？\n](?:(?<=[.!?])\s++(?![a-z])|(?<=[。！？])|(?<=\n)(?=\n| *+- | *+\d++\. |\||```))"
)
_BASE64 = re.compile(r";base64,([\w+/=%-]{60,}+(?:\s++[\w+/=]{60,}+)*+)", re.ASCII)
_ASCII_MARKS = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_LEADING_MARK = re.compile(r"^[\s|:]*(?:(?:-|\d+\.) )?")
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_NOT_INLINE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    """The form in which names are compared: letter case and Unicode form make no difference."""
    return text.lower() if text.isascii() else composed(text.casefold())


def loose(text: str) -> str:
    """A name without case, spaces or punctuation."""
    name = folded(text)
    if name.isascii():
        return name.encode().translate(None, _ASCII_MARKS).decode() or name.strip()
    return "".join(filter(str.isalnum, name)) or name.strip()


def one_line(text: str) -> str:
    return " ".join(text.split())


def clipped(text: str, limit: int) -> str:
    """One line of about `limit` characters at most, cut at a word's end."""
    line = one_line(text[: limit * 2])
    if len(line) <= limit:
        return line
    end = line.rfind(" ", limit // 2, limit)
    return line[: end if end > 0 else limit - 1].rstrip(" ,;:|") + "…"


def around(text: str, position: int, limit: int) -> str:
    """Like `clipped`, but starting late enough to show what stands at `position`."""
    if len(text) <= limit or position < limit * 2 // 3:
        return clipped(text, limit)
    earliest = min(position - limit // 4, len(text) - limit)
    return "…" + clipped(text[max(text.find(" ", earliest, position), earliest) :], limit)


def printable(text: str) -> str:
    """Text that cannot steer a terminal or break a UTF-8 stream."""
    return CONTROL.sub("\ufffd", text)


def inline(text: str) -> str:
    """A name that stays on its line. Its odd characters are percent-encoded, so it can still be looked up."""
    return _NOT_INLINE.sub(lambda odd: "".join(f"%{byte:02X}" for byte in odd[0].encode()), text)


def is_abbreviation(name: str) -> bool:
    """Such a name is meant only in capitals, since `CAN` is not `can`."""
    return name.isupper() and " " not in name


def singulars(name: str) -> list[str]:
    """What an English plural can be the plural of. `HTTPS` is none."""
    return [
        name[: match.start()] + ending
        for pattern, ending in (("(?<!s)s$", ""), ("(?:(?<=[sxzo])|(?<=[cs]h))es$", ""), ("ies$", "y"))
        if (match := re.search(pattern, name))
    ]


def encodable(text: str) -> str:
    """Without the lone surrogates that stand for bytes in a file name that is not UTF-8."""
    return text.encode(errors="replace").decode()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int, separator: str = ", ") -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return separator.join(names[:most]) + more


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def without_base64(text: str) -> str:
    """An inline image can be a hundred times the size of its page, and says nothing to a reader."""
    return _BASE64.sub(lambda data: f";base64,[{len(data[1]):,} characters left out]", text)


def sentence_at(prose: str, position: int, limit: int = 240) -> str:
    """The sentence, list item or table row that holds `position`.

    A mere "See X." comes with the sentence before it.
    """
    starts, end = [max(position - 2 * limit, 0)], position + 2 * limit
    for boundary in _SENTENCE_END.finditer(prose, starts[0], end):
        if boundary.end() > position:
            end = boundary.end()
            break
        starts.append(boundary.end())
    start = starts[-1]
    if prose.startswith(" See ", start - 1) and len(starts) > 1:
        start = starts[-2]
    mark = _LEADING_MARK.match(prose[start:position])
    start += mark.end() if mark else 0
    return around(prose[start:end].rstrip(" |\n"), position - start, limit)
