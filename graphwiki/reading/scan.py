"""Finding the pages and other files under a root, without reading them."""

import os
import stat
from collections.abc import Callable, Collection, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path

from graphwiki.errors import BadRequestError, UnreadableError
from graphwiki.model import is_page_name, is_under
from graphwiki.reading.files import read_text
from graphwiki.settings import SETTINGS_FILE
from graphwiki.text import printable

Stamp = tuple[int, int, int]
"""A file's size, and when its content and its metadata last changed, in nanoseconds."""

_FEW_FILES = 10
_WINDOWS_JUNCTION = 0xA0000003
_Verdict = Callable[[str], bool | None]


@dataclass(frozen=True)
class Listing:
    pages: dict[str, Stamp] = field(default_factory=dict)
    other_files: set[str] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)
    skipped: dict[str, str] = field(default_factory=dict)
    """Files and folders that are left out on purpose, with the reason."""
    unreadable: dict[str, str] = field(default_factory=dict)


def path_patterns(patterns: Iterable[str]) -> _Verdict:
    """A test of paths against `.gitignore` patterns. It gives None where no pattern applies."""
    lines = list(patterns)
    if not lines:
        return lambda path: None
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(lines)
    except ValueError as error:
        raise BadRequestError(f"Bad path pattern: {error}.") from error
    return lambda path: spec.check_file(path).include


def is_tool_folder(name: str) -> bool:
    return name.startswith(".") or name == "node_modules"


def scan(root: Path, exclude: Iterable[str], only: str | None = None) -> Listing:
    """List what is under `root`, or with `only` just the way down to that path."""
    listing = Listing()
    exclusion = path_patterns(exclude)
    pending: list[tuple[str, list[tuple[str, _Verdict]]]] = [("", [])]
    while pending:
        prefix, ignores = pending.pop()
        try:
            with os.scandir(root / prefix) as found:
                entries = list(found)
        except OSError as error:
            if prefix and not isinstance(error, FileNotFoundError):
                listing.unreadable[prefix[:-1]] = f"The folder cannot be listed: {error.strerror}."
            continue
        if any(entry.name == ".gitignore" for entry in entries):
            ignores = [(prefix, _gitignore(root, prefix)), *ignores]
        for entry in entries:
            path = prefix + entry.name
            if only is not None and not is_under(only, path):
                continue
            try:
                if _admit(entry, path, root, exclusion, ignores, listing):
                    pending.append((path + "/", ignores))
            except FileNotFoundError:
                continue
            except OSError as error:
                listing.skipped[path] = f"cannot be examined ({error.strerror})"
    return listing


def rescan(root: Path, exclude: Iterable[str], before: Listing, touched: Collection[str]) -> Listing:
    """The listing after changes to some paths. Unless those are a few plain files, all is scanned again."""

    def is_plain_file(path: str) -> bool:
        is_folder = path in before.folders or os.path.isdir(root / path)
        return not is_folder and path.isprintable() and not path.endswith((".gitignore", SETTINGS_FILE))

    if len(touched) > _FEW_FILES or not all(map(is_plain_file, touched)):
        return scan(root, exclude)
    after = Listing(**{name: copy(part) for name, part in vars(before).items()})
    for path in touched:
        after.other_files.discard(path)
        for table in (after.pages, after.skipped, after.unreadable):
            table.pop(path, None)
        for name, found in vars(scan(root, exclude, only=path)).items():
            getattr(after, name).update(found)
    return after


def top_sections(root: Path, exclude: Iterable[str]) -> Iterator[str]:
    """The folders at the top that hold pages, each looked into only until its first."""
    for name in sorted(next(os.walk(root), ("", [], []))[1]):
        if name in scan(root, exclude, only=name).folders and any(
            any(map(is_page_name, files)) for _, _, files in os.walk(root / name)
        ):
            yield name


def _admit(
    entry: os.DirEntry[str],
    path: str,
    root: Path,
    exclusion: _Verdict,
    ignores: list[tuple[str, _Verdict]],
    listing: Listing,
) -> bool:
    """Put one entry in the listing, and say whether it is a folder to go into."""
    is_folder = entry.is_dir()
    pattern_path = path + "/" if is_folder else path
    if not path.isascii() and any("\ud800" <= letter <= "\udfff" for letter in entry.name):
        if is_folder or is_page_name(path):
            listing.unreadable[printable(path)] = "The name is not UTF-8. Rename it."
    elif is_tool_folder(entry.name) and (is_folder or is_page_name(path)):
        listing.skipped[path] = "hidden or a tool's own"
    elif exclusion(pattern_path):
        listing.skipped[path] = "matches exclude"
    elif ignores and _is_ignored(pattern_path, ignores):
        listing.skipped[path] = "matches .gitignore"
    elif entry.is_symlink() and not Path(os.path.realpath(entry)).is_relative_to(root):
        listing.skipped[path] = "a symlink out of the wiki"
    elif is_folder:
        if (
            entry.is_symlink()
            or getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == _WINDOWS_JUNCTION
        ):
            listing.skipped[path] = "a link to a folder"
            return False
        listing.folders.add(path)
        return True
    elif not is_page_name(path):
        listing.other_files.add(path)
    elif stat.S_ISREG((status := entry.stat()).st_mode):
        listing.pages[path] = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    else:
        listing.skipped[path] = "not a regular file"
    return False


def _gitignore(root: Path, prefix: str) -> _Verdict:
    try:
        return path_patterns(read_text(root, prefix + ".gitignore").splitlines())
    except (UnreadableError, BadRequestError, FileNotFoundError):
        return path_patterns([])


def _is_ignored(path: str, ignores: list[tuple[str, _Verdict]]) -> bool:
    verdicts = (verdict(path.removeprefix(prefix)) for prefix, verdict in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)
