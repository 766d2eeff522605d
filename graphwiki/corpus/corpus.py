"""`Corpus`: the pages of a wiki at one moment, and the links between them."""

import re
from collections import Counter
from functools import cached_property
from heapq import heappop, heappush
from pathlib import Path

from graphwiki.corpus.filing import Filing
from graphwiki.corpus.navigation import Navigation
from graphwiki.corpus.property_index import PropertyIndex
from graphwiki.corpus.staleness import Freshness, Staleness
from graphwiki.corpus.survey import Survey, directory_of
from graphwiki.corpus.tables import LinkTables, PageLink, PageTables, Trait
from graphwiki.corpus.terms import Terms
from graphwiki.dialects.sources import is_hidden
from graphwiki.history.history import Basis
from graphwiki.languages import NAMES
from graphwiki.links.anchors import AnchorFinder
from graphwiki.links.directory import link_key
from graphwiki.links.resolver import Resolver
from graphwiki.links.urls import Urls
from graphwiki.model import Link, Page, Problem, is_housekeeping, is_navigation, is_under
from graphwiki.parsing.scanner import Listing, Scanner
from graphwiki.results.pages import Info, PageInfo
from graphwiki.tables.groups import count_of
from graphwiki.text import counted, inline, listed

LOCKED = "locked, so as last read"
_UNREAD_NAMED = 5
_SHARE_OF_A_LANGUAGE = 0.04
_SHARE_OF_THE_MAIN_LANGUAGE = 0.6
_BUILD_FILES = (
    "pyproject.toml",
    "setup.py",
    "Cargo.toml",
    "go.mod",
    "pom.xml",
    "CMakeLists.txt",
    "tsconfig.json",
)
_TEST_FOLDER = re.compile(r"(?i)(?:^|/)_*(?:tests?|test-?data|e2e|fixtures|snapshots)_*/")


