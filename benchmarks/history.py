"""What reading a long git history adds to lint."""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.common import duration, empty_cache, header, row, seconds
from benchmarks.speed import run_quietly
from benchmarks.stdio import GRAPHWIKI
from graphwiki import Wiki


def history(sources: int, commits: int) -> bytes:
    """For `git fast-import`: a page for each source, and then one edit a commit."""

    def file(path: str, text: str) -> str:
        return f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"

    def page(number: int, edition: int) -> str:
        front = f"sources: [raw/s{number}.md]\nlast_compiled: 2020-01-01"
        return file(
            f"pages/p{number}.md",
            f"---\n{front}\n---\nEdition {edition}. [Next](p{(number + 1) % sources}.md)",
        )

    def commit(number: int, files: str) -> str:
        committer = f"committer A <a@example.com> {1_600_000_000 + number * 600} +0000"
        return f"commit refs/heads/main\n{committer}\ndata 0\n{files}"

    first = "".join(page(number, 0) + file(f"raw/s{number}.md", "First.") for number in range(sources))
    edits = (
        page(number * 7 % sources, number)
        if number % 3
        else file(f"raw/s{number * 11 % sources}.md", str(number))
        for number in range(1, commits)
    )
    return "".join(commit(number, files) for number, files in enumerate([first, *edits])).encode()


def measure(name: str, folder: Path) -> None:
    with empty_cache():
        first = seconds(run_quietly, [*GRAPHWIKI, "lint", folder])
        command = median(seconds(run_quietly, [*GRAPHWIKI, "lint", folder]) for _ in range(6))
        wiki = Wiki.open(folder)
        method = median(seconds(wiki.lint) for _ in range(5))
        row(name, *map(duration, (first, command, method)), f"{wiki.info().stale_pages:,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=int, default=5_000)
    parser.add_argument("--commits", type=int, default=10_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        repository, copy = Path(scratch, "repository"), Path(scratch, "copy")
        subprocess.run(["git", "init", "-q", "-b", "main", repository], check=True)
        commands = history(arguments.sources, arguments.commits)
        subprocess.run(["git", "fast-import", "--quiet"], input=commands, cwd=repository, check=True)
        subprocess.run(["git", "reset", "-q", "--hard"], cwd=repository, check=True)
        shutil.copytree(repository, copy, ignore=shutil.ignore_patterns(".git"))
        header("Wiki", "First lint", "Warm lint command", "Warm lint in Python", "Stale pages")
        measure("With its history", repository)
        measure("Without", copy)


if __name__ == "__main__":
    main()
