"""A page as the documents that are indexed for it. This runs in worker processes."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from graphwiki.model import Page, Passage, without_suffix
from graphwiki.search import weights
from graphwiki.search.analysis import Analyzer

WINDOWS_PER_PAGE = 1 << 24
_LANGUAGE_NAMES = {
    "js": "javascript", "ts": "typescript", "py": "python", "rb": "ruby", "rs": "rust", "yml": "yaml",
    "sh": "bash", "shell": "bash", "zsh": "bash", "console": "bash", "cs": "c#", "csharp": "c#", "cpp": "c++",
    "md": "markdown", "golang": "go", "ps1": "powershell", "kt": "kotlin",
}  # fmt: skip


class Window(NamedTuple):
    """A passage, or one piece of a long one."""

    passage: Passage
    text: str


class Documents(NamedTuple):
    fields: dict[str, list[str]]
    """The page's own document. Its text goes on with the bodies of all its windows."""
    windows: list[tuple[str, str, list[str]]]
    """Each window's context, body and labels."""


def code_language(written: str) -> str:
    return _LANGUAGE_NAMES.get(written.lower(), written.lower())


def filter_labels(page: Page) -> list[str]:
    return [f"type:{page.type}", *(f"tag:{tag}" for tag in page.tags)]


def windows(passages: list[Passage]) -> Iterator[Window]:
    """At least one, so that an empty page is found by its title."""
    for passage in passages or [Passage((), 0, "", 1, "", ())]:
        text, start = passage.text if passage.code else passage.prose, 0
        while len(text) - start > weights.WINDOW_CHARS * 3 // 2:
            low, high = start + weights.WINDOW_CHARS // 2, start + weights.WINDOW_CHARS * 5 // 4
            breaks = (text.rfind(mark, low, high) for mark in ("\n\n", "\n", ". ", "。", " "))
            end = next((end + 1 for end in breaks if end > 0), high)
            yield Window(passage, text[start:end])
            start = end
        yield Window(passage, text[start:])


def _code_labels(passage: Passage) -> list[str]:
    languages = {f"code:{code_language(block.language)}" for block in passage.code if block.text}
    is_included = any(block.source for block in passage.code)
    return [*languages, *(["code"] if languages else []), *(["code-elsewhere"] if is_included else [])]


def documents(
    page: Page, passages: list[Passage], link_text: str, related: list[str], analyzer: Analyzer
) -> Documents:
    names = [page.title, *page.aliases]
    title = analyzer.terms(" ".join(names))
    path = analyzer.terms(without_suffix(page.path).replace("/", " ").replace("-", " "))
    about = analyzer.terms(" ".join([*page.tags, *related]))
    filters = filter_labels(page)
    context = f"{f'{title} ' * weights.TITLE_REPEATS_IN_PASSAGE} {path}"

    whole = [f"{title} " * weights.TITLE_REPEATS_IN_PAGE, path, about, analyzer.terms(link_text)]
    parts = []
    for passage, group in groupby(windows(passages), key=attrgetter("passage")):
        own_headings = [heading for heading in passage.headings if heading != page.title]
        outer = heading = ""
        if own_headings:
            outer, heading = analyzer.terms(" ".join(own_headings[:-1])), analyzer.terms(own_headings[-1])
        whole.append(heading)
        lead = f"{context} {outer} {f'{heading} ' * weights.HEADING_REPEATS} "
        labels = filters + _code_labels(passage) if passage.code else filters
        parts += [(lead, analyzer.terms(window.text), labels) for window in group]
    if page.is_described:
        parts[0] = (parts[0][0], f"{analyzer.terms(page.summary)} {parts[0][1]}", parts[0][2])

    titles = [analyzer.phrase(name) for name in names]
    fields = {
        "text": [" ".join(whole)],
        "title": titles,
        "heading": [analyzer.phrase(heading) for heading in page.headings if heading != page.title],
        "related": [analyzer.phrase(name) for name in related],
        "label": [
            *filters,
            *(f"title:{name}" for name in titles),
            *(f"tagged:{analyzer.phrase(tag)}" for tag in page.tags),
        ],
    }
    return Documents(fields, parts)
