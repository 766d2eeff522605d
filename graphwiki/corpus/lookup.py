"""Finding a page or a section by whatever a person or a model calls it."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import unquote

from graphwiki import limits
from graphwiki.corpus.corpus import Corpus
from graphwiki.errors import BadRequestError, NotFoundError, UnreadableError
from graphwiki.files import real_path
from graphwiki.links.directory import route_key
from graphwiki.model import PAGE_SUFFIXES, file_stem, folder_of, is_under, joined, without_suffix
from graphwiki.parsing.scanner import Scanner
from graphwiki.suggest import nearest
from graphwiki.text import folded, listed, printable, singulars

_ABSOLUTE = re.compile(r"/|~/|[A-Za-z]:|file:")
_CANDIDATES_SHOWN = 20


def checked(text: str, what: str, limit: int = limits.NAME_CHARS) -> str:
    """An argument, fit to be looked up and repeated in a reply.

    Raises:
        BadRequestError: It is empty or too long.
    """
    if not text.strip():
        raise BadRequestError(f"The {what} is empty. Give at least one word.")
    if len(text) > limit:
        raise BadRequestError(f"The {what} is over the limit of {limit:,} characters. Shorten it.")
    return printable(text.replace("\r", " ")).strip()


def paths_meant(root: Path, given: str | os.PathLike[str]) -> set[str]:
    """What a path on disk is called in the wiki. A relative one may start from the working directory too.

    Raises:
        BadRequestError: It is not in the wiki.
    """
    written = os.fspath(given)
    spellings = {written, written.replace("\\", "/")}
    paths = {path for each in spellings if (path := _inside(root, each)) is not None}
    paths |= {joined("", each) for each in spellings if not os.path.isabs(each)}
    if not (inside := {path for path in paths if not is_under(path, "..")}):
        raise BadRequestError(f'"{written}" is outside the wiki.')
    return inside


def _inside(root: Path, name: str) -> str | None:
    """A path on disk as a path from the root, whichever symlinks lead to the root."""
    place = Path(os.path.abspath(name))
    if not place.is_relative_to(root):
        place = real_path(place) if os.path.isdir(place) else real_path(place.parent) / place.name
    return joined("", place.relative_to(root).as_posix()) if place.is_relative_to(root) else None


def _from_root(root: Path, name: str) -> str:
    """An absolute path or a file URL inside the wiki, as a path from its root. Any other name as it is."""
    on_disk = re.sub(r"^file://(?:/(?=[A-Za-z]:))?", "", unquote(name)) if name.startswith("file:") else name
    place = Path(os.path.normpath(on_disk))
    # Only the text is looked at: opening a path such as \\host\share would reach out to that host.
    return place.relative_to(root).as_posix() if place.is_absolute() and place.is_relative_to(root) else name


def path_from_root(root: Path, name: str) -> str:
    return joined("", _from_root(root, name).replace("\\", "/"))


def pages_called(corpus: Corpus, name: str) -> list[str]:
    """The pages that a path, URL, title, alias or file name fits, by the first of those that fits any."""
    directory = corpus.directory
    if "://" in name:
        path = directory.file_at(corpus.urls.page_at(name) or "")
        return [path] if path and path in corpus.pages else []
    path = joined("", name.replace("\\", "/"))
    spellings = [path, *(path + suffix for suffix in PAGE_SUFFIXES)]
    for spelling in spellings:
        if (found := directory.file_at(spelling)) in directory.listing.pages and found:
            return [found]
    if titled := directory.pages_titled(name):
        return list(titled)
    ending = "/" + folded(without_suffix(path))
    namesakes = [each for each in directory.files_named(file_stem(path)) if each in corpus.pages]
    namesakes = [each for each in namesakes if f"/{folded(without_suffix(each))}".endswith(ending)]
    site = corpus.sites.main
    routes = (route_key(f"{prefix}/{path}") for prefix in ("", site.root_path, site.root_path + site.base))
    pages = (directory.page_at_route(route, corpus.sites, None, any_case=True) for route in routes)
    by_route = path and (next(filter(None, pages), None) or directory.folder_page(path))
    return namesakes or ([by_route] if by_route else [])


def find_page(corpus: Corpus, name: str, *, on_disk: bool = False) -> tuple[str, str]:
    """The path that `name` stands for, and its `#heading` if it has one.

    With `on_disk`, a page that is newer than the corpus is found by its path too.

    Raises:
        NotFoundError: No page, or more than one, goes by that name.
        BadRequestError: It is a path out of the wiki.
        UnreadableError: The page is there but cannot be read.
    """
    if name in corpus.pages and name not in corpus.unreadable:
        return name, ""
    name = _from_root(corpus.root, checked(name, "path"))
    if name.startswith("[[") and name.endswith("]]"):
        name = name[2:-2].partition("|")[0]
    splits = [(name[: hash_.start()], name[hash_.end() :]) for hash_ in re.finditer("#", name)][:3]
    for written, heading in [*splits, (name, "")] if "://" in name else [(name, ""), *splits]:
        found = pages_called(corpus, written) or ("%" in written and pages_called(corpus, unquote(written)))
        if found and len(found) > 1:
            raise NotFoundError(
                f'"{written}" fits {len(found)} pages, so give a path.', found[:_CANDIDATES_SHOWN]
            )
        path = found[0] if found else joined("", (corpus.urls.page_at(written) or written).replace("\\", "/"))
        if path in corpus.unreadable and not (found and on_disk):
            raise UnreadableError(f"{path}: {corpus.unreadable[path]}")
        if found or (on_disk and path in Scanner(corpus.root, corpus.settings.exclude).examine(path).pages):
            return path, unquote(heading)
    raise _miss(corpus, name)


def _miss(corpus: Corpus, name: str) -> Exception:
    written = name.partition("#")[0].replace("\\", "/")
    path = joined("", written)
    similar = corpus.directory.similar_pages(written)
    if is_under(path, "..") or (_ABSOLUTE.match(written) and "://" not in written):
        return BadRequestError(
            f'"{name}" is outside the wiki. Give a path from its root, without "..".', similar
        )
    skipped = corpus.directory.listing.skipped
    if reason := next((why for place, why in skipped.items() if is_under(path, place)), None):
        return NotFoundError(f'"{name}" is not served: {reason}.')
    return NotFoundError(
        f'No page is called "{name}". Search for it, or list the sections. {corpus.unread_note}'.strip(),
        similar,
    )


def matching_names(what: str, name: str, known: Collection[str]) -> list[str]:
    """The known tags, types or sections that `name` means, in any case, singular or plural.

    Raises:
        BadRequestError: There is none. The message lists the real ones.
    """
    wanted = _forms(checked(name, what).strip("#/"))
    if found := [each for each in known if wanted & _forms(each)]:
        return found
    real = f"The wiki's {what}s: {listed(list(known), 50)}." if known else f"The wiki has no {what}s."
    raise BadRequestError(f'Unknown {what} "{printable(name)}". {real}', nearest(name, known, 3))


def _forms(name: str) -> set[str]:
    return {folded(name), *singulars(folded(name))}


def find_section(corpus: Corpus, name: str) -> str:
    """A folder of pages, by its path or by its own name where only one has it."""
    path = path_from_root(corpus.root, name)
    for spelling in (path, unquote(path)):
        if not spelling or spelling in corpus.filing.sections:
            return spelling
    ending = [each for each in corpus.filing.sections if folded(each).endswith("/" + folded(path))]
    siblings = [each for each in corpus.filing.sections if folder_of(each) == folder_of(path)]
    try:
        return matching_names(
            "section", path, siblings or [each for each in corpus.filing.sections if "/" not in each]
        )[0]
    except BadRequestError as error:
        if len(ending) > 1:
            raise NotFoundError(
                f'"{path}" fits {len(ending)} sections.', ending[:_CANDIDATES_SHOWN]
            ) from None
        if not ending:
            raise NotFoundError(error.cause, error.suggestions) from None
        return ending[0]


def find_place(corpus: Corpus, name: str) -> str:
    """The path of a section, or else of a page, readable or not."""
    path = path_from_root(corpus.root, name)
    if not path or path in corpus.filing.sections or path in corpus.unreadable:
        return path
    try:
        return find_page(corpus, name)[0]
    except NotFoundError:
        return find_section(corpus, name)
