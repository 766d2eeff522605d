"""`SourceFolders`: where the raw material of a compiled wiki is."""

from pathlib import Path

from msgspec import Struct

from graphwiki.model import is_page_name, is_under

USUAL_FOLDER = "raw"
_PLAIN_TEXT = (".txt", ".text")


def is_readable_source(path: str) -> bool:
    return not is_hidden(path) and (is_page_name(path) or path.lower().endswith(_PLAIN_TEXT))


def is_hidden(path: str) -> bool:
    return path.rpartition("/")[2].startswith(".")


class SourceFolders(Struct, frozen=True):
    inside: str = ""
    """A path from the wiki's root."""
    outside: str = ""
    """The place of one that the user named. Wherever it is, its files have paths like `../raw/a.md`."""
    has_unseen: bool = False
    """There is a `raw` beside the root, which nobody has said may be read."""

    @property
    def paths(self) -> list[str]:
        return list(filter(None, (self.inside, self.outside_path)))

    @property
    def outside_path(self) -> str:
        return self.outside and "../" + self.outside.rpartition("/")[2]

    def holds(self, path: str) -> bool:
        return bool(self.inside and is_under(path, self.inside)) or self._is_outside(path)

    def _is_outside(self, path: str) -> bool:
        return bool(self.outside) and is_under(path, self.outside_path)

    def locate(self, root: Path, path: str) -> tuple[Path, str]:
        """The folder that a file of the wiki or of its sources is really under, and its path from there."""
        if self._is_outside(path):
            return Path(self.outside), path[len(self.outside_path) + 1 :]
        return root, path

    def path_written_as(self, written: str) -> str | None:
        """For `raw/a.md`, with any number of `../` before it or none, the path of that source."""
        name = without_steps(written)
        for folder in self.paths:
            for start in (without_steps(folder), folder.rpartition("/")[2]):
                if is_under(name.lower(), start.lower()):
                    return folder + name[len(start) :]
        return None


def without_steps(written: str) -> str:
    """A path without the slashes, `./` and `../` that it starts with, or a slash at its end."""
    parts = written.replace("\\", "/").split("/")
    while parts and parts[0] in ("", ".", ".."):
        del parts[0]
    return "/".join(parts).rstrip("/")
