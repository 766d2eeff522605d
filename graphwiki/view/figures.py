"""What the notebook's pictures share: a plain style, and text from a wiki that is only ever text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from unicodedata import east_asian_width

import matplotlib.style
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from graphwiki.text import clipped
from graphwiki.view.palette import GREY, PALETTE

_FONTS = (
    "DejaVu Sans",
    "Noto Sans CJK JP",
    "Noto Sans CJK SC",
    "Microsoft YaHei",
    "Yu Gothic",
    "Malgun Gothic",
    "Hiragino Sans",
    "Arial Unicode MS",
)
_WIDTH_INCHES = 10
_TITLE_INCHES = 0.7


@cache
def _fonts() -> list[str]:
    """matplotlib's own font, then those installed that have the scripts which it lacks."""
    installed = font_manager.get_font_names()
    return [name for name in _FONTS if name in installed]


@cache
def _is_drawable(character: str) -> bool:
    fonts = (font_manager.get_font(font_manager.findfont(name)) for name in _fonts())
    return any(font.get_char_index(ord(character)) for font in fonts)


def label(text: str, width: int = 44) -> str:
    """One line of about `width` narrow letters at most, with a box for each that no font here has."""
    is_wide = any(east_asian_width(character) == "W" for character in text)
    line = clipped(text, width // 2 if is_wide else width)
    return "".join(character if _is_drawable(character) else "□" for character in line)


@contextmanager
def chart(title: str, inches: float) -> Iterator[tuple[Figure, Axes]]:
    """A figure with `inches` of height under its title. Text made inside the block is not read as TeX."""
    style = {"font.family": _fonts(), "font.size": 10, "text.parse_math": False, "text.usetex": False}
    with matplotlib.style.context(["default", style]):
        figure = Figure(figsize=(_WIDTH_INCHES, inches + _TITLE_INCHES), layout="constrained")
        figure.suptitle(title, x=0.01, horizontalalignment="left", fontweight="bold")
        axes = figure.add_subplot()
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        yield figure, axes


def note(text: str) -> Figure:
    """In place of a picture that would be empty."""
    with chart(text, 0) as (figure, axes):
        axes.set_axis_off()
    return figure


def bars(title: str, rows: Sequence[tuple[str, float]], colours: Sequence[str] = PALETTE[:1]) -> Figure:
    with chart(title, 0.27 * len(rows)) as (figure, axes):
        names, values = zip(*rows, strict=True)
        drawn = axes.barh(range(len(rows)), values, color=colours, height=0.7)
        axes.bar_label(drawn, [f"{round(value, 1):,g}" for value in values], padding=4)
        axes.set_yticks(range(len(rows)), [label(name, 56) for name in names])
        axes.set(xticks=[], xlim=(0, 1.08 * max(values) or 1), ylim=(len(rows) - 0.5, -0.5))
        axes.axvline(0, color=GREY, linewidth=1)
    return figure
