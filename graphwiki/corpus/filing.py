"""How a wiki's pages are filed: by section, type and tag."""

from bisect import bisect_left
from collections import Counter
from functools import cached_property

from graphwiki.model import Page, folder_of, is_under
from graphwiki.tables.table import Table


def _folder_prefix(path: str) -> str:
    return path[: path.rfind("/") + 1]


class Filing:
    """Counts of pages by folder, type and tag. Each takes a pass over all pages, on first use."""

    def __init__(self, pages: Table[Page]) -> None:
        self._pages = pages

    @cached_property
    def tags(self) -> dict[str, int]:
        """Each tag's number of pages, the commonest first."""
        return dict(Counter(tag for page in self._pages.values() for tag in page.tags).most_common())

    @cached_property
    def types(self) -> dict[str, int]:
        return dict(
            Counter({type_: len(paths) for type_, paths in self.by_type.items() if type_}).most_common()
        )

    @cached_property
    def by_type(self) -> dict[str, list[str]]:
        by_type: dict[str, list[str]] = {}
        for path, page in self._pages.items():
            by_type.setdefault(page.type, []).append(path)
        return by_type

    @cached_property
    def tag_names(self) -> dict[str, None]:
        """In a vault, #project also stands for #project/alpha."""
        return dict.fromkeys(
            name for tag in self.tags for name in (tag, tag.partition("/")[0], folder_of(tag)) if name
        )

    @cached_property
    def sections(self) -> dict[str, int]:
        """Each folder's number of pages, those in its subfolders included."""
        counts: Counter[str] = Counter()
        for folder, count in Counter(map(folder_of, self._pages)).items():
            parts = folder.split("/") if folder else []
            counts.update(dict.fromkeys(("/".join(parts[: depth + 1]) for depth in range(len(parts))), count))
        return dict(sorted(counts.items()))

    @cached_property
    def _trunk(self) -> str:
        """The deepest folder that holds nearly every page, such as `docs` in a project."""
        total = len(self._pages)
        return max((folder for folder, count in self.sections.items() if count >= 0.9 * total), default="")

    def top_section(self, path: str) -> str:
        """The main division of the wiki that a page is in, or "" for a page at the very top."""
        trunk = self._trunk + "/" if self._trunk and is_under(path, self._trunk) else ""
        first, slash, _ = path.removeprefix(trunk).partition("/")
        return trunk + first if slash else trunk.rstrip("/")

    def subsections(self, folder: str) -> dict[str, int]:
        return {each: count for each, count in self.sections.items() if folder_of(each) == folder}

    @cached_property
    def _by_folder(self) -> list[str]:
        return sorted(self._pages, key=_folder_prefix)

    def paths_under(self, folder: str) -> list[str]:
        """The folder's own pages first, then folder by folder."""
        if not folder:
            return self._by_folder
        first = bisect_left(self._by_folder, folder + "/", key=_folder_prefix)
        return self._by_folder[first : first + self.sections[folder]]
