"""Build sites with real generators, and compare their routes, heading ids and dead links with ours.

Usage: generators.py FOLDER [SEEDS]. Sites are built under FOLDER, where VitePress can find its packages.
"""

import json
import os
import posixpath
import random
import subprocess
import sys
import tempfile
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from graphwiki import Wiki

HOST = "https://site.invalid"
HEADINGS = [
    "Salt & pepper", "What's new?", "Step 1: boil", "2 eggs", "Crème brûlée", "Use `a--b` here",
    "Hot -- cold", "Wait --- now", "snake_case_name", "C++ and C#", "A  (very)  long wait",
    "倉庫の管理", "हिन्दी शीर्षक", "Привет, мир",
    "**Bold** move", "v1.2.3", "Either/or", "Done!", "Repeat", "Repeat",
]  # fmt: skip
HUGO_LAYOUTS = {f"layouts/_default/{name}.html": "<main>{{ .Content }}</main>" for name in ("single", "list")}


class Generator(NamedTuple):
    marker: str
    config: str
    content: str
    command: str
    links: list[str]
    extra_files: dict[str, str]


BY_FILE = "{relative}.md{fragment}"
GENERATORS = {
    "mkdocs": Generator(
        "mkdocs.yml",
        "site_name: x\n",
        "docs",
        "mkdocs build -q -d OUT",
        [BY_FILE, "../{relative}/{fragment}", "/{stem}/{fragment}", "/{stem}.md"],
        {},
    ),
    "hugo": Generator(
        "hugo.toml",
        f'baseURL = "{HOST}/"\n',
        "content",
        "hugo --quiet -d OUT",
        [BY_FILE, "../{relative}/{fragment}", "/{stem}/{fragment}"],
        HUGO_LAYOUTS,
    ),
    "mdbook": Generator(
        "book.toml",
        '[book]\ntitle = "x"\n',
        "src",
        "mdbook build -d OUT",
        [BY_FILE, "{relative}.html{fragment}"],
        {},
    ),
    "myst": Generator(
        "conf.py",
        'extensions = ["myst_parser"]\nmyst_heading_anchors = 3\n',
        "",
        "sphinx-build -q . OUT",
        [BY_FILE],
        {},
    ),
    "vitepress": Generator(
        ".vitepress/config.mjs",
        "export default {ignoreDeadLinks: true}\n",
        "",
        "vitepress build --outDir OUT",
        [BY_FILE, "/{stem}{fragment}", "./{relative}.html{fragment}"],
        {},
    ),
}


class BuiltPage(HTMLParser):
    """The ids of a built page, and the links in its own text: each one's destination and text."""

    def __init__(self, file):
        super().__init__()
        self.ids, self.links, self._in_link, self._in_text = set(), [], False, False
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        values = dict(attributes)
        self.ids.add(values.get("id"))
        self._in_text |= tag == "main" or values.get("role") == "main"
        self._in_link = tag == "a" and self._in_text
        if self._in_link:
            self.links.append([values.get("href") or "", ""])

    def handle_endtag(self, tag):
        self._in_text &= tag != "main"

    def handle_data(self, data):
        if self.links and not self.links[-1][1]:
            self.links[-1][1] = data


def built_file(out, url):
    place = out / unquote(urlsplit(url).path).lstrip("/")
    return next(
        (each for each in (place, place / "index.html", Path(f"{place}.html")) if each.is_file()), None
    )


def is_dead(out, url):
    file, fragment = built_file(out, url), unquote(urlsplit(url).fragment)
    return url.startswith(HOST) and (not file or bool(fragment and fragment not in BuiltPage(file).ids))


def write(top, files):
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text, "utf-8")


def build(generator, top):
    """The folder of the built site and the generator's messages, or None if it fails."""
    out = top.with_name("built")
    command = generator.command.replace("OUT", str(out)).split()
    done = subprocess.run(command, cwd=top, capture_output=True, text=True, check=False)
    return (None if done.returncode else out), done.stderr


