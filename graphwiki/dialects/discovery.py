"""Finding the sites of a wiki, by marker files above it, beside it and inside it."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from graphwiki.dialects import DIALECTS
from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.github import GITHUB
from graphwiki.dialects.obsidian import OBSIDIAN
from graphwiki.dialects.project import NavigationEntry, Project
from graphwiki.dialects.sample import Sample, guessed_dialect
from graphwiki.dialects.site import Site
from graphwiki.dialects.sites import Sites, place_in, place_of
from graphwiki.errors import BadRequestError
from graphwiki.model import is_under

_PARENTS_TRIED = 6
_PROJECT_FOLDERS = ("website", "site", "www", "docusaurus", "docs-site")
"""Where a project is often kept, beside its content."""
_DYNAMIC_PAGE = ("].paths.js", "].paths.ts")
_ORDER = {name: number for number, name in enumerate(DIALECTS)}
_NAMES_OF_NOTE = frozenset(
    {"toc.yml", *(marker.rpartition("/")[2] for dialect in DIALECTS.values() for marker in dialect.markers)}
)


class Discovery(NamedTuple):
    sites: tuple[Site, ...]
    navigation: tuple[NavigationEntry, ...]
    files: tuple[Path, ...]
    """The files and folders that it depends on."""
    repository: str
    """The top of the git repository, if the wiki is in one."""


def notable_files(paths: Iterable[str]) -> list[str]:
    """Those that may be markers or navigation."""
    return sorted(
        path
        for path in paths
        if path[path.rfind("/") + 1 :] in _NAMES_OF_NOTE or path.endswith(_DYNAMIC_PAGE)
    )


def discover(root: Path, notable: list[str], named: str = "") -> Discovery:
    """`notable` are such files and folders inside the wiki. With `named`, only that dialect's markers count.

    Raises:
        BadRequestError: `named` is not a dialect, or a site's configuration cannot be read.
    """
    if named and named not in DIALECTS:
        raise BadRequestError(f"Unknown dialect {named!r}. Known: {', '.join(DIALECTS)}.")
    dialects, here = [DIALECTS[named]] if named else list(DIALECTS.values()), place_of(root)
    tops, repository = _tops(root)
    by_name: dict[str, list[str]] = defaultdict(list)
    for path in notable:
        by_name["[]" if path.endswith(_DYNAMIC_PAGE) else posixpath.basename(path)].append(f"{here}/{path}")
    sites: list[Site] = []
    navigation: list[NavigationEntry] = []
    files = [Path(top + "/") for top in tops[1:]]
    for top, dialect, marker in (*_markers_around(tops, dialects), *_markers_inside(here, notable, dialects)):
        project = Project(dialect, top, marker, repository or tops[-1], lambda name: by_name.get(name, []))
        own = [site for site in _sites_of(project, here) if os.path.isdir(site.content + "/")]
        files += map(Path, project.files)
        taken = {site.content for site in sites}
        own = [site for site in own if site.content not in taken]
        if any(is_under(site.content, here) or is_under(here, site.content) for site in own):
            reason = f"found {posixpath.relpath(f'/{top}/{marker}', f'/{here}')}"
            sites += [replace(site, reason=reason) for site in own]
            navigation += project.navigation
    return Discovery(tuple(sites), tuple(navigation), tuple(dict.fromkeys(files)), repository)


def _sites_of(project: Project, root: str) -> list[Site]:
    try:
        return list(project.dialect.sites(project)) if project.dialect.sites else [project.site("")]
    except BadRequestError:
        if project.top == root or not is_under(project.top, root):
            raise
        # What it hides is not known. That is no reason to refuse the rest of the wiki.
        return [project.site("", dialect=GITHUB, unpublished=(("*",),))]


def _tops(root: Path) -> tuple[list[str], str]:
    """The root and the folders above it that may hold its project, and the top of its repository."""
    folders = [root, *root.parents]
    depth = next((depth for depth, folder in enumerate(folders) if os.path.exists(folder / ".git")), None)
    tried = folders[: min(_PARENTS_TRIED, len(folders) if depth is None else depth) + 1]
    return list(map(place_of, tried)), "" if depth is None else place_of(folders[depth])


def _markers_around(tops: list[str], dialects: list[Dialect]) -> Iterator[tuple[str, Dialect, str]]:
    beside = [
        f"{top}/{name}" for top in tops[1:3] for name in _PROJECT_FOLDERS if f"{top}/{name}" not in tops
    ]
    for top in (*tops, *filter(os.path.isdir, beside)):
        for dialect in dialects:
            if marker := next((name for name in dialect.markers if os.path.exists(f"{top}/{name}")), None):
                yield top, dialect, marker


def _markers_inside(root: str, notable: list[str], dialects: list[Dialect]) -> list[tuple[str, Dialect, str]]:
    """The shallowest first."""
    found: dict[tuple[str, str], tuple[str, Dialect, str]] = {}
    for dialect in dialects:
        for marker in dialect.markers:
            for path in notable:
                if path.endswith("/" + marker):
                    top = f"{root}/{path[: -len(marker) - 1]}"
                    found.setdefault((top, dialect.name), (top, dialect, marker))
    return sorted(found.values(), key=lambda each: (each[0].count("/"), _ORDER[each[1].name], each[0]))


def sites_of(root: Path, discovery: Discovery, sample: Sample | None, named: str, base_url: str) -> Sites:
    """`sample` is of the pages in no marked site. Without one, they are read as GitHub shows them."""
    here, found = place_of(root), discovery.sites
    dialect, reason = guessed_dialect(sample) if sample else (GITHUB, "")
    if named and not found:
        dialect, reason = DIALECTS[named], "the settings name it"
    elif sample and (not found or dialect is OBSIDIAN):
        dialect, reason = _lenient(dialect), f"a guess, as there is no marker file: {reason}"
    else:
        # Pages in a generator's syntax, such as translations that a script copies in, name their own ids.
        is_for_a_generator = dialect.name != GITHUB.name
        dialect, reason = replace(GITHUB, explicit_ids=is_for_a_generator), "it is beside a site"
    top = (discovery.repository or here) if dialect.name == GITHUB.name else here
    base = sample.base if sample and dialect.links_are_urls else ""
    rest = Site(dialect=dialect, top=top, content=here, base=base, reason=reason, is_guess=not found)
    boundary = discovery.repository or _common(
        here, [folder for site in found for folder in (site.top, site.content)]
    )
    titled = (entry for entry in reversed(discovery.navigation) if entry.title and entry.kind == "file")
    titles = {place_in(entry.folder, entry.target): entry.title for entry in titled}
    return Sites(here, found, rest, boundary, base_url, titles)


def _common(here: str, folders: list[str]) -> str:
    while not all(is_under(folder, here) for folder in folders):
        here = here.rpartition("/")[0]
    return here


def _lenient(dialect: Dialect) -> Dialect:
    """A guess must not call a link dead that the real tool may well accept."""
    return replace(
        dialect,
        explicit_ids=True,
        file_links="work",
        has_wikilinks=True,
        checks_includes=False,
        has_maths=True,
    )
