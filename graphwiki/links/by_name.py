"""Links that name a file wherever it is, as wikilinks do."""

import os
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from graphwiki.dialects.site import Site
from graphwiki.dialects.sites import Sites, place_in
from graphwiki.dialects.sources import USUAL_FOLDER
from graphwiki.links.directory import Directory
from graphwiki.links.target import BROKEN, UNCHECKED, Target, spellings
from graphwiki.model import file_stem, folder_of, is_under, joined, without_suffix
from graphwiki.parsing.scanner import EXCLUDED, IGNORED, UNPUBLISHED, is_tool_folder
from graphwiki.text import folded

_DEEPEST_PATH = 100


class ByName:
    def __init__(self, sites: Sites, directory: Directory) -> None:
        self._root = Path(sites.root + "/")
        self._sites = sites
        self._directory = directory
        self._files_ending = cache(self._find_files_ending)
        self._folder_pages_ending = cache(self._find_folder_pages_ending)
        self._pages_titled = cache(lambda name: _Namesakes(directory.pages_titled(name)))

    def resolve(self, folder: str, written: str, site: Site) -> Target:
        """A file by its name or the end of its path, then a folder's page, then a page by title or alias."""
        name = folded(without_suffix(written)).rstrip("/")
        if name.count("/") > _DEEPEST_PATH:
            return BROKEN
        target = self._file(folder, name, site)
        if not target and site.dialect.text_before_pipe:
            target = self._file(folder, name.replace(" ", "-"), site)
        if target:
            return target
        for place in self._exact_places(folder, written.rstrip("/"), site):
            if page := self._directory.folder_page(place):
                return Target(page)
        target = self._pages_titled(written).nearest(folder) or self._folder_pages_ending(name).nearest(
            folder
        )
        return target or (UNCHECKED if self._may_be_out_of_sight(folder, written, site) else BROKEN)

    def _file(self, folder: str, name: str, site: Site) -> Target | None:
        namesakes = self._files_ending(name.rpartition("/")[2]).paths
        if len(namesakes) == 1 and "/" not in name:
            return Target(namesakes[0])
        for place in self._exact_places(folder, name, site) if namesakes else ():
            if path := self._directory.file_with_stem(place):
                return Target(path)
        return self._files_ending(name).nearest(folder)

    def _find_files_ending(self, name: str) -> "_Namesakes":
        """Each longer ending narrows the one before it, so that no search goes over all of a name's files."""
        first, slash, rest = name.partition("/")
        return (
            self._files_ending(rest).in_folders_named(first, rest.count("/") + 1)
            if slash
            else _Namesakes(self._directory.files_named(name))
        )

    def _find_folder_pages_ending(self, name: str) -> "_Namesakes":
        first, slash, rest = name.partition("/")
        return (
            self._folder_pages_ending(rest).in_folders_named(first, rest.count("/") + 2)
            if slash
            else _Namesakes(self._directory.pages_of_folders_named(name))
        )

    def _exact_places(self, folder: str, name: str, site: Site) -> Iterator[str]:
        if name.startswith(("./", "../")):
            yield joined(folder, name)
            return
        if site.dialect.links_are_urls and not name.startswith("/"):
            yield joined(folder, name)
        if is_under(in_content := place_in(site.content, name), self._sites.root):
            yield self._sites.path(in_content)
        yield joined("", name)
        if not name.startswith("/"):
            yield joined(folder, name)
        # A vault's paths begin with the served folder's own name when that is a subfolder.
        first, _, rest = name.lstrip("/").partition("/")
        if rest and folded(first) == folded(self._root.name):
            yield rest

    def _may_be_out_of_sight(self, folder: str, written: str, site: Site) -> bool:
        for place in self._exact_places(folder, written, site):
            if is_under(place, "..") or any(map(self._directory.skipped_part, spellings(place))):
                return True
        first, slash, _ = written.lstrip("/").partition("/")
        is_foreign = first not in (self._root.name, ".", "..") and not self._directory.has_folder(first)
        if slash and is_foreign and os.path.isdir(self._root.parent / first):
            return True
        return self._directory.is_withheld(written) or folded(file_stem(written)) in self._names_out_of_sight

    @cached_property
    def _names_out_of_sight(self) -> set[str]:
        """The names of excluded files, and of those in the rest of the vault that the root is part of."""
        excluded = [
            path
            for path, why in self._directory.listing.skipped.items()
            if why in (EXCLUDED, IGNORED, UNPUBLISHED)
        ]
        names = {folded(file_stem(path)) for path in excluded}
        tops = [self._root / path for path in excluded if not os.path.islink(self._root / path)]
        if (site := self._sites.main).dialect.links_by_name and site.in_content(self._sites.root):
            tops.append(Path(site.content + "/"))
        if self._sites.sources.has_unseen:
            tops.append(self._root.parent / USUAL_FOLDER)
        for top in tops:
            for parent, folders, files in os.walk(top):
                folders[:] = [
                    name for name in folders if not is_tool_folder(name) and Path(parent, name) != self._root
                ]
                names.update(folded(file_stem(name)) for name in files)
        return names


class _Namesakes:
    """The files that one name fits, in order."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths = paths
        self._nearest: dict[tuple[str, bool], Target | None] = {}
        self._by_ancestor: dict[str, list[str]] | None = None

    def in_folders_named(self, name: str, levels_up: int) -> "_Namesakes":
        if self._by_ancestor is None:
            by_ancestor: dict[str, list[str]] = {}
            for path in self.paths:
                for ancestor in path.split("/")[::-1][levels_up : levels_up + 1]:
                    by_ancestor.setdefault(folded(ancestor), []).append(path)
            self._by_ancestor = by_ancestor
        return _Namesakes(self._by_ancestor.get(name, ()))

    def nearest(self, folder: str) -> Target | None:
        """The file that shares most folders with the linking page. Any that share as many are rivals."""
        target = self._best_in(folder, is_beside=True) if self.paths else None
        while self.paths and not target:
            target, folder = self._best_in(folder, is_beside=False), folder_of(folder)
        return target

    def _best_in(self, folder: str, is_beside: bool) -> Target | None:
        if (folder, is_beside) not in self._nearest:
            paths = self.paths
            # "0" is the character after "/".
            under = (
                paths[bisect_left(paths, folder + "/") : bisect_left(paths, folder + "0")]
                if folder
                else paths
            )
            near = sorted((path for path in under if not is_beside or folder_of(path) == folder), key=len)
            self._nearest[folder, is_beside] = Target(near[0], rivals=tuple(near[1:4])) if near else None
        return self._nearest[folder, is_beside]
