"""Working out a wiki's sites from its listing."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from graphwiki.dialects.discovery import Discovery, discover, notable_files, sites_of
from graphwiki.dialects.sample import Sample, Vote, updated_sample, vote_of
from graphwiki.dialects.sites import Sites, place_of
from graphwiki.dialects.sources import SourceFolders
from graphwiki.errors import UnreadableError
from graphwiki.files import read_text
from graphwiki.model import is_under
from graphwiki.parsing.scanner import HIDDEN, Listing
from graphwiki.settings import Settings


class SiteFinder:
    def __init__(self) -> None:
        self._listed: tuple[object, ...] = ()
        self._notable: list[str] = []

    def discover(
        self, root: Path, settings: Settings, listing: Listing, sources: SourceFolders, has_new_paths: bool
    ) -> Discovery:
        # An edit leaves these parts of a listing the very same objects.
        if (
            listed := (listing.other_files, listing.skipped, listing.folders)
        ) != self._listed or has_new_paths:
            hidden = [path for path, why in listing.skipped.items() if why == HIDDEN]
            inside = []
            for folder in (path for path in hidden if path.endswith((".vitepress", ".vscode"))):
                with suppress(OSError):
                    inside += [f"{folder}/{name}" for name in os.listdir(root / folder)]
            self._listed, self._notable = (
                listed,
                notable_files([*listing.other_files, *listing.pages, *hidden, *inside]),
            )
        return discover(root, [path for path in self._notable if not sources.holds(path)], settings.dialect)


def sampled_sites(
    root: Path,
    settings: Settings,
    discovery: Discovery,
    listing: Listing,
    old: Sample | None,
    stale: Collection[str],
    has_new_paths: bool,
) -> tuple[Sites, Sample | None]:
    """With the sample of the pages that no marker file accounts for, if there can be any."""
    here = place_of(root)

    def vote(path: str) -> Vote | None:
        try:
            is_marked = any(is_under(f"{here}/{path}", site.content) for site in discovery.sites)
            return None if is_marked else vote_of(read_text(root, path).text)
        except (FileNotFoundError, UnreadableError):
            return None

    is_covered = any(is_under(here, site.content) for site in discovery.sites)
    sample = None if is_covered else updated_sample(old, listing.pages, stale, has_new_paths, vote)
    return sites_of(root, discovery, sample, settings.dialect, settings.base_url), sample