class Corpus:
    """All that reading, listing and linting need. A pass over every page is made only on first use."""

    def __init__(self, survey: Survey, page_tables: PageTables, link_tables: LinkTables) -> None:
        self.survey, self.page_tables, self.link_tables = survey, page_tables, link_tables
        self.root, self.settings, self.sites = survey.root, survey.settings, survey.sites
        self.pages, self.wirings, self.passages = page_tables.pages, page_tables.wirings, page_tables.passages
        self.directory = directory_of(survey, page_tables)
        self.resolver = Resolver(self.sites, self.directory)
        self.navigation = Navigation(survey.navigation, self.sites, self.directory, self.resolver)
        self.urls = Urls(self.sites, self.directory, survey.uri_prefix, self.navigation.leaves_out)
        self.filing = Filing(self.pages)
        self.properties = PropertyIndex(page_tables, survey.history)
        self.terms = Terms(page_tables, self.resolver)
        self._by_trait: dict[Trait, frozenset[str]] = {}
        self.locked = self.pages_with("locked")
        """The files that another program holds. Those that were read before keep their last text."""
        failures = {path: page_tables.files[path].failure for path in self._having("unreadable")}
        self.unreadable = dict(sorted((survey.listing.unreadable | failures).items()))
        """Why each file that is not served could not be read."""

    def examine(self, path: str) -> tuple[Path, str, Listing]:
        """The folder that a file is under, its path from there, and what today's rules make of it."""
        root, own_path = self.sites.sources.locate(self.root, path)
        return (
            root,
            own_path,
            Scanner(root, self.settings.exclude if root == self.root else ()).examine(own_path),
        )

    def labelled(self, label: str) -> tuple[str, ...]:
        return self.page_tables.labels.get(label) or ()

    def _having(self, trait: Trait) -> tuple[str, ...]:
        return self.labelled(f"is:{trait}")

    def pages_with(self, trait: Trait) -> frozenset[str]:
        if trait not in self._by_trait:
            self._by_trait[trait] = frozenset(self._having(trait))
        return self._by_trait[trait]

    # Links

    def outlinks(self, path: str) -> tuple[PageLink, ...]:
        return self.link_tables.outlinks.get(path) or ()

    def backlinks(self, path: str) -> tuple[PageLink, ...]:
        return self.link_tables.backlinks.get(path) or ()

    def links_on(self, source: str, path: str) -> list[Link]:
        """Those on one page that lead to a file."""
        return [
            link for link in self.wirings[source].links if self.resolver.resolve(source, link).path == path
        ]

    def links_to(self, path: str) -> dict[str, list[Link]]:
        """The links to a file that is not a page, by the page that they are on."""
        sources = self.link_tables.linkers.get(link_key(path)) or ()
        return {source: links for source in sources if (links := self.links_on(source, path))}

    @cached_property
    def index_pages(self) -> frozenset[str]:
        """Navigation files, and pages that are mostly a list of links into their own folder."""
        return frozenset(self.link_tables.index_pages)

    @cached_property
    def entry_pages(self) -> list[str]:
        """Where a reader starts: the index at the top of the wiki or of its site, then navigation files."""
        return sorted(self._having("entry"), key=lambda path: (is_navigation(path), "readme" in path.lower()))

    @cached_property
    def depths(self) -> dict[str, int]:
        """Clicks from the entry pages, for every page that links or a sidebar reach from them."""
        depths: dict[str, int] = {}
        queue = sorted(
            [
                *((0, path) for path in self.entry_pages),
                *((depth, path) for path, depth in self.navigation.depths.items()),
            ]
        )
        while queue:
            depth, source = heappop(queue)
            if source not in depths:
                depths[source] = depth
                for link in () if is_housekeeping(source) else self.outlinks(source):
                    if link.path not in depths:
                        heappush(queue, (depth + 1, link.path))
        return depths

    @cached_property
    def linkable_pages(self) -> list[str]:
        """Those that links should lead to: not entry pages, logs, or what a site lists or leaves out."""
        sites, spared = self.sites, {*self.entry_pages, *self.navigation.depths, *self._having("log")}
        if any(site.dialect.has_sidebar for site in (*sites.served, sites.rest)):
            unpublished = (page.path for page in self.pages.values() if page.is_unpublished)
            spared.update(path for path in unpublished if sites.of(path).dialect.has_sidebar)
        return [path for path in self.pages if path not in spared and not is_housekeeping(path)]

    def is_built(self, path: str) -> bool:
        return not (self.pages[path].is_unbuilt or self.navigation.leaves_out(path))

    def is_kept_as_is(self, path: str) -> bool:
        """Nobody mends a log, or the test data of a site or a program."""
        sites = self.sites
        if (sites.served or self._is_a_program) and _TEST_FOLDER.search(path):
            site = sites.of(path)
            return site is sites.rest or bool(_TEST_FOLDER.search(sites.path(site.top) + "/"))
        return is_housekeeping(path)

    @cached_property
    def _is_a_program(self) -> bool:
        return not self.directory.listing.other_files.isdisjoint(_BUILD_FILES)

    def anchor_finder(self) -> AnchorFinder:
        return AnchorFinder(self.wirings, self._having("including"), self.sites, self.resolver)

    # Sources

    def cited_by(self, path: str) -> tuple[str, ...]:
        return self.link_tables.citations.get(path) or ()

    @cached_property
    def source_files(self) -> list[str]:
        """Those in the sources folders, but for hidden ones."""
        folders = self.sites.sources
        files = self.directory.listing.other_files if folders.paths else ()
        return sorted(path for path in files if folders.holds(path) and not is_hidden(path))

    @property
    def can_go_stale(self) -> bool:
        return bool(self.link_tables.citations or self._having("expiring"))

    @property
    def history_note(self) -> str:
        """What goes with any count of stale pages."""
        citing = next(iter(self.link_tables.citations), None)
        change = Freshness(self).last_change(citing) if citing else None
        is_unknown = change and change.basis is Basis.CHECKOUT
        return "Whether sources changed is not known: git is missing or refused the repository." * bool(
            is_unknown
        )

    def stale_pages(self, under: str = "") -> dict[str, Staleness]:
        freshness = Freshness(self)
        cited = dict.fromkeys(self._having("expiring"), tuple[str, ...]()) | dict(
            self.link_tables.citations.items()
        )
        verdicts = (
            (page.path, freshness.staleness(page, cited[page.path]))
            for page in (self.pages.values() if cited else ())
            if page.path in cited and is_under(page.path, under)
        )
        return {path: stale for path, stale in verdicts if stale}

    # What a reader should know

    def marks(self, path: str, freshness: Freshness | None = None) -> tuple[str, ...]:
        """Those of a page. A term or a tag has none. Many pages are quicker with one `freshness`."""
        page = self.pages.get(path)
        return self.marks_of(page, path in self.locked, freshness) if page else ()

    def marks_of(self, page: Page, is_locked: bool, freshness: Freshness | None = None) -> tuple[str, ...]:
        stale = (freshness or Freshness(self)).staleness(page)
        return (*page.marks, *([stale.mark] if stale else ()), *[LOCKED] * is_locked)

    def line_of_property(self, path: str, key: str) -> int:
        from graphwiki.parsing.frontmatter import split_frontmatter

        return split_frontmatter(self.page_tables.texts[path].decode())[0].line_of(key)

    @cached_property
    def _pages_by_language(self) -> Counter[str]:
        return Counter({name: count_of(self.page_tables.labels, f"language:{name}") for name in NAMES})

    @property
    def languages(self) -> list[str]:
        """Those that a fair share of the pages are in, the commonest first."""
        counts = self._pages_by_language
        return [name for name, count in counts.most_common() if count > _SHARE_OF_A_LANGUAGE * counts.total()]

    @property
    def language(self) -> str:
        """That of the settings, else that of most pages, else English."""
        if self.settings.language:
            return self.settings.language
        ((name, count),) = self._pages_by_language.most_common(1)
        return name if count > _SHARE_OF_THE_MAIN_LANGUAGE * self._pages_by_language.total() else "english"

    @cached_property
    def unread(self) -> dict[str, Problem]:
        """Every file that could not be read in full as it is now."""
        held = Problem(1, "Another program has locked the file, so its last text is served.")
        return (
            {path: misread for path in self._having("misread") if (misread := self.pages[path].misread)}
            | dict.fromkeys(sorted(self.locked), held)
            | {path: Problem(1, cause) for path, cause in self.unreadable.items()}
        )

    @cached_property
    def unread_note(self) -> str:
        """What goes with any claim that something is not in the wiki."""
        pages, named = counted(len(self.unread), "page"), inline(listed(list(self.unread), _UNREAD_NAMED))
        return f"{pages} could not be read in full: {named} (lint says why)." if self.unread else ""

    @cached_property
    def unused_excludes(self) -> tuple[str, ...]:
        exclude = self.settings.exclude
        return tuple(Scanner(self.root, exclude).unused_excludes(self.directory.listing)) if exclude else ()

    # Descriptions, made anew for each caller

    def info(self) -> Info:
        links, sections = self._totals
        return Info(
            name=self.settings.name,
            root=str(self.root),
            pages=len(self.pages),
            links=links,
            terms=len(self.terms.all),
            sources=len({*self.link_tables.citers, *self.source_files}),
            stale_pages=len(self.stale_pages()),
            source_folders=tuple(self.sites.sources.paths),
            has_unseen_sources=self.sites.sources.has_unseen,
            language=self.language,
            dialect=self.sites.main.dialect.name,
            dialect_reason=self.sites.reason,
            index_page=next(iter(self.entry_pages), None),
            sections=dict(sections.most_common()),
            types=dict(self.filing.types),
            tags=dict(self.filing.tags),
            properties=dict(self.properties.keys),
            skipped=dict(sorted(self.directory.listing.skipped.items())),
            unreadable={path: problem.message for path, problem in self.unread.items()},
            unused_excludes=self.unused_excludes,
        )

    @cached_property
    def _totals(self) -> tuple[int, Counter[str]]:
        return sum(map(len, self.link_tables.backlinks.values())), Counter(
            map(self.filing.top_section, self.pages)
        )

    def lists_like(self, other: "Corpus") -> bool:
        """Whether both have the same pages, under the same titles, summaries and URLs."""
        if (self.settings, self.sites) != (other.settings, other.sites):
            return False
        ours, theirs = self.pages.differences(other.pages)
        return list(map(self.describe, ours)) == list(map(other.describe, theirs))

    def describe(
        self, page: Page, properties: dict[str, str] | None = None, freshness: Freshness | None = None
    ) -> PageInfo:
        return PageInfo(
            page.path,
            page.title,
            page.type,
            page.tags,
            page.summary,
            self.urls.of(page),
            self.marks_of(page, page.path in self.locked, freshness),
            properties or {},
        )
