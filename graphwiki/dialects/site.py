"""A dialect, and where the served folder lies in its project."""

import re
from functools import lru_cache

from msgspec import Struct

from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.github import GITHUB
from graphwiki.model import is_under
from graphwiki.patterns import Patterns

_patterns = lru_cache(maxsize=32)(Patterns.of)


class Site(Struct, frozen=True):
    dialect: Dialect
    offset: str = ""
    """The served folder's path from the project's top."""

    def from_top(self, path: str) -> str:
        return f"{self.offset}/{path}" if self.offset else path

    def from_root(self, project_path: str) -> str | None:
        """The path in the wiki of something in the project, or None if it lies outside the wiki."""
        if not is_under(project_path, self.offset) or is_under(project_path, ".."):
            return None
        return project_path[len(self.offset) :].lstrip("/")

    def in_content(self, path: str) -> str | None:
        """A page's path under the content folder, or None if it is not part of the site."""
        project_path, content = self.from_top(path), self.dialect.content
        return project_path[len(content) :].lstrip("/") if is_under(project_path, content) else None

    def leaves_out(self, path: str) -> bool:
        """Whether the site's rules keep a page unpublished, whatever the page says."""
        content_path, dialect = self.in_content(path), self.dialect
        return content_path is not None and (
            any(_patterns(lines).covers(content_path) for lines in dialect.unpublished)
            or any(re.search(regex, self.from_top(path)) for regex in dialect.unpublished_regexes)
        )

    def dialect_of(self, path: str) -> Dialect:
        """A project's README and other pages beside the site are read on GitHub."""
        if not self.dialect.content:
            return self.dialect
        project_path = self.from_top(path)
        folders = (self.dialect.content, *self.dialect.other_content)
        return self.dialect if any(is_under(project_path, folder) for folder in folders) else GITHUB
