"""Lists of results. They go straight into `pandas.DataFrame`, and show as tables in Jupyter."""

from collections.abc import Iterable
from dataclasses import asdict, fields
from html import escape
from typing import Any, TypeVar

Row = TypeVar("Row")
Marks = tuple[str, ...]
"""What a reader should know of the page that a result comes from, such as that it is unpublished."""
_ROWS_SHOWN = 30


def html_table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    def cell(value: object) -> str:
        items = value if isinstance(value, list | tuple) else [value]
        text = ", ".join(str(item) for item in items if item is not None)
        # Jupyter would typeset the text between two dollar signs.
        return f'<td style="text-align:left">{escape(text).replace("$", "<span>$</span>")}</td>'

    head = "".join(f'<th style="text-align:left">{escape(name)}</th>' for name in header)
    body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


class Rows(list[Row]):
    """A list of results. `total` counts those that a limit left out too."""

    def __init__(self, rows: Iterable[Row] = (), total: int | None = None) -> None:
        super().__init__(rows)
        self.total = len(self) if total is None else total

    def _repr_html_(self) -> str:
        shown: list[Any] = self[:_ROWS_SHOWN]
        if not shown:
            return "<p>None.</p>"
        names = [each.name for each in fields(shown[0]) if any(getattr(row, each.name) for row in shown)]
        table = html_table(names, ([getattr(row, name) for name in names] for row in shown))
        return table + (f"<p>{len(shown)} of {self.total:,}</p>" if self.total > len(shown) else "")


def as_data(result: Any) -> Any:
    """A result as plain lists and dictionaries, ready for JSON."""
    return [as_data(row) for row in result] if isinstance(result, list) else asdict(result)
