"""Links and `sources` entries that lead into a sources folder."""

import posixpath

from graphwiki.dialects.sites import Sites, place_in
from graphwiki.dialects.sources import USUAL_FOLDER, without_steps
from graphwiki.links.directory import Directory
from graphwiki.links.target import BROKEN, UNCHECKED, Target, spellings
from graphwiki.model import folder_of, is_under, without_suffix
from graphwiki.text import folded


class BySource:
    """Authors write a source's path from the page, from the wiki, from the folder above it, or as a name."""

    def __init__(self, sites: Sites, directory: Directory) -> None:
        self._sites = sites
        self._folders = sites.sources
        self._directory = directory

    def resolve(self, page: str, written: str, *, by_name: bool) -> Target | None:
        """None if it does not point there."""
        paths = list(
            filter(None, (self._in_outside_folder(page, written), self._folders.path_written_as(written)))
        )
        for path in paths:
            if found := self._file_at(path) or (self._directory.has_folder(path) and path):
                return Target(found)
        if by_name and (named := self.files_called(written)):
            return Target(named[0], rivals=tuple(named[1:4]))
        if paths:
            is_hidden = any(self._directory.skipped_part(each) for path in paths for each in spellings(path))
            return UNCHECKED if is_hidden else BROKEN
        return UNCHECKED if self.is_unseen(written) else None

    def is_unseen(self, written: str) -> bool:
        return self._folders.has_unseen and without_steps(written).startswith(USUAL_FOLDER + "/")

    def _in_outside_folder(self, page: str, written: str) -> str | None:
        outside, path = self._folders.outside, written.replace("\\", "/")
        for place in (place_in(folder_of(self._sites.place(page)), path), posixpath.normpath(path)):
            if outside and is_under(place, outside):
                return self._folders.outside_path + place[len(outside) :]
        return None

    def _file_at(self, path: str) -> str | None:
        return next(
            filter(None, map(self._directory.file_at, spellings(path))), None
        ) or self._directory.file_in_any_case(path)

    def files_called(self, written: str) -> list[str]:
        """By the end of their paths, with or without a suffix. The shortest first."""
        ending = "/" + folded(without_suffix(without_steps(written)))
        named = self._directory.sources_named(ending.rpartition("/")[2])
        for bare in (without_suffix, lambda path: posixpath.splitext(path)[0]):
            if fits := [path for path in named if f"/{folded(bare(path))}".endswith(ending)]:
                return sorted(fits, key=len)
        return []
