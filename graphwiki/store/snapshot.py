"""A wiki at one moment, and what is worked out from it on first use."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from graphwiki.links.corpus import Corpus
from graphwiki.memory import paused_collector
from graphwiki.results import Report
from graphwiki.search.glossary import Glossary

if TYPE_CHECKING:
    from graphwiki.graph.connectivity import Connectivity
    from graphwiki.graph.network import Network
    from graphwiki.search.engine import Engine
    from graphwiki.search.index import SearchIndex

_REPORTS_KEPT = 4


class Snapshot:
    def __init__(
        self, state: object, corpus: Corpus, index: Callable[[], tuple["SearchIndex", "Network"]]
    ) -> None:
        self.state = state
        """Equal for snapshots that would answer alike."""
        self.corpus = corpus
        self._index = index
        self._engine: Engine | None = None
        self._engine_lock = threading.Lock()
        self._reports: dict[object, Report] = {}

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary(self.corpus)

    @property
    def engine(self) -> "Engine":
        with self._engine_lock:
            if self._engine is None:
                with paused_collector():
                    from graphwiki.search.engine import Engine

                    self._engine = Engine(self.corpus, self.glossary, *self._index())
            return self._engine

    @cached_property
    def connectivity(self) -> "Connectivity":
        from graphwiki.graph.connectivity import Connectivity

        return Connectivity(self.engine.network)

    def report(self, rules: tuple[str, ...], under: str, notes: bool) -> Report:
        from graphwiki.lint.running import lint

        key = (rules, under, notes)
        report = self._reports.get(key)
        if report is None:
            with paused_collector():
                report = lint(self.corpus, rules, under, notes=notes)
            self._reports = dict([*self._reports.items(), (key, report)][-_REPORTS_KEPT:])
        return report.copy()
