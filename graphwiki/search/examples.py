"""Code blocks that fit a query."""

from collections.abc import Iterator

from graphwiki.errors import BadRequestError
from graphwiki.model import CodeBlock, Passage
from graphwiki.results import Example, Matches
from graphwiki.search.documents import code_language, windows
from graphwiki.search.engine import Engine, Found, own_heading
from graphwiki.search.excerpts import TermSpotter
from graphwiki.text import sentence_at

_WINDOWS_PER_PAGE = 4
_BLOCKS_PER_PASSAGE = 12
_CODE_CHARS_SCORED = 3_000
_PAGES_WITH_INCLUDED_CODE = 3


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
    scored = sorted(_scored_blocks(engine, found), key=lambda each: -each[0])
    wanted = code_language(language.strip()) if language else None
    written = [each for each in scored if each[3].text and wanted in (None, code_language(each[3].language))]
    distinct = {block.text: (path, passage, block) for _, path, passage, block in reversed(written)}
    chosen = [distinct[text] for text in list(dict.fromkeys(each[3].text for each in written))[:limit]]
    included = {}
    for _, path, passage, block in scored:
        if block.source and path not in included and not any(path == each[0] for each in chosen):
            included[path] = (path, passage, block)
    chosen += list(included.values())[:_PAGES_WITH_INCLUDED_CODE]
    return Matches((_example(engine, *each) for each in chosen), found.notes, found.query.missing)


def _scored_blocks(engine: Engine, found: Found) -> Iterator[tuple[float, str, Passage, CodeBlock]]:
    spotter = TermSpotter(found.query)
    for ranked in found.ranked:
        if not ranked.windows:
            continue
        cut = list(windows(engine.corpus.passages(ranked.path)))
        best = {
            cut[number].passage.line: (score, cut[number])
            for score, number in reversed(ranked.windows[:_WINDOWS_PER_PAGE])
            if number < len(cut)
        }
        for score, window in best.values():
            # In a long passage, the blocks in the matching window come first.
            blocks = sorted(window.passage.code, key=lambda block: block.text[:80] not in window.text)
            for block in blocks[:_BLOCKS_PER_PASSAGE]:
                share = (
                    spotter.weight_in(f"{_lead_in(window.passage, block)} {block.text[:_CODE_CHARS_SCORED]}")
                    / spotter.total
                )
                yield (
                    ranked.relevance * score / ranked.windows[0][0] * (1 + share),
                    ranked.path,
                    window.passage,
                    block,
                )


def _lead_in(passage: Passage, block: CodeBlock) -> str:
    before = passage.prose[: block.offset].rstrip()
    return sentence_at(before, len(before) - 1) if before else ""


def _example(engine: Engine, path: str, passage: Passage, block: CodeBlock) -> Example:
    page = engine.corpus.pages[path]
    heading = own_heading(page, passage)
    url = engine.corpus.url(page, passage.anchor if heading else "")
    return Example(
        path, page.title, heading, _lead_in(passage, block), block.language, block.text, block.source, url
    )
