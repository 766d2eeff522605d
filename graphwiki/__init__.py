"""Turn a folder of Markdown into a link graph that can be searched, read, walked and linted."""

from typing import TYPE_CHECKING, Any

from graphwiki.errors import BadRequestError, GraphwikiError, NotFoundError, NoWikiError

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

__version__ = "0.1.0"
__all__ = ["BadRequestError", "GraphwikiError", "NoWikiError", "NotFoundError", "Wiki", "__version__"]


def __getattr__(name: str) -> Any:
    # Workers and the server's handshake import this package and must not pay for the whole library.
    if name == "Wiki":
        from graphwiki.wiki import Wiki

        return Wiki
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
