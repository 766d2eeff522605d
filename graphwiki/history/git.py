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

from graphwiki.children import start_child
from graphwiki.model import Record
from graphwiki.text import composed

_SECONDS = 120
_ORDER_IN_A_SECOND = 1e-6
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
    time: float
    """When the file came to have this content. A fraction puts the commits of one second in order."""
    is_first: bool
    """That was in a commit with no parent, which in a shallow clone may only seem so."""


class Log(Record, frozen=True):
    head: str
    commits: int
    files: dict[str, Committed]
    """Every file in and under the folder."""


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
        with start_child(
            [program, "--no-pager", "-c", "core.fsmonitor=", "-c", "log.follow=false", *arguments],
            cwd=folder,
            env=environment | _NO_NETWORK,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as git:
            try:
                output, complaint = git.communicate(timeout=_SECONDS)
            finally:
                git.kill()
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(str(error)) from error
    if git.returncode:
        raise GitError(complaint.decode(errors="replace").partition("\n")[0])
    return composed(output.decode(errors="replace"))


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


def read_log(folder: Path, head: str, earlier: Log | None) -> Log:
    """One pass over the history, or over what came since an earlier one. A move is no change."""
    if not (earlier and _is_ancestor(folder, earlier.head, head)):
        earlier = Log("", 0, {})
    entries = (entry.partition("\t") for entry in _run(folder, "ls-tree", "-r", "-z", head).split("\0"))
    blobs = {path: details.rpartition(" ")[2] for details, _, path in entries if path}
    log = _run(folder, *_LOG, f"{earlier.head}..{head}" if earlier.head else head, "--", ".")
    commits = earlier.commits + log.count("\x01")
    sought = {path: path for path in blobs}  # by what each was called at that point
    files = {}
    for change, old_path, path in _changes(log, commits):
        if blobs.get(sought.get(path, "")) == change.blob:
            files[last_path := sought.pop(path)] = change
            if old_path != path:
                sought.setdefault(old_path, last_path)
    older = ((last_path, earlier.files.get(path)) for path, last_path in sought.items())
    return Log(
        head, commits, files | {path: each for path, each in older if each and each.blob == blobs[path]}
    )


def _is_ancestor(folder: Path, commit: str, head: str) -> bool:
    try:
        return not _run(folder, "rev-list", "-n1", f"{head}..{commit}", "--")
    except GitError:  # it has been pruned
        return False


def _changes(log: str, commits: int) -> Iterator[tuple[Committed, str, str]]:
    """The newest first, each with the file's path before and after."""
    time, is_first = 0.0, False
    fields = iter(log.split("\0"))
    for field in fields:
        if field.startswith("\x01"):
            written, *parents = field[1:].split()
            time, is_first, commits = int(written) + commits * _ORDER_IN_A_SECOND, not parents, commits - 1
        elif (line := field.lstrip("\n")).startswith(":"):
            *_, old_blob, blob, status = line.split()
            old_path = path = next(fields)
            if status == "R100":
                path = next(fields)
            if blob != old_blob or path != old_path:
                yield Committed(blob, time, is_first), old_path, path
