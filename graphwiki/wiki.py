"""`Wiki`: the whole public API, over one snapshot of a folder."""

import os
from collections.abc import Callable, Iterable, Sequence
from copy import copy, deepcopy
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from graphwiki import limits
from graphwiki.corpus.attachments import read_attachment
from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.document import read_document
from graphwiki.corpus.lookup import checked, find_page, find_place, paths_meant
from graphwiki.corpus.selection import Filters, Selection
from graphwiki.corpus.sources import all_sources, source_listing, source_path
from graphwiki.errors import BadRequestError, DamagedCacheError, NotFoundError
from graphwiki.lint.baseline import without_known
from graphwiki.model import is_housekeeping
from graphwiki.querylog import QueryLog
from graphwiki.results.graph import Hop, Relations
from graphwiki.results.lint import Report, UncheckedLink
from graphwiki.results.pages import Attachment, Document, Info, Section, Source
from graphwiki.results.rows import Rows, html_table
from graphwiki.results.search import Definition, Example, Extract, Hit, Matches, Occurrences
from graphwiki.search.weights import PAGES_CONSIDERED
from graphwiki.settings import Settings, default_folder, load_dotenv, sample_folder
from graphwiki.store.meaning import MeaningSearch
from graphwiki.store.snapshot import Snapshot
from graphwiki.store.source_reader import SourceReader
from graphwiki.store.store import Store
from graphwiki.store.workers import Progress

if TYPE_CHECKING:
    import networkx as nx

    from graphwiki.graph.connectivity import Connectivity
    from graphwiki.search.engine import Found

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Cited = TypeVar("Cited", Hit, Extract, Example)


