"""Start-up, search, freshness, lint and memory, over real stdio, beside an empty server and peers.

The peers are qmd, lychee and ripgrep, if they are on PATH. Edits are made to a copy of each wiki.
"""

import argparse
import os
import random
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.common import duration, empty_cache, header, keywords, percentile, questions, row, seconds
from benchmarks.generated import generate
from benchmarks.stdio import EMPTY_SERVER, GRAPHWIKI, Client
from graphwiki import Wiki

LAUNCHES = 7
EDITS = 21
PATTERNS = (r"\b[A-Z]{3,}-\d+", r"max(imum)? \w+ (size|length)", r"\d+\.\d+\.\d+\.\d+", r"^#+ .*error")
run_quietly = partial(subprocess.run, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)


def launch(command: list, tool: str, **arguments) -> tuple[float, float]:
    """Seconds from launch to the handshake, and to the first result."""
    with Client(command) as client:
        client.call(tool, **arguments)
        return client.handshake, client.age()


def search_times(search, queries: list[str]) -> list[float]:
    """Each query is asked once, so that no figure is that of a repeat."""
    return [seconds(search, query) for query in queries]


def in_turns(searches: list, queries: list[str]) -> list[list[float]]:
    """Ten queries at a time for each, so that a slow spell of the machine slows them all alike."""
    times = [[] for _ in searches]
    for start in range(0, len(queries), 10):
        for own, search in zip(times, searches, strict=True):
            own.extend(search_times(search, queries[start : start + 10]))
    return times


@contextmanager
def running_qmd(folder: Path):
    """Gives its times to start, its client and its search. Nothing, if it is not installed."""
    if not shutil.which("qmd"):
        yield {}
        return
    with tempfile.TemporaryDirectory() as home:
        env = {**os.environ, "XDG_CACHE_HOME": home, "XDG_CONFIG_HOME": home}
        indexing = seconds(run_quietly, ["qmd", "collection", "add", folder, "--name", "w"], env=env)
        with Client(["qmd", "mcp"], env) as client:

            def search(query: str) -> str:
                searches = [{"type": "lex", "query": " ".join(keywords(query))}]
                return client.call("query", searches=searches, rerank=False, limit=5)

            search("first")
            yield {"cold": indexing + client.age(), "warm": client.age(), "client": client, "search": search}


def other_calls(wiki: Wiki, queries: list[str]) -> dict[str, list[dict]]:
    """Arguments for each other tool: the pages with most links in and out, the longest, and others."""
    rng = random.Random(1)
    paths = [page.path for page in wiki.pages()]
    sizes = (
        lambda path: len(wiki.backlinks(path)),
        lambda path: len(wiki.links(path)),
        lambda path: (wiki.root / path).stat().st_size,
    )
    pages = [path for size in sizes for path in sorted(paths, key=size)[-5:]] + rng.choices(paths, k=85)
    terms = [node.removeprefix("term:") for node, kind in wiki.graph.nodes.data("kind") if kind == "term"]
    asked = [{"query": query} for query in queries]
    folders = [path.rpartition("/")[0] for path in pages]
    headings = [f"{path}#{heading}" for path in pages for heading in wiki.page(path).headings[-1:]]
    return {
        "search_wiki in a section": [
            each | {"section": name} for each, name in zip(asked, folders, strict=False)
        ],
        "search_wiki with a date": [each | {"where": ["modified>=2020-01-01"]} for each in asked],
        "search_docs": asked,
        "gather_context": asked,
        "find_code_examples": asked,
        "get_wiki_page": [{"path": path} for path in pages],
        "get_wiki_page as an outline": [{"path": path, "outline": True} for path in pages],
        "get_related_pages": [{"name": path} for path in pages],
        "get_related_pages of a heading": [{"name": name} for name in headings],
        "list_wiki_sections by date": [{"sort": "-modified"}] * 20,
        "list_wiki_sections": [{"section": name} for name in folders] + [{}],
        "get_glossary_term": [{"term": term} for term in (*terms[:50], *queries[:50])],
        "find_path": [{"source": path, "target": rng.choice(pages)} for path in pages],
        "lint_wiki": [{}] * 20,
        "wiki://page": [{"uri": wiki.page(path).url} for path in pages],
        "wiki://overview": [{"uri": "wiki://overview"}] * 20,
        "wiki://entities-map": [{"uri": "wiki://entities-map"}] * 20,
        "resources/list": [{}] * 20,
    }