def seeded_site(generator, top, seed):
    """Pages whose links use the ids that graphwiki gives the headings, so that the build judges those too."""
    rng = random.Random(seed)
    stems = [posixpath.join(rng.choice(["", "herbs", "herbs/dry"]), f"page-{number}") for number in range(8)]
    texts = {
        stem: "# Page\n" + "".join(f"\n## {each}\n\nText.\n" for each in rng.sample(HEADINGS, 8))
        for stem in stems
    }
    listed = "".join(f"- [Page]({stem}.md)\n" for stem in stems)
    front = {"mdbook": "SUMMARY", "hugo": None}.get(generator.command.split()[0], "index")
    pages = {f"{stem}.md": text for stem, text in texts.items()} | (
        {f"{front}.md": f"# Contents\n\n{listed}"} if front else {}
    )
    write(top, {generator.marker: generator.config, **generator.extra_files})
    write(top / generator.content, pages)
    wirings = Wiki.open(top / generator.content).corpus.wirings
    for stem in stems:
        for other in rng.sample([each for each in stems if each != stem], 4):
            anchors = [f"#{heading.anchor}" for heading in wirings[f"{other}.md"].headings if heading.anchor]
            for target, fragment in [
                *((other, each) for each in ("", "#gone", *anchors)),
                (f"{other}-gone", ""),
            ]:
                relative = posixpath.relpath("/" + target, "/" + posixpath.dirname(stem))
                link = rng.choice(generator.links).format(stem=target, relative=relative, fragment=fragment)
                texts[stem] += f"\n[L{texts[stem].count(chr(10)) + 2}]({link})\n"
    write(top / generator.content, {f"{stem}.md": text for stem, text in texts.items()})
    return {f"{stem}.md": text.split("\n") for stem, text in texts.items()}


def our_dead_links(wiki):
    findings = wiki.lint(["broken-link", "broken-anchor"])
    return {(finding.path, finding.line) for finding in findings}


def compare_seeded(generator, top, seed):
    lines = seeded_site(generator, top, seed)
    wiki = Wiki.open(top / generator.content, base_url=HOST)
    out, messages = build(generator, top)
    if not out:
        return 0, [f"the build failed: {messages[-300:]}"]
    count, dead, differences = 0, set(), []
    for path in lines:
        url = wiki.page(path).url
        if not (file := built_file(out, url)):
            differences.append(f"{path} is not built at {url}")
            continue
        numbered = [
            (href, int(text[1:]))
            for href, text in BuiltPage(file).links
            if text[:1] == "L" and text[1:].isdigit()
        ]
        count += len(numbered)
        dead |= {(path, line) for href, line in numbered if is_dead(out, urljoin(url, href))}
    for path, line in sorted(dead ^ our_dead_links(wiki)):
        differences.append(
            f"{path}:{line} {lines[path][line - 1]} is {'dead' if (path, line) in dead else 'sound'}"
        )
    return count, differences


def compare_case(generator, top, case):
    """A case's links have no numbers, so pages with a dead link are compared. None if it cannot be built."""
    write(top, generator.extra_files | case["files"])
    wiki = Wiki.open(top, base_url=HOST)
    ours = {path for path, _ in our_dead_links(wiki)}
    if not (out := build(generator, top)[0]):
        return None
    differences = []
    for page in (each for each in wiki.pages() if each.url.startswith(HOST) and "SUMMARY" not in each.path):
        # A site under a base path is built without it.
        url = HOST + urlsplit(page.url).path.removeprefix(wiki.corpus.sites.main.root_path)
        if not (file := built_file(out, url)):
            differences.append(f"{page.path} is not built at {url}")
        elif page.path not in ours and (
            dead := [
                href
                for href, _ in BuiltPage(file).links
                if is_dead(out, urljoin(url, href)) and not href.startswith(("/", "../"))
            ]
        ):
            differences.append(f"{page.path} has dead links: {dead}")
    return differences


def main(folder, seeds="2"):
    data = Path(__file__).parents[1] / "tests" / "data"
    cases = [
        case for name in ("cases", "sites") for case in json.loads((data / f"{name}.json").read_text("utf-8"))
    ]
    differences = []
    with tempfile.TemporaryDirectory(dir=folder) as work:
        os.environ["GRAPHWIKI_CACHE_DIR"] = f"{work}/cache"
        for name, generator in GENERATORS.items():
            seeded = [
                compare_seeded(generator, Path(work, f"{name}-{seed}", "site"), seed)
                for seed in range(int(seeds))
            ]
            own = [case for case in cases if generator.marker in case["files"]]
            results = {
                case["id"]: compare_case(generator, Path(work, case["id"], "site"), case) for case in own
            }
            built = {id_: found for id_, found in results.items() if found is not None}
            differences += [f"{name}: {each}" for _, found in seeded for each in found]
            differences += [f"{id_}: {each}" for id_, found in built.items() for each in found]
            links = sum(count for count, _ in seeded)
            print(f"{name}: {links} seeded links, and {len(built)} of {len(own)} cases built")
    print(*differences, f"{len(differences)} differences", sep="\n")
    return bool(differences)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