def _healing(
    method: Callable[Concatenate["Wiki", Arguments], Result],
) -> Callable[Concatenate["Wiki", Arguments], Result]:
    """If the cache turns out to be damaged, read the wiki again and answer from that."""

    @wraps(method)
    def healed(wiki: "Wiki", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        snapshot = wiki._snapshot
        try:
            return method(wiki, *args, **kwargs)
        except DamagedCacheError:
            wiki._snapshot = wiki._store.rebuilt(snapshot)
            return method(wiki, *args, **kwargs)

    return healed


def _within(name: str, value: int, lowest: int, highest: int) -> int:
    if not lowest <= value <= highest:
        raise BadRequestError(f"{name} must be from {lowest:,} to {highest:,}, not {value:,}.")
    return value


class Wiki:
    """A folder of Markdown as it was when opened. Safe to share between threads.

    What is not found raises `NotFoundError`, with `.suggestions`. A bad argument raises `BadRequestError`.
    The search index and the graph are built on first use, which keeps linting and reading quick.
    """

    def __init__(
        self, store: Store, log: QueryLog | None = None, meaning: MeaningSearch | None = None
    ) -> None:
        self._meaning = meaning
        self._store = store
        self._log = log
        self._snapshot: Snapshot = store.snapshot()

    @classmethod
    def open(
        cls,
        folder: str | os.PathLike[str] | None = None,
        *,
        sources: str | os.PathLike[str] | None = None,
        semantic: bool | str = False,
        log_queries: str | os.PathLike[str] | None = None,
        progress: Progress | None = None,
        **settings: Any,
    ) -> "Wiki":
        """Read a folder, by default `WIKI_PATH` or `./wiki`. Keywords override its `graphwiki.toml`.

        `sources` is the folder of raw sources, which may be outside the wiki.

        Raises:
            NoWikiError: The folder is missing or has no pages.
        """
        if folder is None:
            load_dotenv()
        if sources == "":
            settings["sources"] = ""
        store = Store(
            default_folder() if folder is None else Path(folder), settings, progress, sources=sources
        )
        log = QueryLog(Path(log_queries)) if log_queries else None
        return cls(store, log, MeaningSearch(semantic, store) if semantic else None)

    @classmethod
    def sample(cls, **options: Any) -> "Wiki":
        """The bundled illustration of a warehouse system's wiki."""
        return cls.open(sample_folder(), **options)

    def refresh(self, paths: Iterable[str | os.PathLike[str]] | None = None) -> "Wiki":
        """The wiki as it is on disk now: this very object if nothing has changed.

        A caller that knows every file and folder that was touched can give them, and spare a scan.
        """
        if isinstance(paths, str | os.PathLike):
            paths = [paths]
        touched = None if paths is None else {each for path in paths for each in paths_meant(self.root, path)}
        snapshot = self._store.snapshot(touched)
        if snapshot.answers_like(self._snapshot):
            return self
        fresh = copy(self)
        fresh._snapshot = snapshot
        return fresh

    @_healing
    def prepare(self, *, vectors: bool = True) -> None:
        """Build now what the first search would. Until the vectors are built, searches go without them."""
        _ = self._indexed.engine
        if self._meaning:
            self._meaning.prepare(self.corpus, now=vectors)

    @_healing
    def purge(self) -> None:
        """If pages have been removed, build the index afresh, so that it keeps none of their terms."""
        if (indexed := self._snapshot.contents.indexed) and indexed.index.info.has_removed_pages:
            self._snapshot = self._store.indexed(self._snapshot, afresh=True)

    @_healing
    def lists_like(self, other: "Wiki") -> bool:
        """Whether both have the same pages, under the same titles, summaries and URLs."""
        return self.corpus.lists_like(other.corpus)

    @property
    def _indexed(self) -> Snapshot:
        if not self._snapshot.contents.indexed:
            self._snapshot = self._store.indexed(self._snapshot)
        return self._snapshot

    @property
    def corpus(self) -> Corpus:
        """For graphwiki's own front ends. Its shape may change in any release."""
        return self._snapshot.corpus

    @property
    def _sources(self) -> SourceReader:
        return SourceReader(self._store, self._snapshot)

    @property
    def name(self) -> str:
        return self.corpus.settings.name

    @property
    def source_folders(self) -> list[str]:
        return self.corpus.sites.sources.paths

    @property
    def locked_pages(self) -> frozenset[str]:
        """Those that another program held when they were to be read. A refresh tries them again."""
        return self.corpus.locked

    @_healing
    def marks(self, path: str) -> tuple[str, ...]:
        """What a reader should know of the page at this path, such as that it is unpublished."""
        return self.corpus.marks(path)

    @property
    def unread_note(self) -> str:
        """Names the pages that could not be read in full, if there are any."""
        return self.corpus.unread_note

    @property
    def root(self) -> Path:
        return self.corpus.root

    @property
    def settings(self) -> Settings:
        return deepcopy(self.corpus.settings)

    # Searching

    @_healing
    def search(
        self,
        query: str,
        tags: Sequence[str] | None = None,
        type: str | None = None,
        limit: int = 5,
        *,
        section: str | None = None,
        where: Sequence[str] = (),
        use_graph: bool = True,
    ) -> Matches[Hit]:
        """The pages that best fit a query, of those that the filters leave. With no query, just those."""
        from graphwiki.search.hits import hits

        _within("The limit", limit, 1, limits.RESULTS)
        found = self._find(query, limit, Filters.of(section, tags, type, where), use_graph=use_graph)
        return self._logged("search", found, hits(found))

    @_healing
    def context(
        self, query: str, max_chars: int = 12_000, *, section: str | None = None, where: Sequence[str] = ()
    ) -> Matches[Extract]:
        """The best passages, those a hop away, and in `.definitions` the terms that they use."""
        from graphwiki.search.context import gather

        _within("max_chars", max_chars, 500, limits.CONTEXT_CHARS)
        found = self._find(
            query, max(PAGES_CONSIDERED, max_chars // 1_000), Filters.of(section, (), "", where)
        )
        return self._logged("context", found, gather(found, max_chars))

    @_healing
    def examples(self, query: str, language: str | None = None, limit: int = 5) -> Matches[Example]:
        """Whole code blocks, then matching pages whose code is only included from elsewhere."""
        from graphwiki.search.examples import code_labels, examples

        engine = self._indexed.engine
        _within("The limit", limit, 1, limits.RESULTS)
        found = self._find(query, limit + 3, Filters(), labels=code_labels(engine, language))
        return self._logged("examples", found, examples(engine, found, language, limit))

    @_healing
    def grep(
        self,
        pattern: str,
        regex: bool = False,
        section: str | None = None,
        *,
        start: int = 0,
        limit: int | None = None,
    ) -> Occurrences:
        """Every line of the files that has a string or fits a pattern; or `limit` from `start` on."""
        from graphwiki.corpus.grep import Pattern, grep

        places = self._sources.places_to_grep(section or "")
        return grep(places, Pattern(pattern, is_regex=regex), max(start, 0), limit)

    def _find(self, query: str, limit: int, filters: Filters, **options: Any) -> "Found":
        if query.strip() or not any(filters):
            query = checked(query, "query", limits.QUERY_CHARS)
        if in_sources := source_path(self.corpus, filters.section):
            filters = filters._replace(section=in_sources)
            return self._sources.engine_for(in_sources).find(query, limit, filters, {}, **options)
        engine = self._indexed.engine
        filters, query = filters.taken_from(query, engine.corpus)
        closest = self._meaning.closest(query, engine.corpus) if self._meaning and query else {}
        return engine.find(query, limit, filters, closest, **options)

    def _logged(self, method: str, found: "Found", matches: Matches[Cited]) -> Matches[Cited]:
        if found.query.text:
            self._record(method, found.query.text, [match.path for match in matches], matches.missing)
        return matches

    def _record(self, method: str, query: str, paths: list[str], missing: list[str]) -> None:
        if self._log:
            self._log.record(self.name, method, query, paths, missing)

    @_healing
    def define(self, term: str) -> Definition:
        """A glossary entry by any of its names; else a term that prose spells out, or part of a name."""
        from graphwiki.search.abbreviations import terms_in_prose

        term = checked(term, "term")
        try:
            definition = self._snapshot.glossary.define(
                term, lambda name: terms_in_prose(self._indexed.engine, name)
            )
        except NotFoundError:
            self._record("define", term, [], [])
            raise
        self._record("define", term, [definition.path], [])
        return definition

    # Reading

    @_healing
    def page(self, path: str, heading: str | None = None, *, lines: str | None = None) -> Document:
        """A page as it is on disk now, by path, title, alias or URL; or one section or range of its lines."""
        try:
            return read_document(self.corpus, path, heading, lines)
        except (NotFoundError, BadRequestError):
            if not (source := self._sources.path_meant_by(path)):
                raise
        return read_document(self._sources.corpus, source, heading, lines)

    @_healing
    def attachment(self, path: str) -> Attachment:
        """What a file that a page links to is, with its content if it is an image that a page embeds."""
        return read_attachment(self.corpus, path)

    @_healing
    def pages(
        self,
        section: str | None = None,
        *,
        tags: Sequence[str] | None = None,
        type: str | None = None,
        where: Sequence[str] = (),
        sort: str | None = None,
        start: int = 0,
        limit: int | None = None,
    ) -> Section:
        """Every page that the filters leave; or `limit` of those from `start` on."""
        in_sources = source_path(self.corpus, section or "")
        is_plain = not (tags or type or where or sort)
        if in_sources and is_plain and in_sources in self.corpus.directory.listing.folders:
            return source_listing(self.corpus, in_sources, self._sources.withheld, max(start, 0), limit)
        corpus = self._sources.corpus if in_sources else self.corpus
        selection = Selection(corpus, Filters.of(in_sources or section, tags, type, where))
        if sort:
            selection.sort(sort)
        return selection.section(max(start, 0), limit)

    @_healing
    def sources(self) -> Rows[Source]:
        """Every file in a sources folder and all else that pages cite, the most cited first."""
        return Rows(all_sources(self.corpus, self._sources.withheld))

    @_healing
    def links(self, path: str) -> list[str]:
        """The other pages that a page links to, in its body or under `related`."""
        path, _ = find_page(self.corpus, path)
        return [] if is_housekeeping(path) else [link.path for link in self.corpus.outlinks(path)]

    @_healing
    def backlinks(self, path: str) -> list[str]:
        return [link.path for link in self.corpus.backlinks(find_page(self.corpus, path)[0])]

    @_healing
    def info(self) -> Info:
        return self.corpus.info()

    @_healing
    def lint(
        self,
        rules: Sequence[str] | str = (),
        path: str | None = None,
        *,
        notes: bool = False,
        baseline: str | os.PathLike[str] | None = None,
    ) -> Report:
        """Errors and warnings, in the whole wiki or under `path`. Notes too if `notes` or `rules` asks.

        Findings that the file `baseline` holds are left out.
        """
        names = (rules,) if isinstance(rules, str) else tuple(rules)
        snapshot = self._indexed if self._snapshot.linter.needs_mentions(names, notes) else self._snapshot
        place = source_path(self.corpus, path or "") or find_place(self.corpus, path or "")
        report = snapshot.linter.report(names, place, notes, self._sources.withheld)
        return without_known(report, Path(baseline)) if baseline else report

    @_healing
    def unchecked_links(self, path: str | None = None) -> Rows[UncheckedLink]:
        """The links that `lint` can say nothing of: the local ones, then the external."""
        return Rows(self._snapshot.linter.unchecked(find_place(self.corpus, path or "")))

    # Walking

    @property
    @_healing
    def graph(self) -> "nx.DiGraph[str]":
        """The frozen networkx graph. Nodes and edges have a `kind`; edges also `kinds` and a `weight`."""
        return self._indexed.frozen_graph

    @property
    @_healing
    def connectivity(self) -> "Connectivity":
        """Central pages, clusters, bridges, islands, depths and links worth adding."""
        return self._indexed.connectivity

    @_healing
    def related(self, name: str, limit: int = 15, offset: int = 0) -> Relations:
        """What refers to a page, section, source, URL, term, tag or phrase, then what it points to."""
        from graphwiki.graph.citing import pages_citing
        from graphwiki.graph.linking import linking_pages
        from graphwiki.graph.relations import relations

        name, terms = checked(name, "name"), self._snapshot.glossary.exact(name)
        part = range(max(offset, 0), max(offset, 0) + _within("The limit", limit, 1, limits.RESULTS))
        for find in () if terms else (pages_citing, linking_pages):
            if (found := find(self.corpus, name, part)) is not None:
                return found
        engine = self._indexed.engine
        return relations(engine.graph, name, terms, engine.pages_saying, part)

    @_healing
    def path(self, source: str, target: str) -> list[Rows[Hop]]:
        """Up to three strong, short chains between two pages or terms. Empty if there is none."""
        from graphwiki.graph.paths import chains

        ends = self._node(source), self._node(target)
        if ends[0] == ends[1]:
            raise BadRequestError(f"Both names mean {ends[0]}. Give two different pages or terms.")
        return chains(self._indexed.graph, *ends)

    def _node(self, name: str) -> str:
        terms = self._snapshot.glossary.exact(checked(name, "name").removeprefix("term:"))
        try:
            return find_page(self.corpus, name)[0]
        except NotFoundError:
            if not terms:
                raise
            return terms[0].node

    @_healing
    def export(
        self, format: str = "json", kinds: Sequence[str] = (), around: str | None = None, hops: int = 1
    ) -> str:
        """The graph as `graphml`, `json` or `mermaid`: whole, of chosen kinds, or around one page or term."""
        from graphwiki.graph.export import FORMATS, select

        if format not in FORMATS:
            raise BadRequestError(f"Unknown format {format!r}. Known: {', '.join(FORMATS)}.")
        centre = self._node(around) if around else None
        return FORMATS[format](select(self._indexed.graph, kinds, centre, _within("hops", hops, 0, 100)))

    def __repr__(self) -> str:
        return f"<Wiki {self.name!r}: {len(self.corpus.pages):,} pages>"

    def _repr_html_(self) -> str:
        info = self.info()
        row = (
            info.name,
            info.pages,
            info.links,
            len(info.sections),
            len(info.tags),
            info.terms,
            info.dialect,
        )
        return html_table(("wiki", "pages", "links", "sections", "tags", "glossary terms", "dialect"), [row])
