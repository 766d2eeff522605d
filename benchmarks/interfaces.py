"""Every command and `Wiki` method from a warm cache, and many clients at once over HTTP."""

import argparse
import http.client
import json
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter, methodcaller
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.common import duration, empty_cache, header, keywords, percentile, row, seconds
from benchmarks.speed import queries_for, run_quietly
from benchmarks.stdio import GRAPHWIKI
from graphwiki import Wiki

HTTP_CLIENTS = 50
CALLS_PER_CLIENT = 20


def operations(wiki: Wiki, query: str, scratch: Path) -> dict[str, tuple]:
    """For each operation, its command's arguments and a function of a `Wiki`. Either can be None."""
    hub, other = (page.path for page in wiki.connectivity.central[:2])
    term = next((node for node, kind in wiki.graph.nodes.data("kind") if kind == "term"), "term:none")[5:]
    word = max(keywords(query), key=len)
    return {
        "search": (["search", query], methodcaller("search", query)),
        "context": (["context", query], methodcaller("context", query)),
        "examples": (["examples", query], methodcaller("examples", query)),
        "grep": (["grep", word], methodcaller("grep", word)),
        "read, page": (["read", hub], methodcaller("page", hub)),
        "list, pages": (["list"], methodcaller("pages")),
        "list by date": (["list", "--sort=-modified"], methodcaller("pages", sort="-modified")),
        "sources": (None, methodcaller("sources")),
        "define": (["define", term], methodcaller("define", term) if term != "none" else None),
        "links": (None, methodcaller("links", hub)),
        "backlinks": (None, methodcaller("backlinks", hub)),
        "related": (["related", hub], methodcaller("related", hub)),
        "path": (["path", hub, other], methodcaller("path", hub, other)),
        "lint": (["lint"], methodcaller("lint")),
        "lint with notes": (["lint", "--notes"], methodcaller("lint", notes=True)),
        "info, connectivity": (
            ["info"],
            attrgetter(*(f"connectivity.{name}" for name in ("bridges", "islands", "missing_links"))),
        ),
        "export": (["export", "-o", scratch / "graph.json"], methodcaller("export")),
        "view": (["view", "-o", scratch / "explorer.html"], None),
        "view with text": (["view", "--with-text", "-o", scratch / "explorer.html"], None),
        "config": (["config", "cursor"], None),
        "refresh, no change": (None, methodcaller("refresh")),
    }


def commands_and_methods(folder: Path, query: str, scratch: Path) -> None:
    header(str(folder), "Command", "Method, first call", "Method, again")
    planned = operations(Wiki.open(folder), query, scratch)
    row("open", "", duration(seconds(Wiki.open, folder)), "")
    wiki = Wiki.open(folder)
    row("prepare, graph", "", duration(seconds(wiki.prepare)), "")
    for name, (arguments, method) in planned.items():
        command = duration(seconds(run_quietly, [*GRAPHWIKI, *arguments, "-w", folder])) if arguments else ""
        row(name, command, *(duration(seconds(method, wiki)) if method else "" for _ in range(2)))


def search_over_http(address: str, queries: list[str]) -> list[float]:
    connection = http.client.HTTPConnection(address, timeout=60)
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}

    def search(query: str) -> None:
        params = {"name": "search_wiki", "arguments": {"query": query}}
        connection.request(
            "POST",
            "/mcp",
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}),
            headers,
        )
        result = json.load(connection.getresponse())["result"]
        if "still being indexed" in result["content"][0]["text"]:
            search(query)
        elif result.get("isError"):
            raise RuntimeError(f"The search for {query!r} failed.")

    return [seconds(search, query) for query in queries]


def many_clients(folder: Path, queries: list[str]) -> None:
    with subprocess.Popen(
        [*GRAPHWIKI, "serve", folder, "--http", "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address = urlsplit(server.stderr.readline().split()[-1]).netloc
            search_over_http(address, queries[:1])
            shares = [(queries * 2)[number : number + CALLS_PER_CLIENT] for number in range(HTTP_CLIENTS)]
            started = time.perf_counter()
            with ThreadPoolExecutor(HTTP_CLIENTS) as clients:
                times = [
                    each
                    for share in clients.map(search_over_http, [address] * HTTP_CLIENTS, shares)
                    for each in share
                ]
            rate = len(times) / (time.perf_counter() - started)
        finally:
            server.terminate()
    p95 = duration(percentile(times, 0.95))
    print(f"\n{HTTP_CLIENTS} HTTP clients at once: {rate:.0f} searches a second, p95 {p95}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wikis", nargs="+", type=Path)
    for folder in parser.parse_args().wikis:
        queries = queries_for(folder)
        with empty_cache(), tempfile.TemporaryDirectory() as scratch:
            commands_and_methods(folder, queries[0], Path(scratch))
            many_clients(folder, queries)


if __name__ == "__main__":
    main()
