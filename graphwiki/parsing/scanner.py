"""Finding the pages and other files under a root, without reading them."""

import os
import stat
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from graphwiki.errors import BadRequestError, UnreadableError
from graphwiki.files import os_path, real_path
from graphwiki.model import folder_of, is_page_name
from graphwiki.parsing.exclusions import setting_patterns
from graphwiki.parsing.gitignore import GitIgnore
from graphwiki.patterns import Patterns
from graphwiki.text import printable

Stamp = tuple[int, int, int]
"""A file's size, and when its content and its metadata last changed, in nanoseconds."""

HIDDEN = "hidden or a tool's own"
EXCLUDED = "matches exclude"
IGNORED = "matches .gitignore"
LEADS_OUT = "a symlink out of the wiki"
UNPUBLISHED = "unpublished"

_FEW_PATHS = 200
_WINDOWS_JUNCTION = 0xA0000003


@dataclass(frozen=True)
class Listing:
    pages: dict[str, Stamp] = field(default_factory=dict)
    other_files: set[str] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)
    symlinks: set[str] = field(default_factory=set)
    """These change with their targets, though nothing touches them."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Files and folders that are left out on purpose, with the reason."""
    unreadable: dict[str, str] = field(default_factory=dict)

    def without(self, pages: Collection[str], reason: str) -> "Listing":
        if not pages:
            return self
        kept = {path: stamp for path, stamp in self.pages.items() if path not in pages}
        return replace(self, pages=kept, skipped=self.skipped | dict.fromkeys(pages, reason))


