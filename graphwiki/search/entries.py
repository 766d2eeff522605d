"""What is indexed for a page: one entry for the whole, and one for each window. This runs in workers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphwiki.model import Page, Passage, Properties, above_each, leaves, without_suffix
from graphwiki.search import weights
from graphwiki.search.analyzer import Analyzer
from graphwiki.search.names import marked_names, name_terms

_WINDOWS_PER_PASSAGE = 1 << 14
WINDOWS_PER_PAGE = _WINDOWS_PER_PASSAGE << 23
"""A window's number is made of its passage's and its own, so that it can be found without a search."""
PROPERTIES_WINDOW = WINDOWS_PER_PAGE - 1
"""The number under which a page's properties are indexed, as if they were a window."""

_MOST_LANGUAGES = 20
_LONGEST_LEAD = 400
_WINDOWS_WITH_A_LONG_LEAD = 2_000
_INDEXED_ELSEWHERE = frozenset(("title", "description", "tags", "tag", "related"))
_LONGEST_QUESTION = 300
_ASKING = "(?:How|Why|What|When|Where|Which|Who|Can|Could|Do|Does|Is|Are|Should|Will) "
_QUESTION = re.compile(rf"{_ASKING}|.*[?？]")
_END_OF_A_QUESTION = re.compile(r"[?？](?!\S)|？|\n(?=: )")
_UNMARKED_QUESTION = re.compile(rf"\n\n({_ASKING}[^\n.:]{{5,200}}+)(?=\n\n?.)")
_LABEL = re.compile(r"^\s*(?:- |\d+\. )?(?:(?:Q|Question|问)\d* ?[.:：])?")
_SEPARATOR = re.compile("[/-]")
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
    windows: list[tuple[int, str, str, list[str]]]
    """Each window's number, lead, body and labels."""
    properties: str
    """The values of its properties, which are indexed as one more window."""


def code_language(written: str) -> str:
    return _LANGUAGE_NAMES.get(written.lower(), written.lower())


def windows(passages: list[Passage]) -> Iterator[tuple[int, Window]]:
    """With their numbers. There is at least one, so that an empty page is found by its title."""
    for number, passage in enumerate(passages or [_NOTHING]):
        for own, piece in _numbered_pieces(number, passage):
            yield own, Window(passage, piece)


def _numbered_pieces(number: int, passage: Passage) -> Iterator[tuple[int, str]]:
    return enumerate(_pieces(passage.text), number * _WINDOWS_PER_PASSAGE)


def passage_number(window: int) -> int:
    return window // _WINDOWS_PER_PASSAGE


def window_at(passages: list[Passage], number: int) -> Window:
    passage = (passages or [_NOTHING])[passage_number(number)]
    return Window(passage, _pieces(passage.text)[number % _WINDOWS_PER_PASSAGE])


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


def _code_labels(passage: Passage) -> list[str]:
    languages = list({f"code:{code_language(block.language)}": None for block in passage.code if block.text})
    is_included = any(block.source for block in passage.code)
    return [*languages[:_MOST_LANGUAGES], *["code"] * bool(languages), *["code-elsewhere"] * is_included]


def questions_in(passage: Passage) -> list[str]:
    """Its heading, its definition terms and the lines that it answers, if they read as questions."""
    prose, found = passage.prose, [passage.heading] if _QUESTION.match(passage.heading) else []
    if "?" in prose or "\n: " in prose or "？" in prose:
        ends = (
            mark.start()
            for mark in _END_OF_A_QUESTION.finditer(prose)
            if mark.end() < len(prose) or passage.code
        )
        found += [prose[max(end - _LONGEST_QUESTION, 0) : end].rpartition("\n")[2] for end in ends]
    found += _UNMARKED_QUESTION.findall("\n\n" + prose)
    return [_LABEL.sub("", each) for each in found if len(each) < _LONGEST_QUESTION]


def _words_of_places(page: Page) -> str:
    """Those of its path, then any others of its former URLs."""
    own = _SEPARATOR.split(without_suffix(page.path))
    former = (word for alias in page.aliases if alias not in page.names for word in _SEPARATOR.split(alias))
    return " ".join([*own, *(word for word in dict.fromkeys(former) if word not in own)])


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
    title = terms(" ".join(page.names)) + name_terms(marked_names(page.title))
    questions: list[str] = []
    path = terms(_words_of_places(page))
    # Whatever is repeated into each window is cut short, so that a page costs in proportion to its size.
    page_lead = _cut(title * weights.TITLE_REPEATS_IN_PASSAGE + path, _LONGEST_LEAD)

    whole = [title * weights.TITLE_REPEATS_IN_PAGE, path, terms(" ".join([*page.tags, *related, link_text]))]
    heading_terms = {page.title: "", "": ""}
    entries: list[tuple[int, str, str, list[str]]] = []
    passages = passages or [_NOTHING]
    for number, (passage, outer) in enumerate(zip(passages, above_each(passages), strict=True)):
        if passage.heading not in heading_terms:
            heading_terms[passage.heading] = terms(passage.heading)
        whole.append(heading := heading_terms[passage.heading])
        lead = heading * weights.HEADING_REPEATS
        if len(entries) < _WINDOWS_WITH_A_LONG_LEAD:
            lead = page_lead + _cut("".join(map(heading_terms.__getitem__, outer)), _LONGEST_LEAD) + lead
        labels = _code_labels(passage) if passage.code else []
        names = name_terms([*passage.code_words.split(), *marked_names(passage.heading)])
        for window, piece in _numbered_pieces(number, passage):
            entries.append((window, lead, terms(piece) + names, labels))
            names = ""
        questions += questions_in(passage)
    if page.is_described:
        _, lead, body, labels = entries[0]
        description = next((value for key, value in properties.items() if key.lower() == "description"), "")
        entries[0] = (0, lead, terms(" ".join(leaves(description))) + body, labels)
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
        "label": [
            *(f"title:{name}" for name in titles),
            *tagged,
            *{f"asks:{analyzer.phrase(each)}" for each in questions},
        ],
    }
    return IndexEntry(fields, entries, values)
