"""Make practice sets from a wiki. Their labels come from the wiki's own structure, and not from a person."""

import argparse
import json
import random
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import empty_cache
from graphwiki import Wiki

MOST_QUESTIONS = 150
FEWEST_QUESTIONS = 12
SHARE_OF_PAGES_REMOVED = 0.15

Question = tuple[str, list[str]]


def blank(file: Path, first: int, last: int) -> None:
    lines = file.read_text("utf-8").split("\n")
    lines[first - 1 : last] = [""] * (last - first + 1)
    file.write_text("\n".join(lines), "utf-8")


def faq(wiki: Wiki, copy: Path) -> Iterator[Question]:
    """A heading or definition term that asks something, with the pages that its answer links to. Both go."""
    for page in wiki.pages():
        document = wiki.page(page.path)
        asked = [(each.heading, each.line, each.last_line) for each in document.outline]
        for term in re.finditer(r"(?m)^(.+\?)\n: .*(?:\n+[ :].*)*", document.text):
            first = document.text.count("\n", 0, term.start()) + 1
            asked.append((term[1], first, first + term[0].count("\n")))
        for question, first, last in asked:
            linked = wiki.page(page.path, lines=f"{first}-{last}").related if question[-1] in "?？" else ()
            if 1 <= len(linked) <= 3 and len(question) > 15:
                blank(copy / page.path, first, last)
                yield question, [path for path, _ in linked]


def link_sentences(wiki: Wiki, copy: Path) -> Iterator[Question]:
    """A sentence with a link, for the link's target. Its page goes. These favour the graph."""
    paths = [page.path for page in wiki.pages()]
    removed = random.Random(1).sample(paths, int(len(paths) * SHARE_OF_PAGES_REMOVED))
    for path in removed:
        (copy / path).unlink()
        targets: dict[str, list[str]] = {}
        for row in wiki.related(path, 20):
            is_link = row.direction == "out" and row.lines and row.path not in removed
            is_sentence = len(row.sentence) > 40 and row.sentence.endswith((".", "。"))
            if is_link and is_sentence and row.sentence != wiki.page(row.path).summary:
                targets.setdefault(row.sentence, []).append(row.path)
        yield from list(targets.items())[:4]


def descriptions(wiki: Wiki, copy: Path) -> Iterator[Question]:
    """A page's description, which is taken out of it."""
    for page in wiki.pages():
        text = wiki.page(page.path).text
        if (written := re.search(r"(?m)^description: .{25,}$", text)) and text.count(page.summary[:25]) == 1:
            blank(copy / page.path, line := text.count("\n", 0, written.start()) + 1, line)
            yield page.summary, [page.path]


def headings(wiki: Wiki, copy: Path) -> Iterator[Question]:
    """One long heading of each page, which is taken out of it. These favour the page's own words."""
    for page in wiki.pages():
        long = [
            each for each in wiki.page(page.path).outline if each.level > 1 and len(each.heading.split()) >= 4
        ]
        if long := [each for each in long if each.chars > 400 and " > " not in each.heading]:
            blank(copy / page.path, long[0].line, long[0].line)
            yield long[0].heading, [page.path]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("wikis", nargs="+", type=Path)
    arguments = parser.parse_args()
    for folder in arguments.wikis:
        with empty_cache():
            wiki = Wiki.open(folder)
            for make in (faq, link_sentences, descriptions, headings):
                name = folder.parent.name if folder.name == "wiki" else folder.name
                made = arguments.output / f"{name}.{make.__name__}"
                asked = list(dict(make(wiki, shutil.copytree(folder, made / "wiki"))).items())
                asked = random.Random(1).sample(asked, min(len(asked), MOST_QUESTIONS))
                rows = (
                    json.dumps({"query": query, "relevant": relevant}) + "\n" for query, relevant in asked
                )
                (made / "queries.jsonl").write_text("".join(rows), "utf-8")
                if len(asked) < FEWEST_QUESTIONS:
                    shutil.rmtree(made)
                else:
                    print(f"{made}: {len(asked)} questions")


if __name__ == "__main__":
    main()