def time_call(client: Client, name: str, arguments: dict) -> float:
    if "/" not in name:
        return seconds(client.call, name.split()[0], **arguments)
    return seconds(client.request, name if name == "resources/list" else "resources/read", **arguments)


def edit_latency(client: Client, file: Path, word: str) -> float:
    time.sleep(0.2)  # as between two saves
    with open(file, "a", encoding="utf-8") as page:
        page.write(f"\n\nThe word is {word}.\n")
    started = time.perf_counter()
    if f"is {word}" not in client.call("search_wiki", query=f'"{word}"'):
        raise RuntimeError(f"The edit to {file} was not seen.")
    return time.perf_counter() - started


def edit_times(client: Client, folder: Path, paths: list[str]) -> tuple[list[float], list[float]]:
    """For edits to pages taken at random, and for new pages."""
    files = random.Random(1).choices(paths, k=EDITS)
    edits = [edit_latency(client, folder / path, f"edit{number}x") for number, path in enumerate(files)]
    return edits, [
        edit_latency(client, folder / f"added-{number}.md", f"added{number}x") for number in range(5)
    ]


def compare(name: str, ours: float, peer: str = "", theirs: float | None = None) -> None:
    row(
        name,
        duration(ours),
        *([f"{peer} {duration(theirs)}", f"{ours / theirs:.2f}"] if theirs else ["", ""]),
    )


def grepping(client: Client, folder: Path, queries: list[str]) -> None:
    literals = [max(keywords(query), key=len).lower() for query in queries[:20]]
    for name, patterns, is_regex in (("a literal", literals, False), ("a pattern", PATTERNS * 3, True)):
        ours = median(seconds(client.call, "grep_wiki", pattern=each, regex=is_regex) for each in patterns)
        ripgrep = ["rg", "--smart-case", "--line-number", *["--fixed-strings"] * (not is_regex), "--"]
        # With no pipe to write to, ripgrep would stop at its first match.
        theirs = shutil.which("rg") and median(
            seconds(run_quietly, [*ripgrep, each, folder], stdout=subprocess.PIPE) for each in patterns
        )
        compare(f"grep_wiki, {name}", ours, "ripgrep", theirs)


def serving(folder: Path, queries: list[str], qmd: dict) -> None:
    serve = [*GRAPHWIKI, "serve", folder]
    with Client(serve) as client:
        client.call("search_wiki", query=queries[0])
        compare("First index, launch to first result", client.age(), "qmd", qmd.get("cold"))
        search_times(lambda query: client.call("search_wiki", query=query), queries)
        memory_after_indexing = client.megabytes()
    rounds = [
        (*launch(serve, "search_wiki", query=queries[0]), *launch(EMPTY_SERVER, "ok"))
        for _ in range(LAUNCHES)
    ]
    handshake, warm, empty_handshake, empty_reply = map(median, zip(*rounds, strict=True))
    compare("Handshake", handshake, "empty server", empty_handshake)
    compare("Warm launch to first result", warm, "empty server", empty_reply)
    if qmd:
        compare("The same, against qmd", warm, "qmd", qmd["warm"])

    wiki = Wiki.open(folder)
    calls, paths = other_calls(wiki, queries), [page.path for page in wiki.pages()]
    with Client(serve) as client:
        client.call("search_wiki", query="first")
        searches = [lambda query: client.call("search_wiki", query=query), *([qmd["search"]] if qmd else [])]
        times, *theirs = in_turns(searches, queries)
        for name, share in (("p50", 0.5), ("p95", 0.95)):
            compare(
                f"search_wiki, {name}", percentile(times, share), "qmd", qmd and percentile(theirs[0], share)
            )
        memory = client.megabytes()
        for name, arguments in calls.items():
            first, *rest = (time_call(client, name, each) for each in arguments)
            compare(
                f"{name}, p95 (first call {duration(first)})",
                percentile(rest, 0.95),
                "search p95",
                percentile(times, 0.95),
            )
        grepping(client, folder, queries)
        edits, additions = edit_times(client, folder, paths)
        compare(f"Edit until searchable, median of {EDITS}", median(edits))
        compare("The same, the worst", max(edits))
        compare("New page until searchable", median(additions))
        row(
            "Memory after the searches",
            f"{memory:.0f} MB",
            f"qmd {qmd['client'].megabytes():.0f} MB" if qmd else "",
            "",
        )
        row("The same, in the server that made the index", f"{memory_after_indexing:.0f} MB", "", "")
        row("Memory after every tool and the edits", f"{client.megabytes():.0f} MB", "", "")


