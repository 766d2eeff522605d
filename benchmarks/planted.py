"""How many planted faults lint finds: python -m benchmarks.planted FOLDER...

In a copy of each folder, two working links on each page are spoilt: one in its path, one in its anchor.
"""

import random
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from graphwiki import Wiki


def spoilt_links(wiki: Wiki, path: str, rng: random.Random) -> Iterator[tuple[int, str, str]]:
    """Each one's line, and its target before and after."""
    corpus = wiki.corpus
    if corpus.is_kept_as_is(path) or corpus.sites.of(path).dialect.links_make_pages:
        return
    working = {
        link.line: link
        for link in corpus.wirings[path].links
        if corpus.resolver.page_at(path, link) and re.fullmatch(r"[^#?]*\w[^#?]*", link.target)
    }
    for number, link in enumerate(rng.sample(list(working.values()), min(2, len(working)))):
        missing_page = re.sub(r"(?=(?:\.\w+|/)?$)", "-zzqx", link.target, count=1)
        yield link.line, link.target, f"{link.target}#zzqx-gone" if number else missing_page


def measure(folder: Path) -> tuple[int, int]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(folder, Path(scratch, folder.name), symlinks=True))
        wiki, rng, planted = Wiki.open(root), random.Random(0), set()
        for page in wiki.pages():
            lines = (root / page.path).read_bytes().split(b"\n")
            for line, target, spoilt in spoilt_links(wiki, page.path, rng):
                written = re.compile(rb"""(?<=[("'\[<])%s(?=[)"'\]|> ])""" % re.escape(target.encode()))
                lines[line - 1], count = written.subn(spoilt.replace("\\", "\\\\").encode(), lines[line - 1])
                planted |= {(page.path, line)} if count else set()
            (root / page.path).write_bytes(b"\n".join(lines))
        found = {(each.path, each.line) for each in Wiki.open(root).lint(["broken-link", "broken-anchor"])}
        return len(planted & found), len(planted)


if __name__ == "__main__":
    results = {name: measure(Path(name)) for name in sys.argv[1:]}
    results["all"] = (sum(found for found, _ in results.values()), sum(all_ for _, all_ in results.values()))
    for name, (found, planted) in results.items():
        print(f"{Path(name).name}: {found:,} of {planted:,}")
