"""What is indexed for a page: one entry for the whole, and one for each window. This runs in workers."""

from collections.abc import Iterator
from typing import NamedTuple

from graphwiki.model import Page, Passage, Properties, above_each, leaves, without_suffix
from graphwiki.search import weights
from graphwiki.search.analyzer import Analyzer

WINDOWS_PER_PAGE = 1 << 24
PROPERTIES_WINDOW = WINDOWS_PER_PAGE - 1
"""The number under which a page's properties are indexed, as if they were a window."""

_MOST_LANGUAGES = 20
_LONGEST_LEAD = 400
_WINDOWS_WITH_A_LONG_LEAD = 2_000
_INDEXED_ELSEWHERE = frozenset(("title", "description", "tags", "tag", "related"))
_NOTHING = Passage("", 0, "", 1, "", (), (), ())
_LANGUAGE_NAMES = {
    "js": "javascript", "ts": "typescript", "py": "python", "rb": "ruby", "rs": "rust", "yml": "yaml",
    "sh": "bash", "shell": "bash", "zsh": "bash", "console": "bash", "cs": "c#", "csharp": "c#", "cpp": "c++",
    "md": "markdown", "golang": "go", "ps1": "powershell", "kt": "kotlin",
}  # fmt: skip


class Window(NamedTuple):
    """A passage, or one piece of a long one."""

    passage: Passage
    text: str


class IndexEntry(NamedTuple):
    """Every text is terms, each followed by one space."""

    fields: dict[str, list[str]]
    """Those of the whole page. Its text goes on with the bodies of all its windows."""
    windows: list[tuple[str, str, list[str]]]
    """Each window's lead, body and labels."""
    properties: str
    """The values of its properties, which are indexed as one more window."""


def code_language(written: str) -> str:
    return _LANGUAGE_NAMES.get(written.lower(), written.lower())


def windows(passages: list[Passage]) -> Iterator[Window]:
    """At least one, so that an empty page is found by its title."""
    for passage in passages or [_NOTHING]:
        for piece in _pieces(passage.text):
            yield Window(passage, piece)


def _pieces(text: str) -> list[str]:
    pieces, start = [], 0
    while len(text) - start > weights.WINDOW_CHARS * 3 // 2:
        low, high = start + weights.WINDOW_CHARS // 2, start + weights.WINDOW_CHARS * 5 // 4
        breaks = (text.rfind(mark, low, high) for mark in ("\n\n", "\n", ". ", "。", " "))
        end = next((end + 1 for end in breaks if end > 0), high)
        pieces.append(text[start:end])
        start = end
    return [*pieces, text[start:]]


def searchable_properties(properties: Properties) -> dict[str, str]:
    """Each property's values as one text."""
    texts = (
        (key, ", ".join(leaves(value)))
        for key, value in properties.items()
        if key.lower() not in _INDEXED_ELSEWHERE
    )
    return {key: text for key, text in texts if text}


def properties_passage(properties: Properties) -> Passage:
    text = "\n".join(f"- {key}: {value}" for key, value in searchable_properties(properties).items())
    return Passage("", 0, "", 1, text, (), (), ())


def _code_labels(passage: Passage) -> list[str]:
    languages = list({f"code:{code_language(block.language)}": None for block in passage.code if block.text})
    is_included = any(block.source for block in passage.code)
    return [*languages[:_MOST_LANGUAGES], *["code"] * bool(languages), *["code-elsewhere"] * is_included]


def _cut(terms: str, limit: int) -> str:
    return terms if len(terms) <= limit else terms[: terms.rfind(" ", 0, limit) + 1]


def index_entry(
    page: Page,
    passages: list[Passage],
    properties: Properties,
    link_text: str,
    related: list[str],
    analyzer: Analyzer,
) -> IndexEntry:
    terms = analyzer.terms
    title = terms(" ".join(page.names))
    path = terms(without_suffix(page.path).replace("/", " ").replace("-", " "))
    # Whatever is repeated into each window is cut short, so that a page costs in proportion to its size.
    page_lead = _cut(title * weights.TITLE_REPEATS_IN_PASSAGE + path, _LONGEST_LEAD)

    whole = [title * weights.TITLE_REPEATS_IN_PAGE, path, terms(" ".join([*page.tags, *related, link_text]))]
    heading_terms = {page.title: "", "": ""}
    entries: list[tuple[str, str, list[str]]] = []
    for passage, outer in zip(passages or [_NOTHING], above_each(passages or [_NOTHING]), strict=True):
        if passage.heading not in heading_terms:
            heading_terms[passage.heading] = terms(passage.heading)
        whole.append(heading := heading_terms[passage.heading])
        lead = heading * weights.HEADING_REPEATS
        if len(entries) < _WINDOWS_WITH_A_LONG_LEAD:
            lead = page_lead + _cut("".join(map(heading_terms.__getitem__, outer)), _LONGEST_LEAD) + lead
        labels = _code_labels(passage) if passage.code else []
        entries += [(lead, terms(piece), labels) for piece in _pieces(passage.text)]
    if page.is_described:
        lead, body, labels = entries[0]
        description = next((value for key, value in properties.items() if key.lower() == "description"), "")
        entries[0] = (lead, terms(" ".join(leaves(description))) + body, labels)
    values = terms("\n".join(searchable_properties(properties).values())) if properties else ""

    titles = [analyzer.phrase(name) for name in page.names]
    tagged = (f"tagged:{analyzer.phrase(tag)}" for tag in page.tags)
    fields = {
        "text": ["".join(whole) + values],
        "title": titles,
        "heading": [
            analyzer.phrase(heading) for heading in heading_terms if heading and heading != page.title
        ],
        "related": [analyzer.phrase(name) for name in related],
        "label": [*(f"title:{name}" for name in titles), *tagged],
    }
    return IndexEntry(fields, entries, values)