def is_tool_folder(name: str) -> bool:
    return name.startswith(".") or name == "node_modules"


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Scanner:
    """Decides what under a root is served, by the rules as they are when it is made.

    Raises:
        BadRequestError: A rule is not valid or cannot be read, so what it hides is not known.
    """

    def __init__(
        self, root: Path, exclude: tuple[str, ...], on_folder: Callable[[str], None] | None = None
    ) -> None:
        """`on_folder` is told of each folder before it is listed."""
        self._root = root
        self._exclude = exclude
        self._on_folder = on_folder or (lambda folder: None)
        try:
            self._ignores = {"": GitIgnore.above(root).entering("")}
        except UnreadableError as error:
            raise BadRequestError(f"Nothing in {root} is served. {error}") from error
        self.outside_rules = self._ignores[""].outside
        self._excluded = self._patterns(exclude)

    def _patterns(self, written: tuple[str, ...]) -> Patterns:
        return setting_patterns(written, self._root, ignore_case=self._ignores[""].ignore_case)

    def has_rules_of(self, other: "Scanner") -> bool:
        return (self._root, self._exclude, self.outside_rules) == (
            other._root,
            other._exclude,
            other.outside_rules,
        )

    def scan(self) -> Listing:
        listing = Listing()
        for _ in self._walk("", listing):
            pass
        return listing

    def rescan(self, before: Listing, touched: Collection[str]) -> tuple[Listing, set[str] | None]:
        """The listing after changes to some files and folders, and the paths that may differ, or None."""
        paths = {folder_of(path) if _holds_rules(path) else path for path in touched}
        if "" in paths or len(paths) > _FEW_PATHS:
            return self.scan(), None
        # What lies in a folder that was not listed is looked at with that folder.
        paths = {_first_unlisted(path, before.folders) for path in paths} | before.symlinks
        prefixes = tuple(f"{path}/" for path in paths if path in before.folders)
        found = Listing()
        for path in paths:
            if not path.startswith(prefixes) and self._look_at(path, found):
                for _ in self._walk(path, found):
                    pass
        inside = (
            (path for part in vars(before).values() for path in part if path.startswith(prefixes))
            if prefixes
            else ()
        )
        gone = {*paths, *map(printable, paths), *inside}
        parts = {name: _replaced(part, gone, getattr(found, name)) for name, part in vars(before).items()}
        return Listing(**parts), gone.union(*vars(found).values())

    def examine(self, path: str) -> Listing:
        """The listing of one path alone, with the folders on the way to it."""
        listing = Listing()
        parts = path.split("/")
        for depth in range(1, len(parts) + 1):
            if not self._look_at("/".join(parts[:depth]), listing):
                break
        return listing

    def pages_in(self, folder: str) -> Iterator[str]:
        """The pages in and under a folder, found only as far as they are asked for."""
        listing = Listing()
        for _ in self._walk(folder, listing):
            yield from sorted(listing.pages)
            listing.pages.clear()

    def top_listing(self) -> Listing:
        listing = Listing()
        next(self._walk("", listing), None)
        return listing

    def unused_excludes(self, listing: Listing) -> list[str]:
        """Those that match nothing, even inside what another rule hides."""
        return [
            written
            for written in self._exclude
            if not os.path.lexists(self._root / written.replace("\\", "/").strip("!/"))
            and not self._matches_any(self._patterns((written,)), listing)
        ]

    def _matches_any(self, patterns: Patterns, listing: Listing) -> bool:
        return any(patterns.verdict(*each) is not None for each in self._everything(listing))

    def _everything(self, listing: Listing) -> Iterator[tuple[str, bool]]:
        yield from ((path, os.path.isdir(os_path(self._root, path))) for path in listing.skipped)
        yield from ((path, True) for path in chain(listing.folders, listing.unreadable))
        yield from ((path, False) for path in chain(listing.pages, listing.other_files))
        for folder in (path for path, why in listing.skipped.items() if why in (EXCLUDED, IGNORED)):
            for parent, folders, files in os.walk(self._root / folder):
                prefix = Path(parent).relative_to(self._root).as_posix()
                yield from ((f"{prefix}/{name}", name not in files) for name in (*folders, *files))
                folders[:] = [name for name in folders if not is_tool_folder(name)]

    def _walk(self, top: str, listing: Listing) -> Iterator[None]:
        """List a folder and all under it, pausing after each."""
        pending = [top]
        while pending:
            folder = pending.pop()
            prefix = folder and folder + "/"
            self._on_folder(folder)
            try:
                with os.scandir(os_path(self._root, folder)) as found:
                    entries = list(found)
                has_rules = any(entry.name in (".gitignore", ".git") for entry in entries)
                ignores = self._ignores_in(folder, has_rules)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except (OSError, UnreadableError) as error:
                cause = f"{error.strerror}." if isinstance(error, OSError) else error
                listing.unreadable[folder or "."] = f"The folder cannot be listed: {cause}"
                continue
            pending += [
                prefix + entry.name for entry in entries if self._admit(entry, prefix, ignores, listing)
            ]
            yield

    def _ignores_in(self, folder: str, may_have_rules: bool = True) -> GitIgnore:
        if folder not in self._ignores:
            outer = self._ignores_in(folder_of(folder))
            self._ignores[folder] = outer.entering(folder + "/") if may_have_rules else outer
        return self._ignores[folder]

    def _look_at(self, path: str, listing: Listing) -> bool:
        folder, _, name = path.rpartition("/")
        try:
            entry = _entry(os_path(self._root, folder), name)
            return bool(
                entry and self._admit(entry, folder and folder + "/", self._ignores_in(folder), listing)
            )
        except (OSError, ValueError, UnreadableError):  # it is gone, or its folder is not served
            return False

    def _admit(self, entry: "_AnyEntry", prefix: str, ignores: GitIgnore, listing: Listing) -> bool:
        """Put one entry in the listing, and say whether it is a folder to go into."""
        name = entry.name
        path, is_page = prefix + name, is_page_name(name)
        try:
            is_folder = entry.is_dir()
            if is_tool_folder(name) and (is_folder or is_page):
                listing.skipped[printable(path)] = HIDDEN
            elif self._excluded.patterns and self._excluded.verdict(path, is_folder):
                listing.skipped[printable(path)] = EXCLUDED
            elif ignores.files and ignores.ignores(path, is_folder):
                listing.skipped[printable(path)] = IGNORED
            elif not name.isascii() and any("\ud800" <= letter <= "\udfff" for letter in name):
                if is_folder or is_page:
                    listing.unreadable[printable(path)] = "The name is not UTF-8. Rename it."
            elif (entry.is_symlink() or (is_folder and _is_junction(entry))) and (
                reason := self._why_not_followed(path, is_folder, listing)
            ):
                listing.skipped[path] = reason
            elif is_folder:
                listing.folders.add(path)
                return True
            elif not is_page:
                listing.other_files.add(path)
            elif stat.S_ISREG((status := entry.stat()).st_mode):
                listing.pages[path] = stamp_of(status)
            else:
                listing.skipped[path] = "not a regular file"
        except FileNotFoundError:
            pass
        except OSError as error:
            if entry.is_symlink():
                listing.skipped[path] = f"cannot be examined ({error.strerror})"
            else:
                listing.unreadable[path] = f"The file cannot be opened: {error.strerror}."
        return False

    def _why_not_followed(self, path: str, is_folder: bool, listing: Listing) -> str:
        listing.symlinks.add(path)
        target = real_path(os_path(self._root, path))
        if not target.is_relative_to(self._root):
            return LEADS_OUT
        if is_folder:
            return "a link to a folder"
        inside = target.relative_to(self._root).as_posix()
        if os.path.islink(target):
            return "a symlink in a loop"
        found = self.examine(inside)
        is_served = (inside in found.pages or inside in found.other_files) and not target.name.startswith(".")
        return "" if is_served or not os.path.exists(target) else "a symlink to a file that is not served"


def _replaced(part: Any, gone: set[str], found: Any) -> Any:
    """A set or a dictionary of a listing without some paths and with others. Itself if that is no change."""
    kept = {path for path in gone if path in part}
    if isinstance(part, set):
        return part if kept == found else (part - kept) | found
    if kept == found.keys() and all(part[path] == found[path] for path in kept):
        return part
    result = part | found
    for path in kept - found.keys():
        del result[path]
    return result


def _holds_rules(path: str) -> bool:
    return f"/{path}".endswith(("/.gitignore", "/.git"))


def _first_unlisted(path: str, folders: Collection[str]) -> str:
    while (folder := folder_of(path)) and folder not in folders:
        path = folder
    return path


def _is_junction(entry: "_AnyEntry") -> bool:
    return sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag == _WINDOWS_JUNCTION


_AnyEntry = os.DirEntry[str] | Path


def _entry(folder: str, name: str) -> _AnyEntry | None:
    """A file may also open by another case or a short name, which no rule would match. Those don't count."""
    if sys.platform == "linux" and not os.path.lexists(f"{folder}/{name.swapcase()}"):
        return Path(folder, name) if os.path.lexists(f"{folder}/{name}") else None
    with os.scandir(folder) as entries:
        return next((entry for entry in entries if entry.name == name), None)
