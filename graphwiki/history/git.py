"""Reading a repository with git.

A repository's configuration can name programs: filters, a file system monitor, a signer, a transport. So
only commands that never look into the working tree are run, with the rest turned off.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from graphwiki.model import Record
from graphwiki.text import composed

_SECONDS = 120
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_NO_NETWORK = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
_LOG = (
    "log", "--format=%x01%ct %P", "-z", "--raw", "--no-abbrev", "-c", "--root", "--relative", "-M100%",
    "--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-color", "--no-notes",
)  # fmt: skip
_INDEX_ENTRY = re.compile(r"\d+ (\w+) \d\t([^\0]*)\0.*\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+)")


class GitError(Exception):
    """git is missing, or would not read the repository."""


class Committed(Record, frozen=True):
    blob: str
    time: int
    """When the file came to have this content. Moving it does not count."""
    is_first: bool
    """That was in a commit with no parent, which in a shallow clone may only seem so."""


class Staged(Record, frozen=True):
    blob: str
    size: int
    modified_ns: int


def _run(folder: Path, *arguments: str) -> str:
    program = shutil.which("git")
    # Windows looks in the working directory first, and that may be the wiki.
    if not program or not os.path.isabs(program):
        raise GitError("git is not installed")
    environment = {name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY}
    try:
        done = subprocess.run(
            [program, "--no-pager", "-c", "core.fsmonitor=", "-c", "log.follow=false", *arguments],
            cwd=folder,
            env=environment | _NO_NETWORK,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.CalledProcessError as error:
        raise GitError(error.stderr.decode(errors="replace").partition("\n")[0]) from error
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(str(error)) from error
    return composed(done.stdout.decode(errors="replace"))


def head_of(folder: Path) -> tuple[Path, str, bool]:
    """git's own folder, the current commit ("" before the first), and whether the clone is shallow."""
    questions = ("--absolute-git-dir", "--is-shallow-repository", "--revs-only", "HEAD")
    own_folder, is_shallow, head, *_ = _run(folder, "rev-parse", *questions).split("\n")
    return Path(own_folder), head, is_shallow == "true"


def staged_files(folder: Path) -> dict[str, Staged]:
    return {
        path: Staged(blob, int(size), int(seconds) * 10**9 + int(nanoseconds))
        for blob, path, seconds, nanoseconds, size in _INDEX_ENTRY.findall(
            _run(folder, "ls-files", "--stage", "--debug", "-z")
        )
    }


def committed_files(folder: Path, head: str) -> dict[str, Committed]:
    """Every file in and under the folder, from one pass over the history."""
    entries = (entry.partition("\t") for entry in _run(folder, "ls-tree", "-r", "-z", head).split("\0"))
    blobs = {path: details.rpartition(" ")[2] for details, _, path in entries if path}
    sought = {path: path for path in blobs}  # by what each was called at that point
    files = {}
    for time, is_first, blob, old_path, path in _changes(_run(folder, *_LOG, head, "--", ".")):
        if blobs.get(sought.get(path, "")) == blob:
            if old_path == path:
                files[sought.pop(path)] = Committed(blob, time, is_first)
            else:
                files[sought[path]] = Committed(blob, time, is_first)
                sought.setdefault(old_path, sought.pop(path))
    return files


def _changes(log: str) -> Iterator[tuple[int, bool, str, str, str]]:
    """The newest first: the time, whether there is no parent, the new blob, the old path and the new."""
    time, is_first = 0, False
    fields = iter(log.split("\0"))
    for field in fields:
        if field.startswith("\x01"):
            written, *parents = field[1:].split()
            time, is_first = int(written), not parents
        elif (line := field.lstrip("\n")).startswith(":"):
            *_, old_blob, blob, status = line.split()
            old_path = path = next(fields)
            if status == "R100":
                path = next(fields)
            if blob != old_blob or path != old_path:
                yield time, is_first, blob, old_path, path
