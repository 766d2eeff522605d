"""A wiki's sources as a whole: the files in its sources folders, and whatever its pages cite."""

from collections.abc import Collection, Iterable
from urllib.parse import unquote

from graphwiki.corpus.attachments import kind_of
from graphwiki.corpus.citations import is_url, source_of, url_key
from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.lookup import path_from_root
from graphwiki.dialects.sources import without_steps
from graphwiki.model import Link, folder_of, is_under, without_suffix
from graphwiki.results.pages import PageInfo, Section, Source
from graphwiki.text import counted, folded

_FOLDERS_OF_CLIPPED_IMAGES = {"assets", "attachments", "images", "img", "media"}


def describe_source(corpus: Corpus, name: str) -> Source:
    listing = corpus.directory.listing
    is_file = name in listing.other_files or name in listing.pages or name in listing.folders
    return Source(
        name, "file" if is_file else "url" if is_url(name) else "unseen", citing_pages(corpus, name)
    )


def citing_pages(corpus: Corpus, name: str) -> tuple[str, ...]:
    """Those that cite a folder cite all that is in it."""
    citers = corpus.link_tables.citers
    pages = list(citers.get(name) or ())
    while corpus.sites.sources.holds(name := folder_of(name)):
        pages += citers.get(name) or () if name not in corpus.sites.sources.paths else ()
    return tuple(dict.fromkeys(pages))


def all_sources(corpus: Corpus, withheld: Collection[str]) -> list[Source]:
    """The most cited first."""
    names = dict.fromkeys(
        [*corpus.link_tables.citers, *(path for path in corpus.source_files if path not in withheld)]
    )
    return sorted(
        (describe_source(corpus, name) for name in names), key=lambda each: (-len(each.pages), each.name)
    )


def sources_of_page(corpus: Corpus, path: str, links: Iterable[Link]) -> tuple[str, ...]:
    """With the entries that only describe their source."""
    names = (source_of(path, link, corpus.resolver) or link.target * link.is_citation for link in links)
    return tuple(dict.fromkeys(filter(None, names)))


def is_material(path: str) -> bool:
    """Whether a file in a sources folder is there to be compiled, unlike a README or a clipping's images."""
    *folders, name = path.lower().split("/")
    is_illustration = kind_of(path) in (
        "an image",
        "an SVG drawing",
    ) and not _FOLDERS_OF_CLIPPED_IMAGES.isdisjoint(folders)
    return not (is_illustration or without_suffix(name) == "readme" or name in ("thumbs.db", "desktop.ini"))


def source_path(corpus: Corpus, name: str) -> str | None:
    """What a name stands for if it is a path in a sources folder, whether or not anything is there."""
    folders = corpus.sites.sources
    written = (
        unquote(name.partition("://page/")[2]) if name.startswith("wiki://") else name.replace("\\", "/")
    )
    if folders.outside and is_under(written, folders.outside):
        return folders.outside_path + written[len(folders.outside) :]
    path = path_from_root(corpus.root, written)
    # The wiki may have a folder of pages by the same name as its sources.
    is_own = not folders.holds(path) and corpus.directory.has_folder(path.partition("/")[0])
    return None if is_own or not folders.paths else folders.path_written_as(path)


def sources_called(corpus: Corpus, name: str) -> list[str]:
    """The files and cited paths that end in the name, or the spellings under which a URL is cited."""
    cited = corpus.link_tables.citers
    if is_url(name) and name not in cited:
        return [each for each in cited if is_url(each) and url_key(each) == url_key(name)]
    written = source_path(corpus, name) or name.removeprefix("source:").removeprefix("[[").removesuffix("]]")
    if written in corpus.directory.listing.other_files and corpus.sites.sources.holds(written):
        return [written]
    ending = "/" + folded(without_suffix(without_steps(written)))
    by_citation = [
        each
        for each in cited
        if f"/{folded(without_suffix(each))}".endswith(ending)
        and not is_url(each)
        and each not in corpus.pages
    ]
    return list(
        dict.fromkeys(
            [*corpus.resolver.by_source.files_called(written), *by_citation, *[name] * (name in cited)]
        )
    )


def source_listing(
    corpus: Corpus, folder: str, withheld: Collection[str], start: int, limit: int | None
) -> Section:
    """The files of a sources folder, by name. None of them is read."""
    paths = sorted(
        (path for path in corpus.source_files if is_under(path, folder) and path not in withheld),
        key=folder_of,
    )

    def describe(path: str) -> PageInfo:
        pages = citing_pages(corpus, path)
        summary = f"{kind_of(path)}, {'cited by ' + counted(len(pages), 'page') if pages else 'not cited'}"
        return PageInfo(path, path.rpartition("/")[2], "source", (), summary, "", (), {})

    return Section(
        map(describe, paths[start : None if limit is None else start + limit]), len(paths), folder, {}, []
    )
