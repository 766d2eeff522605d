"""Links that name a file wherever it is, as wikilinks do."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.site import Site
from graphwiki.links.names import Names
from graphwiki.links.target import BROKEN, UNCHECKED, Target, spellings
from graphwiki.model import file_stem, folder_of, is_under, joined, without_suffix
from graphwiki.reading.scan import EXCLUDED, IGNORED, UNPUBLISHED, is_tool_folder
from graphwiki.text import folded


class ByName:
    def __init__(self, root: Path, site: Site, names: Names) -> None:
        self._root = root
        self._site = site
        self._names = names

    def resolve(self, folder: str, written: str, dialect: Dialect) -> Target:
        """A file by its name or the end of its path, then a folder's page, then a page by title or alias."""
        name = folded(without_suffix(written)).rstrip("/")
        target = self._file(folder, name, dialect)
        if not target and dialect.text_before_pipe:
            target = self._file(folder, name.replace(" ", "-"), dialect)
        if target:
            return target
        for place in self._exact_places(folder, written.rstrip("/"), dialect):
            if place in self._names.folder_pages:
                return Target(self._names.folder_pages[place])
        if titled := self._names.by_title.get(folded(written)) or self._names.by_alias.get(folded(written)):
            return _nearest(titled, folder)
        folder_pages = self._names.by_folder_name.get(name.rpartition("/")[2], ())
        if ending := [path for path in folder_pages if folded(f"/{folder_of(path)}").endswith(f"/{name}")]:
            return _nearest(ending, folder)
        return UNCHECKED if self._may_be_out_of_sight(folder, written, dialect) else BROKEN

    def _file(self, folder: str, name: str, dialect: Dialect) -> Target | None:
        namesakes = self._names.by_file_name.get(name.rpartition("/")[2], ())
        if len(namesakes) == 1 and "/" not in name:
            return Target(namesakes[0])
        for place in self._exact_places(folder, name, dialect) if namesakes else ():
            if path := self._names.by_folded_stem.get(folded(place)):
                return Target(path)
        ending = [path for path in namesakes if f"/{folded(without_suffix(path))}".endswith(f"/{name}")]
        return _nearest(ending, folder) if ending else None

    def _exact_places(self, folder: str, name: str, dialect: Dialect) -> Iterator[str]:
        if name.startswith(("./", "../")):
            yield joined(folder, name)
            return
        if dialect.links_are_urls and not name.startswith("/"):
            yield joined(folder, name)
        if (in_content := self._site.from_root(joined(dialect.content, name))) is not None:
            yield in_content
        yield joined("", name)
        if not name.startswith("/"):
            yield joined(folder, name)
        # A vault's paths begin with the served folder's own name when that is a subfolder.
        first, _, rest = name.lstrip("/").partition("/")
        if rest and folded(first) == folded(self._root.name):
            yield rest

    def _may_be_out_of_sight(self, folder: str, written: str, dialect: Dialect) -> bool:
        for place in self._exact_places(folder, written, dialect):
            if is_under(place, "..") or any(map(self._names.is_skipped, spellings(place))):
                return True
        first, slash, _ = written.lstrip("/").partition("/")
        is_foreign = first not in (self._root.name, ".", "..") and first not in self._names.folders
        if slash and is_foreign and os.path.isdir(self._root.parent / first):
            return True
        return folded(file_stem(written)) in self._names_out_of_sight

    @cached_property
    def _names_out_of_sight(self) -> set[str]:
        """The names of excluded files, and of those in the rest of the vault that the root is part of."""
        excluded = [
            path
            for path, why in self._names.listing.skipped.items()
            if why in (EXCLUDED, IGNORED, UNPUBLISHED)
        ]
        names = {folded(file_stem(path)) for path in excluded}
        tops = [self._root / path for path in excluded if not os.path.islink(self._root / path)]
        if self._site.offset and self._site.dialect.links_by_name:
            tops.append(self._root.parents[self._site.offset.count("/")])
        for top in tops:
            for parent, folders, files in os.walk(top):
                folders[:] = [
                    name for name in folders if not is_tool_folder(name) and Path(parent, name) != self._root
                ]
                names.update(folded(file_stem(name)) for name in files)
        return names


def _nearest(paths: list[str], folder: str) -> Target:
    """The file that shares most folders with the linking page. Others that share as many are its rivals."""
    if beside := [path for path in paths if folder_of(path) == folder]:
        paths = beside
    while not (near := [path for path in paths if is_under(path, folder)]):
        folder = folder_of(folder)
    best, *rivals = sorted(near, key=lambda path: (len(path), path))
    return Target(best, rivals=tuple(rivals[:3]))
