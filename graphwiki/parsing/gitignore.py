"""What git ignores, worked out from its files alone."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from graphwiki.errors import UnreadableError
from graphwiki.files import decoded, os_path, read_bytes
from graphwiki.patterns import Patterns

_CORE_SECTION = re.compile(r"(?ims)^[ \t]*+\[core\](.*?)(?=^[ \t]*+\[|\Z)")
_SETTING = re.compile(r'(?im)^[ \t]*+(ignorecase|excludesfile)[ \t]*+(?:=[ \t]*+(?:"(.*)"|([^#;\n]*)))?')


class _IgnoreFile(NamedTuple):
    strip: int
    prefix: str
    """With `strip`, turns a path in the wiki into one from the file's own folder."""
    as_git_reads_it: Patterns
    as_meant: Patterns | None
    """Git passes over lines that PowerShell wrote in UTF-16. Here they still hide what they name."""

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        own = self.prefix + path[self.strip :]
        is_meant = self.as_meant and self.as_meant.verdict(own, is_folder)
        return is_meant or self.as_git_reads_it.verdict(own, is_folder)


@dataclass(frozen=True)
class GitIgnore:
    """The rules that hold in one folder of a wiki. An `UnreadableError` means that they cannot be known."""

    root: Path
    ignore_case: bool
    files: tuple[_IgnoreFile, ...] = ()
    """The nearest first."""
    outside: tuple[tuple[Path, bytes], ...] = ()
    """The files, other than the wiki's own, that were looked for, and what they held."""

    @classmethod
    def above(cls, root: Path) -> "GitIgnore":
        """The rules of the repository that `root` is part of, less those that ignore `root` itself."""
        ignore_case = sys.platform in ("win32", "darwin")
        top = next((folder for folder in (root, *root.parents) if os.path.exists(folder / ".git")), None)
        if top is None:
            return cls(root, ignore_case)
        git = _git_folder(top / ".git")
        own_settings = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")
        configs = {
            file: _content(file)
            for file in (own_settings / "config", Path(os.path.expanduser("~/.gitconfig")), git / "config")
        }
        core = _core_settings(b"\n".join(configs.values()))
        ignore_case = core.get("ignorecase", str(ignore_case)).lower() in ("", "true", "yes", "on", "1")
        users_own = top / os.path.expanduser(core.get("excludesfile") or own_settings / "ignore")
        folders = {parent / ".gitignore": parent for parent in root.parents if parent.is_relative_to(top)}
        folders |= {git / "info" / "exclude": top, users_own: top}
        contents = {file: _content(file) for file in folders}
        files = tuple(
            _parsed(content, ignore_case, 0, root.relative_to(folders[file]).parts)
            for file, content in contents.items()
            if content
        )
        return cls(root, ignore_case, files, tuple((configs | contents).items()))

    def entering(self, prefix: str) -> "GitIgnore":
        """The rules in a subfolder, given as "" or "a/b/", which may be a repository of its own."""
        folder = Path(os_path(self.root, prefix))
        names = [folder / ".gitignore"]
        if prefix and os.path.exists(folder / ".git"):
            names.append(_git_folder(folder / ".git") / "info" / "exclude")
        contents = filter(None, map(_content, names))
        files = (*(_parsed(content, self.ignore_case, len(prefix), ()) for content in contents), *self.files)
        return GitIgnore(self.root, self.ignore_case, files, self.outside)

    def ignores(self, path: str, is_folder: bool) -> bool:
        for file in self.files:
            if (verdict := file.verdict(path, is_folder)) is not None:
                return verdict
        return False


def _content(file: Path) -> bytes:
    try:
        return read_bytes(file) if os.path.isfile(file) else b""
    except FileNotFoundError:
        return b""
    except UnreadableError as error:
        raise UnreadableError(f"What {file.name} hides cannot be known. {error}") from error


def _git_folder(dot_git: Path) -> Path:
    """In a worktree or a submodule, `.git` is a file that says where the real one is."""
    folder = dot_git.parent / (os.fsdecode(_content(dot_git)).removeprefix("gitdir:").strip() or ".git")
    return folder / os.fsdecode(_content(folder / "commondir")).strip()


def _core_settings(config: bytes) -> dict[str, str]:
    section = "\n".join(_CORE_SECTION.findall(os.fsdecode(config)))
    return {
        key.lower(): (quoted or plain.strip()).replace("\\\\", "\\")
        for key, quoted, plain in _SETTING.findall(section)
    }


def _parsed(content: bytes, ignore_case: bool, strip: int, way_to_root: tuple[str, ...]) -> _IgnoreFile:
    def patterns(text: str) -> Patterns:
        lines = (line.removesuffix("\r").partition("\0")[0] for line in text.split("\n"))
        return _sparing(Patterns.of(lines, ignore_case=ignore_case), way_to_root, ignore_case)

    as_meant = None
    if b"\0" in content:
        is_all_utf16 = content.startswith((b"\xff\xfe", b"\xfe\xff")) and len(content) % 2 == 0
        as_meant = patterns(decoded(content if is_all_utf16 else content.translate(None, b"\0\xfe\xff")).text)
    as_git_reads_it = patterns(content.decode("utf-8-sig", "surrogateescape"))
    return _IgnoreFile(strip, "".join(f"{name}/" for name in way_to_root), as_git_reads_it, as_meant)


def _sparing(patterns: Patterns, way_to_root: tuple[str, ...], ignore_case: bool) -> Patterns:
    """The user named this folder, so a rule such as `*` that hides it must not hide what is in it."""
    folders = ("/".join(way_to_root[:depth]) for depth in range(1, len(way_to_root) + 1))
    hiding = {
        pattern
        for folder in folders
        if patterns.verdict(folder, True)
        for pattern in patterns.matching(folder, True)
        if not pattern.is_negated
    }
    return Patterns((each for each in patterns.patterns if each not in hiding), ignore_case=ignore_case)
