"""Telling a wiki's sources from its pages. They are read apart, so they have no say in ranking or lint."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from graphwiki.corpus.survey import Survey
from graphwiki.dialects.github import GITHUB
from graphwiki.dialects.site import Site
from graphwiki.dialects.sites import Sites, place_of
from graphwiki.dialects.sources import USUAL_FOLDER, SourceFolders, is_readable_source
from graphwiki.files import os_path
from graphwiki.parsing.scanner import Listing, Scanner, stamp_of


def source_folders(root: Path, setting: str, given: Path | None, listing: Listing) -> SourceFolders:
    """`setting` is the name of the one inside the wiki."""
    outside = place_of(given) if given and not given.is_relative_to(root) else ""
    inside = given.relative_to(root).as_posix() if given and not outside else setting
    if inside not in listing.folders or all(path.startswith(inside + "/") for path in listing.pages):
        inside = ""
    beside = root.parent / USUAL_FOLDER
    return SourceFolders(inside, outside, beside not in (root, given) and os.path.isdir(beside))


def scan_outside(folders: SourceFolders, on_folder: Callable[[str], None] | None) -> Listing:
    """With paths as the wiki has them."""
    if not folders.outside:
        return Listing()
    found, prefix = Scanner(Path(folders.outside), (), on_folder).scan(), folders.outside_path + "/"
    return Listing(
        pages={prefix + path: stamp for path, stamp in found.pages.items()},
        other_files={prefix + path for path in found.other_files},
        folders={folders.outside_path, *(prefix + path for path in found.folders)},
        skipped={prefix + path: why for path, why in (found.skipped | found.unreadable).items()},
    )


def split_listing(
    root: Path, folders: SourceFolders, whole: Listing, outside: Listing
) -> tuple[Listing, Listing]:
    """That of the wiki, in which sources are mere files, and that of the sources, in which they are pages."""
    if not folders.paths:
        return whole, Listing()
    prefix = f"{folders.inside}/"
    texts = {path: stamp for path, stamp in whole.pages.items() if path.startswith(prefix)} | outside.pages
    others = {path for path in whole.other_files if path.startswith(prefix)} | outside.other_files
    for path in filter(is_readable_source, others):
        with suppress(OSError):
            texts[path] = stamp_of(os.stat(os_path(*folders.locate(root, path))))
    wiki = replace(
        whole,
        pages={path: stamp for path, stamp in whole.pages.items() if path not in texts},
        other_files=whole.other_files | others | texts.keys(),
        folders=whole.folders | outside.folders,
        skipped=whole.skipped
        | outside.skipped
        | {path: why for path, why in whole.unreadable.items() if folders.holds(path)},
        unreadable={path: why for path, why in whole.unreadable.items() if not folders.holds(path)},
    )
    return wiki, Listing(pages=texts)


def survey_of_sources(survey: Survey) -> Survey:
    """Their links belong to wherever they came from, so no dialect is looked for."""
    here = survey.sites.root
    sites = Sites(here, (), Site(dialect=GITHUB, top=here, content=here), here, "", {}, survey.sites.sources)
    settings = structs.replace(survey.settings, glossary=(), base_url="")
    return replace(
        survey,
        settings=settings,
        sites=sites,
        navigation=(),
        listing=survey.source_texts,
        source_texts=Listing(),
    )
