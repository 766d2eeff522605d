"""Code blocks that fit a query."""

from collections.abc import Iterator
from typing import NamedTuple

from graphwiki.errors import BadRequestError
from graphwiki.model import CodeBlock, Passage
from graphwiki.results.search import Example, Matches
from graphwiki.search.engine import Engine, Found
from graphwiki.search.entries import code_language, window_at
from graphwiki.search.hits import Reader
from graphwiki.search.spotter import Spotter
from graphwiki.text import sentence_at

_WINDOWS_PER_PAGE = 4
_BLOCKS_PER_PASSAGE = 12
_CODE_CHARS_SCORED = 3_000
_PAGES_WITH_INCLUDED_CODE = 3


class _Block(NamedTuple):
    score: float
    path: str
    passage: Passage
    code: CodeBlock


def code_labels(engine: Engine, language: str | None) -> list[str]:
    """Raises BadRequestError, listing the real languages, if no code block has this one."""
    if not language:
        return ["code", "code-elsewhere"]
    known = engine.index.labels_starting("code:")
    if f"code:{code_language(language.strip())}" not in known:
        names = ", ".join(filter(None, (label.removeprefix("code:") for label in known[:40]))) or "none"
        raise BadRequestError(f"No code block is marked {language[:50]!r}. The wiki's languages: {names}.")
    return [f"code:{code_language(language.strip())}", "code-elsewhere"]


def examples(engine: Engine, found: Found, language: str | None, limit: int) -> Matches[Example]:
    """The best blocks, then one entry for each matching page whose code is only included from elsewhere."""
    wanted = code_language(language.strip()) if language else None
    written: dict[str, _Block] = {}
    included: dict[str, _Block] = {}
    reader = Reader(found)
    for each in sorted(_scored_blocks(reader, found), key=lambda each: -each.score):
        if each.code.source:
            included.setdefault(each.path, each)
        elif each.code.text and len(written) < limit and wanted in (None, code_language(each.code.language)):
            written.setdefault(each.code.text, each)
    shown = {each.path for each in written.values()}
    elsewhere = [each for path, each in included.items() if path not in shown][:_PAGES_WITH_INCLUDED_CODE]
    return found.matches(_example(engine, reader, each) for each in (*written.values(), *elsewhere))


def _scored_blocks(reader: Reader, found: Found) -> Iterator[_Block]:
    spotter = Spotter(found.query)
    scale = spotter.shares()
    for ranked in found.ranked:
        passages, lines_seen = reader.passages(ranked.path), set()
        for score, number in ranked.windows[:_WINDOWS_PER_PAGE]:
            passage, text = window_at(passages, number)
            if passage.line in lines_seen:
                continue
            lines_seen.add(passage.line)
            relevance = ranked.relevance * score / ranked.windows[0][0]
            # In a long passage, the blocks in the matching window come first.
            for code in sorted(passage.code, key=lambda code: code.text[:80] not in text)[
                :_BLOCKS_PER_PASSAGE
            ]:
                (words,) = spotter.words_in([f"{_lead_in(passage, code)} {code.text[:_CODE_CHARS_SCORED]}"])
                yield _Block(relevance * (1 + scale[words]), ranked.path, passage, code)


def _lead_in(passage: Passage, block: CodeBlock) -> str:
    before = passage.prose[: block.offset].rstrip()
    return sentence_at(before, len(before) - 1) if before else ""


def _example(engine: Engine, reader: Reader, found: _Block) -> Example:
    _, path, passage, block = found
    page = engine.corpus.pages[path]
    heading = reader.heading(page, passage)
    url = engine.corpus.urls.of(page, passage.anchor if heading else "")
    return Example(
        path,
        page.title,
        heading,
        _lead_in(passage, block),
        block.language,
        block.text,
        block.source,
        url,
        engine.corpus.marks(path),
    )
