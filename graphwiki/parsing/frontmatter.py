"""YAML and TOML frontmatter, with scalars as written. A bad block gives up what is plain in it."""

import re
import tomllib
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import frontmatter
import yaml
from frontmatter.default_handlers import BaseHandler, YAMLHandler

from graphwiki import limits
from graphwiki.model import Link, LinkStyle, Problem, Properties, leaves
from graphwiki.parsing.properties import plain_properties
from graphwiki.text import one_line

_KEY_LINE = re.compile(r"^([^\W\d][\w -]{0,60}?)[ \t]*+(?::|=)", re.MULTILINE)
_COMMENT_LINES = re.compile(r"(?:\s*+#.*+)*+\s*+")
WRITTEN_LINK = re.compile(r"\[\[([^\[\]]++)\]\]|\]\(<?([^()<>]++)")
_WIKILINK = re.compile(r"\[\[([^\[\]\n]++)\]\](?!\()")
_WRITTEN_KEY = re.compile(r"""(?m)^["']?([^\s"':=][^\n"':=]*?)["']? *+[:=]""")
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


SOURCE_KEYS = ("sources", "source")
_HANDLERS = (_Yaml(), _Toml())
_BAD_SYNTAX = (yaml.YAMLError, ValueError, RecursionError)


class Frontmatter:
    """A page's properties, looked up by lower-case key, and where each is written."""

    def __init__(
        self, properties: Properties | None = None, source: str = "", problems: tuple[Problem, ...] = ()
    ) -> None:
        self.properties = properties or {}
        self.source = source
        """The start of the file, up to the closing fence."""
        self.problems = problems
        self.values = {key.lower(): value for key, value in self.properties.items()}
        texts = ((key, one_line(value)) for key, value in self.values.items() if isinstance(value, str))
        self.scalars = {key: text for key, text in texts if text not in ("", "~")}

    def items(self, *keys: str) -> list[str]:
        """The entries of a list, or of a comma-separated string."""
        found: list[str] = []
        for value in (self.values[key] for key in keys if key in self.values):
            is_plain_string = isinstance(value, str) and not WRITTEN_LINK.search(value)
            found += islice(value.split(",") if is_plain_string else _listed(value), limits.FRONTMATTER_ITEMS)
        return [text for item in found if (text := one_line(item[: limits.YAML_CHARS // 10])) not in _NOTHING]

    def line_of(self, key: str) -> int:
        return self.source.count("\n", 0, self._key_ends.get(key, 0)) + 1

    @cached_property
    def _key_ends(self) -> dict[str, int]:
        return {key[1].lower(): key.end() for key in reversed(list(_WRITTEN_KEY.finditer(self.source)))}

    def links(self) -> Iterator[Link]:
        """The entries under `related`, and the wikilinks in any other property but `sources`."""
        for key, value in self.values.items():
            if key == "related":
                found = (WRITTEN_LINK.findall(item) or [(item, "")] for item in self.items(key))
                targets = [wiki or markdown for links in found for wiki, markdown in links]
                yield from self._placed(key, targets, LinkStyle.RELATED)
            elif key not in SOURCE_KEYS and (
                targets := [each for text in leaves(value) for each in _WIKILINK.findall(text)]
            ):
                yield from self._placed(key, targets[: limits.FRONTMATTER_ITEMS], LinkStyle.PROPERTY)

    def _placed(self, key: str, targets: list[str], style: LinkStyle) -> Iterator[Link]:
        for written, line in zip(targets, self.lines_of(key, targets), strict=True):
            yield Link(written.partition("|")[0].strip(), style, line)

    def lines_of(self, key: str, texts: list[str]) -> Iterator[int]:
        """Where each of the texts stands, which follow each other under a key."""
        position, line = self._key_ends.get(key, 0), self.line_of(key)
        for written in texts:
            found = max(position, self.source.find(written, position) + 1)
            position, line = found, line + self.source.count("\n", position, found)
            yield line


def _listed(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            # YAML reads [[Salt], [Pepper, black]] as lists in a list.
            is_name = isinstance(item, list) and all(isinstance(each, str) for each in item)
            yield from [", ".join(item)] if is_name else _listed(item)


def split_frontmatter(text: str) -> tuple[Frontmatter, str]:
    """The frontmatter, and the body, which starts with blank lines so that its lines keep their numbers."""
    stripped = text.lstrip()
    if not stripped.startswith(("---", "+++")):
        return Frontmatter(), text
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
    return Frontmatter(plain_properties(values, source), source, problems), "\n" * source.count("\n") + body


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
