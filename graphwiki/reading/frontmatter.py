"""YAML and TOML frontmatter, with scalars as written. A bad block gives up what is plain in it."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import frontmatter
import yaml
from frontmatter.default_handlers import BaseHandler, YAMLHandler

from graphwiki import limits
from graphwiki.model import Link, LinkStyle, Problem
from graphwiki.text import one_line

_KEY_LINE = re.compile(r"^([^\W\d][\w -]{0,60}?)[ \t]*+(?::|=)", re.MULTILINE)
_COMMENT_LINES = re.compile(r"(?:\s*+#.*+)*+\s*+")
_WRITTEN_LINK = re.compile(r"\[\[([^\[\]]++)\]\]|\]\(<?([^()<>]++)")
_NOTHING = ("", "~", "null")


class _Yaml(YAMLHandler):
    FM_BOUNDARY = re.compile(r"^---[ \t]*+$", re.MULTILINE)
    limit = limits.YAML_CHARS

    def load(self, fm: str, **kwargs: object) -> Any:
        depth = 0
        for event in yaml.parse(fm, Loader=yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.FRONTMATTER_DEPTH:
                raise ValueError(f"it nests deeper than the limit of {limits.FRONTMATTER_DEPTH}")
        return super().load(fm, Loader=yaml.CBaseLoader)


class _Toml(BaseHandler):
    FM_BOUNDARY = re.compile(r"^\+\+\+[ \t]*+$", re.MULTILINE)
    limit = limits.TOML_CHARS

    def load(self, fm: str) -> Any:
        return tomllib.loads(fm, parse_float=str)

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        raise NotImplementedError("graphwiki never writes a page")


_HANDLERS = (_Yaml(), _Toml())
_BAD_SYNTAX = (yaml.YAMLError, ValueError, RecursionError)


@dataclass(frozen=True)
class Frontmatter:
    values: dict[str, Any] = field(default_factory=dict)
    """By lower-case key."""
    source: str = ""
    """The start of the file, up to the closing fence."""
    problems: tuple[Problem, ...] = ()

    def scalars(self) -> dict[str, str]:
        plain = {key: value for key, value in self.values.items() if not isinstance(value, list | dict)}
        return {key: text for key, value in plain.items() if (text := one_line(str(value))) not in ("", "~")}

    def items(self, *keys: str) -> list[str]:
        """The entries of a list, or of a comma-separated string."""
        found: list[str] = []
        for value in (self.values[key] for key in keys if key in self.values):
            is_plain_string = isinstance(value, str) and not _WRITTEN_LINK.search(value)
            found += islice(
                value.split(",") if is_plain_string else _flattened(value), limits.FRONTMATTER_ITEMS
            )
        return [text for item in found if (text := one_line(item[: limits.YAML_CHARS // 10])) not in _NOTHING]

    def position_of(self, key: str) -> int:
        found = key in self.values and re.search(rf"""(?im)^["']?{key}\b""", self.source)
        return found.end() if found else 0

    def related_links(self) -> Iterator[Link]:
        position = self.position_of("related")
        for item in self.items("related"):
            for written in [wiki or markdown for wiki, markdown in _WRITTEN_LINK.findall(item)] or [item]:
                position = max(position, self.source.find(written, position) + 1)
                line = self.source.count("\n", 0, position) + 1
                yield Link(written.partition("|")[0].strip(), LinkStyle.RELATED, line)


def _flattened(value: Any, depth: int = 0) -> Iterator[str]:
    """Yields once for every leaf, so that a cap on the items also stops a bomb of YAML aliases."""
    if isinstance(value, dict) or value == [] or depth > 3:
        yield ""
    elif not isinstance(value, list):
        yield str(value)
    elif depth and all(isinstance(item, str) for item in value[:10]):
        # YAML reads an unquoted [[Salt, pepper]] as a list in a list.
        yield ", ".join(value[:10])
    else:
        for item in value:
            yield from _flattened(item, depth + 1)


def split_frontmatter(text: str) -> tuple[Frontmatter, str]:
    """The frontmatter, and the body, which starts with blank lines so that its lines keep their numbers."""
    stripped = text.lstrip()
    handler = frontmatter.detect_format(stripped, _HANDLERS)
    if not isinstance(handler, _Yaml | _Toml):
        return Frontmatter(), text
    first_line = text.count("\n", 0, len(text) - len(stripped)) + 1
    try:
        block, body = handler.split(stripped)
    except ValueError:
        unclosed = Problem(first_line, "The frontmatter is never closed, so it is read as text.")
        has_keys = _KEY_LINE.match(stripped[3:].lstrip(" \t").removeprefix("\n"))
        return Frontmatter(problems=(unclosed,) if has_keys else ()), text
    problems: tuple[Problem, ...] = ()
    try:
        if len(block) > handler.limit:
            raise ValueError(f"it is over the limit of {handler.limit:,} characters")
        values = handler.load(block) or {}
    except _BAD_SYNTAX as error:
        values = _salvaged(block[: handler.limit], handler) or ({} if isinstance(handler, _Toml) else None)
        problems = (_problem(error, first_line),)
    if not isinstance(values, dict):
        return Frontmatter(), text  # prose between two horizontal rules
    source = text[: len(text) - len(body)]
    by_key = {str(key).lower(): value for key, value in values.items()}
    return Frontmatter(by_key, source, problems), "\n" * source.count("\n") + body


def _salvaged(block: str, handler: _Yaml | _Toml) -> dict[str, Any] | None:
    """Read each key by itself, and as plain text where even that fails. None if it has no keys."""
    keys = list(_KEY_LINE.finditer(block))
    if not keys or not _COMMENT_LINES.fullmatch(block, 0, keys[0].start()):
        return None
    values: dict[str, Any] = {}
    for key, end in zip(keys, [*(key.start() for key in keys[1:]), len(block)], strict=True):
        try:
            values.update(handler.load(block[key.start() : end].expandtabs(2)))
        except (*_BAD_SYNTAX, TypeError):
            first, *rest = block[key.end() : end].split("\n")
            items = [line.strip(" \t-\"'") for line in rest if line.lstrip().startswith("-")]
            is_list = re.match(r"\s*\[[^\[\]]*\]?\s*$", first)
            values[key[1]] = items or first.strip(" \t[]" if is_list else " \t\"'")
    return values


def _problem(error: Exception, first_line: int) -> Problem:
    if isinstance(error, yaml.MarkedYAMLError) and (mark := error.context_mark or error.problem_mark):
        line, cause = first_line + mark.line, f"{error.problem} (quote a value that holds : [ {{ or #)"
    else:
        where = re.search(r" \(at line (\d+).*", str(error))
        line = first_line + (int(where[1]) - 1 if where else 0)
        cause = one_line(str(error).removesuffix(where[0] if where else ""))
    return Problem(line, f"The frontmatter is not valid: {cause}. Its plain values were kept.")
