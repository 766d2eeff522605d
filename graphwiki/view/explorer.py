"""The explorer: one HTML file that holds its script, its style, the drawing library and the wiki's graph."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib import metadata, resources
from pathlib import Path
from string import Template

import msgspec

from graphwiki.errors import BadRequestError
from graphwiki.view.payload import payload
from graphwiki.wiki import Wiki

_LIBRARY_PACKAGE = "pyvis"
_LIBRARY_FILE = "pyvis/lib/vis-9.1.2/vis-network.min.js"
_SCRIPTS = ("wiki.js", "scene.js", "layout.js", "labels.js", "drawing.js", "panel.js", "controls.js")


def explorer_page(wiki: Wiki, around: str | None = None) -> str:
    """The page's HTML. It opens on the neighbourhood of the page `around`, if one is named.

    Raises:
        BadRequestError: The `view` extra is not installed.
        NotFoundError: No page goes by the name `around`.
    """
    library = _drawing_library()
    script, style = "\n".join(map(_own_file, _SCRIPTS)), _own_file("explorer.css")
    data = msgspec.json.encode(payload(wiki, around)).decode()
    return Template(_own_file("explorer.html")).substitute(
        name=escape(wiki.name),
        policy=f"default-src 'none'; base-uri 'none'; form-action 'none'; "
        f"script-src {_hash_source(library)} {_hash_source(script)}; style-src {_hash_source(style)}",
        style=style,
        # Without a "<", no text in the wiki can end the element that holds it.
        data=data.replace("<", "\\u003c"),
        library=library,
        script=script,
    )


def _drawing_library() -> str:
    """vis-network, read from the package that ships it. Importing that package would load IPython."""
    try:
        file = metadata.distribution(_LIBRARY_PACKAGE).locate_file(_LIBRARY_FILE)
        source = Path(str(file)).read_text(encoding="utf-8")
    except (metadata.PackageNotFoundError, FileNotFoundError):
        raise BadRequestError(
            'The explorer needs the view extra. In graphwiki\'s folder, run: pip install ".[view]"'
        ) from None
    # Its strings hold a raw control character. Escaped later, on writing, it would no longer fit its hash.
    return source.replace("\x85", "\\x85")


def _own_file(name: str) -> str:
    return resources.files("graphwiki.view").joinpath(name).read_text(encoding="utf-8")


def _hash_source(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
