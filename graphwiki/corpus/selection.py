"""Choosing pages by section, tag, type and property, and putting them in order."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from graphwiki import limits
from graphwiki.corpus.conditions import Condition, is_measured, parse_condition
from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.lookup import checked, find_section, matching_names
from graphwiki.corpus.property_index import MODIFIED, Column
from graphwiki.corpus.staleness import Freshness
from graphwiki.corpus.values import Value
from graphwiki.dates import ambiguity
from graphwiki.errors import BadRequestError
from graphwiki.model import is_under
from graphwiki.results.pages import Section
from graphwiki.suggest import nearest
from graphwiki.text import clipped, counted, folded, inline, listed, loose

_BUILT_IN_KEYS = ("title", "type", "tags", MODIFIED)
_FILTER_IN_A_QUERY = re.compile(r"""(?i)(?<!\S)(?P<kind>tag|type)s?:(?P<name>"[^"]++"|[^\s"]++)""")
_NAMES_SHOWN = 40
_VALUE_CHARS = 200


class Filters(NamedTuple):
    """A page must meet all of these, and have any one of the tags."""

    section: str = ""
    tags: tuple[str, ...] = ()
    type: str = ""
    where: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, section: str | None, tags: Sequence[str] | None, type_: str | None, where: Sequence[str] | None
    ) -> "Filters":
        """One text will do for a list."""
        tags = tags.split(",") if isinstance(tags, str) else tags or ()
        where = [where] if isinstance(where, str) else where or ()
        if len(where) > limits.CONDITIONS:
            raise BadRequestError(f"There are more than {limits.CONDITIONS} conditions.")
        return cls(
            section or "",
            tuple(filter(None, tags))[: limits.RESULTS],
            type_ or "",
            tuple(filter(None, where)),
        )

    def taken_from(self, query: str, corpus: Corpus) -> tuple["Filters", str]:
        """With each `tag:NAME` and `type:NAME` of a query that the wiki has, and the rest of the query."""
        filters = self
        for match in _FILTER_IN_A_QUERY.finditer(query):
            kind, name = match["kind"].lower(), match["name"].strip('"')
            with suppress(BadRequestError):  # such as tag:GetResources, the name of a permission
                matching_names(kind, name, corpus.filing.tag_names if kind == "tag" else corpus.filing.types)
                filters = filters._replace(where=(*filters.where, f"{kind}={name}"))
                query = query.replace(match[0], "", 1)
        return filters, query.strip()


class Selection:
    """The pages that some filters leave.

    Raises:
        BadRequestError: A tag, type, key or value is unknown. The message names the real ones.
        NotFoundError: The section is.
    """

    def __init__(self, corpus: Corpus, filters: Filters) -> None:
        self._corpus = corpus
        self._asked_keys: list[str] = []
        self._freshness = Freshness(corpus)
        self.notes: list[str] = []
        self.folder = find_section(corpus, filters.section) if filters.section else ""
        self.paths: Sequence[str] = corpus.filing.paths_under(self.folder)
        """The folder's own pages first, then folder by folder."""
        if filters.tags:
            self._keep(self._tagged(filters.tags))
        if filters.type:
            self._keep(self._of_type(filters.type))
        # Dates of change are looked up file by file, so they go last, when the fewest pages are left.
        for condition in sorted(
            map(parse_condition, filters.where), key=lambda each: folded(each.key) == MODIFIED
        ):
            self._keep(self._meeting(condition), condition.is_negated)

    def _keep(self, paths: set[str], is_negated: bool = False) -> None:
        self.paths = [path for path in self.paths if (path in paths) != is_negated]

    def _tagged(self, wanted: Iterable[str]) -> set[str]:
        filing = self._corpus.filing
        named = {tag for each in wanted for tag in matching_names("tag", each, filing.tag_names)}
        tags = (tag for tag in filing.tags if any(is_under(tag, name) for name in named))
        return {path for tag in tags for path in self._corpus.labelled(f"tag:{tag}")}

    def _of_type(self, wanted: str) -> set[str]:
        by_type = self._corpus.filing.by_type
        return {
            path
            for each in matching_names("type", wanted, self._corpus.filing.types)
            for path in by_type[each]
        }

    def _meeting(self, condition: Condition) -> set[str]:
        key, written = self._known_key(condition.key), condition.value.written
        try:
            if key in ("tags", "type") and condition.comparison == "=":
                return self._tagged([written]) if key == "tags" else self._of_type(written)
            return self._having(key, condition)
        except BadRequestError as error:
            if not condition.is_negated or key == MODIFIED:
                raise
            self.notes.append(str(error))  # to leave out what no page has is no mistake
            return set()

    def _having(self, key: str, condition: Condition) -> set[str]:
        column = self._column(key)
        values = {value for each in column.values() for value in each}
        _refuse_incomparable(key, condition, values)
        verdicts = {value: condition.is_met_by(value) for value in values}
        met = {path for path, each in column.items() if any(map(verdicts.__getitem__, each))}
        if not met and condition.comparison == "=" and not condition.is_measured:
            known = Counter(clipped(value.written, 60) for each in column.values() for value in each)
            names = [name for name, _ in known.most_common()]
            raise BadRequestError(
                f'No page has {key}="{condition.value.written}". Its values: {listed(names, _NAMES_SHOWN)}.',
                nearest(condition.value.written, names, 3),
            )
        doubtful = self._note_ambiguous(
            column, {value for value in values if verdicts[value] is None}, "left out"
        )
        return met | doubtful if condition.is_negated else met

    def _note_ambiguous(self, column: Column, values: set[Value], outcome: str) -> set[str]:
        paths = [path for path in self.paths if not values.isdisjoint(column.get(path, ()))] if values else []
        if paths:
            example = next(value for value in column[paths[0]] if value in values)
            cause = ambiguity(example.written, example.periods)
            self.notes.append(
                inline(f"{counted(len(paths), 'page')} {outcome} ({listed(paths, 5)}): {cause}")
            )
        return set(paths)

    def _known_key(self, written: str) -> str:
        key = {"tag": "tags"}.get(name := folded(checked(written, "key")), name)
        if key not in _BUILT_IN_KEYS and key not in (keys := self._corpus.properties.keys):
            known = list(dict.fromkeys([*_BUILT_IN_KEYS, *keys]))
            if not (key := next((each for each in known if loose(each) == loose(key)), "")):
                hint = " For a value, write KEY=VALUE." * (":" in written or " " in written)
                raise BadRequestError(
                    f'No page has the property "{written}". '
                    f"The properties: {listed(known, _NAMES_SHOWN)}.{hint}",
                    nearest(written, known, 3),
                )
        self._asked_keys.append(key)
        return key

    def _column(self, key: str) -> Column:
        return self._dates_of_change if key == MODIFIED else self._corpus.properties.column(key)

    @cached_property
    def _dates_of_change(self) -> Column:
        return self._corpus.properties.modified(self.paths, self._freshness)

    def sort(self, order: str) -> None:
        """By `KEY`, or `-KEY` for the greatest first. Pages without the key go last."""
        column = self._column(self._known_key(order.strip().lstrip("+-")))
        values = {path: each[0] for path in self.paths if (each := column.get(path))}
        self._note_ambiguous(
            column, doubtful := {each for each in values.values() if each.periods[1:]}, "put last"
        )
        are_dates = all(value.periods for value in values.values())
        by_kind: dict[int, list[tuple[Any, str]]] = {}
        for path, value in values.items():
            if value not in doubtful:
                kind, rank = (0, value.periods[0].start) if are_dates else value.sort_key
                by_kind.setdefault(kind, []).append((rank, path))
        is_reversed = order.strip().startswith("-")
        ordered = (
            path
            for kind in sorted(by_kind)
            for _, path in sorted(by_kind[kind], key=lambda ranked: ranked[0], reverse=is_reversed)
        )
        self.paths = list(dict.fromkeys([*ordered, *self.paths]))

    def properties_of(self, path: str) -> dict[str, str]:
        """Those that a condition or the order named."""
        columns = {key: self._column(key) for key in self._asked_keys if key not in ("title", "type")}
        return {
            key: clipped(", ".join(value.written for value in column[path]), _VALUE_CHARS)
            for key, column in columns.items()
            if column.get(path)
        }

    def section(self, start: int, limit: int | None) -> Section:
        corpus = self._corpus
        pages = (
            corpus.describe(page, self.properties_of(page.path), self._freshness)
            for page in corpus.pages.values_at(self.paths[start : None if limit is None else start + limit])
        )
        return Section(
            pages, len(self.paths), self.folder, corpus.filing.subsections(self.folder), self.notes
        )


def _refuse_incomparable(key: str, condition: Condition, values: set[Value]) -> None:
    """Otherwise a slip such as 2026-13-01 would give an empty list, which reads as an answer."""
    wanted = condition.value
    if not (condition.comparison and values) or (condition.comparison == "=" and key != MODIFIED):
        return
    if condition.is_measured:
        can_compare = any(
            (value.periods and wanted.periods) or (value.number is not None and wanted.number is not None)
            for value in values
        )
    else:
        can_compare = 2 * sum(map(is_measured, values)) < len(values)
    if not can_compare:
        example = clipped(max(values, key=lambda value: (is_measured(value), value.written)).written, 60)
        raise BadRequestError(
            f'"{wanted.written}" cannot be compared with {key}, which has such values as "{example}". '
            'Write a date as 2026-10-01, "7 days ago" or "this week".'
        )
