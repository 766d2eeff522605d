"""How well the right pages are found: graphwiki, graphwiki without its graph, and SQLite FTS5."""

import argparse
import math
import sqlite3
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import mean, median

from benchmarks.common import duration, empty_cache, header, keywords, questions, row, seconds
from graphwiki import Wiki

CONTEXT_CHARS = 12_000


def ndcg_at_10(paths: list[str], relevant: set[str]) -> float:
    gain = sum(1 / math.log2(rank + 2) for rank, path in enumerate(paths[:10]) if path in relevant)
    return gain / sum(1 / math.log2(rank + 2) for rank in range(min(len(relevant), 10)))


def quality(search, labelled: list[dict]) -> str:
    answers = [(search(each["query"]), set(each["relevant"])) for each in labelled]
    recall = mean(len(relevant.intersection(paths[:5])) / len(relevant) for paths, relevant in answers)
    return f"{mean(ndcg_at_10(*answer) for answer in answers):.3f} / {recall:.3f}"


def top_ten(wiki: Wiki, query: str, *, use_graph: bool = True) -> list[str]:
    return [hit.path for hit in wiki.search(query, limit=10, use_graph=use_graph)]


def fts5_quality(wiki: Wiki, labelled: list[dict]) -> str:
    """The baseline: Porter stemming, the terms ORed without stop words, and a title weight of 5."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(
            "CREATE VIRTUAL TABLE pages USING fts5(path UNINDEXED, title, body, tokenize=porter)"
        )
        pages = ((page.path, page.title, wiki.page(page.path).text) for page in wiki.pages())
        database.executemany("INSERT INTO pages VALUES (?, ?, ?)", pages)

        def search(query: str) -> list[str]:
            match = " OR ".join(f'"{word}"' for word in keywords(query))
            statement = "SELECT path FROM pages WHERE pages MATCH ? ORDER BY bm25(pages, 0, 5, 1) LIMIT 10"
            return [path for (path,) in database.execute(statement, (match,))]

        return quality(search, labelled)


def whole_pages(wiki: Wiki, query: str) -> list[str]:
    """The pages that reading in search order opens, the last perhaps only in part, in the same size."""
    paths, room = [], CONTEXT_CHARS
    for path in top_ten(wiki, query):
        if room > 0:
            paths.append(path)
            room -= len(wiki.page(path).text)
    return paths


def coverage(gather, labelled: list[dict]) -> str:
    """How often any labelled page is there, and how often all are."""
    answers = [(set(gather(each["query"])), set(each["relevant"])) for each in labelled]
    some, every = (
        mean(bool(got & wanted) for got, wanted in answers),
        mean(got >= wanted for got, wanted in answers),
    )
    return f"{some:.2f} / {every:.2f}"


def keyword_row(folder: Path, labelled: list[dict]) -> list[str]:
    wiki = Wiki.open(folder)
    return [
        quality(partial(top_ten, wiki), labelled),
        quality(partial(top_ten, wiki, use_graph=False), labelled),
        fts5_quality(wiki, labelled),
        coverage(lambda query: [extract.path for extract in wiki.context(query, CONTEXT_CHARS)], labelled),
        coverage(partial(whole_pages, wiki), labelled),
    ]


def semantic_row(folder: Path, labelled: list[dict]) -> list[str]:
    plain, semantic = Wiki.open(folder), Wiki.open(folder, semantic=True)
    plain.prepare()
    started = time.perf_counter()
    semantic.prepare()
    embedding = time.perf_counter() - started
    scores = [quality(partial(top_ten, wiki), labelled) for wiki in (plain, semantic)]
    times = [median(seconds(wiki.search, each["query"]) for each in labelled) for wiki in (plain, semantic)]
    return [*scores, f"{embedding:.0f} s", *map(duration, times)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="folders that hold wiki/ and queries.jsonl")
    parser.add_argument(
        "--semantic", action="store_true", help="measure what search by meaning adds and costs"
    )
    arguments = parser.parse_args()
    print("Ranking: nDCG@10 / recall@5. Material: share of questions with any / all labelled pages.")
    if arguments.semantic:
        header("Set", "Keywords", "With --semantic", "Embedding, once", "Search", "Search with --semantic")
    else:
        header("Set", "graphwiki", "Without the graph", "FTS5", "gather_context", "Whole pages")
    for labelled_set in arguments.sets:
        with empty_cache():
            measure = semantic_row if arguments.semantic else keyword_row
            row(labelled_set.name, *measure(labelled_set / "wiki", questions(labelled_set)))


if __name__ == "__main__":
    main()