def linting(folder: Path) -> None:
    lint, lychee = (
        [*GRAPHWIKI, "lint", folder],
        ["lychee", "--offline", "--include-fragments", "--no-progress", folder],
    )
    rounds = []
    for _ in range(3):
        with empty_cache():
            rounds.append(
                [
                    seconds(run_quietly, command) if shutil.which(command[0]) else 0
                    for command in (lint, lint, lychee)
                ]
            )
    cold, warm, theirs = map(median, zip(*rounds, strict=True))
    compare("graphwiki lint, cold", cold, "lychee", theirs)
    compare("graphwiki lint, warm", warm, "lychee", theirs)


def commands(folder: Path, query: str) -> None:
    """From a warm cache, each as a whole command."""

    def timed(*arguments: object, before=lambda: None) -> float:
        return median(
            before() or seconds(run_quietly, [*GRAPHWIKI, *arguments, "-w", folder]) for _ in range(5)
        )

    def edit() -> None:
        with open(next(folder.rglob("*.md")), "a", encoding="utf-8") as page:
            page.write("\nMore.\n")

    lint = timed("lint")
    compare("graphwiki search", timed("search", query))
    for arguments in (("lint", "--notes"), ("info",), ("view", "--output", folder.with_name("view.html"))):
        compare(f"graphwiki {' '.join(map(str, arguments[:2]))}", timed(*arguments), "warm lint", lint)
    compare("graphwiki search, after an edit", timed("search", query, before=edit))


def scaling(sizes: list[int]) -> None:
    header("Generated pages", "First index", "Warm launch", "Search p50", "Search p95", "Edit", "Memory")
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder, empty_cache():
            queries = generate(Path(folder), size)
            time.sleep(2)  # files newer than this are read again at the next start
            serve = [*GRAPHWIKI, "serve", folder]
            _, cold = launch(serve, "search_wiki", query=queries[0])
            with Client(serve) as client:
                client.call("search_wiki", query=queries[0])
                warm = client.age()
                times = search_times(lambda query: client.call("search_wiki", query=query), queries)
                paths = sorted(file.relative_to(folder).as_posix() for file in Path(folder).rglob("*.md"))
                edit = median(edit_times(client, Path(folder), paths)[0])
                figures = (cold, warm, percentile(times, 0.5), percentile(times, 0.95), edit)
                row(f"{size:,}", *map(duration, figures), f"{client.megabytes():.0f} MB")


def queries_for(folder: Path) -> list[str]:
    """The set's own questions, or else ones made from the titles of its pages."""
    if (folder.parent / "queries.jsonl").is_file():
        return [each["query"] for each in questions(folder.parent)]
    with empty_cache():
        return [
            f"how do I use {page.title} here"
            for page in random.Random(1).choices(Wiki.open(folder).pages(), k=100)
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "wikis", nargs="*", type=Path, help="folders of Markdown; queries.jsonl beside one is used"
    )
    parser.add_argument(
        "--generated", nargs="+", type=int, metavar="PAGES", help="also time made-up wikis of these sizes"
    )
    arguments = parser.parse_args()
    for original in arguments.wikis:
        queries = queries_for(original)
        with tempfile.TemporaryDirectory() as scratch:
            folder = shutil.copytree(original, Path(scratch, "wiki"))
            time.sleep(2)
            header(str(original), "graphwiki", "Against", "Ratio")
            linting(folder)
            with empty_cache():
                with running_qmd(folder) as qmd:
                    serving(folder, queries, qmd)
                time.sleep(2)
                commands(folder, queries[0])
    if arguments.generated:
        scaling(arguments.generated)


if __name__ == "__main__":
    main()
