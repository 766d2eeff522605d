"""A last look for a missing target: outside the served folder, in hidden ones, and among what git ignores.

Only whether something exists is taken from there. It is never served, nor named in a suggestion.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from graphwiki.corpus.corpus import Corpus
from graphwiki.dialects.site import Site
from graphwiki.errors import GraphwikiError
from graphwiki.files import read_text
from graphwiki.links.directory import route_key
from graphwiki.links.target import Target, Verdict
from graphwiki.model import folder_of, is_under
from graphwiki.parsing.gitignore import GitIgnore
from graphwiki.parsing.scanner import HIDDEN, Scanner

_DEEPEST_FOLDER = 50


class Beyond:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._sites = corpus.sites
        self._rules_in = cache(self._read_rules)
        self._routes_of = cache(lambda site: frozenset(self._read_routes(site)))
        self.was_needed = False
        """Something that no snapshot covers was looked at."""

    def verdict(self, site: Site, target: Target) -> Verdict:
        sites, listing = self._sites, self._corpus.directory.listing
        if target.places and not is_under(target.places[0], sites.boundary):
            return Verdict.UNCHECKED
        places = [place for place in target.places if is_under(place, sites.boundary)]
        for place in places:
            skipped = self._corpus.directory.skipped_part(path := sites.path(place))
            if skipped and listing.skipped.get(skipped) != HIDDEN:
                return Verdict.UNCHECKED
            if skipped or is_under(path, ".."):
                self.was_needed = True
                if os.path.lexists(place) and not (
                    target.routes and os.path.isdir(place) and not site.dialect.link_hooks
                ):
                    return Verdict.FOUND
        for part in sites.parts_of(site) if target.routes else ():
            if not is_under(part.content, sites.root) and any(
                is_under(f"/{route}", part.root_path + part.base) for route in target.routes
            ):
                self.was_needed = True
                if not self._routes_of(part).isdisjoint(target.routes):
                    return Verdict.FOUND
        is_generated = any(self._is_ignored(place) for place in places)
        return Verdict.UNCHECKED if is_generated else Verdict.BROKEN

    def _is_ignored(self, place: str) -> bool:
        """What git ignores is made by a build, or kept on some other machine."""
        rules = self._rules_in(folder_of(path := place[len(self._sites.boundary) + 1 :]))
        # A rule for a build's output, such as *.html, says nothing of its source.
        is_output = path.endswith((".html", ".js", ".txt"))
        return rules is None or (not is_output and rules.ignores(path, is_folder=False))

    def _read_rules(self, folder: str) -> GitIgnore | None:
        """None in a folder that is itself ignored, or whose rules cannot be read."""
        with suppress(GraphwikiError, OSError, ValueError):
            if not folder:
                return GitIgnore.above(Path(self._sites.boundary + "/")).entering("")
            outer = (
                self._rules_in(folder_of(folder))
                if folder.count("/") < _DEEPEST_FOLDER
                else self._rules_in("")
            )
            is_on_the_way = is_under(self._sites.root, f"{self._sites.boundary}/{folder}")
            if outer and (is_on_the_way or not outer.ignores(folder, is_folder=True)):
                return (
                    outer.entering(folder + "/")
                    if os.path.isdir(f"{self._sites.boundary}/{folder}")
                    else outer
                )
        return None

    def _read_routes(self, site: Site) -> Iterator[str]:
        from graphwiki.parsing.frontmatter import split_frontmatter
        from graphwiki.parsing.page import routes_of

        folder = Path(site.content + "/")
        for path in Scanner(folder, ()).pages_in("") if is_under(site.content, self._sites.boundary) else ():
            with suppress(GraphwikiError, OSError):
                yield from map(
                    route_key, routes_of(path, split_frontmatter(read_text(folder, path).text)[0], site)
                )
