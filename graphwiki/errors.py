"""The errors that callers catch. Each message gives the cause and the next thing to try."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from graphwiki.text import inline


class GraphwikiError(Exception):
    """Base of every error that graphwiki raises on purpose."""

    def __init__(self, message: str, suggestions: Iterable[str] = ()) -> None:
        self.cause = message
        self.suggestions = list(suggestions)
        if self.suggestions:
            message += f" Did you mean: {', '.join(self.suggestions)}?"
        super().__init__(inline(message))


class NoWikiError(GraphwikiError):
    """The folder is missing or holds no Markdown."""


class NotFoundError(GraphwikiError, LookupError):
    """Nothing, or more than one thing, goes by that name."""


class NotAPageError(NotFoundError):
    """The name is that of an attachment."""


class BadRequestError(GraphwikiError, ValueError):
    """An argument or a setting is not valid, or is past a limit."""


class UnreadableError(GraphwikiError):
    """A file cannot be served."""


class LockedError(UnreadableError):
    """Another program, such as an editor or a virus scanner, holds a file for the moment."""


class DamagedCacheError(GraphwikiError):
    """Cached data does not read back, and has to be rebuilt."""


@contextmanager
def panics_as_value_errors() -> Iterator[None]:
    """Make a Rust library's panic, which is not an `Exception`, catchable as one."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ == "PanicException":
            raise ValueError(str(error)) from error
        raise
