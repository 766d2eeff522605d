"""What the benchmarks share: labelled sets, a scratch cache, and tables."""

import json
import os
import re
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from graphwiki.stopwords import ENGLISH


def questions(labelled_set: Path) -> list[dict]:
    """A labelled set is a folder with `wiki/` and `queries.jsonl` (`query`, and `relevant` paths)."""
    return [json.loads(line) for line in (labelled_set / "queries.jsonl").read_text("utf-8").splitlines()]


def keywords(question: str) -> list[str]:
    words = re.findall(r"[^\W_]+", question)
    return [word for word in words if word.lower() not in ENGLISH] or words


@contextmanager
def empty_cache():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["GRAPHWIKI_CACHE_DIR"] = folder
        yield Path(folder)


def seconds(work, *args, **kwargs) -> float:
    started = time.perf_counter()
    work(*args, **kwargs)
    return time.perf_counter() - started


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def duration(value: float) -> str:
    return f"{value:.2f} s" if value >= 0.2 else f"{value * 1000:.1f} ms"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
