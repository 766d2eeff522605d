"""The explorer: one HTML file that holds its script, its style and the wiki's graph."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib import resources
from string import Template

import msgspec

from graphwiki.view.payload import payload
from graphwiki.wiki import Wiki

_SCRIPTS = (
    "dom", "wiki", "address", "filters", "scene", "layout", "labels", "camera", "drawing", "gestures",
    "matching", "find", "lists", "problems", "reader", "overview", "app",
)  # fmt: skip


def explorer_page(
    wiki: Wiki, around: str | None = None, *, with_text: bool = False, is_local: bool = False
) -> str:
    """The page's HTML. It opens on the neighbourhood of the page `around`, if one is named.

    Only a page that `is_local` links to the wiki's files.

    Raises:
        NotFoundError: No page goes by the name `around`.
    """
    script, style = "\n".join(_own_file(f"{name}.js") for name in _SCRIPTS), _own_file("explorer.css")
    data = msgspec.json.encode(payload(wiki, around, with_text=with_text, is_local=is_local)).decode()
    return Template(_own_file("explorer.html")).substitute(
        name=escape(wiki.name),
        policy=f"default-src 'none'; base-uri 'none'; form-action 'none'; "
        f"script-src {_hash_source(script)}; style-src {_hash_source(style)}",
        style=style,
        # Without a "<", no text in the wiki can end the element that holds it.
        data=data.replace("<", "\\u003c"),
        script=script,
    )


def _own_file(name: str) -> str:
    return resources.files("graphwiki.view").joinpath("assets", name).read_text(encoding="utf-8")


def _hash_source(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
