"""The files of a wiki that are not pages. Of those, only an image that a page embeds is ever read."""

import os
from urllib.parse import unquote

from graphwiki import limits
from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.lookup import checked, path_from_root
from graphwiki.dialects.sources import is_hidden, is_readable_source
from graphwiki.errors import NotFoundError, UnreadableError
from graphwiki.files import os_path, read_bytes
from graphwiki.results.pages import Attachment
from graphwiki.text import folded

_KINDS = {
    "a Markdown file": "md mdx markdown",
    "a text file": "txt text",
    "an image": "png jpg jpeg gif webp avif bmp tif tiff ico heic",
    "an SVG drawing": "svg",
    "a PDF document": "pdf",
    "a document": "doc docx odt rtf epub",
    "a spreadsheet": "xls xlsx ods csv tsv",
    "a presentation": "ppt pptx odp key",
    "a video": "mp4 mov webm mkv avi ogv",
    "a sound recording": "mp3 wav ogg m4a flac",
    "an archive": "zip tar gz 7z",
    "an Obsidian canvas": "canvas",
    "an Obsidian base": "base",
}
_KIND_BY_SUFFIX = {suffix: kind for kind, suffixes in _KINDS.items() for suffix in suffixes.split()}
_SIGNATURES = {
    "image/png": (0, b"\x89PNG\r\n\x1a\n"),
    "image/jpeg": (0, b"\xff\xd8\xff"),
    "image/gif": (0, b"GIF8"),
    "image/webp": (8, b"WEBP"),
}
"""The types that a model can be shown. A client fails on one that is not what it is said to be."""


def kind_of(path: str) -> str:
    suffix = os.path.splitext(path)[1][1:].lower()
    return _KIND_BY_SUFFIX.get(suffix) or (f"a .{suffix} file" if suffix else "a file")


def attachment_called(corpus: Corpus, name: str) -> str | None:
    """By its path, or by the end of that, as a link gives it. Only sources and linked files count.

    Raises:
        NotFoundError: Several go by that name.
    """
    written = checked(name, "path").removeprefix("!").removeprefix("[[").removesuffix("]]").partition("|")[0]
    for spelling in (written, unquote(written)):
        path = path_from_root(corpus.root, spelling)
        while path.startswith("../"):
            path = path[3:]
        last_part = path.rpartition("/")[2]
        named = corpus.directory.files_named(last_part) + corpus.directory.sources_named(last_part)
        fits = (
            [path]
            if path in named
            else [each for each in named if folded(f"/{each}").endswith(folded(f"/{path}"))]
        )
        linked = [
            each for each in fits if each in corpus.directory.listing.other_files and _is_known(corpus, each)
        ]
        if len(linked) > 1:
            raise NotFoundError(f'"{name}" fits {len(linked)} files, so give a path.', linked[:20])
        if linked:
            return linked[0]
    return None


def _is_known(corpus: Corpus, path: str) -> bool:
    if corpus.sites.sources.holds(path):
        return not (is_readable_source(path) or is_hidden(path))
    return bool(corpus.links_to(path))


def read_attachment(corpus: Corpus, name: str) -> Attachment:
    """Raises NotFoundError if no page links to such a file, or it is no longer served."""
    path = attachment_called(corpus, name)
    root, own_path, found = corpus.examine(path or "")
    if not path or own_path not in found.other_files:
        raise NotFoundError(f'No page links to a file called "{name}".')
    links, kind, file = corpus.links_to(path), kind_of(path), os_path(root, own_path)
    is_embedded = any(link.is_embed for each in links.values() for link in each)
    try:
        size = os.stat(file).st_size
        data = read_bytes(file) if kind == "an image" and is_embedded and size <= limits.IMAGE_BYTES else b""
    except OSError as error:
        raise UnreadableError(f"{path} has just been moved or deleted.") from error
    media_type = next(
        (each for each, (start, mark) in _SIGNATURES.items() if data.startswith(mark, start)), ""
    )
    if kind != "an image":
        reason = "Only pages and images can be read."
    elif not is_embedded:
        reason = "No page embeds it, so it is not shown."
    elif size > limits.IMAGE_BYTES:
        reason = f"It is over the limit of {limits.IMAGE_BYTES:,} bytes, so it is not shown."
    else:
        reason = "" if media_type else "Only PNG, JPEG, GIF and WebP can be shown."
    return Attachment(path, kind, size, tuple(links), media_type, data if media_type else b"", reason)
