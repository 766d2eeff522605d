"""Terms that a page's prose spells out, as in "ClusterQueue (CQ)", for names that no glossary has."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from graphwiki.model import Term
from graphwiki.search.engine import Engine
from graphwiki.text import loose, one_line, sentence_at, singulars

_PAGES_COMPARED = 20
_LONGEST_NAME = 120
_BRACKETS = re.compile(rf"(?<=\w) ?[(（]([^()（）\n]{{2,{_LONGEST_NAME}}}+)[)）]")
_ABBREVIATION = re.compile(r"(?=.*[A-Z].*[A-Z\d])[\w&/-]{2,10}")
_ENDINGS = (")", "s)", " (", "）", "（")
_CLAUSE_END = re.compile(r"[.,;:!?|()]\s|\n\n")


def terms_in_prose(engine: Engine, name: str) -> list[Term]:
    """One for each meaning, that which most pages give first."""
    corpus, spellings = engine.corpus, [name, *singulars(name)]
    forms = set(map(loose, spellings))
    marks = [
        (form + ending).encode() for each in spellings for form in {each, each.lower()} for ending in _ENDINGS
    ]
    pages = {path: None for each in spellings for path in engine.pages_with_words_of(each)}
    encoded = ((path, corpus.passages.encoded(path) or b"") for path in pages)
    paths = (path for path, data in encoded if any(map(data.lower().__contains__, marks)))
    found = (
        term
        for path in paths
        for term in _terms_on(engine, path)
        if any(loose(form) in forms for each in term.names for form in (each, *singulars(each)))
    )
    terms = list(islice(found, _PAGES_COMPARED))
    meanings = Counter(map(_meaning, terms))
    first = {_meaning(term): term for term in reversed(terms)}
    return [first[meaning] for meaning, _ in meanings.most_common()]


def _meaning(term: Term) -> str:
    return loose(term.name).removesuffix("s")


def _terms_on(engine: Engine, path: str) -> Iterator[Term]:
    for passage in engine.corpus.passages[path]:
        text = f"{passage.heading}\n\n{passage.prose}"
        for brackets in _BRACKETS.finditer(text):
            before = _CLAUSE_END.split(text[max(brackets.start() - _LONGEST_NAME, 0) : brackets.start()])[-1]
            if pair := _pair(one_line(before), brackets[1].strip()):
                is_heading = brackets.start() < len(passage.heading)
                sentence = sentence_at(
                    text, len(passage.heading) + 2 if is_heading else brackets.start(), 400
                )
                yield Term(
                    pair[0], (pair[1],), sentence, path, passage.heading, passage.anchor, passage.line, ()
                )


def _pair(before: str, inside: str) -> tuple[str, str] | None:
    """The name in full and its abbreviation, whichever of them is in the brackets."""
    last_word = before.rpartition(" ")[2]
    if _ABBREVIATION.fullmatch(inside) and (name := _spelt_out(inside, before)):
        return name, inside
    if _ABBREVIATION.fullmatch(last_word) and _spelt_out(last_word, inside) == inside:
        return inside, last_word
    return None


def _spelt_out(abbreviation: str, text: str) -> str:
    """The shortest end of the text that has its letters in order, the first at the start of a word."""
    letters = re.findall(r"[^\W\d_]", re.sub(r"(?<=[A-Z\d])s$", "", abbreviation).lower())
    words = text.split(" ")
    for count in range(1, min(len(words), len(letters) + 3) + 1):
        name = " ".join(words[-count:])
        rest = iter(name.lower())
        fits = name.lower().startswith(letters[0]) and all(letter in rest for letter in letters)
        if fits and len(name) > len(abbreviation) + 2 and abbreviation not in words[-count:]:
            return name
    return ""
